"""How each message from a table moves money.

A restored table, or a copy of one, may tell again in a new message what the ledger has been told. So whatever is
already done is done once: a second claim for one wager is the same hit, and a round closes only once.
"""

from dataclasses import dataclass
from functools import cached_property

from controller.formats import ledger as formats
from controller.game.money import MICRO
from controller.game.results.jackpot_changes import JackpotChange
from controller.game.rules.progressive import PoolPart
from controller.game.terms import Role, spoken
from controller.jackpot import awards, earlier_rounds, places, pool_hits, repricing
from controller.jackpot.accounts import HOUSE, STAKES
from controller.jackpot.hits import Hit, round_key_of
from controller.jackpot.ledger_store import LedgerStore, subject_of, subjects_of
from controller.jackpot.pool_history import Price
from controller.protocol.jackpot import Message, Receipt

REPEAT, REFUSED = "repeat", "refused"
_DOUBT = "The ledger was restored, and the pit may have paid this box more. Check the slips before paying."


class _Refusal(Exception):
    """A message cannot be booked. It is raised before any money moves."""


@dataclass
class Booking:
    """One message as it is booked. `earlier` is the receipt that it got before the ledger was restored."""

    ledger: LedgerStore
    table: str
    message: Message
    earlier: Receipt | None = None
    is_fork: bool = False
    _is_repeat: bool = False
    _remark: str | None = None
    _counted_at: int | None = None

    def post(self) -> Receipt:
        """Books the message as one posting, and returns its receipt."""
        ledger = self.ledger
        change = self._change
        handlers = {
            "wager": self._wager,
            "refund": self._refund,
            "reconciliation": self._reconciliation,
            "claim": self._claim,
            "guarantee": self._guarantee,
            "verification": self._verification,
            "slip": self._slip,
            "payment": self._payment,
            "rejection": self._rejection,
        }
        try:
            hit = handlers[change.kind]()
            kind = REPEAT if self._is_repeat else change.kind
        except _Refusal as refusal:
            hit = None
            kind = REFUSED
            self._remark = f"The ledger refused the {change.kind}: {refusal}"
        receipt = Receipt(
            id=self.message.id,
            position=self._position,
            remark=self._remark,
            refused=kind == REFUSED,
            # Any other wager's place follows from its position.
            place=self._counted_at if change.locked_at else None,
            pools_changed_at=self.earlier.pools_changed_at if self.earlier else ledger.history.pools_changed_at,
        )
        if hit:
            awards.save(ledger, hit)
            worth = {"amount": hit.gain, "handed_over": hit.amount, "hit": hit.id}
            receipt = receipt.model_copy(update=worth)
        ledger.history.position = max(ledger.history.position, self._position)
        ledger.post(kind, self.message, receipt)
        if receipt.refused or (self._remark and change.kind == "rejection"):
            seat = f", seat {change.seat}" if change.seat else ""
            ledger.alert(f"Table {self.table}, round {change.round}{seat}", self._remark or "")
        return receipt

    @cached_property
    def _change(self) -> JackpotChange:
        return formats.change(self.message.change)

    @property
    def _part(self) -> PoolPart | None:
        """The part of a pool that the message claims, if this ledger has it, or may have had it before a restore."""
        part = self._change.part
        head = self.ledger.head
        may_have_had_it = (self.earlier and not self.earlier.refused) or self.ledger.history.lost_changes_of_pools
        return part if part and (may_have_had_it or head.pool_now(part.pool) in head.pools) else None

    @property
    def _is_an_amendment(self) -> bool:
        return (self._change.version or 1) > 1

    @property
    def _is_of_a_round_dealt_alone(self) -> bool:
        """Whether the round's first awards are in the ledger that its table had before it joined this one."""
        locked_at = self._change.locked_at if self._is_an_amendment else None
        return bool(locked_at and places.was_dealt_alone(self.ledger, self.message.epoch, locked_at))

    @cached_property
    def _about(self) -> str:
        return subject_of(self.message.origin, self._change)

    @cached_property
    def _position(self) -> int:
        """The message's position in the ledger's order. It keeps the one that it had before a restore."""
        return (self.earlier and self.earlier.position) or self._next_position

    @cached_property
    def _next_position(self) -> int:
        return max(self.ledger.history.position, self.ledger.head.version) + 1

    @property
    def _round_key(self) -> str:
        return round_key_of(self._about)

    @property
    def _place(self) -> int:
        """Where the message counts in the pools' history, if nothing of its round came before it."""
        return places.of_a_message(self.ledger, self._position)

    @cached_property
    def _wager_posting(self) -> int:
        return self.ledger.latest("wager", self._about)

    @cached_property
    def _has_closed(self) -> bool:
        """Whether this is about a round in play that the ledger has already seen paid."""
        return self._change.version == 1 and bool(self._change.round_id and self.ledger.latest("payment", self._about))

    def _hits(self) -> list[Hit]:
        return self.ledger.hits_of(self._about, self.message.epoch)

    def _standing_hit(self, award: str | None = None) -> Hit | None:
        return next((hit for hit in self._hits()[::-1] if not hit.rejected and award in (None, hit.award)), None)

    def _wager(self) -> None:
        could_be_known = self.is_fork or self._change.version != 1
        self._is_repeat = bool(self._change.round_id) and could_be_known and self._is_staked()
        if not self._is_repeat:
            self._count_stakes(self._change.amount or 0)

    def _place_of_wagers(self) -> int | None:
        once = self.earlier.place if self.earlier else None
        return places.of_wagers(self.ledger, self._round_key, self.message, self._position, once)

    def _count_stakes(self, amount: int) -> None:
        self._counted_at = self._place_of_wagers()
        if place := self._counted_at:
            repricing.count_stakes(self.ledger, place, amount)
        else:
            earlier_rounds.count_stakes(self.ledger, self._about, amount)

    def _is_staked(self) -> bool:
        return self._wager_posting > self.ledger.latest("refund", self._about)

    def _reconciliation(self) -> None:
        self._check_signers()
        repricing.count_stakes(self.ledger, self._place, self._change.amount or 0)

    def _refund(self) -> None:
        """Takes a wager out of the history. The house funds one that this ledger never had."""
        ledger = self.ledger
        wager = self._wager_posting
        if self._is_an_amendment and (hit := self._standing_hit()):
            pool_hits.reject(ledger, hit)
        if not wager:
            ledger.move(HOUSE, STAKES, (self._change.amount or 0) * MICRO)
        elif self._is_staked():
            self._take_out_of_its_round(Message.model_validate_json(ledger.posting(wager).body).change.amount or 0)
        else:
            self._is_repeat = True

    def _take_out_of_its_round(self, stake: int) -> None:
        """Takes a stake out. Where an amendment so lowers its own round's hit, the box does not keep the old worth."""
        hits = self.ledger.hits_about(subjects_of(self._round_key).values()) if self._is_an_amendment else []
        backed_by_the_pool = [hit.id for hit in hits if hit.event and not hit.rejected and hit.kept <= hit.worth]
        self._count_stakes(-stake)
        for hit in map(self.ledger.hit, backed_by_the_pool):
            hit.kept = min(hit.kept, hit.worth)
            awards.price(self.ledger, hit, Price(hit.from_the_pool, hit.priced_on))

    def _claim(self) -> Hit:
        """Opens a hit in place of any other that the box has. The same claim again is the same hit."""
        change = self._change
        standing = self._standing_hit()
        if standing and _is_same_claim(standing, change):
            self._is_repeat = True
            if self._is_an_amendment:
                standing.epoch = self.message.epoch
                standing.awaits_its_table = True
                self._remark = _DOUBT if standing.needs_confirming else None
            return standing
        self._refuse_if_closed()
        award = self._award()
        worth = change.handed_over or change.amount
        if standing:
            pool_hits.reject(self.ledger, standing)
        in_doubt = self._is_an_amendment and any(hit.needs_confirming for hit in self._hits())
        hit = self._open_hit(award, worth)
        if self._is_an_amendment:
            # The pit settles an amendment, and reads its remarks on the hit itself.
            self._remark = _DOUBT if in_doubt else None
        else:
            self._remark = " ".join(hit.remarks) or None
        return hit

    def _award(self) -> str:
        change = self._change
        if not (change.award and (self._part or change.handed_over or change.amount)):
            raise _Refusal("it names no award, or neither an amount nor a pool of this ledger.")
        return change.award

    def _refuse_if_closed(self) -> None:
        if self._has_closed:
            raise _Refusal("that round was paid and closed in history that this table has lost.")

    def _open_hit(self, award: str, amount: int | None) -> Hit:
        """Makes the box's new hit, and prices it.

        `amount` is all that a fixed award pays, or the meter that an amendment's round showed at its lock.
        """
        change = self._change
        subjects = subjects_of(self._round_key).values()
        of_its_round = [hit for about in subjects for hit in self.ledger.hits_of(about, self.message.epoch)]
        hit = Hit(
            id=self._hit_number(),
            uid=self.message.hit_id,
            posting=self.ledger.head.version + 1,
            about=self._about,
            table=self.table,
            at=self.message.at,
            round=change.round,
            seat=change.seat,
            award=award,
            cards=change.cards or "",
            stake=change.stake or 0,
            dealer=change.dealer,
            epoch=self.message.epoch,
            second_signature_above=change.second_signature_above,
            returned_stake=max(0, (change.handed_over or 0) - (change.amount or 0) - change.envy),
            awaits_its_table=True,
            envy=change.envy,
            top_up={},
            part=self._part,
            place=self._place_of_awards(of_its_round),
        )
        if self._is_of_a_round_dealt_alone and not self._hits():
            hit.needs_confirming = True
            hit.remarks.append(
                "Its round was dealt before its table joined the link, and the box may have been paid then."
            )
        awards.carry_forward(self.ledger, hit)
        if not hit.part:
            awards.raise_to(self.ledger, hit, amount or 0)
            return hit
        hit = pool_hits.take(self.ledger, hit, hit.part, of_its_round, amount)
        # The box keeps what was signed for, unless this correction of its own round is what lowers it.
        for earlier in self._hits():
            if earlier.rejected and earlier.part and (_is_same_claim(earlier, change) or hit.worth >= earlier.worth):
                awards.raise_to(self.ledger, hit, earlier.kept)
        return hit

    def _hit_number(self) -> int:
        """The number that the hit had before a restore, or else its position, unless another hit has that."""
        wanted = [self.earlier and self.earlier.hit, self._position]
        if free := [number for number in wanted if number and not self.ledger.has_hit(number)]:
            return free[0]
        self.ledger.history.position = self._next_position
        return self._next_position

    def _place_of_awards(self, of_its_round: list[Hit]) -> int | None:
        """Where the round first claimed, or straight after its wagers if it closed without a claim."""
        if of_its_round:
            return min(of_its_round, key=lambda hit: hit.posting).place
        if self._is_an_amendment:
            return self._place_of_wagers()
        return self._place

    def _guarantee(self) -> Hit | None:
        if (hit := self._standing_hit(self._change.award)) and not self._has_closed:
            awards.raise_to(self.ledger, hit, self._change.amount or 0)
        return hit

    def _verification(self) -> Hit | None:
        if (hit := self._standing_hit(self._change.award)) and not self._has_closed:
            self._check_signers()
            hit.signers = list(self._change.signers)
            awards.raise_to(self.ledger, hit, self._change.amount or 0)
        return hit

    def _slip(self) -> Hit | None:
        """Notes an original slip. A copy of its table may have had the hit rejected first."""
        if hit := self._standing_hit() or next(reversed(self._hits()), None):
            awards.put_on_a_slip(self.ledger, hit, self._change.amount or 0)
            if hit.rejected:
                awards.count_slips_as_paid(self.ledger, hit)
        return hit

    def _payment(self) -> Hit | None:
        """Books what the table handed over, whatever the ledger holds of its hit, since that money has gone.

        An amendment hands nothing over, and leaves its hit to the pit.
        """
        change = self._change
        hit = self._standing_hit()
        total = change.handed_over or change.amount or 0
        if self._has_closed:
            self._is_repeat = True
            self._remark = "That award was paid in history that this table has lost."
            return hit
        if not (hit or total):
            return None
        if not hit:
            hit = self._open_hit(self._award(), None if self._part else total)
            self._remark = "An award was paid that the ledger did not hold. It is booked as paid."
            hit.remarks.append("It was booked from its payment.")
            for earlier in self._hits()[-1:]:
                hit.cards = earlier.cards
                hit.dealer = earlier.dealer
        elif hit.part and not hit.signers:
            hit.remarks.append("It was paid with no verification on this ledger's record.")
        awards.raise_to(self.ledger, hit, total)
        excess = hit.excess
        if not change.is_left_to_the_pit:
            awards.pay(self.ledger, hit, max(0, total - self._paid_before(hit)))
        if (twice := hit.excess - excess) > 0:
            self._remark = f"The box was paid {self.ledger.head.currency.format(twice)} that it had already had."
            hit.remarks.append(self._remark)
        hit.awaits_its_table = False
        return hit

    def _paid_before(self, hit: Hit) -> int:
        """How much of a table's payment is booked already: what the slips showed, and what the dealer left out."""
        return hit.found_on_slips + min(hit.paid + hit.recovered - hit.found_on_slips, self._change.paid_before)

    def _rejection(self) -> None:
        if hit := self._standing_hit(self._change.award):
            self._refuse_if_closed()
            pool_hits.reject(self.ledger, hit)
        elif self._is_of_a_round_dealt_alone:
            self._remark = (
                f"An amendment took away its {spoken(self._change.award or '')}, which was paid before the table "
                "joined the link. This ledger does not hold that payment: recover it by its slip, and adjust any pool."
            )

    def _check_signers(self) -> None:
        signers = self._change.signers
        dealer = self._change.dealer
        ids = [person.id for person in (*signers, dealer) if person]
        if not signers or len(set(ids)) < len(ids) or any(each.role is not Role.SUPERVISOR for each in signers):
            raise _Refusal("it must be signed by supervisors other than the dealer.")


def _is_same_claim(hit: Hit, change: JackpotChange) -> bool:
    return (hit.award, hit.part, hit.envy) == (change.award, change.part, change.envy)
