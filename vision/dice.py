"""Reads each die twice: whole, to find its top face, and then that face alone, straightened."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Array
from vision.colour import Lab, body_colours, colour_name
from vision.crops import CLOSE_UP, SQUARE, Pyramid, apply, die_frames, face_frames, turns
from vision.finder import distinct, overlapping
from vision.networks import Network, softmax
from vision.outputs import Die, Face, Kind, Value
from vision.reading import BoxXYWH, DieCandidate, DieKind, SeenDie, boxes_around, likeliest

_ANSWERS: list[tuple[DieKind, int | None]] = [
    *[("d6", value) for value in range(1, 7)],
    *[("d10", value) for value in range(1, 11)],
    ("other", None),
]
_NOTHING = len(_ANSWERS)

SURE = 0.93
# The less settled a die is, the more looks it gets, each at another turn.
_SETTLED, _MORE_LOOKS = (0.7, 0.9, 0.97), np.array([6, 3, 1, 0])
_MORE_TURNS = np.radians([100, 200, 310, 45, 150, 255])
_PLAIN = 0.99
_WHOLE_WEIGHT, _FACE_WEIGHT = 0.4, 0.95
_FACE_LEAN_WEIGHT = 0.75
_LEAST_FINDER_SCORE = 0.2
# How far the top face may lean from where the camera's place says it should.
_COCKED_DEG = 10
# Logs of the odds of a stack: past the first a die is unsure, and past the second it is cocked.
# On a patterned ground, or seen from the side, a lone die is easily taken for a stack.
_STACKED_IN_A_TRAY, _STACKED_ANYWHERE = (-1.5, 0.0), (0.5, 1.7)
_OVERLAP = 0.75  # in sizes of a die: two that lie flat are never nearer
# Training shows far more other dice than a table does.
_PRIORS = np.log([*np.ones(_NOTHING - 1), 0.5, 1])
# With the camera's place unknown: the lean past which a side could be taken for the top.
_STEEP_DEG = np.array([{"d6": 36, "d10": 30, "other": 90}[kind] for kind, _ in _ANSWERS])
_STEEP_DOWNWARDS_DEG = 17


@dataclass
class _Looks:
    chances: Array  # (count, answers + 1)
    leans_xy: Array
    outlines: Array  # (count, 3): x, y, size
    stacked: Array  # the log of the odds that it lies on another die


class DiceReader:
    def __init__(self, whole: Network, face: Network) -> None:
        self._whole, self._face = whole, face

    def glance(self, pyramid: Pyramid, dice: Array) -> tuple[Array, Array]:
        """How well each (x, y, size) reads as a die, and a better outline for it."""
        looks = self._look(pyramid, dice, np.zeros((len(dice), 2)), np.zeros(len(dice)))
        return looks.chances[:, :_NOTHING].max(1), looks.outlines

    def read(
        self, pyramid: Pyramid, dice: Array, scores: Array, leans_xy: Array, *, is_lean_known: bool
    ) -> list[SeenDie]:
        """`leans_xy` is how the top of a die that lies flat at each place would lean."""
        if not len(dice):
            return []
        looks = self._look(pyramid, dice, leans_xy, np.zeros(len(dice)))
        is_borderline = np.abs(_angles_between(looks.leans_xy, leans_xy) - _COCKED_DEG - 1) < 3
        more = _MORE_LOOKS[np.digitize(looks.chances.max(1), _SETTLED)]
        more = np.maximum(more, 2 * (is_borderline & is_lean_known))
        if (more := more * (looks.chances[:, _NOTHING] < 2 * scores)).any():
            self._look_again(pyramid, looks, more, leans_xy)
        suspected, stacked = _STACKED_IN_A_TRAY if is_lean_known else _STACKED_ANYWHERE
        is_close_call = (np.abs(looks.stacked - suspected - 0.5) < 1) & (more == 0)
        if len(again := np.flatnonzero(is_close_call & (looks.chances[:, _NOTHING] < 0.5))):
            angles = _MORE_TURNS[:1].repeat(len(again))
            whole = self._turned(pyramid, looks.outlines[again], leans_xy[again], angles)
            looks.stacked[again] += (whole[:, Die.STACKED] - looks.stacked[again]) / 1.5
        if not (kept := _one_each(looks, scores)):
            return []

        chances, outlines = looks.chances[kept, :_NOTHING], looks.outlines[kept]
        is_cocked = _is_askew(
            chances.argmax(1), looks.leans_xy[kept], leans_xy[kept], is_lean_known
        )
        centres, sizes = outlines[:, :2], outlines[:, 2:]
        is_cocked |= looks.stacked[kept] > stacked
        is_cocked |= overlapping(centres, _OVERLAP * sizes[:, 0]).sum(1) > 1
        is_whole = (np.minimum(centres, pyramid.size_wh - centres) > 0.3 * sizes).all(1)
        is_sure = is_whole & ~is_cocked & (chances.max(1) >= SURE)
        is_sure &= (scores[kept] >= _LEAST_FINDER_SCORE) & (looks.chances[kept, _NOTHING] < 0.015)
        is_sure &= looks.stacked[kept] < suspected
        boxes = boxes_around(
            np.stack([centres - 0.6 * sizes, centres + 0.6 * sizes], 1), pyramid.size_wh
        )
        labs = body_colours(pyramid, outlines)
        return list(map(_seen, chances.tolist(), is_sure.tolist(), is_cocked.tolist(), boxes, labs))

    def _look_again(self, pyramid: Pyramid, looks: _Looks, more: Array, leans_xy: Array) -> None:
        """Averages in this many more looks at each die. The first, being rough, counts for half."""
        each, turn = np.nonzero(np.arange(len(_MORE_TURNS)) < more[:, None])
        again = self._look(pyramid, looks.outlines[each], leans_xy[each], _MORE_TURNS[turn])
        shares = (np.arange(len(more))[:, None] == each) / (more[:, None] + 0.5)
        for first, others in zip(vars(looks).values(), vars(again).values(), strict=True):
            first += shares @ (others - first[each])

    def _turned(self, pyramid: Pyramid, dice: Array, hints_xy: Array, angles: Array) -> Array:
        """What the network for whole dice makes of each, turned by its angle."""
        crops = pyramid.cut(SQUARE, die_frames(dice[:, :2], dice[:, 2], angles))
        return self._whole(crops, apply(turns(-angles), hints_xy).astype(np.float32))

    def _look(self, pyramid: Pyramid, dice: Array, hints_xy: Array, angles: Array) -> _Looks:
        whole = self._turned(pyramid, dice, hints_xy, angles)
        centres, sizes, to_picture = dice[:, :2], dice[:, 2], turns(angles)
        vectors = whole[:, Die.VECTORS].reshape(-1, 3, 2).swapaxes(0, 1)
        mark, lean, middle = apply(to_picture, vectors)
        marks, middles = centres + np.array([mark, middle]) * sizes[:, None]
        leans = lean.clip(-0.7, 0.7)
        sizes = sizes * np.exp(whole[:, Die.LOG_SIZE].clip(-0.3, 0.3))
        kinds = whole[:, Die.KIND].argmax(1)
        turn, quarter = (
            np.arctan2(*whole[:, part].T[::-1]) for part in (Die.TURN, Die.QUARTER_TURN)
        )
        upright = angles + np.where(kinds < Kind.D10, quarter / 4, turn)
        at_first = _chances(whole)
        close_up = at_first.copy()
        # Pips that are plain to see, on a die that lies flat, gain nothing from straightening.
        is_plain = (kinds == Kind.PIPS) & (at_first.max(1) > _PLAIN)
        is_plain &= _angles_between(leans, hints_xy) < _COCKED_DEG / 1.5
        if len(may := np.flatnonzero((at_first[:, _NOTHING] < 0.97) & ~is_plain)):
            face = self._face(pyramid.cut(CLOSE_UP, face_frames(marks, sizes, upright, leans)[may]))
            close_up[may] = _chances(face)
            leans[may] += _FACE_LEAN_WEIGHT * (
                apply(turns(upright[may]), face[:, Face.LEAN]) - leans[may]
            )

        evidence = _WHOLE_WEIGHT * np.log(at_first) + _FACE_WEIGHT * np.log(close_up)
        outlines = np.column_stack([middles, sizes])
        return _Looks(softmax(evidence + _PRIORS), leans, outlines, whole[:, Die.STACKED])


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
    candidates = tuple(
        DieCandidate(kind=_ANSWERS[n][0], value=_ANSWERS[n][1], probability=chance)
        for n, chance in likeliest(chances)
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
    best = looks.chances[:, :_NOTHING].max(1)
    # The weaker the finder's lead, the more the closer look must show.
    is_die = looks.chances[:, _NOTHING] < np.clip(scores**2, 0, 0.15)
    is_die &= (scores > 0.25) | (best > 0.85)
    order = [n for n in np.argsort(-best).tolist() if is_die[n]]
    return distinct(order, looks.outlines[:, :2], 0.6 * looks.outlines[:, 2])
