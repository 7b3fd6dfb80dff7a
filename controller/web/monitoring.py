"""The health route and Prometheus metrics. Neither depends on a card."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from fastapi import APIRouter, Depends, Response
from starlette.responses import JSONResponse

from controller.game.play.holds import Hold
from controller.game.round.phases import Phase
from controller.house.fingerprints import release_version, software_fingerprint
from controller.pit import now
from controller.pit.pit import Host, Pit
from controller.pit.tables import TableNow
from controller.protocol.jackpot import MeterBoard
from controller.protocol.pit import SECOND_PLACE, Upkeep
from controller.server.jackpot_endpoint import Suspended
from controller.server.jackpot_server import JackpotServer
from controller.sign import SIGN
from controller.storage.database import StoreFailure
from controller.storage.disk import free_bytes
from controller.table.counters import SavedCounts
from controller.table.daemon import Daemon
from controller.table.wiring import READER
from controller.upkeep.stores import StaffCheck
from controller.web.guard import require_privacy

_GAUGES = {
    "uth_info": "The release, and the fingerprint of its files.",
    "uth_disk_free_bytes": "Room on the disk that holds the data.",
    "uth_meter_minor_units": "Each jackpot meter.",
    "uth_ledger_up": "Whether the ledger can be reached.",
    "uth_journal_up": "Whether the table can store events.",
    "uth_pit_up": "Whether the table can file with the pit.",
    "uth_unsent_messages": "Jackpot messages that have no receipt yet.",
    "uth_table_up": "Whether the table is running and heard from.",
    "uth_table_silent": "Whether the table went unheard without being switched off.",
    "uth_table_info": "The table's release.",
    "uth_table_disk_free_bytes": "Room on the table's disk.",
    "uth_clock_skew_seconds": "How far the table's clock is ahead of the server's, or 0 within three seconds.",
    "uth_rules_approved": "Whether the table is on the latest version of an approved rule set.",
    "uth_backup_timestamp_seconds": "When the last good backup was made.",
    "uth_backup_copied_timestamp_seconds": "When the last backup that left its machine was made.",
    "uth_second_place_current": "Whether the machine's second place has all that it should, or it needs none.",
    "uth_check_timestamp_seconds": "When the daily check last ended.",
    "uth_check_clean": "Whether it found nothing wrong.",
    "uth_certificate_expiry_timestamp_seconds": "When the first of the machine's certificates expires.",
    "uth_round": "The number of the round in play. Its rate is the table's pace.",
    "uth_phase": "1 for the phase that the table is in.",
    "uth_held": "Whether the round is on hold.",
    "uth_occupied_seats": "Seats with an Ante.",
    "uth_device_up": "Whether the device works.",
    "uth_unacknowledged": "Items on the console that nobody has acknowledged.",
}
_COUNTERS = {
    "uth_sensor_changes": "Times that the sensor has changed, bounces included.",
    "uth_device_drops": "Times that the device has gone offline.",
    "uth_reader_damaged": "Records from the reader that were damaged.",
    "uth_reader_cards": "Cards that have passed the reader.",
    "uth_reader_misreads": "Cards that could not be read. Those in play are counted when their round is over.",
}

Sample = tuple[str, dict[str, str], float]


@dataclass
class Health:
    """How a program stands. With a failure it cannot do its job. With a problem it can, and somebody should look."""

    failures: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def table_monitoring(daemon: Daemon) -> APIRouter:
    async def health() -> Health:
        concerns = daemon.pit_uplink.status().concerns
        trouble = daemon.pit_uplink.trouble
        failures = [f"{each.text}. {each.detail}" for each in concerns if each.name == Hold.JOURNAL]
        problems = [f"{each.name}: {each.detail}" for each in concerns if each.kind == "fault"]
        problems += daemon.checkup.differences
        return Health(failures, problems + ([f"The pit console: {trouble}"] if trouble else []))

    async def samples() -> list[Sample]:
        table = TableNow(daemon.settings.file.table.id, "running", status=daemon.pit_uplink.status())
        return [
            *_common(daemon.settings.data, daemon.boards.latest),
            *_of_a_table(table),
            *_of_devices(table.id, daemon.table.devices.public_counts),
            ("uth_pit_up", {}, not daemon.pit_uplink.trouble),
            *([("uth_unsent_messages", {}, unsent)] if (unsent := daemon.unsent_messages) is not None else []),
        ]

    return _router(health, samples)


def server_monitoring(service: JackpotServer, pit: Pit) -> APIRouter:
    folder = pit.site.folder
    checkup = service.checkup
    staff = StaffCheck(folder) if folder else None

    async def health() -> Health:
        damage = dict.fromkeys(checkup.damage + (await asyncio.to_thread(staff.damage) if staff else []))
        faults = service.upkeep.warnings | {SIGN: service.sign.fault}
        problems = [*damage, *checkup.differences, *(f"{name}: {fault}" for name, fault in faults.items() if fault)]
        if isinstance(trouble := service.trouble, Suspended):
            return Health([], [str(trouble), *problems])
        return Health([f"The ledger is out of reach. {trouble}"] if trouble else [], problems)

    async def samples() -> list[Sample]:
        found = [*_common(folder, service.boards.latest), *_of_upkeep({}, service.upkeep)]
        try:
            look = partial(now.look, pit, datetime.now(UTC), Host(checkup.latest, server=service.upkeep))
            standing = await asyncio.to_thread(service.unless_out_of_reach, look)
        except StoreFailure:
            return found
        found.append(("uth_unacknowledged", {}, sum(not item.acknowledged for item in standing.items)))
        return found + [sample for table in standing.tables for sample in _of_a_table(table)]

    return _router(health, samples)


def _common(folder: Path | None, board: MeterBoard | None) -> Iterator[Sample]:
    yield "uth_info", {"version": release_version(), "fingerprint": software_fingerprint()}, 1
    yield "uth_ledger_up", {}, bool(board)
    if folder:
        yield "uth_disk_free_bytes", {}, free_bytes(folder)
    if board and board.terms.stake:
        yield from (("uth_meter_minor_units", {"pool": str(pool)}, amount) for pool, amount in board.meters.items())


def _of_a_table(table: TableNow) -> Iterator[Sample]:
    named = {"table": table.id}
    yield "uth_table_up", named, table.state == "running"
    yield "uth_table_silent", named, table.state == "silent"
    if (status := table.status) and table.state == "running":
        yield "uth_round", named, status.round
        yield "uth_journal_up", named, not any(each.name == Hold.JOURNAL for each in status.concerns)
        yield "uth_held", named, any(each.kind == "hold" for each in status.concerns)
        yield "uth_occupied_seats", named, len(status.occupied)
        yield from (("uth_phase", named | {"phase": phase}, phase is status.phase) for phase in Phase)
        yield from (("uth_device_up", named | {"device": name}, works) for name, works in status.devices.items())
        yield "uth_clock_skew_seconds", named, table.skew or 0
        if table.approval:
            yield "uth_rules_approved", named, table.approval == "approved"
        if status.upkeep:
            yield "uth_table_info", named | {"version": status.upkeep.version}, 1
            yield from _of_upkeep(named, status.upkeep)


def _of_upkeep(named: dict[str, str], upkeep: Upkeep) -> Iterator[Sample]:
    """The samples of a machine's upkeep. A time that has never come is 0, so that it reads as long ago."""
    times = {"backup": upkeep.backed_up_at, "backup_copied": upkeep.copied_at, "check": upkeep.checked_at}
    yield from ((f"uth_{name}_timestamp_seconds", named, at.timestamp() if at else 0) for name, at in times.items())
    yield "uth_second_place_current", named, SECOND_PLACE not in upkeep.warnings
    yield "uth_check_clean", named, upkeep.is_check_clean
    if upkeep.certificate_expires_at:
        yield "uth_certificate_expiry_timestamp_seconds", named, upkeep.certificate_expires_at.timestamp()
    if named and upkeep.free_mb is not None:
        yield "uth_table_disk_free_bytes", named, upkeep.free_mb * 1_000_000


