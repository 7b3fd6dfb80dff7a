"""When the stub is due a count or the deck a change, and what a badly shuffled deck looks like."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from controller.game.cards import DECK, Card, write_cards
from controller.game.state import Round, State

# The shortest deal there is. Two fair decks agree this far once in 10**15.
OPENING = 9
# A fair deal holds such a run less than once in 10**7 rounds.
FACTORY_RUN = 7


def stub_is_due(state: State) -> bool:
    every = state.round.setup.procedures.count_stub_every
    return 0 < every <= state.deck.rounds_since_count


def change_is_due(state: State, tick: float) -> bool:
    hours, since = state.round.setup.procedures.change_deck_hours, state.deck.in_use_since
    return since is not None and 0 < hours * 3600 <= tick - since


def stub_size(round_: Round) -> int:
    return len(DECK) - len(round_.plan) - len(round_.discarded)


def opening(cards: Sequence[Card | None]) -> str | None:
    """The first cards out of a deck, by which a repeat of it is known."""
    first = cards[:OPENING]
    return write_cards(first) if len(first) == OPENING and all(first) else None


def in_factory_order(cards: Sequence[Card | None]) -> bool:
    """A new deck runs through each suit, up or down, with the ace at either end."""
    follows = (bool(one and other and _follow_in_a_new_deck(one, other)) for one, other in pairwise(cards))
    return any(linked and len(list(run)) >= FACTORY_RUN - 1 for linked, run in groupby(follows))


def _follow_in_a_new_deck(one: Card, other: Card) -> bool:
    if one.suit == other.suit:
        return (one.rank - other.rank) % 13 in (1, 12)
    return one[0] in "2KA" and other[0] in "2KA"
