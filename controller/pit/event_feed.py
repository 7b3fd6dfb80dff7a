"""Closed rounds, hits, holds, calls and alerts as CloudEvents, for the casino's other systems.

Nothing is stored for it. It merges the archive's filings with the ledger's postings, and a cursor is a place in each.
"""

import heapq
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import quote

from controller.formats.archive import hash_so_far
from controller.game.results.correction import as_settled
from controller.game.wording import Alerted, Phrase
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import ALERT, LedgerStore, changes_in, reading_ledger
from controller.jackpot.schema import Posting
from controller.pit.archive import from_micros, undamaged, unpack
from controller.pit.filed_rounds import as_played
from controller.pit.pit import Pit
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.protocol.dossier import Dossier
from controller.storage.checksum import checksum
from controller.storage.database import Sql

PAGE = 200
NOW = "now"
_ALL_EVENTS = 10**9 - 1
_TYPES = {"alert": "alert.raised", "call": "call.raised", "hold": "hold.raised", "cleared": "alert.cleared"}
_OF_A_RECORD = {
    "id", "number", "version", "status", "table", "mode", "rules", "currency", "decimals", "dealt_by", "locked_at",
    "closed_at", "players", "awards", "large_wins",
}  # fmt: skip

Event = dict[str, Any]


class _Place(NamedTuple):
    """A reader's place in one store.

    So many `events` of that row have been read. Its `mark` shows whether a restore has changed any up to it.
    """

    row: int = 0
    events: int = 0
    mark: str = "0"

    def __str__(self) -> str:
        return f"{self.row}-{self.events}-{self.mark}"


class _Found(NamedTuple):
    at: datetime
    store: int
    place: _Place
    event: Event


def events_after(pit: Pit, cursor: str | None, table: str | None) -> tuple[list[Event], str]:
    """One page, and the cursor after it. A store whose place has gone is read again from its start."""
    with pit.site.reading(ARCHIVE) as archive, reading_ledger(pit.site) as ledger:
        places = _places(cursor, archive, ledger)
        merged = heapq.merge(
            _filed(archive, places[0], table), _posted(ledger, places[1], table), key=lambda each: each.at
        )
        events = []
        for found in islice(merged, PAGE):
            places[found.store] = found.place
            events.append(found.event | {"cursor": ".".join(map(str, places))})
        if len(events) < PAGE:
            # The next call then starts after whatever this one passed over, such as other tables' events.
            places = _places(NOW, archive, ledger)
    return events, ".".join(map(str, places))


def _places(cursor: str | None, archive: Sql, ledger: LedgerStore) -> list[_Place]:
    def mark_of(store: int, row: int) -> str:
        if store:
            return (ledger.hash_of(row) or "")[:8]
        filing = archive.execute("SELECT so_far, origin, seq, at FROM filings WHERE id = ?", [row]).fetchone()
        return hash_so_far(*filing)[:8] if filing else "0"

    if cursor == NOW:
        ends = archive.execute("SELECT coalesce(max(id), 0) FROM filings").fetchone()[0], ledger.head.version
        return [_Place(row, _ALL_EVENTS, mark_of(store, row)) for store, row in enumerate(ends)]
    if not cursor:
        return [_Place(), _Place()]
    if not (parts := re.fullmatch(r"\.".join([r"([0-9]{1,15})-([0-9]{1,9})-([0-9a-f]{1,8})"] * 2), cursor)):
        raise Problem(f"after: give the cursor of an event, or {NOW}.")
    given = [_Place(int(parts[first]), int(parts[first + 1]), parts[first + 2]) for first in (1, 4)]
    return [place if place.mark == mark_of(store, place.row) else _Place() for store, place in enumerate(given)]


def _event(name: str, table: str | None, kind: str, at: datetime, data: object) -> Event:
    return {
        "specversion": "1.0",
        "id": name,
        "source": f"/uth/tables/{quote(table, safe='')}" if table else "/uth/ledger",
        "type": f"uth.{kind}.v1",
        "time": at.astimezone(UTC).isoformat(),
        "datacontenttype": "application/json",
        "data": data,
    }


