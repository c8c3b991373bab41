"""The colour of a die's body: measured, named, and matched with taught examples."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import cv2
import numpy as np

from vision.arrays import Array
from vision.crops import Grid, Pyramid, die_frames

Lab = tuple[float, float, float]

_BODY = Grid.of(np.linspace(-0.27, 0.27, 14), np.linspace(-0.27, 0.27, 14))
_IN_DISC = (np.linalg.norm(_BODY.points, axis=2) < 0.29).ravel()
# Where each name ends on CIELAB's hue circle.
_HUES = {
    42: "red",
    74: "orange",
    110: "yellow",
    195: "green",
    300: "blue",
    345: "purple",
    360: "red",
}

_NEAR, _CLEAR_LEAD = 26.0, 1.4


def body_colours(pyramid: Pyramid, dice: Array) -> list[Lab]:
    """For each (x, y, size). Paint covers less than half a die, so the median is its body."""
    if not len(dice):
        return []
    crops = pyramid.cut(_BODY, die_frames(dice[:, :2], dice[:, 2], np.zeros(len(dice))))
    pixels = cv2.cvtColor(crops.reshape(len(dice), -1, 3)[:, _IN_DISC], cv2.COLOR_BGR2Lab)
    medians = (np.median(pixels, axis=1) - (0, 128, 128)) * (100 / 255, 1, 1)
    return [(lightness, a, b) for lightness, a, b in medians.tolist()]


def colour_name(lab: Lab) -> str:
    lightness, a, b = lab
    if np.hypot(a, b) < 9 + lightness / 7:
        return "black" if lightness < 38 else "white"
    hue = np.degrees(np.arctan2(b, a)) % 360
    return next(name for end, name in _HUES.items() if hue <= end)


def _distance(one: Lab, other: Lab) -> float:
    return float(np.linalg.norm(np.subtract(one, other) * (0.5, 1, 1)))


class Palette:
    """Example dice by name, such as the suit that each colour stands for."""

    def __init__(self, examples: Mapping[str, Sequence[Lab]]) -> None:
        self._examples = {name: labs for name, labs in examples.items() if labs}

    def match(self, lab: Lab) -> str | None:
        """None for a colour that was not taught, or that is about as near to two names."""
        ranked = sorted((self._distance_to(name, lab), name) for name in self._examples)
        if not ranked or ranked[0][0] > _NEAR:
            return None
        is_close_call = len(ranked) > 1 and ranked[1][0] < _CLEAR_LEAD * ranked[0][0] + 3
        return None if is_close_call else ranked[0][1]

    def too_alike(self) -> list[tuple[str, str]]:
        return [
            (one, other)
            for one, other in combinations(self._examples, 2)
            if min(self._distance_to(one, lab) for lab in self._examples[other]) < _NEAR / 2
        ]

    def _distance_to(self, name: str, lab: Lab) -> float:
        return min(_distance(example, lab) for example in self._examples[name])
