"""Every machine on one page. Those that differ from the rest, or need a technician, come first."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from controller.house.fingerprints import software_fingerprint
from controller.jackpot.ledger_store import reading_ledger
from controller.pit.pit import SERVER, Host, Pit
from controller.pit.schema import ARCHIVE
from controller.pit.tables import Approval, TableNow, tables_at
from controller.protocol.pit import BACKUP, CERTIFICATE, DeviceTotals, Upkeep
from controller.storage.database import Damaged

Column = Literal["state", "version", "rules", "clock", "disk", "backup", "check", "certificate", "devices"]

_MOST_MISREADS = 0.01


@dataclass
class FleetRow:
    """One machine's line of the Fleet page. `odd` names the columns that should be looked at."""

    id: str
    state: str
    software: str | None = None
    version: str | None = None
    rules: str | None = None
    rules_fingerprint: str | None = None
    approval: Approval | None = None
    skew: int | None = None
    free_mb: int | None = None
    backed_up_at: str | None = None
    copied_at: str | None = None
    checked_at: str | None = None
    certificate_expires_at: str | None = None
    devices: DeviceTotals | None = None
    faults: list[str] = field(default_factory=list)
    odd: list[Column] = field(default_factory=list)


def look(pit: Pit, at: datetime, host: Host) -> list[FleetRow]:
    with pit.site.reading(ARCHIVE) as sql:
        try:
            with reading_ledger(pit.site) as ledger:
                tables = tables_at(pit, sql, ledger, at, host)
        except Damaged:
            tables = tables_at(pit, sql, None, at, host)
    rows = [_with_upkeep(pit, FleetRow(SERVER, "running", software_fingerprint()), host.server)] if host.server else []
    rows += [_of_a_table(pit, table) for table in tables]
    software = _usual(row.software for row in rows)
    rules = _usual(row.rules_fingerprint for row in rows)
    for row in rows:
        if row.software not in (None, software):
            row.odd.append("version")
        if row.rules and (row.approval != "approved" if row.approval else row.rules_fingerprint != rules):
            row.odd.append("rules")
    return sorted(rows, key=lambda row: -len(row.odd))


def _usual(values: Iterable[str | None]) -> str | None:
    return next((value for value, _ in Counter(filter(None, values)).most_common(1)), None)


def _of_a_table(pit: Pit, table: TableNow) -> FleetRow:
    row = FleetRow(table.id, table.state, approval=table.approval, skew=table.skew)
    if table.state in ("silent", "never_heard"):
        row.odd.append("state")
    if table.skew:
        row.odd.append("clock")
    if not (status := table.status):
        return row
    row.software = status.software_fingerprint
    row.rules = status.rules
    row.rules_fingerprint = status.rules_fingerprint
    row.faults = [name for name, works in status.devices.items() if not works]
    counts = status.upkeep and status.upkeep.devices
    if row.faults or (counts and counts.misreads > _MOST_MISREADS * counts.cards):
        row.odd.append("devices")
    return _with_upkeep(pit, row, status.upkeep) if status.upkeep else row


def _with_upkeep(pit: Pit, row: FleetRow, upkeep: Upkeep) -> FleetRow:
    row.version = upkeep.version
    row.free_mb = upkeep.free_mb
    row.devices = upkeep.devices
    row.backed_up_at, row.copied_at, row.checked_at, row.certificate_expires_at = (
        pit.local(at) if at else None
        for at in (upkeep.backed_up_at, upkeep.copied_at, upkeep.checked_at, upkeep.certificate_expires_at)
    )
    needs_a_look: dict[Column, bool] = {
        "disk": upkeep.is_disk_low,
        "backup": BACKUP in upkeep.warnings,
        "check": not upkeep.is_check_clean,
        "certificate": CERTIFICATE in upkeep.warnings,
    }
    row.odd += [column for column, is_odd in needs_a_look.items() if is_odd]
    return row
