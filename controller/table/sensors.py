"""Turns the levels of a board's pins into changes of its sensors, and ignores a sensor that will not keep still."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import structlog

from controller.game import events
from controller.game.state import Fault
from controller.game.terms import Spot
from controller.game.wording import Faulted
from controller.table.counters import SensorCounter, SensorCounts, SensorReport
from controller.table.fault_rates import CHANGES, Rate
from controller.table.requests import Request
from controller.table.settings import TableFile
from controller.table.timeline import Timeline
from controller.table.wiring import NEXT, Input, inputs_of
from drivers.reports import Levels

_SECONDS_BETWEEN_OPENINGS = 2

log = structlog.get_logger()

Line = Timeline[events.Observation | Request]


@dataclass(frozen=True)
class _Sensor:
    input: Input
    name: str
    board: str
    pin: int
    dwell: float
    counter: SensorCounter
    rate: Rate


class Sensors:
    def __init__(
        self, file: TableFile, line: Line, round_number: Callable[[], int], saved: Mapping[str, SensorCounts]
    ) -> None:
        self._file = file
        self._line = line
        self._round_number = round_number
        self._sensors = list(self._wired(saved))
        self._door_was_open = False
        self._door_opened_at = -math.inf

    @property
    def reports(self) -> list[SensorReport]:
        return [
            SensorReport(
                each.name, each.counter.active, each.counter.changes, each.counter.verdict(self._round_number())
            )
            for each in self._sensors
        ]

    @property
    def counts(self) -> dict[str, SensorCounts]:
        return {
            each.name: SensorCounts(
                changes=each.counter.changes, last_change_in_round=each.counter.last_change_in_round
            )
            for each in self._sensors
        }

    @property
    def deadlines(self) -> list[float]:
        return [each.rate.quiet_at for each in self._sensors if each.rate.quiet_at is not None]

    def sense(self, board: str, levels: Levels | None, at: float) -> None:
        """Takes a board's levels. None says that the board is gone."""
        for sensor in (each for each in self._sensors if each.board == board):
            active = self._file.inputs[board].is_active(sensor.pin, levels) if levels else None
            self._count(sensor, active, at)
            self._pass_on(sensor, at)
        if levels and (door := self._file.inputs[board].door) is not None:
            self._sense_the_door(not self._file.inputs[board].is_active(door, levels), at)

    def _sense_the_door(self, is_open: bool, at: float) -> None:
        """Reports each opening of the cabinet, however short. A switch that bounces or rattles makes one."""
        if is_open and not self._door_was_open:
            if at - self._door_opened_at > _SECONDS_BETWEEN_OPENINGS:
                self._line.add(events.DoorOpened())
            self._door_opened_at = at
        self._door_was_open = is_open

    def tell_of_the_ignored(self) -> None:
        for sensor in self._sensors:
            if sensor.rate.is_over:
                self._line.add(_loss_of(sensor))

    def take_back_the_quiet(self, now: float) -> None:
        for sensor in self._sensors:
            if sensor.rate.end_if_quiet(now):
                self._line.add(events.DeviceBack(device=sensor.name))
                self._pass_on(sensor, now)

    def _wired(self, saved: Mapping[str, SensorCounts]) -> Iterator[_Sensor]:
        for name, board in self._file.inputs.items():
            for wired, pin in inputs_of(board):
                dwell_ms = max(board.debounce_ms, 0 if wired == NEXT else self._file.timing.dwell_ms)
                counts = saved.get(str(wired))
                counter = SensorCounter(**counts.model_dump()) if counts else SensorCounter(self._round_number())
                yield _Sensor(wired, str(wired), name, pin, dwell_ms / 1000, counter, Rate(CHANGES))

    def _count(self, sensor: _Sensor, active: bool | None, at: float) -> None:
        counter = sensor.counter
        rate = sensor.rate
        changes = counter.changes
        had_chattered = counter.has_chattered
        was_ignored = rate.is_over
        counter.note(active, at, self._round_number())
        if counter.changes != changes:
            rate.count(at, self._round_number())
        if rate.is_over and not was_ignored:
            counter.has_chattered = True
            self._line.add(_loss_of(sensor))
        if counter.has_chattered and not had_chattered:
            log.warning("sensor_chattering", device=sensor.board, sensor=sensor.name)

    def _pass_on(self, sensor: _Sensor, at: float) -> None:
        self._line.sense(sensor.input, None if sensor.rate.is_over else sensor.counter.active, at, sensor.dwell)


def _loss_of(sensor: _Sensor) -> events.DeviceLost:
    spots = (sensor.input,) if isinstance(sensor.input, Spot) else ()
    message = Faulted.SPOT_CHATTERS(seat=spots[0].seat, wager=spots[0].wager) if spots else Faulted.NEXT_CHATTERS()
    return events.DeviceLost(device=sensor.name, fault=Fault(kind="sensors", message=message), spots=spots)
