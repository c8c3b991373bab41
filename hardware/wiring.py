"""Draws the wiring picture from a pin map: `python -m hardware.wiring > hardware/wiring.svg`."""

from collections.abc import Iterator
from contextlib import closing

from hardware.panel.factory import mock_factory
from hardware.panel.pins import ButtonPin, LedPin, PinMap

RESISTOR_OHMS = 470
WIDTH, HEIGHT, TOP, ROW = 1120, 1000, 130, 40
RAIL = 330
"""How far the ground wires run from the middle. Each row is drawn outwards from the header."""
WIRED_GROUNDS = {34, 39}
COLOURS = {"green": "#1a9641", "red": "#d7191c"}


def _text(x: float, y: float, words: str, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {extra}>{words}</text>'


def _part(pin: ButtonPin | LedPin) -> str:
    if isinstance(pin, ButtonPin):
        return (
            f'<path d="M34 0H220M256 0H{RAIL}M218 -9H258M238 -9V-16M231 -16H245"/>'
            '<circle cx="222" r="3" fill="#fff"/><circle cx="254" r="3" fill="#fff"/>'
        )
    return (
        f'<path d="M34 0H{RAIL}M256 -10V10"/>'
        '<rect x="150" y="-7" width="44" height="14" fill="#e8d5a9"/>'
        f'<path d="M236 -10V10L256 0Z" fill="{COLOURS[pin.colour]}"/>'
    )


def _row(number: int, name: str, pin: ButtonPin | LedPin | None) -> Iterator[str]:
    side = 1 if number % 2 == 0 else -1
    outwards = "start" if side > 0 else "end"
    yield f'<g transform="translate({WIDTH // 2} {TOP + (number - 1) // 2 * ROW})">'
    is_wired = pin is not None or number in WIRED_GROUNDS
    if is_wired:
        wire = _part(pin) if pin else f'<path d="M34 0H{RAIL}" stroke-width="4"/>'
        yield (
            f'<g transform="scale({side} 1)" stroke="#222" stroke-width="1.6" fill="none">'
            f'{wire}<circle cx="{RAIL}" r="4" fill="#222"/></g>'
        )
    fill = "#f4c542" if is_wired else "#aaa"
    yield f'<circle cx="{side * 20}" r="14" fill="{fill}"/>'
    yield _text(side * 20, 5, str(number))
    yield _text(side * 50, -6 if is_wired else 5, name, outwards, "" if is_wired else 'fill="#777"')
    if pin:
        label = f"{pin.label} ({pin.colour})" if isinstance(pin, LedPin) else pin.label
        yield _text(side * (RAIL + 14), 5, label, outwards, 'font-weight="bold"')
    yield "</g>"


def draw(pin_map: PinMap) -> str:
    used = {f"GPIO{pin.gpio}": pin for pin in pin_map.pins()}
    with closing(mock_factory()) as factory:
        header = factory.board_info.headers["J8"].pins
    middle, bottom = WIDTH // 2, TOP + 19 * ROW
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'font-family="Helvetica, Arial, sans-serif" font-size="14">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>',
        _text(middle, 40, "Tableside wiring, Raspberry Pi 4 and 5", extra='font-size="24"'),
        _text(middle, 68, "Seen from above, with the USB sockets at the bottom and the header on "
              "the right. Wire it with the power off."),
        f'<rect x="{middle - 42}" y="{TOP - 24}" width="84" height="{20 * ROW + 8}" rx="6" '
        'fill="#222"/>',
    ]  # fmt: skip
    for x in (middle - RAIL, middle + RAIL):
        parts.append(f'<path d="M{x} {TOP}V{bottom}" stroke="#222" stroke-width="4"/>')
        parts.append(_text(x, TOP - 10, "Ground"))
    for number, info in sorted(header.items()):
        parts.append("".join(_row(number, info.name, used.get(info.name))))
    parts += [
        _text(middle, bottom + 58, f"Each LED: pin, {RESISTOR_OHMS} Ω resistor, long leg; short "
              "leg (the bar) to ground. Each button: normally open, from pin to ground."),
        _text(middle, bottom + 82, "Leave the 5V and 3V3 pins unconnected, and SPI turned off."),
        "</svg>",
    ]  # fmt: skip
    return "\n".join(parts)


if __name__ == "__main__":
    print(draw(PinMap()))
