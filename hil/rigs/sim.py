"""The `sim` rig: `uth run` in a process of its own, on simulated wires. It needs no privileges."""

import platform
import resource
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from importlib.metadata import version

import tomli_w

from controller.staff.schema import STAFF
from controller.table.settings import settings_from
from controller.table.wiring import Lamp
from drivers.sim.socket_board import SimulatedBoard
from hil.rigs.live import LiveRig
from hil.rigs.process import UthProcess, audit
from hil.rigs.readers import reader_for
from hil.rigs.rig import Need, Part, TableSpec, merged
from hil.rigs.simulated_table import StoreLocks, lay_out, pins_of
from hil.staff import demo_staff


class WiredRig(LiveRig):
    """The wires alone: a pty for the reader, and a socket each for the sensors and the lamps."""

    name = "sim"
    cannot = frozenset({Need.POWER_CUT, Need.CLOCK_JUMP})
    stand_ins = "The daemon ran on the rig's machine. The reader, the sensors and the lamps were simulated."

    def _set_up(self, spec: TableSpec) -> None:
        self.folder = self._scratch_folder()
        self.content = lay_out(spec, self.folder)
        self.settings = settings_from(self.content)
        self.file = self.settings.file
        self.data = self.settings.data
        self.reader = self._held.enter_context(closing(reader_for(self.settings, self.folder / "shoe")))
        self.sensors = SimulatedBoard(self.folder / "sensors")
        self.lamps = SimulatedBoard(self.folder / "lamps")
        self._held.callback(self.sensors.unplug)
        self._held.callback(self.lamps.unplug)
        self._locks = self._held.enter_context(closing(StoreLocks()))

    def lit(self) -> set[Lamp]:
        return {Lamp(pin or None) for pin in self.lamps.driven_high}

    def _send_levels(self) -> None:
        self.sensors.set_high(pins_of(self.covered, self.file))

    def _plug(self, part: Part, plugged_in: bool) -> None:
        if part in ("jackpot", "journal"):
            self._locks.set_working(self.data, part, plugged_in)
        else:
            device = getattr(self, part)
            if plugged_in:
                device.plug_in()
            else:
                device.unplug()


class SimRig(WiredRig):
    """The wires, with a daemon on them. `launcher` is a command to start the daemon through."""

    at_once = 4

    def __init__(self, launcher: Sequence[str] = ()) -> None:
        super().__init__()
        self._launcher = launcher

    def _set_up(self, spec: TableSpec) -> None:
        super()._set_up(spec)
        self.config = self.folder / "table.toml"
        self.process = UthProcess(self.folder, "run", "--config", str(self.config), launcher=self._launcher)
        self._held.enter_context(closing(self.process))
        self.config.write_text(tomli_w.dumps(merged(self.content, {"web": {"port": self.process.port}})), "utf-8")
        if not self.file.link:
            self.data.mkdir(mode=0o700)
            (self.data / STAFF.filename).touch(0o600)
            (self.data / STAFF.filename).write_bytes(demo_staff())
        self._reach(f"http://127.0.0.1:{self.process.port}")
        self.start()
        self.wait_for_start()

    def start(self) -> None:
        self.process.start()
        self.connect()

    def kill(self) -> None:
        self.process.kill()
        self.reader.free_the_port()
        self._wait_until_gone()

    def _upset(self, how: Need) -> None:
        if how is Need.HANG:
            self.process.hang(self.patience)
        self.kill()
        self.process.start()

    def _plug(self, part: Part, plugged_in: bool) -> None:
        """Connects or fails a part.

        The journal fails by a limit on the size of files, at which the kernel refuses every write.
        """
        if part == "journal":
            _, most = resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE)
            resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (most if plugged_in else 0, most))
        else:
            super()._plug(part, plugged_in)

    def audit(self) -> str | None:
        return audit(self.data)

    def log(self) -> str:
        return "".join(self.process.lines[-40:]) if hasattr(self, "process") else ""

    def versions(self) -> dict[str, str]:
        system = {"kernel": platform.release(), "Python": platform.python_version(), "SQLite": sqlite3.sqlite_version}
        return super().versions() | system | {"pyserial": version("pyserial")}
