"""What can go wrong between a picture and its pieces."""


class VisionError(Exception):
    """The root of this package's errors. The message is one line, fit to show a user."""


class PictureError(VisionError):
    """A file that is missing, damaged, too large or no picture."""


class LabelError(VisionError):
    """A `labels.jsonl` that is absent or has a mistake."""
