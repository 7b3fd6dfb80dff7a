"""The table's end of filing: which of its closed rounds and alerts the archive lacks."""

import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from controller.game.events import Entry
from controller.journal.reader import ClosedRound, JournalReader, RaisedAlert
from controller.journal.schema import JOURNAL
from controller.link.dossier import MOST_MOMENTS, Dossier, Moment
from controller.link.messages import Terms
from controller.link.news import MOST_FILINGS, Answer, Bookmark, Filing, News, PitLink
from controller.pit.history import with_prices
from controller.pit.story import amendment_telling, first_telling
from controller.storage.identity import identity_of

# One dossier is at most about this, and a server takes 256 KiB at once.
_MOST_BYTES = 200_000
_MOST_NOTES = 50
# A longer wait for bets is a table standing empty, and is not playing time.
_LONGEST_BETTING_SECONDS = 180


@dataclass
class Filer:
    """The archive says where it has got to, so a restore at either end mends itself."""

    folder: Path
    table: str
    terms: Terms
    is_behind: bool = True
    _follows: Bookmark | None = None
    _is_sure: bool = False
    _up_to: int | None = None
    _disowned: Bookmark | None = None

    def call(self, link: PitLink, clock: Callable[[], datetime], **more: Any) -> Answer:
        """Blocks. `more` goes into the news."""
        with JOURNAL.reading(self.folder) as db:
            known, after = identity_of(db), self._follows.seq if self._follows else 0
            filings = _enough(_filings(db, known["epoch"], after)) if self._is_sure else []
        news = News(
            table=self.table,
            terms=self.terms,
            at=clock(),
            follows=self._follows,
            filings=filings,
            up_to=filings[-1].bookmark.seq if filings else self._up_to,
            disowned=self._disowned,
            **{name: known.get(name) for name in ("origin", "epoch", "ledger")},
            **more,
        )
        answer = link.tell(news)
        with JOURNAL.reading(self.folder) as db:
            self._find_place(db, answer, news.epoch)
        return answer

    def _find_place(self, db: sqlite3.Connection, answer: Answer, epoch: str) -> None:
        last, sealed = answer.last, answer.last_sealed
        self._is_sure = last is None or last == self._follows or _holds(db, last)
        self._follows, self._up_to = last if self._is_sure else None, last.seq if last else 0
        lacking = last if not self._is_sure else sealed if sealed and not _has_hash(db, sealed) else None
        was_told = self._disowned
        self._disowned = lacking if lacking and lacking.epoch == epoch else None
        if not self._is_sure:
            (newest,) = db.execute("SELECT coalesce(max(seq), 0) FROM entries").fetchone()
            self._up_to = min(self._up_to - 1, newest)
        has_more = db.execute(f"SELECT 1 {_TO_FILE}", (self._up_to,)).fetchone()
        self.is_behind = bool(has_more) or not self._is_sure or self._disowned not in (None, was_told)


_TO_FILE = "FROM entries WHERE seq > ? AND +kind IN ('round', 'alert') ORDER BY seq"


def _holds(db: sqlite3.Connection, bookmark: Bookmark) -> bool:
    own = next(_filings(db, bookmark.epoch, bookmark.seq - 1, whole=False), None)
    return bool(own and (own.bookmark.seq, own.bookmark.at) == (bookmark.seq, bookmark.at))


def _has_hash(db: sqlite3.Connection, bookmark: Bookmark) -> bool:
    query = "SELECT 1 FROM entries WHERE seq = ? AND lower(hex(hash)) = ?"
    return bool(db.execute(query, (bookmark.seq, bookmark.seal)).fetchone())


def _enough(filings: Iterator[Filing]) -> list[Filing]:
    taken, size = list[Filing](), 0
    for filing in islice(filings, MOST_FILINGS):
        if (size := size + len(filing.model_dump_json().encode())) > _MOST_BYTES and taken:
            break
        taken.append(filing)
    return taken


def _filings(db: sqlite3.Connection, epoch: str, after: int, whole: bool = True) -> Iterator[Filing]:
    for seq, kind, number, body, digest in db.execute(f"SELECT seq, kind, round, body, hash {_TO_FILE}", (after,)):
        where = {"epoch": epoch, "seq": seq, "round": number}
        try:
            if kind == "alert":
                alert = RaisedAlert.model_validate_json(body)
                yield Filing(bookmark=Bookmark(**where, at=alert.at), alert=alert.text)
                continue
            closed = ClosedRound.model_validate_json(body)
            dossier, is_secret = _dossier(JournalReader(db), seq, closed) if whole else (None, True)
            seal = None if is_secret else digest.hex()
            yield Filing(bookmark=Bookmark(**where, at=closed.record.closed_at, seal=seal), dossier=dossier)
        except (ValueError, LookupError):
            text = f"Round {number} cannot be read from the journal. Run `uth verify`."
            yield Filing(bookmark=Bookmark(**where, at=datetime.fromisoformat("1970-01-01T00:00Z")), alert=text)


def _dossier(journal: JournalReader, seq: int, closed: ClosedRound) -> tuple[Dossier, bool]:
    """Also whether cards had been read that may begin the next deal. The journal's hash then depends on them."""
    round_ = closed.round
    if round_.version == 1:
        since = journal.first_close(round_.number - 1)
        earlier, entries = journal.last_event(before=since), journal.events_between(since, seq)
        moments = first_telling(round_, earlier, entries)
    else:
        earlier, entries = None, journal.events_between(journal.last_close(before=seq), seq)
        moments = amendment_telling(round_, [entry for _, entry in entries])
    kept, closing = _most_telling(moments), entries[-1][1]
    dossier = Dossier(
        record=with_prices(closed.record, journal).model_copy(update={"notes": round_.notes[-_MOST_NOTES:]}),
        rules=round_.rules,
        seats=round_.setup.seats,
        seconds=_playing_time(closed, earlier or entries[0][1], [entry for _, entry in entries]),
        has_keyed_cards=bool(round_.keyed_places),
        moments=kept,
        moments_left_out=len(moments) - len(kept),
    )
    return dossier, bool(round_.stub or (closing.mark and closing.mark.hold))


def _playing_time(closed: ClosedRound, first: Entry, entries: list[Entry]) -> float:
    lock = next((entry for entry in entries if entry.stamp.at == closed.round.locked_at), entries[-1]).stamp.tick
    return max(0, min(lock - first.stamp.tick, _LONGEST_BETTING_SECONDS) + entries[-1].stamp.tick - lock)


def _most_telling(moments: list[Moment]) -> list[Moment]:
    """A chattering sensor can make thousands. Early chips go first, and streets and cards last."""
    worth = {"chip": 0, "note": 1, "card": 3, "street": 4}
    ranked = sorted(range(len(moments)), key=lambda n: (worth[moments[n].kind] + bool(moments[n].exception), n))
    return [moments[position] for position in sorted(ranked[-MOST_MOMENTS:])]
