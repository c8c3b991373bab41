"""Plays any game at random, through its prompts and its own module of moves."""

from importlib import import_module
from random import Random

from engine.errors import EngineError
from engine.position import Position


def moves_of(game):
    return import_module(f"tests.engine.{game.id}.moves")


def set_up(game, random):
    position = Position.new(game)
    for command in game.demo:
        position = position.apply(command, random).position
    return position


def answers(prompt, random):
    """One answer of each kind that the prompt says it takes."""
    given = [{"choice": choice.id} for choice in prompt.choices]
    for wanted in prompt.wanted:
        count = random.randint(1, wanted.count) if wanted.partial else wanted.count
        values = random.choices(wanted.values, k=count)
        colours = random.choices(wanted.colours or [None], k=count)
        dice = [{"value": v, "colour": colour} for v, colour in zip(values, colours, strict=True)]
        given.append({"cards": values} if wanted.kind == "card" else {"dice": dice})
    if prompt.number:
        most = min(prompt.number.most, prompt.number.least + 12)
        given.append({"number": random.randint(prompt.number.least, most)})
    if prompt.can_be_virtual:
        given.append({"virtual": True})
    return [{"do": "answer", "prompt": prompt.id, **each} for each in given]


def attempt(position, command, seed=0, draws=()):
    try:
        return position.apply(command, Random(seed), draws)
    except EngineError:
        return None


def candidates(position, random):
    """Commands to try in order: mostly answers while pieces are wanted, otherwise mostly moves."""
    given = [each for prompt in position.asked.values() for each in answers(prompt, random)]
    moves = moves_of(position.game).moves(position, random)
    random.shuffle(given)
    random.shuffle(moves)
    wants_pieces = any(prompt.wanted for prompt in position.prompts)
    return given + moves if random.random() < (0.85 if wants_pieces else 0.4) else moves + given


def walk(position, random, steps, allows=lambda command: True):
    """Yields each position with the outcome of a legal command. Fails if there is none."""
    for _ in range(steps):
        seed = random.getrandbits(32)
        tried = (
            attempt(position, each, seed) for each in candidates(position, random) if allows(each)
        )
        outcome = next(filter(None, tried), None)
        assert outcome, f"nothing is legal after {position.prompts}"
        yield position, outcome
        position = outcome.position
