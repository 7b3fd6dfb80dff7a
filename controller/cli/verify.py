"""`uth verify`"""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.ledgers import AnyData
from controller.game.events import Entry, Started
from controller.house.fingerprints import rules_fingerprint, software_fingerprint
from controller.jackpot.ledger_store import reading_ledger
from controller.journal import verify as verifying
from controller.journal.history import table_of
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.ops.settings_files import settings_in
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.protocol.pit import RoundHashes, all_round_hashes
from controller.server.pit_endpoint import PitEndpoint
from controller.server.settings import load_server_settings
from controller.staff import change_log
from controller.staff.roster import check_staff
from controller.staff.schema import STAFF
from controller.storage.site import Site
from controller.table.link.remote import RemotePit
from controller.table.link.settings import Membership
from controller.table.settings import Settings
from controller.upkeep.ownership import Owner, owner_of
from controller.upkeep.stores import stores_at

UNCONFIRMED = 3


def verify(
    data: AnyData = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table's file, or a server's for its lodged hashes.")
    ] = None,
) -> None:
    """Check a journal's chain, its events, its results and its lodged hashes, and the staff log.

    Exits with 1, naming the first record that is altered, missing or out of order, or with 3 if the journal is sound
    in itself but its lodged hashes cannot be read.
    """
    if config and not data and isinstance(settings := settings_in(config), Settings):
        data, config = settings.data, None
    sites = [*([Site(data)] if data else []), *([load_server_settings(config).site] if config else [])]
    if not sites:
        raise Problem("Give --data, --config or both.")
    logs = [_checked_staff_log(site) for site in sites if STAFF in stores_at(site)]
    if data and owner_of(data) != Owner():
        _verify_journal(data, config)
    print(*logs or ["There is no staff log yet."], sep="\n")


def _checked_staff_log(site: Site) -> str:
    with site.reading(STAFF) as sql:
        check_staff(sql)
        return f"The staff log is whole, and agrees with the staff list. Entries: {len(change_log.changes(sql)):,}."


def _verify_journal(data: Path, config: Path | None) -> None:
    with JOURNAL.reading(data) as db:
        link = identity.link if (identity := JournalReader(db).identity()) else None
    try:
        hashes, trouble = _lodged_hashes(data, link, config), None
    except (Problem, ValueError) as problem:
        hashes, trouble = RoundHashes(seals=[], next=None), problem
    findings = verifying.verify(data, hashes, software_fingerprint())
    print(*_changes(findings.starts), sep="\n")
    for at, rules in findings.new_rules.items():
        print(f"From {_local(at)}: the server's rules {rules_fingerprint(rules):.12} ({rules.name})")
    print(f"The chain is whole. Entries: {findings.entries:,}. Rounds: {findings.rounds:,}.")
    print(f"Results that agree when settled again under their stored rules: {findings.resettled:,}.")
    print(f"Closes that this software stored, and that agree when their events are replayed: {findings.replayed:,}.")
    if trouble:
        print(f"NOT CONFIRMED: the lodged hashes cannot be read, so a rewritten journal would not show. {trouble}")
        raise typer.Exit(UNCONFIRMED)
    print(f"Hashes that agree with those lodged with the jackpot controller: {findings.hashes_matched:,}.")
    if numbers := [bookmark.round for bookmark in findings.elsewhere]:
        print(
            f"{len(numbers):,} closes, of rounds {min(numbers)} to {max(numbers)}, were lodged before this table was "
            "restored or replaced, and are not in this journal. The pit console still has them."
        )


def _lodged_hashes(data: Path, link: str | None, config: Path | None) -> RoundHashes:
    if link and not config:
        membership = Membership.model_validate_json(link)
        with closing(RemotePit(membership.link, Path(membership.folder))) as pit:
            return pit.seals(membership.table)
    site, table, epoch = Site(data), None, None
    if config:
        site, table = load_server_settings(config).site, table_of(data)
        with reading_ledger(site) as ledger:
            if not (member := ledger.member(table)):
                raise Problem(f"That server knows no table {table}.")
        epoch = member.epoch
    with closing(PitEndpoint(site.database(ARCHIVE))) as endpoint:
        return all_round_hashes(lambda after: endpoint.hashes_after(after, table, epoch))


def _changes(starts: list[Entry]) -> Iterator[str]:
    before = None
    for entry in starts:
        if isinstance(start := entry.event, Started):
            ran = f"software {start.software_fingerprint:.12}, rules {start.rules_fingerprint:.12}"
            if ran != before:
                yield f"From {_local(entry.stamp.at)}: {ran} ({start.setup.rules.name})"
            before = ran


def _local(at: datetime) -> str:
    return f"{at.astimezone():%Y-%m-%d %H:%M:%S %Z}"
