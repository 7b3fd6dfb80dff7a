"""The `virtual` rig: the real table, stores and Bee-Tek decoder on a virtual clock, with no thread or socket."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from datetime import timedelta
from typing import Any

from controller.game.events import Command
from controller.game.refusal import Refused
from controller.game.terms import Person
from controller.game.view import Felt, View
from controller.house.fingerprints import release_version, software_fingerprint
from controller.journal.history import recall
from controller.journal.writer import Journal
from controller.protocol.jackpot import JackpotLink, Unreachable
from controller.protocol.pit import PitLink
from controller.staff.roster import Roster
from controller.storage.site import Site
from controller.table.link import opening
from controller.table.link.pit_uplink import PitUplink
from controller.table.requests import Request, Screen
from controller.table.settings import Settings, settings_from
from controller.table.table import Table
from controller.table.wiring import READER, Lamp, lamps_of
from controller.upkeep.checkup import check_up
from drivers.beetek import BeeTekDecoder
from drivers.code_reader import CodeDecoder, Codes
from drivers.reports import Levels, Offline, Online, Report
from drivers.sim.readers import beetek_record
from hil.rigs.readers import CodeBook, codes_of
from hil.rigs.rig import Need, Part, Rig, TableSpec, merged
from hil.rigs.simulated_table import LAMPS, SENSORS, StoreLocks, lay_out, pins_of
from hil.rigs.virtual_time import VirtualClock

_SILENCE_SECONDS = 1


class VirtualRig(Rig):
    """A table on a virtual clock. It calls the ledger after every step, and the pit only when it is told to."""

    name = "virtual"
    cannot = frozenset({Need.HANG, Need.POWER_CUT})
    patience = 5
    stand_ins = "The game and its stores ran on a virtual clock, with no daemon, port, sensor or lamp."

    def __init__(
        self,
        open_link: Callable[[Settings], JackpotLink] = opening.open_link,
        open_pit_link: Callable[[Settings, Journal], PitLink] = opening.open_pit_link,
    ) -> None:
        super().__init__()
        self.clock = VirtualClock()
        self._open_link = open_link
        self._open_pit_link = open_pit_link
        self._stores = ExitStack()
        self._last_drawn = object()

    def why_not(self, spec: TableSpec) -> str | None:
        return "This rig has no shuffler." if spec.sections.get("reader", {}).get("driver") == "shuffler" else None

    def _set_up(self, spec: TableSpec) -> None:
        self._lay_out(spec)
        self.restart()

    def _lay_out(self, spec: TableSpec) -> None:
        self._content = lay_out(spec, self._scratch_folder())
        self._changes = dict[str, Mapping[str, Any]]()
        self._read_settings()
        self._held.enter_context(self._stores)
        self._locks = self._held.enter_context(closing(StoreLocks()))

    def _read_settings(self) -> None:
        self.settings = settings_from(merged(self._content, self._changes))
        self.file = self.settings.file
        self.data = self.settings.data
        reader = self.file.reader
        self._book = CodeBook(reader, codes_of(self.settings)) if isinstance(reader, Codes) else None

    def restart(self, **changes: Mapping[str, Any]) -> None:
        """Starts the table again as after `kill -9`, with only what was stored. `changes` go into the table file."""
        self._stores.close()
        self._changes |= changes
        self._read_settings()
        self.journal = self._stores.enter_context(closing(self._open_journal()))
        self.jackpot = self._stores.enter_context(closing(self._open_link(self.settings)))
        self.pit = self._stores.enter_context(closing(self._open_pit_link(self.settings, self.journal)))
        self._start()
        for part in ("lamps", "reader", "sensors"):
            self._plug(part, part not in self.broken)
        self.pass_time(self._dwell)

    def _open_journal(self) -> Journal:
        return Journal(self.data, self.settings.setup, self.file.currency)

    def _start(self) -> None:
        self.table = Table(self.settings, self.journal, self.clock, Roster.at(self.data).may_deal)
        self.pit_uplink = PitUplink(self.settings, self.table, self.pit, self.clock)

    @property
    def screen(self) -> Screen:
        return self.table.screen

    @property
    def seconds(self) -> float:
        return self.clock.seconds

    def pass_time(self, seconds: float) -> None:
        end = self.seconds + seconds
        while (deadline := self.table.deadline) is not None and deadline <= end:
            self.clock.seconds = max(deadline, self.seconds)
            self._advance()
        self.clock.seconds = end
        if seconds >= _SILENCE_SECONDS:
            self.leave_the_reader_silent()
        self._advance()

    def wait(self, until: Callable[[View], object]) -> None:
        for seconds in (self._dwell, self.patience):
            self.pass_time(seconds)
            if until(self.view):
                return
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
            self.table.devices.report(device, report, self.seconds)
        self._advance()

    def draw(self, cards: Iterable[str | None]) -> None:
        self.send_from_reader(self._book.lines_for(cards) if self._book else b"".join(map(beetek_record, cards)))

    def send_from_reader(self, data: bytes) -> None:
        if "reader" in self.broken:
            return
        if isinstance(self._decoder, CodeDecoder) and isinstance(reader := self.file.reader, Codes):
            self.report(READER, *map(reader.report_of, self._decoder.feed(data, self.seconds)))
        elif isinstance(self._decoder, BeeTekDecoder):
            self.report(READER, *self._decoder.feed(data))

    def leave_the_reader_silent(self) -> None:
        if garbled := list(self._decoder.fall_silent()):
            self.report(READER, *garbled)

    def tell_the_pit(self) -> None:
        """Calls the pit until there is nothing left to file, and every order that can be obeyed has been."""
        is_behind = True
        while is_behind:
            self.pit_uplink.call()
            self._advance()
            is_behind = self.pit_uplink.is_behind

    def lit(self) -> set[Lamp]:
        wired = [] if "lamps" in self.broken else lamps_of(self.file.outputs[LAMPS])
        return {lamp for lamp, _ in wired if lamp.is_lit(self.view.lamps)}

    def closed_round(self, number: int) -> Felt:
        return recall(self.data, number)

    def settled_meters(self) -> dict[str, int]:
        self._advance()
        return self.view.meters

    def upset(self, how: Need) -> None:
        if how is Need.KILL:
            self.restart()
        else:
            super().upset(how)

    def jump_clock(self, seconds: float) -> None:
        self.clock.boot += timedelta(seconds=seconds)

    def audit(self) -> str | None:
        self.tell_the_pit()
        checkup = check_up(Site(self.data))
        return " ".join(checkup.damage + checkup.differences) or None

    def versions(self) -> dict[str, str]:
        return {"uth-table": release_version(), "software fingerprint": software_fingerprint()}

    def _send_levels(self) -> None:
        if "sensors" not in self.broken:
            self.report(SENSORS, Levels(pins_of(self.covered, self.file)))

    def _plug(self, part: Part, plugged_in: bool) -> None:
        if part in ("jackpot", "journal"):
            return self._locks.set_working(self.data, part, plugged_in)
        if part == "reader":
            reader = self.file.reader
            self._decoder = reader.decoder() if isinstance(reader, Codes) else BeeTekDecoder()
        device = {"reader": READER, "sensors": SENSORS, "lamps": LAMPS}[part]
        self.report(device, Online() if plugged_in else Offline("Unplugged."))
        return self._send_levels() if part == "sensors" else None

    @property
    def _dwell(self) -> float:
        return self.file.timing.dwell_ms / 1000

    def _advance(self) -> None:
        self._redraw()
        client = self.table.jackpot_client
        is_due = self._is_time_to_call()
        while is_due and (batch := client.batch()):
            try:
                client.answered(batch, self.jackpot.exchange(batch))
            except Unreachable as error:
                client.answered(batch, error)
            is_due = client.has_more
        self._redraw()

    def _is_time_to_call(self) -> bool:
        return True

    def _redraw(self) -> None:
        self.table.advance()
        if self.screen is not self._last_drawn:
            self._last_drawn = self.screen
            self.shown.append(self.screen)
