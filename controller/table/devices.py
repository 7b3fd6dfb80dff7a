"""Turns what drivers report into the game's events."""

from collections.abc import Mapping

import structlog

from controller.game import events
from controller.game.cards import Card
from controller.game.state import Fault
from controller.table.requests import Request
from controller.table.settings import TableFile
from controller.table.timeline import Timeline
from controller.table.wiring import NEXT, READER, inputs_of, spots_on
from drivers import reports
from drivers.device import Device

log = structlog.get_logger()

Line = Timeline[events.Observation | Request]
_CONNECTING = reports.Offline("Connecting.")


def devices_of(file: TableFile) -> Mapping[str, Device]:
    return {READER: file.reader, **file.inputs}


class Devices:
    def __init__(self, file: TableFile, line: Line) -> None:
        self._file, self._line = file, line
        self._offline: dict[str, reports.Offline] = dict.fromkeys(devices_of(file), _CONNECTING)
        self._levels: dict[str, reports.Levels] = {}

    def tell_everything(self, now: float) -> None:
        """For a game that has just started, or has missed events."""
        for name in self._file.inputs:
            self._line.add(self._lost(name, _CONNECTING))
            self._sense(name, None, now)
            if name not in self._offline:
                self._line.add(events.DeviceBack(device=name))
                self._sense(name, self._levels.get(name), now)
        for name, offline in self._offline.items():
            self._line.add(self._lost(name, offline))

    def report(self, name: str, report: reports.Report, at: float) -> None:
        match report:
            case reports.Online():
                log.info("device_online", device=name)
                self._offline.pop(name, None)
                self._line.add(events.DeviceBack(device=name))
            case reports.Offline():
                log.warning("device_offline", device=name, cause=report.message)
                self._offline[name] = report
                self._levels.pop(name, None)
                self._sense(name, None, at)
                self._line.add(self._lost(name, report))
            case reports.Levels():
                self._levels[name] = report
                self._sense(name, report, at)
            case reports.CardSeen():
                self._line.add(events.CardRead(card=Card(report.card) if report.card else None))
            case reports.Garbled():
                self._line.add(events.ReaderGarbled())

    def _lost(self, name: str, offline: reports.Offline) -> events.DeviceLost:
        board = self._file.inputs.get(name)
        fault = Fault(kind="sensors" if board else "reader", message=offline.message)
        return events.DeviceLost(device=name, fault=fault, spots=spots_on(board) if board else ())

    def _sense(self, name: str, levels: reports.Levels | None, at: float) -> None:
        if board := self._file.inputs.get(name):
            for wired, pin in inputs_of(board):
                dwell_ms = max(board.debounce_ms, 0 if wired == NEXT else self._file.timing.dwell_ms)
                self._line.sense(wired, board.is_active(pin, levels) if levels else None, at, dwell_ms / 1000)
