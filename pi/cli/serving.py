"""What `serve` and `demo` share: listening, saying where, and stopping cleanly."""

import logging
import signal
from collections.abc import Callable
from contextlib import closing, suppress

import click

from pi.appliance import Appliance
from pi.install.service import notify
from pi.runtime import shorten_collections
from web.server import Server

_EVERY_ADDRESS = ("0.0.0.0", "::")


def serve_until_stopped(
    appliance: Appliance, host: str, port: int, greet: Callable[[str], None]
) -> None:
    """`greet` is given the dashboard's address, once it is listening."""
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    with suppress(KeyboardInterrupt), closing(Server(appliance.app, host, port)) as server:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        name = "127.0.0.1" if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        greet(f"http://{name}:{server.effective_port}")
        if host in _EVERY_ADDRESS:
            click.echo("Other devices: tap Join on the scoreboard for the address and its QR code.")
        notify("READY=1")
        shorten_collections()
        server.run()
