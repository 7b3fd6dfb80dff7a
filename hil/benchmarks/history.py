"""Years of play in a minute: a stopped table's closed rounds are copied under new numbers.

The copies have the size and the indexes of real rounds, in the journal, the ledger and the pit's archive. Only the last
few are in the journal's hash chain, and the ledger's balances do not include them.
"""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from controller.jackpot import sums
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.schema import LEDGER, as_stored
from controller.journal.chain import rows
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL, STATE, chain, checkpoint_hash, pack
from controller.pit.archive import insert, to_micros
from controller.pit.schema import ARCHIVE
from controller.storage.database import transaction

_MICROS_A_ROUND = 15_000_000  # The pace of six tables, so that a day's report has a pit's work to do.
_WAGERS_A_ROUND = 6
_COPY_WAGERS = (
    "INSERT INTO postings SELECT id + :shift, :at, kind, epoch, NULL, printf('%08d', :offset) || about, body, receipt, "
    "changes FROM postings WHERE id BETWEEN :first AND :last",
    "INSERT INTO transfers SELECT posting + :shift, source, target, micros FROM transfers "
    "WHERE posting BETWEEN :first AND :last",
    "INSERT INTO chain SELECT posting + :shift, printf('%064x', posting + :shift), hash, :at FROM chain "
    "WHERE posting BETWEEN :first AND :last",
)


def journal_bytes(data: Path) -> int:
    with JOURNAL.reading(data) as db:
        return int(db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0])


def grow(data: Path, dealt: int, rounds: int) -> None:
    """Copies a table's first `dealt` rounds until there are about `rounds`."""
    with (
        closing(JOURNAL.open(data)) as db,
        closing(LEDGER.open(data)) as ledger,
        closing(ARCHIVE.open(data)) as archive,
    ):
        for each in (db, ledger, archive):
            each.execute("PRAGMA journal_mode = OFF")
        journal = JournalReader(db)
        if not ((state := journal.recover()) and (identity := journal.identity())):
            return
        last_row = journal.first_close(dealt)
        closed_at = journal.versions(dealt)[0].record.closed_at
        offsets = range(state.round.number - 1, rounds, dealt)
        with transaction(ledger):
            _copy_wagers(ledger, dealt, offsets)
        with transaction(db), transaction(archive):
            for offset in offsets:
                if offset != offsets[-1]:
                    _copy_rounds(db, last_row, offset)
                _copy_filed(archive, dealt, offset, rounds)
            if offsets:
                state.round.number = offsets[-1] + dealt + 1
                (seq, digest) = _chain_a_copy(db, last_row, offsets[-1])
                body = STATE.dump_json(state).decode()
                db.execute("REPLACE INTO checkpoint VALUES (1, ?, ?, ?)", (seq, body, checkpoint_hash(digest, body)))
                known = identity.model_dump(include={"origin", "epoch"})
                where = {"id": 2 * state.round.number + 10**6, "seq": seq, "at": to_micros(closed_at)}
                insert(archive, "filings", table_id="", round=state.round.number - 1, **where, **known)


def _copy_rounds(db: sqlite3.Connection, last_row: int, offset: int) -> None:
    """Copies the journal's rounds once. Messages and their like are copied under kinds that nothing reads."""
    db.execute(
        "INSERT INTO entries SELECT NULL, CASE WHEN kind IN ('event', 'round') THEN kind ELSE upper(kind) END, "
        "round + ?, CASE kind WHEN 'round' THEN hex(randomblob(13)) WHEN 'message' THEN ref END, body, hash "
        "FROM entries WHERE seq <= ? AND kind != 'alert'",
        (offset, last_row),
    )


def _chain_a_copy(db: sqlite3.Connection, last_row: int, offset: int) -> tuple[int, bytes]:
    seq, digest = db.execute("SELECT seq, hash FROM entries ORDER BY seq DESC LIMIT 1").fetchone()
    for row in list(rows(db, "WHERE seq <= ? AND kind IN ('event', 'round') ORDER BY seq", last_row)):
        seq += 1
        digest = chain(digest, row.kind, row.round + offset, None, row.body)
        db.execute(
            "INSERT INTO entries VALUES (?, ?, ?, NULL, ?, ?)",
            (seq, row.kind, row.round + offset, pack(row.body), digest),
        )
    return seq, digest


def _copy_wagers(sql: sqlite3.Connection, dealt: int, offsets: range) -> None:
    ledger = LedgerStore(sql)
    now = datetime.now(UTC)
    earliest = "SELECT id FROM postings WHERE kind = 'wager' ORDER BY id LIMIT ?"
    first, last = sql.execute(f"SELECT min(id), max(id) FROM ({earliest})", [dealt * _WAGERS_A_ROUND]).fetchone()
    for offset in offsets:
        at = as_stored(now - timedelta(microseconds=_MICROS_A_ROUND * (offsets.stop - offset)))
        copy = {"first": first, "last": last, "shift": ledger.head.version + 1 - first, "at": at, "offset": offset}
        for statement in _COPY_WAGERS:
            sql.execute(statement, copy)
        ledger.head.version += last + 1 - first
    ledger.history.hash = ledger.hash_of(ledger.head.version)
    ledger.save_head()
    sums.sum_up(sql)


def _copy_filed(archive: sqlite3.Connection, dealt: int, offset: int, rounds: int) -> None:
    ago = f"{to_micros(datetime.now(UTC))} - {_MICROS_A_ROUND} * ({rounds} - number - {offset})"
    columns = [name for _, name, *_ in archive.execute("PRAGMA table_info(rounds)")]
    rest = ", ".join(columns[columns.index("at") + 1 :])
    archive.execute(
        f"INSERT INTO rounds SELECT -number - {offset}, table_id, origin, number + {offset}, {ago}, {ago}, {rest} "
        f"FROM rounds WHERE number <= {dealt}"
    )
    archive.execute(
        f"INSERT INTO dossiers SELECT -number - {offset}, -number - {offset}, body "
        f"FROM rounds JOIN dossiers ON round_id = rounds.id WHERE number <= {dealt}"
    )
