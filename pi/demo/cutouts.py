"""Things in motion, drawn once and then pasted wherever each frame needs them."""

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from vision.arrays import Picture
from vision.render.table import LaidCard, RenderedTable, ThrownDie


@dataclass(frozen=True, eq=False)
class Cutout:
    # Its own light, and how much of the table shows past it and its shadow.
    colour: Picture
    kept: Picture
    # The pixel that is put at the place named.
    anchor_xy: tuple[int, int]

    def paste(self, frame: Picture, x_px: float, y_px: float) -> None:
        height, width = self.colour.shape[:2]
        left, top = round(x_px) - self.anchor_xy[0], round(y_px) - self.anchor_xy[1]
        area = frame[max(0, top) : max(0, top + height), max(0, left) : max(0, left + width)]
        if area.size:
            y, x = max(0, -top), max(0, -left)
            part = np.s_[y : y + area.shape[0], x : x + area.shape[1]]
            area[:] = cv2.add(cv2.multiply(area, self.kept[part], scale=1 / 255), self.colour[part])


def cutout_of(piece: LaidCard | ThrownDie, px_per_mm: int) -> Cutout:
    half_mm = 54 if isinstance(piece, LaidCard) else 18
    return _cutout(replace(piece, x_mm=half_mm, y_mm=half_mm), half_mm * px_per_mm, px_per_mm)


@lru_cache(128)
def _cutout(piece: LaidCard | ThrownDie, half_px: int, px_per_mm: int) -> Cutout:
    on_black, on_white = (
        RenderedTable(
            px_per_mm=px_per_mm, surface=np.full((2 * half_px, 2 * half_px, 3), tone, np.uint8)
        ).draw([piece])
        for tone in (0, 255)
    )
    return Cutout(on_black, cv2.subtract(on_white, on_black), (half_px, half_px))
