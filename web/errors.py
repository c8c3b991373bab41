"""Refusals that reach the GM as one line, on a page or in a terminal."""


class WebError(Exception):
    """The root of this package's exceptions. Whatever the dashboard is handed may raise one."""

    status = 400


class NotFoundError(WebError):
    status = 404


class ConflictError(WebError):
    """The request makes sense, but not as things stand."""

    status = 409


class TooLargeError(WebError):
    status = 413


class StorageError(WebError):
    """The disk is full or failing, or what it holds cannot be opened. Nothing has changed."""

    status = 507
