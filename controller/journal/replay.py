"""Working the state out again from events."""

from collections.abc import Iterable

from pydantic import TypeAdapter

from controller.game import events
from controller.game.cards import Card
from controller.game.events import Entry
from controller.game.state import Round, State
from controller.game.step import step

STATE = TypeAdapter(State)


def replay(entries: Iterable[Entry], state: State | None = None) -> State | None:
    for entry in entries:
        if state is None and isinstance(entry.event, events.Started):
            state = State.new(entry.event.setup)
        if state is not None:
            state = step(state, entry).state
    return state


def cards_in(entry: Entry) -> set[Card | None]:
    """Those that an event can have put into a round, whichever release it was."""
    match event := entry.event:
        case events.CardRead():
            return {event.card}
        case events.PacketRead():
            return set(event.cards)
        case events.KeyCards():
            return {card for hand in (event.board, event.dealer, *event.seats.values()) for card in hand or ()}
        case events.Recall():
            return set(event.stored.cards)
    return set()


def has_only(round_: Round, cards: set[Card | None]) -> bool:
    return set(round_.cards) - {None} <= cards
