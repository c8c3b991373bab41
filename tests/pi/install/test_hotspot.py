import os
import subprocess
from importlib.resources import files

import pytest

from pi.install.hotspot import Hotspot


def test_the_password_is_private_unique_and_kept(tmp_path):
    first = Hotspot.kept_in(tmp_path / "a")
    assert Hotspot.kept_in(tmp_path / "a") == first
    assert Hotspot.kept_in(tmp_path / "b").password != first.password
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600


def test_the_card_shows_names_as_text():
    card = Hotspot("<b>Den", "p&ss word").card(9000)
    assert "&lt;b&gt;Den" in card and "p&amp;ss word" in card and "http://10.42.0.1:9000/" in card


@pytest.mark.parametrize(
    ("devices", "starts"),
    [
        ("wifi:disconnected ethernet:unavailable loopback:connected", True),
        ("wifi:disconnected ethernet:connecting", True),
        ("wifi:connected ethernet:unavailable", False),
        ("wifi:connecting ethernet:unavailable", False),
        ("wifi:disconnected ethernet:connected", False),
    ],
)
def test_it_starts_only_when_no_known_network_is_in_reach(tmp_path, devices, starts):
    nmcli = tmp_path / "nmcli"
    nmcli.write_text(f'#!/bin/sh\n[ "$1" = connection ] && echo "$@" || printf "%s\\n" {devices}')
    nmcli.chmod(0o755)
    said = subprocess.check_output(
        ["bash", str(files("pi.install") / "hotspot.sh")],
        env={"PATH": f"{tmp_path}:{os.environ['PATH']}"},
        text=True,
    )
    assert said == ("connection up tableside-hotspot\n" if starts else "")
