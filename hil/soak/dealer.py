"""A dealer who sees the real felt and does what the display asks, while things go wrong around them.

They put the table right only where it says that it may be wrong, or where a sensor has stuck.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from random import Random

from controller.game import events
from controller.game.play.holds import Hold
from controller.game.refusal import Refused
from controller.game.round.phases import Phase
from controller.game.terms import Choice, Owner, Spot, Wager
from controller.game.view import View
from controller.game.view.shape import SeatView
from controller.game.wording import Alerted, Faulted, Noted, Remarked
from drivers.sim.readers import beetek_record
from hil.crew import Crew, Dealer
from hil.crew.crew import keying, side_wagers
from hil.invariants import Violation
from hil.rigs.rig import Part
from hil.soak.faulty_rig import CRASH_POINTS, FaultyRig
from hil.soak.line_noise import NOISES
from hil.soak.truth import Truth

_PARTS: tuple[Part, ...] = ("reader", "sensors", "jackpot", "journal")
_A_CARD_IS_DAMAGED, _A_MOVE_HAS_A_FAULT = 0.012, 0.05


def is_told(view: View, wording: Faulted) -> bool:
    return any(notice.phrase.says(wording) for notice in view.notices)


def _is_asked_for_amounts(seat: SeatView) -> bool:
    return Remarked.KEY_AMOUNTS.code in seat.remark_codes


class SoakDealer(Dealer):
    truth: Truth

    def __init__(self, rig: FaultyRig, random: Random, faults: Counter[str]) -> None:
        super().__init__(Crew(rig))
        self._rig = rig
        self._random = random
        self._faults = faults
        self._dwell = rig.settings.file.timing.dwell_ms / 1000
        self._stuck: dict[Spot, bool] = {}
        self._drew_one_too_many = False

    def begin(self, truth: Truth) -> None:
        self.truth = truth
        self._stuck = {}
        self._drew_one_too_many = False
        if self._happens("sensor stuck", 0.02):
            self._stuck = {self._any_spot(): self._random.random() < 0.5}

    def move(self) -> None:
        if self._random.random() < _A_MOVE_HAS_A_FAULT:
            self._upset()
        for part in _PARTS:
            if part in self._rig.broken and self._random.random() < 0.25:
                self._rig.set_working(part, True)
        self._rig.leave_the_reader_silent()
        self._let_it_settle()
        super().move()

    def _let_it_settle(self) -> None:
        while self._rig.table.deadline and self._rig.view.prompt.hold != Hold.JOURNAL:
            self._rig.pass_time(1.01 * self._dwell)

    def _happens(self, fault: str, chance: float) -> bool:
        happens = self._random.random() < chance
        if happens:
            self._faults[fault] += 1
        return happens

    def _any_spot(self) -> Spot:
        return Spot(self._random.randint(1, 6), self._random.choice(self._rig.settings.rules.wagers))

    def _upset(self) -> None:
        rig = self._rig
        random = self._random
        fault = random.choice((*_PARTS, "crash", "crash", "commit lied", "clock jump", "hand passed", "contact bounce"))
        if fault != "crash":  # A crash is counted when it lands.
            self._faults[f"{fault} down" if fault in _PARTS else fault] += 1
        if fault == "crash":
            rig.fuse = random.choice(CRASH_POINTS), random.randrange(3)
        elif fault == "commit lied":
            rig.commit_lies = True
        elif fault == "clock jump":
            rig.jump_clock(random.uniform(-86400, 86400))
        elif fault in ("hand passed", "contact bounce"):
            spot = self._any_spot()
            for _ in range(2 if fault == "hand passed" else 8):
                rig.cover(rig.covered ^ {spot})
                rig.pass_time(self._dwell * random.uniform(0.01, 0.9 if fault == "hand passed" else 0.1))
        else:
            rig.set_working(next(part for part in _PARTS if part == fault), False)

    def _next(self) -> None:
        self._rig.clock.seconds += 1
        self.crew.do(events.Next())
        if self._happens("NEXT pressed twice", 0.02):
            with suppress(Refused):
                self.crew.do(events.Next())
                raise Violation("Two quick presses of NEXT were two steps.")

    def _void(self) -> None:
        self.crew.approve(events.Void(reason="The felt and the reader disagree"))

    def _lay(self, street: str) -> bool:
        """Lays the chips for a street. Returns False if the table stopped meanwhile."""
        chips = self.truth.chips(street) - self._stuck.keys() | {spot for spot, on in self._stuck.items() if on}
        self._rig.cover(chips)
        self._let_it_settle()
        return not self._rig.view.prompt.hold

    def _may_be_wrong(self, seat: int) -> None:
        spots = self._rig.view.felt.seats[seat - 1].spots.values()
        if all(spot.sensor == "working" for spot in spots) and all(spot.seat != seat for spot in self._stuck):
            raise Violation(f"Seat {seat} is not shown as its chips lie, and its sensors work.")

    def _take_bets(self, view: View) -> None:
        if view.prompt.ways_out and view.prompt.ways_out[0].type == "change_deck":
            return self.crew.do(events.ChangeDeck())
        self._rig.set_working("reader", True)
        if not self._lay("before_deal"):
            return None
        chips = self.truth.chips("before_deal")
        view = self._rig.view
        is_cut_off = is_told(view, Faulted.OF_THE_JACKPOT)
        for seat in view.felt.seats:
            for wager, shown in seat.spots.items():
                lies = Spot(seat.seat, wager) in chips and not (wager == Wager.JACKPOT and is_cut_off)
                if shown.wagered != lies or (shown.chip and shown.sensor == "lost"):
                    self._may_be_wrong(seat.seat)
                    return self.crew.do(events.SetSpot(seat=seat.seat, wager=wager, chip=lies))
        if self.truth.out or not self._happens("card before NEXT", 0.02):
            return self._next()
        self.truth.out = 1
        self._rig.send_from_reader(beetek_record(self.truth.deck[0]))
        return None

    def _draw(self, count: int) -> None:
        truth = self.truth
        pieces = [b""]
        for card in truth.deck[truth.out : truth.out + count]:
            noise = self._random.choice(list(NOISES)) if self._random.random() < _A_CARD_IS_DAMAGED else None
            if noise:
                self._faults[noise] += 1
                sent = NOISES[noise](card, self._random)
                pieces += sent.pieces
                truth.has_an_altered_card |= sent.is_altered
            else:
                pieces[-1] += beetek_record(card)
        truth.out += count
        for piece in filter(None, pieces):
            self._rig.send_from_reader(piece)

    def _deal(self, view: View) -> None:
        """Deals what is owed. It is the felt, and not the display, that says whether cards are owed."""
        self._decide(view)

    def _decide(self, view: View) -> None:
        truth = self.truth
        street = "preflop" if view.phase is Phase.DEALING else view.phase.value
        if view.cards_out > truth.out:
            self._void()
        elif (owed := truth.due_by(street) - truth.out) > 0:
            self._draw(owed if self._random.random() < 0.7 else self._random.randint(1, owed))
        elif view.cards_owed:
            self.crew.do(events.ReaderShort())
        elif self._happens("card exposed", 0.002):
            self.crew.do(events.ReportExposed())
        elif truth.out == len(truth.places) and self._happens("one card too many", 0.002):
            self._drew_one_too_many = True
            self._rig.send_from_reader(beetek_record(truth.deck.pop()))
        elif self._lay(street):
            self._late_chip()
            self._close(street)

    def _late_chip(self) -> None:
        rig = self._rig
        view = self._rig.view
        for seat in view.felt.seats:
            shown = seat.spots[(spot := Spot(seat.seat, side_wagers(view)[-1])).wager]
            can_come = seat.choice == "play" and shown.sensor == "working" and not (shown.wagered or shown.chip)
            if can_come and self._happens("late chip", 0.005):
                rig.cover(rig.covered | {spot})
                self._let_it_settle()
                alert = Alerted.LATE_CHIP(note=Noted.CHIP_ADDED(seat=seat.seat, wager=spot.wager))
                if not rig.view.prompt.hold and alert not in [notice.phrase for notice in rig.view.notices]:
                    raise Violation(f"A late chip at seat {seat.seat} raised no alert.")

    def _close(self, street: str) -> None:
        for seat in self._rig.view.felt.seats:
            choice = self.truth.choice(seat.seat, street) if seat.provisional else None
            is_unclear = seat.spots[Wager.PLAY].chip and not (
                seat.spots[Wager.ANTE].chip or seat.spots[Wager.BLIND].chip
            )
            if choice and (seat.choice != choice or is_unclear):
                self._may_be_wrong(seat.seat)
                self.crew.do(events.SetChoice(seat=seat.seat, choice=Choice(choice)))
        if self.truth.due_by(street) == self.truth.out < len(self.truth.places) and self._random.random() < 0.5:
            self._draw(1)
        else:
            self._next()

    def _pay(self, view: View) -> None:
        seat = self._random.choice([seat for seat in view.felt.seats if seat.hand])
        if not seat.stakes.ante and self._random.random() < 0.1:
            self._key_amounts(seat)
        else:
            self._next()

    def _key_amounts(self, seat: SeatView) -> None:
        random = self._random
        keyed = seat.stakes.amounts
        ante = random.randint(1, 20_000)
        side = {wager: random.randint(1, 5000) for wager in side_wagers(self._rig.view)}
        main: dict[str, int] = {Wager.ANTE: ante, Wager.PLAY: ante * random.choice(seat.multiples)}
        self.crew.key_amounts(seat.seat, {**main, **side, **keyed})

    def _answer(self, hold: Hold, view: View) -> None:
        ways: dict[Hold, Callable[[], None]] = {
            Hold.EARLY_CARD: lambda: self.crew.do(events.LockAtFirstCard()),
            Hold.COUNT: self._count,
            Hold.DUPLICATE: lambda: self.crew.approve(events.RuleDoubleRead()),
            Hold.EXTRA_CARD: self._discard,
            Hold.EXPOSED: lambda: self.crew.approve(events.PlayOn()) if self._random.random() < 0.5 else self._void(),
            Hold.UNREAD: lambda: self._key_cards(view),
            Hold.AMOUNTS: lambda: self._key_amounts(next(filter(_is_asked_for_amounts, view.felt.seats))),
            Hold.AWARD: lambda: self._verify(view),
            Hold.JOURNAL: self._mend_the_disk,
            Hold.UNCLEAR_CHIPS: lambda: self._key_an_unclear_choice(view),
        }
        if hold not in ways:
            raise Violation(f"The round is held for no reason: {view.prompt.text}.")
        ways[hold]()

    def _key_an_unclear_choice(self, view: View) -> None:
        seat = next(seat.seat for seat in view.felt.seats if Remarked.PLAY_OR_FOLD.code in seat.remark_codes)
        self._may_be_wrong(seat)
        self.crew.do(events.SetChoice(seat=seat, choice=Choice(self.truth.choice(seat, view.phase.value))))

    def _count(self) -> None:
        self._rig.set_working("reader", True)
        if self._rig.view.cards_out > self.truth.out:
            self._void()
        else:
            self.crew.do(events.ConfirmCount(count=self.truth.out))

    def _discard(self) -> None:
        if self._drew_one_too_many:
            self.crew.approve(events.DiscardExtra())
        else:
            self._void()

    def _key_cards(self, view: View) -> None:
        """Keys every card, if the display asks for that, and otherwise those that are marked unread."""

        def keyed(owner: Owner, faces: list[str]) -> str:
            wanted = [face == "??" or (view.has_cards_to_confirm and face != "XX") for face in faces]
            return " ".join(
                card if is_due else "??" for is_due, card in zip(wanted, self.truth.hand(owner), strict=True)
            )

        self.crew.approve(keying({owner: keyed(owner, hand.cards) for owner, hand in view.felt.hands.items()}))

    def _verify(self, view: View) -> None:
        if self._happens("hit voided", 0.05):
            self._void()
        else:
            self.crew.approve(events.VerifyAward(), self.crew.next_signer)

    def _mend_the_disk(self) -> None:
        self._rig.set_working("journal", True)
        self._rig.pass_time(1.5)
