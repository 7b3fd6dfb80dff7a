"""Where each fact counts in the pools' history.

A place is one number. Its high bits are a message's position in the ledger's order. What happened between two messages
is ordered by the clock, in the low bits: a supervisor's change, or the lock of a round that sent no wager at the time.

A round keeps its two places for good: one for its wagers, and one for its awards. A round that was locked before the
history began has neither, and `earlier_rounds.py` books its corrections.
"""

from dataclasses import replace
from datetime import datetime

from controller.jackpot import repricing
from controller.jackpot.ledger_store import LedgerStore, changes_in
from controller.jackpot.pool_history import Awards, NewPools
from controller.jackpot.positions import has_imported_since, last_position_of, position_reached_by
from controller.jackpot.records import OPENING, Incoming, PlacedEvent
from controller.protocol.jackpot import Message

# A change of pools that is made in a suspension waits here, after all that the tables will resend.
_UNTIL_THE_POOLS_REOPEN = repricing.END - 1
_SECONDS = 2**32


def of_a_message(ledger: LedgerStore, position: int) -> int:
    """Where a message counts. One that comes again from before the history began counts at its start."""
    place = position * _SECONDS
    is_after_every_event = 0 < ledger.last_event_place() < place
    return place if is_after_every_event else max(place, opening_of(ledger).place + 1)


def opening_of(ledger: LedgerStore) -> PlacedEvent:
    """The start of the history. A ledger that has none yet starts it here, with its pools as they stand."""
    return ledger.pool_event(OPENING) or repricing.start_the_history(ledger, ledger.history.position * _SECONDS)


def of_wagers(ledger: LedgerStore, round_key: str, message: Message, position: int, once: int | None) -> int | None:
    """Where a round's wagers count.

    If the ledger has none of them yet, `message` is the first, at that position. `once` is its place before a restore.
    """
    if round_key not in ledger.places_of_wagers:
        if first := ledger.first_wager_of(round_key):
            place = changes_in(ledger.posting(first)).stakes_at
        elif once:
            place = max(once, opening_of(ledger).place + 1)
        elif (locked_at := message.change.locked_at) and locked_at < message.at:
            place = _of_a_lock_without_wagers(ledger, message.epoch, locked_at)
        else:
            place = of_a_message(ledger, position)
        ledger.places_of_wagers[round_key] = place
    return ledger.places_of_wagers[round_key]


def _of_a_lock_without_wagers(ledger: LedgerStore, epoch: str, locked_at: datetime) -> int | None:
    """Where a wager would have arrived: ahead of all that was made later, but behind its own table's earlier ones."""
    opening = opening_of(ledger)
    own = last_position_of(ledger, epoch, locked_at)
    if locked_at < opening.at or was_dealt_alone(ledger, epoch, locked_at):
        return None
    position = max(position_reached_by(ledger, locked_at), own, opening.place // _SECONDS)
    # The extra second puts it after a change that was made in the same one.
    return _between_messages(position, locked_at) + 1


def was_dealt_alone(ledger: LedgerStore, epoch: str, locked_at: datetime) -> bool:
    """Whether a round was locked before its table brought its pools to this ledger."""
    return has_imported_since(ledger, locked_at) and not last_position_of(ledger, epoch, locked_at)


def of_awards_on(ledger: LedgerStore, pool: str, of_the_round: int) -> int | None:
    """Where a round's awards from one pool count. A pool that is closed there is won just before it closed."""
    place = None if pool in opening_of(ledger).after.closed else of_the_round
    for placed in ledger.pool_changes():
        if isinstance(placed.event, NewPools) and placed.place < of_the_round:
            if pool in placed.event.successors:
                place = placed.place
            elif pool in placed.event.pools:
                place = of_the_round
    return place


def move_awards_before_closings(ledger: LedgerStore) -> None:
    """Moves each award from a closed pool to just before it closed, once a change of pools has gone in at an earlier
    place.
    """
    for placed in ledger.pool_events_after(opening_of(ledger)):
        if isinstance(placed.event, Awards) and placed.event.pool not in placed.after.pools:
            place = of_awards_on(ledger, placed.event.pool, placed.place) or placed.place
            repricing.replace_event(ledger, placed, replace(placed, place=place))


def of_a_change(ledger: LedgerStore) -> int:
    """Where a supervisor's change counts: after all else, even if the clock has been set back."""
    latest = max(opening_of(ledger).place, ledger.last_event_place())
    return max(_between_messages(ledger.history.position, ledger.at), latest)


def _between_messages(position: int, instant: datetime) -> int:
    return position * _SECONDS + int(instant.timestamp()) % _SECONDS


def of_a_change_of_pools(ledger: LedgerStore) -> int:
    """Where a change of pools counts. One that repeats a change which was lost in a restore takes that one's place."""
    now = of_a_change(ledger)
    if ledger.history.suspension:
        return _UNTIL_THE_POOLS_REOPEN
    lost = ledger.history.lost_changes_of_pools
    place = lost.pop(0) if lost else now
    ledger.history.pools_changed_at = place
    return place


def place_changes_of_pools(ledger: LedgerStore, resent: list[Incoming]) -> None:
    """Learns from the old receipts where the pools were changed in lost history, before those messages are booked.

    Each change that was made in the suspension takes the next such place, or else comes after the last receipt.
    """
    history = ledger.history
    receipts = [each.earlier for each in resent if each.earlier]
    known = max([history.pools_changed_at or 0, *history.lost_changes_of_pools])
    lost = {each.pools_changed_at for each in receipts if each.pools_changed_at and each.pools_changed_at > known}
    history.lost_changes_of_pools += sorted(lost)
    last = _between_messages(max([history.position, *(each.position or 0 for each in receipts)]), ledger.at)
    for waiting in [each for each in ledger.pool_changes() if each.place == _UNTIL_THE_POOLS_REOPEN]:
        history.pools_changed_at = history.lost_changes_of_pools.pop(0) if history.lost_changes_of_pools else last
        repricing.replace_event(ledger, waiting, replace(waiting, place=history.pools_changed_at))
