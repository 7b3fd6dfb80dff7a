"""Changing a fact in the pools' history: the ledger runs it again from that place, and posts the difference.

A place is a number in the ledger's order (`places.py`). The stakes at a place come first, then its awards, and then
any supervisor's change. Each event is stored with the pools as it left them, so a run can start at any of them, and
the stakes between two events are added up by the database. So a round from a year ago takes one sum of the year.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from controller.jackpot import awards, pool_history
from controller.jackpot.accounts import held_by_pools
from controller.jackpot.checked_rows import every_hit
from controller.jackpot.ledger_store import LedgerStore, damaged_pools
from controller.jackpot.pool_history import Event, Movement, Outcome, PoolState, Stakes
from controller.jackpot.records import OPENING, PlacedEvent

END = 2**62
"""A place after every other."""


def start_the_history(ledger: LedgerStore, place: int) -> PlacedEvent:
    """Starts the pools' history with the pools as they stand, and have stood since money last moved."""
    since = ledger.last_moved_money_at() or ledger.at
    ledger.save_pool_event(opening := PlacedEvent(OPENING, place, since, Movement([]), _state_of(ledger)))
    return opening


def count_stakes(ledger: LedgerStore, place: int, amount: int) -> None:
    """Counts stakes at a place, or with a negative amount takes them out."""
    if amount > 0 and place > ledger.last_event_place():
        # The usual case. Stakes that follow one another add up, so these may as well be the last.
        ledger.add_stakes(place, amount)
        _post_the_difference(ledger, Outcome(), pool_history.run(_state_of(ledger), [Stakes(amount)]))
        return
    with _running_again(ledger, place) as stretch:
        ledger.add_stakes(place, amount)
        stretch.forget_the_sum_at(place)


def add_event(ledger: LedgerStore, place: int, event: Event, number: int | None = None) -> None:
    """Adds an event to the history, under the next id, or under that one in place of any that has it."""
    number = number or ledger.next_pool_event_id()
    with _running_again(ledger, place) as stretch:
        ledger.save_pool_event(PlacedEvent(number, place, ledger.at, event, stretch.start.after))


def replace_event(ledger: LedgerStore, was: PlacedEvent, now: PlacedEvent) -> None:
    with _running_again(ledger, min(was.place, now.place)):
        ledger.save_pool_event(now)


def is_sound(ledger: LedgerStore) -> bool:
    """Whether the whole history gives each event's stored pools, today's balances, and each hit's worth."""
    if not (opening := ledger.pool_event(OPENING)):
        return True
    outcome, events = _Stretch(ledger, opening).run()
    worths = {hit.id: hit.from_the_pool for hit in every_hit(ledger.sql) if hit.event and not hit.rejected}
    return (
        all(event.after == state for event, state in events)
        and outcome.states[-1] == _state_of(ledger)
        and worths == {hit: price.worth for hit, price in outcome.prices.items()}
    )


@dataclass
class _Stretch:
    """The history from just after one event to its end. Each sum of stakes is read once, however often it is run."""

    ledger: LedgerStore
    start: PlacedEvent
    _sums: dict[tuple[int, int], int] = field(default_factory=dict)

    def run(self) -> tuple[Outcome, list[tuple[PlacedEvent, PoolState]]]:
        """What it comes to, and each of its events with the pools as that leaves them."""
        events = self.ledger.pool_events_after(self.start)
        facts: list[Stakes | Event] = []
        place = self.start.place
        for event in events:
            facts += [self._stakes(place, event.place), event.event]
            place = event.place
        outcome = pool_history.run(self.start.after, [*facts, self._stakes(place, END)])
        return outcome, list(zip(events, outcome.states[1::2], strict=True))

    def forget_the_sum_at(self, place: int) -> None:
        self._sums = {(after, to): total for (after, to), total in self._sums.items() if not after < place <= to}

    def _stakes(self, after: int, through: int) -> Stakes:
        if (after, through) not in self._sums:
            self._sums[after, through] = self.ledger.stakes_between(after, through)
        return Stakes(self._sums[after, through])


@contextmanager
def _running_again(ledger: LedgerStore, place: int) -> Iterator[_Stretch]:
    """Runs the history before and after the block, which changes it no earlier than that place."""
    if not (start := ledger.last_pool_event_before(place) or ledger.pool_event(OPENING)):
        raise damaged_pools()
    stretch = _Stretch(ledger, start)
    was, _ = stretch.run()
    # The stakes' rows have no hashes of their own. This is what finds one that has changed.
    if was.states[-1].balances != _state_of(ledger).balances:
        raise damaged_pools()
    yield stretch
    now, events = stretch.run()
    for event, state in events:
        if event.after != state:
            ledger.save_pool_event(replace(event, after=state))
    _post_the_difference(ledger, was, now)


def _post_the_difference(ledger: LedgerStore, was: Outcome, now: Outcome) -> None:
    for accounts in dict.fromkeys([*was.moved, *now.moved]):
        ledger.move(*accounts, now.moved[accounts] - was.moved[accounts])
    ledger.head.pools = now.states[-1].pools
    ledger.head.closed = now.states[-1].closed
    for number, price in now.prices.items():
        if price != was.prices.get(number):
            awards.price(ledger, ledger.hit(number), price)


def _state_of(ledger: LedgerStore) -> PoolState:
    head = ledger.head
    balances = held_by_pools(head.balances)
    return PoolState(head.pools, balances, head.closed)
