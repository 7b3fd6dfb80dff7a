"""What a rig is: the far end of an unmodified table's wires, and whatever can be done to its machine."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from controller.problem import Problem
from controller.table.settings import TableFile
from controller.table.wiring import Input, Lamp
from drivers.sim.readers import SimulatedScanner, SimulatedShoe
from drivers.sim.shuffler import SimulatedShuffler

Device = Literal["reader", "sensors", "lamps", "jackpot"]
Reader = SimulatedShoe | SimulatedScanner | SimulatedShuffler

READERS: dict[str, type[Reader]] = {"beetek": SimulatedShoe, "codes": SimulatedScanner, "shuffler": SimulatedShuffler}
# Quick enough for many scenarios. Those about timing set their own.
QUICK_TIMING = {"dwell_ms": 40, "hold_off_ms": 0, "brief_lift_ms": 300}


class BrokenRig(Problem):
    """The rig is at fault, and nothing is known about the table."""


class Need(StrEnum):
    """What not every rig can do. Each value completes "This rig cannot …"."""

    UNPLUG_READER = "unplug the reader"
    UNPLUG_SENSORS = "unplug the sensors"
    UNPLUG_LAMPS = "unplug the lamps"
    UNPLUG_JACKPOT = "cut off the jackpot controller"
    KILL = "kill the daemon"
    HANG = "hang the daemon"
    POWER_CUT = "cut the power"
    FULL_DISK = "fill the disk"
    CLOCK_JUMP = "set the clock"


@dataclass(frozen=True)
class TableSpec:
    """The table that a scenario wants: sections to merge into the table file, and any rule file of its own."""

    sections: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    rules: Mapping[str, Any] | None = None


class Rig(ABC):
    """Any method may raise BrokenRig. One that ends the daemon returns once it has ended, and is being started again.

    `address`, `file` and `reader` are set by `set_up`. `patience` is how long the table may take over one step, and
    `boot_patience` over a start. `at_once` is how many of this rig may run side by side.
    """

    name: str
    address: str
    file: TableFile
    reader: Reader
    cannot: frozenset[Need] = frozenset()
    patience: float = 15
    boot_patience: float = 60
    at_once = 1

    def why_not(self, spec: TableSpec) -> str | None:
        """Why this rig cannot be that table, if it cannot."""
        return None

    @abstractmethod
    def versions(self) -> dict[str, str]:
        """Of what the table runs on, for the report."""

    @abstractmethod
    def set_up(self, spec: TableSpec) -> None:
        """Starts a test table with the demo's staff, every device plugged in and every spot empty.

        Its data is new, unless the rig has no hold on that. It may be called again, in any state.
        """

    @abstractmethod
    def cover(self, inputs: frozenset[Input]) -> None:
        """These sensors are covered or pressed, and no others. The levels outlast an unplug and a restart."""

    @abstractmethod
    def lit(self) -> set[Lamp]: ...

    @abstractmethod
    def plug(self, device: Device, plugged_in: bool) -> None:
        """`sensors` is the board that has the Ante, Blind, Play and Trips spots."""

    @abstractmethod
    def upset(self, how: Literal[Need.KILL, Need.HANG, Need.POWER_CUT]) -> None:
        """A hung daemon is left for the watchdog to end."""

    @abstractmethod
    def fill_disk(self, full: bool) -> None:
        """While it is full, the journal's very next write fails."""

    @abstractmethod
    def jump_clock(self, seconds: int) -> None: ...

    @abstractmethod
    def audit(self) -> str | None:
        """What `uth verify` and `uth jackpot audit` find wrong with the table's data, if this rig can run them."""

    @abstractmethod
    def log(self) -> str:
        """The end of the daemon's log."""

    @abstractmethod
    def close(self) -> None:
        """Also after a failed `set_up`, or none."""
