"""Each table, as the pit last heard from it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from controller.house.fingerprints import rules_fingerprint
from controller.jackpot import rule_sets
from controller.jackpot.ledger_store import LedgerStore
from controller.pit.archive import from_micros, to_micros, undamaged
from controller.pit.pit import Host, Pit
from controller.protocol.pit import HEARTBEAT_SECONDS, Status
from controller.storage.database import Sql

SILENT_AFTER = timedelta(seconds=3 * HEARTBEAT_SECONDS)
MOST_SKEW = timedelta(seconds=3)

Approval = Literal["approved", "superseded", "unapproved"]


@dataclass(frozen=True)
class TableNow:
    """One table, as Now shows it.

    `status` is the last that was heard. `skew` is how many seconds its clock is ahead, if that matters. `approval` says
    whether a linked table's rules are approved, were so before a newer version, or are neither.
    """

    id: str
    state: Literal["running", "silent", "off", "never_heard"]
    heard_at: str | None = None
    status: Status | None = None
    rounds_last_hour: int = 0
    skew: int | None = None
    approval: Approval | None = None


def tables_at(pit: Pit, sql: Sql, ledger: LedgerStore | None, at: datetime, host: Host) -> list[TableNow]:
    if pit.is_lone or not ledger:
        tables = _as_filed(pit, sql, None, at)
        return (
            [replace(each, state="running", status=host.table, skew=None) for each in tables] if host.table else tables
        )
    approvals = _approvals(ledger)
    return [
        replace(each, approval=approvals.get(each.status.rules_fingerprint, "unapproved")) if each.status else each
        for each in _as_filed(pit, sql, [member.id for member in ledger.members() if member.key_hash], at)
    ]


def _approvals(ledger: LedgerStore) -> dict[str, Approval]:
    """How each set of rules that was ever approved now stands, by its fingerprint."""
    approvals: dict[str, Approval] = {}
    for name in ledger.head.rule_sets:
        *earlier, latest = (rules_fingerprint(each.rules) for each in rule_sets.approvals_of(ledger, name))
        approvals.update(dict.fromkeys(earlier, "superseded"))
        approvals[latest] = "approved"
    return approvals


def _as_filed(pit: Pit, sql: Sql, keyed: list[str] | None, at: datetime) -> list[TableNow]:
    hour = [to_micros(at - timedelta(hours=1)), to_micros(at + MOST_SKEW)]
    pace = dict(sql.execute("SELECT table_id, count(*) FROM rounds WHERE at BETWEEN ? AND ? GROUP BY 1", hour))
    tables = {name: TableNow(name, "never_heard") for name in keyed or ()}
    for name, heard, skew, body in sql.execute("SELECT id, heard_at, skew, status FROM tables").fetchall():
        if keyed is None or name in tables:
            with undamaged():
                status = Status.model_validate_json(body)
                heard_at = from_micros(heard)
            is_silent = not pit.is_lone and at - heard_at > SILENT_AFTER
            ahead = timedelta(microseconds=skew)
            tables[name] = TableNow(
                id=name,
                state="off" if not status.is_running else "silent" if is_silent else "running",
                heard_at=pit.local(heard_at),
                status=status,
                rounds_last_hour=pace.get(name, 0),
                skew=round(ahead.total_seconds()) if abs(ahead) > MOST_SKEW else None,
            )
    return sorted(tables.values(), key=lambda table: (len(table.id), table.id))
