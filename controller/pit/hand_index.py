"""A round's hands and cards as two short strings, which SQL can search and count without opening its dossier.

Both give the dealer first and then seats 1 to 7. `hands` has one character for each: the category's digit, `?` for
a hand that is not known, or `-` for an empty seat. `cards` has six, and ends with the board.

Each is also kept as a set of bits, which is small enough for an index. A search of years reads those first.
"""

from collections.abc import Iterable

from controller.game.cards import DECK, Card, write_cards
from controller.game.hands import Category, category_of, strength
from controller.game.shapes import DealtRound
from controller.game.terms import MAX_SEATS

PLACES = MAX_SEATS + 1
WIDTH = 6
EMPTY, UNKNOWN = "-", "?"
DIGITS = {category: str(level) for level, category in enumerate(Category)}
CATEGORIES = {digit: category for category, digit in DIGITS.items()}
_CARD_BITS = {card.value: 1 << number for number, card in enumerate(DECK)}


def _holes(dealt: DealtRound) -> list[tuple[Card | None, ...]]:
    seats = {seat.seat: seat.cards for seat in dealt.seats}
    return [dealt.dealer, *(seats.get(seat, ()) for seat in range(1, PLACES))]


def index_hands(dealt: DealtRound) -> str:
    def digit(hole: tuple[Card | None, ...]) -> str:
        known = list(set(filter(None, hole + dealt.board)))
        return DIGITS[category_of(strength(known))] if len(known) == 7 else UNKNOWN

    return "".join(digit(hole) if hole else EMPTY for hole in _holes(dealt))


def index_cards(dealt: DealtRound) -> str:
    return "".join(write_cards(hole).ljust(WIDTH) for hole in _holes(dealt)) + write_cards(dealt.board)


def cards_at(cards: str, place: int) -> list[str]:
    """The cards at one place of an index. Place 0 is the dealer, and PLACES the board."""
    return cards[place * WIDTH : (place + 1) * WIDTH if place < PLACES else None].split()


def card_set(cards: str) -> int:
    """Packs cards into one integer, with a bit for each."""
    return sum(_CARD_BITS.get(card, 0) for card in set(cards.split()))


def hand_set(digits: Iterable[str], places: Iterable[int]) -> int:
    """Packs hands into one integer, with a bit for each category, and then one for each place."""
    of_categories = sum(1 << int(digit) for digit in set(digits) if digit in CATEGORIES)
    return of_categories + sum(1 << (len(Category) + place) for place in places)


def sets_of(hands: str, cards: str) -> tuple[int, int]:
    """A round's set of hands, and its set of cards."""
    return hand_set(hands, (place for place, digit in enumerate(hands) if digit != EMPTY)), card_set(cards)
