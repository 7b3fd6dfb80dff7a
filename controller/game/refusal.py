"""Saying no. A refused event changes nothing."""

from controller.game.events import Stamp
from controller.game.terms import Person
from controller.problem import Problem


class Refused(Problem):
    pass


class NotPermitted(Refused):
    pass


class NeedsApproval(Refused):
    pass


def require_supervisor(stamp: Stamp) -> Person:
    if stamp.approved_by is None:
        raise NeedsApproval("A supervisor must approve this.")
    return stamp.approved_by
