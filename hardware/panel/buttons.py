"""Turns one button's edges into taps and long presses."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gpiozero import Button

from hardware.panel.pins import Action, ButtonPin

log = logging.getLogger(__name__)

STUCK_S = 10.0


@dataclass(frozen=True)
class Press:
    action: Action
    seat: int | None
    """1 to 6, or None for the GM's buttons."""
    stamp: Any = None
    """What the listener's `stamp()` returned as the button went down."""


class PanelButton:
    """A tap acts on release; a long press acts once, as soon as it is long enough."""

    def __init__(
        self,
        pin: ButtonPin,
        device: Button,
        *,
        bounce_s: float,
        stamp: Callable[[], Any],
        send: Callable[[Press], None],
    ) -> None:
        self.pin = pin
        self.device = device
        self.presses = 0
        self._chatter_s = 3 * bounce_s
        self._stamp = stamp
        self._send = send
        self._lock = threading.Lock()
        self._begun: Press | None = None
        self._pressed_at = self._released_at = float("-inf")
        self._finished = threading.Event()
        self._finger = threading.Lock()
        device.when_pressed = self._guarded(self._pressed)
        device.when_released = self._guarded(self._released)
        if pin.hold:
            device.when_held = self._guarded(self._held)

    @property
    def is_stuck(self) -> bool:
        return bool(self.device.is_pressed) and time.monotonic() - self._pressed_at > STUCK_S

    def push(self, *, long: bool) -> None:
        """Drives a mock pin."""
        with self._finger:
            time.sleep(max(0, self._released_at + self._chatter_s - time.monotonic()))
            self._finished.clear()
            self.device.pin.drive_low()
            if long and self.pin.hold:
                self._finished.wait(STUCK_S)
            self.device.pin.drive_high()

    def _guarded(self, step: Callable[[], None]) -> Callable[[], None]:
        # All of lgpio's callbacks share a thread, which a single exception would end.
        def callback() -> None:
            try:
                with self._lock:
                    step()
            except Exception:
                log.exception("%s: the press was not handled", self.pin.label)

        return callback

    def _pressed(self) -> None:
        self._pressed_at = time.monotonic()
        self._begun = Press(self.pin.tap, self.pin.seat, self._stamp())

    def _held(self) -> None:
        if self._begun and self.pin.hold:
            self._finish(Press(self.pin.hold, self.pin.seat, self._begun.stamp))

    def _released(self) -> None:
        previous, self._released_at = self._released_at, time.monotonic()
        # A button that was down from the start has begun nothing.
        if self._begun is None:
            return
        is_chatter = self._released_at - previous < self._chatter_s
        was_stuck = self._released_at - self._pressed_at > STUCK_S
        if is_chatter or was_stuck:
            self._begun = None
        else:
            self._finish(self._begun)

    def _finish(self, press: Press) -> None:
        self._begun = None
        self.presses += 1
        self._finished.set()
        self._send(press)
