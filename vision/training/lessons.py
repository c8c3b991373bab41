"""For each network: how stored examples become a batch, and what a wrong answer costs."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from vision.arrays import Array
from vision.crops import SQUARE, Pyramid, apply, die_frames, face_frames, foreshortening, turns
from vision.outputs import (
    FINDER_CARD_PX,
    FINDER_DIE_PX,
    STRIDE_PX,
    Corner,
    Die,
    Face,
    Finder,
    Kind,
    Value,
)
from vision.training import networks
from vision.training.die_examples import PATCH_DIE_PX, PATCH_MIDDLE
from vision.training.examples import TILE_PX
from vision.training.scenes import index_points

Batch = dict[str, Array]
Tensors = dict[str, Tensor]
_IGNORED = -1


@dataclass(frozen=True)
class Lesson:
    network: Callable[[], nn.Module]
    examples: str  # the folder of its shards
    batch_size: int
    steps: int  # for a full training from scratch
    prepare: Callable[[Generator, Array], Batch]
    inputs: tuple[str, ...]
    costs: Callable[[Tensor, Tensors], Tensors]
    worth: Callable[[Tensor, Tensors], Tensor]  # of showing each example again, from 0 to 1


def _recoloured(rng: Generator, pictures: Array, shuffled_share: float) -> Array:
    """Other casts and saturations. A die may be any colour, but a heart is red."""
    count = len(pictures)
    vividness = np.exp(rng.normal(-0.05, 0.25, (count, 1, 1))) * (rng.random((count, 1, 1)) > 0.03)
    mixes = vividness * np.eye(3) + (1 - vividness) / 3
    mixes *= np.exp(rng.normal(0, 0.06, (count, 3, 1)) + rng.normal(0, 0.13, (count, 1, 1)))
    for picture, mix in zip(pictures, mixes, strict=True):
        cv2.transform(
            picture, rng.permutation(mix) if rng.random() < shuffled_share else mix, picture
        )
        if rng.random() < 0.4:
            curve = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.3)) * 255
            cv2.LUT(picture, curve.astype(np.uint8), picture)
    return pictures


def _choice(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.cross_entropy(logits, truth, ignore_index=_IGNORED, label_smoothing=0.002)


def _miss(logits: Tensor, truth: Tensor) -> Tensor:
    costs = functional.cross_entropy(logits, truth, ignore_index=_IGNORED, reduction="none")
    return 1 - torch.exp(-costs)


def _distance(guess: Tensor, truth: Tensor, counts: Tensor) -> Tensor:
    misses = functional.smooth_l1_loss(guess, truth, reduction="none", beta=0.05)
    return (misses.reshape(len(counts), -1).sum(1) * counts).sum() / counts.sum().clamp(min=1)


def _prepare_tiles(rng: Generator, examples: Array) -> Batch:
    cells = TILE_PX // STRIDE_PX
    tiles = np.empty_like(examples["tile"], order="C")
    heat = np.zeros((len(examples), 2, cells, cells), np.float32)
    counted = np.ones_like(heat)
    shapes = np.zeros((len(examples), Finder.COLUMNS, cells, cells), np.float32)
    rows, columns = np.mgrid[:cells, :cells].astype(np.float32)
    for n, example in enumerate(examples):
        quarters = int(rng.integers(4))
        tiles[n] = np.rot90(example["tile"], -quarters)
        turn = turns(np.array([quarters * np.pi / 2]))[0]
        dice = example["dice"][example["dice"][:, 2] > 0]
        corners = example["corners"][example["showing"] > 0.1]
        showing = example["showing"][example["showing"] > 0.1]
        things = [
            (Finder.DIE, dice[:, :2], np.log(dice[:, 2:] / FINDER_DIE_PX), np.ones(len(dice))),
            (
                Finder.CORNER,
                index_points(corners),
                turn @ corners[..., :2] / FINDER_CARD_PX,
                showing,
            ),
        ]
        for plane, points, sizes, shares in things:
            first = (Finder.DIE_OFFSET, Finder.CORNER_OFFSET)[plane].start
            places = (points - TILE_PX / 2) @ turn.T / STRIDE_PX + (cells - 1) / 2
            for (x, y), size, share in zip(places, sizes, shares, strict=True):
                near = np.s_[max(int(y) - 2, 0) : int(y) + 4, max(int(x) - 2, 0) : int(x) + 4]
                dx, dy = x - columns[near], y - rows[near]
                if not dx.size:
                    continue
                if share < 0.75:
                    counted[n, plane][near] = 0
                    continue
                squared = dx * dx + dy * dy
                bump = np.exp((squared.min() - squared) / (1.3, 2.2)[plane])
                closer = bump > heat[n, plane][near]
                heat[n, plane][near][closer] = bump[closer]
                shape = shapes[n, first : first + 2 + size.size][:, *near]
                shape[0, closer], shape[1, closer] = dx[closer], dy[closer]
                shape[2:, closer] = size.reshape(-1, 1)
    return {
        "tiles": _recoloured(rng, tiles, 0.1),
        "heat": heat,
        "counted": counted,
        "shapes": shapes,
    }


def _finder_costs(out: Tensor, batch: Tensors) -> Tensors:
    heat, logits = batch["heat"], out[:, :2]
    chance, is_peak = logits.sigmoid(), heat > 0.999
    focal = torch.where(
        is_peak,
        -functional.logsigmoid(logits) * (1 - chance) ** 2,
        -functional.logsigmoid(-logits) * chance**2 * (1 - heat) ** 4 * batch["counted"],
    ).sum((0, 2, 3)) / is_peak.sum((0, 2, 3)).clamp(min=8)

    def shape_cost(plane: int, columns: slice) -> Tensor:
        near = heat[:, plane] > 0.35
        guess, truth = (t[:, columns].permute(0, 2, 3, 1)[near] for t in (out, batch["shapes"]))
        return _distance(guess, truth, heat[:, plane][near]) if len(guess) else out.sum() * 0

    return {
        "die": focal[Finder.DIE],
        "corner": focal[Finder.CORNER],
        "die at": 0.7 * shape_cost(Finder.DIE, Finder.DIE_OFFSET),
        "die size": 2 * shape_cost(Finder.DIE, slice(Finder.DIE_LOG_SIZE, Finder.DIE_LOG_SIZE + 1)),
        "corner at": 0.5 * shape_cost(Finder.CORNER, Finder.CORNER_OFFSET),
        "axes": 1.2 * shape_cost(Finder.CORNER, Finder.CORNER_AXES),
    }


def _tile_worth(out: Tensor, batch: Tensors) -> Tensor:
    heat, chance = batch["heat"], out[:, :2].sigmoid()
    invented = (chance * (heat < 0.05) * batch["counted"]).amax((1, 2, 3))
    missed = ((0.6 - chance) * (heat > 0.999)).amax((1, 2, 3))
    return 0.15 + invented + missed


def _face(examples: Array, faces: Array) -> tuple[Array, Array, Array, Array]:
    """The value (or ignored), mark, lean and turn of one face of each die."""
    each = np.arange(len(examples)), faces
    leans = examples["normals"][each][:, :2]
    ups = apply(np.linalg.inv(foreshortening(leans)), examples["ups"][each])
    values = np.where(examples["kind"] <= Kind.D10, examples["values"][each] - 1, _IGNORED)
    return values, examples["marks"][each], leans, np.arctan2(ups[:, 0], -ups[:, 1])


def _cut(rng: Generator, examples: Array, frames: Array) -> Array:
    pairs = zip(examples["patch"], frames[:, None], strict=True)
    crops = np.concatenate([Pyramid(patch).cut(SQUARE, frame) for patch, frame in pairs])
    return _recoloured(rng, crops, 0.6)


def _nearest_faces(examples: Array, leans: Array) -> Array:
    upright = np.sqrt(np.maximum(1 - (leans**2).sum(1), 0.1))
    return np.asarray(apply(examples["normals"], np.column_stack([leans, -upright])).argmax(1))


def _as_found(rng: Generator, count: int) -> tuple[Array, Array, Array, Array]:
    """Frames as rough as the finder's, with their angles, shifts and zooms."""
    angles = rng.uniform(0, 2 * np.pi, count)
    roughness = rng.choice([0.6, 1, 1, 2], count)
    shifts = rng.normal(0, 0.055, (count, 2)) * roughness[:, None]
    zooms = np.exp(rng.normal(0, 0.08, count) * roughness)
    frames = die_frames(PATCH_MIDDLE + shifts * PATCH_DIE_PX, PATCH_DIE_PX * zooms, angles)
    return frames, angles, shifts, zooms


