"""Names for the arrays that this package passes around."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's stubs give every result a loose dtype, so a stricter one would only add casts.
Picture = NDArray[Any]  # (height, width[, channels]), in OpenCV's B, G, R order
Array = NDArray[Any]
