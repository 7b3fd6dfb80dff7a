"""The rig's end of the guest."""

import base64
import socket
import time
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomli_w

from controller.jackpot.schema import LEDGER
from controller.journal.schema import JOURNAL
from controller.pit.schema import ARCHIVE
from controller.staff.schema import STAFF
from controller.table.settings import TableFile
from controller.table.wiring import Lamp, inputs_of, lamps_of
from controller.validation import checked
from hil.rigs.kernel.guest.data import DATA
from hil.rigs.kernel.host import run
from hil.rigs.kernel.image import lay_out_machine
from hil.rigs.kernel.machine import Machine
from hil.rigs.kernel.systems import DEBIAN_12, System
from hil.rigs.kernel.table import ALERT_LAMP, HEADER, RULE_FILE, TABLE_FILE, table_file
from hil.rigs.live import LiveRig
from hil.rigs.process import audit
from hil.rigs.readers import READERS
from hil.rigs.rig import BrokenRig, Device, Need, Part, TableSpec
from hil.rigs.simulated_table import LAMPS, SENSORS
from hil.rigs.splice import Splice
from hil.staff import demo_staff

_WATCHDOG_PATIENCE = 60
_VERSIONS = """
echo kernel $(uname -r)
dpkg-query --show --showformat='${Package} ${Version}\\n' systemd libusb-1.0-0 libsqlite3-0 python3
cd /opt/uth-table/venv/lib/python3*/site-packages
ls | grep -E '^(uth_table|gpiod|lgpio|rpi_lgpio|rpi_gpio|pyusb|pyserial)-' | sed 's/.dist-info//; s/-/ /; s/_/-/'
"""


