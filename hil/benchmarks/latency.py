"""From a card's last byte, or a sensor's debounced edge, to a display that has the new screen."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from controller.game.holds import Hold
from controller.game.state import Phase
from controller.game.terms import Spot, Wager
from controller.table.requests import Screen
from hil.benchmarks.stream import Stream
from hil.rigs.rig_bench import RigBench
from hil.scenario.actions import verify
from hil.scenario.crew import ScenarioCrew

# Long enough for the table to fall idle, as it does between a dealer's movements.
PAUSE_SECONDS = 0.01


class TimedBench(RigBench):
    """It reads its stream only while it waits, so no thread of its own gets between a frame and the clock."""

    stream: Stream

    def connect(self, address: str) -> None:
        self.http.base_url, self.stream, self._screen = self.http.base_url.join(address), Stream(address), None

    def close(self) -> None:
        super().close()
        self.stream.close()

    def wait_for_screen(self, until: Callable[[Screen], object]) -> Screen:
        deadline = time.monotonic() + self.patience
        while not (self._screen and until(self._screen)):
            if time.monotonic() > deadline:
                raise TimeoutError("The table does not follow.")
            if frame := self.stream.next_frame():
                self._screen = Screen.model_validate_json(frame)
        return self._screen


@dataclass
class Samples:
    """In seconds."""

    cards: list[float] = field(default_factory=list)
    edges: list[float] = field(default_factory=list)
    bare: list[float] = field(default_factory=list)


def time_rounds(bench: TimedBench, rounds: int, bare: Callable[[], float]) -> Samples:
    """Six full boxes, with every chip moved singly. After each card, one goes through the bare loop too."""
    crew, samples, dwell = ScenarioCrew(bench), Samples(), bench.rig.file.timing.dwell_ms / 1000

    def timed(act: Callable[[], None]) -> float:
        time.sleep(PAUSE_SECONDS)
        began = time.perf_counter()
        act()
        return bench.stream.heard_at - began

    def move_each(verb: str, *wagers: Wager) -> None:
        for spot in (Spot(seat, wager) for seat in range(1, 7) for wager in wagers):
            samples.edges.append(timed(partial(crew.move_chips, **{verb: [spot]})) - dwell)

    crew.open()
    for _ in range(rounds):
        move_each("place", Wager.ANTE, Wager.BLIND, Wager.TRIPS, Wager.JACKPOT)
        crew.next()
        if crew.view.lamps.jackpot:
            move_each("lift", Wager.JACKPOT)
        while crew.view.cards_owed:
            samples.cards.append(timed(partial(crew.read, crew.deck.draw(crew.view))))
            time.sleep(PAUSE_SECONDS)
            samples.bare.append(bare())
        move_each("place", Wager.PLAY)
        while crew.view.phase is not Phase.SHOWDOWN:
            crew.next()
        if crew.view.prompt.hold == Hold.AWARD:
            verify(crew)
        move_each("lift", Wager.ANTE, Wager.BLIND, Wager.PLAY, Wager.TRIPS)
        crew.clear()
        crew.next()
    return samples
