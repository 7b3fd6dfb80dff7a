"""Amending a closed round: one pure function, which gives the new version or a refusal.

The console previews an amendment with it and checks its order with it, and the table calls it before it obeys. It plays
the same moves that a supervisor would key at the table, so the three cannot disagree with one another or with that.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from controller.game import events
from controller.game.play.amendments import changes_nothing
from controller.game.play.holds import Hold, hold_on
from controller.game.refusal import Refused
from controller.game.results.signatures import unverified
from controller.game.round import Round
from controller.game.round.phases import Phase
from controller.game.state import State
from controller.game.step import Step, step
from controller.game.terms import Person
from controller.game.wording import Refusal

Change = events.KeyCards | events.CorrectChoice | events.SetSpot | events.KeyStakes | events.Void
"""One of an amendment's corrections."""

_ANY_TIME = datetime.fromtimestamp(0, UTC)
_NEEDS_THE_TABLE = {
    Hold.AWARD: Refusal.LEAVES_AN_AWARD(),
    Hold.UNREAD: Refusal.LEAVES_AN_UNREAD_CARD(),
    Hold.AMOUNTS: Refusal.MAY_REACH_THE_CAP(),
}


@dataclass(frozen=True)
class Amended:
    round: Round
    moves: list[tuple[events.Event, Person]]
    """The events that make it, each with the supervisor who approves it."""


def amend(closed: Round, reason: str, changes: Sequence[Change], by: Person, second: Person | None) -> Amended:
    """Makes the next version of a closed round. Raises Refused."""
    moves: list[tuple[events.Event, Person]] = []

    def play(state: State, event: events.Event, approver: Person) -> Step:
        moves.append((event, approver))
        stamp = events.Stamp(at=_ANY_TIME, tick=0, approved_by=approver, order="amendment")
        return step(state, events.Entry(event=event, stamp=stamp))

    idle = State(closed.setup, Round(closed.number + 1, closed.setup, Phase.CLOSED))
    outcome = play(idle, events.Recall(stored=closed, reason=reason), second or by)
    for change in changes:
        if outcome.closed:
            raise Refused(Refusal.AFTER_A_VOID())
        outcome = play(outcome.state, change, by)
    if not outcome.closed:
        if hold := hold_on(outcome.state.round):
            # Keying the amounts would not help, if an award must then be signed for at the table.
            hold = Hold.AWARD if unverified(outcome.state.round) else hold
            raise Refused(_NEEDS_THE_TABLE.get(hold, Refusal.LEAVES_A_HOLD(hold=hold)))
        if not changes_nothing(outcome.state):
            outcome = play(outcome.state, events.Next(), by)
    if not outcome.closed:
        raise Refused(Refusal.CHANGES_NOTHING())
    return Amended(outcome.closed, moves)
