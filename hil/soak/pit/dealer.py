"""A dealer and a floor supervisor at one machine. They see the real felt, and pay what the display tells them to."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from controller.game import events
from controller.game.cards import DECK
from controller.game.play.amendments import why_not_close
from controller.game.play.holds import Hold
from controller.game.refusal import Refused
from controller.game.round.phases import Phase
from controller.game.terms import Person, Spot, Wager
from controller.game.view import View
from controller.game.wording import Refusal
from controller.protocol.jackpot import Message
from controller.storage.database import StoreFailure
from hil import judge
from hil.crew import Crew, Dealer
from hil.invariants import Violation
from hil.soak.pit.cashbook import Cashbook, tag_of
from hil.soak.pit.corrections import BOARDS, HOLES, any_correction
from hil.soak.pit.felt import CashMovement, FeltBox, FeltRound
from hil.soak.pit.machines import TableMachine
from hil.staff import DEALER, SECOND_SUPERVISOR, SUPERVISOR

SEATS = 2

_A_ROUND_IS_STACKED, _A_ROUND_IS_AMENDED, _AMOUNTS_ARE_KEYED = 0.2, 0.06, 0.5
_A_HIT_IS_VOIDED, _A_HIT_IS_CORRECTED, _A_SLIP_IS_PRINTED = 0.06, 0.12, 0.6


@dataclass
class Floor:
    """What every dealer shares.

    While the floor `is_closing`, dealers finish their rounds, and start or change none of their own accord.
    """

    cashbook: Cashbook
    random: Random
    tally: Counter[str]
    is_closing: bool = False
    pools_paid: int = 0


class PitDealer(Dealer):
    def __init__(self, machine: TableMachine, floor: Floor) -> None:
        super().__init__(Crew(machine))
        self.machine = machine
        self._floor = floor
        self._cash = floor.cashbook
        self._random = floor.random
        self.felt: FeltRound | None = None
        self.dealt: list[FeltRound] = []
        self._read_through = 0
        self._meters_at_lock: Mapping[str, int] = {}
        self._signed: dict[int, tuple[str | None, int]] = {}
        self._on_slips: dict[int, tuple[tuple[str | None, int], CashMovement]] = {}

    @property
    def has_sent_all(self) -> bool:
        view = self.machine.view
        return view.phase is Phase.BETTING and not (view.prompt.hold or self._has_unsent())

    @property
    def is_idle(self) -> bool:
        return self.has_sent_all and not (_is_cut_off(self.machine.view) or self.machine.pit_uplink.is_behind)

    @property
    def round_in_play(self) -> FeltRound | None:
        return self.felt if self.felt and self.felt.number == self.machine.view.felt.number else None

    def lose_the_round(self) -> None:
        """Finishes the round on the felt by eye, since the machine no longer has it."""
        self.felt = None
        self._read_through = 0
        self.doubt_every_round()

    def doubt_every_round(self) -> None:
        for round_ in self.dealt:
            round_.is_in_doubt = True

    def tags(self) -> set[str]:
        self._read_through = 0
        return set(map(tag_of, self._new_messages() or ()))

    def move(self) -> None:
        view = self.machine.view
        if self.felt and self.felt.number != view.last_closed + 1:
            self.felt = None
        if view.prompt.hold == Hold.JOURNAL or self._new_messages() is None:
            return
        try:
            super().move()
        except Refused as refusal:
            # Only the link or the disk, changing under the dealer's hands, can make a key wrong.
            now = self.machine.view
            is_damage = refusal.why.says(Refusal.UNREADABLE_ROUND)
            if not (_is_cut_off(now) or now.prompt.hold or is_damage or now.step != view.step):
                raise Violation(f"The dealer was refused: {refusal}") from None

    def start_round(self, seats: list[int], wanted: Mapping[object, list[str]], misses: int | None = None) -> None:
        """Locks a jackpot wager at each seat but one that it `misses`. `wanted` has cards for the "board" or a seat."""
        machine = self.machine
        view = self.machine.view
        round_ = self._shuffle(view.felt.number, seats, wanted)
        spots = [Spot(seat, wager) for seat in seats for wager in (Wager.ANTE, Wager.BLIND)]
        spots += [Spot(seat, Wager.JACKPOT) for seat in seats if view.has_jackpot and seat != misses]
        spots += [Spot(seat, name) for seat in seats for name in round_.rules["side"] if self._random.random() < 0.3]
        machine.cover(spots)
        self._signed = {}
        self._on_slips = {}
        self._meters_at_lock = machine.view.meters
        machine.command(events.Next(), DEALER, None, machine.view.step)
        round_.id = machine.table.state.round.id or ""
        self.felt = round_
        self._cash.rounds[round_.id] = round_
        self.dealt.append(round_)
        for seat in machine.view.lamps.jackpot:
            round_.boxes[seat].has_chip = round_.has_locked_a_chip = True
        self._check_the_chips(round_, set(), self._new_messages())
        self._floor.tally.update(["dealt", f"dealt under {view.rules}"])

    def _answer(self, hold: Hold, view: View) -> None:
        if view.phase is Phase.BETTING:
            self._take_bets(view)
        else:
            self._go_on(view)

    def _go_on(self, view: View) -> None:
        """Makes the next move in the round that is on the felt, which the machine may have lost."""
        if view.felt.version > 1:
            self._amend(view, self._cash.rounds[self.machine.table.state.round.id or ""])
        elif not self.felt:
            self._floor.tally["voided: not the round on the felt"] += 1
            self._void()
        elif view.phase is Phase.SHOWDOWN:
            self._show_down(view, self.felt)
        else:
            self._deal_on(view, self.felt)

    _deal = _decide = _pay = _go_on

    def _key(self, command: events.Command, is_approved: bool = False) -> list[Message] | None:
        """Keys a command. Returns the messages that it made, or None if the journal cannot be read."""
        view = self.machine.view
        # An amendment may take back a win that two signed for, so another supervisor opens it.
        either = self._random.choice([SUPERVISOR, SECOND_SUPERVISOR])
        by_kind: dict[type, Person] = {events.VerifyAward: either, events.Amend: SECOND_SUPERVISOR}
        supervisor = by_kind.get(type(command), SUPERVISOR)
        self.machine.command(command, DEALER, supervisor if is_approved else None, view.step)
        return self._new_messages()

    def _new_messages(self) -> list[Message] | None:
        with suppress(StoreFailure), self.machine.journal.reading() as journal:
            for message in (messages := journal.messages_after(self._read_through, most=-1)):
                self._read_through = message.id
                self._cash.note_message(message)
            return messages
        return None

    def _has_unsent(self) -> bool:
        with suppress(StoreFailure), self.machine.journal.reading() as journal:
            return bool(journal.count_unsent())
        return True

    def _take_bets(self, view: View) -> None:
        random = self._random
        remedies = {notice.action.type for notice in view.notices if notice.action}
        if "reconcile" in remedies and (self._floor.is_closing or random.random() < 0.1):
            self._key(events.Reconcile(lost_stakes=random.randrange(3) * 500), is_approved=True)
            self._floor.tally["reconciliations"] += 1
        elif "clear_alerts" in remedies:
            self._key(events.ClearAlerts(), is_approved=True)
        elif self._floor.is_closing or (_is_cut_off(view) and random.random() < 0.8):
            return  # Players drift to the tables that take jackpot wagers.
        elif self.dealt and random.random() < _A_ROUND_IS_AMENDED:
            with suppress(Refused):
                self._key(events.Amend(round=self.any_round().number, reason="Review"), is_approved=True)
        else:
            seats = sorted(random.sample(range(1, SEATS + 1), random.randint(1, SEATS)))
            wanted = self._stack_for(seats) if random.random() < _A_ROUND_IS_STACKED else {}
            self.start_round(seats, wanted, misses=random.choice([*seats, *[None] * 6]))

    def any_round(self) -> FeltRound:
        """A round to amend: most often one of the last few that were stacked, so that some are amended many times."""
        stacked = [each for each in self.dealt if " ".join(each.board) in BOARDS][-3:]
        return self._random.choice(stacked if stacked and self._random.random() < 0.8 else self.dealt)

    def _stack_for(self, seats: list[int]) -> dict[object, list[str]]:
        random = self._random
        board = random.choice(BOARDS)
        holes = dict.fromkeys(random.choices(HOLES, k=random.randint(1, SEATS)))
        hands = zip(random.sample(seats, len(seats)), map(str.split, holes), strict=False)
        return {"board": board.split(), **dict(hands)}

    def _shuffle(self, number: int, seats: list[int], wanted: Mapping[object, list[str]]) -> FeltRound:
        random = self._random
        rules = judge.described(self.machine.table.state.round.rules)
        kept_back = " ".join(HOLES + BOARDS).split() if wanted else []
        rest = [str(card) for card in random.sample(DECK, len(DECK)) if card not in kept_back]
        places = judge.places(self.machine.settings.file.deal, seats)
        cards = [wanted[owner][position] if owner in wanted else rest.pop() for owner, position, _ in places]
        boxes = {}
        for seat in seats:
            hole = [card for card, place in zip(cards, places, strict=True) if place[0] == seat]
            ante = random.choice([500, 1000, 2500])
            side = {name: random.choice([100, 500]) for name in rules["side"]}
            boxes[seat] = FeltBox(hole, {"ante": ante, "play": 4 * ante, **side})
        return FeltRound(number, rules, cards, boxes)

    def _deal_on(self, view: View, round_: FeltRound) -> None:
        if view.cards_owed:
            self.machine.draw(round_.cards)
            kept = {spot for spot in self.machine.covered if isinstance(spot, Spot) and spot.wager != Wager.JACKPOT}
            self.machine.cover({*kept, *(Spot(seat, Wager.PLAY) for seat in round_.boxes)})
            return
        if view.phase is Phase.PREFLOP and self._random.random() < _AMOUNTS_ARE_KEYED:
            self._key_amounts(round_)
        self._key(events.Next())
        if self.machine.view.phase in (Phase.FLOP, Phase.RIVER):
            self._deal_on(self.machine.view, round_)

    def _key_amounts(self, round_: FeltRound) -> None:
        for seat, box in round_.boxes.items():
            spots = self.machine.view.felt.seats[seat - 1].spots
            placed = {wager: stake for wager, stake in box.stakes.items() if spots[wager].wagered}
            self._key(events.KeyStakes.model_validate({"seat": seat, **placed}), is_approved=True)

    def _show_down(self, view: View, round_: FeltRound) -> None:
        random = self._random
        shown = {seat.seat: seat.hand.cards for seat in view.felt.seats if seat.hand}
        if (shown, view.felt.board.cards) != ({seat: box.hole for seat, box in round_.boxes.items()}, round_.board):
            raise Violation(f"The display shows cards other than those dealt, {' '.join(round_.cards)}.")
        awards = {seat.seat: seat.award for seat in view.felt.seats if seat.award}
        if awards != {seat: award for seat in round_.boxes if (award := round_.award_at(seat))}:
            raise Violation(f"The display has the awards {awards} for {round_.cards}.")
        self.note_the_guarantees()
        may_interfere = awards and not self._floor.is_closing
        if awards and random.random() < 0.7:
            return  # The cards of a hit lie there for a while.
        if view.prompt.hold == Hold.AMOUNTS:
            self._key_amounts(round_)
        elif may_interfere and random.random() < _A_HIT_IS_VOIDED:
            self._floor.tally["voided at a hit"] += 1
            self._void()
            round_.is_void = True
        elif may_interfere and random.random() < _A_HIT_IS_CORRECTED:
            self._correct(round_)
        else:
            self._hand_over(view, round_)

    def note_the_guarantees(self) -> None:
        """Notes what each pool is worth with the link down: its part of the meter that was shown at the lock."""
        if not (self.machine.is_on and (round_ := self.round_in_play)):
            return
        winners = round_.winners
        for seat in self.machine.table.state.round.awards.guaranteed:
            row = winners[seat]
            part = judge.from_a_pool(row["pool"], self._meters_at_lock[row["pool"]], winners)[seat]
            round_.boxes[seat].quotes[part + judge.from_the_house(round_.rules, seat, winners)] = row["name"]

    def _correct(self, round_: FeltRound) -> None:
        correction = any_correction(self._random, round_, is_closed=False)
        chips = {seat for seat, box in round_.boxes.items() if box.has_chip}
        try:
            messages = self._key(correction, is_approved=True)
        except Refused:
            return
        if isinstance(correction, events.SetSpot):
            round_.boxes[correction.seat].has_chip = bool(correction.chip)
        elif isinstance(correction, events.KeyCards):
            for seat, hole in correction.seats.items():
                round_.boxes[seat].hole = list(map(str, hole))
        self._check_the_chips(round_, chips, messages)
        self.note_the_guarantees()
        self._signed = {}
        self._floor.tally["corrections at showdown"] += 1

    def _check_the_chips(self, round_: FeltRound, before: set[int], messages: list[Message] | None) -> None:
        now = {seat for seat, box in round_.boxes.items() if box.has_chip}
        moved = {("wager", seat) for seat in now - before} | {("refund", seat) for seat in before - now}
        told = {(each.change.kind, each.change.seat) for each in messages or () if each.change.round_id == round_.id}
        if messages is not None and moved != {each for each in told if each[0] in ("wager", "refund")}:
            raise Violation(f"The jackpot chips {sorted(moved)} are told to the ledger as {sorted(told)}.")

    def _amend(self, view: View, round_: FeltRound) -> None:
        """Makes the next move in an amendment. The dealer moves no money for it."""
        if view.felt.correction and not view.felt.correction.caution:
            raise Violation("The display does not leave an amendment's money to the pit.")
        luck = 1 if self._floor.is_closing else self._random.random()
        if view.prompt.hold == Hold.AMOUNTS:
            self._key_amounts(round_)
        elif view.prompt.hold == Hold.AWARD:
            self._key(events.VerifyAward(), is_approved=True)
        elif view.prompt.hold or luck < 0.03:
            self._key(events.CancelAmendment(), is_approved=True)
        elif luck < 0.08:
            self._void()
        elif luck < 0.7:
            with suppress(Refused):
                self._key(any_correction(self._random, round_, is_closed=True), is_approved=True)
        elif why_not_close(self.machine.table.state.round):
            self._key_amounts(round_)  # A fold that is taken back leaves the Play to be keyed again.
        else:
            self._key(events.Next())
            if view.prompt.next == "Close amendment":
                self._floor.tally["amendments at the table"] += 1

    def _void(self) -> None:
        self._key(events.Void(reason="Ruling"), is_approved=True)

    def _hand_over(self, view: View, round_: FeltRound) -> None:
        """Hands over the awards that the supervisor signed for."""
        winners = {seat.seat: seat for seat in view.felt.seats if seat.award}
        if any(seat.award_amount is None for seat in winners.values()):
            return
        awards = {number: (seat.award, seat.award_amount or 0) for number, seat in winners.items()} | self._signed
        if view.prompt.hold == Hold.AWARD:
            self._key(events.VerifyAward(), is_approved=True)
            self._signed = {
                seat: each for seat, each in awards.items() if self.machine.view.felt.seats[seat - 1].signatures
            }
            return
        has_a_slip = any(notice.action and notice.action.type == "print_slips" for notice in view.notices)
        by_slip = has_a_slip and not self._on_slips and self._random.random() < _A_SLIP_IS_PRINTED
        could_know = not self._has_unsent()
        messages = self._key(events.PrintSlips() if by_slip else events.Next()) or []
        tags = {each.change.seat: tag_of(each) for each in messages if each.change.kind in ("slip", "payment")}
        for number in (each for each in winners if each in tags or not by_slip):
            box = round_.boxes[number]
            (award, amount) = awards[number]
            tag = {tags[number]} if number in tags else set()
            self._cash.check_award(round_, number, str(award), amount)
            said = winners[number].paid_before or 0
            if (slip := self._on_slips.get(number)) and slip[0] == awards[number] and said < amount:
                slip[1].tags |= tag  # The cage has paid its slip.
            elif due := self._cash.still_due(box, amount, said, could_know and bool(tag)):
                box.awards.append(payment := CashMovement(due, tag))
                self._floor.tally[f"paid {award}"] += 1
                if by_slip:
                    self._on_slips[number] = awards[number], payment
                    self._floor.tally["paid on a table's slip"] += 1
                if "pool" in round_.winners.get(number, {}):
                    self._floor.pools_paid += 1


def _is_cut_off(view: View) -> bool:
    return any(notice.kind == "fault" for notice in view.notices)
