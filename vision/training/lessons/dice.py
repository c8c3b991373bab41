"""Three networks learn from the same patches: a die's pose, its face, and what lies under it."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from vision.arrays import Array
from vision.crops import SQUARE, Pyramid, apply, die_frames, face_frames, foreshortening, turns
from vision.outputs import (
    Die,
    Face,
    Kind,
    Value,
)
from vision.training import networks
from vision.training.die_examples import PATCH_DIE_PX, PATCH_MIDDLE
from vision.training.lessons.lesson import (
    IGNORED,
    Batch,
    Lesson,
    Tensors,
    chance_of_missing,
    choice_cost,
    distance_cost,
    recoloured,
)


def _face(examples: Array, faces: Array) -> tuple[Array, Array, Array, Array]:
    """The value (or ignored), mark, lean and turn of one face of each die."""
    each = np.arange(len(examples)), faces
    leans = examples["normals"][each][:, :2]
    ups = apply(np.linalg.inv(foreshortening(leans)), examples["ups"][each])
    values = np.where(examples["kind"] <= Kind.D10, examples["values"][each] - 1, IGNORED)
    return values, examples["marks"][each], leans, np.arctan2(ups[:, 0], -ups[:, 1])


def _cut(rng: Generator, examples: Array, frames: Array) -> Array:
    pairs = zip(examples["patch"], frames[:, None], strict=True)
    crops = np.concatenate([Pyramid(patch).cut(SQUARE, frame) for patch, frame in pairs])
    return recoloured(rng, crops, 0.6)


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
        "kind": choice_cost(out[:, Value.KIND], batch["kind"]),
        "value": choice_cost(out[:, Value.VALUE], batch["value"]),
    }


def _value_worth(out: Tensor, batch: Tensors) -> Tensor:
    misses = chance_of_missing(out[:, Value.KIND], batch["kind"]) + chance_of_missing(
        out[:, Value.VALUE], batch["value"]
    )
    return misses + torch.where(batch["kind"] == Kind.NOTHING, 0.04, 0.25) * (
        batch["kind"] != IGNORED
    )


def _die_costs(out: Tensor, batch: Tensors) -> Tensors:
    outline = torch.cat([out[:, Die.CENTRE], out[:, Die.LOG_SIZE, None]], 1)
    return _value_costs(out, batch) | {
        "mark": 4 * distance_cost(out[:, Die.MARK], batch["mark"], batch["has_face"]),
        "lean": 4 * distance_cost(out[:, Die.LEAN], batch["lean"], batch["has_face"]),
        "outline": 2 * distance_cost(outline, batch["outline"], batch["is_posed"]),
        "turn": distance_cost(out[:, Die.TURN], batch["turn"], batch["is_d10"]),
        "quarter": 0.4
        * distance_cost(out[:, Die.QUARTER_TURN], batch["quarter turn"], batch["is_d6"]),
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
    is_between = (rng.random(count) < 0.04) & (values != IGNORED)
    marks = marks + (is_between * rng.uniform(0.42, 0.58, count))[:, None] * (next_marks - marks)
    marks += rng.normal(0, 0.03, (count, 2)) * roughness[:, None]
    guessed = leans * rng.uniform(0.6, 1.1, (count, 1)) + rng.normal(0, 0.07, (count, 2))
    sizes = PATCH_DIE_PX * np.exp(rng.normal(0, 0.07, count))
    frames = face_frames(PATCH_MIDDLE + marks * PATCH_DIE_PX, sizes, turn, guessed.clip(-0.6, 0.6))
    values = np.where(is_between, Face.OFF_FACE, values)
    is_usable = examples["has_pose"] | (kinds == Kind.NOTHING)
    kinds, values = np.where(is_usable, [kinds, values], IGNORED)
    return {
        "crops": _cut(rng, examples, frames),
        "kind": kinds,
        "value": values,
        "lean": apply(turns(-turn), leans),
        "has_face": is_usable * ~is_between * (kinds <= Kind.D10) * 1.0,
    }


def _face_costs(out: Tensor, batch: Tensors) -> Tensors:
    lean = distance_cost(out[:, Face.LEAN], batch["lean"], batch["has_face"])
    return _value_costs(out, batch) | {"lean": 3 * lean}


def _prepare_stacks(rng: Generator, examples: Array) -> Batch:
    frames, *_ = _as_found(rng, len(examples))
    return {"crops": _cut(rng, examples, frames), "is_stacked": examples["is_stacked"] * 1.0}


def _stack_costs(out: Tensor, batch: Tensors) -> Tensors:
    return {"stacked": functional.binary_cross_entropy_with_logits(out[:, 0], batch["is_stacked"])}


def _stack_worth(out: Tensor, batch: Tensors) -> Tensor:
    return 0.4 + (out[:, 0].sigmoid() - batch["is_stacked"]).abs()


DIE = Lesson(
    network=networks.DieNetwork,
    examples="dice",
    batch_size=128,
    steps=34_000,
    prepare=_prepare_dice,
    inputs=("crops", "leans_xy"),
    costs=_die_costs,
    worth=_value_worth,
)
FACE = Lesson(
    network=networks.face_network,
    examples="dice",
    batch_size=128,
    steps=42_000,
    prepare=_prepare_faces,
    inputs=("crops",),
    costs=_face_costs,
    worth=_value_worth,
)
STACK = Lesson(
    network=networks.stack_network,
    examples="stacks",
    batch_size=128,
    steps=18_000,
    prepare=_prepare_stacks,
    inputs=("crops",),
    costs=_stack_costs,
    worth=_stack_worth,
)
