"""Saying no. A refused event changes nothing."""

from controller.game.events import Stamp
from controller.problem import Problem


class Refused(Problem):
    pass


class NotPermitted(Refused):
    pass


class NeedsApproval(Refused):
    pass


def require_supervisor(stamp: Stamp) -> None:
    if stamp.approved_by is None:
        raise NeedsApproval("A supervisor must approve this.")
