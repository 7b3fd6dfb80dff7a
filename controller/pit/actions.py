"""What a supervisor does from the console. Whatever needs a table becomes an order, which that table collects."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field

from controller.clock import Clock, SystemClock
from controller.game.events import AnswerAlert, SetLimits
from controller.game.rules import Limits
from controller.game.terms import A_SIGNATURE_LASTS, Person
from controller.game.wording import Phrase
from controller.pit.archive import ALERT_KEY, close_alerts, from_micros, insert, read_order, to_micros, undamaged
from controller.pit.items import Item
from controller.problem import Problem
from controller.protocol.pit import Amendment, Order, Verification
from controller.storage.checksum import checksum
from controller.storage.database import Sql
from controller.storage.sql import Database


@dataclass(frozen=True)
class OrderOutcome:
    is_open: bool
    refusal: str | None


@dataclass(frozen=True)
class ConsoleActions:
    archive: Database
    supervisor: Person
    clock: Clock = field(default_factory=SystemClock)

    @property
    def _now(self) -> int:
        return to_micros(self.clock.now())

    def acknowledge(self, item: Item, remark: str) -> None:
        """Acknowledges an item.

        An alert's earlier repeats go with it, and it is cleared on the dealer's display too.
        """
        record = {"table_id": item.table, "text": item.text, "at": self._now, "person": str(self.supervisor)}
        with self.archive.writing() as sql:
            if not insert(sql, "acknowledgements", subject=item.subject, remark=remark, **record):
                raise Problem("That has been acknowledged already.")
            if item.kind != "alert":
                return
            query = f"SELECT at, phrase, {ALERT_KEY} FROM alerts WHERE subject = ?"
            at, stored, key = sql.execute(query, [item.subject]).fetchone()
            close_alerts(sql, key, at, remark=remark, **record)
            with undamaged():
                phrase = Phrase.model_validate_json(stored) if stored else None
            self._order(sql, item.table, AnswerAlert(text=item.text, phrase=phrase, round=item.round or 0))

    def verify(self, table: str, verification: Verification) -> str:
        with self.archive.writing() as sql:
            return self._order(sql, table, verification)

    def amend(self, round_id: int, amendment: Amendment, needs_a_second: bool = False) -> str:
        with self.archive.writing() as sql:
            where = "SELECT tables.id FROM rounds JOIN tables USING (origin) WHERE rounds.id = ? AND number = ?"
            if not (table := sql.execute(where, [round_id, amendment.round]).fetchone()):
                raise Problem("The machine that dealt that round has been replaced, so nothing can amend it.")
            if sql.execute("SELECT 1 FROM orders WHERE round_id = ? AND is_open = 1", [round_id]).fetchone():
                raise Problem("An amendment of that round is already waiting for its table.")
            order = self._order(sql, table[0], amendment, round_id)
            sql.execute("UPDATE orders SET needs_a_second = ? WHERE id = ?", [int(needs_a_second), order])
            return order

    def post_limits(self, tables: list[str], limits: Limits, said: str, reason: str) -> None:
        """Orders new limits, which each table takes between rounds. `said` is the limits in words, for the record."""
        with self.archive.writing() as sql:
            for table in tables:
                order = self._order(sql, table, SetLimits(limits=limits))
                self._note(sql, f"limits/{order}", table, f"Posted limits: {said}", reason)

    def countersign(self, order_id: str, may_sign: Callable[[Person], bool]) -> str:
        with self.archive.writing() as sql:
            order, needs_a_second, round_id, table = _waiting_amendment(sql, order_id)
            (dealer,) = sql.execute("SELECT dealer_id FROM rounds WHERE id = ?", [round_id]).fetchone()
            if not needs_a_second:
                raise Problem("That amendment has all the signatures that it needs.")
            if self.supervisor.id in (order.supervisor.id, dealer):
                raise Problem("It must be a supervisor who neither ordered the amendment nor dealt the round.")
            (ordered_at,) = sql.execute("SELECT at FROM orders WHERE id = ?", [order_id]).fetchone()
            if abs(self.clock.now() - from_micros(ordered_at)) >= A_SIGNATURE_LASTS or not may_sign(order.supervisor):
                raise Problem(f"The signature of {order.supervisor} has lapsed. Withdraw it, and order it again.")
            body = order.model_copy(update={"second": self.supervisor}).model_dump_json()
            sql.execute(
                "UPDATE orders SET needs_a_second = 0, body = ?, hash = ? WHERE id = ?",
                [body, checksum(body), order_id],
            )
            self._note(sql, f"countersigned/{order_id}", table, "Signed as the second for an amendment")
        return order_id

    def withdraw(self, order_id: str) -> None:
        with self.archive.writing() as sql:
            *_, table = _waiting_amendment(sql, order_id)
            query = "UPDATE orders SET is_open = 0, is_withdrawn = 1, refusal = ? WHERE id = ?"
            sql.execute(query, [f"It was withdrawn by {self.supervisor}.", order_id])
            self._note(sql, f"withdrawn/{order_id}", table, "Withdrew an amendment")

    def _note(self, sql: Sql, subject: str, table: str, text: str, remark: str = "") -> None:
        by = {"at": self._now, "person": str(self.supervisor), "remark": remark}
        insert(sql, "acknowledgements", subject=subject, table_id=table, text=text, **by)

    def outcome(self, order: str) -> OrderOutcome:
        with self.archive.reading() as sql:
            if not (row := sql.execute("SELECT is_open, refusal FROM orders WHERE id = ?", [order]).fetchone()):
                raise Problem("There is no such order.")
        return OrderOutcome(bool(row[0]), row[1])

    def _order(
        self,
        sql: Sql,
        table: str,
        what: Verification | Amendment | AnswerAlert | SetLimits,
        round_id: int | None = None,
    ) -> str:
        if not (origin := sql.execute("SELECT origin FROM tables WHERE id = ?", [table]).fetchone()):
            raise Problem(f"Table {table} has never been heard from.")
        order = Order(id=uuid.uuid4().hex, supervisor=self.supervisor, what=what)
        where = {"table_id": table, "origin": origin[0], "round_id": round_id}
        body = order.model_dump_json()
        insert(sql, "orders", id=order.id, at=self._now, body=body, hash=checksum(body), is_open=1, **where)
        return order.id


def _waiting_amendment(sql: Sql, order_id: str) -> tuple[Order, bool, int, str]:
    query = "SELECT body, hash, needs_a_second, round_id, table_id FROM orders WHERE id = ? AND is_open = 1"
    if not (row := sql.execute(f"{query} AND round_id IS NOT NULL", [order_id]).fetchone()):
        raise Problem("That amendment is no longer waiting. Look at its round.")
    return read_order(*row[:2]), bool(row[2]), row[3], row[4]
