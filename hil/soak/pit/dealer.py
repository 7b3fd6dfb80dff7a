"""A dealer and a floor supervisor at one machine. They see the real felt, and pay what the display tells them to."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from controller.game import events
from controller.game.cards import DECK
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
from hil.soak.pit.cashbook import Cashbook, CashMovement, JackpotBox
from hil.soak.pit.machines import TableMachine
from hil.staff import DEALER, SECOND_SUPERVISOR, SUPERVISOR

SEATS = 2

# Each board pays one of the pools, or any of the fixed awards, by the hole cards that go with it.
_BOARDS = ("Qs Js Ts 2h 2d", "Qs Js Ts 2h 2d", "Qs Js 2h Ts 2d", "Qs Js 2h 2d Ts")
_HOLES = ("As Ks", "As Ks", "9s 8s", "2c 2s", "Qh Qd", "7c 4d")
_A_ROUND_IS_STACKED, _A_HIT_IS_VOIDED, _A_HIT_IS_AMENDED = 0.2, 0.08, 0.04
_MOST_WAITS = 60

Boxes = dict[int, JackpotBox]


@dataclass
class Floor:
    """What every dealer shares.

    `rounds` finds a round's boxes by the tag of any message about it. While the floor `is_closing`, dealers finish
    their rounds, and start, void or amend none of their own accord.
    """

    cashbook: Cashbook
    random: Random
    tally: Counter[str]
    rounds: dict[str, Boxes] = field(default_factory=dict)
    is_closing: bool = False


@dataclass
class _FeltRound:
    number: int
    cards: list[str]
    hands: dict[int, list[str]]
    boxes: Boxes = field(default_factory=dict)


def tag_of(message: Message) -> str:
    return message.digest[:16]


class PitDealer(Dealer):
    def __init__(self, machine: TableMachine, floor: Floor) -> None:
        super().__init__(Crew(machine))
        self.machine, self._floor, self._cash, self._random = machine, floor, floor.cashbook, floor.random
        self._felt: _FeltRound | None = None
        self._numbered: dict[int, Boxes] = {}
        self._read_through, self._waits = 0, 0
        self._signed: dict[int, int] = {}
        self._was_cut_off = self._has_corrected = False

    @property
    def has_sent_all(self) -> bool:
        view = self.machine.view
        return view.phase is Phase.BETTING and not (view.prompt.hold or self._has_unsent())

    @property
    def is_idle(self) -> bool:
        return self.has_sent_all and not (_is_cut_off(self.machine.view) or self.machine.pit_uplink.is_behind)

    @property
    def boxes_in_play(self) -> list[JackpotBox]:
        view = self.machine.view
        amended = self._numbered.get(view.felt.number, {}) if view.felt.version > 1 else {}
        return [*(self._felt.boxes if self._felt and self._felt.number == view.felt.number else amended).values()]

    def lose_the_round(self) -> None:
        """The machine no longer has the round that is on the felt, so that is finished by eye."""
        self._clear_the_felt()
        self._numbered, self._read_through = {}, 0

    def tags(self) -> set[str]:
        with self.machine.journal.reading() as journal:
            return set(map(tag_of, journal.messages_after(0, most=-1)))

    def move(self) -> None:
        view = self.machine.view
        self._was_cut_off |= _is_cut_off(view)
        if self._felt and self._felt.number != view.last_closed + 1:
            self._clear_the_felt()
        if view.prompt.hold == Hold.JOURNAL or self._new_messages() is None:
            return
        try:
            super().move()
        except Refused as refusal:
            # Only the link or the disk, changing under the dealer's hands, can make a key wrong.
            now, is_damage = self.machine.view, refusal.why.says(Refusal.UNREADABLE_ROUND)
            if not (_is_cut_off(now) or now.prompt.hold or is_damage or now.step != view.step):
                raise Violation(f"The dealer was refused: {refusal}") from None

    def start_round(self, seats: list[int], wanted: Mapping[object, list[str]]) -> None:
        """Locks a jackpot wager at each of those seats. `wanted` has the cards of the "board" and of any seat."""
        self.machine.cover(Spot(seat, wager) for seat in seats for wager in (Wager.ANTE, Wager.BLIND, Wager.JACKPOT))
        self._felt = self._shuffle(self.machine.view.felt.number, seats, wanted)
        self._was_cut_off, self._signed = False, {}
        try:
            wagers = self._key(events.Next())
        except Refused:
            self._felt = None
            raise
        self._floor.tally["dealt"] += 1
        self._floor.tally["dealt with jackpot wagers"] += bool(wagers)
        tags = {message.change.seat: tag_of(message) for message in wagers}
        for seat in self.machine.view.lamps.jackpot:
            self._felt.boxes[seat] = JackpotBox(seat, self._felt.boxes, self._felt.hands[seat], self._felt.cards[-5:])
            self._cash.boxes.append(self._felt.boxes[seat])
            self._cash.collect(self._cash.stake, tags[seat])

    def _answer(self, hold: Hold, view: View) -> None:
        self._take_bets(view) if view.phase is Phase.BETTING else self._go_on(view)

    def _go_on(self, view: View) -> None:
        """By the round that is on the felt, which the machine may have lost."""
        if view.felt.version > 1:
            self._amend(view)
        elif not self._felt:
            self._floor.tally["voided: not the round on the felt"] += 1
            self._void()
        elif view.phase is Phase.SHOWDOWN:
            self._show_down(view, self._felt)
        else:
            self._deal_on(view, self._felt)

    _deal = _decide = _pay = _go_on

    def _key(self, command: events.Command, is_approved: bool = False) -> list[Message]:
        """Returns the messages that it made."""
        view = self.machine.view
        # An amendment may take back a win that two signed for, so another supervisor opens it.
        by_kind: dict[type, Person] = {events.VerifyAward: self.crew.next_signer, events.Amend: SECOND_SUPERVISOR}
        supervisor = by_kind.get(type(command), SUPERVISOR)
        self.machine.command(command, DEALER, supervisor if is_approved else None, view.step)
        return self._new_messages() or []

    def _new_messages(self) -> list[Message] | None:
        with suppress(StoreFailure), self.machine.journal.reading() as journal:
            for message in (messages := journal.messages_after(self._read_through, most=-1)):
                self._read_through, number, tag = message.id, message.change.round, tag_of(message)
                if message.change.kind != "reconciliation":
                    own = self._felt.boxes if self._felt and self._felt.number == number else self._numbered.get(number)
                    self._numbered[number] = self._floor.rounds.setdefault(tag, {} if own is None else own)
            return messages
        return None

    def _has_unsent(self) -> bool:
        with suppress(StoreFailure), self.machine.journal.reading() as journal:
            return bool(journal.count_unsent())
        return True

    def _clear_the_felt(self) -> None:
        self._felt, self._signed, self._waits = None, {}, 0

    def _take_bets(self, view: View) -> None:
        random, remedies = self._random, {notice.action.type for notice in view.notices if notice.action}
        hits = [
            n for n, boxes in self._numbered.items() if any(box.payments and not box.refund for box in boxes.values())
        ]
        if "reconcile" in remedies and (self._floor.is_closing or random.random() < 0.1):
            self._reconcile(random.randrange(3) * self._cash.stake)
        elif "clear_alerts" in remedies:
            self._key(events.ClearAlerts(), is_approved=True)
        elif self._floor.is_closing or (_is_cut_off(view) and random.random() < 0.8):
            return  # Players drift to the tables that take jackpot wagers.
        elif hits and random.random() < _A_HIT_IS_AMENDED:
            self._has_corrected, self._signed, self._waits = False, {}, 0
            with suppress(Refused):
                self._key(events.Amend(round=random.choice(hits[-4:]), reason="Review"), is_approved=True)
        else:
            seats = sorted(random.sample(range(1, SEATS + 1), random.randint(1, SEATS)))
            self.start_round(seats, self._stack_for(seats) if random.random() < _A_ROUND_IS_STACKED else {})

    def _reconcile(self, lost_stakes: int) -> None:
        for message in self._key(events.Reconcile(lost_stakes=lost_stakes), is_approved=True):
            self._cash.collect(lost_stakes, tag_of(message))
            self._floor.tally["reconciliations"] += 1

    def _stack_for(self, seats: list[int]) -> dict[object, list[str]]:
        random = self._random
        board, holes = random.choice(_BOARDS), dict.fromkeys(random.choices(_HOLES, k=random.randint(1, SEATS)))
        hands = zip(random.sample(seats, len(seats)), map(str.split, holes), strict=False)
        return {"board": board.split(), **dict(hands)}

    def _shuffle(self, number: int, seats: list[int], wanted: Mapping[object, list[str]]) -> _FeltRound:
        kept_back = " ".join(_HOLES + _BOARDS).split() if wanted else []
        rest = [str(card) for card in self._random.sample(DECK, len(DECK)) if card not in kept_back]
        places = judge.places(self.machine.settings.file.deal, seats)
        cards = [wanted[owner][position] if owner in wanted else rest.pop() for owner, position, _ in places]
        hands = {seat: [card for card, place in zip(cards, places, strict=True) if place[0] == seat] for seat in seats}
        return _FeltRound(number, cards, hands)

    def _deal_on(self, view: View, deal: _FeltRound) -> None:
        if view.cards_owed:
            self.machine.draw(deal.cards)
            self.machine.cover(
                Spot(seat, wager) for seat in deal.hands for wager in (Wager.ANTE, Wager.BLIND, Wager.PLAY)
            )
            return
        self._key(events.Next())
        if self.machine.view.phase in (Phase.FLOP, Phase.RIVER):
            self._deal_on(self.machine.view, deal)

    def _show_down(self, view: View, deal: _FeltRound) -> None:
        shown = {seat.seat: seat.hand.cards for seat in view.felt.seats if seat.hand}
        if (shown, view.felt.board.cards) != (deal.hands, deal.cards[-5:]):
            raise Violation(f"The display shows cards other than those dealt, {' '.join(deal.cards)}.")
        awards = {seat.seat: seat.award for seat in view.felt.seats if seat.award}
        if awards != {seat: award for seat, box in deal.boxes.items() if (award := self._cash.called(box))}:
            raise Violation(f"The display has the awards {awards} for {deal.cards}.")
        if awards and self._random.random() < 0.7:
            return  # The cards of a hit lie there for a while.
        if awards and self._random.random() < _A_HIT_IS_VOIDED and not self._floor.is_closing:
            self._floor.tally["voided at a hit"] += 1
            self._void()
        else:
            self._hand_over(view, deal.boxes)

    def _amend(self, view: View) -> None:
        boxes = self._numbered[view.felt.number]
        if not self._has_corrected:
            self._has_corrected = True
            self._floor.tally["amendments"] += 1
            for box in boxes.values():
                box.was_amended = True
            self._void() if self._random.random() < 0.3 else self._rekey(boxes)
        elif self._has_unsent() and self._waits < _MOST_WAITS:
            self._waits += 1
        else:
            for seat in view.felt.seats:
                if seat.hand and seat.seat in boxes:
                    boxes[seat.seat].hole = seat.hand.cards
            self._hand_over(view, boxes)

    def _rekey(self, boxes: Boxes) -> None:
        box = next(box for box in boxes.values() if box.payments)
        with suppress(Refused):
            self._key(
                events.KeyCards.model_validate({"seats": {box.seat: self._random.choice(_HOLES)}}), is_approved=True
            )

    def _void(self) -> None:
        boxes = self._numbered.get(self.machine.view.felt.number, {})
        for message in self._key(events.Void(reason="Ruling"), is_approved=True):
            if message.change.kind == "refund":
                self._cash.refund(boxes[message.change.seat], tag_of(message))

    def _hand_over(self, view: View, boxes: Boxes) -> None:
        """What is handed over is what the supervisor signed for."""
        winners = {seat.seat: seat for seat in view.felt.seats if seat.award}
        if any(seat.award_amount is None for seat in winners.values()):
            return
        amounts = {number: seat.award_amount or 0 for number, seat in winners.items()} | self._signed
        if view.prompt.hold == Hold.AWARD:
            self._key(events.VerifyAward(), is_approved=True)
            self._signed = amounts
            return
        could_know, is_first = not self._has_unsent(), view.felt.version == 1
        tags = {each.change.seat: tag_of(each) for each in self._key(events.Next()) if each.change.kind == "payment"}
        for number, seat in winners.items():
            box, award = boxes[number], str(seat.award)
            self._cash.check_worth(box, award, amounts[number], is_from_the_meter=is_first and not self._was_cut_off)
            if view.felt.version > 2:
                continue  # The display leaves it to the pit.
            if due := self._cash.still_due(box, amounts[number], seat.paid_before or 0, could_know and number in tags):
                box.payments.append(CashMovement(due, {tags[number]} if number in tags else set()))
                self._floor.tally[f"paid {award}"] += 1


def _is_cut_off(view: View) -> bool:
    return any(notice.kind == "fault" for notice in view.notices)
