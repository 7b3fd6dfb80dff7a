"""Reading a journal. Whatever is read is checked, and raises Damaged if it has changed."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise

from controller.formats import journal as formats
from controller.formats import journal_tables
from controller.formats import ledger as ledger_formats
from controller.game.cards import Card
from controller.game.events import Entry, Started
from controller.game.results.jackpot_changes import PRICED, JackpotChange
from controller.game.round import Round
from controller.game.state import State
from controller.house.fingerprints import software_fingerprint
from controller.journal.chain import Row, Tampered, first_row, rows
from controller.journal.replay import cards_in, replay, take_up
from controller.journal.schema import NO_ROUND, STATE, ClosedRound, Delivery, JournalIdentity, checkpoint_hash
from controller.protocol.jackpot import MOST_MESSAGES, Message, MessageName, Receipt
from controller.storage.database import REBUILD, Damaged

A_START = '{"event":{"type":"started"'
_END = 2**62
_MESSAGES = "INDEXED BY messages WHERE kind = 'message' AND seq > ?"


def _of_kind(kind: str) -> str:
    """The clause for entries of one kind.

    SQLite uses a partial index only for a query that repeats its condition, and would plan the query again at each
    call if the kind were a parameter.
    """
    return f"WHERE kind != 'event' AND kind = '{kind}'"


@dataclass(frozen=True)
class JournalReader:
    """The questions that can be asked of a journal, on one connection."""

    db: sqlite3.Connection

    def events(self, after: int = 0) -> Iterator[Entry]:
        checked = map(Row.checked, rows(self.db, "WHERE seq > ? ORDER BY seq", after))
        return (row.read(Entry) for row in checked if row.kind == "event")

    def recover(self) -> State | None:
        """The state, from the checkpoint and the events since. None for a journal with no events."""
        seq, state = self.checkpoint() or self.last_snapshot()
        is_another_releases = False
        for entry, closed in self._events_and_closes(after=seq):
            if state is None and isinstance(entry.event, Started):
                state = State.new(entry.event.setup)
            if state:
                state = replay(state, entry, closed)
                is_another_releases = state.software != software_fingerprint()
        if state and is_another_releases:
            return take_up(state, self._changes_sent_of(state.round))
        return state

    def _events_and_closes(self, after: int) -> Iterator[tuple[Entry, Round | None]]:
        """Each event after that entry, with the round that it closed."""
        checked = map(Row.checked, rows(self.db, "WHERE seq > ? ORDER BY seq", after))
        played = (row for row in checked if row.kind in ("event", "round"))
        for row, following in pairwise(chain(played, [None])):
            if row and row.kind == "event":
                closed = following.read(ClosedRound).round if following and following.kind == "round" else None
                yield row.read(Entry), closed

    def _changes_sent_of(self, round_: Round) -> list[JackpotChange]:
        changes = (ledger_formats.change(message.change) for message in self.messages_of(round_.number))
        return [change for change in changes if change.round_id == round_.id]

    def checkpoint(self) -> tuple[int, State] | None:
        """The entry that the checkpoint was made at, and the state then. Raises Damaged."""
        if not (stored := self.db.execute("SELECT * FROM checkpoint").fetchall()):
            return None
        _, seq, body, *digest = stored[0]
        with suppress(ValueError):
            state = formats.read("state", body, STATE.validate_json)
            made_at = first_row(self.db, "WHERE seq = ?", seq)
            if made_at and digest == [checkpoint_hash(made_at.hash, body)]:
                return seq, state
            cards_read = partial(self._cards_read, state.round.number, seq)
            if made_at and not any(digest) and journal_tables.trusts_without_a_hash(self.db, state, cards_read):
                return seq, state
        raise Damaged(f"The journal's checkpoint is damaged. {REBUILD}")

    def _cards_read(self, number: int, through: int) -> set[Card | None]:
        """The cards that can be in that round by that entry. Its first may have come before the last round closed."""
        since = self.first_close(number - 2)
        return {card for _, entry in self.events_between(since, through + 1) for card in cards_in(entry)}

    def last_snapshot(self) -> tuple[int, State | None]:
        """The newest state that is in the chain, and its entry. (0, None) if there is none."""
        row = self._latest("state")
        return (row.seq, row.read_state()) if row else (0, None)

    @property
    def has_identity_entry(self) -> bool:
        return bool(self._latest("identity"))

    def identity(self) -> JournalIdentity | None:
        """Whose journal this is. None for one that no table has opened."""
        if row := self._latest("identity"):
            return row.read(JournalIdentity)
        try:
            return JournalIdentity.model_validate(known) if (known := journal_tables.identity(self.db)) else None
        except ValueError:
            raise Tampered("The journal's identity cannot be read.") from None

    def delivery(self) -> Delivery:
        """How far the ledger's receipts have come."""
        row = self._latest("delivery")
        return row.read(Delivery) if row else Delivery(through=journal_tables.delivered_through(self.db))

    def events_between(self, after: int, before: int) -> list[tuple[int, Entry]]:
        """The events between those two entries, each with the number of its round."""
        found = list(rows(self.db, "WHERE seq > ? AND seq < ? AND kind = 'event' ORDER BY seq", after, before))
        return [(row.round, row.read(Entry)) for row in found]

    def last_event(self, before: int = _END) -> Entry | None:
        row = first_row(self.db, "WHERE seq < ? AND kind = 'event' ORDER BY seq DESC", before)
        return row.read(Entry) if row else None

    def table(self) -> str | None:
        """The table's id, as of the last start that can be read."""
        for row in rows(self.db, "WHERE substr(body, 1, ?) = ? ORDER BY seq DESC", len(A_START), A_START):
            with suppress(Damaged):
                if isinstance(start := row.read(Entry).event, Started):
                    return start.setup.table
        return None

    def last_close(self, before: int) -> int:
        """The entry of the last round or amendment to close before that entry, or 0."""
        row = first_row(self.db, "WHERE seq < ? AND +kind = 'round' ORDER BY seq DESC", before)
        return row.seq if row else 0

    def last_entry_with_no_card_down(self) -> int:
        """The last close up to which every card that was read belongs to a round that has ended, or 0."""
        number = len(self.closed_numbers())
        # Cards that were read at a showdown, and not counted as its stub, may have begun the next deal.
        if any(version.round.deal.stub for version in self.versions(number)[:1]):
            return self.first_close(number - 1)
        return self.last_close(_END)

    def closed_numbers(self) -> range:
        row = first_row(self.db, f"{_of_kind('round')} ORDER BY round DESC")
        return range(1, (row.checked().round if row else 0) + 1)

    def versions(self, number: int) -> list[ClosedRound]:
        """Every version of a round, oldest first. The last is in force. Empty for a round that has not closed."""
        return [row.read(ClosedRound) for row in self._of_round("round", number)]

    def first_close(self, number: int) -> int:
        """The entry that holds that round's first version, or 0."""
        return next((row.seq for row in self._of_round("round", number)), 0)

    def prices(self, number: int, version: int | None = None) -> dict[tuple[int, str], int]:
        """What each claim of a round was frozen at, by the latest claim up to that version's close."""
        closes = self._of_round("round", number)
        until = closes[version - 1].seq if version and version <= len(closes) else None
        amounts = {receipt.id: receipt.amount for receipt in self.receipts_of(number)}
        claims: dict[tuple[int, str], int | None] = {}
        for message in self.messages_of(number):
            change = message.change
            is_answered = message.id in amounts
            is_new = change.kind == "claim" or (change.kind in PRICED and is_answered)
            if is_new and change.award and (until is None or message.id < until):
                claims[change.seat, change.award] = amounts.get(message.id)
        return {key: amount for key, amount in claims.items() if amount is not None}

    def first_round_opening_with(self, opening: str) -> int | None:
        """The number of the first round whose deck began with those cards."""
        row = first_row(self.db, "INDEXED BY entries_by_ref WHERE ref = ? AND kind = 'round'", opening)
        return row.round if row else None

    def has_obeyed(self, order: str) -> bool:
        """Whether an event was stored for that order from the console."""
        return bool(first_row(self.db, "INDEXED BY entries_by_ref WHERE ref = ? AND kind = 'event'", order))

    def messages_after(self, seq: int, most: int = MOST_MESSAGES) -> list[Message]:
        return [row.read(Message) for row in list(rows(self.db, f"{_MESSAGES} ORDER BY seq LIMIT ?", seq, most))]

    def last_message(self, after: int = 0, through: int = _END) -> Message | None:
        row = first_row(self.db, f"{_MESSAGES} AND seq <= ? ORDER BY seq DESC", after, through)
        return row.read(Message) if row else None

    def message_before(self, seq: int, count: int) -> int:
        """The entry of the message that is `count` before the last one up to `seq`, or 0."""
        query = f"SELECT seq FROM entries {_MESSAGES} AND seq <= ? ORDER BY seq DESC LIMIT 1 OFFSET ?"
        return next((found for (found,) in self.db.execute(query, (0, seq, count)).fetchall()), 0)

    def holds(self, name: MessageName) -> bool:
        """Whether this journal has that very message."""
        message = self.last_message(name.id - 1, name.id)
        return bool(message and message.digest == name.digest)

    def count_unsent(self) -> int:
        return int(
            self.db.execute(f"SELECT count(*) FROM entries {_MESSAGES}", [self.delivery().through]).fetchall()[0][0]
        )

    def messages_of(self, number: int) -> list[Message]:
        return [row.read(Message) for row in self._of_round("message", number)]

    def receipts_of(self, number: int) -> list[Receipt]:
        """A round's receipts, oldest first. A message has several if a restored ledger has answered it differently."""
        return [row.read(Receipt) for row in self._of_round("receipt", number)]

    def _of_round(self, kind: str, number: int) -> list[Row]:
        return list(rows(self.db, f"{_of_kind(kind)} AND round = ? ORDER BY seq", number))

    def _latest(self, kind: str) -> Row | None:
        return first_row(self.db, f"{_of_kind(kind)} AND round = ? ORDER BY seq DESC", NO_ROUND)
