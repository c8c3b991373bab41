"""Times Scion's commands, with the prompts and odds that follow them, among 40 combatants."""

from collections import defaultdict
from random import Random
from statistics import median
from time import process_time
from typing import Any

from benchmarks.report import Report
from engine.position import Position
from engine.scion.game import GAME

TARGET_MS = 5
COMMANDS = 600


def next_command(position: Position[Any], random: Random) -> tuple[str, dict[str, Any]]:
    """A plain fight: heroes attack one thug each, and the thugs fire volleys."""
    if not position.prompts:
        return "Join Battle", {"do": "join_battle", "virtual": "all"}
    prompt, state = position.prompts[0], position.state
    if prompt.can_be_virtual:
        return "a roll", {"do": "answer", "prompt": prompt.id, "virtual": True}
    who = state.characters[prompt.owner]
    if prompt.choices[0].id == "volley":
        return "a volley of up to 11", {"do": "answer", "prompt": prompt.id, "choice": "volley"}
    if who.wound_penalty(state.tick) or random.random() < 0.3:
        return "Guard", {"do": "answer", "prompt": prompt.id, "choice": "guard"}
    target = random.choice(state.opponents(who))
    return "an attack", {"do": "attack", "who": who.id, "target": target.id}


def crowd(random: Random) -> Position[Any]:
    position: Position[Any] = Position.new(GAME)
    for command in (
        {"do": "encounter", "encounter": "oni"},
        *[{"do": "add", "template": "thug", "count": 11}] * 3,
    ):
        position = position.apply(command, random).position
    # Three groups that act apart.
    for number in range(1, 34):
        position.saved["characters"][f"thug-{number}"]["group"] = f"Gang {number % 3}"
    return Position(GAME, position.saved)


def main() -> None:
    random, times_ms = Random(), defaultdict(list)
    start = position = crowd(random)
    for number in range(COMMANDS):
        if number % 40 == 0:
            position = start
        name, command = next_command(position, random)
        began = process_time()
        position = position.apply(command, random).position
        assert position.asked
        times_ms[name].append((process_time() - began) * 1000)
    report = Report()
    for name, times in times_ms.items():
        report.at_most(f"Scion, 40 combatants: {name} (median)", median(times), TARGET_MS, "ms")
    report.finish()


if __name__ == "__main__":
    main()
