"""The `bench` rig: a real Pi, whose inputs and lamps are jumpered to this machine's pins."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import httpx
import serial
from pydantic import TypeAdapter

from controller.game.round.deal import DealOrder
from controller.game.round.setup import Procedures
from controller.game.rules import Rules
from controller.jackpot.pools import Pools, with_examples
from controller.table.settings import Settings
from controller.table.wiring import Lamp
from drivers.board import Board
from drivers.device import DeviceError
from drivers.gpiod_lines import chip_path
from drivers.usb_device import UsbDevice
from hil.rigs.bench_file import BenchPlan
from hil.rigs.live import LiveRig
from hil.rigs.readers import codes_of, reader_for
from hil.rigs.rig import BrokenRig, Need, Part, TableSpec
from hil.rigs.splice import Splice

_COMMAND_FOR = {
    Need.KILL: "kill",
    Need.HANG: "hang",
    Need.POWER_CUT: "power_cut",
    Need.FULL_DISK: "fill_disk",
    Need.CLOCK_JUMP: "jump_clock",
    Need.UNPLUG_READER: "unplug_reader",
    Need.UNPLUG_SENSORS: "unplug_sensors",
    Need.UNPLUG_LAMPS: "unplug_lamps",
    Need.UNPLUG_JACKPOT: "unplug_jackpot",
}
_PROMPTS = {
    "kill": "On the table, run: sudo systemctl kill --signal=KILL uth-table",
    "hang": "On the table, run: sudo systemctl kill --signal=STOP uth-table",
    "power_cut": "Pull the table's power lead, and plug it in again.",
    "unplug_reader": "Unplug the serial adapter from the table.",
    "replug_reader": "Plug the serial adapter in again.",
    "unplug_sensors": "Unplug the table's sensor board.",
    "replug_sensors": "Plug the sensor board in again.",
    "unplug_lamps": "Unplug the table's lamp board.",
    "replug_lamps": "Plug the lamp board in again.",
    "unplug_jackpot": "Take the table off the jackpot server's network, but not off the rig's.",
    "replug_jackpot": "Put the table back on the jackpot server's network.",
}


def _ask_the_technician(text: str) -> None:
    print(f"\a{text} Then press Enter.", file=sys.stderr)
    sys.stdin.readline()


class BenchRig(LiveRig):
    """A wired bench.

    It has no hold on the table's file or data, so it runs the scenarios that fit the table as it is.
    """

    name = "bench"
    boot_patience = 180
    stand_ins = "The table's own machine, pins and serial port were driven through jumpers. The reader was simulated."

    def __init__(self, plan: BenchPlan, ask: Callable[[str], None] | None = None) -> None:
        super().__init__()
        self._plan = plan
        self._ask = ask or (_ask_the_technician if sys.stdin.isatty() else None)
        self.address = plan.file.table.address
        self.patience = plan.file.table.patience_seconds
        self.file = plan.settings.file
        self.cannot = frozenset(need for need, name in _COMMAND_FOR.items() if not self._can(name))

    def _can(self, name: str) -> bool:
        boards = self.file.inputs if name == "unplug_sensors" else self.file.outputs
        is_of_a_board = name in ("unplug_sensors", "unplug_lamps")
        has_a_plug = not is_of_a_board or any(isinstance(board, UsbDevice) for board in boards.values())
        by_hand = name in _PROMPTS and has_a_plug and (name != "unplug_jackpot" or self.file.link)
        return bool(getattr(self._plan.file.commands, name) or (self._ask and by_hand))

    def why_not(self, spec: TableSpec) -> str | None:
        sections = spec.sections
        file = self.file
        own = self._plan.settings.rules
        rules = spec.loaded_rules
        pools = TypeAdapter(Pools).validate_python(sections.get("pools", {}))
        wanted = {
            "rules": _unnamed(rules),
            "reader": sections.get("reader", {}).get("driver", "beetek"),
            "deal": DealOrder.model_validate(sections.get("deal", {})),
            "procedures": Procedures.model_validate(sections.get("procedures", {})),
            "pools": with_examples(rules.jackpot, pools),
        }
        own_pools = with_examples(own.jackpot, file.pools)
        has = (_unnamed(own), file.reader.driver, file.deal, file.procedures, own_pools)
        differing = [name for name, its in zip(wanted, has, strict=True) if wanted[name] != its]
        return f"It needs a table with other settings for: {', '.join(differing)}." if differing else None

    def why_not_stand_in_for(self, table: Settings) -> str | None:
        """Why the bench's table is not a test copy of that one, wired in the same way, if it is not."""
        own = self.file
        theirs = table.file
        if own.link or own.sign or (theirs.table.mode == "live" and own.table.data == theirs.table.data):
            return "Its table has a link, a sign or the live data folder. Give it the file from `uth hil copy`."
        alike = {
            "seats": own.table.seats == theirs.table.seats,
            "codes": codes_of(self._plan.settings) == codes_of(table),
            **{
                name: getattr(own, name) == getattr(theirs, name)
                for name in ("currency", "timing", "inputs", "outputs")
            },
        }
        differing = ", ".join(name for name in alike if not alike[name])
        return f"Its table differs in: {differing}. Give it the file from `uth hil copy`." if differing else None

    def versions(self) -> dict[str, str]:
        return super().versions() | {
            "the rig's kernel": platform.release(),
            "the table's machine": self._output("versions") or "unknown",
        }

    def _set_up(self, spec: TableSpec) -> None:
        self._reach(self.address)
        try:
            self.refuse_a_live_table(self.patience)  # Before any pin is driven.
        except TimeoutError:
            raise BrokenRig(f"No table answers at {self.address}. Check the tunnel and the table.") from None
        with _own_hardware():
            self._lines = self._held.enter_context(self._request())
            bits, parity, stops = self._plan.reader.framing
            port = serial.Serial(self._plan.file.rig.reader_port, self._plan.reader.baud, int(bits), parity, int(stops))
            os.set_blocking(self._held.enter_context(port).fileno(), True)
        folder = self._scratch_folder()
        self.reader = self._held.enter_context(closing(reader_for(self._plan.settings, folder / "reader")))
        self._held.enter_context(closing(Splice(self.reader, port.fileno())))
        self.wait_for_start()

    def _request(self) -> Any:
        from gpiod import LineSettings, request_lines
        from gpiod.line import Bias, Direction

        lines: dict[Any, LineSettings | None] = {}
        for each in self._plan.jumpers:
            if isinstance(each.board, Board):
                active_low = not each.board.is_active_high(each.pin)
                lines[each.line] = LineSettings(direction=Direction.OUTPUT, active_low=active_low)
            else:
                active_low = each.board.active == "low"
                dark = Bias.PULL_UP if active_low else Bias.PULL_DOWN
                lines[each.line] = LineSettings(direction=Direction.INPUT, active_low=active_low, bias=dark)
        return request_lines(str(chip_path(self._plan.file.rig.chip)), lines, "uth-rig")

    def _send_levels(self) -> None:
        from gpiod.line import Value

        driven = [each for each in self._plan.jumpers if isinstance(each.board, Board)]
        with _own_hardware():
            self._lines.set_values({each.line: Value(int(each.wired in self.covered)) for each in driven})

    def lit(self) -> set[Lamp]:
        lamps = {each.wired: each.line for each in self._plan.jumpers if isinstance(each.wired, Lamp)}
        with _own_hardware():
            return {lamp for lamp, line in lamps.items() if self._lines.get_value(line).value}

    def _plug(self, part: Part, plugged_in: bool) -> None:
        if part == "journal":
            self._do("free_disk" if plugged_in else "fill_disk")
        else:
            self._do(f"{'replug' if plugged_in else 'unplug'}_{part}")

    def _upset(self, how: Need) -> None:
        """Upsets the daemon, which has ended when a stream that it was serving does."""
        patience = httpx.Timeout(self.patience, read=40)
        try:
            with httpx.stream("GET", f"{self.address}/api/stream", trust_env=False, timeout=patience) as stream:
                frames = stream.raise_for_status().iter_raw()
                self._do(_COMMAND_FOR[how])
                deadline = time.monotonic() + self.boot_patience
                with suppress(httpx.TransportError):
                    if any(time.monotonic() > deadline for _ in frames):
                        raise BrokenRig(f"The table went on running after `{_COMMAND_FOR[how]}`.")
        except httpx.HTTPError as error:
            raise BrokenRig(f"The table could not be watched: {error}. Check the tunnel.") from None

    def jump_clock(self, seconds: int) -> None:
        self._do("jump_clock", f"{seconds:+}")

    def audit(self) -> str | None:
        done = self._run("audit")
        return f"commands.audit exited with {done.returncode}. {done.stdout}" if done and done.returncode else None

    def log(self) -> str:
        return self._output("log")

    def _do(self, name: str, *more: str) -> None:
        if done := self._run(name, *more):
            if done.returncode:
                raise BrokenRig(f"commands.{name} exited with {done.returncode}: {done.stdout}")
        elif self._ask and name in _PROMPTS:
            self._ask(_PROMPTS[name])
        else:
            raise BrokenRig(f"The rig file has no commands.{name}. Add it.")

    def _output(self, name: str) -> str:
        return done.stdout.strip() if (done := self._run(name)) else ""

    def _run(self, name: str, *more: str) -> subprocess.CompletedProcess[str] | None:
        if not (command := getattr(self._plan.file.commands, name)):
            return None
        try:
            return subprocess.run(
                [*command, *more],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
                timeout=self.boot_patience,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise BrokenRig(f"commands.{name} failed: {error}") from None


def _unnamed(rules: Rules) -> Rules:
    return rules.model_copy(update={"name": ""})


@contextmanager
def _own_hardware() -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise BrokenRig("gpiod 2 is not installed. Install the gpiod extra.") from None
    except (OSError, ValueError, DeviceError) as error:
        raise BrokenRig(f"The rig's own pins or serial port failed: {error}") from None
