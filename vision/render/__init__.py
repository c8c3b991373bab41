"""Draws cards, dice and tables for the demo, the tests and training."""