def _prepare_dice(rng: Generator, examples: Array) -> Batch:
    count = len(examples)
    frames, angles, shifts, zooms = _as_found(rng, count)
    # The hint is exact at a live table, far off for a cocked die, and absent for a photograph.
    doubt = rng.choice([0.04, 0.15, 0.3], (count, 1))
    hints = examples["normals"][:, 0, :2] + rng.normal(0, 1, (count, 2)) * doubt
    hints = np.clip(hints, -0.6, 0.6) * (rng.random((count, 1)) > 0.3)
    values, marks, leans, turn = _face(examples, _nearest_faces(examples, hints))

    back, turn, kinds = turns(-angles), turn - angles, examples["kind"]
    posed = examples["has_pose"]
    return {
        "crops": _cut(rng, examples, frames),
        "leans_xy": apply(back, hints),
        "kind": kinds,
        "value": values,
        "mark": apply(back, marks - shifts) / zooms[:, None],
        "lean": apply(back, leans),
        "outline": np.column_stack([apply(back, -shifts) / zooms[:, None], -np.log(zooms)]),
        "turn": np.column_stack([np.cos(turn), np.sin(turn)]),
        "quarter turn": np.column_stack([np.cos(4 * turn), np.sin(4 * turn)]),
        "is_posed": posed * 1.0,
        "has_face": posed * np.where(kinds == Kind.OTHER, 0.3, 1),
        "is_d10": posed * (kinds == Kind.D10) * 1.0,
        "is_d6": posed * (kinds < Kind.D10) * 1.0,
    }


