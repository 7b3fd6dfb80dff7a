"""The ledger's tables.

`postings`, `transfers` and `chain` are append-only and are the truth. Each posting is hashed with its transfers and
the hash before it, and keeps in `changes` a copy of the rows that it changed. `head`, `members`, `hits` and
`pool_events` follow from them, and each of their rows has a hash of its own. So does `stakes` follow, whose rows are
checked by the balances that they must give. `sums/` has the tables that reports read.
`resent` keeps messages while the pools are suspended.
"""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from typing import Any, NamedTuple

from controller.protocol.jackpot import Message
from controller.storage import database, postgres
from controller.storage.checksum import checksum
from controller.storage.database import Damaged, Sql, Store

_PAGE = 2000

_TABLES = """
    CREATE TABLE head (body TEXT NOT NULL);
    CREATE TABLE members (id TEXT PRIMARY KEY, body TEXT NOT NULL);
    CREATE TABLE postings (
        id BIGINT PRIMARY KEY,
        at TEXT NOT NULL,
        kind TEXT NOT NULL,
        epoch TEXT,
        message_id BIGINT,
        about TEXT,
        body TEXT NOT NULL,
        receipt TEXT,
        UNIQUE (epoch, message_id)
    );
    CREATE INDEX postings_by_subject ON postings (about, kind);
    CREATE TABLE transfers (
        posting BIGINT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL CHECK (micros > 0)
    );
    CREATE INDEX transfers_by_posting ON transfers (posting);
    CREATE TABLE hits (id BIGINT PRIMARY KEY, about TEXT NOT NULL, award TEXT NOT NULL, body TEXT NOT NULL);
    CREATE INDEX hits_by_subject ON hits (about);
    CREATE INDEX hits_by_award ON hits (award, id);
"""
_FORMAT_2 = """
    CREATE TABLE movements (
        minute TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL,
        PRIMARY KEY (minute, source, target)
    );
    CREATE TABLE movements_through (posting BIGINT NOT NULL);
    INSERT INTO movements_through VALUES (0);
    ALTER TABLE hits ADD COLUMN is_open INTEGER NOT NULL DEFAULT 1;
    CREATE INDEX open_hits ON hits (id) WHERE is_open = 1;
    UPDATE hits SET is_open = 0 WHERE {is_settled}
"""
_SETTLED_IN_SQLITE = "json_extract(body, '$.rejected') OR json_extract(body, '$.amount') = json_extract(body, '$.paid')"
_SETTLED_IN_POSTGRES = "body::json ->> 'rejected' = 'true' OR body::json ->> 'amount' = body::json ->> 'paid'"
# An instance of format 2 that is still running can no longer add a row, and finds nothing new in the head's body.
_FORMAT_3 = """
    ALTER TABLE head ADD COLUMN history TEXT;
    ALTER TABLE head ADD COLUMN hash TEXT;
    ALTER TABLE members ADD COLUMN hash TEXT;
    ALTER TABLE hits ADD COLUMN posting BIGINT;
    ALTER TABLE hits ADD COLUMN hash TEXT;
    DROP INDEX hits_by_award;
    CREATE INDEX hits_by_award ON hits (award, posting);
    ALTER TABLE postings ADD COLUMN changes TEXT;
    CREATE TABLE chain (posting BIGINT PRIMARY KEY, message TEXT UNIQUE, hash TEXT NOT NULL, happened TEXT NOT NULL);
    CREATE INDEX chain_by_time ON chain (happened);
    DELETE FROM movements;
    UPDATE movements_through SET posting = 0;
    CREATE TABLE resent (message TEXT PRIMARY KEY, table_id TEXT NOT NULL, body TEXT NOT NULL, hash TEXT NOT NULL);
    CREATE INDEX resent_by_table ON resent (table_id);
"""
# The column is renamed so that an instance of format 3 that is still running can no longer read the head.
_FORMAT_4 = """
    ALTER TABLE head RENAME COLUMN hash TO checksum;
    CREATE TABLE pool_events (
        id BIGINT PRIMARY KEY,
        place BIGINT NOT NULL,
        is_a_change INTEGER NOT NULL,
        body TEXT NOT NULL,
        hash TEXT NOT NULL
    );
    CREATE INDEX pool_events_in_order ON pool_events (place, is_a_change, id);
    CREATE TABLE longer_movements (
        length INTEGER NOT NULL,
        period TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL,
        PRIMARY KEY (length, period, source, target)
    );
    CREATE TABLE stake_sums (
        quarter TEXT NOT NULL,
        epoch TEXT NOT NULL,
        wagers BIGINT NOT NULL,
        refunds BIGINT NOT NULL,
        staked BIGINT NOT NULL,
        refunded BIGINT NOT NULL,
        reconciled BIGINT NOT NULL,
        to_meters BIGINT NOT NULL,
        to_reserves BIGINT NOT NULL,
        PRIMARY KEY (quarter, epoch)
    );
    CREATE TABLE award_sums (
        hit BIGINT NOT NULL,
        award TEXT NOT NULL,
        happened TEXT NOT NULL,
        table_id TEXT NOT NULL,
        awards BIGINT NOT NULL,
        won BIGINT NOT NULL,
        paid BIGINT NOT NULL,
        recovered BIGINT NOT NULL,
        owed BIGINT NOT NULL,
        house_funded BIGINT NOT NULL,
        PRIMARY KEY (hit, award)
    );
    CREATE INDEX award_sums_by_time ON award_sums (happened);
    CREATE TABLE unsummed_hits (hit BIGINT PRIMARY KEY);
    INSERT INTO unsummed_hits SELECT id FROM hits;
    DELETE FROM movements;
    UPDATE movements_through SET posting = 0;
    CREATE INDEX orders_by_time_given ON chain (happened) WHERE message IS NULL;
    CREATE TABLE stakes (place BIGINT PRIMARY KEY, amount BIGINT NOT NULL)
"""


