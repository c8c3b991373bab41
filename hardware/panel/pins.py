"""Which GPIO does what. Numbers are BCM numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

RESERVED = {
    0: "the HAT EEPROM",
    1: "the HAT EEPROM",
    2: "I²C",
    3: "I²C",
    14: "the serial console",
    15: "the serial console",
}


class Action(StrEnum):
    PASS = "pass"
    READY = "ready"
    SPENT = "spent"
    TOGGLE = "toggle"
    """Ready becomes Spent, and Spent becomes Ready."""
    NEXT = "next"
    UNDO = "undo"
    READ_AGAIN = "read_again"
    NEW_ROUND = "new_round"


@dataclass(frozen=True)
class ButtonPin:
    key: str
    label: str
    gpio: int
    seat: int | None
    tap: Action
    hold: Action | None = None


@dataclass(frozen=True)
class LedPin:
    key: str
    label: str
    gpio: int
    seat: int
    colour: Literal["green", "red"]


def _usable(gpio: int) -> int:
    if gpio in RESERVED:
        raise ValueError(f"GPIO{gpio} is reserved for {RESERVED[gpio]}")
    if not 0 <= gpio <= 27:
        raise ValueError(f"there is no GPIO{gpio}; give the BCM number, 4 to 27")
    return gpio


Gpio = Annotated[StrictInt, AfterValidator(_usable)]


class Section(BaseModel):
    """A table of the settings file, in which a misspelt key is a mistake."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @field_validator("*", mode="before")
    @classmethod
    def _as_meant(cls, typed: object, info: ValidationInfo) -> object:
        """A choice may be in any letter case, and a number in quotes."""
        if not isinstance(typed, str) or cls.model_fields[str(info.field_name)].annotation in (
            str,
            Path,
        ):
            return typed
        word = typed.strip().lower()
        return int(word) if word.isdecimal() else word


class SeatPins(Section):
    button: Gpio | None = None
    pass_button: Gpio | None = None
    ready_button: Gpio | None = None
    spent_button: Gpio | None = None
    ready_led: Gpio | None = None
    spent_led: Gpio | None = None


class GmPins(Section):
    next: Gpio | None = None
    undo: Gpio | None = None
    read_again: Gpio | None = None
    new_round: Gpio | None = None


_SEAT_BUTTONS: dict[str, tuple[Action, Action | None]] = {
    "button": (Action.PASS, Action.TOGGLE),
    "pass_button": (Action.PASS, None),
    "ready_button": (Action.READY, None),
    "spent_button": (Action.SPENT, None),
}


class PinMap(Section):
    seats: dict[Annotated[int, Field(ge=1, le=6)], SeatPins] = {
        1: SeatPins(button=4, ready_led=9, spent_led=10),
        2: SeatPins(button=5, ready_led=11, spent_led=12),
        3: SeatPins(button=6, ready_led=13, spent_led=16),
        4: SeatPins(button=17, ready_led=18, spent_led=19),
        5: SeatPins(button=22, ready_led=20, spent_led=21),
        6: SeatPins(button=27, ready_led=23, spent_led=24),
    }
    gm: GmPins = GmPins(next=25, undo=26, read_again=7, new_round=8)

    def pins(self) -> Iterator[ButtonPin | LedPin]:
        for seat, wiring in sorted(self.seats.items()):
            for role, gpio in wiring.model_dump(exclude_none=True).items():
                key = f"seats.{seat}.{role}"
                label = f"Seat {seat} {role.replace('_led', ' LED').replace('_', ' ')}"
                if role in _SEAT_BUTTONS:
                    yield ButtonPin(key, label, gpio, seat, *_SEAT_BUTTONS[role])
                else:
                    yield LedPin(key, label, gpio, seat, "green" if role == "ready_led" else "red")
        for role, gpio in self.gm.model_dump(exclude_none=True).items():
            yield ButtonPin(f"gm.{role}", f"GM {role.replace('_', ' ')}", gpio, None, Action(role))

    @model_validator(mode="after")
    def _refuse_clashes(self) -> Self:
        users: dict[int, str] = {}
        for pin in self.pins():
            if (first := users.setdefault(pin.gpio, pin.key)) != pin.key:
                raise ValueError(f"GPIO{pin.gpio} is given to both {first} and {pin.key}")
        return self


class PanelSettings(PinMap):
    buttons: Literal["gpio", "mock", "none"] = "gpio"
    hold_s: float = Field(default=0.8, ge=0.2, le=5)
    bounce_s: float = Field(default=0.02, gt=0, le=0.1)
