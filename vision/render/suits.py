"""The four suits' pips, drawn a little differently for every deck."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture
from vision.render.lettering import trimmed

SUIT_CHARACTERS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}


def draw_suits(rng: Generator) -> dict[str, Picture]:
    waist = rng.uniform(0.85, 1.35)
    turn = np.linspace(0, 2 * np.pi, 80)
    unit = np.stack([np.cos(turn), np.sin(turn)], 1)
    diamond = np.sign(unit) * np.abs(unit) ** (2 * max(waist, 1))

    heart = _heart(rng)
    spade = _heart(rng) * (1, -rng.uniform(0.75, 0.88)) - (0, 0.15)
    foot = rng.uniform(0.15, 0.45)
    drop = np.linspace(0, 1, 10)
    side = np.stack([0.045 + foot * drop ** rng.uniform(2, 4), drop], 1)
    stem = np.vstack([side, side[::-1] * (-1, 1)])
    leaf = rng.uniform(0.39, 0.48)
    leaves = [unit * leaf + at for at in ((0, leaf - 1), (leaf - 1, 0.2), (1 - leaf, 0.2))]
    return {
        "S": _filled([spade, stem]),
        "H": _filled([heart]),
        "D": _filled([diamond]),
        "C": _filled([*leaves, unit * rng.uniform(0.17, 0.3), stem]),
    }


def _heart(rng: Generator) -> Array:
    lobe = rng.uniform(0.5, 0.56)
    turn = np.radians(np.linspace(-160, 30, 24))
    arc = np.stack([1 - lobe + lobe * np.cos(turn), lobe - 1 + lobe * np.sin(turn)], 1)
    along = np.linspace(0, 1, 12)[:, None]
    flank = arc[-1] * (1 - along) + along * (0, 1)
    flank[:, :1] -= np.sin(along**1.5 * np.pi) * rng.uniform(-0.08, 0.12)
    half = np.vstack([arc, flank]).clip((0, -1), 1)
    return np.vstack([half, half[::-1] * (-1, 1)])


def _filled(outlines: list[Array]) -> Picture:
    mask = np.zeros((100, 100), np.uint8)
    for outline in outlines:
        cv2.fillPoly(mask, [(outline * 46 + 50).astype(np.int32)], (255,), cv2.LINE_AA)
    return trimmed(mask)