def _of_devices(table: str, counts: SavedCounts) -> Iterator[Sample]:
    named = {"table": table}
    reader = counts.links[READER]
    yield from (("uth_sensor_changes", named | {"sensor": name}, each.changes) for name, each in counts.sensors.items())
    yield from (("uth_device_drops", named | {"device": name}, each.drops) for name, each in counts.links.items())
    yield "uth_reader_damaged", named, reader.damaged
    yield "uth_reader_cards", named, reader.cards
    yield "uth_reader_misreads", named, reader.misreads


def _router(health: Callable[[], Awaitable[Health]], samples: Callable[[], Awaitable[list[Sample]]]) -> APIRouter:
    router = APIRouter()

    @router.get("/health")
    async def health_route() -> Response:
        found = await health()
        status = "failing" if found.failures else "degraded" if found.problems else "ok"
        body = {"status": status, "problems": found.failures + found.problems}
        return JSONResponse(body, 503 if found.failures else 200)

    @router.get("/metrics", dependencies=[Depends(require_privacy)])
    async def metrics_route() -> Response:
        # Loaded here, since most tables are never scraped.
        from prometheus_client import Metric, generate_latest

        families = {name: Metric(name, meaning, "gauge") for name, meaning in _GAUGES.items()}
        families |= {name: Metric(name, meaning, "counter") for name, meaning in _COUNTERS.items()}
        for name, labels, value in await samples():
            families[name].add_sample(f"{name}_total" if name in _COUNTERS else name, labels, float(value))
        collector = SimpleNamespace(collect=lambda: [family for family in families.values() if family.samples])
        return Response(generate_latest(cast(Any, collector)), media_type="text/plain; version=0.0.4")

    return router
