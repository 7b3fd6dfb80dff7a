"""The interface between a table and its jackpot controller, wherever that runs."""

from collections.abc import Sequence
from typing import Protocol

from controller.game.position import JackpotChange
from controller.game.terms import Award
from controller.problem import Problem
from controller.validation import Model


class Message(Model):
    """Stored with the event that caused it, and sent until it has a receipt.

    `origin` names the journal, and `id` counts within it, so that together they never repeat.
    """

    origin: str
    id: int
    table: str
    change: JackpotChange


class Receipt(Model):
    """`amount` is what a claim was frozen at."""

    id: int
    amount: int | None = None


class Reply(Model):
    receipts: list[Receipt]
    meters: dict[Award, int]


class Unreachable(Problem):
    pass


class JackpotLink(Protocol):
    def exchange(self, messages: Sequence[Message]) -> Reply:
        """Apply each message once, in order; a repeat gets its first receipt. May block. Raises Unreachable."""
        ...
