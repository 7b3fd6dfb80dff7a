"""How far the ledger's order had got at some time."""

from datetime import datetime, timedelta

from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.schema import as_stored
from controller.protocol.jackpot import Message, Receipt

_MOST_PASSED_OVER = 1000


def position_reached_by(ledger: LedgerStore, instant: datetime) -> int:
    """The position of the last message that was booked before any that was made after that time."""
    span = [as_stored(instant), as_stored(instant + timedelta(days=1))]
    query = "SELECT min(posting) FROM chain WHERE happened > ? AND happened < ? AND message IS NOT NULL"
    (first_later,) = ledger.sql.execute(query, span).fetchone()
    if not first_later:
        query = "SELECT posting FROM chain WHERE happened > ? AND message IS NOT NULL ORDER BY happened LIMIT 1"
        (first_later,) = ledger.sql.execute(query, span[:1]).fetchone() or (ledger.head.version + 1,)
    query = "SELECT posting FROM chain WHERE posting < ? AND message IS NOT NULL ORDER BY posting DESC"
    return _first_position_made_by(ledger, instant, query, first_later)


def last_position_of(ledger: LedgerStore, epoch: str, instant: datetime) -> int:
    """The position of the last message that one epoch had made by that time."""
    query = "SELECT id FROM chain JOIN postings ON id = posting WHERE happened <= ? AND epoch = ?"
    return _first_position_made_by(
        ledger, instant, f"{query} ORDER BY happened DESC, id DESC", as_stored(instant), epoch
    )


def _first_position_made_by(ledger: LedgerStore, instant: datetime, query: str, *parameters: object) -> int:
    for (number,) in ledger.sql.execute(f"{query} LIMIT {_MOST_PASSED_OVER}", parameters).fetchall():
        if Message.model_validate_json((posting := ledger.posting(number)).body).at <= instant:
            return Receipt.model_validate_json(posting.receipt or "").position or 0
    return 0


def has_imported_since(ledger: LedgerStore, instant: datetime) -> bool:
    query = "SELECT 1 FROM postings WHERE epoch IS NULL AND kind = 'import' AND at >= ?"
    return bool(ledger.sql.execute(query, [as_stored(instant)]).fetchone())
