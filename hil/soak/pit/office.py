"""The pit boss. They do what "When the books are in doubt" says, and know only what the slips and the felts show."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from controller.game.terms import Person
from controller.jackpot.books import Books, open_books
from controller.jackpot.hits import Hit
from controller.jackpot.office import Office, Signature
from controller.storage.database import StoreFailure
from hil.bench import SECOND_SUPERVISOR, SUPERVISOR
from hil.soak.pit.cashbook import Box, Movement
from hil.soak.pit.dealer import Floor
from hil.soak.pit.machines import Server


class PitBoss:
    def __init__(self, server: Server, floor: Floor) -> None:
        self._server, self._floor, self._cash = server, floor, floor.cashbook

    def box_of(self, hit: Hit) -> Box:
        return self._floor.rounds[hit.uid][hit.seat]

    def paid_by_box(self, books: Books) -> Counter[Box]:
        paid = Counter[Box]()
        for hit in books.hits():
            paid[self.box_of(hit)] += hit.paid
        return paid

    def look(self, in_play: Collection[Box], gone: Collection[str] = ()) -> None:
        """A box that is `in_play` is left to its dealer. `gone` has the tables that cannot be switched on."""
        with suppress(StoreFailure):
            with self._books() as books:
                suspension = books.history.suspension
                hits = [] if suspension else [hit for hit in books.open_hits() if books.is_for_the_pit_to_pay(hit)]
            for table in [table for table in suspension.awaited if table in gone] if suspension else ():
                self._write_off(table)
            for hit in [hit for hit in hits if self.box_of(hit) not in in_play][:1]:
                self._decide(hit, self.box_of(hit))

    @contextmanager
    def _books(self) -> Iterator[Books]:
        if not (service := self._server.service):
            raise StoreFailure("The server is off.")
        with open_books(service.controller.database, at=service.controller.clock.now()) as books:
            yield books

    def _write_off(self, table: str) -> None:
        self._cash.upsets += 1
        self._floor.tally["tables written off"] += 1
        for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
            with self._books() as books:
                _office(books, supervisor).write_off(table)

    def _decide(self, hit: Hit, box: Box) -> None:
        with self._books() as books:
            office, is_stranded = _office(books), books.is_stranded(hit)
            on_the_books = self.paid_by_box(books)[box]
            unbooked, cash = min(hit.owed, max(0, box.handed - on_the_books)), 0
            if is_stranded and not unbooked and self._cash.award_of(box) != hit.award:
                office.reject(hit.id)
                done = "hits rejected by the pit"
            elif hit.needs_confirming or (unbooked and hit.awaits_its_table):
                office.confirm(hit.id, unbooked)
                done = "hits confirmed from the slips"
            else:
                cash = self._cash.still_due(box, on_the_books + hit.owed, on_the_books, could_know=True)
                if not office.pay_rest(hit.id, hit.owed):
                    _office(books, SECOND_SUPERVISOR).pay_rest(hit.id, hit.owed)
                done = "hits paid by the pit"
        self._floor.tally[done] += 1
        self._cash.booked.add(tag := books.history.hash or "")
        if cash:
            box.payments.append(Movement(cash, {tag}))


def _office(books: Books, supervisor: Person = SUPERVISOR) -> Office:
    return Office(books, Signature(by=supervisor, reason="By the manual"))
