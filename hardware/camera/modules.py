"""Raspberry Pi's camera modules, and the sizes at which a sensor keeps its whole view."""

import math
from dataclasses import dataclass
from typing import Self

from hardware.camera.frame import SMALL_WIDTH

LARGE_WIDTH = 2304
LEAST_BINNED_WIDTH = 2000

Size = tuple[int, int]


@dataclass(frozen=True)
class Streams:
    sensor_wh: Size
    large_wh: Size
    small_wh: Size

    @classmethod
    def of(cls, sensor_resolution_wh: Size) -> Self:
        """The whole sensor and its 2×2 binning are the only modes that no module crops."""
        width, height = sensor_resolution_wh
        if width // 2 >= LEAST_BINNED_WIDTH:
            width, height = width // 2, height // 2

        def scaled(to_width: int) -> Size:
            return to_width, 2 * round(height * to_width / width / 2)

        return cls((width, height), scaled(min(width, LARGE_WIDTH)), scaled(SMALL_WIDTH))


@dataclass(frozen=True)
class Module:
    name: str
    resolution_wh: Size
    view_deg: float
    """Across the picture's width."""

    def view_mm(self, px_per_mm: float) -> tuple[float, float]:
        width, height = Streams.of(self.resolution_wh).large_wh
        return width / px_per_mm, height / px_per_mm

    def height_mm(self, px_per_mm: float) -> float:
        return self.view_mm(px_per_mm)[0] / 2 / math.tan(math.radians(self.view_deg / 2))


MODULES = (
    Module("Module 3", (4608, 2592), 66),
    Module("Module 3 Wide", (4608, 2592), 102),
    Module("Module 2", (3280, 2464), 62.2),
    # The sensor is 6.287 mm wide.
    Module("HQ, 6 mm lens", (4056, 3040), math.degrees(2 * math.atan(6.287 / 2 / 6))),
)
