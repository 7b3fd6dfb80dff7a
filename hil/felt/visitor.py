"""What a visitor can do to the simulated table, and what they see lying on it."""

import threading
import time
from typing import Annotated, Literal

from pydantic import Field, StrictBool

from controller.game.play.holds import Hold
from controller.game.round.phases import Phase
from controller.game.terms import Owner, Person, Seat, Spot, Street, Wager
from controller.game.view import View
from controller.problem import Problem
from controller.table.wiring import NEXT
from controller.validation import Model
from hil.crew import Crew, Robot
from hil.felt.saved import SavedFelt
from hil.rigs.in_process import InProcessRig
from hil.rigs.rig import Part
from hil.staff import DEMO_STAFF, demo_pin

CardText = Annotated[str, Field(max_length=60)]


class MoveChips(Model):
    do: Literal["chips"]
    seat: Seat
    wagers: Annotated[list[str], Field(max_length=10)]
    on: StrictBool


class StackDeck(Model):
    do: Literal["stack"]
    seat: Seat
    cards: CardText = ""
    board: CardText = ""
    dealer: CardText = ""
    extra: CardText = ""


class Break(Model):
    do: Literal["break"]
    part: Part
    broken: StrictBool


class Gesture(Model):
    do: Literal[
        "next", "clear", "collect", "draw", "deal", "misread", "read_twice", "lose_record", "unshuffled",
        "stub", "short_stub", "robot_on", "robot_off",
    ]  # fmt: skip


class Act(Model):
    act: Annotated[MoveChips | StackDeck | Break | Gesture, Field(discriminator="do")]


class Scene(Model):
    """What the page shows.

    The cards come from the simulated deck. The daemon tells this page no more than it tells any other.
    """

    chips: list[Spot]
    cards: dict[str, list[str]]
    broken: list[Part]
    robot: bool
    extra_cards: int
    stacked: bool
    stacked_seats: list[int]
    staff: list[dict[str, str]]


class _SwitchedOff(Exception):
    pass


