"""Finds where dice and card corners may be, in a picture reduced to one pixel a millimetre."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.crops import INDEX_XY, Pyramid, framed
from vision.networks import Network, sigmoid
from vision.outputs import FINDER_CARD_PX, FINDER_DIE_PX, FINDER_PX_PER_MM, STRIDE_PX, Finder

# Low, because a closer look throws out what is not there, and nothing brings back what is missed.
_LEAST_SCORES = {Finder.DIE: 0.09, Finder.CORNER: 0.15}
_MOST_LEADS = 400
# The network needs about 50 bytes a pixel, so a large picture goes through in overlapping strips.
_STRIP_PIXELS, _OVERLAP_PX = 200_000, 48


@dataclass(frozen=True)
class Leads:
    """In the full picture's pixels, the strongest first."""

    dice: Array  # (count, 3): x, y, size
    die_scores: Array
    corners: Array  # (count, 2, 3) frames
    corner_scores: Array

    def strongest(self, count: int) -> "Leads":
        return Leads(*(rows[:count] for rows in vars(self).values()))


def _planes(network: Network, picture: Picture) -> Array:
    height, width = picture.shape[:2]
    step, strips = max(_STRIP_PIXELS // height // 16 * 16, 2 * _OVERLAP_PX), []
    for left in range(0, width, step):
        start = max(left - _OVERLAP_PX, 0)
        planes = network(picture[None, :, start : left + step + _OVERLAP_PX])[0]
        strips.append(planes[..., (left - start) // STRIDE_PX :][..., : step // STRIDE_PX])
    return np.concatenate(strips, 2)


def find_leads(network: Network, pyramid: Pyramid, px_per_mm: float) -> Leads:
    factor = FINDER_PX_PER_MM / px_per_mm
    small = pyramid.reduced(factor)
    height, width = small.shape[:2]
    # A close-up reduces to a few pixels, all of them near an edge; mirrored, it is a scene again.
    rim = 32 if max(height, width) < 128 else 0
    padded = cv2.copyMakeBorder(
        small, rim, rim + -height % 16, rim, rim + -width % 16, cv2.BORDER_REFLECT
    )
    planes = _planes(network, padded)[:, rim // STRIDE_PX :, rim // STRIDE_PX :]
    planes = planes[:, : -(-height // STRIDE_PX), : -(-width // STRIDE_PX)]

    def peaks(plane: int, offset: slice) -> tuple[Array, Array, Array]:
        logits = np.ascontiguousarray(planes[plane])
        floor = np.log(_LEAST_SCORES[plane] / (1 - _LEAST_SCORES[plane]))
        rows, columns = np.nonzero(
            (logits > floor) & (logits == cv2.dilate(logits, np.ones((3, 3))))
        )
        order = np.argsort(-logits[rows, columns])[:_MOST_LEADS]
        cells = planes[:, rows[order], columns[order]].T
        places = (np.column_stack([columns, rows])[order] + cells[:, offset] + 0.5) * STRIDE_PX
        return cells, (places + 0.5) / factor - 0.5, sigmoid(cells[:, plane])

    cells, centres, die_scores = peaks(Finder.DIE, Finder.DIE_OFFSET)
    sizes = np.exp(cells[:, Finder.DIE_LOG_SIZE]) * FINDER_DIE_PX / factor
    cells, indices, corner_scores = peaks(Finder.CORNER, Finder.CORNER_OFFSET)
    axes = cells[:, Finder.CORNER_AXES].reshape(-1, 2, 2) * FINDER_CARD_PX / factor
    corners = framed(axes, indices - axes @ INDEX_XY)
    return Leads(np.column_stack([centres, sizes]), die_scores, corners, corner_scores)
