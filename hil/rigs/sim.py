"""The `sim` rig: `uth run` in a process of its own, on simulated wires. It needs no privileges."""

import platform
import resource
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from importlib.metadata import version
from os import environ
from pathlib import Path
from tempfile import TemporaryDirectory

import tomli_w

from controller.staff.roster import STAFF
from controller.table.settings import load_table_file
from controller.table.wiring import Input, Lamp
from hil.bench import demo_staff, pins_of, simulated_table
from hil.rigs.rig import QUICK_TIMING, BrokenRig, Device, Need, Rig, TableSpec
from hil.wire_bench import Wires

UTH = (sys.executable, "-P", "-c", "from controller.cli.main import main; main()")
WATCHDOG_SECONDS = 3


class SimRig(Rig):
    """`environment` is added to the daemon's. The rig stands in for systemd, and hears its watchdog."""

    name = "sim"
    cannot = frozenset({Need.POWER_CUT, Need.CLOCK_JUMP})
    at_once = 4

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self._environment = {**environ, **(environment or {})}
        self._furniture = ExitStack()
        self._lines: deque[str] = deque(maxlen=40)

    def versions(self) -> dict[str, str]:
        system = {"kernel": platform.release(), "Python": platform.python_version(), "SQLite": sqlite3.sqlite_version}
        return system | {"pyserial": version("pyserial")}

    def set_up(self, spec: TableSpec) -> None:
        self.close()
        folder = Path(self._furniture.enter_context(TemporaryDirectory(prefix="uth-")))
        self.data, self.config = folder / "data", folder / "table.toml"
        self.data.mkdir(mode=0o700)
        (self.data / STAFF.filename).write_bytes(demo_staff())
        # Held for as long as the rig is, so that no other program takes the port between two starts.
        reserved = self._furniture.enter_context(socket.socket())
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{(port := reserved.getsockname()[1])}"
        sections = {**spec.sections, "web": {"port": port}}
        sections["timing"] = {**QUICK_TIMING, **sections.get("timing", {})}
        if spec.rules:
            (folder / "rules.toml").write_text(tomli_w.dumps(spec.rules), "utf-8")
            sections["table"] = {**sections.get("table", {}), "rules": "rules.toml"}
        self.config.write_text(tomli_w.dumps(simulated_table(folder, self.data, **sections)), "utf-8")
        self.file = load_table_file(self.config)
        self._wires = self._furniture.enter_context(closing(Wires(folder, self.data, self.file.reader.driver)))
        self.reader = self._wires.shoe
        self._notices = folder / "notify"
        self._furniture.callback(self.stop, signal.SIGKILL)
        self.start()

    def start(self) -> None:
        self._notices.unlink(missing_ok=True)
        self._systemd = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._systemd.bind(str(self._notices))
        command, environment = [*UTH, "run", "--config", str(self.config)], {"NOTIFY_SOCKET": str(self._notices)}
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=self._environment | environment)
        threading.Thread(target=self._lines.extend, args=[self.process.stderr], daemon=True).start()
        self._systemd.settimeout(0.2)
        for _ in range(round(self.boot_patience / 0.2)):
            with suppress(TimeoutError):
                if self._systemd.recv(64) == b"READY=1":
                    return
            if self.process.poll() is not None:
                break
        raise TimeoutError("The table did not start.")

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        with self._systemd:
            self.process.send_signal(how)
            self.process.wait()

    def cover(self, inputs: frozenset[Input]) -> None:
        self._wires.sensors.set_high(pins_of(inputs))

    def lit(self) -> set[Lamp]:
        return {Lamp(pin or None) for pin in self._wires.lamps.driven_high}

    def plug(self, device: Device, plugged_in: bool) -> None:
        self._wires.plug("shoe" if device == "reader" else device, plugged_in)

    def upset(self, how: Need) -> None:
        if how is Need.HANG:
            self._hang_until_the_watchdog_barks()
        self.stop(signal.SIGKILL)
        self.start()

    def _hang_until_the_watchdog_barks(self) -> None:
        self._systemd.settimeout(self.patience)
        try:
            while self._systemd.recv(64) != b"WATCHDOG=1":
                pass
        except TimeoutError:
            raise TimeoutError("The table does not feed its watchdog, so systemd would kill it while well.") from None
        self.process.send_signal(signal.SIGSTOP)
        self._systemd.settimeout(WATCHDOG_SECONDS)
        with suppress(TimeoutError):
            while True:
                self._systemd.recv(64)

    def fill_disk(self, full: bool) -> None:
        """With no room for a file to reach past its first byte, the kernel refuses every write."""
        _, most = resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (0 if full else most, most))

    def jump_clock(self, seconds: int) -> None:
        raise BrokenRig("The sim rig shares this machine's clock.")

    def audit(self) -> str | None:
        for command in (["verify"], ["jackpot", "audit"]):
            done = subprocess.run([*UTH, *command, "--data", self.data], capture_output=True, text=True)
            if done.returncode:
                return done.stderr or done.stdout
        return None

    def log(self) -> str:
        return "".join(self._lines.copy())

    def close(self) -> None:
        self._furniture.close()
