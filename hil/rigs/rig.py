"""A rig is where a table runs: the far end of its wires, its screen, and whatever can be done to its machine."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from controller.game.events import Command
from controller.game.rules import Rules
from controller.game.terms import Person
from controller.game.view import Felt, View
from controller.game.wording import Faulted
from controller.house.rule_file import load_rules, rules_from
from controller.problem import Problem
from controller.table.requests import Screen
from controller.table.settings import Settings, TableFile
from controller.table.wiring import CLOCK, DISK, Input, Lamp

Device = Literal["reader", "sensors", "lamps", "jackpot"]
Part = Device | Literal["journal"]
Sections = Mapping[str, Mapping[str, Any]]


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


def merged(sections: Sections, changes: Sections) -> dict[str, Any]:
    return {name: {**sections.get(name, {}), **changes.get(name, {})} for name in (*sections, *changes)}


@dataclass(frozen=True)
class TableSpec:
    """The table that is wanted: sections to merge into the rig's table file, and any rule file of its own.

    `codes` is a house's code file. A rig that cannot be given one reads the file that the sections name.
    """

    sections: Sections = field(default_factory=dict)
    rules: Mapping[str, Any] | None = None
    codes: Mapping[str, str] | None = None

    @property
    def loaded_rules(self) -> Rules:
        named = self.sections.get("table", {}).get("rules", "standard")
        return rules_from(self.rules) if self.rules else load_rules(named)

    def with_rules_in(self, rule_file: object) -> Sections:
        return merged(self.sections, {"table": {"rules": str(rule_file)}} if self.rules else {})


# Quick enough for many scenarios. Those about timing set their own.
QUICK = TableSpec({"timing": {"dwell_ms": 40, "hold_off_ms": 0, "brief_lift_ms": 300}})


class Rig(ABC):
    """What every rig can do.

    Any method may raise BrokenRig. `shown` is the screens that the table has drawn, and `patience` how long it may take
    over one step. `at_once` is how many of this rig may run side by side. `stand_ins` tells a report's reader what was
    not the table's own.
    """

    name: str
    file: TableFile
    cannot: frozenset[Need] = frozenset()
    patience: float = 15
    at_once = 1
    stand_ins = "The reader, the sensors and the lamps were simulated, and a code reader sent the shipped barcodes."

    def __init__(self) -> None:
        self.covered: frozenset[Input] = frozenset()
        self.broken: set[Part] = set()
        self.shown: deque[Screen] = deque(maxlen=2000)
        self._held = ExitStack()

    def why_not(self, spec: TableSpec) -> str | None:
        """Why this rig cannot be that table, if it cannot."""
        return None

    def why_not_stand_in_for(self, table: Settings) -> str | None:
        """Why this rig might touch that table's data, link or sign, if it might."""
        return None

    def set_up(self, spec: TableSpec) -> None:
        """Starts a test table with every device plugged in and every spot empty. It may be called again, in any state.

        Its data is new, unless the spec names a folder or the rig has no hold on that.
        """
        self._held.close()
        self.covered = frozenset()
        self.broken = set()
        self._set_up(spec)

    def close(self) -> None:
        """Gives up all that the rig holds. It may follow a failed `set_up`, or none."""
        self._held.close()

    @property
    def view(self) -> View:
        return self.screen.view

    def cover(self, inputs: Iterable[Input]) -> None:
        """Covers or presses these sensors, and no others. The levels outlast an unplug and a restart."""
        self.covered = frozenset(inputs)
        self._send_levels()

    def set_working(self, part: Part, working: bool) -> None:
        """Breaks or mends a part.

        `sensors` is the board that has the Ante, Blind and Play spots. A broken journal fails its next write.
        """
        if working == (part in self.broken):
            self.broken ^= {part}
            self._plug(part, working)

    def upset(self, how: Need) -> None:
        """Kills or hangs the daemon, or cuts its power. Returns once it has ended, and is being started again."""
        raise BrokenRig(f"The {self.name} rig cannot {how}.")

    def wait_for_start(self) -> None:
        """Waits until the table has found each device, or found it missing if it is meant to be."""
        self.wait(self._has_found_devices)

    def jump_clock(self, seconds: int) -> None:
        raise BrokenRig(f"The {self.name} rig cannot {Need.CLOCK_JUMP}.")

    def audit(self) -> str | None:
        """What `uth verify` and `uth jackpot audit` find wrong with the table's data, if this rig can tell."""
        return None

    def log(self) -> str:
        """The end of the daemon's log."""
        return ""

    def _scratch_folder(self) -> Path:
        return Path(self._held.enter_context(TemporaryDirectory(prefix="uth-")))

    def _has_found_devices(self, view: View) -> bool:
        faults = [notice.phrase.params for notice in view.notices if notice.kind == "fault"]
        causes = [fault.get("cause") for fault in faults if fault.get("device") not in (DISK, CLOCK)]
        is_lost = any(spot.sensor == "lost" for seat in view.felt.seats for spot in seat.spots.values())
        is_explained = Faulted.CONNECTING() not in causes if self.broken else not causes
        return is_explained and ("sensors" in self.broken or not is_lost)

    @property
    @abstractmethod
    def screen(self) -> Screen: ...

    @property
    @abstractmethod
    def seconds(self) -> float:
        """The time on the table's steady clock."""

    @abstractmethod
    def pass_time(self, seconds: float) -> None: ...

    @abstractmethod
    def wait(self, until: Callable[[View], object]) -> None:
        """Waits for a screen that satisfies `until`. Raises TimeoutError if the table never gets there."""

    @abstractmethod
    def command(self, command: Command, by: Person, approved_by: Person | None = None, step: int | None = None) -> None:
        """Gives the table a command, as a screen would. Raises Refused."""

    @abstractmethod
    def draw(self, cards: Iterable[str | None]) -> None: ...

    @abstractmethod
    def send_from_reader(self, data: bytes) -> None: ...

    @abstractmethod
    def lit(self) -> set[Lamp]: ...

    @abstractmethod
    def closed_round(self, number: int) -> Felt: ...

    @abstractmethod
    def settled_meters(self) -> dict[str, int]:
        """The meters, once the ledger has heard of everything."""

    @abstractmethod
    def versions(self) -> dict[str, str]:
        """The versions of the table and of what it runs on, for the report."""

    @abstractmethod
    def _set_up(self, spec: TableSpec) -> None: ...

    @abstractmethod
    def _send_levels(self) -> None: ...

    @abstractmethod
    def _plug(self, part: Part, plugged_in: bool) -> None: ...
