"""Reads each die twice: whole, to find its top face, and then that face alone, straightened."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Array
from vision.colour import Lab, body_colours, colour_name
from vision.crops import SQUARE, Pyramid, apply, die_frames, face_frames, turns
from vision.networks import Network, sigmoid, softmax
from vision.outputs import Die, Face, Kind, Value
from vision.reading import BoxXYWH, DieCandidate, DieKind, SeenDie, box_around

_ANSWERS: list[tuple[DieKind, int | None]] = [
    *[("d6", value) for value in range(1, 7)],
    *[("d10", value) for value in range(1, 11)],
    ("other", None),
]
_NOTHING = len(_ANSWERS)

SURE = 0.93
_SETTLED = 0.99  # below this, a die gets more looks
_MORE_TURNS = np.radians([100, 200, 310])
_WHOLE_WEIGHT, _FACE_WEIGHT = 0.4, 0.95
_FACE_LEAN_WEIGHT = 0.75
_LEAST_FINDER_SCORE = 0.2
# How far the top face may lean from where the camera's place says it should.
_COCKED_DEG = 10
# On a patterned ground, or seen from the side, a lone die is easily taken for a stack.
_STACKED_IN_A_TRAY, _STACKED_ANYWHERE = 0.5, 0.85
# With the camera's place unknown: the lean past which a side could be taken for the top.
_STEEP_DEG = np.array([{"d6": 36, "d10": 30, "other": 90}[kind] for kind, _ in _ANSWERS])
_STEEP_DOWNWARDS_DEG = 17


@dataclass
class _Looks:
    chances: Array  # (count, answers + 1)
    leans_xy: Array
    outlines: Array  # (count, 3): x, y, size


class DiceReader:
    def __init__(self, whole: Network, face: Network, stack: Network) -> None:
        self._whole, self._face, self._stack = whole, face, stack

    def glance(self, pyramid: Pyramid, dice: Array) -> tuple[Array, Array]:
        """How well each (x, y, size) reads as a die, and a better outline for it."""
        looks, _ = self._look(pyramid, dice, dice[:, :2] * 0, 0)
        return looks.chances[:, :_NOTHING].max(1), looks.outlines

    def read(
        self, pyramid: Pyramid, dice: Array, scores: Array, leans_xy: Array, *, is_lean_known: bool
    ) -> list[SeenDie]:
        """`leans_xy` is how the top of a die that lies flat at each place would lean."""
        if not len(dice):
            return []
        looks, crops = self._look(pyramid, dice, leans_xy, 0)
        is_borderline = np.abs(_angles_between(looks.leans_xy, leans_xy) - _COCKED_DEG - 1) < 3
        is_doubtful = (looks.chances.max(1) < _SETTLED) | (is_borderline & is_lean_known)
        if len(again := np.flatnonzero(is_doubtful & (looks.chances[:, _NOTHING] < 2 * scores))):
            self._look_again(pyramid, looks, again, leans_xy)
        if not (kept := _one_each(looks, scores)):
            return []

        chances, outlines = looks.chances[kept, :_NOTHING], looks.outlines[kept]
        is_cocked = _is_askew(
            chances.argmax(1), looks.leans_xy[kept], leans_xy[kept], is_lean_known
        )
        stacked = self._stacked(crops[kept])
        is_cocked |= stacked > (_STACKED_IN_A_TRAY if is_lean_known else _STACKED_ANYWHERE)
        centres, sizes = outlines[:, :2], outlines[:, 2:]
        is_whole = (np.minimum(centres, pyramid.size_wh - centres) > 0.3 * sizes).all(1)
        is_sure = is_whole & ~is_cocked & (chances.max(1) >= SURE)
        is_sure &= (scores[kept] >= _LEAST_FINDER_SCORE) & (looks.chances[kept, _NOTHING] < 0.015)
        reaches = np.stack([centres - 0.6 * sizes, centres + 0.6 * sizes], 1)
        boxes = [box_around(reach, pyramid.size_wh) for reach in reaches]
        labs = body_colours(pyramid, outlines)
        return list(map(_seen, chances.tolist(), is_sure.tolist(), is_cocked.tolist(), boxes, labs))

    def _stacked(self, crops: Array) -> Array:
        chances = sigmoid(self._stack(crops)[:, 0])
        if len(again := np.flatnonzero(np.abs(chances - 0.6) < 0.35)):
            turned = np.concatenate([np.rot90(crops[again], turn, (1, 2)) for turn in (1, 2, 3)])
            more = sigmoid(self._stack(turned)[:, 0]).reshape(3, -1).sum(0)
            chances[again] = (chances[again] + more) / 4
        return chances

    def _look_again(self, pyramid: Pyramid, looks: _Looks, which: Array, leans_xy: Array) -> None:
        """Average in a look at each of several other turns."""
        count = len(_MORE_TURNS)
        each = which.repeat(count)
        more, _ = self._look(
            pyramid, looks.outlines[each], leans_xy[each], np.resize(_MORE_TURNS, len(each))
        )
        for first, others in zip(vars(looks).values(), vars(more).values(), strict=True):
            total = others.reshape(len(which), count, *others.shape[1:]).sum(1)
            first[which] = (first[which] / 2 + total) / (count + 0.5)

    def _look(
        self, pyramid: Pyramid, dice: Array, hints_xy: Array, angles: Array | float
    ) -> tuple[_Looks, Array]:
        """Also gives the crops of the whole dice."""
        centres, sizes = dice[:, :2], dice[:, 2]
        angles = np.zeros(len(dice)) + angles
        crops = pyramid.cut(SQUARE, die_frames(centres, sizes, angles))
        whole = self._whole(crops, apply(turns(-angles), hints_xy).astype(np.float32))

        to_picture = turns(angles)
        marks, middles = (
            centres + apply(to_picture, whole[:, part]) * sizes[:, None]
            for part in (Die.MARK, Die.CENTRE)
        )
        leans = apply(to_picture, whole[:, Die.LEAN]).clip(-0.7, 0.7)
        sizes = sizes * np.exp(whole[:, Die.LOG_SIZE].clip(-0.3, 0.3))
        is_cube = whole[:, Die.KIND].argmax(1) < Kind.D10
        turn, quarter = (
            np.arctan2(*whole[:, part].T[::-1]) for part in (Die.TURN, Die.QUARTER_TURN)
        )
        upright = angles + np.where(is_cube, quarter / 4, turn)
        at_first = _chances(whole)
        close_up = at_first.copy()
        if (may := at_first[:, _NOTHING] < 0.97).any():
            face = self._face(pyramid.cut(SQUARE, face_frames(marks, sizes, upright, leans)[may]))
            close_up[may] = _chances(face)
            leans[may] += _FACE_LEAN_WEIGHT * (
                apply(turns(upright[may]), face[:, Face.LEAN]) - leans[may]
            )

        evidence = _WHOLE_WEIGHT * np.log(at_first) + _FACE_WEIGHT * np.log(close_up)
        return _Looks(softmax(evidence), leans, np.column_stack([middles, sizes])), crops


def _chances(columns: Array) -> Array:
    """A network's kinds and values as the chance of each answer, and then of nothing."""
    kinds, values = softmax(columns[:, Value.KIND]), softmax(columns[:, Value.VALUE])
    values = values[:, : Value.OFF_FACE] + values[:, Value.OFF_FACE :] / Value.OFF_FACE
    cube = kinds[:, : Kind.D10].sum(1, keepdims=True)
    chances = [cube * values[:, :6], kinds[:, Kind.D10, None] * values, kinds[:, Kind.OTHER :]]
    return np.asarray(np.hstack(chances) + 1e-5)


