"""What the running server says to systemd. Outside the installed service all of it is idle."""

import contextlib
import os
import socket
import time
from pathlib import Path

from pi.errors import TablesideError

PING_EVERY_S = 2.0


def notify(message: str) -> None:
    """Sends one line of sd_notify(3), such as READY=1."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as out, contextlib.suppress(OSError):
            target = "\0" + address[1:] if address.startswith("@") else address
            out.sendto(message.encode(), socket.MSG_DONTWAIT, target)


class Watchdog:
    """Pings only while every named loop is turning, so that a hang in any restarts the service."""

    def __init__(self, *loops: str) -> None:
        self._loops = frozenset(loops)
        self._heard: set[str] = set()
        self._pinged_at = float("-inf")

    def beat(self, loop: str) -> None:
        self._heard.add(loop)
        now = time.monotonic()
        if self._heard >= self._loops and now - self._pinged_at >= PING_EVERY_S:
            self._heard, self._pinged_at = set(), now
            notify("WATCHDOG=1")


def can_power_off() -> bool:
    return "TABLESIDE_POWEROFF_FILE" in os.environ


def power_off() -> None:
    """Makes the file that tableside-poweroff.path waits for; the server needs no privilege."""
    if not can_power_off():
        raise TablesideError("only an installed Raspberry Pi can be shut down from the page")
    Path(os.environ["TABLESIDE_POWEROFF_FILE"]).touch()
