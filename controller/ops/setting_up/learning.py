"""Finding out which pin each spot and lamp is wired to, with a person at the felt."""

import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from controller.game.terms import Spot
from controller.ops.setting_up.devices import Device
from controller.problem import Problem
from controller.table.wiring import DOOR, NEXT, Lamp, Wired
from drivers import device, reports
from drivers.board import LampDriver

# A hand passes over other spots on its way.
DWELL_SECONDS = 0.4
_ANSWER_SECONDS, _LOOK_SECONDS = 5, 0.02


class Wire(NamedTuple):
    """One pin of one board. `is_active_high` is None where it was not found out, and the driver's default stands."""

    board: str
    pin: int
    is_active_high: bool | None = None


Wires = dict[Wired, Wire]


def in_order(wanted: list[Any], boards: Mapping[str, Device]) -> Wires:
    """Gives each the next pin, and goes on to the next board when one is full."""
    wires = [Wire(name, pin) for name, board in boards.items() for pin in board.pins]
    if len(wires) < len(wanted):
        raise Problem(f"There are {len(wires)} pins, and {wanted[len(wires)]} is left without one. Add a board.")
    return dict(zip(wanted, wires, strict=False))


@dataclass
class Boards:
    """What each of several boards has last said. `faults` has None for one that is online."""

    faults: dict[str, str | None] = field(default_factory=dict)
    high: dict[str, frozenset[int]] = field(default_factory=dict)

    def hear(self, name: str, report: reports.Report) -> None:
        if isinstance(report, reports.Levels):
            self.high[name] = report.high
        elif isinstance(report, reports.Online | reports.Offline):
            self.faults[name] = report.message if isinstance(report, reports.Offline) else None

    def wait_for(self, names: list[str], has_answered: Callable[[str], bool]) -> None:
        """Waits for those boards. Raises a Problem unless every one of them answers."""
        deadline = time.monotonic() + _ANSWER_SECONDS
        while silent := [name for name in names if not has_answered(name)]:
            if time.monotonic() > deadline:
                raise Problem(f"{silent[0]}: {self.faults.get(silent[0]) or 'It does not answer. Check its cable.'}")
            time.sleep(_LOOK_SECONDS)


class SensorFinder:
    """Takes the levels of an empty felt, and then tells which one pin has left its level."""

    def __init__(self, devices: Mapping[str, Device], boards: Boards) -> None:
        boards.wait_for(list(devices), lambda name: name in boards.high)
        self._boards = boards
        self._empty = dict(boards.high)
        self._free = {(name, pin) for name, each in devices.items() for pin in each.pins}

    def next_change(self, patience: float) -> Wire | None:
        """The next pin to leave its level. A pin that has been found is ignored from then on, so its chip may stay."""
        deadline = time.monotonic() + patience
        last = self._changed()
        since = time.monotonic()
        while (now := time.monotonic()) < deadline:
            if (changed := self._changed()) != last:
                last = changed
                since = now
            if len(changed) == 1 and now - since >= DWELL_SECONDS:
                name, pin = changed[0]
                self._free.remove((name, pin))
                return Wire(name, pin, is_active_high=pin not in self._empty[name])
            time.sleep(_LOOK_SECONDS)
        return None

    @property
    def why_none(self) -> str:
        if faults := [f"{name}: {fault}" for name, fault in self._boards.faults.items() if fault]:
            return faults[0]
        if len(changed := self._changed()) > 1:
            return f"Several sensors changed: {', '.join(f'pin {pin} of {name}' for name, pin in changed)}."
        return "Nothing was sensed."

    def _changed(self) -> list[tuple[str, int]]:
        high = self._boards.high
        return sorted((name, pin) for name, pin in self._free if (pin in high[name]) != (pin in self._empty[name]))


@contextmanager
def finding_sensors(devices: Mapping[str, Device]) -> Iterator[SensorFinder]:
    boards = Boards()
    with device.watching({name: each.sensors(each.pins) for name, each in devices.items()}, boards.hear):
        yield SensorFinder(devices, boards)


def each_lamp_lit(name: str, board: Device) -> Generator[Wire, None, None]:
    """Lights each of a board's outputs in turn, and keeps it lit until the next is asked for."""
    boards = Boards()
    lit = list[int]()
    with device.watching({name: LampDriver(board.lamps(board.pins), lambda: lit)}, boards.hear):
        boards.wait_for([name], lambda _: boards.faults.get(name, "") is None)
        for pin in board.pins:
            lit = [pin]
            yield Wire(name, pin)


def section_of(name: str, board: Device, wires: Wires) -> dict[str, Any]:
    """The keys of one board's section. It is empty if nothing is wired to that board."""
    own = {wired: wire for wired, wire in wires.items() if wire.board == name}
    keys = board.as_toml | _polarity(list(own.values()))
    for wired, wire in own.items():
        match wired:
            case Spot(seat, wager):
                keys.setdefault(f"seats.{seat}", {})[str(wager)] = wire.pin
            case Lamp(None):
                keys["alert"] = wire.pin
            case Lamp(seat):
                keys.setdefault("jackpot", {})[str(seat)] = wire.pin
            case _:
                keys[{NEXT: "next", DOOR: "door"}[wired]] = wire.pin
    return keys if own else {}


def _polarity(wires: list[Wire]) -> dict[str, Any]:
    if not (votes := Counter(wire.is_active_high for wire in wires if wire.is_active_high is not None)):
        return {}
    is_high = votes[True] >= votes[False]
    inverted = sorted(wire.pin for wire in wires if wire.is_active_high != is_high)
    return {"active": "high" if is_high else "low"} | ({"invert": inverted} if inverted else {})
