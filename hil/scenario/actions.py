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
from hil.scenario.stage import Mismatch, Stage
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
def bet(stage: Stage, seat: Seat, *also: AnyWager) -> None:
    stage.bet(seat, *also)


@step("place")
def place(stage: Stage, seat: Seat, wager: AnyWager, *more: AnyWager) -> None:
    stage.place(seat, wager, *more)


@step("lift")
def lift(stage: Stage, seat: Seat, wager: AnyWager, *more: AnyWager) -> None:
    stage.lift(seat, wager, *more)


@step("play")
def play(stage: Stage, seat: Seat) -> None:
    stage.play(seat)


@step("fold")
def fold(stage: Stage, seat: Seat) -> None:
    stage.fold(seat)


@step("clear")
def clear(stage: Stage, *wagers: AnyWager) -> None:
    stage.clear(*wagers)


@step("stick")
def stick(stage: Stage, seat: Seat, wager: AnyWager) -> None:
    stage.stuck.add(Spot(seat, wager))


def _flip(stage: Stage, wired: Spot | Literal["NEXT"], times: int, seconds: float) -> None:
    for flip in range(times):
        began = time.monotonic()
        stage.bench.cover(stage.bench.covered ^ {wired})
        time.sleep(seconds)
        if flip % 2 == 0 and flip < times - 1 and wired != NEXT and time.monotonic() - began > 0.8 * stage.dwell:
            raise BrokenRig(
                "It could not make a pulse shorter than the dwell. Raise timing.dwell_ms, or free it of load."
            )


@step("wave")
def wave(stage: Stage, seat: Seat, wager: AnyWager) -> None:
    _flip(stage, Spot(seat, wager), 2, stage.dwell / 6)
    time.sleep(1.2 * stage.dwell)


@step("bounce")
def bounce(stage: Stage, seat: Seat, wager: AnyWager) -> None:
    _flip(stage, spot := Spot(seat, wager), 7, stage.dwell / 20)
    stage.move_chips(**{"place" if spot in stage.bench.covered else "lift": [spot]})


@step("rest")
def rest(stage: Stage, seat: Seat, wager: AnyWager) -> None:
    """Long enough to count, whichever way it goes."""
    for _ in range(2):
        stage.move_chips(**{"lift" if (spot := Spot(seat, wager)) in stage.bench.covered else "place": [spot]})


@step("wait")
def wait(_: Stage, seconds: Annotated[float, Field(gt=0, le=3600)]) -> None:
    time.sleep(seconds)


@step("stack")
def stack(stage: Stage, whose: Annotated[Literal["board", "dealer"] | Seat, Word], cards: Cards) -> None:
    stacked = {**stage.deck.stack, whose: cards}
    try:
        stage.deck.stack = stack_of({owner: write_cards(hand) for owner, hand in stacked.items()})
    except Problem as problem:
        raise Mismatch("a stack that one deck can give", problem) from None


def _through_the_reader(stage: Stage, cards: list[Card | None]) -> None:
    before = stage.view
    stage.bench.draw(cards)
    is_counted = before.phase in (Phase.BETTING, *FACE_DOWN) and not stage.bench.broken & {"shoe", "journal"}
    if is_counted and not before.prompt.detail.startswith("Deal without"):
        stage.expect(f"{before.cards_out + len(cards)} cards out", lambda: f"{stage.view.cards_out} cards out")


@step("deal")
def deal(stage: Stage, cards: Cards) -> None:
    _through_the_reader(stage, list(cards or stage.deck.draw(stage.view, stage.view.cards_owed)))


@step("draw")
def draw(stage: Stage, count: Annotated[int, Field(ge=1, le=len(DECK))] = 1) -> None:
    _through_the_reader(stage, list(stage.deck.draw(stage.view, count)))


@step("pass")
def pass_unseen(stage: Stage, count: Annotated[int, Field(ge=1, le=len(DECK))] = 1) -> None:
    stage.deck.draw(stage.view, count)


@step("run stub")
def run_stub(stage: Stage, but: Cards) -> None:
    stage.bench.draw(stub := [card for card in stage.deck.left if card not in but])
    stage.expect(True, lambda: any(f"Stub: {len(stub)} of" in notice.text for notice in stage.view.notices))


@contextmanager
def _heard(stage: Stage) -> Iterator[None]:
    """Raw bytes may rightly change nothing, so the table is given a moment in which to show otherwise."""
    revision = stage.bench.screen.revision
    yield
    deadline = time.monotonic() + stage.rig.patience / 30
    while stage.bench.screen.revision == revision and time.monotonic() < deadline:
        time.sleep(0.01)


@step("send")
def send(stage: Stage, text: Bytes) -> None:
    with _heard(stage):
        stage.bench.send_from_shoe(text)


@step("trickle")
def trickle(stage: Stage, text: Bytes) -> None:
    with _heard(stage):
        for byte in text:
            stage.bench.send_from_shoe(bytes([byte]))
            time.sleep(0.02)


