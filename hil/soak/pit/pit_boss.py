"""The pit boss. They work from the console as the manual says, and know only what the slips and the felts show."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from controller.game import events
from controller.game.amending import Change
from controller.game.refusal import Refused
from controller.game.terms import Person
from controller.jackpot.admin import LedgerAdmin
from controller.jackpot.box_accounts import Entry
from controller.jackpot.hit_queries import hits_to_recover, is_for_the_pit_to_pay, is_stranded, open_hits
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import reading_ledger
from controller.pit import payouts, settling, unsettled
from controller.pit.accounts import Account
from controller.pit.actions import ConsoleActions
from controller.pit.filed_rounds import FiledRound, filed_round
from controller.pit.preview import preview
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.protocol.pit import Amendment
from controller.storage.database import StoreFailure
from hil.soak.pit.corrections import any_correction
from hil.soak.pit.dealer import Floor
from hil.soak.pit.felt import CashMovement, FeltBox, FeltRound
from hil.soak.pit.machines import ServerMachine
from hil.soak.pit.worths import Rejection
from hil.staff import SECOND_SUPERVISOR, SUPERVISOR

REASON = "By the manual"


class PitBoss:
    def __init__(self, server: ServerMachine, floor: Floor) -> None:
        self._server = server
        self._floor = floor
        self._cash = floor.cashbook
        self._random = floor.random

    @property
    def has_nothing_to_do(self) -> bool:
        with self._server.pit.site.reading(ARCHIVE) as sql, reading_ledger(self._server.pit.site) as ledger:
            is_waiting = sql.execute("SELECT 1 FROM orders WHERE is_open = 1").fetchone()
            return not (
                is_waiting or open_hits(ledger) or hits_to_recover(ledger) or unsettled.open_accounts(sql, ledger)
            )

    def look(self, in_play: Collection[FeltRound | None], gone: Collection[str] = ()) -> None:
        """Deals with one thing on Now. A round `in_play` is left to its dealer. `gone` has the tables that stay off."""
        if not self._server.is_on:
            return
        with suppress(StoreFailure):
            with self._server.pit.site.reading(ARCHIVE) as sql, reading_ledger(self._server.pit.site) as ledger:
                suspension = ledger.history.suspension
                rounds = unsettled.open_accounts(sql, ledger)
                owed = [hit for hit in open_hits(ledger) if is_for_the_pit_to_pay(ledger, hit)]
                hits = [hit for hit in [*owed, *hits_to_recover(ledger)] if hit.about not in unsettled.hits_in(rounds)]
            hits = [hit for hit in hits if self._cash.rounds[hit.round_key] not in in_play]
            if suspension:
                if suspension.lacks_a_hit:
                    gone = [*suspension.awaited][:1] if gone or self._floor.is_closing else ()
                for table in [table for table in suspension.awaited if table in gone]:
                    self._write_off(table)
            elif rounds and (not hits or self._random.random() < 0.5):
                filed, accounts = self._random.choice(rounds)
                self._settle(filed, accounts[0])
            elif hits:
                self._decide(hits[0], self._cash.box_of(hits[0]))

    def amend(self, round_: FeltRound) -> None:
        """Orders a few corrections from the console, if that round has been filed and they are not refused."""
        pit = self._server.pit
        random = self._random
        changes: list[Change] = [any_correction(random, round_, is_closed=True) for _ in range(random.randint(1, 2))]
        with suppress(Problem, Refused):
            with pit.site.reading(ARCHIVE) as sql:
                if not (found := sql.execute("SELECT id FROM rounds WHERE uid = ?", [round_.id]).fetchone()):
                    return
                closed_at = filed_round(sql, found[0]).versions[-1].record.closed_at
            corrections: list[Change] = [events.Void(reason="Ruling")] if random.random() < 0.1 else changes
            amendment = Amendment(round=round_.number, closed_at=closed_at, reason="Review", corrections=corrections)
            needs_a_second = preview(pit, found[0], amendment, SUPERVISOR).needs_a_second
            first, second = (
                ConsoleActions(self._server.archive, each, pit.clock) for each in (SUPERVISOR, SECOND_SUPERVISOR)
            )
            order = first.amend(found[0], amendment, needs_a_second)
            if needs_a_second:
                second.countersign(order, lambda _: True)
            self._floor.tally["amendments ordered from the console"] += 1

    @contextmanager
    def _signed(self, supervisor: Person = SUPERVISOR) -> Iterator[LedgerAdmin]:
        with payouts.signed(self._server.pit, supervisor, REASON) as admin:
            yield admin

    def _write_off(self, table: str) -> None:
        self._cash.upsets += 1
        self._floor.tally["tables written off"] += 1
        for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
            with self._signed(supervisor) as admin:
                admin.write_off(table)

    def _decide(self, hit: Hit, box: FeltBox) -> None:
        round_ = self._cash.rounds[hit.round_key]
        unbooked = min(hit.owed, max(0, box.handed - hit.paid))
        with self._signed() as admin:
            has_lost_its_table = is_stranded(admin.ledger, hit) and hit.awaits_its_table
            if hit.to_recover:
                admin.boxes.recover(hit.id, hit.to_recover, is_all=False)
                done = "hits recovered"
                moved = -hit.to_recover
            elif has_lost_its_table and not unbooked and round_.award_at(hit.seat) != hit.award:
                admin.boxes.reject(hit.id)
                done = "hits rejected by the pit"
                moved = 0
                rejection = Rejection(admin.ledger.head.version, admin.ledger.history.hash or "", (round_.id, hit.seat))
                self._cash.worths.rejections.append(rejection)
            elif hit.needs_confirming or (unbooked and hit.awaits_its_table):
                admin.boxes.confirm(hit.id, unbooked)
                done = "hits confirmed from the slips"
                moved = 0
            else:
                done = "hits paid by the pit"
                moved = admin.boxes.pay_rest(hit.id, hit.owed)
        if done == "hits paid by the pit" and not moved:
            moved = payouts.pay_rest(self._server.pit, hit.id, SECOND_SUPERVISOR, REASON, hit.owed)
        self._floor.tally[done] += 1
        self._move_award(hit, box, moved, self._last_tag())

    def _move_award(self, hit: Hit, box: FeltBox, amount: int, tag: str) -> None:
        """Moves what was recorded, but for any of it that the slips show has moved already."""
        if amount > 0:
            cash = self._cash.still_due(box, hit.paid + amount, hit.paid, could_know=True)
            if hit.part:
                box.quotes[hit.paid + amount] = hit.award
        else:
            cash = max(amount, min(0, hit.paid + amount - box.handed))
        if cash:
            box.awards.append(CashMovement(cash, {tag}))

    def _settle(self, filed: FiledRound, account: Account) -> None:
        """Records a box's money. Now and then it is only a part, is sent twice, or is a mistake that is reversed."""
        pit = self._server.pit
        box = self._cash.rounds[filed.key].boxes[account.seat]
        entry = Entry(seat=account.seat, version=filed.versions[-1].record.version, id=self._random.randbytes(8).hex())
        self._cash.check_account(filed, account)
        if account.to_move is None:
            stakes = {wager: box.stakes[wager] for wager in account.unkeyed}
            settling.key_stakes(pit, filed.id, entry.model_copy(update={"stakes": stakes}), SUPERVISOR, REASON)
            self._floor.tally["stakes keyed at the console"] += 1
            return
        luck = 1 if self._floor.is_closing else self._random.random()
        is_all = luck < 0.03 and not account.award
        amount = account.to_move // 2 if luck < 0.2 and abs(account.to_move) > 1 else account.to_move
        entry = entry.model_copy(update={"amount": amount, "is_all": is_all})
        hit = self._hit(account.hit)
        # The second is a repeat, unless the award takes two signatures.
        for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
            settling.record_move(pit, filed.id, entry, supervisor, REASON)
        with reading_ledger(pit.site) as ledger:
            number = ledger.head.version
            award = ledger.hit(hit.id).paid - hit.paid if hit else 0
        if hit and hit.part and award > 0:
            box.quotes[hit.paid + award] = hit.award
        if 0.1 < luck < 0.15:
            for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
                settling.reverse(pit, filed.id, account.seat, number, supervisor, REASON)
            self._floor.tally["entries reversed"] += 1
            return
        box.is_forgone |= is_all
        box.differences.append(CashMovement(amount - award, {tag := self._last_tag()}))
        if hit:
            self._move_award(hit, box, award, tag)
        self._floor.tally["differences recorded"] += 1

    def _hit(self, number: int | None) -> Hit | None:
        with reading_ledger(self._server.pit.site) as ledger:
            return ledger.hit(number) if number else None

    def _last_tag(self) -> str:
        with reading_ledger(self._server.pit.site) as ledger:
            self._cash.booked.add(tag := ledger.history.hash or "")
        return tag
