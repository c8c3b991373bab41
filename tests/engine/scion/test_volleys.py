from random import Random

from engine.position import Position
from engine.registry import load_game


def test_one_with_no_dice_for_a_volley_guards_and_does_nothing_beside():
    club = {"name": "Club", "damage": 3, "accuracy": 1, "printed": True}
    sheets = [{"name": "Hero"}, {"name": "Weakling", "npc": True, "weapons": [club]}]
    position = Position.new(load_game("scion"))
    for command in (
        *({"do": "save_character", "sheet": sheet} for sheet in sheets),
        {"do": "set", "who": "weakling", "prone": True},
        {"do": "volley", "who": ["weakling"], "beside": "stand"},
    ):
        outcome = position.apply(command, Random(1))
        position = outcome.position
    assert "Weakling cannot attack, and Guards." in [line.text for line in outcome.lines]
    assert position.state.characters["weakling"].body.prone
