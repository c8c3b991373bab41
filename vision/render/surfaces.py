"""Table tops: felt, wood, cloth, carpet, tiles and paper."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture
from vision.render.chance import any_colour, hsv, log_uniform, noise, pick
from vision.render.doodles import bgr


def shaded(field: Array, dark: Array, light: Array) -> Picture:
    """Colour a field of about unit spread."""
    ramp = np.clip(np.linspace(dark, light, 256)[:, None] * 255, 0, 255).astype(np.uint8)
    return cv2.applyColorMap(np.clip(field * 45 + 128, 0, 255).astype(np.uint8), ramp)


def felt(rng: Generator, size_wh: tuple[int, int], colour: Array) -> Picture:
    field = noise(rng, size_wh, 3) * 0.8 + noise(rng, size_wh, 160) * 0.25
    return shaded(field, colour * 0.82, colour * 1.18)


def any_surface(rng: Generator, side_px: int, textures: Sequence[Picture] = ()) -> Picture:
    size_wh = (side_px, side_px)
    style = rng.random()
    if textures and style < 0.3:
        warp = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), log_uniform(rng, 0.45, 3))
        surface = cv2.warpAffine(pick(rng, textures), warp, size_wh, borderMode=cv2.BORDER_REFLECT)
    elif style < 0.5:
        wood = hsv(rng.uniform(0.03, 0.11), rng.uniform(0.15, 0.8), rng.uniform(0.3, 0.9))
        grain = noise(rng, size_wh, log_uniform(rng, 1.3, 14), stretch=log_uniform(rng, 6, 60))
        contrast = log_uniform(rng, 0.1, 0.8)
        surface = shaded(grain, wood * (1 - contrast), wood * (1 + contrast))
    else:
        colour = any_colour(rng) if rng.random() < 0.7 else hsv(0.1, 0.04, rng.uniform(0.7, 1))
        field = noise(rng, size_wh, log_uniform(rng, 2, 14)) * rng.random()
        field += noise(rng, size_wh, log_uniform(rng, 15, 150), rng.uniform(1, 4)) * rng.random()
        contrast = log_uniform(rng, 0.03, 1)
        other = any_colour(rng) if rng.random() < 0.12 else colour * (1 + contrast)
        surface = shaded(field, colour * (1 - contrast), other)
    if rng.random() < 0.2:  # a weave, or creases
        blob_px = pick(rng, (rng.uniform(1.5, 5), rng.uniform(10, 50)))
        relief = sum(np.abs(noise(rng, size_wh, blob_px, rng.uniform(2, 8))) for _ in range(2))
        light = cv2.convertScaleAbs(np.asarray(relief), None, -rng.uniform(6, 30), 150)
        surface = cv2.multiply(surface, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 120)
    if rng.random() < 0.12:  # tiles, or a battle mat's squares
        step, thickness = int(log_uniform(rng, 20, 160)), int(rng.integers(1, 5))
        ink = bgr(any_colour(rng))
        for start in range(int(rng.integers(step)), side_px, step):
            surface[start : start + thickness] = surface[:, start : start + thickness] = ink
    return surface
