"""The one vocabulary for driving a table: what its players, dealer and supervisor do."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random

from controller.game import events
from controller.game.cards import Card, parse_cards
from controller.game.deal import DealOrder, Owner
from controller.game.state import FACE_DOWN, Phase
from controller.game.terms import Person, Spot, Wager
from controller.game.view import View
from controller.game.view.shape import SeatView
from controller.table.wiring import NEXT
from hil.bench import DEALER, SUPERVISOR, Bench
from hil.deck import SimulatedDeck, stack_of


class Crew:
    """Each action returns once the table has taken it in."""

    def __init__(self, bench: Bench, order: DealOrder, seed: int | None = None) -> None:
        self.bench, self.deck = bench, SimulatedDeck(order, Random(seed))

    @property
    def view(self) -> View:
        return self.bench.view

    def seat(self, number: int) -> SeatView:
        return self.view.felt.seats[number - 1]

    def do(self, command: events.Command, by: Person | None = None) -> None:
        self.bench.command(command, by or self.view.dealer or DEALER)

    def approve(self, command: events.Command, supervisor: Person = SUPERVISOR) -> None:
        self.bench.command(command, self.view.dealer or DEALER, supervisor)

    def open(self) -> None:
        if self.view.dealer is None:
            self.do(events.TakeTable())
        if self.view.phase is Phase.CLOSED:
            self.do(events.OpenTable())

    def next(self) -> None:
        self.bench.command(events.Next(), self.view.dealer or DEALER, step=self.view.step)

    def hold_button(self, down: bool) -> None:
        self.bench.cover(self.bench.covered | {NEXT} if down else self.bench.covered - {NEXT})

    def move_chips(self, place: Iterable[Spot] = (), lift: Iterable[Spot] = ()) -> None:
        wanted = dict.fromkeys(lift, False) | dict.fromkeys(place, True)
        self.bench.cover(self.bench.covered.difference(wanted).union(spot for spot in wanted if wanted[spot]))

        def shows_them(view: View) -> bool:
            shown = {spot: view.felt.seats[spot.seat - 1].spots[spot.wager] for spot in wanted}
            return all(each.sensor != "working" or each.chip == wanted[spot] for spot, each in shown.items())

        self.bench.wait(shows_them)

    def place(self, seat: int, *wagers: str) -> None:
        self.move_chips(place=[Spot(seat, Wager(wager)) for wager in wagers])

    def lift(self, seat: int, *wagers: str) -> None:
        self.move_chips(lift=[Spot(seat, Wager(wager)) for wager in wagers])

    def bet(self, seat: int, *also: str) -> None:
        self.place(seat, Wager.ANTE, Wager.BLIND, *also)

    def play(self, seat: int) -> None:
        self.place(seat, Wager.PLAY)

    def fold(self, seat: int) -> None:
        self.lift(seat, Wager.ANTE, Wager.BLIND)

    def clear(self, *wagers: Wager) -> None:
        """Takes those wagers' chips off every seat, or all chips."""
        self.move_chips(lift=[spot for spot in self.bench.covered if spot != NEXT and spot.wager in (wagers or Wager)])

    def stack(self, board: str = "", dealer: str = "", seats: Mapping[int, str] | None = None) -> None:
        hands: list[tuple[Owner, str]] = [("board", board), ("dealer", dealer), *(seats or {}).items()]
        self.deck.stack = stack_of(dict(hands))

    def draw(self, count: int = 1) -> None:
        self.read(self.deck.draw(self.view, count))

    def deal(self, cards: str | None = None) -> None:
        """Puts these cards through the shoe (`??` is a misread), or all that are owed from the deck."""
        self.read(self.deck.draw(self.view, self.view.cards_owed) if cards is None else parse_cards(cards))

    def read(self, cards: Sequence[Card | None]) -> None:
        before = self.view
        self.bench.draw(cards)
        if before.phase in FACE_DOWN and before.cards_owed and not self.bench.broken & {"shoe", "journal"}:
            self.bench.wait(lambda view: view.cards_out >= before.cards_out + len(cards) or view.prompt.hold)
