"""Working the state out again from the events since a checkpoint.

Every close and every clean stop leaves a checkpoint, so these are the events of one open round at most, unless the
checkpoint was lost. The release that stored them draws the same conclusions from them again. Another release may not,
and no release imitates an earlier one. So the events are always played under today's behaviour, and whatever has
left the table outranks the replay:

- A round closes where the journal says that it did, and as it was stored.
- An event that today's game refuses is passed over. At worst the round is then on hold, for a person to decide.
- The ledger has been told what the stored messages say. The next step sends it any difference.

If that leaves open a round that another release began, the start raises an alert, to have it checked against the felt.
"""

from collections.abc import Iterable
from contextlib import suppress

from controller.game import events
from controller.game.cards import Card
from controller.game.events import Entry
from controller.game.play import showdown
from controller.game.play.shift import is_between_rounds
from controller.game.refusal import Refused
from controller.game.results.jackpot_changes import JackpotChange, standing_after
from controller.game.round import Round
from controller.game.round.phases import Phase
from controller.game.state import State
from controller.game.step import step


def replay(state: State, entry: Entry, closed: Round | None) -> State:
    """Plays one stored event. `closed` is the round that it closed when it was stored, if any."""
    with suppress(Refused):
        outcome = step(state, entry)
        if bool(outcome.closed) == bool(closed):
            return outcome.state
    return _after_the_close(state, closed) if closed else state


def _after_the_close(before: State, closed: Round) -> State:
    state = before.copy()
    state.set_aside = state.live_round if closed.version > 1 else None
    state.round = closed
    showdown.start_next_round(state)
    return state


def take_up(replayed: State, told: Iterable[JackpotChange]) -> State:
    """Makes today's the round that another release left open. `told` is what the ledger was sent of it."""
    if is_between_rounds(replayed):
        return replayed
    state = replayed.copy()
    posted = standing_after(told, state.round.posted.claims)
    if (posted.wagers, posted.claims) != (state.round.posted.wagers, state.round.posted.claims):
        # An amendment that has told the ledger cannot be cancelled, so it is given no version to go back to.
        state.round.amendment.before = None
    state.round.posted = posted
    if state.round.phase is Phase.SHOWDOWN:
        showdown.resettle(state)
    state.has_taken_up_a_round = True
    return state


def cards_in(entry: Entry) -> set[Card | None]:
    """The cards that an event can have put into a round, whichever release stored it."""
    match event := entry.event:
        case events.KeyCards():
            return {card for hand in event.hands.values() for card in hand}
        case events.Recall():
            return set(event.stored.deal.in_order)
    return set(events.cards_read_in(event))