def _filed(sql: Sql, after: _Place, table: str | None) -> Iterator[_Found]:
    query = (
        "SELECT id, so_far, filings.table_id, filings.origin, seq, filings.at, filings.round, "
        "body, kind, text, phrase, person "
        "FROM filings LEFT JOIN dossiers USING (id) LEFT JOIN alerts ON subject = 'alert/' || id "
        "WHERE id > ? AND filings.table_id = coalesce(?, filings.table_id) AND (body IS NOT NULL OR kind != 'note') "
        f"ORDER BY id LIMIT {PAGE}"
    )
    for row, so_far, own, origin, seq, at, number, body, *alert in sql.execute(query, [after.row, table]).fetchall():
        name = checksum(origin, seq, at)
        when = from_micros(at)
        if body:
            kind = "round.closed"
            data = _as_shown(unpack(body))
        else:
            kind, said = _of_an_alert(*alert)
            data = {"table": own, "round": number, **said}
        yield _Found(
            when, 0, _Place(row, 1, hash_so_far(so_far, origin, seq, at)[:8]), _event(name, own, kind, when, data)
        )


def _as_shown(dossier: Dossier) -> dict[str, Any]:
    """A round with no burn and no mucked card.

    A void one may never have been turned over, so it has no cards at all.
    """
    record = dossier.record
    shown = as_settled(as_played(dossier))
    dealt = shown.dealt.model_dump(mode="json")
    result = shown.result and shown.result.model_dump(mode="json")
    if record.status == "void":
        dealt |= {"board": "?? ?? ?? ?? ??", "dealer": "?? ??"}
        dealt["seats"] = [each | {"cards": "?? ??"} for each in dealt["seats"]]
        dealt.pop("extra", None)
    return record.model_dump(mode="json", include=_OF_A_RECORD) | {"round": dealt, "result": result}


def _of_an_alert(kind: str, text: str, phrase: str | None, person: str) -> tuple[str, dict[str, Any]]:
    if kind == "hold":
        return _TYPES[kind], {"hold": text}
    with undamaged():
        code = Phrase.model_validate_json(phrase).code if phrase else None
        is_a_call = kind == "cleared" and code == Alerted.CALL().code
        return "call.cleared" if is_a_call else _TYPES[kind], {"text": text, "code": code, "by": person or None}


def _posted(ledger: LedgerStore, after: _Place, table: str | None) -> Iterator[_Found]:
    query = f"SELECT id FROM postings WHERE id > ? AND (kind = ? OR changes LIKE ?) ORDER BY id LIMIT {PAGE}"
    last = after.row - 1
    while numbers := ledger.sql.execute(query, [last, ALERT, '%"uid"%']).fetchall():
        for (last,) in numbers:
            posting = ledger.posting(last)
            mark = (ledger.hash_of(last) or "")[:8]
            at = datetime.fromisoformat(posting.at)
            for count, (own, kind, data) in enumerate(_of_a_posting(posting), start=1):
                if (last, count) > after[:2] and table in (None, own):
                    name = checksum(data) if own else checksum(ledger.hash_of(last))
                    yield _Found(at, 1, _Place(last, count, mark), _event(name, own, kind, at, data))


def _of_a_posting(posting: Posting) -> Iterator[tuple[str | None, str, dict[str, Any]]]:
    if posting.kind == ALERT:
        yield None, _TYPES["alert"], {"text": posting.body.replace("\n", ". ")}
    for hit in changes_in(posting).hits:
        yield hit.table, f"hit.{hit.status}", _of_a_hit(hit)


def _of_a_hit(hit: Hit) -> dict[str, Any]:
    where = {"id": hit.uid, "number": hit.id, "table": hit.table, "round": hit.round, "seat": hit.seat}
    money = {"amount": hit.amount, "paid": hit.paid, "owed": hit.owed, "recovered": hit.recovered}
    signers = [signer.model_dump(mode="json") for signer in hit.signers]
    return where | {"award": str(hit.award), "status": hit.status, **money, "signers": signers}
