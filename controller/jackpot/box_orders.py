"""Supervisors' orders about what one box is owed or owes. Each that moves money is an entry in its account."""

from controller.jackpot import awards, box_accounts, pool_hits
from controller.jackpot.box_accounts import Entry
from controller.jackpot.hit_queries import is_for_the_pit_to_pay, is_stranded
from controller.jackpot.hits import Hit
from controller.jackpot.signed_orders import SignedOrders
from controller.problem import Problem


class BoxOrders(SignedOrders):
    """The orders about one box. An order may name its `entry`. Given again under that name, it does nothing more."""

    def pay_rest(self, number: int, shown: int | None = None, entry: str | None = None) -> int:
        """Pays what a hit gained after its table paid it, or all of one that its table did not pay.

        Returns the amount, or 0 if it awaits a second signature. `shown` is what the supervisor saw as owed.
        """
        hit = self._unsuspended.hit(number)
        if done := self.repeated(hit.round_key, hit.seat, entry, shown):
            return done.amount
        self._check_for_the_pit(hit)
        if hit.needs_confirming:
            raise Problem(f"This ledger may lack a payment of hit {number}. Check the slips, and confirm it first.")
        if shown not in (None, hit.owed):
            raise Problem(f"Hit {number} is now owed {self._money(hit.owed)}. Look again before you pay.")
        paying = Entry(id=entry, seat=hit.seat, amount=hit.owed, award=hit.owed)
        what = f"Hit {number} signed for, and {self._money(hit.owed)} paid"
        return paying.amount if self.enter(hit.round_key, paying, "payment", what, hit) else 0

    def confirm(self, number: int, paid: int, entry: str | None = None) -> str:
        """Settles the doubt over a hit. `paid` is what the slips show, and the ledger has lost or was never told.

        Any slip for the rest is then void, so that a new original can be printed.
        """
        hit = self._unsuspended.hit(number)
        if self.repeated(hit.round_key, hit.seat, entry, paid):
            return f"Hit {number} confirmed"
        self._check_open(hit)
        if not (hit.needs_confirming or (hit.awaits_its_table and is_stranded(self.ledger, hit))):
            raise Problem(f"Hit {number} is not in doubt.")
        if not 0 <= paid <= hit.owed:
            raise Problem(f"Hit {number} looks owed {self._money(hit.owed)}, so {self._money(paid)} cannot be right.")
        rest = self._money(hit.owed - paid)
        what = f"Hit {number} confirmed: {self._money(paid)} had been paid, and {rest} is still owed"
        hit.needs_confirming = False
        hit.on_slips = 0
        found = Entry(id=entry, seat=hit.seat, amount=paid, award=paid, is_from_slips=True)
        self.enter(hit.round_key, found, "confirmation", what, hit)
        return what

    def reject(self, number: int) -> str:
        """Rejects a hit that its table can no longer answer for."""
        self._check_open(hit := self._unsuspended.hit(number))
        if not is_stranded(self.ledger, hit):
            raise Problem(f"Hit {number} is for its table to reject, by a correction or a void.")
        owed = hit.owed
        pool_hits.reject(self.ledger, hit)
        return self._record("rejection", f"Hit {number} rejected, so {self._money(owed)} is no longer owed")

    def recover(self, number: int, amount: int, is_all: bool, entry: str | None = None) -> str:
        """Records what a player gave back of a hit that was paid too much. With `is_all`, no more will come."""
        hit = self._unsuspended.hit(number)
        what = f"{self._money(amount)} of hit {number} recovered"
        if self.repeated(hit.round_key, hit.seat, entry, -amount):
            return what
        if not (due := hit.to_recover):
            raise Problem(f"Nothing of hit {number} is to be recovered.")
        if amount > due or not (amount or is_all):
            raise Problem(f"{self._money(due)} of hit {number} is to be recovered, not {self._money(amount)}.")
        self._check_not_the_dealer(hit)
        if forgone := due - amount if is_all else 0:
            what += f", and {self._money(forgone)} forgone"
        taken = Entry(id=entry, seat=hit.seat, amount=-amount, award=-amount, award_forgone=forgone)
        self.enter(hit.round_key, taken, "recovery", what, hit)
        return what

    def repeated(self, round_key: str, seat: int, name: str | None, amount: int | None) -> Entry | None:
        """The entry that has that name already, if any. Raises a Problem if it was for another amount."""
        for each in box_accounts.entries_of(self.ledger, round_key, seat) if name else ():
            if each.entry.id == name:
                if amount not in (None, each.entry.amount):
                    raise Problem(f"That is recorded already, as {self._money(abs(each.entry.amount))}. Look again.")
                return each.entry
        return None

    def enter(self, round_key: str, entry: Entry, kind: str, what: str, hit: Hit | None) -> bool:
        """Makes an entry, whose jackpot money is that hit's. Returns False if that awaits a second signature."""
        ledger = self._unsuspended
        if hit:
            if entry.award > 0 and not entry.is_from_slips and not self._sign_for(hit):
                return False
            entry = box_accounts.book(ledger, hit, entry)
            ledger.head.generation += 1  # If its table still shows it, that must hear of this.
        self.record(kind, what, box_accounts.account_of(round_key), entry)
        return True

    def reverse(self, round_key: str, seat: int, number: int, where: str) -> bool:
        """Takes back a box's last entry. Returns False if that awaits a second supervisor."""
        ledger = self._unsuspended
        entries = box_accounts.entries_of(ledger, round_key, seat)
        if any(each.entry.reverses == number for each in entries):
            return True
        standing = [each for each in entries if each.stands]
        if not standing or standing[-1].number != number:
            raise Problem("Only a box's last entry can be reversed. Look again.")
        mistake = standing[-1].entry
        hit = next(reversed(box_accounts.hits_of(ledger, round_key, seat)), None)
        what = f"{where}, seat {seat}: entry {number}, of {self._money(abs(mistake.amount))}, reversed"
        # Otherwise one supervisor could have a large award paid again and again.
        again = {"round_key": round_key, "seat": seat, "number": number, "where": where}
        takes_two = hit and hit.takes_two(mistake.award)
        if (other := self._other_signer(what, "reverse", **again) if takes_two else "") is None:
            return False
        if hit and (mistake.award or mistake.award_forgone):
            awards.carry_forward(ledger, hit)
            box_accounts.take_back(ledger, hit, standing[-1])
        self.record("reversal", what + other, box_accounts.account_of(round_key), Entry(seat=seat, reverses=number))
        return True

    def _sign_for(self, hit: Hit) -> bool:
        """Adds this supervisor to a hit's signers, and returns whether it now has all that it needs."""
        if self.signature.by.id not in {signer.id for signer in hit.signers}:
            hit.signers.append(self.signature.by)
        if not hit.is_verified:
            awards.save(self.ledger, hit)
            self._record("payment", f"Hit {hit.id} signed for, and awaiting a second supervisor")
        return hit.is_verified

    def _check_for_the_pit(self, hit: Hit) -> None:
        self._check_open(hit)
        if not is_for_the_pit_to_pay(self.ledger, hit):
            raise Problem(f"Hit {hit.id} is still for its table to pay.")

    def _check_open(self, hit: Hit) -> None:
        if not hit.owed:
            raise Problem(f"Hit {hit.id} is {hit.status}.")
        self._check_not_the_dealer(hit)

    def _check_not_the_dealer(self, hit: Hit) -> None:
        if hit.dealer and hit.dealer.id == self.signature.by.id:
            raise Problem("Nobody decides a hit that they dealt.")
