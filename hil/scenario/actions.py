"""The steps in which something is done: with chips, cards and keys, and to the devices."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from controller.game import events
from controller.game.cards import DECK, Card, parse_cards, write_cards
from controller.game.play.holds import Hold
from controller.game.refusal import Refused
from controller.game.round.phases import FACE_DOWN, Phase
from controller.game.terms import MAX_SEATS, Spot, WagerName
from controller.game.view import View
from controller.game.wording import Remarked
from controller.problem import Problem
from controller.table.wiring import NEXT, Input
from drivers.sim.shuffler import SimulatedShuffler
from hil.crew import Crew, Dealer, Mismatch
from hil.crew.deck import stack_of
from hil.rigs.rig import BrokenRig, Device, Need
from hil.scenario.words import AnotherStep, Digits, Rest, Word, step


def _command(words: list[str]) -> dict[str, Any]:
    command: dict[str, Any] = {"type": "".join(words[:1]).lower().replace("-", "_")}
    for word in words[1:]:
        path, equals, text = word.partition("=")
        if not equals:
            raise ValueError(f"{word!r:.40} is not name=value.")
        value: object = text
        with suppress(ValueError):
            value = text if path == "reason" else json.loads(text)
        section, dot, name = path.partition(".")
        command[section] = {**command.get(section, {}), name: value} if dot else value
    return command


Seat = Annotated[int, Field(ge=1, le=MAX_SEATS), Digits]
AnyWager = Annotated[WagerName, Word]
Cards = Annotated[tuple[Card | None, ...], BeforeValidator(lambda words: parse_cards(" ".join(words))), Rest]
Command = Annotated[events.Command, BeforeValidator(_command), Rest]
Bytes = Annotated[bytes, BeforeValidator(lambda text: text.encode().decode("unicode_escape").encode("latin-1"))]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Plug = Annotated[Device, Word]


@step("bet")
def bet(crew: Crew, seat: Seat, *other_wagers: AnyWager) -> None:
    crew.bet(seat, *other_wagers)


@step("place")
def place(crew: Crew, seat: Seat, wager: AnyWager, *other_wagers: AnyWager) -> None:
    crew.place(seat, wager, *other_wagers)


@step("lift")
def lift(crew: Crew, seat: Seat, wager: AnyWager, *other_wagers: AnyWager) -> None:
    crew.lift(seat, wager, *other_wagers)


@step("play")
def play(crew: Crew, seat: Seat) -> None:
    crew.play(seat)


@step("fold")
def fold(crew: Crew, seat: Seat) -> None:
    crew.fold(seat)


@step("clear")
def clear(crew: Crew, *wagers: AnyWager) -> None:
    crew.clear(*wagers)


@step("stick")
def stick(crew: Crew, seat: Seat, wager: AnyWager) -> None:
    crew.stuck.add(Spot(seat, wager))


def _dwell(crew: Crew) -> float:
    """How long the table's slowest sensor takes to count."""
    file = crew.rig.file
    return max(file.timing.dwell_ms, *(board.debounce_ms for board in file.inputs.values())) / 1000


def _flip(crew: Crew, wired: Input, times: int, seconds: float) -> None:
    for flip in range(times):
        began = crew.rig.seconds
        crew.rig.cover(crew.rig.covered ^ {wired})
        crew.rig.pass_time(seconds)
        if flip % 2 == 0 and flip < times - 1 and wired != NEXT and crew.rig.seconds - began > 0.8 * _dwell(crew):
            raise BrokenRig(
                "It could not make a pulse shorter than the dwell. Raise timing.dwell_ms, or free it of load."
            )


@step("wave")
def wave(crew: Crew, seat: Seat, wager: AnyWager) -> None:
    _flip(crew, Spot(seat, wager), 2, _dwell(crew) / 6)
    crew.rig.pass_time(1.2 * _dwell(crew))


@step("bounce")
def bounce(crew: Crew, seat: Seat, wager: AnyWager) -> None:
    _flip(crew, spot := Spot(seat, wager), 7, _dwell(crew) / 20)
    crew.move_chips(**{"place" if spot in crew.rig.covered else "lift": [spot]})


