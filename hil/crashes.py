"""Killing a table, or cutting its power, while it deals. Whatever was shown before must be there after."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from random import Random
from typing import Literal

import httpx
from pydantic import TypeAdapter

from controller.game import events
from controller.game.deal import Owner
from controller.game.holds import Hold
from controller.game.refusal import Refused
from controller.game.state import IN_A_ROUND, Phase
from controller.game.terms import POOLS, Award, Wager
from controller.game.view import Felt, View
from controller.table.requests import Screen
from hil.bench import DEALER
from hil.invariants import Violation, progress_of
from hil.rigs.rig import BrokenRig, Need, Rig, TableSpec
from hil.rigs.rig_bench import RigBench
from hil.scenario import actions
from hil.scenario.crew import Mismatch, ScenarioCrew

How = Literal[Need.KILL, Need.POWER_CUT]

# Where each crash is aimed. The crew goes on working while it comes, so it lands there or a little after.
AIMS: dict[str, Callable[[View], object]] = {
    "mid-deal": lambda view: view.cards_out >= 3,
    "at a jackpot hit": lambda view: view.phase is Phase.SHOWDOWN,
    "at the lock": lambda view: view.phase is not Phase.BETTING,
    "as a jackpot is paid": lambda view: view.phase is Phase.SHOWDOWN and not view.prompt.hold,
    "on a street": lambda view: view.phase is Phase.FLOP,
}
_STAKE_TO_MEGA, _STAKE_TO_MAJOR, _STAKE_TO_MINOR, _MINOR_SEED = 50, 25, 15, 100_000


def crash_repeatedly(rig: Rig, how: How, count: int, seed: int) -> Iterator[str]:
    """Gives the phase that each crash landed in. Raises Violation. Every round has two jackpot wagers and a Minor."""
    random = Random(seed)
    if reason := rig.why_not(TableSpec()):
        raise BrokenRig(reason)
    rig.set_up(TableSpec())
    with closing(RigBench(rig)) as bench:
        bench.attend()
        (crew := ScenarioCrew(bench)).tidy()
        for number in range(count):
            yield _crash_one_round(crew, how, list(AIMS.values())[number % len(AIMS)], random)
        if finding := rig.audit():
            raise Violation(finding)


def _crash_one_round(crew: ScenarioCrew, how: How, aim: Callable[[View], object], random: Random) -> str:
    bench, opening, number = crew.bench, crew.view.meters, crew.view.felt.number
    crew.deck.random.seed(random.random())
    crew.stack(board="Qs 2h Js 7d Ts", seats={1: "As Ks", 2: "3c 8c"})
    bench.frames.clear()
    crashed = threading.Event()
    dealer = threading.Thread(target=_work_until, args=(crew, number, crashed))
    dealer.start()
    try:
        bench.wait(lambda view: aim(view) or view.felt.number > number)
        crashed.wait(random.choice((0, 0.001, 0.003, 0.01, 0.03)) * random.random())
        crashed.set()
        bench.rig.upset(how)
    finally:
        crashed.set()
        dealer.join()
        bench.wait_until_gone()
    shown = Screen.model_validate_json(bench.frames[-1]).view
    try:
        bench.attend()
    except TimeoutError:
        # A table that knows that it has lost history never clears its faults.
        _compare(shown, crew.view)
        raise
    _compare(shown, crew.view)
    _finish(crew, number)
    _check_the_record(crew, number, opening)
    return shown.phase.value


def _work_until(crew: ScenarioCrew, number: int, crashed: threading.Event) -> None:
    with suppress(Refused, TimeoutError, Mismatch, httpx.HTTPError, OSError):
        while crew.view.felt.number == number and not crashed.is_set():
            _move(crew)


def _finish(crew: ScenarioCrew, number: int) -> None:
    while crew.view.felt.number == number:
        _move(crew)


def _move(crew: ScenarioCrew) -> None:
    view, deck = crew.view, crew.deck
    if view.prompt.hold == Hold.COUNT:
        crew.do(events.ConfirmCount(count=len(deck.drawn) if deck.is_in_play(view) else 0))
    elif view.prompt.hold == Hold.UNREAD:
        hands = {"board": tuple(deck.hand("board")), "dealer": tuple(deck.hand("dealer"))}
        crew.approve(events.KeyCards.model_validate(hands | {"seats": {n: tuple(deck.hand(n)) for n in (1, 2)}}))
    elif view.prompt.hold == Hold.AWARD:
        actions.verify(crew)
    elif view.phase is Phase.BETTING:
        crew.clear(Wager.PLAY)
        for seat in (1, 2):
            crew.bet(seat, Wager.JACKPOT)
        crew.next()
    elif view.cards_owed:
        actions.draw(crew)
    elif view.phase is Phase.SHOWDOWN:
        crew.next()
    else:
        crew.play(1)
        crew.play(2)
        crew.next()


def _check_the_record(crew: ScenarioCrew, number: int, opening: dict[Award, int]) -> None:
    """The round must have closed on the cards that were dealt, and have moved each meter exactly once."""
    answer = crew.bench.http.get(f"/api/rounds/{number}", headers=crew.bench.authorization(DEALER))
    felt, owners = TypeAdapter(Felt).validate_json(answer.content), list[Owner](("board", "dealer", 1, 2))
    hands = [felt.board, felt.dealer, *(seat.hand for seat in felt.seats if seat.hand)]
    if [hand.cards for hand in hands] != [crew.deck.hand(owner) for owner in owners]:
        raise Violation(f"Round {number} closed on cards that were not dealt.")
    if felt.seats[0].award_amount != opening[Award.MINOR] + 2 * _STAKE_TO_MINOR:
        raise Violation(f"Round {number} paid {felt.seats[0].award_amount} for the Minor.")
    wanted = [opening[Award.MEGA] + 2 * _STAKE_TO_MEGA, opening[Award.MAJOR] + 2 * _STAKE_TO_MAJOR, _MINOR_SEED]
    try:
        crew.expect(wanted, lambda: [crew.view.meters[pool] for pool in POOLS])
    except Mismatch as mismatch:
        raise Violation(f"After round {number}, the meters are {mismatch.seen}, not {mismatch.expected}.") from None


def _compare(shown: View, after: View) -> None:
    if progress_of(after) < progress_of(shown):
        before, since = ("round {}, step {}, with {} cards out".format(*progress_of(each)) for each in (shown, after))
        raise Violation(f"The table had shown {before}, and came back at {since}.")
    if shown.phase in IN_A_ROUND and after.felt.number == shown.felt.number:
        for was, now in zip(shown.felt.seats, after.felt.seats, strict=True):
            lost = [name for name in ("result", "award_amount") if getattr(was, name) not in (None, getattr(now, name))]
            if lost or (was.choice and not was.provisional and was.choice != now.choice):
                raise Violation(f"Seat {was.seat} of round {shown.felt.number} came back changed.")
        if shown.lamps.jackpot != after.lamps.jackpot:
            raise Violation(f"The jackpot wagers of round {shown.felt.number} came back changed.")


def tally(phases: list[str]) -> str:
    return ", ".join(f"{count} in {phase}" for phase, count in Counter(phases).most_common())
