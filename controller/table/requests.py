"""What a person asks of the table, and what their screen is given."""

from collections.abc import Callable
from dataclasses import dataclass

from controller.game.events import Command, Observation
from controller.game.refusal import Refused
from controller.game.terms import Person
from controller.game.view import View
from controller.house.currency import MoneyFormat
from controller.house.display import DisplaySection
from controller.validation import MachineModel


class Stale(Refused):
    """The table has moved on since the screen that asked was drawn."""


@dataclass(frozen=True)
class Request:
    """A command, and who gave it.

    `step` and `round` say what the person was looking at. `answer` gets None once the command is stored.
    """

    command: Command | Observation
    by: Person | None
    approved_by: Person | None = None
    step: int | None = None
    round: int | None = None
    answer: Callable[[Refused | None], None] = lambda _: None


class ButtonRefusal(MachineModel):
    """Why the NEXT button was last refused. It has no screen of its own, so every screen shows this."""

    count: int
    text: str


class Screen(MachineModel):
    revision: int
    view: View
    money: MoneyFormat
    refusal: ButtonRefusal | None
    language: str = "en"
    display: DisplaySection = DisplaySection()
