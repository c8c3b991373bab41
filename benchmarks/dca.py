"""Times DCA's commands with 40 combatants, through whole fights: python -m benchmarks.dca [SEED]"""

import sys
from collections import defaultdict
from random import Random
from statistics import quantiles
from time import perf_counter
from typing import Any

from benchmarks.report import Report
from engine.dca.game import GAME
from engine.effects import Json
from engine.position import Position

CAST = {
    "ines": 2,
    "mateo": 2,
    "yaotl": 2,
    "native-warrior": 14,
    "shadow-demon": 10,
    "la-gaditana": 10,
}
COMMANDS = 1500


def next_command(position: Position[Any], random: Random) -> Json:
    desk = GAME.board(position.state, "gm").desk
    assert desk is not None
    prompt, luck = position.prompts[0], random.random()
    if desk.actor and desk.arms and desk.arms.targets:
        if luck < 0.33:
            return {"do": "check", "skill": "perception", "secret": True, "virtual": True}
        if luck < 0.66:
            return {"do": "odds", "who": "shadow-demon-1", "value": random.randint(8, 20)}
        targets = random.sample(
            desk.arms.targets, min(len(desk.arms.targets), random.randint(1, 3))
        )
        return {"do": "attack", "who": desk.actor, "targets": targets}
    given = {"virtual": True} if prompt.can_be_virtual else {"choice": prompt.choices[0].id}
    return {"do": "answer", "prompt": prompt.id, **given}


def main(seed: int) -> None:
    random, report = Random(seed), Report()
    start = Position.new(GAME)
    for template, count in CAST.items():
        start = start.apply({"do": "add", "template": template, "count": count}, random).position
    position = start = start.apply({"do": "new_round"}, random).position
    times_ms = defaultdict(list)
    for _ in range(COMMANDS):
        if position.state.round is None:
            position = start
        command = next_command(position, random)
        began = perf_counter()
        position = position.apply(command, random).position
        _ = position.prompts
        applied = perf_counter()
        position.view("gm")
        times_ms[command["do"]].append((applied - began) * 1000)
        times_ms["the GM's view, with odds"].append((perf_counter() - applied) * 1000)
    for what, times in times_ms.items():
        report.at_most(
            f"DCA, 40 combatants: {what}, 95th percentile", quantiles(times, n=20)[-1], 5, "ms"
        )
    report.note("DCA, 40 combatants: the slowest of all", max(map(max, times_ms.values())), "ms")
    report.finish()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0)
