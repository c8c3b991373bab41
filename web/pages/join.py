"""The address and the QR code by which other screens join."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr
import segno
from flask import Blueprint, current_app, render_template, request
from markupsafe import Markup

from web import scenes
from web.access import public

blueprint = Blueprint("join", __name__)


@blueprint.get("/join")
@public
def page() -> str:
    return render_template("pages/join.html", **scenes.context("public"))


@blueprint.app_template_global()
def join_urls() -> list[str]:
    """The surest first; none if Tableside listens on this computer alone."""
    listens_on = ip_address(current_app.config.get("LISTENS_ON", "0.0.0.0"))
    if listens_on.is_loopback:
        return []
    asked = urlsplit(request.host_url)
    hosts = _own_addresses() if listens_on.is_unspecified else [str(listens_on)]
    # The address by which this screen came is known to work on its network.
    hosts.sort(key=lambda host: host != asked.hostname)
    hosts.append(f"{socket.gethostname().partition('.')[0]}.local")
    port = f":{asked.port}" if asked.port else ""
    return [f"http://{f'[{host}]' if ':' in host else host}{port}/" for host in hosts]


@blueprint.app_template_filter()
def qr_code(url: str) -> Markup:
    code = segno.make_qr(url, error="m")
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title=url))


def _own_addresses() -> list[str]:
    found = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if each.is_IPv4)
    return [str(ip) for ip in found if not ip_address(str(ip)).is_loopback]
