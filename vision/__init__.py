"""Pixels to pieces."""
