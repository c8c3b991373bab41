"""`tableside doctor`"""

from pathlib import Path

import click

from pi.install.checks import CHECKS, NotChecked
from pi.settings import find_settings_file, load_settings


@click.command()
@click.option("--settings", "file", type=click.Path(path_type=Path), help="The settings file.")
@click.option("--camera", metavar="picamera|usb:N|PATH|none", help="Check this camera instead.")
@click.option("--buttons", type=click.Choice(["gpio", "mock", "none"]), help="Check these instead.")
def command(file: Path | None, camera: str | None, buttons: str | None) -> None:
    """Check the libraries, camera, GPIO, power, disk, port and the reader's speed.

    Each fault comes with its cure, and makes the exit status 1.
    """
    settings = load_settings(file, camera=camera, buttons=buttons)
    _line("ok", "Settings", str(file or find_settings_file() or "the defaults"))
    faults = 0
    for name, check in CHECKS.items():
        try:
            _line("ok", name, check(settings))
        except NotChecked as reason:
            _line("skip", name, f"not checked: {reason}")
        except Exception as fault:  # On a broken system, one check must not hide the rest.
            faults += 1
            _line("FAULT", name, " ".join(str(fault).split()))
    raise SystemExit(1 if faults else 0)


def _line(verdict: str, name: str, finding: str) -> None:
    colour = {"ok": "green", "skip": "yellow", "FAULT": "red"}[verdict]
    click.echo(f"{click.style(f'{verdict:5}', fg=colour)} {name:9} {finding}")
