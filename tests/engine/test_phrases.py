from fractions import Fraction

import pytest

from engine.phrases import percent


@pytest.mark.parametrize(
    ("chance", "shown"),
    [
        (0, "0%"),
        (1e-9, "under 1%"),
        (Fraction(1, 2), "50%"),
        (Fraction(9999, 10000), "over 99%"),
        (sum([0.1] * 10), "100%"),
    ],
)
def test_a_doubt_is_never_shown_as_a_certainty(chance, shown):
    assert percent(chance) == shown
