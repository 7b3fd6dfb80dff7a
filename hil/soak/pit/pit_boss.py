"""The pit boss. They do what "When the books are in doubt" says, and know only what the slips and the felts show."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from controller.game.terms import Person
from controller.jackpot.admin import LedgerAdmin, Signature
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore, open_ledger
from controller.storage.database import StoreFailure
from hil.soak.pit.cashbook import CashMovement, JackpotBox
from hil.soak.pit.dealer import Floor
from hil.soak.pit.machines import ServerMachine
from hil.staff import SECOND_SUPERVISOR, SUPERVISOR


class PitBoss:
    def __init__(self, server: ServerMachine, floor: Floor) -> None:
        self._server, self._floor, self._cash = server, floor, floor.cashbook

    def box_of(self, hit: Hit) -> JackpotBox:
        return self._floor.rounds[hit.uid][hit.seat]

    def paid_by_box(self, ledger: LedgerStore) -> Counter[JackpotBox]:
        paid = Counter[JackpotBox]()
        for hit in ledger.hits():
            paid[self.box_of(hit)] += hit.paid
        return paid

    def look(self, in_play: Collection[JackpotBox], gone: Collection[str] = ()) -> None:
        """A box that is `in_play` is left to its dealer. `gone` has the tables that cannot be switched on."""
        with suppress(StoreFailure):
            with self._ledger() as ledger:
                suspension = ledger.history.suspension
                hits = [] if suspension else [hit for hit in ledger.open_hits() if ledger.is_for_the_pit_to_pay(hit)]
            if suspension and suspension.lacks_a_hit:
                gone = [*suspension.awaited][:1] if gone or self._floor.is_closing else ()
            for table in [table for table in suspension.awaited if table in gone] if suspension else ():
                self._write_off(table)
            for hit in [hit for hit in hits if self.box_of(hit) not in in_play][:1]:
                self._decide(hit, self.box_of(hit))

    @contextmanager
    def _ledger(self) -> Iterator[LedgerStore]:
        if not (service := self._server.service):
            raise StoreFailure("The server is off.")
        with open_ledger(service.controller.database, at=service.controller.clock.now()) as ledger:
            yield ledger

    def _write_off(self, table: str) -> None:
        self._cash.upsets += 1
        self._floor.tally["tables written off"] += 1
        for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
            with self._ledger() as ledger:
                _admin(ledger, supervisor).write_off(table)

    def _decide(self, hit: Hit, box: JackpotBox) -> None:
        with self._ledger() as ledger:
            admin, is_stranded = _admin(ledger), ledger.is_stranded(hit)
            booked = self.paid_by_box(ledger)[box]
            unbooked, cash = min(hit.owed, max(0, box.handed - booked)), 0
            if is_stranded and not unbooked and self._cash.award_of(box) != hit.award:
                admin.reject(hit.id)
                done = "hits rejected by the pit"
            elif hit.needs_confirming or (unbooked and hit.awaits_its_table):
                admin.confirm(hit.id, unbooked)
                done = "hits confirmed from the slips"
            else:
                cash = self._cash.still_due(box, booked + hit.owed, booked, could_know=True)
                if not admin.pay_rest(hit.id, hit.owed):
                    _admin(ledger, SECOND_SUPERVISOR).pay_rest(hit.id, hit.owed)
                done = "hits paid by the pit"
        self._floor.tally[done] += 1
        self._cash.booked.add(tag := ledger.history.hash or "")
        if cash:
            box.payments.append(CashMovement(cash, {tag}))


def _admin(ledger: LedgerStore, supervisor: Person = SUPERVISOR) -> LedgerAdmin:
    return LedgerAdmin(ledger, Signature(by=supervisor, reason="By the manual"))
