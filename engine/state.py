"""The part of a game's state that every game has."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from pydantic import Field

from engine.errors import IllegalCommandError
from engine.explanations import Result
from engine.models import Model, Name

SEATS = 6
MOST_CHARACTERS = 200


class Sheet(Model):
    """What an editor or a character file holds: nothing that changes from blow to blow.

    Positions share their sheets, so rules replace a sheet and never change any part of one.
    """

    name: Name = Field(title="Name")
    npc: bool = Field(default=False, title="Run by the GM")


class HouseRules(Model):
    """A game's switches and table settings, each with a default."""


SheetT = TypeVar("SheetT", bound=Sheet)


class Character(Model, Generic[SheetT]):
    """A sheet in play. A game adds wounds and points, each with a default."""

    id: str
    sheet: SheetT
    # Nothing of a hidden NPC reaches a public view.
    hidden: bool = False
    # From 1 to SEATS.
    seat: int | None = None
    # Shared by NPCs that were added together: the name of their template.
    group: str | None = None

    @property
    def name(self) -> str:
        return self.sheet.name


CharacterT = TypeVar("CharacterT", bound=Character[Any])
HouseRulesT = TypeVar("HouseRulesT", bound=HouseRules)


class State(Model, Generic[CharacterT, HouseRulesT]):
    """All that a game remembers. It must not grow with the length of a campaign."""

    characters: dict[str, CharacterT] = {}
    house_rules: HouseRulesT
    result: Result = Field(default_factory=Result)

    def character(self, who: str) -> CharacterT:
        if who not in self.characters:
            raise IllegalCommandError(f"There is no character “{who}”.")
        return self.characters[who]

    def named(self, ids: Iterable[str]) -> list[CharacterT]:
        """Each once, however often it is named."""
        return [self.character(who) for who in dict.fromkeys(ids)]

    def seated_at(self, seat: int) -> CharacterT | None:
        return next((each for each in self.characters.values() if each.seat == seat), None)


StateT = TypeVar("StateT", bound=State[Any, Any])
