"""The appliance's exceptions."""


class TablesideError(Exception):
    """The root of this package's exceptions. The message is one line, written for the user."""
