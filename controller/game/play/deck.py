"""The deck: counting its stub, changing it, and what one that was badly shuffled looks like."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from controller.game import events
from controller.game.cards import DECK, Card, write_cards
from controller.game.events import Stamp
from controller.game.play.incidents import hold_for
from controller.game.refusal import Refused
from controller.game.round import Incident, Round
from controller.game.round.phases import Phase
from controller.game.state import Alert, Deck, State
from controller.game.wording import Noted, Phrase, Refusal

# The shortest deal there is. Two fair decks agree this far once in 10**15.
OPENING = 9
# A fair deal holds such a run less than once in 10**7 rounds.
FACTORY_RUN = 7
# Naming more would let someone work out the burns and the mucked hands from what is left.
_MOST_NAMED = 4


def stub_is_due(state: State) -> bool:
    every = state.round.setup.procedures.count_stub_every
    return 0 < every <= state.deck.rounds_since_count


def change_is_due(state: State, tick: float) -> bool:
    hours = state.round.setup.procedures.change_deck_hours
    since = state.deck.in_use_since
    return since is not None and 0 < hours * 3600 <= tick - since


def opening(cards: Sequence[Card | None]) -> str | None:
    """The first cards out of a deck, by which a repeat of it is known."""
    first = cards[:OPENING]
    return write_cards(first) if len(first) == OPENING and all(first) else None


def in_factory_order(cards: Sequence[Card | None]) -> bool:
    """Whether the cards hold a run of a new deck, which goes through each suit, up or down, with the ace at an end."""
    follows = (bool(one and other and _follow_in_a_new_deck(one, other)) for one, other in pairwise(cards))
    return any(linked and len(list(run)) >= FACTORY_RUN - 1 for linked, run in groupby(follows))


def _follow_in_a_new_deck(one: Card, other: Card) -> bool:
    if one.suit == other.suit:
        return (one.rank - other.rank) % 13 in (1, 12)
    return one[0] in "2KA" and other[0] in "2KA"


def count_stub(state: State, _: events.CountStub, __: Stamp) -> None:
    state.round.deal.stub = []
    state.deck.rounds_since_count = 0


def check_stub(state: State, _: events.CheckStub, stamp: Stamp) -> Phrase | None:
    round_ = state.round
    if (short := _shortfall(round_)) > _MOST_NAMED:
        raise Refused(Refusal.STUB_UNFINISHED(count=short))
    if fault := _stub_fault(round_):
        round_.deal.stub = []
        return hold_for(round_, Incident(kind="bad_deck", detail=fault))
    count_stub(state, events.CountStub(), stamp)
    return None


def stub_is_whole(round_: Round) -> bool:
    return bool(round_.deal.stub) and not _stub_fault(round_)


def _missing(round_: Round) -> list[Card]:
    return [card for card in DECK if card not in round_.deal.taken_from_the_deck + round_.deal.stub]


def _shortfall(round_: Round) -> int:
    return len(_missing(round_)) - (round_.deal.taken_from_the_deck + round_.deal.stub).count(None)


def _stub_fault(round_: Round) -> Phrase | None:
    missing = _missing(round_)
    short = _shortfall(round_)
    if any(card in round_.deal.in_order for card in filter(None, round_.deal.stub)):
        return Noted.STUB_HAS_A_DEALT_CARD()
    if short == len(missing) > 0:
        return Noted.CARDS_MISSING(cards=write_cards(missing))
    return Noted.DECK_SHORT(count=short) if short > 0 else None


def change_deck(state: State, _: events.ChangeDeck, stamp: Stamp) -> Phrase:
    state.deck = Deck(in_use_since=None if state.round.phase is Phase.CLOSED else stamp.tick)
    return Noted.NEW_DECK()


def deck_suspect(state: State, event: events.DeckSuspect, _: Stamp) -> Phrase:
    state.raise_alert(Alert(kind="pit", text=event.why))
    return event.why
