"""What only the Storyteller's page shows."""

from engine.models import Frozen
from engine.scion.state import ScionState


class Desk(Frozen):
    pass


def desk_of(state: ScionState) -> Desk:
    return Desk()
