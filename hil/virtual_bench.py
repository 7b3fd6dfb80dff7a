"""The real table, journal, ledger and decoder on a virtual clock, with no thread or socket."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from controller.game.events import Command
from controller.game.refusal import Refused
from controller.game.terms import Person
from controller.game.view import View
from controller.journal.writer import Journal
from controller.protocol.jackpot import JackpotLink, Unreachable
from controller.table.link.opening import open_link, open_pit_link
from controller.table.link.pit_uplink import PitUplink
from controller.table.requests import Request, Screen
from controller.table.settings import Settings, settings_from
from controller.table.table import Table
from controller.table.wiring import READER
from drivers.beetek import BeeTekDecoder
from drivers.reports import Levels, Offline, Online, Report
from drivers.sim.readers import beetek_record
from hil.bench import LAMPS, SENSORS, Bench, Part, StoreLocks, pins_of, simulated_table
from hil.virtual_time import VirtualClock


class VirtualBench(Bench):
    """`shown` is every screen that the table has drawn."""

    def __init__(
        self,
        data: Path,
        open_link: Callable[[Settings], JackpotLink] = open_link,
        **changes: Mapping[str, Any],
    ) -> None:
        super().__init__()
        self.data, self._locks = data, StoreLocks(data)
        self.clock, self._link = VirtualClock(), open_link
        self.shown: list[Screen] = []
        self._stores = ExitStack()
        self._changes = changes
        self._set_up()

    def _set_up(self) -> None:
        self.restart()

    def restart(self, **changes: Mapping[str, Any]) -> None:
        """As after a power cut: only what was stored is kept."""
        self._stores.close()
        self._changes |= changes
        self.settings = settings_from(simulated_table(self.data, self.data, **self._changes))
        self.journal = self._stores.enter_context(closing(self._open_journal()))
        self._start()
        self.report(LAMPS, Online())
        self._plug("shoe", "shoe" not in self.broken)
        self._plug("sensors", "sensors" not in self.broken)
        self.pass_time(self._dwell)

    def _start(self) -> None:
        self.jackpot = self._stores.enter_context(closing(self._link(self.settings)))
        self.table = Table(self.settings, self.journal, self.clock)
        self.pit = self._stores.enter_context(closing(open_pit_link(self.settings, self.journal)))
        self.pit_uplink = PitUplink(self.settings, self.table, self.pit, self.clock)

    def _open_journal(self) -> Journal:
        return Journal(self.data, self.settings.setup)

    def close(self) -> None:
        self._locks.close()
        self._stores.close()

    @property
    def view(self) -> View:
        return self.table.screen.view

    def pass_time(self, seconds: float) -> None:
        end = self.clock.seconds + seconds
        while (deadline := self.table.deadline) is not None and deadline <= end:
            self.clock.seconds = max(deadline, self.clock.seconds)
            self._advance()
        self.clock.seconds = end
        self._advance()

    def tell_the_pit(self) -> None:
        """Until there is nothing left to file, and every order that can be obeyed has been."""
        self.pit_uplink.call()
        self._advance()
        while self.pit_uplink.is_behind:
            self.pit_uplink.call()
            self._advance()

    def wait(self, until: Callable[[View], object]) -> None:
        self.pass_time(self._dwell)
        if not until(self.view):
            self.pass_time(5)
        if not until(self.view):
            raise TimeoutError(f"The table stays at: {self.view.prompt.text}")

    def command(self, command: Command, by: Person, approved_by: Person | None = None, step: int | None = None) -> None:
        answers: list[Refused | None] = []
        self.table.request(Request(command, by, approved_by, step, answer=answers.append))
        self._advance()
        while not answers:
            self.pass_time(self._dwell)
        if answers[0]:
            raise answers[0]

    def report(self, device: str, *reports: Report) -> None:
        for report in reports:
            self.table.devices.report(device, report, self.clock.seconds)
        self._advance()

    def draw(self, cards: Iterable[str | None]) -> None:
        self.send_from_shoe(b"".join(map(beetek_record, cards)))

    def send_from_shoe(self, data: bytes) -> None:
        if "shoe" not in self.broken:
            self.report(READER, *self._decoder.feed(data))

    def leave_the_shoe_silent(self) -> None:
        if garbled := list(self._decoder.fall_silent()):
            self.report(READER, *garbled)

    def _send_levels(self) -> None:
        if "sensors" not in self.broken:
            self.report(SENSORS, Levels(pins_of(self.covered)))

    def _plug(self, part: Part, plugged_in: bool) -> None:
        if part in ("jackpot", "journal"):
            self._locks.set_working(part, plugged_in)
            return
        if part == "shoe":
            self._decoder = BeeTekDecoder()
        device = {"shoe": READER, "sensors": SENSORS, "lamps": LAMPS}[part]
        self.report(device, Online() if plugged_in else Offline("Unplugged."))
        self._send_levels()

    @property
    def _dwell(self) -> float:
        return self.settings.file.timing.dwell_ms / 1000

    def _advance(self) -> None:
        self._draw()
        jackpot_client, is_due = self.table.jackpot_client, self._is_time_to_call()
        while is_due and (batch := jackpot_client.batch()):
            try:
                jackpot_client.answered(batch, self.jackpot.exchange(batch))
            except Unreachable as error:
                jackpot_client.answered(batch, error)
            is_due = jackpot_client.has_more
        self._draw()

    def _is_time_to_call(self) -> bool:
        return True

    def _draw(self) -> None:
        self.table.advance()
        if not self.shown or self.shown[-1] is not self.table.screen:
            self.shown.append(self.table.screen)
