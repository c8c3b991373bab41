import socket
import tempfile

import pytest

from pi.errors import TablesideError
from pi.install import service


def test_the_watchdog_is_pinged_only_when_every_loop_turns(monkeypatch):
    # A socket's path must be short, and pytest's own folders may not be.
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
    ):
        systemd.bind(f"{folder}/notify")
        systemd.setblocking(False)
        monkeypatch.setenv("NOTIFY_SOCKET", f"{folder}/notify")
        monkeypatch.setattr(service, "PING_EVERY_S", 0)
        watchdog = service.Watchdog("commands", "camera")
        for _ in range(2):
            watchdog.beat("commands")
            watchdog.beat("commands")
            with pytest.raises(BlockingIOError):
                systemd.recv(99)
            watchdog.beat("camera")
            assert systemd.recv(99) == b"WATCHDOG=1"


def test_only_the_installed_service_can_power_off(tmp_path, monkeypatch):
    monkeypatch.delenv("TABLESIDE_POWEROFF_FILE", raising=False)
    with pytest.raises(TablesideError, match="only an installed"):
        service.power_off()
    monkeypatch.setenv("TABLESIDE_POWEROFF_FILE", str(tmp_path / "poweroff"))
    service.power_off()
    assert (tmp_path / "poweroff").exists()
