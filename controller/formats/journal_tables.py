"""What a journal of format 1 or 2 kept outside its hash chain: its identity, its outbox, and a checkpoint with no hash.

A reader takes these from where they lie. The first writer enters them in the chain, and empties their tables.
"""

import sqlite3
from collections.abc import Callable, Collection

from controller.formats.journal import Json
from controller.game.cards import Card
from controller.game.state import State


def identity(db: sqlite3.Connection) -> Json | None:
    """What the `identity` table holds, under today's keys. None if it is empty."""
    if not (known := dict(db.execute("SELECT key, value FROM identity"))):
        return None
    epochs = [*str(known.pop("earlier_epochs", "")).split(), known.get("epoch")]
    of_another_ledger = (
        "SELECT coalesce(max(seq), 0) FROM entries INDEXED BY messages "
        f"WHERE kind = 'message' AND ref NOT IN ({','.join('?' * len(epochs))})"
    )
    return known | {"ledger_since": db.execute(of_another_ledger, epochs).fetchall()[0][0]}


def delivered_through(db: sqlite3.Connection) -> int:
    """The entry before the first that the `outbox` table lists. 0 for a journal that does not use that table."""
    if not identity(db):
        return 0
    query = "SELECT coalesce((SELECT min(seq) - 1 FROM outbox), (SELECT max(seq) FROM entries), 0)"
    return int(db.execute(query).fetchall()[0][0])


def trusts_without_a_hash(
    db: sqlite3.Connection, state: State, cards_read: Callable[[], Collection[Card | None]]
) -> bool:
    """Whether a checkpoint is from before they had hashes, and holds no card but those that the events give."""
    cards = set(state.round.deal.in_order) - {None}
    return bool(identity(db)) and (not cards or cards <= set(cards_read()))


def empty(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM identity")
    db.execute("DELETE FROM outbox")
