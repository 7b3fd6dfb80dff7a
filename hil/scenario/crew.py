"""What a scenario's steps work with: a crew at a rig, and what was so when the scenario began."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from controller.game import events
from controller.game.holds import Hold
from controller.game.refusal import Refused
from controller.game.state import IN_A_ROUND, Phase
from controller.game.terms import Spot
from controller.game.view import View
from controller.table.requests import Screen
from drivers.code_reader import CodeReader
from drivers.sim.shuffler import SimulatedShuffler
from hil.bench import DEALER
from hil.crew import Crew
from hil.rigs.rig_bench import RigBench


class Mismatch(Exception):
    def __init__(self, expected: object, seen: object) -> None:
        super().__init__(f"Expected {expected}, and saw {seen}.")
        self.expected, self.seen = str(expected), str(seen)


def words_on(screen: Screen) -> str:
    view = screen.view
    of_seats = [text for seat in view.felt.seats for text in (seat.fault, *seat.remarks)]
    texts = (view.prompt.text, view.prompt.detail, *(notice.text for notice in view.notices), *of_seats)
    return " | ".join(filter(None, (*texts, screen.refusal.text if screen.refusal else None)))


class ScenarioCrew(Crew):
    bench: RigBench

    def __init__(self, bench: RigBench) -> None:
        super().__init__(bench, bench.rig.file.deal)
        self.rig, self.timing = bench.rig, bench.rig.file.timing
        self.stuck: set[Spot] = set()
        self.opening_meters = bench.view.meters
        self.first_round, self._last_next = bench.view.felt.number, time.monotonic()

    @property
    def dwell(self) -> float:
        """How long the table's slowest sensor takes to count."""
        return max(self.timing.dwell_ms, *(board.debounce_ms for board in self.rig.file.inputs.values())) / 1000

    def next(self) -> None:
        self.pressing(super().next)

    def pressing(self, press: Callable[[], None]) -> None:
        """No sooner than a dealer would: the table takes two quick presses for one."""
        time.sleep(max(0, self._last_next + self.timing.hold_off_ms / 1000 - time.monotonic()))
        press()
        self._last_next = time.monotonic()

    def move_chips(self, place: Iterable[Spot] = (), lift: Iterable[Spot] = ()) -> None:
        place, lift = set(place) - self.stuck, set(lift) - self.stuck
        if "journal" in self.bench.broken:
            self.bench.cover(self.bench.covered - lift | place)
        else:
            super().move_chips(place, lift)

    def expect(self, expected: object, seen: Callable[[], object], shown: Callable[[], object] | None = None) -> None:
        deadline = time.monotonic() + self.rig.patience
        while seen() != expected:
            if time.monotonic() > deadline or self.bench.is_gone:
                raise Mismatch(expected, (shown or seen)())
            time.sleep(0.01)

    def tidy(self) -> None:
        """Leaves an open table, with an empty felt, nothing out of service and nothing to attend to."""
        self.stuck = set()
        for part in list(self.bench.broken):
            self.bench.set_working(part, True)
        if isinstance(reader := self.rig.reader, SimulatedShuffler):
            reader.noise, reader.status = lambda data: data, "READY"
        self.bench.wait(lambda view: view.prompt.hold != Hold.JOURNAL)
        self.bench.wait_for_devices()
        self.bench.send_from_shoe(b"\r\n")  # Ends any half record. Between rounds, that is no gap.
        self.open()
        self._end_the_round()
        self.clear()
        if self.view.limits != self.bench.limits:
            self.approve(events.SetLimits(limits=self.bench.limits))
        self._put_back_in_service(self.view)
        self.bench.wait_for_devices()  # The fault of a reader that was out of service shows only now.
        self.do(events.ChangeDeck())
        while any(notice.kind == "alert" for notice in self.view.notices):
            self.approve(events.ClearAlerts())
        for command in (events.CloseTable(), events.TakeTable(), events.OpenTable()):
            self.do(command, by=DEALER if isinstance(command, events.TakeTable) else None)
        self._wait_for_the_ledger()
        self.first_round = self.view.felt.number
        self.bench.frames.clear()
        if isinstance(settings := self.rig.file.reader, CodeReader):
            time.sleep(settings.repeat_ms / 1000)  # Or a card that ended the last scenario could not begin this one.

    def _end_the_round(self) -> None:
        if self.view.prompt.hold == Hold.EARLY_CARD:
            self.do(events.DropCards())
        while self.view.phase in IN_A_ROUND:
            self.approve(events.Void(reason="The scenario ended"))
        for seat in self.view.lamps.jackpot:
            self.approve(events.SetSpot.model_validate({"seat": seat, "wager": "jackpot", "chip": False}))

    def _put_back_in_service(self, view: View) -> None:
        for seat in view.felt.seats:
            if any(spot.sensor in ("out_of_service", "keyed") for spot in seat.spots.values()):
                self.do(events.SetService(seat=seat.seat, in_service=True))
        if view.phase is Phase.BETTING:
            with suppress(Refused):
                self.do(events.RestoreReader())

    def _wait_for_the_ledger(self) -> None:
        self.expect(True, lambda: "\nuth_unsent_messages 0.0" in self.bench.http.get("/metrics").text)
        self.opening_meters = self.bench.http.get("/api/screen").json()["view"]["meters"]
