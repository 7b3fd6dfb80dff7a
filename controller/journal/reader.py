"""Reading a journal."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from controller.game.events import Entry, Started
from controller.game.position import PRICED
from controller.game.record import Record
from controller.game.state import Round, State
from controller.game.step import step
from controller.game.terms import Award
from controller.journal.packing import unpack
from controller.link.messages import MOST_MESSAGES, Message, Receipt
from controller.validation import Model

STATE = TypeAdapter(State)
A_START = '{"event":{"type":"started"'
_END = 2**62
# SQLite uses a partial index only for a query that repeats its condition.
_OF_KIND = "kind != 'event' AND kind = ?"


class ClosedRound(Model):
    """`record` is what history gives, fixed when the round closed. `round` is what an amendment starts from."""

    record: Record
    round: Round


class RaisedAlert(Model):
    at: datetime
    text: str


@dataclass(frozen=True)
class JournalReader:
    db: sqlite3.Connection

    def events(self, after: int = 0) -> Iterator[Entry]:
        rows = self.db.execute("SELECT body FROM entries WHERE seq > ? AND kind = 'event' ORDER BY seq", (after,))
        return (_entry(body) for (body,) in rows)

    def recover(self) -> State | None:
        """The state, from the checkpoint and the events since."""
        seq, stored = self.db.execute("SELECT seq, state FROM checkpoint").fetchone() or (0, None)
        return replay(self.events(after=seq), STATE.validate_json(stored) if stored else None)

    def events_between(self, after: int, before: int) -> list[tuple[int, Entry]]:
        """Each with the number of its round."""
        query = "SELECT round, body FROM entries WHERE seq > ? AND seq < ? AND kind = 'event' ORDER BY seq"
        return [(number, _entry(body)) for number, body in self.db.execute(query, (after, before))]

    def last_event(self, before: int = _END) -> Entry | None:
        query = "SELECT body FROM entries WHERE seq < ? AND kind = 'event' ORDER BY seq DESC LIMIT 1"
        return next((_entry(body) for (body,) in self.db.execute(query, (before,)).fetchall()), None)

    def table(self) -> str | None:
        """Its id at the last start that can be read."""
        query = "SELECT body FROM entries WHERE substr(body, 1, ?) = ? ORDER BY seq DESC"
        for (body,) in self.db.execute(query, (len(A_START), A_START)):
            with suppress(ValueError):
                if isinstance(start := _entry(body).event, Started):
                    return start.setup.table
        return None

    def last_close(self, before: int) -> int:
        query = "SELECT seq FROM entries WHERE seq < ? AND +kind = 'round' ORDER BY seq DESC LIMIT 1"
        return next((seq for (seq,) in self.db.execute(query, (before,)).fetchall()), 0)

    def closed_numbers(self) -> range:
        (last,) = self.db.execute(f"SELECT max(round) FROM entries WHERE {_OF_KIND}", ("round",)).fetchone()
        return range(1, (last or 0) + 1)

    def versions(self, number: int) -> list[ClosedRound]:
        """Oldest first; the last is in force. Empty for a round that has not closed."""
        return [ClosedRound.model_validate_json(body) for body in self._bodies("round", number)]

    def prices(self, number: int, version: int | None = None) -> dict[tuple[int, Award], int]:
        """What each claim of a round was frozen at, by the latest claim up to that version's close."""
        closes = [seq for (seq,) in self._select("seq", "round", number)]
        until = closes[version - 1] if version else None
        amounts = {each.id: each.amount for each in map(Receipt.model_validate_json, self._bodies("receipt", number))}
        claims: dict[tuple[int, Award], int | None] = {}
        for message in map(Message.model_validate_json, self._bodies("message", number)):
            change, is_answered = message.change, message.id in amounts
            is_news = change.kind == "claim" or (change.kind in PRICED and is_answered)
            if is_news and change.award and (until is None or message.id < until):
                claims[change.seat, change.award] = amounts.get(message.id)
        return {key: amount for key, amount in claims.items() if amount is not None}

    def first_round_opening_with(self, opening: str) -> int | None:
        query = "SELECT round FROM entries INDEXED BY entries_by_ref WHERE ref = ? AND kind = 'round' LIMIT 1"
        return next((number for (number,) in self.db.execute(query, (opening,))), None)

    def unsent(self, most: int = MOST_MESSAGES) -> list[Message]:
        query = "SELECT body FROM entries WHERE seq IN (SELECT seq FROM outbox ORDER BY seq LIMIT ?) ORDER BY seq"
        return [Message.model_validate_json(unpack(body)) for (body,) in self.db.execute(query, (most,))]

    def count_unsent(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM outbox").fetchall()[0][0])

    def earlier_prices(self, messages: list[Message]) -> dict[int, int]:
        """What those claims were frozen at, if they have been answered before."""
        claims = {message.id: message.change.round for message in messages if message.change.kind == "claim"}
        receipts = [
            Receipt.model_validate_json(body) for each in set(claims.values()) for body in self._bodies("receipt", each)
        ]
        return {receipt.id: receipt.amount for receipt in receipts if receipt.id in claims and receipt.amount}

    def newest_message(self, epoch: str) -> int:
        query = "SELECT max(seq) FROM entries INDEXED BY entries_by_ref WHERE ref = ? AND kind = 'message'"
        return self.db.execute(query, (epoch,)).fetchall()[0][0] or 0

    def last_message(self) -> Message | None:
        query = "SELECT body FROM entries INDEXED BY messages WHERE kind = 'message' ORDER BY seq DESC LIMIT 1"
        return next((Message.model_validate_json(unpack(body)) for (body,) in self.db.execute(query).fetchall()), None)

    def has_obeyed(self, order: str) -> bool:
        query = "SELECT 1 FROM entries INDEXED BY entries_by_ref WHERE ref = ? AND kind = 'event'"
        return bool(self.db.execute(query, (order,)).fetchall())

    def first_close(self, number: int) -> int:
        """The entry that holds that round's first version, or 0."""
        return next((seq for (seq,) in self._select("seq", "round", number).fetchall()), 0)

    def _bodies(self, kind: str, number: int) -> list[str]:
        return [unpack(body) for (body,) in self._select("body", kind, number)]

    def _select(self, column: str, kind: str, number: int) -> sqlite3.Cursor:
        return self.db.execute(
            f"SELECT {column} FROM entries WHERE {_OF_KIND} AND round = ? ORDER BY seq", (kind, number)
        )


def _entry(body: str | bytes) -> Entry:
    return Entry.model_validate_json(unpack(body))


def replay(entries: Iterable[Entry], state: State | None = None) -> State | None:
    for entry in entries:
        if state is None and isinstance(entry.event, Started):
            state = State.new(entry.event.setup)
        if state is not None:
            state = step(state, entry).state
    return state
