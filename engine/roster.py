"""Applies the commands that are the same in every game."""

from typing import Any

from engine.commands import (
    AddCharacters,
    Hide,
    RemoveCharacter,
    SaveCharacter,
    Seat,
    SetHouseRules,
    StartEncounter,
)
from engine.errors import IllegalCommandError, InvalidCommandError
from engine.game import Game, Handlers, validated
from engine.models import slug, unused_id
from engine.state import MOST_CHARACTERS, Sheet
from engine.step import Step

shared = Handlers()


def add_character(
    game: Game[Any],
    step: Step[Any],
    sheet: Sheet,
    *,
    who: str | None = None,
    hidden: bool = False,
    group: str | None = None,
) -> str:
    """Puts a sheet in play and returns its id."""
    characters = step.state.characters
    if len(characters) >= MOST_CHARACTERS:
        raise IllegalCommandError(f"A campaign holds at most {MOST_CHARACTERS} characters.")
    who = unused_id(who or sheet.name, characters)
    hidden = hidden and sheet.npc
    characters[who] = game.character_model(id=who, sheet=sheet, hidden=hidden, group=group)
    step.note(f"{sheet.name} joins.", secret=hidden)
    game.on_added(step, who)
    return who


def add_from_template(
    game: Game[Any], step: Step[Any], template: str, count: int = 1, *, hidden: bool = False
) -> list[str]:
    """Adds copies of a ready-made sheet, numbered on from those in play, and returns their ids."""
    if template not in game.templates:
        known = ", ".join(game.templates)
        raise InvalidCommandError(f"There is no ready-made “{template}”. Choose from: {known}.")
    original = game.templates[template]
    characters = step.state.characters
    added, number = [], 0
    for _ in range(count):
        sheet, who = original, slug(template)
        if count > 1 or who in characters or f"{who}-1" in characters:
            number = max(number + 1, 2 if who in characters else 1)
            while f"{who}-{number}" in characters:
                number += 1
            sheet, who = (
                sheet.model_copy(update={"name": f"{sheet.name} {number}"}),
                f"{who}-{number}",
            )
        group = original.name if sheet.npc else None
        added.append(add_character(game, step, sheet, who=who, hidden=hidden, group=group))
    return added


def remove_character(game: Game[Any], step: Step[Any], who: str) -> None:
    character = step.state.character(who)
    game.on_removing(step, who)
    del step.state.characters[who]
    step.note(f"{character.name} leaves.", secret=character.hidden)


@shared
def _save(game: Game[Any], step: Step[Any], command: SaveCharacter) -> None:
    sheet = validated(game.sheet_model, command.sheet)
    if command.who is None:
        add_character(game, step, sheet, hidden=command.hidden)
        return
    character = step.state.character(command.who)
    before, character.sheet = character.sheet, sheet
    character.hidden = character.hidden and sheet.npc
    step.note(f"The {game.gm_title} edits {sheet.name}'s sheet.", secret=True)
    game.on_edited(step, command.who, before)


@shared
def _add(game: Game[Any], step: Step[Any], command: AddCharacters) -> None:
    add_from_template(game, step, command.template, command.count, hidden=command.hidden)


@shared
def _remove(game: Game[Any], step: Step[Any], command: RemoveCharacter) -> None:
    remove_character(game, step, command.who)


@shared
def _seat(game: Game[Any], step: Step[Any], command: Seat) -> None:
    character = step.state.character(command.who)
    if command.seat and (holder := step.state.seated_at(command.seat)):
        holder.seat = None
    character.seat = command.seat
    where = f"takes seat {command.seat}" if command.seat else "has no seat"
    step.note(f"{character.name} {where}.", secret=character.hidden)


@shared
def _hide(game: Game[Any], step: Step[Any], command: Hide) -> None:
    character = step.state.character(command.who)
    if not character.sheet.npc:
        raise IllegalCommandError(f"Only an NPC can be hidden, and {character.name} is not one.")
    character.hidden = command.hidden
    what = "is hidden" if command.hidden else "appears"
    step.note(f"{character.name} {what}.", secret=command.hidden)


@shared
def _set_house_rules(game: Game[Any], step: Step[Any], command: SetHouseRules) -> None:
    before = step.state.house_rules.model_dump()
    step.state.house_rules = validated(game.house_rules_model, before | command.rules)
    for rule, value in step.state.house_rules.model_dump().items():
        if value != before[rule]:
            title = game.house_rules_model.model_fields[rule].title or rule
            setting = ("on" if value else "off") if isinstance(value, bool) else value
            step.note(f"House rule: {title}: {setting}.")


@shared
def _start_encounter(game: Game[Any], step: Step[Any], command: StartEncounter) -> None:
    if command.encounter not in game.encounters:
        known = ", ".join(game.encounters)
        raise InvalidCommandError(
            f"There is no encounter “{command.encounter}”. Choose from: {known}."
        )
    game.start_encounter(step, command.encounter)
