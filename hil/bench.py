"""A bench is a table that can be driven: its devices at the wire, and its screen."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from controller.game.events import Command
from controller.game.terms import MAX_SEATS, Person, Role, Spot, Wager
from controller.game.view import View
from controller.jackpot.schema import LEDGER
from controller.journal.schema import JOURNAL
from controller.staff.roster import STAFF, Roster
from controller.table.wiring import NEXT, Input

Part = Literal["shoe", "sensors", "lamps", "jackpot", "journal"]

SENSORS, LAMPS = "Sensors", "Lamps"
_INPUTS: list[Input] = [NEXT, *(Spot(seat, wager) for seat in range(1, MAX_SEATS + 1) for wager in Wager)]
PIN_OF = {wired: pin for pin, wired in enumerate(_INPUTS)}


def pins_of(inputs: Iterable[Input]) -> frozenset[int]:
    return frozenset(PIN_OF[each] for each in inputs)


DEALER = Person(id="11", name="Demo dealer", role=Role.DEALER)
RELIEF = Person(id="12", name="Demo relief", role=Role.DEALER)
SUPERVISOR = Person(id="21", name="Demo supervisor", role=Role.SUPERVISOR)
SECOND_SUPERVISOR = Person(id="22", name="Demo pit boss", role=Role.SUPERVISOR)
TECHNICIAN = Person(id="31", name="Demo technician", role=Role.TECHNICIAN)
DEMO_STAFF = (DEALER, RELIEF, SUPERVISOR, SECOND_SUPERVISOR, TECHNICIAN)


def demo_pin(person: Person) -> str:
    return person.id * 2


def hire_demo_staff(roster: Roster) -> None:
    known = {member.person.id for member in roster.members()}
    for person in DEMO_STAFF:
        if person.id not in known:
            roster.add(person, demo_pin(person))


@cache
def demo_staff() -> bytes:
    """Their staff list as a file, made once: hashing PINs is slow."""
    with TemporaryDirectory() as folder:
        with closing((roster := Roster.at(Path(folder))).database):
            hire_demo_staff(roster)
        return (Path(folder) / STAFF.filename).read_bytes()


def simulated_table(wires: Path, data: Path, **changes: Mapping[str, Any]) -> dict[str, Any]:
    """The content of a table file for a bench. `changes` are merged in, section by section."""
    seats = range(1, changes.get("table", {}).get("seats", 6) + 1)
    board = {
        "driver": "simulated",
        "path": str(wires / "sensors"),
        "active": "high",
        "debounce_ms": 0,
        "next": PIN_OF[NEXT],
        "seats": {str(seat): {wager.value: PIN_OF[Spot(seat, wager)] for wager in Wager} for seat in seats},
    }
    lamps = {"driver": "simulated", "path": str(wires / "lamps"), "alert": 0, "jackpot": {str(n): n for n in seats}}
    sections: dict[str, dict[str, Any]] = {
        "table": {"id": "Demo", "mode": "test", "seats": len(seats), "rules": "standard", "data": str(data)},
        "reader": {"driver": "beetek", "port": str(wires / "shoe")},
        "inputs": {SENSORS: board},
        "outputs": {LAMPS: lamps},
        "web": {"port": 0},
        "disk": {"warn_below_mb": 10},
    }
    return {name: {**sections.get(name, {}), **changes.get(name, {})} for name in (*sections, *changes)}


class StoreLocks:
    """Makes a store fail for real: another connection takes its write lock."""

    def __init__(self, data: Path) -> None:
        self._data = data
        self._held: dict[Part, sqlite3.Connection] = {}

    def set_working(self, part: Part, working: bool) -> None:
        if working:
            self._held.pop(part).close()
        else:
            path = self._data / (JOURNAL if part == "journal" else LEDGER).filename
            self._held[part] = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self._held[part].execute("BEGIN IMMEDIATE")

    def close(self) -> None:
        for lock in self._held.values():
            lock.close()


class Bench(ABC):
    data: Path
    """The table's data folder, where that is on this machine."""

    def __init__(self) -> None:
        self.covered: frozenset[Input] = frozenset()
        self.broken: set[Part] = set()

    @property
    @abstractmethod
    def view(self) -> View: ...

    @abstractmethod
    def wait(self, until: Callable[[View], object]) -> None:
        """Raises TimeoutError if the table never gets there."""

    @abstractmethod
    def command(self, command: Command, by: Person, approved_by: Person | None = None, step: int | None = None) -> None:
        """Raises Refused."""

    @abstractmethod
    def draw(self, cards: Iterable[str | None]) -> None: ...

    @abstractmethod
    def send_from_shoe(self, data: bytes) -> None: ...

    @abstractmethod
    def _send_levels(self) -> None: ...

    @abstractmethod
    def _plug(self, part: Part, plugged_in: bool) -> None: ...

    def cover(self, inputs: Iterable[Input]) -> None:
        self.covered = frozenset(inputs)
        self._send_levels()

    def set_working(self, part: Part, working: bool) -> None:
        if working == (part in self.broken):
            self.broken ^= {part}
            self._plug(part, working)
