"""Effects: what a command did to the saved state, as a reversible difference of JSON.

An effect is `[path, old, new]`, which replaces a value, or `[path, index, removed, inserted]`,
which splices a list or an object. Applying effects needs no rules, so a later change to the rules
cannot alter a saved game.
"""

from collections.abc import Iterable, Sequence
from typing import Any

Json = dict[str, Any]
Effect = list[Any]
_Path = list[str | int]


def effects_between(before: Json, after: Json) -> list[Effect]:
    effects: list[Effect] = []
    _compare(before, after, [], effects)
    return effects


def apply_effects(saved: Json, effects: Iterable[Effect]) -> Json:
    """The state after `effects`. It shares all that did not change with `saved`, left intact."""
    for effect in effects:
        saved = _patched(saved, effect, 0)
    return saved


def reverse_effects(effects: Sequence[Effect]) -> list[Effect]:
    """The effects that undo `effects`."""
    return [[*place, new, old] for *place, old, new in reversed(effects)]


def _compare(old: Any, new: Any, path: _Path, effects: list[Effect]) -> None:
    if isinstance(old, dict) and isinstance(new, dict):
        old_keys, new_keys = list(old), list(new)
        start, kept = _shared_ends(old_keys, new_keys)
        removed = {key: old[key] for key in old_keys[start : len(old) - kept]}
        inserted = {key: new[key] for key in new_keys[start : len(new) - kept]}
        if removed or inserted:
            effects.append([path, start, removed, inserted])
        for key, value in new.items():
            if key not in inserted and value != old[key]:
                _compare(old[key], value, [*path, key], effects)
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) == len(new) and all(isinstance(item, dict) for item in new):
            for index, item in enumerate(new):
                if item != old[index]:
                    _compare(old[index], item, [*path, index], effects)
        else:
            start, kept = _shared_ends(old, new)
            effects.append(
                [path, start, old[start : len(old) - kept], new[start : len(new) - kept]]
            )
    else:
        effects.append([path, old, new])


def _shared_ends(old: list[Any], new: list[Any]) -> tuple[int, int]:
    """How many items the lists share at the start, and how many more at the end."""
    if old == new:
        return len(old), 0
    shortest = min(len(old), len(new))
    start = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    rest = shortest - start
    return start, next((i for i in range(rest) if old[-1 - i] != new[-1 - i]), rest)


def _patched(value: Any, effect: Effect, depth: int) -> Any:
    path = effect[0]
    if depth < len(path):
        copy = value.copy()
        copy[path[depth]] = _patched(value[path[depth]], effect, depth + 1)
        return copy
    if len(effect) == 3:
        return effect[2]
    _, start, removed, inserted = effect
    end = start + len(removed)
    if isinstance(value, list):
        return [*value[:start], *inserted, *value[end:]]
    items = list(value.items())
    return dict([*items[:start], *inserted.items(), *items[end:]])
