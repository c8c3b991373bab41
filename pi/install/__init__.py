"""The Raspberry Pi appliance: its installer, its service and its self-check."""
