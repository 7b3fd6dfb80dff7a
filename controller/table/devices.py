"""Turns what drivers report into the game's events."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import structlog

from controller.game import events
from controller.game.cards import Card
from controller.game.refusal import Refused
from controller.game.state import Fault
from controller.game.view.shape import Lamps
from controller.game.wording import Faulted, Phrase, verbatim
from controller.table.counters import Counters, LinkCounter, LinkCounts, SavedCounts
from controller.table.fault_rates import CARDS, DAMAGED_RECORDS, DROPS, Rate
from controller.table.requests import Request
from controller.table.sensors import Line, Sensors
from controller.table.settings import TableFile
from controller.table.wiring import READER, lamps_of, spots_on
from drivers import reports
from drivers.board import LampBoard, LampDriver
from drivers.device import Device

log = structlog.get_logger()

_LIMITS = {
    reports.Offline: (DROPS, Faulted.KEEPS_DROPPING),
    reports.Garbled: (DAMAGED_RECORDS, Faulted.NOISE),
    reports.CardSeen: (CARDS, Faulted.ENDLESS_CARDS),
}


def devices_of(file: TableFile, lamps: Callable[[], Lamps]) -> dict[str, Device]:
    def lit(board: LampBoard) -> list[int]:
        return [pin for lamp, pin in lamps_of(board) if lamp.is_lit(lamps())]

    drivers = {name: LampDriver(board, partial(lit, board)) for name, board in file.outputs.items()}
    return {READER: file.reader, **file.inputs, **drivers}


class _Link:
    """One device, as its driver last reported it."""

    def __init__(self, counter: LinkCounter) -> None:
        self.name = counter.device
        self.counter = counter
        self.offline: Phrase | None = Faulted.CONNECTING()
        self.levels: reports.Levels | None = None
        self.rates: dict[type, Rate] = {kind: Rate(limit) for kind, (limit, _) in _LIMITS.items()}

    @property
    def why_ignored(self) -> Phrase | None:
        return next((why() for kind, (_, why) in _LIMITS.items() if self.rates[kind].is_over), None)

    @property
    def fault(self) -> Phrase | None:
        return self.why_ignored or self.offline

    def note(self, report: reports.Report, at: float, round_number: int) -> None:
        match report:
            case reports.Online():
                self.offline = None
            case reports.Offline():
                if not self.offline:
                    self.counter.drops += 1
                self.offline = verbatim(report.message)
                self.levels = None
            case reports.Levels():
                self.levels = report
            case reports.Garbled() | reports.Retried():
                self.counter.damaged += 1
        if rate := self.rates.get(type(report)):
            rate.count(at, round_number)


class Devices:
    """All of a table's devices. To the game, a device that is ignored is one that is unplugged."""

    def __init__(self, file: TableFile, line: Line, round_number: Callable[[], int], saved: SavedCounts) -> None:
        self._file = file
        self._line = line
        self._round_number = round_number
        counts = {name: each.model_dump() for name, each in saved.links.items()}
        names = (READER, *file.inputs, *file.outputs)
        self._links = {name: _Link(LinkCounter(name, **counts.get(name, {}))) for name in names}
        self._sensors = Sensors(file, line, round_number, saved.sensors)
        self._stored_packet: reports.Packet | None = None
        self.release_misreads()

    @property
    def names(self) -> list[str]:
        return list(self._links)

    @property
    def counters(self) -> Counters:
        links = [replace(link.counter, fault=str(link.fault) if link.fault else None) for link in self._links.values()]
        return Counters(self._sensors.reports, links)

    @property
    def public_counts(self) -> SavedCounts:
        """The counts that may be shown at any time, with the misreads as they were last released."""
        counters = {name: link.counter for name, link in self._links.items()}
        links = {
            name: LinkCounts(drops=each.drops, damaged=each.damaged, cards=each.cards, misreads=self._released[name])
            for name, each in counters.items()
        }
        return SavedCounts(sensors=self._sensors.counts, links=links)

    def release_misreads(self) -> None:
        """Brings the public count of misreads up to date.

        Call it only while no card is in play: a worn one would give itself away.
        """
        self._released = {name: link.counter.misreads for name, link in self._links.items()}

    @property
    def deadline(self) -> float | None:
        """When something that is ignored will have been quiet for long enough."""
        rates = [rate for link in self._links.values() for rate in link.rates.values()]
        times = [rate.quiet_at for rate in rates if rate.quiet_at is not None]
        return min(times + self._sensors.deadlines, default=None)

    def take_back_the_quiet(self, now: float) -> None:
        self._sensors.take_back_the_quiet(now)
        for link in self._links.values():
            if [rate for rate in link.rates.values() if rate.end_if_quiet(now)]:
                self._tell(link, now)

    def tell_everything(self, now: float) -> None:
        """Tells the game how every device stands, when it has just started or has missed events."""
        for link in self._links.values():
            if not link.fault:
                self._lose(link.name, Faulted.CONNECTING(), now)
            self._tell(link, now)
        self._sensors.tell_of_the_ignored()

    def report(self, name: str, report: reports.Report, at: float) -> None:
        link = self._links[name]
        was_ignored = link.why_ignored
        link.note(report, at, self._round_number())
        if not (why := link.why_ignored):
            self._pass_on(link, report, at)
        elif not was_ignored:
            log.warning("device_ignored", device=name, cause=why.in_english)
            self._tell(link, at)

    def _pass_on(self, link: _Link, report: reports.Report, at: float) -> None:
        match report:
            case reports.Online():
                log.info("device_online", device=link.name)
                self._line.add(events.DeviceBack(device=link.name))
            case reports.Offline():
                log.warning("device_offline", device=link.name, cause=report.message)
                self._tell(link, at)
            case reports.Levels():
                self._sensors.sense(link.name, report, at)
            case reports.CardSeen():
                link.counter.note_cards([report.card])
                self._line.add(events.CardRead(card=_as_card(report.card)))
            case reports.Packet():
                self._take_packet(report, link.counter)
            case reports.Garbled():
                self._line.add(events.ReaderGarbled())

    def _take_packet(self, packet: reports.Packet, counter: LinkCounter) -> None:
        """Queues a shuffler's packet, and answers once it is stored.

        One that is already stored is only answered: a shuffler that cannot hear would send it for ever.
        """

        def acknowledge(refusal: Refused | None) -> None:
            if refusal is None:
                counter.note_cards(packet.cards if packet != self._stored_packet else ())
                self._stored_packet = packet
                packet.stored.set()

        if packet == self._stored_packet:
            acknowledge(None)
        else:
            self._line.add(Request(_as_event(packet), by=None, answer=acknowledge))

    def _tell(self, link: _Link, at: float) -> None:
        if link.fault:
            self._lose(link.name, link.fault, at)
        else:
            self._line.add(events.DeviceBack(device=link.name))
            self._sensors.sense(link.name, link.levels, at)

    def _lose(self, name: str, message: Phrase, at: float) -> None:
        board = self._file.inputs.get(name)
        fault = Fault(kind="sensors" if board else "reader" if name == READER else "lamps", message=message)
        self._sensors.sense(name, None, at)
        self._line.add(events.DeviceLost(device=name, fault=fault, spots=spots_on(board) if board else ()))


def _as_card(face: str | None) -> Card | None:
    return Card(face) if face else None


def _as_event(packet: reports.Packet) -> events.PacketRead:
    return events.PacketRead(
        session=packet.session,
        number=packet.number,
        cards=tuple(map(_as_card, packet.cards)),
        deck_count=packet.deck_count,
        mishap=packet.mishap,
    )