def as_stored(instant: datetime) -> str:
    """A time as the ledger stores it, which sorts as text."""
    return instant.astimezone(UTC).isoformat(timespec="seconds")


class Transfer(NamedTuple):
    source: str
    target: str
    micros: int


class Posting(NamedTuple):
    """One entry of the ledger, with its transfers.

    A table's message has an `epoch`, and `message` is its digest. The `body` of any other posting is words, and its
    `receipt` may have the same as JSON.
    """

    id: int
    at: str
    kind: str
    epoch: str | None
    message_id: int | None
    about: str
    body: str
    receipt: str | None
    changes: str | None
    message: str | None
    transfers: list[Transfer]

    @property
    def happened(self) -> str:
        """The time under which reports count it.

        A message is dated by its round, since it may reach the ledger on a later day than its chips were taken.
        """
        if not self.epoch:
            return self.at
        message = json.loads(self.body)
        return as_stored(datetime.fromisoformat(message["change"].get("locked_at") or message["at"]))

    def hash_after(self, previous: str | None) -> str:
        return checksum(previous, *self[:-1], sorted(map(checksum, self.transfers)))

    def store(self, sql: Sql, previous: str | None) -> str:
        """Adds this posting to the tables and the chain, and returns its hash."""
        sql.execute("INSERT INTO postings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", self[:9])
        if self.transfers:
            rows = ", ".join(["(?, ?, ?, ?)"] * len(self.transfers))
            values = [value for transfer in self.transfers for value in (self.id, *transfer)]
            sql.execute(f"INSERT INTO transfers VALUES {rows}", values)
        return self.add_to_chain(sql, previous)

    def add_to_chain(self, sql: Sql, previous: str | None) -> str:
        digest = self.hash_after(previous)
        sql.execute("INSERT INTO chain VALUES (?, ?, ?, ?)", [self.id, self.message, digest, self.happened])
        return digest


def postings_between(sql: Sql, first: int, last: int) -> Iterator[tuple[Posting, str | None, str | None]]:
    """The postings with those numbers, each with the hash and the date that the chain has for it. None is checked."""
    for start in range(first, last + 1, _PAGE):
        span = [start, min(last, start + _PAGE - 1)]
        moved = sql.execute("SELECT * FROM transfers WHERE posting BETWEEN ? AND ? ORDER BY posting", span).fetchall()
        transfers = {key: [Transfer(*row[1:]) for row in rows] for key, rows in groupby(moved, lambda row: row[0])}
        query = "SELECT postings.*, message, hash, happened FROM postings LEFT JOIN chain ON posting = id"
        for *columns, digest, happened in sql.execute(f"{query} WHERE id BETWEEN ? AND ? ORDER BY id", span).fetchall():
            yield Posting._make([*columns, transfers.get(columns[0], [])]), digest, happened


