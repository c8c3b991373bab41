"""Renders examples and trains the networks. Only this package imports torch."""
