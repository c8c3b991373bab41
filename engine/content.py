"""Loads a game's content from the TOML files in its `content` folder."""

import tomllib
from importlib.resources import files
from typing import Any


def load_content(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads((files(package) / "content" / f"{name}.toml").read_text("utf-8"))
