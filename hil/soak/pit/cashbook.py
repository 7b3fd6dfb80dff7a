"""The pit's judge. It counts the chips that were collected and the money that was handed over, and knows their worth.

Each movement is tagged with the names of the records that were made of it. They are used only to tell whether every
copy of those was later destroyed, which is the one excuse that the ledger has for not knowing of it.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from controller.game.money import MICRO
from controller.game.results.jackpot_changes import PRICED, JackpotChange
from controller.jackpot.accounts import STAKES, reserve
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore
from controller.pit.accounts import Account
from controller.pit.filed_rounds import FiledRound
from controller.protocol.jackpot import Message, Receipt
from hil import judge
from hil.invariants import Violation
from hil.soak.pit.felt import FeltBox, FeltRound
from hil.soak.pit.worths import BoxName, Told, Worth, Worths


def tag_of(message: Message) -> str:
    return message.digest[:16]


@dataclass
class _PoolWin:
    """A box's win on a pool. `calm_since` is set if a restore took the claim away."""

    round: FeltRound
    change: JackpotChange
    calm_since: int | None = None


@dataclass
class Cashbook:
    """The judge's own account of the pit.

    `booked` has the tags that the ledger has answered for, and has not lost since. `upsets` counts the times that a
    copy of anything was lost beyond what the ledger can wait for.
    """

    worths: Worths
    excuses: Counter[str]
    rounds: dict[str, FeltRound] = field(default_factory=dict)
    booked: set[str] = field(default_factory=set)
    upsets: int = 0
    _stakes: dict[str, JackpotChange] = field(default_factory=dict)
    _in_the_backup: frozenset[str] = frozenset()
    _wins: dict[str, _PoolWin] = field(default_factory=dict)

    def box_of(self, hit: Hit) -> FeltBox:
        return self.rounds[hit.round_key].boxes[hit.seat]

    def note_message(self, message: Message) -> None:
        """Counts a stake that a table says was taken or went back. It must be the one on that round's felt."""
        change = message.change
        if change.kind in ("wager", "refund"):
            if change.amount != (stake := self.rounds[change.round_id or ""].rules["jackpot"]["stake"]):
                raise Violation(f"A stake of {stake} is sent as {change.amount}.")
        elif change.kind != "reconciliation":
            return
        self._stakes.setdefault(tag_of(message), change)

    def check_price(self, ledger: LedgerStore, message: Message, receipt: Receipt) -> None:
        """Holds the ledger's price for a hit on a pool to what the history gave when it booked that message."""
        change = message.change
        tag = tag_of(message)
        if change.kind not in PRICED or not receipt.handed_over:
            return
        round_ = self.rounds[change.round_id or ""]
        told = self.worths.messages_in(ledger)
        posting = next(each.posting for each in told if each.tag == tag)
        if not (worth := self.worths.run(ledger, told, posting)[1].get((round_.id, change.seat))):
            return
        box = round_.boxes[change.seat]
        right = worth.amount + (receipt.handed_over - (receipt.amount or 0))
        if not right <= receipt.handed_over <= max([right, *box.quotes]):
            raise Violation(f"{change.award} is priced at {receipt.handed_over}, and its pool gives {right}.")
        box.quotes[receipt.handed_over] = change.award or ""
        if change.part and change.kind == "claim" and tag not in self._wins:
            # A receipt that the backup already had was not priced after the restore.
            if tag not in self._in_the_backup:
                self._check_no_winner_is_missing(change.part.pool, {each.tag for each in told})
            self._wins[tag] = _PoolWin(round_, change)

    def note_unchecked_price(self, message: Message, receipt: Receipt) -> None:
        """Notes a price without checking it, since the judge cannot read a ledger that has a damaged entry."""
        if (change := message.change).part and receipt.handed_over:
            self.rounds[change.round_id or ""].boxes[change.seat].quotes[receipt.handed_over] = change.award or ""
            self.excuses["prices that a damaged ledger kept the judge from checking"] += 1

    def _check_no_winner_is_missing(self, pool: str, in_the_ledger: set[str]) -> None:
        for tag, win in self._wins.items():
            was_paid = win.round.boxes[win.change.seat].awards and win.change.part and win.change.part.pool == pool
            if was_paid and tag not in in_the_ledger and win.calm_since == self.upsets:
                raise Violation(f"The {pool} pool is priced without an earlier winner: a hit is paid twice.")

    def note_restore(self, kept: set[str], upsets_at_the_backup: int) -> None:
        self.booked = set(kept)  # A later backup may bring back what an earlier one took away.
        self._in_the_backup = frozenset(kept)
        for win in (win for tag, win in self._wins.items() if tag not in kept):
            win.calm_since = min(upsets_at_the_backup, self.upsets if win.calm_since is None else win.calm_since)

    def check_award(self, round_: FeltRound, seat: int, award: str, amount: int) -> None:
        """Holds what a dealer is told to pay to the paytable, or to a price that the box was rightly given."""
        box = round_.boxes[seat]
        winners = round_.winners
        if award != round_.award_at(seat):
            raise Violation(f"{' '.join(box.hole + round_.board)} is called {award}.")
        if "pool" in winners.get(seat, {}):
            if amount not in box.quotes:
                raise Violation(f"{amount} is handed over for {award}, which was offered {[*box.quotes]}.")
        elif amount != (fixed := judge.from_the_house(round_.rules, seat, winners)):
            raise Violation(f"{amount} is handed over for {award}, which pays {fixed}.")

    def still_due(self, box: FeltBox, worth: int, said_to_be_paid: int, could_know: bool) -> int:
        """What a box gets now. Where the product could not know of a payment, the supervisor's slips stop a second."""
        is_all_known = all(each.is_in(self.booked) for each in box.awards)
        if said_to_be_paid > sum(max(0, each.amount) for each in box.awards):
            raise Violation(f"A box is said to have had {said_to_be_paid}, and has had {box.handed}.")
        if said_to_be_paid < min(worth, box.handed):
            if could_know and is_all_known:
                raise Violation(f"A box that has had {box.handed} is paid as if it had had {said_to_be_paid}.")
            self.excuses["payments that only a slip could show, and did"] += 1
        return max(0, worth - max(box.handed, said_to_be_paid))

    def check_account(self, filed: FiledRound, account: Account) -> None:
        """Holds what the console says is still to move, the award aside, to the round's true stakes."""
        if account.to_move is not None and not self.rounds[filed.key].boxes[account.seat].is_forgone:
            shown = account.to_move - account.award
            due = self._due(filed, account.seat)
            if shown != due:
                raise Violation(f"Seat {account.seat} of {filed.key} is said to have {shown} to move, and has {due}.")

    def _due(self, filed: FiledRound, seat: int) -> int:
        round_ = self.rounds[filed.key]
        (first, last) = (filed.versions[end].record for end in (0, -1))
        moved = sum(each.amount for each in round_.boxes[seat].differences if each.is_in(self.booked))
        return round_.net_in(last, seat) - round_.net_in(first, seat) - moved

    def balance(self, ledger: LedgerStore, filed: Iterable[FiledRound], surviving: set[str]) -> None:
        """Holds a pit at rest to the chips, the history of its pools, and what each box has had."""
        told = self.worths.messages_in(ledger)
        hits = ledger.hits()
        self._balance_stakes(-ledger.balance(STAKES) // MICRO, told, surviving | self.booked)
        self._balance_payments(hits, surviving | self.booked)
        pools, worths = self.worths.run(ledger, told, ledger.head.version)
        reserves = {pool: ledger.balance(reserve(pool)) // MICRO for pool in ledger.meters}
        if (ledger.meters, reserves) != (pools.meters, pools.reserves):
            raise Violation(f"The pools hold {ledger.meters}, {reserves}, and not {pools.meters}, {pools.reserves}.")
        standing = {(hit.round_key, hit.seat): hit for hit in hits if not hit.rejected}
        booked = {name: hit.from_the_pool for name, hit in standing.items() if hit.part}
        if wrong := booked.items() ^ {(name, worth.amount) for name, worth in worths.items()}:
            raise Violation(f"The ledger and the history differ on the worth of {sorted(wrong)}.")
        for each in filed:
            self._balance_round(each, standing, worths)

    def _balance_stakes(self, stakes: int, told: list[Told], surviving: set[str]) -> None:
        """Checks the ledger's stakes.

        A box's stake is in if the last word of it says so, whichever copy of its table had that.
        """
        order = {each.tag: each.posting for each in told}
        last: dict[object, int] = {}
        for tag in sorted((tag for tag in self._stakes if tag in surviving), key=lambda tag: order.get(tag, 2**62)):
            change = self._stakes[tag]
            box = tag if change.kind == "reconciliation" else (change.round_id, change.seat)
            last[box] = 0 if change.kind == "refund" else change.amount or 0
        if stakes != sum(last.values()):
            raise Violation(f"The ledger has stakes of {stakes}, and {sum(last.values())} were collected.")
        self.excuses["stakes and refunds whose every record was destroyed"] += len(self._stakes.keys() - surviving)

    def _balance_payments(self, hits: list[Hit], surviving: set[str]) -> None:
        paid = Counter[FeltBox]()
        for hit in hits:
            paid[self.box_of(hit)] += hit.paid
        for box in (box for round_ in self.rounds.values() for box in round_.boxes.values()):
            destroyed = [each.amount for each in box.awards if not each.is_in(surviving)]
            least = box.handed - sum(amount for amount in destroyed if amount > 0)
            most = box.handed - sum(amount for amount in destroyed if amount < 0)
            if not least <= paid[box] <= most:
                raise Violation(f"The ledger has paid {paid[box]} to {box.hole}, which was handed {box.handed}.")
            is_lost = paid[box] != box.handed or not all(each.is_in(surviving) for each in box.differences)
            self.excuses["boxes with a payment whose every record was destroyed"] += is_lost

    def _balance_round(self, filed: FiledRound, hits: dict[BoxName, Hit], worths: dict[BoxName, Worth]) -> None:
        """Checks that each box has had what its round, as it now stands, gives it."""
        round_ = self.rounds[filed.key]
        record = filed.versions[-1].record
        for seat in (each for each in record.round.seats if len(filed.versions) > 1):
            if not round_.boxes[seat.seat].is_forgone and (due := self._due(filed, seat.seat)):
                raise Violation(f"Seat {seat.seat} of {filed.key} still has {due} to move, and nothing says so.")
        for seat in record.round.seats:
            name = (filed.key, seat.seat)
            least, most = _award_due(round_, filed, seat.seat, worths.get(name))
            if not least <= (given := hits[name].amount if name in hits else 0) <= most:
                if not round_.is_in_doubt:
                    raise Violation(f"Seat {seat.seat} of {filed.key} gets {given}, and is due {least} to {most}.")
                self.excuses["awards on which a table's copies, or what is left of it, disagree"] += 1


def _award_due(round_: FeltRound, filed: FiledRound, seat: int, worth: Worth | None) -> tuple[int, int]:
    """The least and the most that a box gets. They differ only for a pool, where a box keeps what was signed for."""
    record = filed.versions[-1].record
    winners = round_.winners_in(record)
    if record.status == "void" or not any(each.jackpot for each in record.round.seats if each.seat == seat):
        return 0, 0
    fixed = judge.from_the_house(round_.rules, seat, winners)
    if not (pool := winners.get(seat, {}).get("pool")):
        return fixed, fixed
    due = fixed + judge.from_a_pool(pool, worth.meter if worth else 0, winners)[seat]
    return due, max([due, *round_.boxes[seat].quotes])
