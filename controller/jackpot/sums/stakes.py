"""Jackpot wagers and refunds, by the table's epoch and by the quarter of an hour in which their rounds were locked.

A shift starts on the hour, which in every time zone is on a quarter of UTC.
"""

from collections.abc import Iterator

from controller.jackpot.accounts import STAKES
from controller.jackpot.sums.queries import NOT_YET_SUMMED, SUMMED, have_the_same_rows
from controller.protocol.takings import StakeSums
from controller.storage.database import Sql

_FIGURES = StakeSums._fields
_SUMS = ", ".join(f"sum({name})" for name in _FIGURES)
_QUARTER = """
    substr(happened, 1, 14) || CASE WHEN substr(happened, 15, 2) < '15' THEN '00'
    WHEN substr(happened, 15, 2) < '30' THEN '15' WHEN substr(happened, 15, 2) < '45' THEN '30' ELSE '45' END
"""


def by_epoch(sql: Sql, start: str, end: str) -> Iterator[tuple[str, StakeSums]]:
    """The sums from one minute up to another, by epoch. An epoch may come twice."""
    return _grouped(sql, "epoch", start, end)


def by_quarter(sql: Sql, start: str, end: str) -> Iterator[tuple[str, StakeSums]]:
    return _grouped(sql, "quarter", start, end)


def _grouped(sql: Sql, column: str, start: str, end: str) -> Iterator[tuple[str, StakeSums]]:
    for source in ("stake_sums", f"({_summed(NOT_YET_SUMMED)}) AS unsummed"):
        query = f"SELECT {column}, {_SUMS} FROM {source} WHERE quarter >= ? AND quarter < ? GROUP BY 1"
        for key, *figures in sql.execute(query, [start, end]).fetchall():
            yield key, StakeSums(*map(int, figures))


def add(sql: Sql, postings: str) -> None:
    """Adds the postings that meet that condition."""
    added = ", ".join(f"{name} = stake_sums.{name} + excluded.{name}" for name in _FIGURES)
    sql.execute(f"INSERT INTO stake_sums {_summed(postings)} ON CONFLICT (quarter, epoch) DO UPDATE SET {added}")


def are_sound(sql: Sql) -> bool:
    return have_the_same_rows(sql, "SELECT * FROM stake_sums", _summed(SUMMED))


def _summed(postings: str) -> str:
    def staked_on(account: str) -> str:
        """What a posting gave from the stakes to accounts that start so, less what it took back."""
        given = f"source = '{STAKES}' AND substr(target, 1, {len(account)}) = '{account}'"
        taken = f"target = '{STAKES}' AND substr(source, 1, {len(account)}) = '{account}'"
        return f"sum(CASE WHEN {given} THEN micros WHEN {taken} THEN -micros ELSE 0 END)"

    return f"""
        SELECT quarter, epoch,
            sum(CASE WHEN kind = 'wager' THEN 1 ELSE 0 END) AS wagers,
            sum(CASE WHEN kind = 'refund' THEN 1 ELSE 0 END) AS refunds,
            sum(CASE WHEN kind = 'refund' THEN 0 ELSE staked END) AS staked,
            sum(CASE WHEN kind = 'refund' THEN -staked ELSE 0 END) AS refunded,
            sum(CASE WHEN kind = 'reconciliation' THEN staked ELSE 0 END) AS reconciled,
            sum(to_meters) AS to_meters, sum(to_reserves) AS to_reserves
        FROM (
            SELECT min({_QUARTER}) AS quarter, epoch, kind,
                {staked_on("")} AS staked, {staked_on("meter:")} AS to_meters, {staked_on("reserve:")} AS to_reserves
            FROM postings JOIN chain ON chain.posting = id LEFT JOIN transfers ON transfers.posting = id
            WHERE {postings} AND kind IN ('wager', 'refund', 'reconciliation') GROUP BY id
        ) AS each_posting WHERE 1 = 1 GROUP BY 1, 2
    """
