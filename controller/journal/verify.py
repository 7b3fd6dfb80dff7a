"""Whether a journal is still what was written: its chain, events and results, and the hashes that it lodged."""

import sqlite3
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from controller.game.cards import Card
from controller.game.events import ConfirmFelt, Entry, RulesOffered, Started
from controller.game.results.outcome import as_claimed, dealt_round
from controller.game.round import Round
from controller.game.round.setup import ApprovedRules
from controller.game.rules import Rules
from controller.game.settlement import settle
from controller.game.state import State
from controller.game.step import step
from controller.game.terms import Wager
from controller.journal.chain import Row, Tampered, chained_rows
from controller.journal.reader import A_START, JournalReader
from controller.journal.replay import cards_in
from controller.journal.schema import JOURNAL, ClosedRound
from controller.problem import Problem
from controller.protocol.pit import Bookmark, RoundHashes
from controller.storage.database import REBUILD, Damaged


@dataclass
class Findings:
    """What a sound journal was found to hold.

    `elsewhere` is the rounds that were lodged by an earlier machine, or lost in a restore.
    """

    entries: int = 0
    rounds: int = 0
    resettled: int = 0
    replayed: int = 0
    hashes_matched: int = 0
    elsewhere: list[Bookmark] = field(default_factory=list)
    starts: list[Entry] = field(default_factory=list)
    new_rules: dict[datetime, Rules] = field(default_factory=dict)
    """The server's rule sets that came into force, by when the dealer confirmed the felt for each."""


def verify(folder: Path, hashes: RoundHashes, software: str) -> Findings:
    """Checks a whole journal, and raises Tampered for the first record that is wrong.

    The caller reads the lodged `hashes` first, since a table may deal on meanwhile.
    """
    lodged: dict[int, list[Bookmark]] = {}
    for bookmark in hashes.seals:
        lodged.setdefault(bookmark.seq, []).append(bookmark)
    with JOURNAL.reading(folder) as db:
        walk = _Walk(db, hashes.epoch)
        replay = _Replay(db, software)
        for row in chained_rows(db):
            walk.take(row)
            for bookmark in lodged.pop(row.seq, ()):
                walk.compare(bookmark, row)
            replay.take(row)
        for seq in sorted(lodged):
            for bookmark in lodged[seq]:
                walk.compare(bookmark, None)
    if kept := next((bookmark for bookmark in walk.findings.elsewhere if bookmark.at in walk.closes), None):
        raise Tampered(f"Round {kept.round} was rewritten: it is here, with another hash than the one that was lodged.")
    if replay.finding:
        raise replay.finding
    walk.findings.replayed = replay.rounds
    walk.findings.new_rules = replay.new_rules
    return walk.findings


class _Walk:
    """Checks each closed round by itself: its place in the order, its result, and the hash that was lodged for it."""

    def __init__(self, db: sqlite3.Connection, epoch_on_record: str | None) -> None:
        self.findings = Findings()
        self.closes = set[datetime]()
        # Only the ledger can vouch for a restore or a new machine: whatever the journal says of it may be forged.
        identity = JournalReader(db).identity()
        self._vouched_for = epoch_on_record if identity and epoch_on_record == identity.epoch else None
        self._versions: dict[int, int] = {}
        self._last_matched = 0

    def take(self, row: Row) -> None:
        self.findings.entries += 1
        if row.kind == "round":
            self._take_round(row, row.read(ClosedRound))
        elif row.body.startswith(A_START):
            self.findings.starts.append(row.read(Entry))

    def _take_round(self, row: Row, closed: ClosedRound) -> None:
        record = closed.record
        versions = self._versions
        self.closes.add(record.closed_at)
        if record.number > len(versions) + 1:
            raise Tampered(f"Round {len(versions) + 1} is missing or out of order: {str(row).lower()} is in its place.")
        if (record.number, record.version) != (row.round, versions.get(row.round, 0) + 1):
            raise Tampered(f"{row} is out of order: it holds version {record.version} of round {record.number}.")
        versions[row.round] = record.version
        self.findings.rounds = max(self.findings.rounds, row.round)
        if not _agrees_with_its_round(closed):
            raise Tampered(f"{row} was altered: it disagrees with itself about the cards or the wagers.")
        if record.status == "settled":
            if not _settles_the_same(closed):
                raise Tampered(f"{row} is not what its cards and its stored rules give.")
            self.findings.resettled += 1

    def compare(self, bookmark: Bookmark, row: Row | None) -> None:
        """Holds a lodged hash to the entry of that number, or to None if the journal ends before it."""
        if row and row.hash.hex() == bookmark.seal:
            self.findings.hashes_matched += 1
            self._last_matched = row.seq
        elif self._vouched_for not in (None, bookmark.epoch):
            self.findings.elsewhere.append(bookmark)
        elif row:
            span = f"entries {self._last_matched + 1} to {bookmark.seq}"
            raise Tampered(f"Round {bookmark.round} was rewritten: {span} do not give the hash that was lodged.")
        else:
            raise Tampered(f"Round {bookmark.round} is missing: its hash was lodged, and the journal ends before it.")


