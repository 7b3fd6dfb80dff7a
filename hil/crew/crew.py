"""The one vocabulary for driving a table: what its players, dealer and supervisor do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random

from controller.game import events
from controller.game.cards import Card, parse_cards
from controller.game.play.holds import Hold
from controller.game.round.phases import FACE_DOWN, IN_A_ROUND, Phase
from controller.game.terms import Owner, Person, Spot, Wager
from controller.game.view import View
from controller.game.view.shape import BACK, SeatView
from controller.game.wording import Remarked
from controller.table.wiring import NEXT
from hil.crew.deck import SimulatedDeck, stack_of
from hil.rigs.rig import Rig
from hil.staff import DEALER, SECOND_SUPERVISOR, SUPERVISOR


class Mismatch(Exception):
    def __init__(self, expected: object, seen: object) -> None:
        super().__init__(f"Expected {expected}, and saw {seen}.")
        self.expected = str(expected)
        self.seen = str(seen)


class OneOf(frozenset[int]):
    """An expected amount that may rightly be any of these."""

    def __str__(self) -> str:
        return " or ".join(map(str, sorted(self)))


def side_wagers(view: View) -> list[str]:
    return [wager for wager in view.limits.ranges if wager != Wager.ANTE]


def keying(hands: Mapping[Owner, str]) -> events.KeyCards:
    seats = {owner: cards for owner, cards in hands.items() if isinstance(owner, int)}
    return events.KeyCards.model_validate({owner: hands[owner] for owner in hands.keys() - seats} | {"seats": seats})


class Crew:
    """The people at one table.

    Each action returns once the table has taken it in. A sensor that is `stuck` follows no chip. `first_round` and
    `opening_meters` are where the table stood when this crew's scenario began. `compared` is what `expect` last wanted,
    and what it read off the table.
    """

    def __init__(self, rig: Rig, seed: int | None = None) -> None:
        self.rig = rig
        self.deck = SimulatedDeck(rig.file.deal, Random(seed))
        self.stuck: set[Spot] = set()
        self.first_round = 1
        self.opening_meters = dict[str, int]()
        self.compared: tuple[object, object] | None = None
        self._last_next = rig.seconds

    @property
    def view(self) -> View:
        return self.rig.view

    @property
    def hold(self) -> str | None:
        return self.view.prompt.hold

    @property
    def next_signer(self) -> Person:
        awarded = [seat for seat in self.view.felt.seats if seat.award or seat.has_a_large_win]
        return SECOND_SUPERVISOR if any(seat.signatures for seat in awarded) else SUPERVISOR

    def expect(self, expected: object, seen: Callable[[], object], shown: Callable[[], object] | None = None) -> None:
        def is_so(_: View) -> bool:
            self.compared = expected, (found := seen())
            return found in expected if isinstance(expected, OneOf) else found == expected

        try:
            self.rig.wait(is_so)
        except TimeoutError:
            raise Mismatch(expected, (shown or seen)()) from None

    def seat(self, number: int) -> SeatView:
        return self.view.felt.seats[number - 1]

    def do(self, command: events.Command, by: Person | None = None) -> None:
        self.rig.command(command, by or self.view.dealer or DEALER)

    def approve(self, command: events.Command, supervisor: Person = SUPERVISOR) -> None:
        self.rig.command(command, self.view.dealer or DEALER, supervisor)

    def open(self, dealer: Person = DEALER) -> None:
        """Has a dealer take the table, and opens it. Relief during a round takes a supervisor."""
        if self.view.dealer is None:
            self.rig.command(events.TakeTable(), dealer, SUPERVISOR if self.view.phase in IN_A_ROUND else None)
        if self.view.phase is Phase.CLOSED:
            self.do(events.OpenTable())

    def next(self) -> None:
        self.press(lambda: self.rig.command(events.Next(), self.view.dealer or DEALER, step=self.view.step))

    def press(self, press_next: Callable[[], None]) -> None:
        """Presses Next, no sooner than a dealer would, since the table takes two quick presses for one."""
        if (too_soon := self._last_next + self.rig.file.timing.hold_off_ms / 1000 - self.rig.seconds) > 0:
            self.rig.pass_time(too_soon + 0.001)
        press_next()
        self._last_next = self.rig.seconds

    def verify(self) -> None:
        """Signs for the awards and large wins on the felt, twice if need be. It first keys any amounts that are due."""
        self.key_what_is_asked()
        if self.view.felt.version == 1:
            self.rig.wait(lambda view: all(seat.award_amount for seat in view.felt.seats if seat.award))
        for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
            if self.hold == Hold.AWARD:
                self.approve(events.VerifyAward(), supervisor)

    def key_what_is_asked(self) -> None:
        """Keys the table's least stakes at each seat whose amounts the display waits for."""
        for seat in self.view.felt.seats if self.hold == Hold.AMOUNTS else ():
            if Remarked.KEY_AMOUNTS.code in seat.remark_codes:
                amounts = {wager: least for wager, (least, _) in self.view.limits.ranges.items()} | seat.stakes.amounts
                self.key_amounts(seat.seat, {Wager.PLAY: amounts[Wager.ANTE] * seat.multiples[-1], **amounts})

    def confirm_cards(self) -> None:
        """Has a supervisor agree with every card that the display shows."""
        shown = {owner: " ".join(hand.cards) for owner, hand in self.view.felt.hands.items() if BACK not in hand.cards}
        self.approve(keying(shown))

    def key_amounts(self, seat: int, amounts: Mapping[str, int]) -> None:
        """Keys those amounts, for the wagers that the seat has."""
        placed = {str(wager): amount for wager, amount in amounts.items() if self.seat(seat).spots[wager].wagered}
        key = self.approve if self.view.felt.version > 1 else self.do
        key(events.KeyStakes.model_validate({"seat": seat, **placed}))

    def abandon_round(self, reason: str) -> None:
        if self.hold == Hold.EARLY_CARD:
            self.do(events.DropCards())
        while self.view.phase in IN_A_ROUND:
            self.approve(events.Void(reason=reason))

    def hold_button(self, down: bool) -> None:
        self.rig.cover(self.rig.covered | {NEXT} if down else self.rig.covered - {NEXT})

    def move_chips(self, place: Iterable[Spot] = (), lift: Iterable[Spot] = ()) -> None:
        moved = dict.fromkeys(lift, False) | dict.fromkeys(place, True)
        wanted = {spot: is_on for spot, is_on in moved.items() if spot not in self.stuck}
        self.rig.cover(self.rig.covered.difference(wanted).union(spot for spot in wanted if wanted[spot]))

        def shows_them(view: View) -> bool:
            shown = {spot: view.felt.seats[spot.seat - 1].spots[spot.wager] for spot in wanted}
            return all(each.sensor != "working" or each.chip == wanted[spot] for spot, each in shown.items())

        if "journal" not in self.rig.broken:
            self.rig.wait(shows_them)

    def place(self, seat: int, *wagers: str) -> None:
        self.move_chips(place=[Spot(seat, wager) for wager in wagers])

    def lift(self, seat: int, *wagers: str) -> None:
        self.move_chips(lift=[Spot(seat, wager) for wager in wagers])

    def bet(self, seat: int, *also: str) -> None:
        self.place(seat, Wager.ANTE, Wager.BLIND, *also)

    def play(self, seat: int) -> None:
        self.place(seat, Wager.PLAY)

    def fold(self, seat: int) -> None:
        self.lift(seat, Wager.ANTE, Wager.BLIND)

    def clear(self, *wagers: str) -> None:
        """Takes those wagers' chips off every seat, or all chips."""
        chips = [spot for spot in self.rig.covered if spot != NEXT]
        self.move_chips(lift=[spot for spot in chips if not wagers or spot.wager in wagers])

    def stack(self, board: str = "", dealer: str = "", seats: Mapping[int, str] | None = None, extra: str = "") -> None:
        hands: list[tuple[Owner, str]] = [
            ("board", board),
            ("dealer", dealer),
            ("extra", extra),
            *(seats or {}).items(),
        ]
        self.deck.stack = stack_of(dict(hands))

    def draw(self, count: int = 1) -> None:
        self.read(self.deck.draw(self.view, count))

    def deal(self, cards: str | None = None) -> None:
        """Puts these cards through the shoe (`??` is a misread), or all that are owed from the deck."""
        self.read(self.deck.draw(self.view, self.view.cards_owed) if cards is None else parse_cards(cards))

    def read(self, cards: Sequence[Card | None]) -> None:
        before = self.view
        self.rig.draw(cards)
        if before.phase in FACE_DOWN and before.cards_owed and not self.rig.broken & {"reader", "journal"}:
            self.rig.wait(lambda view: view.cards_out >= before.cards_out + len(cards) or view.prompt.hold)
