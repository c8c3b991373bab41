"""Examples from labelled photographs. Only rows marked `"use": "train"` are ever opened."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Array
from vision.crops import DIE_MM, Pyramid
from vision.labels import labelled_pictures
from vision.outputs import Kind
from vision.pictures import load_picture
from vision.render.chance import log_uniform
from vision.render.compose import placement, warped
from vision.training.die_examples import cut_examples
from vision.training.examples import TILE_PX, not_corners, not_dice, tile_example
from vision.training.scenes import any_frames

_BOX_IN_SIZES = 1.2  # an upright box round a turned die is wider than the die
_COPIES = 5  # photographs are few, so each is drawn more often than a rendered scene


def photograph_shard(folders: Iterable[Path], seed: int) -> dict[str, Array]:
    rng = np.random.default_rng([seed, 5])
    made: dict[str, list[Array]] = defaultdict(list)
    for label in (label for folder in folders for label in labelled_pictures(folder, "train")):
        if any(die.box is None for die in label.dice):
            continue
        pyramid = Pyramid(load_picture(label.file))
        boxes = np.array([die.box for die in label.dice], float).reshape(-1, 4)
        dice = np.column_stack(
            [boxes[:, :2] + boxes[:, 2:] / 2, boxes[:, 2:].mean(1) / _BOX_IN_SIZES]
        )
        for die, place in zip(label.dice, dice[:, None].repeat(_COPIES, 1), strict=True):
            kinds = {"d6": Kind.PIPS if die.marks == "pips" else Kind.NUMERAL_D6, "d10": Kind.D10}
            kind = kinds.get(die.kind, Kind.OTHER)
            made["dice"].append(
                cut_examples(pyramid, place[:, :2], place[:, 2], kind, die.value or 0)
            )

        sizes = min(pyramid.size_wh) * np.exp(rng.uniform(-3.3, -1.3, 20))
        places = np.column_stack([rng.random((20, 2)) * pyramid.size_wh, sizes])
        made["dice"].append(not_dice(rng, pyramid, places, dice, 20 if label.cards else 6))
        # The labels give cards no place, so a picture with cards teaches only what is no die.
        if label.cards or not label.dice:
            continue
        frames = any_frames(rng, pyramid.size_wh, np.median(dice[:, 2]) / DIE_MM, 10)
        made["corners"].append(not_corners(rng, pyramid, frames, frames[:0], 10))
        for _ in range(2 * _COPIES):
            factor = log_uniform(rng, 0.66, 1.5) * DIE_MM / np.median(dice[:, 2])
            middle = rng.uniform(0.25, 0.75, 2) * pyramid.size_wh * factor
            warp = placement(middle, np.full(2, TILE_PX / 2), 1, rng.uniform(0, 360))
            tile = cv2.warpAffine(pyramid.reduced(factor), warp[:2], (TILE_PX, TILE_PX))
            moved = np.column_stack([warped(warp, dice[:, :2] * factor), dice[:, 2] * factor])
            in_view = ((moved[:, :2] > 0) & (moved[:, :2] < TILE_PX)).all(1)
            made["tiles"].append(tile_example(tile, moved[in_view]))
    return {name: np.concatenate(examples) for name, examples in made.items()}