class Visitor:
    """The person at the virtual felt.

    Make it before its table starts, so that the table finds the felt as it was left.
    """

    def __init__(self, rig: InProcessRig, crew: Crew, seed: int | None) -> None:
        self._crew = crew
        self._rig = rig
        self._hold = crew.hold
        crew.deck.waits_for_its_seats = True
        SavedFelt.read(rig.data).put_back(crew)
        rig.before_a_change = self._save
        rig.on_a_view = self._keep_up_with
        self._robot = Robot(crew, seed, self._pause)
        self._halt = threading.Event()
        self._halt.set()
        self._robot_thread: threading.Thread | None = None
        self._one_at_a_time = threading.Lock()

    def _save(self) -> None:
        SavedFelt.of(self._crew).write(self._rig.data)

    def _keep_up_with(self, view: View) -> None:
        """Keeps the deck in step with the table.

        A card that came during betting is dropped or dealt on, as the dealer says at the display.
        """
        was = self._hold
        self._hold = view.prompt.hold
        if was == Hold.EARLY_CARD and view.phase is not Phase.BETTING:
            self._crew.deck.follow_the_lock(view)
        elif was == Hold.EARLY_CARD and not self._hold:
            self._crew.deck.gather(view)
            self._save()

    def stop_the_robot(self) -> None:
        self._halt.set()
        if self._robot_thread:
            self._robot_thread.join()

    @property
    def dealer(self) -> Person:
        return self._crew.view.dealer or self._rig.dealer_on_call

    def scene(self) -> Scene:
        view = self._crew.view
        deck = self._crew.deck
        owners: list[Owner] = ["board", "dealer", "extra", *(seat.seat for seat in view.felt.seats)]
        return Scene(
            chips=sorted(spot for spot in self._rig.covered if spot != NEXT),
            cards={str(owner): self._as_they_lie(owner, view) for owner in owners if deck.is_in_play(view)},
            broken=sorted(self._rig.broken),
            extra_cards=(rules := self._rig.daemon.rules).extra_cards_for(rules.side),
            robot=not self._halt.is_set(),
            stacked=bool(deck.stack) or deck.unshuffled,
            stacked_seats=[owner for owner, cards in deck.stack.items() if isinstance(owner, int) and any(cards)],
            staff=[{"role": person.role, "id": person.id, "pin": demo_pin(person)} for person in DEMO_STAFF],
        )

    def _as_they_lie(self, owner: Owner, view: View) -> list[str]:
        if view.phase is Phase.SHOWDOWN:
            turned = 5
        elif owner == "board":
            turned = {Phase.FLOP: 3, Phase.RIVER: 5}.get(view.phase, 0)
        elif isinstance(owner, int) and view.felt.seats[owner - 1].street is not Street.BEFORE_DEAL:
            turned = 2
        else:
            turned = 0
        return [card if position < turned else "XX" for position, card in enumerate(self._crew.deck.hand(owner))]

    def perform(self, act: MoveChips | StackDeck | Break | Gesture) -> None:
        rig = self._rig
        if isinstance(act, MoveChips | StackDeck) and act.seat > len(rig.view.felt.seats):
            raise Problem(f"This table has no seat {act.seat}.")
        if isinstance(act, Break) and act.part == "jackpot" and rig.file.link:
            raise Problem("This table's ledger is on the pit's server. Try that in a demo of one table.")
        with self._one_at_a_time:
            match act:
                case MoveChips():
                    spots = {Spot(act.seat, wager) for wager in act.wagers}
                    rig.cover(rig.covered | spots if act.on else rig.covered - spots)
                case StackDeck():
                    self._crew.stack(act.board, act.dealer, {act.seat: act.cards}, act.extra)
                case Break():
                    rig.set_working(act.part, not act.broken)
                case Gesture():
                    getattr(self, f"_{act.do}")()
            self._save()

    def _next(self) -> None:
        self._crew.hold_button(True)
        time.sleep(0.05)
        self._crew.hold_button(False)

    def _clear(self) -> None:
        self._rig.cover([])

    def _collect(self) -> None:
        self._rig.cover(spot for spot in self._rig.covered if spot != NEXT and spot.wager != Wager.JACKPOT)

    def _draw(self) -> None:
        self._crew.draw()

    def _deal(self) -> None:
        self._crew.deal()

    def _misread(self) -> None:
        self._crew.read([None for _ in self._crew.deck.draw(self._crew.view)])

    def _read_twice(self) -> None:
        self._crew.read(self._crew.deck.draw(self._crew.view) * 2)

    def _lose_record(self) -> None:
        """Deals all that is owed, but the first record never arrives."""
        view = self._crew.view
        self._crew.read(self._crew.deck.draw(view, view.cards_owed)[1:])

    def _unshuffled(self) -> None:
        self._crew.deck.unshuffled = True

    def _stub(self) -> None:
        self._rig.draw(self._crew.deck.left)

    def _short_stub(self) -> None:
        self._rig.draw(self._crew.deck.left[1:])

    def _robot_on(self) -> None:
        if self._halt.is_set():
            self.stop_the_robot()
            self._halt.clear()
            self._robot_thread = threading.Thread(target=self._let_the_robot_play, daemon=True)
            self._robot_thread.start()

    def _robot_off(self) -> None:
        self._halt.set()

    def _let_the_robot_play(self) -> None:
        try:
            while True:
                try:
                    self._crew.open(self._rig.dealer_on_call)
                    self._robot.move()
                except (Problem, TimeoutError):
                    self._pause(1)  # The visitor has moved something, or has a hold to decide.
        except _SwitchedOff:
            pass

    def _pause(self, seconds: float) -> None:
        if self._halt.wait(seconds):
            raise _SwitchedOff
