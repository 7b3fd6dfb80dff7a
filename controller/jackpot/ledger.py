"""How each message from a table moves money.

A table that was restored from a backup may tell again, under new ids, what it has told before. So whatever is
already done is done once: a second claim for one wager is the same hit, and a second payment pays nothing.
"""

from dataclasses import dataclass

from controller.game.money import MAX_AWARD
from controller.game.position import JackpotChange
from controller.game.terms import MAX_SEATS, POOLS, Award, Role
from controller.jackpot import accounts
from controller.jackpot.accounts import ADVANCES, CLAIMED, HOUSE, STAKES, WINNINGS, meter, reserve
from controller.jackpot.books import Books, subject_of
from controller.jackpot.hits import Hit
from controller.jackpot.pools import MICRO
from controller.link.messages import Message, Receipt, TurnedAway, Winner

WINNERS_SHOWN = 5


def pay(books: Books, hit: Hit, amount: int) -> None:
    books.move(CLAIMED, WINNINGS, amount * MICRO)
    hit.paid += amount


def save(books: Books, hit: Hit, about: str = "") -> None:
    """Only a verified hit is shown as a winner."""
    books.save_hit(hit, about)
    winners = [winner for winner in books.head.winners if winner.hit != hit.id]
    if hit.signers and not hit.rejected:
        winners.append(Winner(hit=hit.id, table=hit.table, award=hit.award, amount=hit.amount, at=hit.at))
    books.head.winners = sorted(winners, key=lambda winner: -winner.hit)[:WINNERS_SHOWN]


