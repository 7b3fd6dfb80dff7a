"""Carrying out what a supervisor ordered from the pit console."""

from collections.abc import Callable, Iterable

from controller.game import events
from controller.game.play.amendments import changes_nothing
from controller.game.play.holds import Hold, hold_on
from controller.game.play.shift import is_between_rounds
from controller.game.refusal import Refused
from controller.game.round.phases import Phase
from controller.game.state import State
from controller.game.wording import Refusal
from controller.protocol.pit import Amendment, Order, Verification
from controller.table.recorder import EventRecorder

_NEEDS_THE_TABLE = {
    Hold.AWARD: Refusal.LEAVES_AN_AWARD(),
    Hold.UNREAD: Refusal.LEAVES_AN_UNREAD_CARD(),
    Hold.CAP: Refusal.MAY_REACH_THE_CAP(),
}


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
        just_heard, self._waiting = self._waiting, []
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
        recorder, what = self._recorder, order.what
        if recorder.journal.read.has_obeyed(order.id):
            return

        def write(event: events.Event) -> None:
            approver = order.second if order.second and isinstance(event, events.Recall) else order.supervisor
            recorder.write(event, None, approver, meters, order.id)

        if isinstance(what, Verification):
            if (what.round, what.step) != (recorder.state.round.number, recorder.state.step):
                raise Refused(Refusal.STALE())
            write(events.VerifyAward())
        elif isinstance(what, Amendment):
            self._amend(what, write)
        else:
            write(what)

    def _amend(self, amendment: Amendment, write: Callable[[events.Event], None]) -> None:
        recorder = self._recorder
        write(self._recall(amendment))
        for correction in amendment.corrections:
            if not recorder.state.set_aside:
                raise Refused(Refusal.AFTER_A_VOID())
            write(correction)
        if recorder.state.set_aside:
            if hold := hold_on(recorder.state.round):
                raise Refused(_NEEDS_THE_TABLE.get(hold, Refusal.LEAVES_A_HOLD(hold=hold)))
            if changes_nothing(recorder.state):
                raise Refused(Refusal.CHANGES_NOTHING())
            write(events.Next())

    def _recall(self, amendment: Amendment) -> events.Recall:
        closed = self._recorder.closed_round(amendment.round)
        if closed.record.closed_at != amendment.closed_at:
            raise Refused(Refusal.OTHER_VERSION())
        return events.Recall(stored=closed.round, reason=amendment.reason)


def _can_begin(order: Order, state: State) -> bool:
    return not isinstance(order.what, Amendment) or (
        is_between_rounds(state) and state.round.phase is not Phase.SERVICE
    )
