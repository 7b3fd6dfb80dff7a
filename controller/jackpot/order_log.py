"""Reading back the ledger's orders and alerts, which are entered in words."""

from collections.abc import Iterator
from datetime import datetime

from controller.jackpot.ledger_store import ALERT, DAY_ALONE, STATE, LedgerStore
from controller.jackpot.schema import Posting, as_stored

_MOST_ALERTS = 100


def all_orders(ledger: LedgerStore) -> Iterator[tuple[str, str]]:
    """The time and the words of every order, oldest first."""
    yield from ledger.sql.execute(
        "SELECT at, body FROM postings WHERE epoch IS NULL AND about != ? AND kind != ? ORDER BY id",
        [STATE, DAY_ALONE],
    )


def orders_between(ledger: LedgerStore, start: datetime, end: datetime) -> list[tuple[datetime, str, str]]:
    """The time, the kind and the words of each order that was given in that span."""
    query = (
        "SELECT at, kind, body FROM chain JOIN postings ON id = posting "
        "WHERE happened >= ? AND happened < ? AND message IS NULL AND about != ? AND kind != ? ORDER BY id"
    )
    rows = ledger.sql.execute(query, [as_stored(start), as_stored(end), STATE, DAY_ALONE]).fetchall()
    return [(datetime.fromisoformat(at), kind, body) for at, kind, body in rows]


def latest_alerts(ledger: LedgerStore) -> list[Posting]:
    """The ledger's latest alerts, newest first."""
    query = "SELECT id FROM postings WHERE about = ? AND kind = ? ORDER BY id DESC LIMIT ?"
    return [ledger.posting(number) for (number,) in ledger.sql.execute(query, [ALERT, ALERT, _MOST_ALERTS]).fetchall()]