def _value_costs(out: Tensor, batch: Tensors) -> Tensors:
    return {
        "kind": _choice(out[:, Value.KIND], batch["kind"]),
        "value": _choice(out[:, Value.VALUE], batch["value"]),
    }


def _value_worth(out: Tensor, batch: Tensors) -> Tensor:
    misses = _miss(out[:, Value.KIND], batch["kind"]) + _miss(out[:, Value.VALUE], batch["value"])
    return misses + torch.where(batch["kind"] == Kind.NOTHING, 0.04, 0.25) * (
        batch["kind"] != _IGNORED
    )


def _die_costs(out: Tensor, batch: Tensors) -> Tensors:
    outline = torch.cat([out[:, Die.CENTRE], out[:, Die.LOG_SIZE, None]], 1)
    return _value_costs(out, batch) | {
        "mark": 4 * _distance(out[:, Die.MARK], batch["mark"], batch["has_face"]),
        "lean": 4 * _distance(out[:, Die.LEAN], batch["lean"], batch["has_face"]),
        "outline": 2 * _distance(outline, batch["outline"], batch["is_posed"]),
        "turn": _distance(out[:, Die.TURN], batch["turn"], batch["is_d10"]),
        "quarter": 0.4 * _distance(out[:, Die.QUARTER_TURN], batch["quarter turn"], batch["is_d6"]),
    }


