"""Made-up artwork for court cards, jokers and backs."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture
from vision.render.chance import any_colour, hsv, log_uniform, noise, pick

_COURT_INKS = [(40, 30, 200), (40, 190, 235), (140, 60, 30), (25, 25, 25), (245, 245, 245)]


def bgr(colour: Array) -> list[float]:
    """A 0-to-1 colour as OpenCV's drawing functions want it."""
    return [float(channel) * 255 for channel in colour]


def doodle(rng: Generator, size_wh: tuple[int, int], spread: float = 0.22) -> Picture:
    """A busy figure on white."""
    canvas = np.full((size_wh[1], size_wh[0], 3), 255, np.uint8)
    inks = _COURT_INKS if rng.random() < 0.6 else [bgr(any_colour(rng)) for _ in range(4)]
    for reach in np.geomspace(0.22, 0.03, 36):
        corners = rng.normal(0.5, spread, 2) + rng.normal(0, reach, (5, 2))
        outline = [(corners * size_wh).astype(np.int32)]
        cv2.fillPoly(canvas, outline, pick(rng, inks))
        cv2.polylines(canvas, outline, True, (50, 30, 30))
    return canvas


def two_headed(picture: Picture) -> Picture:
    half = len(picture) // 2
    picture[-half:] = picture[:half][::-1, ::-1]
    return picture


def _filigree(rng: Generator, size_wh: tuple[int, int]) -> Picture:
    """Tendrils and leaves round a rosette, in white on black."""
    width, height = size_wh
    lines = np.zeros((height, width), np.uint8)
    reach, weight = log_uniform(rng, 0.04, 0.16) * width, int(rng.integers(1, 4))
    along = np.linspace(0, 1, 24)
    for _ in range(int(rng.uniform(0.12, 0.5) * width * height / reach**2) + 3):
        angles = rng.uniform(0, 7) + along * rng.uniform(3, 11) * pick(rng, (1, -1))
        curl = np.stack([np.cos(angles), np.sin(angles)], 1) * (1.1 - along)[:, None]
        points = (rng.random(2) * size_wh / 2 + curl * reach * rng.uniform(0.5, 1.5)).astype(
            np.int32
        )
        cv2.polylines(lines, [points], False, (255,), weight, cv2.LINE_AA)
        for leaf in points[rng.integers(0, len(points), rng.integers(0, 4))].tolist():
            axes = (reach * rng.uniform((0.15, 0.05), (0.45, 0.16))).astype(int).tolist()
            cv2.ellipse(lines, leaf, axes, rng.uniform(0, 180), 0, 360, (255,), -1, cv2.LINE_AA)
    middle = width // 2, height // 2
    for share in np.sort(rng.uniform(0.1, 0.7, rng.integers(0, 6)))[::-1]:
        axes = int(share * middle[0]), int(share * middle[1])
        cv2.ellipse(lines, middle, axes, 0, 0, 360, (255,), int(rng.integers(1, 5)), cv2.LINE_AA)
    return lines


def back_pattern(rng: Generator, size_wh: tuple[int, int]) -> Picture:
    width, height = size_wh
    period = log_uniform(rng, 0.025, 0.16) * width
    style = rng.random()
    if style < 0.4:
        lines = _filigree(rng, size_wh)
        lines = lines if rng.random() < 0.5 else 255 - lines
    elif style < 0.62:  # a lattice
        tile = np.zeros((24, 24), np.uint8)
        for _ in range(rng.integers(1, 4)):
            cv2.polylines(tile, [rng.integers(0, 24, (3, 2), np.int32)], True, (255,), 2)
        tile = np.maximum(tile, tile[:, ::-1])
        warp = cv2.getRotationMatrix2D((0, 0), pick(rng, (0, 45)), period / 24)
        lines = cv2.warpAffine(tile, warp, size_wh, borderMode=cv2.BORDER_WRAP)
    else:  # scrollwork
        field = noise(rng, size_wh, period)
        field = (
            np.abs(field) - rng.uniform(0.2, 0.8) if style < 0.88 else field + rng.normal(0, 0.7)
        )
        lines = np.clip(128 - field * 500, 0, 255).astype(np.uint8)
    for _ in range(pick(rng, (0, 0, 1, 2, 4))):
        x, y = pick(rng, [(0.5, 0.5), (0.5, 0.25), (0.12, 0.09)])
        centre, radius = (int(x * width), int(y * height)), int(rng.uniform(0.1, 0.6) * x * width)
        cv2.circle(lines, centre, radius, (pick(rng, (0, 255)),), pick(rng, (-1, 2, 4)))
    for _ in range(rng.integers(0, 3)):
        inset = int(rng.uniform(0, 0.12) * width)
        far = (width - inset, height - inset)
        cv2.rectangle(lines, (inset, inset), far, (pick(rng, (0, 255)),), pick(rng, (1, 2, 4)))
    lines[:, -(width // 2) :] = lines[:, : width // 2][:, ::-1]

    dark = pick(rng, [hsv(0.99, 0.85, 0.7), hsv(0.62, 0.8, 0.5), hsv(0, 0, 0.1), any_colour(rng)])
    light = np.ones(3) if rng.random() < 0.7 else any_colour(rng)
    ramp = np.linspace(dark, light, 256)[:, None] * 255
    return cv2.applyColorMap(two_headed(lines), ramp.astype(np.uint8))
