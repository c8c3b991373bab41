"""Spoils good input: by its structure, so that it gets past the syntax, or byte by byte."""

import json

ODD_VALUES = [
    *(None, True, False, 0, 1, -1, 2, 7, 11, 50, 200, 10**4, 10**9, 10**30, -(10**30)),
    *(0.5, 1e308, float("inf"), float("nan")),
    *("", " ", "_", "0", "x" * 5000, "\0", "\ud800", "../x", "{{7}}", "<b>", "🎲", "JOKER", "tray"),
    *([], {}, [[]], [None], [0], [1] * 3000, [""], {"": ""}, {"do": "answer"}),
]
ODD_BYTES = [b"\0", b"\xff", b"\n", b'"', b"[" * 3000, b"{", b"=", b"9" * 5000, b"\\u", b"\r", b"."]


def _places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def spoil_value(value, random):
    holder = [json.loads(json.dumps(value))]
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        places = list(_places(holder))
        (parent, key), (donor, donated), luck = *random.choices(places, k=2), random.random()
        if luck < 0.15 and parent is not holder:
            del parent[key]
        else:
            new = donor[donated] if luck < 0.4 else random.choice(ODD_VALUES)
            parent[key] = json.loads(json.dumps(new))
    return holder[0]


def spoil_bytes(data, random):
    for _ in range(random.choice([1, 1, 2, 5])):
        start = random.randrange(len(data) + 1)
        end = random.choice([start, start + 1, start + 1, start + 20, len(data)])
        elsewhere = data[random.randrange(len(data) + 1) :][:40]
        data = (
            data[:start]
            + random.choice([b"", random.randbytes(1), elsewhere, *ODD_BYTES])
            + data[end:]
        )
    return data


def spoil_lines(data, random):
    """One JSON value a line."""
    if random.random() < 0.2:
        return spoil_bytes(data, random)
    lines = data.splitlines()
    number = random.randrange(len(lines))
    lines[number] = json.dumps(spoil_value(json.loads(lines[number]), random)).encode()
    return b"\n".join(lines) + b"\n"
