"""Between the game and the panel: presses in, lights out."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.errors import EngineError
from engine.panel import Button
from engine.panel import Light as GameLight
from engine.prompts import Command
from hardware.panel import Action, Light, Press
from pi.table.desk import Play
from web.protocols import Entry, Moment


@dataclass(frozen=True)
class Stamp:
    """Where play stood as a button went down."""

    campaign: str
    moment: Moment


def command_for(press: Press, play: Play) -> Command | None:
    """What the button meant as it went down, if it still means that."""
    button, stamp = Button(press.action.value), press.stamp
    command = play.now.position.press(button, press.seat)
    if stamp is None or stamp.campaign != play.id:
        return None
    return command if command == stamp.moment.position.press(button, press.seat) else None


def apply_press(press: Press, play: Play) -> Entry | None:
    """A press that the rules refuse does nothing: there is no screen on a button to say why."""
    if press.action is Action.UNDO:
        if play.now.can_undo:
            play.undo()
        return None
    try:
        command = command_for(press, play)
        return play.apply(command) if command else None
    except EngineError:
        return None


def panel_lights(lights: Mapping[int, GameLight]) -> dict[int, Light]:
    return {seat: _shown(light) for seat, light in lights.items()}


def _shown(light: GameLight) -> Light:
    if light.your_move:
        return Light.YOUR_MOVE
    if light.passed:
        return Light.PASSED
    return Light.SPENT if light.spent else Light.READY if light.ready else Light.OFF
