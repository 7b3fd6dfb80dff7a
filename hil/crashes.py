"""Killing a table, or cutting its power, while it deals. Whatever was shown before must be there after."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random

import httpx

from controller.game import events
from controller.game.play.holds import Hold
from controller.game.refusal import Refused
from controller.game.round.phases import IN_A_ROUND, Phase
from controller.game.terms import Owner, Wager
from controller.game.view import View
from controller.game.view.shape import SeatView
from hil.crew import Crew, Dealer, Mismatch
from hil.invariants import Violation, progress_of
from hil.rigs.live import LiveRig
from hil.rigs.rig import QUICK, BrokenRig, Need
from hil.scenario.tidying import tidy

_OWNERS: tuple[Owner, ...] = ("board", "dealer", 1, 2)
# Where each crash is aimed. The crew goes on working while it comes, so it lands there or a little after.
AIMS: dict[str, Callable[[View], object]] = {
    "mid-deal": lambda view: view.cards_out >= 3,
    "at a jackpot hit": lambda view: view.phase is Phase.SHOWDOWN,
    "at the lock": lambda view: view.phase is not Phase.BETTING,
    "as a jackpot is paid": lambda view: view.phase is Phase.SHOWDOWN and not view.prompt.hold,
    "on a street": lambda view: view.phase is Phase.FLOP,
}
# What a stake gives each of the standard rules' pools. The last is the one that is won.
_CONTRIBUTIONS = (50, 25, 15)
_LAST_SEED = 150_000


class _CrashDealer(Dealer):
    """A dealer who recounts and keys what a crash has made the table miss.

    Every round has two jackpot wagers and a Minor.
    """

    def _answer(self, hold: Hold, view: View) -> None:
        deck = self.crew.deck
        if hold is Hold.COUNT:
            self.crew.do(events.ConfirmCount(count=len(deck.drawn) if deck.is_in_play(view) else 0))
        elif hold is Hold.UNREAD:
            board, dealer, *seats = (tuple(deck.hand(owner)) for owner in _OWNERS)
            self.crew.approve(events.KeyCards(board=board, dealer=dealer, seats=dict(enumerate(seats, start=1))))
        else:
            super()._answer(hold, view)

    def _take_bets(self, view: View) -> None:
        self.crew.clear(Wager.PLAY)
        for seat in (1, 2):
            self.crew.bet(seat, Wager.JACKPOT)
        self.crew.next()

    def _deal(self, view: View) -> None:
        self.crew.draw()

    def work(self, number: int, crashed: threading.Event) -> None:
        while self.crew.view.felt.number == number and not crashed.is_set():
            self.move()


def crash_repeatedly(rig: LiveRig, how: Need, count: int, seed: int) -> Iterator[str]:
    """Crashes the table so many times, and gives the phase that each crash landed in. Raises Violation."""
    random = Random(seed)
    if reason := rig.why_not(QUICK):
        raise BrokenRig(reason)
    rig.set_up(QUICK)
    tidy(crew := Crew(rig), rig.view.limits)
    for number in range(count):
        yield _crash_one_round(crew, how, list(AIMS.values())[number % len(AIMS)], random)
    if finding := rig.audit():
        raise Violation(finding)


def _crash_one_round(crew: Crew, how: Need, aim: Callable[[View], object], random: Random) -> str:
    rig = crew.rig
    dealer = _CrashDealer(crew)
    opening = crew.view.meters
    number = crew.view.felt.number
    crew.deck.random.seed(random.random())
    crew.stack(board="Qs 2h Js 7d Ts", seats={1: "As Ks", 2: "3c 8c"})
    crashed = threading.Event()

    def work_until_the_crash() -> None:
        with suppress(Refused, TimeoutError, httpx.HTTPError, OSError):
            dealer.work(number, crashed)

    (working := threading.Thread(target=work_until_the_crash)).start()
    try:
        rig.wait(lambda view: aim(view) or view.felt.number > number)
        crashed.wait(random.choice((0, 0.001, 0.003, 0.01, 0.03)) * random.random())
        crashed.set()
        rig.upset(how)
    finally:
        crashed.set()
        working.join()
    shown = rig.shown[-1].view
    try:
        rig.wait_for_start()
    finally:
        check_came_back(shown, crew.view)  # A table that knows that it has lost history never clears its faults.
    dealer.work(number, threading.Event())
    _check_the_record(crew, number, opening)
    return shown.phase.value


def _check_the_record(crew: Crew, number: int, opening: dict[str, int]) -> None:
    """Checks that the round closed on the cards that were dealt, and moved each meter exactly once."""
    felt = crew.rig.closed_round(number)
    hands = [felt.board, felt.dealer, *(seat.hand for seat in felt.seats if seat.hand)]
    if [hand.cards for hand in hands] != [crew.deck.hand(owner) for owner in _OWNERS]:
        raise Violation(f"Round {number} closed on cards that were not dealt.")
    *others, won = (meter + 2 * share for meter, share in zip(opening.values(), _CONTRIBUTIONS, strict=True))
    if felt.seats[0].award_amount != won:
        raise Violation(f"Round {number} paid {felt.seats[0].award_amount} for the Minor.")
    try:
        crew.expect([*others, _LAST_SEED], lambda: [*crew.view.meters.values()])
    except Mismatch as mismatch:
        raise Violation(f"After round {number}, the meters are {mismatch.seen}, not {mismatch.expected}.") from None


def check_came_back(shown: View, after: View) -> None:
    """Raises Violation unless all that was shown before a crash still holds."""
    if progress_of(after) < progress_of(shown):
        before, since = ("round {}, step {}, with {} cards out".format(*progress_of(each)) for each in (shown, after))
        raise Violation(f"The table had shown {before}, and came back at {since}.")
    if shown.phase in IN_A_ROUND and after.felt.number == shown.felt.number:
        for was, now in zip(shown.felt.seats, after.felt.seats, strict=True):
            if _has_changed(was, now):
                raise Violation(f"Seat {was.seat} of round {shown.felt.number} came back changed.")
        if shown.lamps.jackpot != after.lamps.jackpot:
            raise Violation(f"The jackpot wagers of round {shown.felt.number} came back changed.")


def _has_changed(was: SeatView, now: SeatView) -> bool:
    """Whether anything that a seat showed is now otherwise.

    A gain that was not known may be known now, since amounts can be stored just before a crash, and never shown.
    """
    if was.choice and not was.provisional and was.choice != now.choice:
        return True
    if was.award_amount not in (None, now.award_amount):
        return True
    if not (was.result and now.result):
        return bool(was.result)
    net = {wager: now.result.net.get(wager) if gain is None else gain for wager, gain in was.result.net.items()}
    return was.result.model_copy(update={"net": net}) != now.result


def tally(phases: list[str]) -> str:
    return ", ".join(f"{count} in {phase}" for phase, count in Counter(phases).most_common())