class KernelRig(LiveRig):
    # Refusing a call costs an emulated guest so much that frequent ones double the time of a start.
    boot_pause = 2
    _kind_of_machine = Machine

    def __init__(self, system: System = DEBIAN_12) -> None:
        super().__init__()
        self.system = system
        self.name = system.name
        self.patience = 90 * system.slowness
        self.boot_patience = 600 * system.slowness
        self._machine: Machine | None = None
        self._splice: Splice | None = None
        self._plugged_in: set[Device] = set()

    @property
    def guest(self) -> Machine:
        """The guest, which is built and booted when it is first needed."""
        return self._machine or self._boot()

    def versions(self) -> dict[str, str]:
        return super().versions() | self._versions

    def _set_up(self, spec: TableSpec) -> None:
        content = self._table_file(spec)
        file = checked(TableFile, content, None)
        try:
            self._clear()
        except BrokenRig:
            self.close()
            self._clear()
        self.file = file
        self.reader = READERS[file.reader.driver](self._folder / "reader")
        self.guest.put(TABLE_FILE, tomli_w.dumps(content).encode())
        self.guest.put(RULE_FILE, tomli_w.dumps(spec.rules or {}).encode())
        self.guest.put(str(DATA / STAFF.filename), demo_staff())
        self._send_levels()
        for device in ("reader", "sensors", "lamps"):
            self._plug_device(device, True)
        self.guest.shell(f"chown -R uth: {DATA}; chmod -R go= {DATA}; systemctl enable uth-table; sync")
        self.guest.shell("systemctl start --no-block uth-table")
        self._reach(f"http://127.0.0.1:{self._port}")
        self.wait_for_start()

    def _table_file(self, spec: TableSpec) -> dict[str, Any]:
        return table_file(spec, self.system)

    def _send_levels(self) -> None:
        inputs = self.covered
        boards = self.file.inputs
        header = [(pin, wired not in inputs) for wired, pin in inputs_of(boards[HEADER])]
        self.guest.call("set_levels", header, [pin for wired, pin in inputs_of(boards[SENSORS]) if wired in inputs])

    def lit(self) -> set[Lamp]:
        high = zip((ALERT_LAMP, LAMPS), self.guest.call("outputs"), strict=True)
        return {lamp for board, pins in high for lamp, pin in lamps_of(self.file.outputs[board]) if pin in pins}

    def _plug(self, part: Part, plugged_in: bool) -> None:
        if part == "journal":
            if plugged_in:
                self.guest.call("make_room")
            else:
                self.guest.call("fill_disk", JOURNAL.filename)
        else:
            self._plug_device(part, plugged_in)

    def _plug_device(self, device: Device, plugged_in: bool) -> None:
        if plugged_in == (device in self._plugged_in):
            return
        self._plugged_in ^= {device}
        if device == "jackpot":
            self.guest.call("lock", None if plugged_in else LEDGER.filename)
        elif device != "reader":
            self.guest.call("plug", device, plugged_in)
        elif plugged_in:
            self.reader.plug_in()
            self._splice = Splice(self.reader, self.guest.plug_in_adapter())
        else:
            self._cut_splice()
            self.guest.unplug_adapter()

    def _upset(self, how: Need) -> None:
        if how is Need.POWER_CUT:
            self._power_off()
            self._boot()
        elif not self.guest.call("signal_daemon", "SIGKILL" if how is Need.KILL else "SIGSTOP", _WATCHDOG_PATIENCE):
            raise TimeoutError(f"systemd has not ended the daemon after {_WATCHDOG_PATIENCE} s.")

    def jump_clock(self, seconds: int) -> None:
        self.guest.shell(f"date -s '{seconds:+} seconds'")

    def audit(self) -> str | None:
        """Audits a copy on the host, where it is quick. The journal is copied last, so that nothing is ahead of it."""
        with TemporaryDirectory() as copy:
            for store in (ARCHIVE, LEDGER, JOURNAL):
                (Path(copy) / store.filename).write_bytes(base64.b64decode(self.guest.call("copy_of", store.filename)))
            return audit(Path(copy))

    def log(self) -> str:
        return self.guest.shell("journalctl --unit uth-table --lines 40 --output cat") if self._machine else ""

    def close(self) -> None:
        super().close()
        self._power_off()
        self._remove_reader()
        self._plugged_in = set()
        if scratch := self.__dict__.pop("_scratch", None):
            scratch.cleanup()

    @cached_property
    def _scratch(self) -> TemporaryDirectory[str]:
        scratch = TemporaryDirectory(prefix="uth-kernel-")
        lay_out_machine(self.system, Path(scratch.name))
        return scratch

    @property
    def _folder(self) -> Path:
        return Path(self._scratch.name)

    @cached_property
    def _port(self) -> int:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            return int(probe.getsockname()[1])

    @cached_property
    def _versions(self) -> dict[str, str]:
        found = dict(line.split() for line in self.guest.shell(_VERSIONS).splitlines())
        return {**found, "QEMU": run(self.system.qemu, "--version").split()[3]}

    def _boot(self) -> Machine:
        """Boots the guest.

        Whatever was covered and plugged in before a power cut is so again before the table starts.
        """
        machine = self._machine = self._kind_of_machine(self.system, self._folder, self._port)
        machine.wait_for_agent()
        before = self._plugged_in
        self._plugged_in = {"jackpot"}
        if before:
            self._send_levels()
            for device in ("reader", "sensors", "lamps", "jackpot"):
                self._plug_device(device, device in before)
        machine.call("let_the_boot_go_on")
        return machine

    def _clear(self) -> None:
        self.guest.shell("systemctl stop uth-table uth-backup")
        self._plug_device("jackpot", True)
        for device in ("reader", "sensors", "lamps"):
            self._plug_device(device, False)
        self._remove_reader()
        self.guest.shell(f"find {DATA} -mindepth 1 -delete; date -s @{time.time()}")

    def _power_off(self) -> None:
        self._cut_splice()
        if self._machine:
            self._machine.cut_power()
            self._machine = None

    def _cut_splice(self) -> None:
        if self._splice:
            self._splice.close()
            self._splice = None
            self.reader.unplug()

    def _remove_reader(self) -> None:
        if hasattr(self, "reader"):
            self.reader.close()
