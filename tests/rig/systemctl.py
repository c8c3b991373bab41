#!/usr/bin/python3
"""Stands in for the running systemd: starts tableside.service as its unit says, with no network."""

import contextlib
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

PID, NOTIFY, JOURNAL = Path("/run/service.pid"), Path("/run/notify"), Path("/run/journal.txt")
RUNTIME = Path("/run/tableside")


def stop():
    if PID.exists():
        pid = int(PID.read_text())
        os.kill(pid, signal.SIGTERM)
        deadline = time.monotonic() + 20
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            while Path(f"/proc/{pid}/cmdline").read_text():
                assert time.monotonic() < deadline, "the service ignored SIGTERM"
                time.sleep(0.1)
        PID.unlink()
        shutil.rmtree(RUNTIME)


def start():
    unit = defaultdict(list)
    for line in Path("/etc/systemd/system/tableside.service").read_text().splitlines():
        key, _, value = line.partition("=")
        unit[key].append(value)
    (user,) = unit["User"]
    RUNTIME.mkdir()
    shutil.chown(RUNTIME, user)
    NOTIFY.unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notices, JOURNAL.open("a") as journal:
        notices.bind(str(NOTIFY))
        NOTIFY.chmod(0o666)
        command = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
        command += ["setpriv", "--reuid", user, "--regid", user, "--init-groups", "--reset-env"]
        command += ["--no-new-privs", "env", f"NOTIFY_SOCKET={NOTIFY}", *unit["Environment"]]
        command += shlex.split(unit["ExecStart"][0])
        service = subprocess.Popen(
            command, cwd=unit["WorkingDirectory"][0], stdout=journal, stderr=journal
        )
        PID.write_text(str(service.pid))
        notices.settimeout(int(unit["WatchdogSec"][0]))
        awaited = {b"READY=1", b"WATCHDOG=1"}
        while awaited:
            awaited.discard(notices.recv(99))


verb = next(word for word in sys.argv[1:] if not word.startswith("-"))
if verb in ("restart", "stop", "disable") and "tableside.service" in sys.argv:
    stop()
if verb == "restart":
    start()
if verb in ("enable", "disable"):
    # The real systemctl can do these on files alone.
    os.execv(
        "/bin/systemctl", ["systemctl", "--root=/", *(a for a in sys.argv[1:] if a != "--now")]
    )
