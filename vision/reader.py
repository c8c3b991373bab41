"""Reads the cards and dice in one picture."""

from pathlib import Path

import numpy as np

from vision.arrays import Array, Picture
from vision.cards import CardReader
from vision.crops import CARD_WH_MM, DIE_MM, Pyramid
from vision.dice import DiceReader
from vision.errors import PictureError
from vision.finder import find_leads
from vision.networks import SHIPPED_WEIGHTS, Network
from vision.reading import Overhead, Reading

# The most pixels that the finder is given, which at one a millimetre is three square metres.
_MOST_FINDER_PIXELS = 3_200_000
_SCALE_STEP = 2**0.5
_SCALE_AGREEMENT = 0.25  # in natural logarithms


class Reader:
    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        finder, die, face, corner = (
            Network(weights / f"{name}.onnx") for name in ("finder", "die", "face", "corner")
        )
        self._finder, self._dice, self._cards = finder, DiceReader(die, face), CardReader(corner)

    def read(
        self, picture: Picture, px_per_mm: float | None = None, *, overhead: Overhead | None = None
    ) -> Reading:
        """Read a BGR picture. Without a scale, one is found first."""
        pyramid = Pyramid(picture)
        if px_per_mm is None and (px_per_mm := self._find_scale(pyramid)) is None:
            return Reading(px_per_mm=None)
        if px_per_mm < _least_scale(pyramid):
            raise PictureError(f"at {px_per_mm:g} px/mm the picture covers over 3 square metres")

        leads = find_leads(self._finder, pyramid, px_per_mm)
        leans = _flat_leans(leads.dice[:, :2], pyramid, px_per_mm, overhead)
        dice = self._dice.read(
            pyramid, leads.dice, leads.die_scores, leans, is_lean_known=overhead is not None
        )
        cards = self._cards.read(pyramid, leads.corners, leads.corner_scores)
        return Reading(
            px_per_mm=px_per_mm if cards or dice else None,
            cards=tuple(sorted(cards, key=lambda card: card.centre_xy)),
            dice=tuple(sorted(dice, key=lambda die: die.centre_xy)),
        )

    def _find_scale(self, pyramid: Pyramid) -> float | None:
        """Look for pieces from the largest size down; each votes for the scale its size implies."""
        scales, votes = np.empty(0), np.empty(0)
        best, support = None, 0.0
        steps = int(np.log(max(min(pyramid.size_wh) / DIE_MM, 1)) / np.log(_SCALE_STEP))
        for tried in _SCALE_STEP ** np.arange(steps, -1, -1):
            is_past_the_best = best is not None and support > 2 and tried < best / 2
            if tried < _least_scale(pyramid) or is_past_the_best:
                break
            more_scales, more_votes = self._scale_votes(pyramid, tried)
            scales, votes = np.append(scales, more_scales), np.append(votes, more_votes)
            if len(votes):
                gaps = np.log(scales[:, None] / scales) / _SCALE_AGREEMENT
                backing = np.exp(-(gaps**2) / 2) * votes
                peak = backing[backing.sum(1).argmax()]
                support = peak.sum()
                best = float(np.exp(peak @ np.log(scales) / support))
        if best is None or support < 0.2:
            return None
        return round(max(best, _least_scale(pyramid) + 0.01), 2)

    def _scale_votes(self, pyramid: Pyramid, px_per_mm: float) -> tuple[Array, Array]:
        leads = find_leads(self._finder, pyramid, px_per_mm).strongest(12, 0.3)
        scales, votes = np.empty(0), np.empty(0)
        if len(leads.dice):
            scales = leads.dice[:, 2] / DIE_MM
            votes = self._dice.glance(pyramid, leads.dice) * leads.die_scores
        if len(leads.corners):
            chances, frames = self._cards.glance(pyramid, leads.corners)
            areas = np.abs(np.linalg.det(frames[:, :, :2]))
            scales = np.append(scales, np.sqrt(areas / np.prod(CARD_WH_MM)))
            votes = np.append(votes, chances * leads.corner_scores)
        return scales[votes > 0.1], votes[votes > 0.1]


def _least_scale(pyramid: Pyramid) -> float:
    return float(np.sqrt(np.prod(pyramid.size_wh) / _MOST_FINDER_PIXELS))


def _flat_leans(
    places_xy: Array, pyramid: Pyramid, px_per_mm: float, overhead: Overhead | None
) -> Array:
    """How the top of a die that lies flat at each place leans: away from the camera's foot."""
    if overhead is None:
        # A guess between a phone's wide lens and a crop from a long one.
        width, height = pyramid.size_wh
        overhead = Overhead(width / 2, height / 2, 1.3 * max(width, height) / px_per_mm)
    away_mm = (places_xy - overhead[:2]) / px_per_mm
    return np.asarray(
        away_mm / np.hypot(np.linalg.norm(away_mm, axis=1), overhead.height_mm)[:, None]
    )
