"""The demo's on-screen table."""
