import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from engine import registry

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout: real photographs, rulebooks, the Pi rig."""
    if not SHARED.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("needs the reference material in ../shared")
    return SHARED


@pytest.fixture
def harness(tmp_path):
    """`harness(game, commands=None, **options)`: the whole table on a mock camera."""
    from pi.harness import Harness

    with ExitStack() as opened:

        def start(game, commands=None, *, data=None, **options):
            folder = data or Path(tempfile.mkdtemp(dir=tmp_path))
            return opened.enter_context(Harness(folder, game, commands, **options))

        yield start


@pytest.fixture
def drill_game(monkeypatch):
    """A game that asks for whatever a test tells it to."""
    monkeypatch.setitem(registry.GAME_MODULES, "drill", "benchmarks.drill")
    return "drill"
