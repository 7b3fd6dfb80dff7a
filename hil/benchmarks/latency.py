"""From a card's last byte, or a sensor's debounced edge, to a display that has the new screen."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from controller.game.round.phases import Phase
from controller.game.terms import Spot, Wager
from controller.game.view import View
from hil.benchmarks.stream import Stream
from hil.crew import Crew, Dealer
from hil.crew.crew import side_wagers
from hil.rigs.sim import SimRig

# Long enough for the table to fall idle, as it does between a dealer's movements.
PAUSE_SECONDS = 0.01


class TimedRig(SimRig):
    stream: Stream

    def _frames(self) -> Iterator[bytes]:
        with closing(Stream(self.address)) as self.stream:
            while True:
                yield from filter(None, [self.stream.next_frame()])


@dataclass
class Samples:
    """The times that were taken, in seconds."""

    cards: list[float] = field(default_factory=list)
    edges: list[float] = field(default_factory=list)
    bare: list[float] = field(default_factory=list)


class _TimedDealer(Dealer):
    """A dealer of six full boxes, who moves every chip singly. After each card, one goes through the bare loop too."""

    def __init__(self, rig: TimedRig, bare: Callable[[], float]) -> None:
        super().__init__(Crew(rig))
        self._rig = rig
        self._bare = bare
        self.samples = Samples()

    def _take_bets(self, view: View) -> None:
        self._move_each("place", Wager.ANTE, Wager.BLIND, *side_wagers(view), Wager.JACKPOT)
        self.crew.next()
        if self.crew.view.lamps.jackpot:
            self._move_each("lift", Wager.JACKPOT)

    def _deal(self, view: View) -> None:
        self.samples.cards.append(self._timed(partial(self.crew.read, self.crew.deck.draw(view))))
        time.sleep(PAUSE_SECONDS)
        self.samples.bare.append(self._bare())

    def _decide(self, view: View) -> None:
        if view.phase is Phase.PREFLOP:
            self._move_each("place", Wager.PLAY)
        self.crew.next()

    def _pay(self, view: View) -> None:
        self._move_each("lift", Wager.ANTE, Wager.BLIND, Wager.PLAY, *side_wagers(view))
        self.crew.clear()
        self.crew.next()

    def _move_each(self, verb: str, *wagers: str) -> None:
        for spot in (Spot(seat, wager) for seat in range(1, 7) for wager in wagers):
            taken = self._timed(partial(self.crew.move_chips, **{verb: [spot]}))
            self.samples.edges.append(taken - self._rig.file.timing.dwell_ms / 1000)

    def _timed(self, act: Callable[[], None]) -> float:
        time.sleep(PAUSE_SECONDS)
        began = time.perf_counter()
        act()
        return self._rig.stream.heard_at - began


def time_rounds(rig: TimedRig, rounds: int, bare: Callable[[], float]) -> Samples:
    rig.wait_for_start()
    dealer = _TimedDealer(rig, bare)
    for _ in range(rounds):
        dealer.play_round()
    return dealer.samples
