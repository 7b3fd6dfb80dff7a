"""Which hits are still open, whose they are to pay, and which were on pools."""

from datetime import datetime

from controller.jackpot.checked_rows import select_hits
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.schema import as_stored


def open_hits(ledger: LedgerStore) -> list[Hit]:
    return [hit for hit in select_hits(ledger.sql, "is_open = 1") if hit.owed]


def hits_to_recover(ledger: LedgerStore) -> list[Hit]:
    return [hit for hit in select_hits(ledger.sql, "is_open = 1") if hit.to_recover]


def pool_hits_between(ledger: LedgerStore, start: datetime, end: datetime) -> list[Hit]:
    """The hits on pools that this ledger entered in that span, by its own clock."""
    entered = "(SELECT at FROM postings WHERE postings.id = hits.posting)"
    span = [as_stored(start), as_stored(end)]
    pools = [*map(str, ledger.head.pools), *ledger.head.closed]
    condition = f"award IN ({', '.join('?' * len(pools))}) AND {entered} >= ? AND {entered} < ?"
    return [hit for hit in select_hits(ledger.sql, condition, *pools, *span) if hit.part]


def rejected_pool_hits(ledger: LedgerStore) -> list[Hit]:
    pools = [*map(str, ledger.head.pools), *ledger.head.closed]
    condition = f"award IN ({', '.join('?' * len(pools))}) AND replace(body, ' ', '') LIKE ?"
    return [hit for hit in select_hits(ledger.sql, condition, *pools, '%"rejected":true%') if hit.part and hit.rejected]


def is_for_the_pit_to_pay(ledger: LedgerStore, hit: Hit) -> bool:
    """Whether what a hit is still owed is the pit's to pay, because its table has finished with it or is gone."""
    return not hit.awaits_its_table or is_stranded(ledger, hit)


def is_stranded(ledger: LedgerStore, hit: Hit) -> bool:
    """Whether a hit's table has since been restored, replaced or written off."""
    is_open = not ledger.history.suspension
    return not any(each.epoch == hit.epoch and not (each.resend and is_open) for each in ledger.members())
