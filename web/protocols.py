"""What the dashboard must be handed. It touches no disk and no device itself."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any, Protocol, TypeVar

from engine.chance import Draw
from engine.effects import Json
from engine.explanations import Audience, Line, Shown
from engine.models import Frozen
from engine.position import Position
from engine.prompts import Command

_T = TypeVar("_T")


class Entry(Frozen):
    """One applied command, as the log shows it."""

    id: int
    command: Json
    draws: list[Draw] = []
    lines: list[Line] = []
    shown: list[Shown] = []
    # Whatever the camera wants to remember of a reading. "crop" names its picture.
    evidence: Json | None = None
    # By the wall clock, which may be wrong: for display only.
    at: str = ""


@dataclass(frozen=True)
class Moment:
    """A campaign between two commands. It never changes, so any thread may read it."""

    position: Position[Any]
    # Rises with each command, undo, redo and correction.
    revision: int
    # The newest entry that stands; 0 when there is none.
    head: int
    can_redo: bool

    @property
    def can_undo(self) -> bool:
        return self.head > 0


@dataclass(frozen=True)
class Listing:
    """A campaign on the shelf."""

    id: str
    name: str
    game: str | None
    entries: int
    # Why it cannot be opened, and how many entries its last automatic backup holds.
    trouble: str = ""
    backup_entries: int | None = None


class Crops(Protocol):
    """The pictures behind readings. The oldest go when the disk cap is reached."""

    def put(self, jpeg: bytes) -> str | None: ...
    def get(self, crop: str) -> bytes | None: ...


class Campaign(Protocol):
    """Each change is on disk before it returns, or raises and changes nothing."""

    id: str
    name: str
    now: Moment

    @property
    def crops(self) -> Crops: ...
    @property
    def backup_failure(self) -> Exception | None: ...
    def apply(
        self, command: Command | Mapping[str, Any], evidence: Json | None = None
    ) -> Entry: ...
    def undo(self) -> None: ...
    def redo(self) -> None: ...
    def rename(self, name: str) -> None: ...

    def correct(
        self, entry: int, command: Command | Mapping[str, Any], evidence: Json | None = None
    ) -> list[str]:
        """Replaces an entry's command, as one undo step. Describes what no longer fits."""

    def entry(self, entry: int) -> Entry: ...
    def position_before(self, entry: int) -> Position[Any]: ...

    def recent(self, count: int, *, before: int | None = None) -> list[Entry]:
        """Entries that stand, the newest first."""

    def entries(self) -> Iterator[Entry]:
        """Every entry that stands, the oldest first."""

    def answer_to(self, prompt: str) -> Entry | None:
        """The newest standing answer to a prompt, if it is near enough to correct."""


class Shelf(Protocol):
    """Every campaign of an installation. One at a time is open."""

    @property
    def current(self) -> Campaign | None: ...
    def listings(self) -> list[Listing]: ...
    def create(self, name: str, game: str) -> Campaign: ...
    def open(self, campaign: str) -> Campaign: ...
    def restore(self, campaign: str) -> Campaign: ...
    def discard(self, campaign: str) -> None: ...
    def export(self, campaign: str, file: IO[bytes]) -> None: ...

    def adopt(self, file: IO[bytes]) -> Listing:
        """Adds an exported campaign beside the others."""


class Table(Protocol):
    """The loop that joins the camera, the buttons and the screens."""

    @property
    def shelf(self) -> Shelf: ...

    def run(self, change: Callable[[], _T]) -> _T:
        """Runs a change to the shelf or its campaign in turn with the camera's and the buttons'.

        Returns its result or raises its error, having set the lights and told the listeners.
        """

    def correct(self, entry: int, command: Json) -> list[str]:
        """Runs `Campaign.correct`, and lets the camera learn from its mistake."""

    def listen(self, on_change: Callable[[], None]) -> None:
        """Calls back, from any thread, after each change to the game or to `camera`."""

    def camera(self, audience: Audience) -> Mapping[str, Any]:
        """What the camera has to say, as JSON. It must not block."""


class Panel(Protocol):
    """The buttons and LEDs, for the page that tests their wiring."""

    is_mock: bool

    def mirror(self) -> dict[str, Any]: ...
    def test_led(self, gpio: int) -> None: ...
    def test_buttons(self, on: bool) -> None: ...
    def push(self, gpio: int, *, long: bool = False) -> None: ...


class Pin(Protocol):
    def matches(self, guess: str) -> bool: ...

    @property
    def token(self) -> str:
        """A long secret that a signed-in browser holds. It changes with the PIN."""
