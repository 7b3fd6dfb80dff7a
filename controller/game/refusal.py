"""Saying no. A refused event changes nothing."""

from controller.game.events import Stamp
from controller.game.terms import Person
from controller.game.wording import Phrase, Refusal
from controller.problem import Problem


class Refused(Problem):
    def __init__(self, why: Phrase) -> None:
        super().__init__(why)
        self.why = why


class NotPermitted(Refused):
    pass


class NeedsApproval(Refused):
    """A move that waits for a supervisor. `preview` is for the approver: what the move would change."""

    preview: object = None


def require_supervisor(stamp: Stamp) -> Person:
    if stamp.approved_by is None:
        raise NeedsApproval(Refusal.NEEDS_APPROVAL())
    return stamp.approved_by
