"""What the camera's pages must be handed."""

from collections.abc import Mapping
from typing import IO, Annotated, Any, Literal, Protocol, Self

from pydantic import Field, model_validator

from engine.models import Frozen, Id
from engine.pieces import Card
from vision.zones import LANES, TRAY, Region

_Word = Annotated[str, Field(max_length=40)]


class Layout(Frozen):
    """Where the zones are. Only "drawn" uses `regions`."""

    mode: Literal["mat", "drawn", "whole"] = "mat"
    regions: dict[_Word, Region] = {}

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        if unknown := self.regions.keys() - {TRAY, *LANES}:
            raise ValueError(f"there is no zone “{min(unknown)}”: use {TRAY}, {', '.join(LANES)}")
        if self.mode == "drawn" and TRAY not in self.regions:
            raise ValueError("draw the dice tray first")
        regions = list(self.regions.items())
        for index, (name, region) in enumerate(regions):
            for other_name, other in regions[:index]:
                if region.overlaps(other):
                    raise ValueError(f"{name} overlaps {other_name}: a piece would count in both")
        return self


class Tap(Frozen):
    """The GM's answer to a question about a zone. It names the throw, so it cannot hit the next."""

    zone: _Word
    throw: int
    do: Literal["accept", "dismiss", "latest", "settle", "strike", "add"]
    piece: _Word | None = None
    face: int | _Word | None = None
    colour: _Word | None = None
    # Whose the pieces are, when tied characters share a zone.
    prompt: Id | None = None


class Showing(Frozen):
    """What the GM is about to show the camera: dice colours, one after another, or one card."""

    colours: tuple[_Word, ...] = Field(default=(), max_length=12)
    card: Card | Literal["BACK"] | None = None


class CameraSetup(Protocol):
    def describe(self) -> Mapping[str, Any]:
        """All that the set-up page shows."""

    def live_picture(self) -> bytes | None:
        """The whole view as a JPEG. It is for the GM's eyes, and is never stored."""

    def zones_now(self) -> Mapping[str, Any]:
        """The zones' outlines in that picture, and what is wrong with it."""

    def set_layout(self, layout: Layout) -> None: ...
    def refocus(self) -> None: ...
    def read_again(self) -> None: ...
    def mat_pdf(self, paper: str) -> bytes: ...
    def show(self, showing: Showing) -> None: ...
    def forget(self, *lessons: int) -> None: ...
    def lesson_picture(self, lesson: int) -> bytes | None: ...
    def tap(self, tap: Tap) -> None: ...
    def read_photo(self, file: IO[bytes], prompt: str) -> None: ...
