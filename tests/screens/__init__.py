"""Fixtures for tests of the dashboard, with and without a browser."""
