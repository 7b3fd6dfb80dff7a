"""Sums of the ledger's entries, so that a report costs the same however long the history is.

They follow from the postings, and the daily check compares them. They are brought up to date every few hundred
postings, and a reader adds whatever has come since. So a late wager or an amendment shows at once, on its own day.
"""

from controller.jackpot.sums import awards, movements, stakes
from controller.storage.database import Sql

POSTINGS_BETWEEN_SUMS = 256
# PostgreSQL is given only seconds for a statement, and an upgrade has years to add up.
_POSTINGS_AT_ONCE = 20_000
_TABLES = ("movements", "longer_movements", "stake_sums", "award_sums", "unsummed_hits", "movements_through")


def sum_up(sql: Sql) -> None:
    """Adds to the sums whatever is not in them yet."""
    query = "SELECT posting, (SELECT coalesce(max(id), 0) FROM postings) FROM movements_through"
    through, last = sql.execute(query).fetchone()
    for after in range(through, last, _POSTINGS_AT_ONCE):
        postings = f"id > {after} AND id <= {after + _POSTINGS_AT_ONCE}"
        movements.add(sql, postings)
        stakes.add(sql, postings)
    sql.execute("UPDATE movements_through SET posting = ?", [last])
    awards.sum_up(sql)


def start_again(sql: Sql) -> None:
    """Works all the sums out afresh."""
    for table in _TABLES:
        sql.execute(f"DELETE FROM {table}")
    sql.execute("INSERT INTO movements_through VALUES (0)")
    sql.execute("INSERT INTO unsummed_hits SELECT id FROM hits")
    sum_up(sql)


def unsound(sql: Sql) -> list[str]:
    """The names of the sums that are not what the entries give."""
    checks = {"meter readings": movements.are_sound, "stakes": stakes.are_sound, "awards": awards.are_sound}
    return [name for name, are_sound in checks.items() if not are_sound(sql)]