@step("rest")
def rest(crew: Crew, seat: Seat, wager: AnyWager) -> None:
    """Moves a chip on or off a spot for long enough to count, and then back."""
    for _ in range(2):
        crew.move_chips(**{"lift" if (spot := Spot(seat, wager)) in crew.rig.covered else "place": [spot]})


@step("wait")
def wait(crew: Crew, seconds: Annotated[float, Field(gt=0, le=3600)]) -> None:
    crew.rig.pass_time(seconds)


@step("stack")
def stack(crew: Crew, whose: Annotated[Literal["board", "dealer", "extra"] | Seat, Word], cards: Cards) -> None:
    stacked = {**crew.deck.stack, whose: cards}
    try:
        crew.deck.stack = stack_of({owner: write_cards(hand) for owner, hand in stacked.items()})
    except Problem as problem:
        raise Mismatch("a stack that one deck can give", problem) from None


def _through_the_reader(crew: Crew, cards: list[Card | None]) -> None:
    before = crew.view
    crew.rig.draw(cards)
    is_counted = before.phase in (Phase.BETTING, *FACE_DOWN) and not crew.rig.broken & {"reader", "journal"}
    if is_counted and not before.is_by_eye:
        crew.expect(f"{before.cards_out + len(cards)} cards out", lambda: f"{crew.view.cards_out} cards out")


@step("deal")
def deal(crew: Crew, cards: Cards) -> None:
    _through_the_reader(crew, list(cards or crew.deck.draw(crew.view, crew.view.cards_owed)))


@step("draw")
def draw(crew: Crew, count: Annotated[int, Field(ge=1, le=len(DECK))] = 1) -> None:
    _through_the_reader(crew, list(crew.deck.draw(crew.view, count)))


@step("pass")
def pass_unseen(crew: Crew, count: Annotated[int, Field(ge=1, le=len(DECK))] = 1) -> None:
    crew.deck.draw(crew.view, count)


@step("run stub")
def run_stub(crew: Crew, but: Cards) -> None:
    crew.rig.draw(stub := [card for card in crew.deck.left if card not in but])

    def read() -> list[object]:
        return [each.phrase.params["count"] for each in crew.view.notices if each.phrase.says(Remarked.STUB_READ)]

    crew.expect([len(stub)], read)


@contextmanager
def _heard(crew: Crew) -> Iterator[None]:
    """Waits for the table to hear what is sent.

    Raw bytes may rightly change nothing, so the table is given a moment in which to show otherwise.
    """
    revision = crew.rig.screen.revision
    yield
    deadline = crew.rig.seconds + crew.rig.patience / 30
    while crew.rig.screen.revision == revision and crew.rig.seconds < deadline:
        crew.rig.pass_time(0.01)


@step("send")
def send(crew: Crew, text: Bytes) -> None:
    with _heard(crew):
        crew.rig.send_from_reader(text)


@step("trickle")
def trickle(crew: Crew, text: Bytes) -> None:
    with _heard(crew):
        for byte in text:
            crew.rig.send_from_reader(bytes([byte]))
            crew.rig.pass_time(0.02)


@step("shuffler")
def shuffler(
    crew: Crew, what: Annotated[Literal["counts", "jams", "reboots", "crackles"], Word], cards: int = 52
) -> None:
    if not isinstance(machine := getattr(crew.rig, "reader", None), SimulatedShuffler):
        raise BrokenRig('This step needs: table reader.driver = "shuffler"')
    with _heard(crew):
        if what == "reboots":
            machine.reboot()
        elif what == "crackles":
            bursts = count()
            machine.noise = lambda data: data[:3] + b"~" + data[4:] if data and next(bursts) % 3 == 0 else data
        else:
            machine.report(*(("DECK", str(cards)) if what == "counts" else ("JAM",)))


@step("next")
def next_(crew: Crew) -> None:
    crew.next()


