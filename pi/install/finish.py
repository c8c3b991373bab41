"""The installer's steps that need the installed program: `python -m pi.install.finish STEP`."""

import socket
import subprocess
import sys
from pathlib import Path

import click
import segno

from pi.errors import TablesideError
from pi.install.hotspot import Hotspot
from pi.settings import load_settings


@click.group()
def steps() -> None:
    pass


@steps.command()
def check() -> None:
    load_settings()


@steps.command()
@click.argument("profile", type=Path)
def hotspot(profile: Path) -> None:
    network = Hotspot.kept_in(profile)
    click.echo(f"Hotspot: {network.name}, password {network.password}")


@steps.command()
@click.argument("profile", type=Path)
def card(profile: Path) -> None:
    click.echo(Hotspot.kept_in(profile).card(load_settings().server.port))


@steps.command()
def welcome() -> None:
    server = load_settings().server
    hosts = [server.host]
    if server.host in ("0.0.0.0", "::"):
        # Not every phone can look up a .local name, so the number comes first.
        own = subprocess.run(["hostname", "-I"], capture_output=True, text=True, check=False)
        hosts = [address for address in own.stdout.split() if ":" not in address]
        hosts.append(f"{socket.gethostname().partition('.')[0]}.local")
    urls = [f"http://{host}:{server.port}/" for host in hosts]
    segno.make_qr(urls[0]).terminal(compact=sys.stdout.encoding == "utf-8")
    click.echo(f"Scoreboard: {'  or  '.join(urls)}")
    click.echo(f"GM's page:  {urls[0]}gm")


if __name__ == "__main__":
    try:
        steps()
    except TablesideError as error:
        sys.exit(f"Error: {error}")
