from pathlib import Path
from xml.etree import ElementTree

import hardware
from hardware.camera.modules import MODULES
from hardware.panel.pins import PinMap
from hardware.wiring import draw

HARDWARE = Path(hardware.__file__).parent


def test_the_picture_is_the_default_pin_map():
    drawn = (HARDWARE / "wiring.svg").read_text(encoding="utf-8")
    assert drawn == draw(PinMap()) + "\n", "run `make wiring`"


def test_parts_are_drawn_at_their_physical_pins():
    picture = ElementTree.fromstring(draw(PinMap(seats={1: {"spent_led": 21}})))
    rows = [list(row.itertext()) for row in picture]
    assert ["40", "GPIO21", "Seat 1 spent LED (red)"] in rows
    assert ["22", "GPIO25", "GM next"] in rows
    assert ["7", "GPIO4"] in rows


def test_the_parts_page_gives_each_module_its_height():
    page = (HARDWARE / "README.md").read_text(encoding="utf-8")
    for module in MODULES:
        across, down = (round(mm / 10) for mm in module.view_mm(4))
        assert f"| {module.name} | {module.height_mm(4) / 10:.0f} cm | {across}×{down} cm |" in page