@step("press")
def press(crew: Crew, how: Annotated[Literal["once", "twice", "bouncing"], Word] = "once") -> None:
    """Works the Next button itself. It is held until the table answers, so that no rig is too quick for it."""

    def reaction() -> object:
        return crew.view.step, crew.rig.screen.refusal

    def push() -> None:
        before = reaction()
        _flip(crew, NEXT, 7 if how == "bouncing" else 1, 0.002)
        crew.expect(True, lambda: reaction() != before, lambda: "no answer to the button")
        _flip(crew, NEXT, 3 if how == "twice" else 1, 0.15)

    crew.press(push)


class _CountingDealer(Dealer):
    def _deal(self, view: View) -> None:
        deal(self.crew, ())


@step("go to")
def go_to(crew: Crew, phase: Annotated[Literal["preflop", "flop", "river", "showdown"], Word]) -> None:
    _CountingDealer(crew, plays_on=[Phase.RIVER]).go_to(phase)


@step("key")
def key(crew: Crew, command: Command) -> None:
    crew.do(command)


@step("approve")
def approve(crew: Crew, command: Command) -> None:
    crew.approve(command)


@step("amend")
def amend(crew: Crew, reason: Annotated[str, Field(min_length=1, max_length=200)]) -> None:
    if crew.view.last_closed < crew.first_round:
        raise Mismatch("a round that this scenario has closed", "none")
    crew.approve(events.Amend(round=crew.view.last_closed, reason=reason))


@step("verify")
def verify(crew: Crew) -> None:
    def has_a_winner() -> bool:
        return any(seat.award or seat.has_a_large_win for seat in crew.view.felt.seats)

    crew.expect(True, has_a_winner, lambda: "no award to verify")
    crew.verify()


@step("confirm cards")
def confirm_cards(crew: Crew) -> None:
    crew.confirm_cards()


@step("note meters")
def note_meters(crew: Crew) -> None:
    crew.opening_meters = crew.rig.settled_meters()


@step("refused")
def refused(crew: Crew, reason: Text, step: AnotherStep) -> None:
    try:
        step.act(crew, *step.arguments)
    except Refused as refusal:
        if reason.casefold() not in str(refusal).casefold():
            raise Mismatch(f"a refusal that says {reason!r}", refusal) from None
    else:
        raise Mismatch(f"a refusal that says {reason!r}", "it was accepted")


def _set_working(crew: Crew, device: Device, working: bool) -> None:
    def faults() -> int:
        return sum(notice.kind == "fault" for notice in crew.view.notices)

    if working == (device in crew.rig.broken):
        before = faults()
        crew.rig.set_working(device, working)
        crew.expect(f"{before + (-1 if working else 1)} faults shown", lambda: f"{faults()} faults shown")
        crew.rig.wait_for_start()


def _unplugging(device: Device) -> Need:
    return Need[f"UNPLUG_{device.upper()}"]


@step("unplug", _unplugging)
def unplug(crew: Crew, device: Plug) -> None:
    _set_working(crew, device, False)


@step("replug", _unplugging)
def replug(crew: Crew, device: Plug) -> None:
    _set_working(crew, device, True)


def _upset(crew: Crew, how: Need) -> None:
    crew.rig.upset(how)
    crew.rig.wait_for_start()


@step("kill", lambda: Need.KILL)
def kill(crew: Crew) -> None:
    _upset(crew, Need.KILL)


@step("hang", lambda: Need.HANG)
def hang(crew: Crew) -> None:
    _upset(crew, Need.HANG)


@step("cut power", lambda: Need.POWER_CUT)
def cut_power(crew: Crew) -> None:
    _upset(crew, Need.POWER_CUT)


@step("fill disk", lambda: Need.FULL_DISK)
def fill_disk(crew: Crew) -> None:
    crew.rig.set_working("journal", False)


@step("free disk", lambda: Need.FULL_DISK)
def free_disk(crew: Crew) -> None:
    crew.rig.set_working("journal", True)
    crew.expect(False, lambda: crew.view.prompt.hold == Hold.JOURNAL, lambda: crew.view.prompt.text)
    crew.rig.wait_for_start()


@step("jump clock", lambda _: Need.CLOCK_JUMP)
def jump_clock(crew: Crew, seconds: Annotated[int, Field(ge=-(10**8), le=10**8)]) -> None:
    crew.rig.jump_clock(seconds)