def save_row(sql: Sql, table: str, **row: object) -> None:
    """Inserts or replaces a row. Its first column is its key, and its hash covers them all."""
    row["hash"] = checksum(*row.values())
    changes = ", ".join(f"{name} = excluded.{name}" for name in row)
    insert = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    sql.execute(f"{insert} ON CONFLICT ({next(iter(row))}) DO UPDATE SET {changes}", list(row.values()))


def add_stakes_row(sql: Sql, place: int, amount: int) -> None:
    upsert = (
        "INSERT INTO stakes VALUES (?, ?) ON CONFLICT (place) DO UPDATE SET amount = stakes.amount + excluded.amount"
    )
    sql.execute(upsert, [place, amount])


def _add_hashes(sql: Sql) -> None:
    """Gives a ledger of format 2 its hash chain.

    It works on the stored JSON, so that it does the same whatever becomes of the classes.
    """
    try:
        for (body,) in sql.execute("SELECT body FROM head").fetchall():
            _hash_all(sql, body)
    except (ValueError, LookupError, TypeError):
        raise Damaged(f"The ledger is damaged, and cannot be upgraded. {LEDGER.restore_advice}") from None


def _hash_all(sql: Sql, body: str) -> None:
    head = json.loads(body)
    balances = Counter[str]()
    previous = None
    newest = {}
    at = ""
    (last,) = sql.execute("SELECT coalesce(max(id), 0) FROM postings").fetchone()
    for posting, *_ in postings_between(sql, 1, last):
        digest = Message.model_validate_json(posting.body).digest if posting.epoch else None
        previous = posting._replace(message=digest).add_to_chain(sql, previous)
        at = posting.at
        newest[posting.epoch] = digest
        for source, target, micros in posting.transfers:
            balances.update({source: -micros, target: micros})
    is_sound = head["version"] == last and Counter(head["balances"]) == balances
    history = {"epoch": head["ledger"], "position": last}
    rows = {"head": head, "history": history, "members": _hash_members(sql, newest), "hits": _hash_hits(sql)}
    upgrade = Posting(last + 1, at, "upgrade", None, None, "state", "", None, json.dumps(rows), None, [])
    stored = [json.dumps(head | {"version": last + 1}, separators=(",", ":"), ensure_ascii=False)]
    stored.append(json.dumps(history | {"hash": upgrade.store(sql, previous)}))
    # Balances that the entries do not give are left without a hash, for `uth rebuild`.
    sql.execute("UPDATE head SET body = ?, history = ?, hash = ?", [*stored, checksum(*stored) if is_sound else None])


def _hash_members(sql: Sql, newest: dict[str | None, str | None]) -> list[dict[str, Any]]:
    members = [json.loads(body) for (body,) in sql.execute("SELECT body FROM members ORDER BY id").fetchall()]
    for member in members:
        member["newest"] = {epoch: newest[epoch] for epoch in member["applied"] if epoch in newest}
        save_row(sql, "members", id=member["id"], body=json.dumps(member))
    return members


def _hash_hits(sql: Sql) -> list[dict[str, Any]]:
    query = "SELECT about, body, message, is_open FROM hits JOIN chain ON chain.posting = hits.id ORDER BY id"
    hits = []
    for about, body, claim, is_open in sql.execute(query).fetchall():
        hit = json.loads(body)
        hits.append(hit := hit | {"uid": claim[:16], "posting": hit["id"], "about": about})
        keys = {"id": hit["id"], "about": about, "award": hit["award"], "is_open": is_open, "posting": hit["id"]}
        save_row(sql, "hits", **keys, body=json.dumps(hit))
    return hits


LEDGER: Store = Store(
    name="ledger",
    filename="jackpot.db",
    application_id=0x5554484C,
    migrations=(
        _TABLES + database.append_only("postings") + database.append_only("transfers"),
        _FORMAT_2.format(is_settled=_SETTLED_IN_SQLITE),
        _FORMAT_3 + database.append_only("chain"),
        _FORMAT_4 + " WITHOUT ROWID",
    ),
    postgres_migrations=(
        _TABLES + postgres.append_only("postings") + postgres.append_only("transfers"),
        _FORMAT_2.format(is_settled=_SETTLED_IN_POSTGRES),
        _FORMAT_3 + postgres.append_only("chain"),
        _FORMAT_4,
    ),
    conversions={3: _add_hashes},
)
