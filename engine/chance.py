"""The engine's only source of randomness. Every draw is recorded, so that it can be replayed."""

from collections import deque
from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

Draw = int | str
_Drawn = TypeVar("_Drawn", int, str)


class Chance:
    """The draws of one command. `recorded` ones are used again while they still fit."""

    def __init__(self, random: Random, recorded: Iterable[Draw] = ()) -> None:
        self._random = random
        self._recorded = deque(recorded)
        self.draws: list[Draw] = []

    def pick(self, options: Sequence[_Drawn]) -> _Drawn:
        again = self._recorded.popleft() if self._recorded else None
        drawn = options[options.index(again)] if again in options else self._random.choice(options)
        self.draws.append(drawn)
        return drawn

    def roll(self, sides: int) -> int:
        return self.pick(range(1, sides + 1))
