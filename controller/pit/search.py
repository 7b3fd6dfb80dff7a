"""Finding closed rounds."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated, Any, Self

from pydantic import Field, NaiveDatetime, field_validator, model_validator

from controller.game.cards import parse_cards, write_cards
from controller.game.hands import Category
from controller.game.terms import MAX_SEATS
from controller.pit.archive import from_micros, to_micros
from controller.pit.hand_index import CATEGORIES, DIGITS, EMPTY, PLACES, WIDTH, card_set, cards_at, hand_set
from controller.pit.pit import Pit
from controller.pit.schema import ARCHIVE
from controller.validation import Label, Model

PAGE = 30

_Number = Annotated[int, Field(ge=0, lt=2**53)]


class Query(Model):
    """What to search for.

    `hand` and `cards` are of that `seat` (0 is the dealer), or else of anyone. Times are the pit's own.
    """

    table: Label | None = None
    number: _Number | None = None
    since: NaiveDatetime | None = None
    until: NaiveDatetime | None = None
    dealer: Label | None = None
    seat: Annotated[int, Field(ge=0, le=MAX_SEATS)] | None = None
    hand: Category | None = None
    cards: Label | None = None
    exceptional: bool = False
    after: _Number | None = None

    @field_validator("number", mode="before")
    @classmethod
    def _in_digits(cls, typed: object) -> object:
        if isinstance(typed, str) and not (typed := typed.strip().removeprefix("#")).isdecimal():
            raise ValueError("a round is found by its number, in digits, such as 412.")
        return int(typed[:20]) if isinstance(typed, str) else typed

    @field_validator("cards")
    @classmethod
    def _as_written(cls, typed: str | None) -> str | None:
        return typed and write_cards(filter(None, parse_cards(typed)))

    @field_validator("since", "until")
    @classmethod
    def _in_range(cls, instant: datetime | None) -> datetime | None:
        if instant and not 1970 <= instant.year <= 2999:
            raise ValueError("give a year from 1970 to 2999.")
        return instant

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError("From is later than To. Swap them.")
        return self


@dataclass(frozen=True)
class HandFound:
    seat: int
    cards: list[str]
    hand: Category | None


@dataclass(frozen=True)
class RoundFound:
    """One result of a search. `matched` is the seat whose hand fits the search best."""

    id: int
    table: str
    number: int
    at: str
    dealer: str
    version: int
    status: str
    exceptions: int
    board: list[str]
    hands: list[HandFound]
    matched: int


@dataclass(frozen=True)
class Found:
    """One page of results, newest first. `next` is the `after` of the next page."""

    rounds: list[RoundFound]
    next: int | None


_EXCEPTIONS = "(SELECT count(*) FROM exceptions WHERE round_id = rounds.id)"


def search(pit: Pit, query: Query) -> Found:
    conditions = [("1 = 1", []), *_conditions(pit, query)]
    select = (
        f"SELECT id, table_id, number, at, dealer, version, status, {_EXCEPTIONS}, hands, cards FROM rounds "
        f"WHERE {' AND '.join(text for text, _ in conditions)} ORDER BY at DESC, id DESC LIMIT {PAGE + 1}"
    )
    with pit.site.reading(ARCHIVE) as sql:
        rows = sql.execute(select, [value for _, values in conditions for value in values]).fetchall()
    return Found([_found(pit, query, row) for row in rows[:PAGE]], rows[PAGE - 1][0] if len(rows) > PAGE else None)


def _conditions(pit: Pit, query: Query) -> Iterator[tuple[str, list[object]]]:
    for column, value in (("table_id", query.table), ("number", query.number), ("dealer_id", query.dealer)):
        if value is not None:
            yield f"{column} = ?", [value]
    # An hour that the clocks repeat is searched both times, and a round matches if any of it lies in the span.
    if query.since:
        yield "at >= ?", [min(_readings(pit, query.since))]
    if query.until:
        yield "locked_at < ?", [max(_readings(pit, query.until + timedelta(minutes=1)))]
    if query.exceptional:
        yield "id IN (SELECT round_id FROM exceptions)", []
    if query.after is not None:
        yield "(at, id) < (SELECT at, id FROM rounds WHERE id = ?)", [query.after]
    yield from _of_a_hand(query)


def _readings(pit: Pit, wall: datetime) -> list[int]:
    return [to_micros(wall.replace(tzinfo=pit.calendar.zone, fold=fold)) for fold in (0, 1)]


def _of_a_hand(query: Query) -> Iterator[tuple[str, list[object]]]:
    places = [] if query.seat is None else [query.seat]
    sets = {
        "card_set": card_set(query.cards or ""),
        "hand_set": hand_set(DIGITS[query.hand] if query.hand else "", places),
    }
    for column, bits in sets.items():
        if bits:
            yield f"({column} & ?) = ?", [bits, bits]
    hands = "hands"
    cards = "cards"
    if query.seat is not None:
        hands = f"substr(hands, {query.seat + 1}, 1)"
        cards = f"(substr(cards, {query.seat * WIDTH + 1}, {WIDTH}) || substr(cards, {PLACES * WIDTH + 1}))"
    if query.hand:
        yield f"{hands} LIKE ?", [f"%{DIGITS[query.hand]}%"]
    for card in (query.cards or "").split():
        yield f"{cards} LIKE ?", [f"%{card}%"]


def _found(pit: Pit, query: Query, row: tuple[Any, ...]) -> RoundFound:
    round_id, table, number, at, dealer, version, status, exceptions, hands, cards = row
    held = [
        HandFound(seat, cards_at(cards, seat), CATEGORIES.get(digit))
        for seat, digit in enumerate(hands)
        if digit != EMPTY
    ]
    when = pit.local(from_micros(at))
    asked = set((query.cards or "").split())
    best = max(
        held,
        key=lambda each: (
            each.seat == query.seat,
            bool(query.hand) and each.hand is query.hand,
            len(asked & set(each.cards)),
        ),
    )
    return RoundFound(
        round_id, table, number, when, dealer, version, status, exceptions, cards_at(cards, PLACES), held, best.seat
    )


def dealers(pit: Pit) -> dict[str, str]:
    """By id, everyone who has dealt a round, under the name that they last dealt with."""
    found = dict[str, str]()
    query = "SELECT min(dealer_id) FROM rounds WHERE dealer_id > ?"
    name = "SELECT dealer FROM rounds WHERE dealer_id = ? ORDER BY at DESC LIMIT 1"
    with pit.site.reading(ARCHIVE) as sql:
        dealer = ""
        while dealer := sql.execute(query, [dealer]).fetchone()[0]:
            (found[dealer],) = sql.execute(name, [dealer]).fetchone()
    return found
