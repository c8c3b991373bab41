"""What the GM can declare now, worked out here so that no screen computes a rule."""

from engine.dca import decks
from engine.dca.state import DcaState
from engine.models import Frozen


class Desk(Frozen):
    cards_in_deck: int


def desk_for(state: DcaState) -> Desk:
    return Desk(cards_in_deck=len(decks.DECK) - len(state.gm_discards))
