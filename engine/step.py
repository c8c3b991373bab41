"""One command at work: the state it may change, its draws and what it has to say."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from engine.chance import Chance
from engine.explanations import Audience, Line, LineKind, Result, Shown
from engine.pieces import Die, PieceKind
from engine.state import StateT

_MOST_KEPT = 100
_Kept = TypeVar("_Kept", Line, Shown)


class Step(Generic[StateT]):
    """Rules change `state` freely: if they raise, the whole step is thrown away."""

    def __init__(self, state: StateT, chance: Chance) -> None:
        self.state = state
        self.chance = chance
        self.lines: list[Line] = []
        self.shown: list[Shown] = []

    def begin(self, title: str, *, secret: bool = False) -> None:
        """Clears the last result from the screens and starts a new one."""
        self.state.result = Result()
        self.say(title, kind="title", secret=secret)

    def say(
        self, text: str, *, kind: LineKind = "sum", secret: bool = False, ruling: str = ""
    ) -> None:
        """Adds a line to the result on the screens, and to the log."""
        line = Line(text=text, audience=_audience(secret), kind=kind, ruling=ruling)
        self.lines.append(line)
        _keep(self.state.result.lines, line)

    def note(self, text: str, *, secret: bool = False) -> None:
        """Adds a line to the log alone, for an edit that is no part of the action."""
        self.lines.append(Line(text=text, audience=_audience(secret)))

    def show(
        self,
        kind: PieceKind,
        *,
        prompt: str | None,
        owner: str | None,
        cards: Iterable[str] = (),
        dice: Iterable[Die] = (),
        virtual: bool = False,
        secret: bool = False,
    ) -> None:
        """Puts pieces on the screens, and in the log that the charts of rolls are made from."""
        shown = Shown(
            prompt=prompt,
            owner=owner,
            kind=kind,
            cards=tuple(cards),
            dice=tuple(dice),
            virtual=virtual,
            audience=_audience(secret),
        )
        self.shown.append(shown)
        _keep(self.state.result.shown, shown)


def _keep(kept: list[_Kept], newest: _Kept) -> None:
    """Keeps the state small. Each audience has its own limit, or secrets would show by crowding."""
    kept.append(newest)
    if len(kept) > _MOST_KEPT:
        alike = [index for index, each in enumerate(kept) if each.audience == newest.audience]
        if len(alike) > _MOST_KEPT:
            # The first is the title.
            del kept[alike[1]]


def _audience(secret: bool) -> Audience:
    return "gm" if secret else "public"
