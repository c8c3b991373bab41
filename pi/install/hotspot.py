"""The hotspot's NetworkManager profile, and the card that lets players join it."""

import configparser
import secrets
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import segno
from jinja2 import Environment, PackageLoader
from segno.helpers import make_wifi

from pi.errors import TablesideError

ADDRESS = "10.42.0.1"
EASY_TO_TYPE = "abcdefghjkmnpqrstuvwxyz23456789"

# WPA2 with CCMP alone and no management-frame protection: what a Pi's radio and every phone share.
PROFILE = """\
[connection]
id=tableside-hotspot
uuid={uuid}
type=wifi
autoconnect=false

[wifi]
mode=ap
band=bg
ssid={name}

[wifi-security]
key-mgmt=wpa-psk
proto=rsn;
group=ccmp;
pairwise=ccmp;
pmf=1
psk={password}

[ipv4]
method=shared
address1={address}/24

[ipv6]
method=disabled
"""


@dataclass(frozen=True)
class Hotspot:
    name: str
    password: str

    @classmethod
    def kept_in(cls, profile: Path) -> Self:
        """Writes a profile if there is none, so that a printed card outlives an upgrade."""
        if not profile.exists():
            text = PROFILE.format(
                uuid=uuid.uuid4(),
                name=f"Tableside-{secrets.token_hex(2)}",
                password="".join(secrets.choice(EASY_TO_TYPE) for _ in range(14)),
                address=ADDRESS,
            )
            profile.parent.mkdir(parents=True, exist_ok=True)
            profile.touch(mode=0o600)
            profile.write_text(text, encoding="utf-8")
        keys = configparser.ConfigParser(interpolation=None)
        try:
            keys.read(profile, encoding="utf-8")
            return cls(keys["wifi"]["ssid"], keys["wifi-security"]["psk"])
        except (configparser.Error, KeyError) as error:
            raise TablesideError(
                f"{profile} has no name and password: install with --no-hotspot, then --hotspot"
            ) from error

    def card(self, port: int) -> str:
        """A page to print."""
        url = f"http://{ADDRESS}:{port}/"
        pages = Environment(loader=PackageLoader("pi.install", "."), autoescape=True)
        return pages.get_template("card.html").render(
            hotspot=self,
            url=url,
            wifi_code=make_wifi(self.name, self.password, "WPA").svg_data_uri(scale=8),
            page_code=segno.make_qr(url).svg_data_uri(scale=8),
        )
