"""The steps in which something is done: with chips, cards and keys, and to the devices."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from controller.game import events
from controller.game.cards import DECK, Card, parse_cards, write_cards
from controller.game.holds import Hold
from controller.game.refusal import Refused
from controller.game.state import FACE_DOWN, Phase
from controller.game.terms import MAX_SEATS, Spot, Wager
from controller.problem import Problem
from controller.table.wiring import NEXT
from drivers.sim.shuffler import SimulatedShuffler
from hil.bench import SECOND_SUPERVISOR, SUPERVISOR, Part
from hil.deck import stack_of
from hil.rigs.rig import BrokenRig, Device, Need
from hil.scenario.crew import Mismatch, ScenarioCrew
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
AnyWager = Annotated[Wager, Word]
Cards = Annotated[tuple[Card | None, ...], BeforeValidator(lambda words: parse_cards(" ".join(words))), Rest]
Command = Annotated[events.Command, BeforeValidator(_command), Rest]
Bytes = Annotated[bytes, BeforeValidator(lambda text: text.encode().decode("unicode_escape").encode("latin-1"))]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Plug = Annotated[Device, Word]


@step("bet")
def bet(crew: ScenarioCrew, seat: Seat, *also: AnyWager) -> None:
    crew.bet(seat, *also)


@step("place")
def place(crew: ScenarioCrew, seat: Seat, wager: AnyWager, *more: AnyWager) -> None:
    crew.place(seat, wager, *more)


@step("lift")
def lift(crew: ScenarioCrew, seat: Seat, wager: AnyWager, *more: AnyWager) -> None:
    crew.lift(seat, wager, *more)


@step("play")
def play(crew: ScenarioCrew, seat: Seat) -> None:
    crew.play(seat)


@step("fold")
def fold(crew: ScenarioCrew, seat: Seat) -> None:
    crew.fold(seat)


@step("clear")
def clear(crew: ScenarioCrew, *wagers: AnyWager) -> None:
    crew.clear(*wagers)


@step("stick")
def stick(crew: ScenarioCrew, seat: Seat, wager: AnyWager) -> None:
    crew.stuck.add(Spot(seat, wager))


def _flip(crew: ScenarioCrew, wired: Spot | Literal["NEXT"], times: int, seconds: float) -> None:
    for flip in range(times):
        began = time.monotonic()
        crew.bench.cover(crew.bench.covered ^ {wired})
        time.sleep(seconds)
        if flip % 2 == 0 and flip < times - 1 and wired != NEXT and time.monotonic() - began > 0.8 * crew.dwell:
            raise BrokenRig(
                "It could not make a pulse shorter than the dwell. Raise timing.dwell_ms, or free it of load."
            )


@step("wave")
def wave(crew: ScenarioCrew, seat: Seat, wager: AnyWager) -> None:
    _flip(crew, Spot(seat, wager), 2, crew.dwell / 6)
    time.sleep(1.2 * crew.dwell)


@step("bounce")
def bounce(crew: ScenarioCrew, seat: Seat, wager: AnyWager) -> None:
    _flip(crew, spot := Spot(seat, wager), 7, crew.dwell / 20)
    crew.move_chips(**{"place" if spot in crew.bench.covered else "lift": [spot]})


@step("rest")
def rest(crew: ScenarioCrew, seat: Seat, wager: AnyWager) -> None:
    """Long enough to count, whichever way it goes."""
    for _ in range(2):
        crew.move_chips(**{"lift" if (spot := Spot(seat, wager)) in crew.bench.covered else "place": [spot]})


@step("wait")
def wait(_: ScenarioCrew, seconds: Annotated[float, Field(gt=0, le=3600)]) -> None:
    time.sleep(seconds)


@step("stack")
def stack(crew: ScenarioCrew, whose: Annotated[Literal["board", "dealer"] | Seat, Word], cards: Cards) -> None:
    stacked = {**crew.deck.stack, whose: cards}
    try:
        crew.deck.stack = stack_of({owner: write_cards(hand) for owner, hand in stacked.items()})
    except Problem as problem:
        raise Mismatch("a stack that one deck can give", problem) from None


def _through_the_reader(crew: ScenarioCrew, cards: list[Card | None]) -> None:
    before = crew.view
    crew.bench.draw(cards)
    is_counted = before.phase in (Phase.BETTING, *FACE_DOWN) and not crew.bench.broken & {"shoe", "journal"}
    if is_counted and not before.prompt.detail.startswith("Deal without"):
        crew.expect(f"{before.cards_out + len(cards)} cards out", lambda: f"{crew.view.cards_out} cards out")


@step("deal")
def deal(crew: ScenarioCrew, cards: Cards) -> None:
    _through_the_reader(crew, list(cards or crew.deck.draw(crew.view, crew.view.cards_owed)))


@step("draw")
def draw(crew: ScenarioCrew, count: Annotated[int, Field(ge=1, le=len(DECK))] = 1) -> None:
    _through_the_reader(crew, list(crew.deck.draw(crew.view, count)))


@step("pass")
def pass_unseen(crew: ScenarioCrew, count: Annotated[int, Field(ge=1, le=len(DECK))] = 1) -> None:
    crew.deck.draw(crew.view, count)


@step("run stub")
def run_stub(crew: ScenarioCrew, but: Cards) -> None:
    crew.bench.draw(stub := [card for card in crew.deck.left if card not in but])
    crew.expect(True, lambda: any(f"Stub: {len(stub)} of" in notice.text for notice in crew.view.notices))


@contextmanager
def _heard(crew: ScenarioCrew) -> Iterator[None]:
    """Raw bytes may rightly change nothing, so the table is given a moment in which to show otherwise."""
    revision = crew.bench.screen.revision
    yield
    deadline = time.monotonic() + crew.rig.patience / 30
    while crew.bench.screen.revision == revision and time.monotonic() < deadline:
        time.sleep(0.01)


@step("send")
def send(crew: ScenarioCrew, text: Bytes) -> None:
    with _heard(crew):
        crew.bench.send_from_shoe(text)


@step("trickle")
def trickle(crew: ScenarioCrew, text: Bytes) -> None:
    with _heard(crew):
        for byte in text:
            crew.bench.send_from_shoe(bytes([byte]))
            time.sleep(0.02)


@step("shuffler")
def shuffler(
    crew: ScenarioCrew, what: Annotated[Literal["counts", "jams", "reboots", "crackles"], Word], cards: int = 52
) -> None:
    if not isinstance(machine := crew.rig.reader, SimulatedShuffler):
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
def next_(crew: ScenarioCrew) -> None:
    crew.next()


@step("press")
def press(crew: ScenarioCrew, how: Annotated[Literal["once", "twice", "bouncing"], Word] = "once") -> None:
    """The button itself. It is held until the table answers, so that no rig is too quick for it."""

    def reaction() -> object:
        return crew.view.step, crew.bench.screen.refusal

    def push() -> None:
        before = reaction()
        _flip(crew, NEXT, 7 if how == "bouncing" else 1, 0.002)
        crew.expect(True, lambda: reaction() != before, lambda: "no answer to the button")
        _flip(crew, NEXT, 3 if how == "twice" else 1, 0.15)

    crew.pressing(push)


@step("go to")
def go_to(crew: ScenarioCrew, phase: Annotated[Literal["preflop", "flop", "river", "showdown"], Word]) -> None:
    while (view := crew.view).phase != phase or view.cards_owed:
        if view.phase is Phase.SHOWDOWN:
            raise Mismatch(phase, view.phase)
        if view.cards_owed and not view.prompt.hold:
            deal(crew, ())
            continue
        waiting = [seat.seat for seat in view.felt.seats if seat.choice == "check" and view.phase is Phase.RIVER]
        crew.move_chips(place=[Spot(seat, Wager.PLAY) for seat in waiting])
        crew.next()


@step("key")
def key(crew: ScenarioCrew, command: Command) -> None:
    crew.do(command)


@step("approve")
def approve(crew: ScenarioCrew, command: Command) -> None:
    crew.approve(command)


@step("amend")
def amend(crew: ScenarioCrew, reason: Annotated[str, Field(min_length=1, max_length=200)]) -> None:
    if crew.view.last_closed < crew.first_round:
        raise Mismatch("a round that this scenario has closed", "none")
    crew.approve(events.Amend(round=crew.view.last_closed, reason=reason))


@step("verify")
def verify(crew: ScenarioCrew) -> None:
    crew.expect(True, lambda: any(seat.award for seat in crew.view.felt.seats), lambda: "no award to verify")
    crew.bench.wait(lambda view: all(seat.award_amount for seat in view.felt.seats if seat.award))
    for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
        if crew.view.prompt.hold == Hold.AWARD:
            crew.approve(events.VerifyAward(), supervisor)


@step("refused")
def refused(crew: ScenarioCrew, reason: Text, step: AnotherStep) -> None:
    try:
        step.act(crew, *step.arguments)
    except Refused as refusal:
        if reason.casefold() not in str(refusal).casefold():
            raise Mismatch(f"a refusal that says {reason!r}", refusal) from None
    else:
        raise Mismatch(f"a refusal that says {reason!r}", "it was accepted")


def _set_working(crew: ScenarioCrew, device: Device, working: bool) -> None:
    def faults() -> int:
        return sum(notice.kind == "fault" for notice in crew.view.notices)

    part: Part = "shoe" if device == "reader" else device
    if working == (part in crew.bench.broken):
        before = faults()
        crew.bench.set_working(part, working)
        crew.expect(f"{before + (-1 if working else 1)} faults shown", lambda: f"{faults()} faults shown")
        crew.bench.wait_for_devices()


def _unplugging(device: Device) -> Need:
    return Need[f"UNPLUG_{device.upper()}"]


@step("unplug", _unplugging)
def unplug(crew: ScenarioCrew, device: Plug) -> None:
    _set_working(crew, device, False)


@step("replug", _unplugging)
def replug(crew: ScenarioCrew, device: Plug) -> None:
    _set_working(crew, device, True)


@step("kill", lambda: Need.KILL)
def kill(crew: ScenarioCrew) -> None:
    crew.bench.upset(Need.KILL)


@step("hang", lambda: Need.HANG)
def hang(crew: ScenarioCrew) -> None:
    crew.bench.upset(Need.HANG)


@step("cut power", lambda: Need.POWER_CUT)
def cut_power(crew: ScenarioCrew) -> None:
    crew.bench.upset(Need.POWER_CUT)


@step("fill disk", lambda: Need.FULL_DISK)
def fill_disk(crew: ScenarioCrew) -> None:
    crew.bench.set_working("journal", False)


@step("free disk", lambda: Need.FULL_DISK)
def free_disk(crew: ScenarioCrew) -> None:
    crew.bench.set_working("journal", True)
    crew.expect(False, lambda: crew.view.prompt.hold == Hold.JOURNAL, lambda: crew.view.prompt.text)
    crew.bench.wait_for_devices()


@step("jump clock", lambda _: Need.CLOCK_JUMP)
def jump_clock(crew: ScenarioCrew, seconds: Annotated[int, Field(ge=-(10**8), le=10**8)]) -> None:
    crew.rig.jump_clock(seconds)
