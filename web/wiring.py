"""How a view function reaches what the app was handed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from flask import current_app, request
from pydantic import BaseModel

from engine.game import validated
from web.errors import ConflictError, WebError
from web.protocols import Campaign, Panel, Pin, Table

_T = TypeVar("_T")
_Body = TypeVar("_Body", bound=BaseModel)


@dataclass(frozen=True)
class Wiring:
    table: Table
    pin: Pin
    panel: Panel | None
    power_off: Callable[[], object] | None
    # Visitors on this computer are the GM, and the GM's page shows the rendered table.
    demo: bool


class NoCampaignError(ConflictError):
    def __init__(self) -> None:
        super().__init__("No campaign is open. Start one from the Campaigns page.")


def wiring() -> Wiring:
    found: Wiring = current_app.extensions["tableside"]
    return found


def campaign() -> Campaign:
    current = wiring().table.shelf.current
    if current is None:
        raise NoCampaignError
    return current


def change(action: Callable[[Campaign], _T]) -> _T:
    """Changes the open campaign, in turn with the camera and the buttons."""
    table = wiring().table

    def on_the_tables_thread() -> _T:
        if table.shelf.current is None:
            raise NoCampaignError
        return action(table.shelf.current)

    return table.run(on_the_tables_thread)


def json_body() -> Any:
    try:
        return current_app.json.loads(request.get_data() or b"{}")
    except (ValueError, RecursionError) as error:
        raise WebError(f"The request is not valid JSON: {error}") from error


def body(model: type[_Body]) -> _Body:
    """The request's JSON, or a refusal that names the field at fault."""
    return validated(model, json_body())
