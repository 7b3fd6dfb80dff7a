"""The ledger's tables. `postings` and `transfers` are append-only and are the truth; the rest follows from them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from pydantic import TypeAdapter

from controller.game.terms import POOLS, Award
from controller.house.currency import Currency
from controller.jackpot import movements
from controller.jackpot.hits import Hit
from controller.jackpot.pools import Pools, Tax
from controller.link.messages import Message, Receipt, Terms, Winner
from controller.problem import Problem
from controller.storage import database, postgres
from controller.storage.database import Store
from controller.storage.sql import Sql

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
LEDGER = Store(
    filename="jackpot.db",
    application_id=0x5554484C,
    migrations=(
        _TABLES + database.append_only("postings") + database.append_only("transfers"),
        _FORMAT_2.format(is_settled=_SETTLED_IN_SQLITE),
    ),
    postgres_migrations=(
        _TABLES + postgres.append_only("postings") + postgres.append_only("transfers"),
        _FORMAT_2.format(is_settled=_SETTLED_IN_POSTGRES),
    ),
)

RECORD = "record"


class Transfer(NamedTuple):
    source: str
    target: str
    micros: int


@dataclass
class Head:
    """`opening` is the pools as the settings file first gave them, and `pools` as supervisors have since set them."""

    ledger: str
    terms: Terms
    currency: Currency
    tax: Tax
    opening: Pools
    pools: Pools
    version: int = 0
    generation: int = 0
    balances: dict[str, int] = field(default_factory=dict)
    winners: list[Winner] = field(default_factory=list)
    exported: dict[str, int] | None = None


@dataclass
class Member:
    """A table on the link. `applied` has the last message of each epoch; all epochs but `epoch` are fenced off."""

    id: str
    key_hash: str | None = None
    epoch: str | None = None
    reconciled: bool = True
    applied: dict[str, int] = field(default_factory=dict)


_HEAD, _MEMBER, _HIT = TypeAdapter(Head), TypeAdapter(Member), TypeAdapter(Hit)


def subject_of(message: Message) -> str:
    """One seat of one round."""
    return f"{message.origin}/{message.change.round}/{message.change.seat}"


class Books:
    """The ledger within one transaction. `move` gathers transfers, `post` enters them, and `close` saves the head."""

    def __init__(self, sql: Sql, opening: Head | None = None) -> None:
        self.sql, self.pending, self.at = sql, list[Transfer](), datetime.now(UTC)
        if row := sql.execute("SELECT body FROM head").fetchone():
            self._stored, self.head = row[0], _HEAD.validate_json(row[0])
        elif opening:
            self._stored, self.head = "", opening
            sql.execute("INSERT INTO head VALUES ('')")
        else:
            raise Problem("The ledger is empty. Start its table, or `uth jackpot serve`, once.")

    def close(self) -> None:
        if (body := _HEAD.dump_json(self.head).decode()) != self._stored:
            self.sql.execute("UPDATE head SET body = ?", [body])

    def balance(self, account: str) -> int:
        return self.head.balances.get(account, 0)

    def move(self, source: str, target: str, micros: int) -> None:
        if micros < 0:
            self.move(target, source, -micros)
        elif micros:
            self.pending.append(Transfer(source, target, micros))
            self.head.balances |= {source: self.balance(source) - micros, target: self.balance(target) + micros}

    def post(self, message: Message, receipt: Receipt) -> None:
        where = (message.epoch, message.id, subject_of(message))
        self._enter(message.change.kind, *where, message.model_dump_json(), receipt.model_dump_json())

    def post_order(self, kind: str, text: str, about: str = RECORD) -> None:
        """Something that a person did, in words."""
        self._enter(kind, None, None, about, text, None)

    def _enter(self, *columns: object) -> None:
        self.head.version += 1
        now = self.at.isoformat(timespec="seconds")
        self.sql.execute("INSERT INTO postings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [self.head.version, now, *columns])
        if self.pending:
            rows = ", ".join(["(?, ?, ?, ?)"] * len(self.pending))
            values = [value for transfer in self.pending for value in (self.head.version, *transfer)]
            self.sql.execute(f"INSERT INTO transfers VALUES {rows}", values)
        self.pending = []
        if self.head.version % movements.POSTINGS_BETWEEN_SUMS == 0:
            movements.sum_up(self.sql)

    def delivery(self, message: Message) -> tuple[Message, Receipt] | None:
        query = "SELECT body, receipt FROM postings WHERE epoch = ? AND message_id = ?"
        row = self.sql.execute(query, [message.epoch, message.id]).fetchone()
        return (Message.model_validate_json(row[0]), Receipt.model_validate_json(row[1])) if row else None

    def latest(self, kind: str, about: str) -> int:
        query = "SELECT coalesce(max(id), 0) FROM postings WHERE about = ? AND kind = ?"
        return int(self.sql.execute(query, [about, kind]).fetchone()[0])

    def transfers_of(self, posting: int) -> list[Transfer]:
        rows = self.sql.execute("SELECT source, target, micros FROM transfers WHERE posting = ?", [posting])
        return [Transfer(*row) for row in rows]

    def orders(self) -> Iterator[tuple[str, str]]:
        yield from self.sql.execute("SELECT at, body FROM postings WHERE epoch IS NULL ORDER BY id")

    def members(self) -> list[Member]:
        return [_MEMBER.validate_json(body) for (body,) in self.sql.execute("SELECT body FROM members ORDER BY id")]

    def member(self, table: str) -> Member | None:
        row = self.sql.execute("SELECT body FROM members WHERE id = ?", [table]).fetchone()
        return _MEMBER.validate_json(row[0]) if row else None

    def save_member(self, member: Member) -> None:
        upsert = "INSERT INTO members VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body"
        self.sql.execute(upsert, [member.id, _MEMBER.dump_json(member).decode()])

    def hits(self) -> list[Hit]:
        return self._hits("1 = 1")

    def open_hits(self) -> list[Hit]:
        return [hit for hit in self._hits("is_open = 1") if hit.owed]

    def pool_hits(self, start: datetime, end: datetime) -> list[Hit]:
        """Those that this ledger entered in that time."""
        entered = "(SELECT at FROM postings WHERE postings.id = hits.id)"
        span = [instant.isoformat(timespec="seconds") for instant in (start, end)]
        return self._hits(f"award IN (?, ?, ?) AND {entered} >= ? AND {entered} < ?", *map(str, POOLS), *span)

    def is_for_the_pit_to_pay(self, hit: Hit) -> bool:
        """What an amended box was paid before counts as paid, while its table has still to pay the rest."""
        return bool(hit.paid and not hit.awaits_its_table) or self.is_stranded(hit)

    def is_stranded(self, hit: Hit) -> bool:
        """Its table has since been restored or replaced."""
        return all(member.epoch != hit.epoch for member in self.members())

    def hit(self, number: int) -> Hit:
        if not (found := self._hits("id = ?", number)):
            raise Problem(f"There is no hit {number}. `uth jackpot hits` lists them.")
        return found[0]

    def standing_hit(self, about: str, since: int) -> Hit | None:
        return next((hit for hit in self._hits("about = ? AND id > ?", about, since)[::-1] if not hit.rejected), None)

    def rejected_hits(self, about: str) -> list[Hit]:
        return [hit for hit in self._hits("about = ?", about) if hit.rejected]

    def first_hit_after(self, award: Award, posting: int) -> Hit | None:
        return next((hit for hit in self._hits("award = ? AND id > ?", award.value, posting) if not hit.rejected), None)

    def save_hit(self, hit: Hit, about: str = "") -> None:
        self.sql.execute(
            "INSERT INTO hits VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET body = excluded.body, is_open = excluded.is_open",
            [hit.id, about, hit.award.value, _HIT.dump_json(hit).decode(), int(bool(hit.owed))],
        )

    def _hits(self, condition: str, *parameters: object) -> list[Hit]:
        rows = self.sql.execute(f"SELECT body FROM hits WHERE {condition} ORDER BY id", parameters)
        return [_HIT.validate_json(body) for (body,) in rows]