def _prepare_faces(rng: Generator, examples: Array) -> Batch:
    count = len(examples)
    hints = examples["normals"][:, 0, :2] + rng.normal(0, 0.2, (count, 2))
    faces = _nearest_faces(examples, hints)
    values, marks, leans, turn = _face(examples, faces)
    kinds = examples["kind"]

    roughness = rng.choice([0.5, 1, 1, 2], count)
    turn += rng.normal(0, 0.13, count) * roughness
    turn += (kinds < Kind.D10) * rng.integers(0, 4, count) * np.pi / 2
    is_lost = rng.random(count) < np.where(kinds >= Kind.OTHER, 0.5, 0.04)
    turn += is_lost * rng.uniform(0, 2 * np.pi, count)
    # Where the die network wavers between two faces, its crop falls between them.
    nearest, second, *_ = np.argsort(examples["normals"][..., 2], axis=1).T
    _, next_marks, _, _ = _face(examples, np.where(nearest == faces, second, nearest))
    is_between = (rng.random(count) < 0.04) & (values != _IGNORED)
    marks = marks + (is_between * rng.uniform(0.42, 0.58, count))[:, None] * (next_marks - marks)
    marks += rng.normal(0, 0.03, (count, 2)) * roughness[:, None]
    guessed = leans * rng.uniform(0.6, 1.1, (count, 1)) + rng.normal(0, 0.07, (count, 2))
    sizes = PATCH_DIE_PX * np.exp(rng.normal(0, 0.07, count))
    frames = face_frames(PATCH_MIDDLE + marks * PATCH_DIE_PX, sizes, turn, guessed.clip(-0.6, 0.6))
    values = np.where(is_between, Face.OFF_FACE, values)
    is_usable = examples["has_pose"] | (kinds == Kind.NOTHING)
    kinds, values = np.where(is_usable, [kinds, values], _IGNORED)
    return {
        "crops": _cut(rng, examples, frames),
        "kind": kinds,
        "value": values,
        "lean": apply(turns(-turn), leans),
        "has_face": is_usable * ~is_between * (kinds <= Kind.D10) * 1.0,
    }


def _face_costs(out: Tensor, batch: Tensors) -> Tensors:
    lean = _distance(out[:, Face.LEAN], batch["lean"], batch["has_face"])
    return _value_costs(out, batch) | {"lean": 3 * lean}


def _prepare_stacks(rng: Generator, examples: Array) -> Batch:
    frames, *_ = _as_found(rng, len(examples))
    return {"crops": _cut(rng, examples, frames), "is_stacked": examples["is_stacked"] * 1.0}


def _stack_costs(out: Tensor, batch: Tensors) -> Tensors:
    return {"stacked": functional.binary_cross_entropy_with_logits(out[:, 0], batch["is_stacked"])}


def _stack_worth(out: Tensor, batch: Tensors) -> Tensor:
    return 0.4 + (out[:, 0].sigmoid() - batch["is_stacked"]).abs()


def _prepare_corners(rng: Generator, examples: Array) -> Batch:
    return {
        "crops": _recoloured(rng, np.ascontiguousarray(examples["crop"]), 0),
        "rank": examples["rank"],
        "suit": examples["suit"],
        "fix": examples["fix"],
        "is_card": (examples["rank"] != Corner.NOTHING) * 1.0,
    }


def _corner_costs(out: Tensor, batch: Tensors) -> Tensors:
    return {
        "rank": _choice(out[:, Corner.RANK], batch["rank"]),
        "suit": _choice(out[:, Corner.SUIT], batch["suit"]),
        "fix": 0.15 * _distance(out[:, Corner.FIX], batch["fix"], batch["is_card"]),
    }


def _corner_worth(out: Tensor, batch: Tensors) -> Tensor:
    misses = _miss(out[:, Corner.RANK], batch["rank"]) + _miss(out[:, Corner.SUIT], batch["suit"])
    return misses + 0.05 + 0.25 * batch["is_card"]


LESSONS = {
    "finder": Lesson(
        networks.FinderNetwork,
        "tiles",
        16,
        36_000,
        _prepare_tiles,
        ("tiles",),
        _finder_costs,
        _tile_worth,
    ),
    "die": Lesson(
        networks.DieNetwork,
        "dice",
        128,
        44_000,
        _prepare_dice,
        ("crops", "leans_xy"),
        _die_costs,
        _value_worth,
    ),
    "face": Lesson(
        networks.face_network,
        "dice",
        128,
        32_000,
        _prepare_faces,
        ("crops",),
        _face_costs,
        _value_worth,
    ),
    "stack": Lesson(
        networks.stack_network,
        "stacks",
        128,
        16_000,
        _prepare_stacks,
        ("crops",),
        _stack_costs,
        _stack_worth,
    ),
    "corner": Lesson(
        networks.corner_network,
        "corners",
        128,
        20_000,
        _prepare_corners,
        ("crops",),
        _corner_costs,
        _corner_worth,
    ),
}