@dataclass(frozen=True)
class Entry:
    """One message on its way into the books. `priced` is what it got from this ledger before a restore."""

    books: Books
    table: str
    message: Message
    priced: int | None = None

    def post(self) -> Receipt:
        receipt = {
            "wager": self._wager,
            "refund": self._refund,
            "reconciliation": self._reconciliation,
            "claim": self._claim,
        }.get(self._change.kind, self._news_of_a_hit)() or Receipt(id=self.message.id)
        accounts.level(self.books)
        self.books.post(self.message, receipt)
        return receipt

    @property
    def _change(self) -> JackpotChange:
        return self.message.change

    @property
    def _about(self) -> str:
        return subject_of(self.message)

    def _wager(self) -> None:
        accounts.contribute(self.books, self._change.amount or 0)

    def _reconciliation(self) -> None:
        self._check_signers()
        accounts.contribute(self.books, self._change.amount or 0)

    def _refund(self) -> None:
        """The house funds any share that is no longer there: one that has been won, or is in another ledger."""
        books = self.books
        wager = books.latest("wager", self._about)
        if not wager:
            books.move(HOUSE, STAKES, (self._change.amount or 0) * MICRO)
        elif books.latest("refund", self._about) < wager:
            won = {
                account(pool) for pool in POOLS if books.first_hit_after(pool, wager) for account in (meter, reserve)
            }
            for source, target, micros in books.transfers_of(wager):
                if source == STAKES:
                    books.move(HOUSE if target in won or books.balance(target) < micros else target, STAKES, micros)

    def _claim(self) -> Receipt:
        books, change = self.books, self._change
        wager = books.latest("wager", self._about)
        if not (change.award and (change.amount or change.award in POOLS)):
            raise TurnedAway(f"Message {self.message.id} claims no award, or a fixed one with no amount.")
        if (told := books.standing_hit(self._about, since=wager)) and told.award is change.award:
            return Receipt(id=self.message.id, amount=told.amount)
        hit = Hit(
            id=books.head.version + 1,
            table=self.table,
            at=self.message.at,
            round=change.round,
            seat=change.seat,
            award=change.award,
            cards=change.cards or "",
            stake=change.stake or 0,
            dealer=change.dealer,
            epoch=self.message.epoch,
            second_signature_above=change.second_signature_above,
            awaits_its_table=True,
        )
        if change.award in POOLS:
            self._take_pool(hit, wager)
        else:
            self._raise_to(hit, change.amount or 0)
        self._credit_earlier_payments(hit)
        save(books, hit, self._about)
        return Receipt(id=self.message.id, amount=hit.amount, remark=" ".join(hit.remarks) or None)

    def _take_pool(self, hit: Hit, wager: int) -> None:
        """A claim with an amount comes from an amendment, and is worth what the pool was then."""
        books, before = self.books, self._change.amount
        standing, cap = accounts.meters(books)[hit.award], books.head.pools.by_award[hit.award].cap
        then = min(before + self._given_by_this_round(hit.award), cap or MAX_AWARD) if before else None
        if not self.priced and wager and (earlier := books.first_hit_after(hit.award, wager)):
            hit.remarks.append(f"Table {earlier.table} hit the {hit.award.title()} pool first (hit {earlier.id}).")
            earlier.remarks.append(f"Table {hit.table} hit the same pool after it (hit {hit.id}).")
            save(books, earlier)
            if then:
                self._raise_to(hit, then)
                return
        worth = self.priced or then or standing
        hit.amount = min(worth, standing)
        books.move(meter(hit.award), CLAIMED, hit.amount * MICRO)
        accounts.seed(books, hit.award)
        self._raise_to(hit, worth)

    def _credit_earlier_payments(self, hit: Hit) -> None:
        """An amendment changed this box's award. What it was paid counts towards the new one."""
        for earlier in self.books.rejected_hits(self._about):
            if credit := min(earlier.paid, hit.owed):
                self.books.move(CLAIMED, HOUSE, credit * MICRO)
                earlier.paid, hit.paid = earlier.paid - credit, hit.paid + credit
                hit.remarks.append(
                    f"{self.books.head.currency.format(credit)} of it was already paid, as hit {earlier.id}."
                )
                save(self.books, earlier)

    def _given_by_this_round(self, pool: Award) -> int:
        round_ = self._about.rpartition("/")[0]
        wagers = [self.books.latest("wager", f"{round_}/{seat}") for seat in range(1, MAX_SEATS + 1)]
        shares = [share for wager in filter(None, wagers) for share in self.books.transfers_of(wager)]
        return sum(micros for source, target, micros in shares if (source, target) == (STAKES, meter(pool))) // MICRO

    def _raise_to(self, hit: Hit, amount: int) -> None:
        lacking = max(0, amount - hit.amount)
        self.books.move(HOUSE, CLAIMED, lacking * MICRO)
        hit.amount, hit.house_funded = hit.amount + lacking, hit.house_funded + lacking

    def _news_of_a_hit(self) -> Receipt:
        change = self._change
        hit = self.books.standing_hit(self._about, since=self.books.latest("wager", self._about))
        if not hit or change.award not in (None, hit.award):
            return Receipt(id=self.message.id)
        if change.kind == "guarantee":
            self._raise_to(hit, change.amount or 0)
        elif change.kind == "verification":
            self._check_signers()
            hit.signers = list(change.signers)
        elif change.kind == "payment":
            if hit.award in POOLS and not hit.signers:
                hit.remarks.append("It was paid with no verification on this ledger's record.")
            # The money has left the table, so it goes on the books even if it is more than the hit.
            self._raise_to(hit, change.amount or 0)
            pay(self.books, hit, max(0, (change.amount or 0) - hit.paid))
            hit.awaits_its_table = False
        else:
            reject(self.books, hit)
        save(self.books, hit)
        return Receipt(id=self.message.id, amount=None if hit.rejected else hit.amount)

    def _check_signers(self) -> None:
        signers, dealer = self._change.signers, self._change.dealer
        ids = [person.id for person in (*signers, dealer) if person]
        if not signers or len(set(ids)) < len(ids) or any(each.role is not Role.SUPERVISOR for each in signers):
            raise TurnedAway(f"Message {self.message.id} must be signed by supervisors other than the dealer.")


def reject(books: Books, hit: Hit) -> None:
    """Undoes the reseeding, and restores the rest. What had been paid out, the house makes good."""
    hit.rejected = True
    books.move(HOUSE, CLAIMED, (hit.paid - hit.house_funded) * MICRO)
    restored = (hit.amount - hit.house_funded) * MICRO
    for source, _, micros in books.transfers_of(hit.id):
        if source in (ADVANCES, reserve(hit.award)):
            books.move(CLAIMED, source, micros)
            restored -= micros
    later = books.first_hit_after(hit.award, hit.id) if restored > 0 else None
    top_up = restored // MICRO if later else 0
    books.move(CLAIMED, meter(hit.award), restored - top_up * MICRO)
    if later:
        _top_up(books, later, top_up, hit)
    if hit.award in POOLS:
        _keep_solvent(books, hit.award)


def _top_up(books: Books, hit: Hit, amount: int, rejected: Hit) -> None:
    """What the house had funded in the pool's place goes back to it first."""
    repaid = min(amount, hit.house_funded)
    books.move(CLAIMED, HOUSE, repaid * MICRO)
    hit.amount, hit.house_funded = hit.amount + amount - repaid, hit.house_funded - repaid
    hit.remarks.append(f"Topped up by {books.head.currency.format(amount - repaid)}: hit {rejected.id} was rejected.")
    save(books, hit)


def _keep_solvent(books: Books, pool: Award) -> None:
    books.move(HOUSE, meter(pool), max(0, -books.balance(meter(pool))))
