"""Random colours and textures."""

import colorsys
from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array

T = TypeVar("T")
_FIELD_PX = 512


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def hsv(hue: float, saturation: float, value: float) -> Array:
    """A BGR colour, 0 to 1."""
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32)


def any_colour(rng: Generator) -> Array:
    roll = rng.random()
    if roll < 0.15:
        return hsv(rng.random(), rng.uniform(0, 0.2), rng.uniform(0.75, 1))
    if roll < 0.28:
        return hsv(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.04, 0.25))
    return hsv(rng.random(), rng.uniform(0.2, 1), rng.uniform(0.25, 1))


def luma(bgr: Array) -> float:
    return float(bgr @ (0.114, 0.587, 0.299))


@cache
def _field() -> Array:
    white = np.random.default_rng(0).standard_normal((_FIELD_PX, _FIELD_PX), np.float32)
    smooth = cv2.GaussianBlur(np.pad(white, 8, "wrap"), (0, 0), 1.2)[8:-8, 8:-8]
    return np.asarray(smooth / smooth.std())


def noise_at(rng: Generator, x: Array, y: Array) -> Array:
    """Smooth noise of unit spread at these places, with blobs about one unit wide."""
    dx, dy = (float(offset) for offset in rng.uniform(0, _FIELD_PX, 2))
    return cv2.remap(_field(), x * 4 + dx, y * 4 + dy, cv2.INTER_LINEAR, None, cv2.BORDER_WRAP)


def noise(rng: Generator, size_wh: tuple[int, int], blob_px: float, stretch: float = 1) -> Array:
    """A picture of the same noise, its blobs drawn out by `stretch` in a random direction."""
    warp = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 4 / blob_px)
    warp[0] /= stretch
    warp[:, 2] = rng.uniform(0, _FIELD_PX, 2)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(_field(), warp, size_wh, flags=flags, borderMode=cv2.BORDER_WRAP)
