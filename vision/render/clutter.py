"""The things on a gaming table that are neither cards nor dice, as BGRA sprites."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Picture
from vision.render.chance import any_colour, hsv, log_uniform, noise, pick
from vision.render.doodles import bgr, doodle
from vision.render.lettering import FontFile, stamp
from vision.render.surfaces import any_surface, shaded


def any_clutter(rng: Generator, font: FontFile) -> tuple[Picture, float]:
    """A sprite and its width in millimetres."""
    makers = (_chip, _chip, _stick, _miniature, _miniature, _sheet, _sheet, _hand, _slab, _marker)
    colour, mask, width_mm = pick(rng, makers)(rng, font)
    colour = cv2.multiply(colour, cv2.cvtColor(mask, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    return np.dstack([colour, mask]), width_mm


Drawn = tuple[Picture, Picture, float]


def _blank(width: int, height: int, colour: list[float]) -> tuple[Picture, Picture]:
    return np.full((height, width, 3), colour, np.uint8), np.zeros((height, width), np.uint8)


def _write(
    rng: Generator, canvas: Picture, font: FontFile, at: tuple[float, float], height: float
) -> float:
    mask = font.mask(pick(rng, string.digits * 3 + string.ascii_letters))
    width = height * min(mask.shape[1] / len(mask), 1.2)
    stamp(canvas, mask, at, (width, height), 20 if canvas[0, 0].mean() > 110 else 235)
    return float(width)


def _rounded(colour: Picture, mask: Picture, blur_px: float) -> Picture:
    swell = cv2.GaussianBlur(mask, (0, 0), blur_px).astype(np.float32) / 255
    light = 0.2 + 0.8 * swell + 0.6 * (swell - np.roll(swell, 3, 0))
    return np.clip(colour * light[..., None], 0, 255).astype(np.uint8)


def _chip(rng: Generator, font: FontFile) -> Drawn:
    """A poker chip, a coin, a glass bead or a screw head."""
    metal = hsv(rng.uniform(0.05, 0.14), rng.uniform(0, 0.6), rng.uniform(0.3, 0.8))
    base = pick(rng, [any_colour(rng), metal])
    colour, mask = _blank(96, 96, bgr(base))
    cv2.circle(mask, (48, 48), 46, (255,), -1, cv2.LINE_AA)
    trim = bgr(any_colour(rng))
    style = rng.random()
    if style < 0.35:
        for angle in range(0, 360, pick(rng, (45, 60, 90))):
            cv2.ellipse(colour, (48, 48), (42, 42), angle, 0, 16, trim, 9)
        cv2.circle(colour, (48, 48), int(rng.integers(22, 34)), trim, pick(rng, (-1, 2)))
    elif style < 0.7:
        colour = shaded(noise(rng, (96, 96), rng.uniform(5, 20)), base * 0.6, base * 1.4)
        cv2.circle(colour, (48, 48), 42, bgr(base * 0.6), 2)
    else:
        colour = _rounded(colour, mask, rng.uniform(1, 12))
    if style < 0.7 and rng.random() < 0.6:
        _write(rng, colour, font, (48, 48), rng.uniform(20, 50))
    return colour, mask, rng.uniform(10, 40)


def _stick(rng: Generator, _: FontFile) -> Drawn:
    """A pencil, a cable or a tray's wall."""
    colour, mask = _blank(400, 28, bgr(any_colour(rng)))
    cv2.fillPoly(mask, [np.array([(0, 14), (36, 3), (398, 3), (398, 25), (36, 25)])], (255,))
    colour[:, :36], colour[:, 370:] = (140, 190, 220), bgr(any_colour(rng))
    return _rounded(colour, mask, 3), mask, rng.uniform(100, 400)


def _miniature(rng: Generator, _: FontFile) -> Drawn:
    colour, mask = _blank(96, 96, bgr(any_colour(rng)))
    if rng.random() < 0.6:
        colour = cv2.addWeighted(colour, 0.5, doodle(rng, (96, 96)), 0.5, 0)
    for _limb in range(rng.integers(2, 8)):
        start, end = rng.integers(34, 62, 2).tolist(), rng.integers(12, 84, 2).tolist()
        cv2.line(mask, start, end, (255,), int(rng.integers(4, 24)), cv2.LINE_AA)
    colour = _rounded(colour, mask, 3)
    if rng.random() < 0.5:
        colour[mask < 128] = bgr(any_colour(rng) * 0.5)
        cv2.circle(mask, (48, 48), 36, (255,), -1, cv2.LINE_AA)
    return colour, mask, log_uniform(rng, 18, 70)


def _sheet(rng: Generator, font: FontFile) -> Drawn:
    """A character sheet, with its boxes and dots; or, when dark, a keyboard."""
    width, height = rng.integers(180, 360, 2).tolist()
    paper = hsv(0.13, rng.uniform(0, 0.15), 0.97) if rng.random() < 0.7 else any_colour(rng)
    colour, mask = _blank(width, height, bgr(paper))
    y = rng.uniform(10, 40)
    while y < height - 12:
        size, style, x = log_uniform(rng, 7, 26), rng.random(), rng.uniform(12, 50)
        for _ in range(rng.integers(2, 14)):
            if style < 0.2:
                cv2.circle(colour, (int(x), int(y)), int(size / 3), (30,) * 3, pick(rng, (1, -1)))
                x += size
            elif style < 0.4:
                corners = np.array([(x - size, y - size), (x + size, y + size)], int).tolist()
                cv2.rectangle(colour, corners[0], corners[1], (70,) * 3, pick(rng, (1, 2)))
                x += size * 1.6 + _write(rng, colour, font, (x, y), size)
            else:
                x += _write(rng, colour, font, (x, y), size) * 1.2
        y += size * rng.uniform(1.5, 3.5)
    return colour, mask + 255, rng.uniform(70, 260)


def _hand(rng: Generator, _: FontFile) -> Drawn:
    skin = hsv(rng.uniform(0.02, 0.08), rng.uniform(0.25, 0.6), rng.uniform(0.3, 0.95))
    colour, mask = _blank(160, 200, bgr(skin))
    cv2.ellipse(mask, (80, 160), (46, 58), 0, 0, 360, (255,), -1)
    for finger in range(5):
        tip = (int(18 + finger * 31 + rng.normal(0, 4)), int(rng.uniform(14, 80)))
        cv2.line(mask, (48 + finger * 16, 140), tip, (255,), 20, cv2.LINE_AA)
        cv2.ellipse(colour, tip, (6, 8), 0, 0, 360, bgr(skin * 0.7 + 0.28), -1)
    return _rounded(colour, mask, 4), mask, rng.uniform(120, 160)


def _slab(rng: Generator, _: FontFile) -> Drawn:
    """A book, a box, a mat or a phone."""
    colour = any_surface(rng, 200) if rng.random() < 0.6 else doodle(rng, (200, 200), 0.35)
    colour = np.ascontiguousarray(colour[: rng.integers(60, 200)])
    mask: Picture = np.zeros(colour.shape[:2], np.uint8)
    round_px = int(rng.integers(1, 12))
    mask[round_px:-round_px, round_px:-round_px] = 255
    mask = cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round_px - 1,) * 2))
    return colour, mask, log_uniform(rng, 25, 400)


def _marker(rng: Generator, _: FontFile) -> Drawn:
    """One of the mat's ArUco markers."""
    cells = np.pad(np.pad(rng.integers(0, 2, (4, 4)), 1), 1, constant_values=1) * 215 + 25
    grey = cells.astype(np.uint8).repeat(12, 0).repeat(12, 1)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR), np.full_like(grey, 255), rng.uniform(16, 50)
