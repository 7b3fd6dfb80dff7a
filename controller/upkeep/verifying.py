"""What `uth verify` finds, in words."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from controller.game.events import Entry, Started
from controller.house.fingerprints import rules_fingerprint, software_fingerprint
from controller.journal.verify import verify
from controller.protocol.pit import RoundHashes
from controller.staff import change_log
from controller.staff.roster import check_staff
from controller.staff.schema import STAFF
from controller.storage.site import Site


def of_the_staff_log(site: Site) -> str:
    """Checks the staff log, and says so. Raises Damaged."""
    with site.reading(STAFF) as sql:
        check_staff(sql)
        return f"The staff log is whole, and agrees with the staff list. Entries: {len(change_log.changes(sql)):,}."


def of_the_journal(data: Path, hashes: RoundHashes | None) -> Iterator[str]:
    """Checks a journal, and says what it holds.

    Raises Damaged. With no `hashes`, it says nothing of those that were lodged.
    """
    findings = verify(data, hashes or RoundHashes(seals=[], next=None), software_fingerprint())
    yield from _changes(findings.starts)
    for at, rules in findings.new_rules.items():
        yield f"From {_local(at)}: the approved rules {rules_fingerprint(rules):.12} ({rules.name})"
    yield f"The chain is whole. Entries: {findings.entries:,}. Rounds: {findings.rounds:,}."
    yield f"Results that agree when settled again under their stored rules: {findings.resettled:,}."
    yield f"Closes that this software stored, and that agree when their events are replayed: {findings.replayed:,}."
    if hashes:
        yield f"Hashes that agree with those lodged with the jackpot controller: {findings.hashes_matched:,}."
    if numbers := [bookmark.round for bookmark in findings.elsewhere]:
        yield (
            f"{len(numbers):,} closes, of rounds {min(numbers)} to {max(numbers)}, were lodged before this table was "
            "restored or replaced, and are not in this journal. The pit console still has them."
        )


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
