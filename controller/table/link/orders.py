"""Carrying out what a supervisor ordered from the pit console."""

from collections.abc import Iterable

from controller.game import events
from controller.game.amending import amend
from controller.game.play.shift import is_between_rounds
from controller.game.refusal import Refused
from controller.game.round.phases import Phase
from controller.game.state import State
from controller.game.terms import Person
from controller.game.wording import Refusal
from controller.protocol.pit import Amendment, Order, Verification
from controller.table.recorder import EventRecorder


class Orders:
    """The console's orders to this table.

    `outcomes` has, by id, why each was refused, or None. The pit sends an order until it has heard its outcome.
    """

    def __init__(self, recorder: EventRecorder) -> None:
        self._recorder = recorder
        self._waiting: list[Order] = []
        self.outcomes: dict[str, str | None] = {}
        self.has_waiting = False

    def take(self, orders: Iterable[Order]) -> None:
        """Notes the orders that the pit has just sent, which are all that it has open."""
        standing = {order.id: order for order in orders}
        self.outcomes = {name: outcome for name, outcome in self.outcomes.items() if name in standing}
        self._waiting = [order for name, order in standing.items() if name not in self.outcomes]
        self.has_waiting = bool(self._waiting)

    def obey(self, meters: dict[str, int]) -> None:
        """Carries out the orders that were just heard.

        One that cannot begin now is forgotten until it is sent again, since the pit may withdraw it meanwhile.
        """
        just_heard = self._waiting
        self._waiting = []
        for order in just_heard:
            if not self._recorder.failed and _can_begin(order, self._recorder.state):
                self._obey(order, meters)

    def _obey(self, order: Order, meters: dict[str, int]) -> None:
        outcome = None
        try:
            self._recorder.commit(lambda: self._write(order, meters))
        except Refused as refusal:
            outcome = str(refusal)
        if not self._recorder.failed:
            self.outcomes[order.id] = outcome

    def _write(self, order: Order, meters: dict[str, int]) -> None:
        recorder = self._recorder
        if recorder.journal.read.has_obeyed(order.id):
            return
        for event, approver in self._moves_of(order):
            recorder.write(event, None, approver, meters, order.id)

    def _moves_of(self, order: Order) -> list[tuple[events.Event, Person]]:
        """The events that carry an order out, each with its approver. Raises Refused."""
        state = self._recorder.state
        what = order.what
        if isinstance(what, Amendment):
            closed = self._recorder.closed_round(what.round)
            if closed.record.closed_at != what.closed_at:
                raise Refused(Refusal.OTHER_VERSION())
            return amend(closed.round, what.reason, what.corrections, order.supervisor, order.second).moves
        if isinstance(what, Verification):
            if (what.round, what.step) != (state.round.number, state.step):
                raise Refused(Refusal.STALE())
            return [(events.VerifyAward(), order.supervisor)]
        return [(what, order.supervisor)]


def _can_begin(order: Order, state: State) -> bool:
    if isinstance(order.what, Amendment | events.SetLimits):
        return is_between_rounds(state) and state.round.phase is not Phase.SERVICE
    return True
