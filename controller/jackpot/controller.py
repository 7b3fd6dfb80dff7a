"""The jackpot controller: one body of logic for a lone table, a SQLite server and a PostgreSQL cluster."""

import hashlib
import hmac
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import structlog

from controller.game.terms import POOLS
from controller.house.currency import Currency
from controller.jackpot import accounts, movements
from controller.jackpot.books import Books, Head, Member
from controller.jackpot.ledger import Entry
from controller.jackpot.pools import Pools, Tax
from controller.link.messages import (
    Batch,
    Board,
    Caller,
    Conflict,
    Message,
    Receipt,
    Reply,
    Terms,
    TurnedAway,
    UnknownKey,
)
from controller.problem import Problem
from controller.storage.sql import Database

log = structlog.get_logger()


def hash_key(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


@contextmanager
def open_books(database: Database, opening: Head | None = None) -> Iterator[Books]:
    if not (opening or database.exists()):
        raise Problem(f"{database} holds no jackpot ledger. Check the path.")
    with database.writing() as sql:
        yield (books := Books(sql, opening))
        books.close()


@dataclass(frozen=True)
class Controller:
    database: Database

    def start(self, terms: Terms, currency: Currency, pools: Pools, tax: Tax) -> None:
        """Seeds a new ledger, or checks that the settings still fit an old one."""
        with open_books(self.database, Head(uuid.uuid4().hex, terms, currency, tax, pools, pools)) as books:
            head = books.head
            if not head.version:
                for pool in POOLS:
                    accounts.seed(books, pool)
                books.post_order("opening", "The pools were seeded.")
            if difference := _difference(terms, head.terms, "mode", "currency"):
                raise Problem(f"{self.database}: {difference} Put the setting back, or use another ledger.")
            if pools != head.opening:
                raise Problem(
                    "[pools] differs from what this ledger was opened with. Put it back: "
                    "a change needs a supervisor, and is made with `uth jackpot set`."
                )
            if difference := _difference(terms, head.terms, "stake", "awards"):
                head.generation += 1
                books.post_order("terms", f"The rule file changed. {difference}")
            head.terms, head.currency, head.tax = terms, currency, tax
            movements.sum_up(books.sql)

    def board(self) -> Board:
        with self.database.reading() as sql:
            return _board(Books(sql))

    def recognise(self, caller: Caller, key: str) -> None:
        """Raises TurnedAway, unless this is the machine that now holds that table's place."""
        with self.database.reading() as sql:
            if _admit(Books(sql), caller, key).epoch != caller.epoch:
                raise TurnedAway("This machine does not hold that table's place on the link.")

    def epoch_of(self, table: str, key: str) -> str | None:
        """Raises UnknownKey."""
        with self.database.reading() as sql:
            return _keyholder(Books(sql), table, key).epoch

    def exchange(self, batch: Batch, key: str | None) -> Reply:
        """With no key, the table is the one that owns this ledger. Raises TurnedAway, having changed nothing."""
        with open_books(self.database) as books:
            member = _admit(books, batch, key)
            before = (member.epoch, member.reconciled, dict(member.applied))
            _enter_epoch(books, member, batch)
            receipts = [
                each
                for message in batch.messages
                if (each := _deliver(books, member, message, batch.priced.get(message.id)))
            ]
            if before != (member.epoch, member.reconciled, member.applied):
                books.save_member(member)
            reply = Reply(
                ledger=books.head.ledger,
                receipts=receipts,
                applied=member.applied,
                needs_reconciling=not member.reconciled,
                board=_board(books),
            )
        for remark in (receipt.remark for receipt in receipts if receipt.remark):
            log.warning("tell_the_pit", table=batch.table, remark=remark)
        return reply


def _board(books: Books) -> Board:
    head = books.head
    return Board(
        version=head.version,
        generation=str(head.generation),
        meters=accounts.meters(books),
        winners=head.winners,
        terms=head.terms,
        money=head.currency.for_pages,
    )


def _difference(ours: Terms, ledgers: Terms, *names: str) -> str | None:
    mine, theirs = ours.model_dump(mode="json"), ledgers.model_dump(mode="json")
    differing = [
        f"{name} is {mine[name]}, and the ledger's {theirs[name]}" for name in names if mine[name] != theirs[name]
    ]
    return f"Its {'; '.join(differing)}." if differing else None


def _keyholder(books: Books, table: str, key: str) -> Member:
    member = books.member(table)
    if not (member and hmac.compare_digest(member.key_hash or "", hash_key(key))):
        raise UnknownKey("This table's key is unknown or revoked. `uth jackpot key` gives it a new one.")
    return member


def _admit(books: Books, batch: Caller, key: str | None) -> Member:
    head = books.head
    member = next(iter(books.members()), Member(batch.table)) if key is None else _keyholder(books, batch.table, key)
    if head.exported:
        raise TurnedAway("This ledger's pools were moved to a link. Add [link] to the table file.")
    if batch.ledger not in (None, head.ledger):
        raise TurnedAway("This table's wagers are in another ledger. Check [link], or restore the right backup.")
    shared = ("mode", "currency", "stake", "awards") if batch.terms.stake else ("mode", "currency")
    if difference := _difference(batch.terms, head.terms, *shared):
        raise TurnedAway(f"The link refuses this table. {difference}")
    return member


def _enter_epoch(books: Books, member: Member, batch: Batch) -> None:
    if batch.epoch == member.epoch:
        if batch.newest < member.applied[batch.epoch]:
            raise TurnedAway("This table's journal is older than the ledger. Put it in place with `uth restore`.")
        return
    if batch.epoch in member.applied:
        raise TurnedAway("Another machine has taken this table's place on the link.")
    if member.epoch:
        member.reconciled = False
        books.head.generation += 1
        books.post_order("epoch", f"Table {member.id} was restored or replaced. Its old machine is fenced off.")
    member.epoch, member.applied[batch.epoch] = batch.epoch, 0


def _deliver(books: Books, member: Member, message: Message, priced: int | None) -> Receipt | None:
    """None for a message that has come before its turn. It is sent again."""
    applied = member.applied.get(message.epoch, 0)
    if message.id <= applied:
        earlier = books.delivery(message)
        if not earlier or earlier[0] != message:
            raise Conflict(f"Message {message.id} differs from the one that the ledger holds under that id.")
        return earlier[1]
    # Nobody can fill a gap in an epoch that has ended: that is what reconciling is for.
    if message.follows != applied and message.epoch == member.epoch:
        return None
    receipt = Entry(books, member.id, message, priced).post()
    member.applied[message.epoch] = message.id
    if message.change.kind == "reconciliation" and message.epoch == member.epoch:
        member.reconciled, change = True, message.change
        gap = books.head.currency.format(change.amount or 0)
        books.post_order("gap", f"Table {member.id} reconciled by {change.signers[0]}: {gap} of stakes had been lost.")
    return receipt
