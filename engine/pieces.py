"""Cards and dice, as the engine is told of them."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from engine.models import AnyCase, Frozen

PieceKind = Literal["card", "d6", "d10"]

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUIT_SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
JOKER = "JOKER"
SIDES = {"d6": 6, "d10": 10}
MOST_PIECES = 200

_SUIT_LETTERS = str.maketrans({sign: letter for letter, sign in SUIT_SIGNS.items()})


def _as_card(typed: str) -> str:
    card = typed.strip().upper().translate(_SUIT_LETTERS)
    rank, suit = card[:-1], card[-1:]
    if rank == "1":
        rank = "A"
    if card == JOKER:
        return card
    if rank not in RANKS or suit not in SUIT_SIGNS:
        raise ValueError(f"{typed!r} is not a card: write it as 4H, AS, 10C or JOKER")
    return rank + suit


Card = Annotated[str, StringConstraints(max_length=12), AfterValidator(_as_card)]


def card_label(card: str) -> str:
    """ "4H" gives "4♥"."""
    return "joker" if card == JOKER else card[:-1] + SUIT_SIGNS[card[-1]]


class Die(Frozen):
    """A top face; a bare number will do. The prompt says which kind of die it is."""

    value: int = Field(ge=1, le=10)
    # One of the game's `die_colours`: what the colour means, not what it looks like.
    colour: Annotated[str, StringConstraints(max_length=20), AnyCase] | None = None

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, typed: Any) -> Any:
        fields = {"value": typed} if isinstance(typed, int | str) else typed
        # A d10 prints its ten as 0.
        if isinstance(fields, dict) and fields.get("value") in (0, "0"):
            return {**fields, "value": 10}
        return fields
