"""Numbers and settings in words, as every game says them."""

from fractions import Fraction

# A sum of floating-point chances that should be 1 may fall short by this much.
_ROUNDING = 1e-12


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def percent(chance: float | Fraction) -> str:
    """Never rounds a doubt to a certainty."""
    if 0 < chance < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= chance < 1 - _ROUNDING else f"{float(chance):.0%}"


def spoken_value(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value).replace("_", " ")
