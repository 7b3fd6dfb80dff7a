"""Whether a journal is still what was written: its chain, its results, and the hashes that it lodged elsewhere."""

import sqlite3
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from controller.game.events import Entry
from controller.game.outcome import dealt_round
from controller.game.settlement import settle
from controller.journal.chain import Row, Tampered, chained_rows
from controller.journal.reader import A_START, ClosedRound
from controller.journal.schema import JOURNAL
from controller.link.news import Bookmark, Seals
from controller.problem import Problem
from controller.storage.identity import identity_of


@dataclass
class Findings:
    """`elsewhere` is the rounds that were lodged by an earlier machine, or lost in a restore."""

    entries: int = 0
    rounds: int = 0
    resettled: int = 0
    seals_matched: int = 0
    elsewhere: list[Bookmark] = field(default_factory=list)
    starts: list[Entry] = field(default_factory=list)


def verify(folder: Path, seals: Seals) -> Findings:
    """Raises Tampered, naming the first record that is wrong. The seals are read first, since a table may deal on."""
    lodged: dict[int, list[Bookmark]] = {}
    for seal in seals.seals:
        lodged.setdefault(seal.seq, []).append(seal)
    with JOURNAL.reading(folder) as db:
        walk = _Walk(db, seals.epoch)
        for row in chained_rows(db):
            walk.take(row)
            for seal in lodged.pop(row.seq, ()):
                walk.compare(seal, row)
        for seq in sorted(lodged):
            for seal in lodged[seq]:
                walk.compare(seal, None)
    if kept := next((seal for seal in walk.findings.elsewhere if seal.at in walk.closes), None):
        raise Tampered(f"Round {kept.round} was rewritten: it is here, with another hash than the one that was lodged.")
    return walk.findings


class _Walk:
    def __init__(self, db: sqlite3.Connection, epoch_on_record: str | None) -> None:
        self.findings, self.closes = Findings(), set[datetime]()
        # Only the ledger can vouch for a restore or a new machine: whatever the journal says of it may be forged.
        self._vouched_for = epoch_on_record if epoch_on_record == identity_of(db).get("epoch") else None
        self._versions: dict[int, int] = {}
        self._last_matched = 0

    def take(self, row: Row) -> None:
        self.findings.entries += 1
        try:
            if row.kind == "round":
                self._take_round(row, ClosedRound.model_validate_json(row.body))
            elif row.body.startswith(A_START):
                self.findings.starts.append(Entry.model_validate_json(row.body))
        except ValueError:
            raise Tampered(f"{row} cannot be read.") from None

    def _take_round(self, row: Row, closed: ClosedRound) -> None:
        record, versions = closed.record, self._versions
        self.closes.add(record.closed_at)
        if record.number > len(versions) + 1:
            raise Tampered(f"Round {len(versions) + 1} is missing or out of order: {str(row).lower()} is in its place.")
        if (record.number, record.version) != (row.round, versions.get(row.round, 0) + 1):
            raise Tampered(f"{row} is out of order: it holds version {record.version} of round {record.number}.")
        versions[row.round], self.findings.rounds = record.version, max(self.findings.rounds, row.round)
        if record.round != dealt_round(closed.round):
            raise Tampered(f"{row} was altered: it disagrees with itself about the cards or the wagers.")
        if record.status == "settled":
            if not _settles_the_same(closed):
                raise Tampered(f"{row} is not what its cards and its stored rules give.")
            self.findings.resettled += 1

    def compare(self, seal: Bookmark, row: Row | None) -> None:
        if row and row.hash.hex() == seal.seal:
            self.findings.seals_matched, self._last_matched = self.findings.seals_matched + 1, row.seq
        elif self._vouched_for not in (None, seal.epoch):
            self.findings.elsewhere.append(seal)
        elif row:
            span = f"entries {self._last_matched + 1} to {seal.seq}"
            raise Tampered(f"Round {seal.round} was rewritten: {span} do not give the hash that was lodged.")
        else:
            raise Tampered(f"Round {seal.round} is missing: its hash was lodged, and the journal ends before it.")


def _settles_the_same(closed: ClosedRound) -> bool:
    try:
        return closed.record.result == closed.round.result == settle(closed.round.rules, closed.record.round)
    except Problem:
        return False