@step("shuffler")
def shuffler(
    stage: Stage, what: Annotated[Literal["counts", "jams", "reboots", "crackles"], Word], cards: int = 52
) -> None:
    if not isinstance(machine := stage.rig.reader, SimulatedShuffler):
        raise BrokenRig('This step needs: table reader.driver = "shuffler"')
    with _heard(stage):
        if what == "reboots":
            machine.reboot()
        elif what == "crackles":
            bursts = count()
            machine.noise = lambda data: data[:3] + b"~" + data[4:] if data and next(bursts) % 3 == 0 else data
        else:
            machine.report(*(("DECK", str(cards)) if what == "counts" else ("JAM",)))


@step("next")
def next_(stage: Stage) -> None:
    stage.next()


@step("press")
def press(stage: Stage, how: Annotated[Literal["once", "twice", "bouncing"], Word] = "once") -> None:
    """The button itself. It is held until the table answers, so that no rig is too quick for it."""

    def reaction() -> object:
        return stage.view.step, stage.bench.screen.refusal

    def push() -> None:
        before = reaction()
        _flip(stage, NEXT, 7 if how == "bouncing" else 1, 0.002)
        stage.expect(True, lambda: reaction() != before, lambda: "no answer to the button")
        _flip(stage, NEXT, 3 if how == "twice" else 1, 0.15)

    stage.pressing(push)


@step("go to")
def go_to(stage: Stage, phase: Annotated[Literal["preflop", "flop", "river", "showdown"], Word]) -> None:
    while (view := stage.view).phase != phase or view.cards_owed:
        if view.phase is Phase.SHOWDOWN:
            raise Mismatch(phase, view.phase)
        if view.cards_owed and not view.prompt.hold:
            deal(stage, ())
            continue
        waiting = [seat.seat for seat in view.felt.seats if seat.choice == "check" and view.phase is Phase.RIVER]
        stage.move_chips(place=[Spot(seat, Wager.PLAY) for seat in waiting])
        stage.next()


@step("key")
def key(stage: Stage, command: Command) -> None:
    stage.do(command)


@step("approve")
def approve(stage: Stage, command: Command) -> None:
    stage.approve(command)


@step("amend")
def amend(stage: Stage, reason: Annotated[str, Field(min_length=1, max_length=200)]) -> None:
    if stage.view.last_closed < stage.first_round:
        raise Mismatch("a round that this scenario has closed", "none")
    stage.approve(events.Amend(round=stage.view.last_closed, reason=reason))


@step("verify")
def verify(stage: Stage) -> None:
    stage.expect(True, lambda: any(seat.award for seat in stage.view.felt.seats), lambda: "no award to verify")
    stage.bench.wait(lambda view: all(seat.award_amount for seat in view.felt.seats if seat.award))
    for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
        if stage.view.prompt.hold == Hold.AWARD:
            stage.approve(events.VerifyAward(), supervisor)


@step("refused")
def refused(stage: Stage, reason: Text, step: AnotherStep) -> None:
    try:
        step.act(stage, *step.arguments)
    except Refused as refusal:
        if reason.casefold() not in str(refusal).casefold():
            raise Mismatch(f"a refusal that says {reason!r}", refusal) from None
    else:
        raise Mismatch(f"a refusal that says {reason!r}", "it was accepted")


def _set_working(stage: Stage, device: Device, working: bool) -> None:
    def faults() -> int:
        return sum(notice.kind == "fault" for notice in stage.view.notices)

    part: Part = "shoe" if device == "reader" else device
    if working == (part in stage.bench.broken):
        before = faults()
        stage.bench.set_working(part, working)
        stage.expect(f"{before + (-1 if working else 1)} faults shown", lambda: f"{faults()} faults shown")
        stage.bench.wait_for_devices()


def _unplugging(device: Device) -> Need:
    return Need[f"UNPLUG_{device.upper()}"]


@step("unplug", _unplugging)
def unplug(stage: Stage, device: Plug) -> None:
    _set_working(stage, device, False)


@step("replug", _unplugging)
def replug(stage: Stage, device: Plug) -> None:
    _set_working(stage, device, True)


@step("kill", lambda: Need.KILL)
def kill(stage: Stage) -> None:
    stage.bench.upset(Need.KILL)


@step("hang", lambda: Need.HANG)
def hang(stage: Stage) -> None:
    stage.bench.upset(Need.HANG)


@step("cut power", lambda: Need.POWER_CUT)
def cut_power(stage: Stage) -> None:
    stage.bench.upset(Need.POWER_CUT)


@step("fill disk", lambda: Need.FULL_DISK)
def fill_disk(stage: Stage) -> None:
    stage.bench.set_working("journal", False)


@step("free disk", lambda: Need.FULL_DISK)
def free_disk(stage: Stage) -> None:
    stage.bench.set_working("journal", True)
    stage.expect(False, lambda: stage.view.prompt.hold == Hold.JOURNAL, lambda: stage.view.prompt.text)
    stage.bench.wait_for_devices()


@step("jump clock", lambda _: Need.CLOCK_JUMP)
def jump_clock(stage: Stage, seconds: Annotated[int, Field(ge=-(10**8), le=10**8)]) -> None:
    stage.rig.jump_clock(seconds)
