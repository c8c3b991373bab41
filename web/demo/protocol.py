"""What the on-screen table must be handed."""

from collections.abc import Mapping
from typing import Any, Literal, Protocol

from engine.models import Frozen, Id
from engine.pieces import Card


class Move(Frozen):
    """Lays a card or, without one, throws the dice that the prompt wants."""

    prompt: Id
    card: Card | None = None
    is_cocked: bool = False


class Mischief(Frozen):
    do: Literal["nudge", "hand", "bump", "dark"]


class Demo(Protocol):
    def describe(self) -> Mapping[str, Any]: ...
    def start(self, game_id: str) -> None: ...
    def move(self, move: Move) -> None: ...
    def make_mischief(self, mischief: Mischief) -> None: ...
    def picture_after(self, number: int) -> tuple[int, bytes]: ...
