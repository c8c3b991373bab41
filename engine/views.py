"""What one audience may see of a game."""

from pydantic import BaseModel, SerializeAsAny

from engine.explanations import Audience, Result
from engine.models import Frozen
from engine.panel import Light
from engine.prompts import Prompt


class Member(Frozen):
    id: str
    name: str
    npc: bool
    hidden: bool
    seat: int | None
    group: str | None


class View(Frozen):
    game: str
    title: str
    audience: Audience
    prompts: tuple[Prompt, ...]
    offers: tuple[Prompt, ...]
    result: Result
    roster: tuple[Member, ...]
    # By seat.
    lights: dict[int, Light]
    # The game's own part, for its own templates.
    board: SerializeAsAny[BaseModel]