class _Replay:
    """Plays the events that this software stored again, and compares each round and the checkpoint with the outcome.

    Another release may have drawn other conclusions from the same events. Of its rounds it asks only that every
    card was read or keyed. Its `finding` waits for the end, since the other checks can name a cause.
    """

    def __init__(self, db: sqlite3.Connection, software: str) -> None:
        self._software = software
        self.rounds = 0
        self.finding: Damaged | None = None
        self.new_rules: dict[datetime, Rules] = {}
        self._offered: ApprovedRules | None = None
        self._state: State | None = None
        self._snapshot: State | None = None
        self._closed: Round | None = None
        self._is_first = True
        self._read = set[Card | None]()
        self._read_before = set[Card | None]()
        try:
            self._checkpoint = JournalReader(db).checkpoint()
        except Damaged as damage:
            self._checkpoint = None
            self.finding = damage

    def take(self, row: Row) -> None:
        if self.finding:
            return
        try:
            if row.kind == "event":
                self._take_event(row.read(Entry))
            elif row.kind == "round":
                self._take_round(row, row.read(ClosedRound).round)
            elif row.kind == "state":
                self._take_snapshot(row, row.read_state())
        except Tampered as finding:
            self.finding = finding
        except (Problem, ValueError):
            self.finding = Tampered(f"{row} cannot have happened where it stands.")
        if self._checkpoint and self._checkpoint[0] == row.seq and self._state not in (None, self._checkpoint[1]):
            self.finding = self.finding or Damaged(f"The journal's checkpoint is not what its events give. {REBUILD}")

    def _take_event(self, entry: Entry) -> None:
        self._read |= cards_in(entry)
        if isinstance(entry.event, RulesOffered):
            self._offered = entry.event.approved
        elif isinstance(entry.event, ConfirmFelt) and self._offered:
            self.new_rules[entry.stamp.at] = self._offered.rules
        elif isinstance(start := entry.event, Started):
            state = self._state or self._snapshot or (State.new(start.setup) if self._is_first else None)
            self._state = state if start.software_fingerprint == self._software else None
            self._is_first = False
        outcome = step(self._state, entry) if self._state else None
        self._snapshot = None
        self._state, self._closed = (outcome.state, outcome.closed) if outcome else (None, None)

    def _take_round(self, row: Row, stored: Round) -> None:
        # A card that is drawn before the close of one round may be the first of the next.
        if set(stored.deal.in_order) - {None, *self._read, *self._read_before}:
            raise Tampered(f"{row} holds a card that was never read or keyed.")
        if self._state and stored != self._closed:
            raise Tampered(f"{row} is not what its events give.")
        if self._state:
            self.rounds += 1
        if stored.version == 1:
            self._read, self._read_before = set(), self._read

    def _take_snapshot(self, row: Row, stored: State) -> None:
        if self._state not in (None, stored):
            raise Tampered(f"{row} is not what the events before it give.")
        self._snapshot = stored


def _agrees_with_its_round(closed: ClosedRound) -> bool:
    """Whether the record has the round's cards and wagers. It may leave open a Play that can have only one amount."""
    recorded = closed.record.round
    dealt = dealt_round(closed.round)
    left_open = {seat.seat for seat in recorded.seats if seat.play is None}
    seats = [
        seat.model_copy(update={"play": closed.round.stakes.of(seat.seat).get(Wager.PLAY)})
        if seat.seat in left_open and not seat.folded
        else seat
        for seat in dealt.seats
    ]
    return recorded == dealt.model_copy(update={"seats": seats})


def _settles_the_same(closed: ClosedRound) -> bool:
    """Whether today's settlement of the record's cards, under the stored rules, is the result that was shown."""
    try:
        again = settle(closed.round.rules, closed.record.round)
    except Problem:
        return False
    return closed.record.result == closed.round.result == as_claimed(closed.round, again)
