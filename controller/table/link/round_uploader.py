"""Sends the pit's archive the closed rounds and alerts that it lacks."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import Any

from controller.game.events import Entry
from controller.game.results.record import AwardRecord
from controller.game.wording import Refusal
from controller.journal.chain import rows
from controller.journal.history import with_prices
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL, ClosedRound, RaisedAlert
from controller.problem import Problem
from controller.protocol.dossier import MOST_MOMENTS, Dossier, Moment
from controller.protocol.jackpot import SharedRules
from controller.protocol.pit import (
    MOST_FILINGS,
    MOST_LOG_ENTRIES,
    UNREADABLE,
    Bookmark,
    Filing,
    LogEntry,
    PitLink,
    PitReply,
    PitUpdate,
    RulesWanted,
    Status,
)
from controller.staff import change_log
from controller.staff.schema import STAFF
from controller.storage.database import Damaged
from controller.table.link.round_timeline import amendment_timeline, round_timeline

# A server takes 256 KiB at once.
_MOST_BYTES, _MOST_BYTES_OF_MOMENTS = 200_000, 140_000
_MOST_NOTES = 50
_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)
# A longer wait, for bets or in a round, is a table standing idle, and is not playing time.
_LONGEST_WAIT_SECONDS = 180


@dataclass
class RoundUploader:
    """Files a journal's rounds and alerts.

    The archive says where it has got to, so a restore at either end mends itself. `disowned` is a filing of this epoch
    that the archive has, and this journal lacks.
    """

    folder: Path
    table: str
    terms: SharedRules
    sends_its_log: bool = False
    is_behind: bool = True
    disowned: Bookmark | None = None
    _follows: Bookmark | None = None
    _is_sure: bool = False
    _up_to: int | None = None
    _log_sent: list[LogEntry] | None = None

    def call(
        self,
        link: PitLink,
        at: datetime,
        status: Status | None = None,
        outcomes: dict[str, str | None] | None = None,
        wants: RulesWanted | None = None,
    ) -> PitReply:
        """Makes one call to the pit, and blocks. If the journal is damaged, the status still goes."""
        update = PitUpdate(
            table=self.table, terms=self.terms, at=at, origin=UNREADABLE, epoch=UNREADABLE, status=status
        )
        try:
            with JOURNAL.reading(self.folder) as db:
                update = self._with_filings(db, update).model_copy(update={"outcomes": outcomes or {}, "wants": wants})
        except Damaged:
            if status:
                link.send(update)
            raise
        self._is_sure = False  # If this call fails, no more dossiers are made until one has been answered.
        log = _own_log(self.folder) if self.sends_its_log else []
        answer = link.send(update if log == self._log_sent else update.model_copy(update={"log": log}))
        self._log_sent = log
        with JOURNAL.reading(self.folder) as db:
            self._find_place(db, answer, update.epoch)
        return answer

    def _with_filings(self, db: sqlite3.Connection, update: PitUpdate) -> PitUpdate:
        journal = JournalReader(db)
        identity = journal.identity()
        after = self._follows.seq if self._follows else 0
        if not identity:
            raise Damaged(f"The journal's identity is missing. {JOURNAL.restore_advice}")
        filings = _enough(_filings(db, identity.epoch, after)) if self._is_sure else []
        changes = {
            **identity.model_dump(include={"origin", "epoch", "ledger"}),
            "status": update.status and update.status.model_copy(update={"has_unsent": journal.count_unsent() > 0}),
            "follows": self._follows,
            "filings": filings,
            "up_to": filings[-1].bookmark.seq if filings else self._up_to,
            "disowned": self.disowned,
        }
        return update.model_copy(update=changes)

    def _find_place(self, db: sqlite3.Connection, answer: PitReply, epoch: str) -> None:
        """Finds in the journal the archive's last filing.

        If that is not there, the next call asks for an earlier one.
        """
        last = answer.last
        sealed = answer.last_sealed
        self._is_sure = last is None or last == self._follows or _holds(db, last)
        self._follows = last if self._is_sure else None
        self._up_to = last.seq if last else 0
        lacking = None
        if not self._is_sure:
            lacking = last
        elif sealed and not _has_hash(db, sealed):
            lacking = sealed
        was_told = self.disowned
        self.disowned = lacking if lacking and lacking.epoch == epoch else None
        if not self._is_sure:
            (newest,) = db.execute("SELECT coalesce(max(seq), 0) FROM entries").fetchone()
            self._up_to = min(self._up_to - 1, newest)
        has_more = db.execute(f"SELECT 1 FROM entries {_TO_FILE}", (self._up_to,)).fetchone()
        self.is_behind = bool(has_more) or not self._is_sure or self.disowned not in (None, was_told)


def _own_log(folder: Path) -> list[LogEntry]:
    """The lockouts and restores in this table's staff log. Its other entries only repeat the server's."""
    with suppress(Problem, ValueError), STAFF.reading(folder) as sql:
        latest = change_log.latest(sql, ("lockout", "restore"), MOST_LOG_ENTRIES)
        return [LogEntry(hash=each.hash, at=datetime.fromisoformat(each.at), text=each.text[:400]) for each in latest]
    return []


_TO_FILE = "WHERE seq > ? AND +kind IN ('round', 'alert') ORDER BY seq"


def _holds(db: sqlite3.Connection, bookmark: Bookmark) -> bool:
    """Whether the journal has the entry that a bookmark names."""
    own = next(_filings(db, bookmark.epoch, bookmark.seq - 1, whole=False), None)
    # An entry that is damaged, or was when it was filed, has no time to compare.
    return bool(
        own
        and own.bookmark.seq == bookmark.seq
        and (own.bookmark.at == bookmark.at or _LONG_AGO in (own.bookmark.at, bookmark.at))
    )


def _has_hash(db: sqlite3.Connection, bookmark: Bookmark) -> bool:
    query = "SELECT 1 FROM entries WHERE seq = ? AND lower(hex(hash)) = ?"
    return bool(db.execute(query, (bookmark.seq, bookmark.seal)).fetchone())


def _enough(filings: Iterator[Filing]) -> list[Filing]:
    """As many filings as one call can carry."""
    taken = list[Filing]()
    size = 0
    for filing in islice(filings, MOST_FILINGS):
        if (size := size + len(filing.model_dump_json().encode())) > _MOST_BYTES and taken:
            break
        taken.append(filing)
    return taken


def _filings(db: sqlite3.Connection, epoch: str, after: int, whole: bool = True) -> Iterator[Filing]:
    for row in rows(db, _TO_FILE, after):
        at = _LONG_AGO
        seal = None
        number = row.round if isinstance(row.round, int) else 0
        content: dict[str, Any]
        try:
            if row.kind == "alert":
                at = (raised := row.read(RaisedAlert)).at
                content = {"alert": raised.text, "phrase": raised.phrase, "kind": raised.kind, "person": raised.person}
            else:
                at = (closed := row.read(ClosedRound)).record.closed_at
                dossier, is_secret = _dossier(JournalReader(db), row.seq, closed) if whole else (None, True)
                content = {"dossier": dossier}
                seal = None if is_secret else row.hash.hex()
        except (Damaged, ValueError, LookupError):
            content = {"alert": str(Refusal.UNREADABLE_ROUND(round=number))}
        mark = Bookmark(epoch=epoch, seq=row.seq, at=at, round=min(abs(number), 2**52), seal=seal)
        yield Filing(bookmark=mark, **content)


def _dossier(journal: JournalReader, seq: int, closed: ClosedRound) -> tuple[Dossier, bool]:
    """A closed round's dossier, and whether its seal must be withheld.

    It must if cards had been read that may begin the next deal, since the journal's hash then depends on them.
    """
    round_ = closed.round
    if round_.version == 1:
        since = journal.first_close(round_.number - 1)
        earlier = journal.last_event(before=since)
        entries = journal.events_between(since, seq)
        moments = round_timeline(round_, earlier, entries)
    else:
        earlier = None
        entries = journal.events_between(journal.last_close(before=seq), seq)
        moments = amendment_timeline(round_, [entry for _, entry in entries])
    kept = _most_useful(moments)
    closing = entries[-1][1]
    awards = [_as_paid(each, round_.awards.worth(each.seat)) for each in with_prices(closed.record, journal).awards]
    dossier = Dossier(
        record=closed.record.model_copy(update={"awards": awards, "notes": round_.notes[-_MOST_NOTES:]}),
        rules=round_.rules,
        seats=round_.setup.seats,
        seconds=_playing_time(closed, earlier or entries[0][1], [entry for _, entry in entries]),
        has_keyed_cards=bool(round_.deal.keyed),
        moments=kept,
        deal=round_.setup.deal,
        procedures=round_.setup.procedures,
        moments_left_out=len(moments) - len(kept),
        is_abandoned=round_.is_from_a_backup,
    )
    return dossier, bool(round_.deal.stub or (closing.mark and closing.mark.hold))


def _as_paid(award: AwardRecord, worth: int | None) -> AwardRecord:
    """An award with an amount, if it has a worth. A pool that was paid with the link down has what was paid."""
    return award.model_copy(update={"amount": worth - award.envy}) if worth and award.amount is None else award


def _playing_time(closed: ClosedRound, first: Entry, entries: list[Entry]) -> float:
    lock = next((entry for entry in entries if entry.stamp.at == closed.round.locked_at), entries[-1]).stamp.tick
    ticks = [entry.stamp.tick for entry in entries if entry.stamp.tick >= lock]
    return sum(max(0, min(end - start, _LONGEST_WAIT_SECONDS)) for start, end in pairwise([first.stamp.tick, *ticks]))


def _most_useful(moments: list[Moment]) -> list[Moment]:
    """The moments that fit in a dossier. A chattering sensor can make thousands.

    Early chips are left out first, and streets and cards last.
    """
    worth = {"chip": 0, "note": 1, "card": 3, "street": 4}
    ranked = sorted(range(len(moments)), key=lambda n: (worth[moments[n].kind] + bool(moments[n].exception), n))
    best = ranked[::-1][:MOST_MOMENTS]
    sizes = accumulate(len(moments[position].model_dump_json().encode()) for position in best)
    return [
        moments[n] for n in sorted(n for n, size in zip(best, sizes, strict=True) if size <= _MOST_BYTES_OF_MOMENTS)
    ]
