"""The ledger within one transaction. Whatever is read is checked, and raises Damaged if it has changed."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime

from pydantic import BaseModel, TypeAdapter

from controller.formats import ledger as formats
from controller.game.money import MICRO
from controller.game.results.jackpot_changes import JackpotChange
from controller.game.terms import MAX_SEATS
from controller.jackpot import checked_rows, sums
from controller.jackpot.accounts import meter
from controller.jackpot.checked_rows import select_hits
from controller.jackpot.hits import Hit
from controller.jackpot.pool_history import Awards
from controller.jackpot.records import (
    EARLIER_ROUNDS,
    OPENING,
    Changes,
    Head,
    History,
    Incoming,
    LinkedTable,
    PlacedEvent,
)
from controller.jackpot.schema import LEDGER, Posting, Transfer, add_stakes_row, as_stored, postings_between, save_row
from controller.problem import Problem
from controller.protocol.jackpot import Message, Receipt
from controller.storage.checksum import checksum
from controller.storage.database import REBUILD, Damaged, Sql
from controller.storage.site import Site
from controller.storage.sql import Database
from controller.validation import ModelT

RECORD, ALERT, STATE, DAY_ALONE = "record", "alert", "state", "day_alone"

CHANGES = TypeAdapter(Changes)
_HEAD = TypeAdapter(Head)
_HISTORY = TypeAdapter(History)
_MEMBER = TypeAdapter(LinkedTable)
_INCOMING = TypeAdapter(Incoming)
_POOL_EVENT = TypeAdapter(PlacedEvent)


def subject_of(origin: str, change: JackpotChange) -> str:
    """The name under which the ledger keeps one seat of one round."""
    return f"{formats.round_key(origin, change.round, change.round_id)}/{change.seat}"


def subjects_of(key: str) -> dict[int, str]:
    """The subject of each seat of the round with that key."""
    return {seat: f"{key}/{seat}" for seat in range(1, MAX_SEATS + 1)}


def changes_in(posting: Posting) -> Changes:
    return CHANGES.validate_json(posting.changes or "{}")


def damaged_posting(number: int) -> Damaged:
    return Damaged(f"Posting {number} of the ledger is damaged or missing. {LEDGER.restore_advice}")


def damaged_pools() -> Damaged:
    return Damaged(f"The history of the ledger's pools is damaged. {REBUILD}")


@contextmanager
def open_ledger(database: Database, opening: Head | None = None, at: datetime | None = None) -> Iterator["LedgerStore"]:
    """Opens the ledger for one transaction. A new one begins with `opening`."""
    if not (opening or database.exists()):
        raise Problem(f"{database} holds no jackpot ledger. Check the path.")
    with database.writing() as sql:
        is_new = opening and not sql.execute("SELECT 1 FROM head UNION ALL SELECT 1 FROM postings LIMIT 1").fetchone()
        yield (ledger := LedgerStore(sql, (opening, History(opening.ledger)) if opening and is_new else None, at))
        ledger.close()


@contextmanager
def writing_ledger(site: Site, at: datetime | None = None) -> Iterator["LedgerStore"]:
    with closing(site.database(LEDGER)) as database, open_ledger(database, at=at) as ledger:
        yield ledger


@contextmanager
def reading_ledger(site: Site) -> Iterator["LedgerStore"]:
    with site.reading(LEDGER) as sql:
        yield LedgerStore(sql)


class LedgerStore:
    """The ledger's rows, and the way to add to them.

    `move` gathers transfers, `post` enters them, and `close` saves the head. `given` stands in for a stored head. While
    it `is_rebooking`, a hit that looks owed may have been paid by an order that was lost.
    """

    is_rebooking = False

    def __init__(self, sql: Sql, given: tuple[Head, History] | None = None, at: datetime | None = None) -> None:
        self.sql = sql
        self.at = at or datetime.now(UTC)
        self.head, self.history = given or self._stored_head()
        self._stored_version = None if given else self.head.version
        self._posted_settings = None if given else self._settings()
        self._transfers = list[Transfer]()
        self._members = dict[str, LinkedTable]()
        self._hits = dict[int, Hit]()
        self._unwritten: dict[str, LinkedTable] = {}
        self._pool_events: dict[int, PlacedEvent] = {}
        self._stakes: tuple[int, int | None] = (0, None)
        self._unwritten_stakes = Counter[int]()
        # Every wager asks for these, and a query to PostgreSQL costs a round trip.
        self._last_event_place: int | None = None
        self.places_of_wagers: dict[str, int | None] = {}

    def close(self) -> None:
        """Enters any change that no posting has yet, and saves the head."""
        has_rows = self._transfers or self._members or self._hits or self._pool_events
        if has_rows or self._settings() != self._posted_settings:
            self.post_order(STATE, "", about=STATE)
        self._write_members()
        self._write_stakes()
        if self.head.version != self._stored_version:
            self.save_head()

    def save_head(self) -> None:
        row = [_HEAD.dump_json(self.head).decode(), _HISTORY.dump_json(self.history).decode()]
        row.append(checksum(*row))
        if not self.sql.execute("UPDATE head SET body = ?, history = ?, checksum = ?", row).rowcount:
            self.sql.execute("INSERT INTO head VALUES (?, ?, ?)", row)

    def balance(self, account: str) -> int:
        return self.head.balances.get(account, 0)

    @property
    def meters(self) -> dict[str, int]:
        """Each pool's meter, in whole minor units."""
        return {pool: self.balance(meter(pool)) // MICRO for pool in self.head.pools}

    def move(self, source: str, target: str, micros: int) -> None:
        """Moves millionths of a minor unit between two accounts, as part of the next posting."""
        if micros < 0:
            self.move(target, source, -micros)
        elif micros:
            self._transfers.append(Transfer(source, target, micros))
            self.head.balances |= {source: self.balance(source) - micros, target: self.balance(target) + micros}

    def post(self, kind: str, message: Message, receipt: Receipt) -> None:
        """Enters a table's message, with its receipt and the transfers that it caused."""
        bodies = message.model_dump_json(exclude_defaults=True), receipt.model_dump_json(exclude_defaults=True)
        # Two copies of one journal repeat each other's ids, so a chained message is known by its digest alone.
        query = "SELECT 1 FROM postings WHERE epoch = ? AND message_id = ?"
        is_named_by_id = not (message.previous or self.sql.execute(query, [message.epoch, message.id]).fetchone())
        message_id = message.id if is_named_by_id else None
        self._enter(
            kind, message.epoch, message_id, subject_of(message.origin, message.change), *bodies, message.digest
        )

    def post_order(self, kind: str, text: str, about: str = RECORD, facts: BaseModel | None = None) -> None:
        """Enters in words something that a person did, or should know. `entries` reads its `facts` back."""
        self._enter(kind, None, None, about, text, facts.model_dump_json() if facts else None, None)

    def entries(self, kind: str, about: str, model: type[ModelT]) -> list[ModelT]:
        """The facts of every order of that kind about one subject, oldest first."""
        query = "SELECT id FROM postings WHERE about = ? AND kind = ? ORDER BY id"
        numbers = self.sql.execute(query, [about, kind]).fetchall()
        return [model.model_validate_json(self.posting(number).receipt or "") for (number,) in numbers]

    def orders_about(self, about: str) -> list[Posting]:
        """Every order about one subject, oldest first."""
        numbers = self.sql.execute("SELECT id FROM postings WHERE about = ? ORDER BY id", [about]).fetchall()
        return [self.posting(number) for (number,) in numbers]

    def alert(self, headline: str, detail: str) -> None:
        """Raises an alert, which stays on the console until it is acknowledged."""
        self.post_order(ALERT, f"{headline}\n{detail}", about=ALERT)

    def posting(self, number: int) -> Posting:
        """One posting, checked against the chain."""
        for posting, digest, _ in postings_between(self.sql, number, number):
            if posting.hash_after(self.hash_of(number - 1)) == digest:
                return posting
        raise damaged_posting(number)

    def hash_of(self, posting: int) -> str | None:
        row = self.sql.execute("SELECT hash FROM chain WHERE posting = ?", [posting]).fetchone()
        return row[0] if row else None

    def receipt_of(self, digest: str) -> Receipt | None:
        """The receipt that a message got, or None if it has not been booked."""
        if not (row := self.sql.execute("SELECT posting FROM chain WHERE message = ?", [digest]).fetchone()):
            return None
        if (posting := self.posting(row[0])).message != digest:
            raise damaged_posting(row[0])
        return Receipt.model_validate_json(posting.receipt or "")

    def latest(self, kind: str, about: str) -> int:
        """The number of the last posting of that kind about one subject, or 0."""
        query = "SELECT max(id) FROM postings WHERE about = ? AND kind = ?"
        (number,) = self.sql.execute(query, [about, kind]).fetchone()
        return self.posting(number).id if number else 0

    def first_wager_of(self, round_key: str) -> int:
        """The number of the posting of a round's first wager, or 0."""
        subjects = subjects_of(round_key).values()
        query = f"SELECT id FROM postings WHERE about IN ({', '.join('?' * len(subjects))}) AND kind = ?"
        return min((number for (number,) in self.sql.execute(query, [*subjects, "wager"]).fetchall()), default=0)

    def last_moved_money_at(self) -> datetime | None:
        (number,) = self.sql.execute("SELECT max(posting) FROM transfers").fetchone()
        return datetime.fromisoformat(self.posting(number).at) if number else None

    def members(self) -> list[LinkedTable]:
        self._write_members()
        return checked_rows.select(self.sql, _MEMBER, "members", "id, body", "ORDER BY id")

    def member(self, table: str) -> LinkedTable | None:
        self._write_members()
        return next(iter(checked_rows.select(self.sql, _MEMBER, "members", "id, body", "WHERE id = ?", table)), None)

    def save_member(self, member: LinkedTable) -> None:
        """Notes a table's changed row. It is written once for a whole batch of messages."""
        self._members[member.id] = self._unwritten[member.id] = member

    def hits(self) -> list[Hit]:
        return select_hits(self.sql, "1 = 1")

    def has_hit(self, number: int) -> bool:
        return bool(select_hits(self.sql, "id = ?", number))

    def hit(self, number: int) -> Hit:
        if not (found := select_hits(self.sql, "id = ?", number)):
            raise Problem(f"There is no hit {number}. `uth jackpot hits` lists them.")
        return found[0]

    def hits_of(self, about: str, epoch: str) -> list[Hit]:
        """One box's hits, oldest first."""
        hits = self.hits_about([about])
        if not hits and self.latest("claim", about):
            raise Damaged(f"The ledger's list of hits is damaged. {REBUILD}")
        if not hits or formats.is_an_id(hits[0].round_key):
            return hits
        return formats.hits_of_the_latest_round(hits, self.latest("wager", about), epoch)

    def hits_about(self, subjects: Collection[str]) -> list[Hit]:
        return select_hits(self.sql, f"about IN ({', '.join('?' * len(subjects))})", *subjects)

    def hits_on(self, pool: str, after_posting: int) -> list[Hit]:
        """The hits on a pool since that posting, but for those that were rejected."""
        later = select_hits(self.sql, "award = ? AND posting > ?", str(pool), after_posting)
        return [hit for hit in later if hit.part and not hit.rejected]

    def save_hit(self, hit: Hit) -> None:
        self._hits[hit.id] = hit
        found_by = str(hit.part.pool if hit.part else hit.award)
        keys = {"id": hit.id, "about": hit.about, "award": found_by, "is_open": int(bool(hit.owed or hit.to_recover))}
        save_row(self.sql, "hits", **keys, posting=hit.posting, body=checked_rows.HIT.dump_json(hit).decode())
        sums.awards.note_a_change(self.sql, hit.id)

    def pool_event(self, number: int) -> PlacedEvent | None:
        return next(iter(self._select_pool_events("id = ?", number)), None)

    def next_pool_event_id(self) -> int:
        (last,) = self.sql.execute("SELECT max(id) FROM pool_events").fetchone()
        return max(int(last or 0), EARLIER_ROUNDS) + 1

    def awards_event(self, number: int) -> tuple[PlacedEvent, Awards]:
        """The event that a hit names, and its awards."""
        if (placed := self.pool_event(number)) and isinstance(placed.event, Awards):
            return placed, placed.event
        raise damaged_pools()

    def pool_events_after(self, start: PlacedEvent) -> list[PlacedEvent]:
        """In order, the events after the opening, or after the last at its place."""
        return self._select_pool_events("id != ? AND place > ?", OPENING, -1 if start.id == OPENING else start.place)

    def last_pool_event_before(self, place: int) -> PlacedEvent | None:
        last = "SELECT id FROM pool_events WHERE place < ? ORDER BY place DESC, is_a_change DESC, id DESC LIMIT 1"
        return next(iter(self._select_pool_events(f"id = ({last})", place)), None)

    def pool_changes(self) -> list[PlacedEvent]:
        """In order, every event that is not a round's awards."""
        return self._select_pool_events("is_a_change = 1")

    def last_event_place(self) -> int:
        if self._last_event_place is None:
            self._last_event_place = int(self.sql.execute("SELECT max(place) FROM pool_events").fetchone()[0] or 0)
        return self._last_event_place

    def save_pool_event(self, placed: PlacedEvent) -> None:
        self._pool_events[placed.id] = placed
        self._last_event_place = None
        order = {"place": placed.place, "is_a_change": int(not isinstance(placed.event, Awards))}
        save_row(self.sql, "pool_events", id=placed.id, **order, body=_POOL_EVENT.dump_json(placed).decode())

    def stakes_between(self, after: int, through: int) -> int:
        self._write_stakes()
        query = "SELECT coalesce(sum(amount), 0) FROM stakes WHERE place > ? AND place <= ?"
        return int(self.sql.execute(query, [after, through]).fetchone()[0])

    def add_stakes(self, place: int, amount: int) -> None:
        """Adds to the stakes at a place, as part of the next posting. The row is written once for a whole batch."""
        self._stakes = (amount, place)
        self._unwritten_stakes[place] += amount

    def resent(self, table: str | None = None) -> list[Incoming]:
        """The messages that are kept until the pools reopen, from one table or from all."""
        clause = "WHERE table_id = coalesce(?, table_id)"
        return checked_rows.select(self.sql, _INCOMING, "resent", "message, table_id, body", clause, table)

    def is_resent(self, digest: str) -> bool:
        return bool(
            checked_rows.select(self.sql, _INCOMING, "resent", "message, table_id, body", "WHERE message = ?", digest)
        )

    def save_resent(self, incoming: Incoming) -> None:
        body = _INCOMING.dump_json(incoming, exclude_defaults=True).decode()
        save_row(self.sql, "resent", message=incoming.message.digest, table_id=incoming.table, body=body)

    def _write_members(self) -> None:
        for member in self._unwritten.values():
            save_row(self.sql, "members", id=member.id, body=_MEMBER.dump_json(member).decode())
        self._unwritten = {}

    def _write_stakes(self) -> None:
        for place, amount in self._unwritten_stakes.items():
            add_stakes_row(self.sql, place, amount)
        self._unwritten_stakes.clear()

    def _stored_head(self) -> tuple[Head, History]:
        rows = self.sql.execute(
            "SELECT body, history, checksum, posting, tip.hash FROM head "
            "LEFT JOIN (SELECT posting, hash FROM chain ORDER BY posting DESC LIMIT 1) AS tip ON 1 = 1"
        ).fetchall()
        if not (rows or self.sql.execute("SELECT 1 FROM chain LIMIT 1").fetchone()):
            raise Problem("The ledger is empty. Start its table, or `uth jackpot serve`, once.")
        if len(rows) == 1 and checksum(*rows[0][:2]) == rows[0][2]:
            head = _HEAD.validate_json(rows[0][0])
            history = _HISTORY.validate_json(rows[0][1])
            if rows[0][3:] == (head.version, history.hash):
                return head, history
        raise Damaged(f"The ledger's balances are damaged. {REBUILD}")

    def _settings(self) -> bytes:
        """All of the head that cannot be added up again from the postings, as bytes to compare."""
        head = _HEAD.dump_json(self.head, exclude={"version", "balances", "winners"})
        return head + _HISTORY.dump_json(self.history, exclude={"hash", "position"})

    def _enter(
        self,
        kind: str,
        epoch: str | None,
        message_id: int | None,
        about: str,
        body: str,
        receipt: str | None,
        message: str | None,
    ) -> None:
        self.head.version += 1
        changes = Changes(None, None, [*self._members.values()], [*self._hits.values()])
        settings = self._settings()
        changes.pool_events = [*self._pool_events.values()]
        (changes.stakes, changes.stakes_at) = self._stakes
        if settings != self._posted_settings:
            changes.head = self.head
            changes.history = self.history
        columns = (kind, epoch, message_id, about, body, receipt, CHANGES.dump_json(changes).decode(), message)
        posting = Posting(self.head.version, as_stored(self.at), *columns, self._transfers)
        self.history.hash = posting.store(self.sql, self.history.hash)
        self._transfers = []
        self._members = {}
        self._hits = {}
        self._posted_settings = settings
        self._pool_events = {}
        self._stakes = (0, None)
        if self.head.version % sums.POSTINGS_BETWEEN_SUMS == 0:
            sums.sum_up(self.sql)

    def _select_pool_events(self, condition: str, *parameters: object) -> list[PlacedEvent]:
        clause = f"WHERE {condition} ORDER BY place, is_a_change, id"
        return checked_rows.select(
            self.sql, _POOL_EVENT, "pool_events", "id, place, is_a_change, body", clause, *parameters
        )
