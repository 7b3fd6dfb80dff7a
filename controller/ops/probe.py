"""A table's devices without its game, for the tools that test them."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from controller.game.view.shape import Lamps
from controller.table.devices import devices_of
from controller.table.settings import TableFile
from controller.table.wiring import READER, Input, inputs_of
from drivers import reports
from drivers.alpha_sign import AlphaSign
from drivers.device import DeviceError, watching
from drivers.serial_port import SerialSettings


@dataclass
class Probe:
    """What the devices have said.

    `faults` has None for a device that is online, and no entry for one that has not answered yet.
    """

    file: TableFile
    takes_packets: bool
    lamps: Lamps = field(default_factory=lambda: Lamps([], False))
    faults: dict[str, str | None] = field(default_factory=dict)
    cards: list[str | None] = field(default_factory=list)
    _active: dict[str, set[Input]] = field(default_factory=dict)
    _last_packet: reports.Packet | None = None
    _news: threading.Condition = field(default_factory=threading.Condition)

    @property
    def names(self) -> list[str]:
        return [READER, *self.file.inputs, *self.file.outputs]

    @property
    def active(self) -> set[Input]:
        with self._news:
            return set().union(*self._active.values())

    def wait(self, until: Callable[[], object], seconds: float) -> bool:
        with self._news:
            return bool(self._news.wait_for(until, seconds))

    def wait_for_devices(self, seconds: float = 5) -> dict[str, str | None]:
        self.wait(lambda: len(self.faults) == len(self.names), seconds)
        return {name: self.faults.get(name, "It did not answer. Check its cable.") for name in self.names}

    def hear(self, name: str, report: reports.Report) -> None:
        with self._news:
            match report:
                case reports.Online():
                    self.faults[name] = None
                case reports.Offline():
                    self.faults[name] = report.message
                case reports.Levels():
                    board = self.file.inputs[name]
                    self._active[name] = {wired for wired, pin in inputs_of(board) if board.is_active(pin, report)}
                case reports.CardSeen():
                    self.cards.append(report.card)
                case reports.Packet() if self.takes_packets:
                    self.cards += report.cards if report != self._last_packet else ()
                    self._last_packet = report
                    report.stored.set()
            self._news.notify_all()


@contextmanager
def probing(file: TableFile, takes_packets: bool = False) -> Iterator[Probe]:
    """Watches a table's devices.

    A shuffler's packets are left with it unless asked for: they may belong to a round that is still open.
    """
    probe = Probe(file, takes_packets)
    with watching(devices_of(file, lambda: probe.lamps), probe.hear):
        yield probe


def sign_fault(settings: SerialSettings) -> str | None:
    """Sets the sign up, and leaves it saying that its meter is not current."""
    try:
        with closing(AlphaSign(settings, lambda: None).watch()) as watch:
            next(watch)
    except DeviceError as error:
        return str(error)
    return None