def _is_askew(answers: Array, leans_xy: Array, flat_xy: Array, is_lean_known: bool) -> Array:
    off_deg = _angles_between(leans_xy, flat_xy)
    if is_lean_known:
        return np.asarray((off_deg > _COCKED_DEG) & (answers != _ANSWERS.index(("other", None))))
    # A camera held at a slant sees tops lean up the picture, and sides lean down it.
    downwards_deg = np.degrees(np.arcsin(np.clip(leans_xy[:, 1] - flat_xy[:, 1], 0, 1)))
    return np.asarray((off_deg > _STEEP_DEG[answers]) | (downwards_deg > _STEEP_DOWNWARDS_DEG))


def _seen(chances: list[float], is_sure: bool, is_cocked: bool, box: BoxXYWH, lab: Lab) -> SeenDie:
    likely = sorted(((p, n) for n, p in enumerate(chances) if p >= 0.001), reverse=True)
    candidates = tuple(
        DieCandidate(kind=_ANSWERS[n][0], value=_ANSWERS[n][1], probability=round(p, 4))
        for p, n in likely
    )
    best = candidates[0]
    return SeenDie(
        kind=best.kind,
        value=best.value,
        colour=colour_name(lab),
        lab=lab,
        sure=is_sure,
        confidence=best.probability,
        cocked=is_cocked,
        candidates=candidates,
        box=box,
    )


def _angles_between(leans_xy: Array, others_xy: Array) -> Array:
    uprights = [np.sqrt(np.maximum(1 - (xy**2).sum(1), 0)) for xy in (leans_xy, others_xy)]
    cosines = (leans_xy * others_xy).sum(1) + uprights[0] * uprights[1]
    return np.asarray(np.degrees(np.arccos(cosines.clip(-1, 1))))


def _one_each(looks: _Looks, scores: Array) -> list[int]:
    """The leads that are dice, less those that found a die a second time."""
    outlines = looks.outlines
    gaps = np.linalg.norm(outlines[:, None, :2] - outlines[:, :2], axis=2)
    is_same = (gaps < 0.6 * np.maximum(outlines[:, None, 2], outlines[:, 2])).tolist()
    best = looks.chances[:, :_NOTHING].max(1)
    # The weaker the finder's lead, the more the closer look must show.
    is_die = looks.chances[:, _NOTHING] < np.clip(6 * scores**2, 0, 0.5)
    is_die &= (scores > 0.25) | (best > 0.85)
    kept: list[int] = []
    for n in np.argsort(-best).tolist():
        if is_die[n] and not any(is_same[n][other] for other in kept):
            kept.append(n)
    return kept
