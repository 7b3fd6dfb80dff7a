"""What a process takes of its machine, and what an open table takes while nothing happens at it."""

import shutil
import subprocess
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from importlib.metadata import distributions
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from controller.game.terms import Wager
from drivers.sim.pi_registers import PiRegisters
from hil.crew import Crew
from hil.rigs.rig import TableSpec
from hil.rigs.sim import SimRig
from hil.rigs.simulated_table import SENSORS

_WAGERS = (Wager.ANTE, Wager.BLIND, Wager.PLAY, Wager.JACKPOT)


@dataclass(frozen=True)
class Usage:
    share_of_a_core: float
    bytes_written: int


def can_poll_gpio() -> bool:
    """Whether RPi.GPIO can be measured here.

    It is given a file for its registers, in a mount namespace of its own, so no real pin is touched.
    """
    if not (any(distributions(name="RPi.GPIO")) and shutil.which("unshare")):
        return False
    return not subprocess.run(["unshare", "--map-root-user", "--mount", "true"], capture_output=True).returncode


def idle_usage(seconds: float, polls_gpio: bool) -> Usage:
    with ExitStack() as stack:
        registers = PiRegisters(Path(stack.enter_context(TemporaryDirectory(prefix="uth-"))))
        rig = stack.enter_context(closing(SimRig(registers.launcher if polls_gpio else ())))
        rig.set_up(_on_the_header() if polls_gpio else TableSpec())
        Crew(rig).open()
        time.sleep(2)  # For the pit to hear of it.
        return usage_over(rig.process.pid, seconds)


def _on_the_header() -> TableSpec:
    pins = count(2)
    seats = {str(seat): {str(wager): next(pins) for wager in _WAGERS} for seat in range(1, 7)}
    return TableSpec(
        {"inputs": {SENSORS: {"driver": "rpi-gpio", "active": "high", "next": next(pins), "seats": seats}}}
    )


def _counter(pid: int, file: str, name: str) -> int:
    lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{name}:"))


def resident_bytes(pid: int) -> int:
    return 1024 * _counter(pid, "status", "VmRSS")


def _processor_seconds(pid: int) -> float:
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def usage_over(pid: int, seconds: float) -> Usage:
    worked = _processor_seconds(pid)
    written = _counter(pid, "io", "write_bytes")
    time.sleep(seconds)
    return Usage((_processor_seconds(pid) - worked) / seconds, _counter(pid, "io", "write_bytes") - written)
