"""The pit at a glance: what needs a supervisor, and how each table stands. It knows no face-down card."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import get_args

from controller.game.play.holds import Hold
from controller.game.terms import spoken
from controller.house.currency import MoneyFormat
from controller.jackpot import recovery
from controller.jackpot.hit_queries import is_for_the_pit_to_pay, open_hits
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore, reading_ledger
from controller.jackpot.order_log import latest_alerts
from controller.pit import second_signatures, unsettled
from controller.pit.archive import ALERT_KEY, from_micros, to_micros
from controller.pit.items import HitNow, Item, Kind, acknowledgement_of
from controller.pit.pit import SERVER, Checkup, Host, Pit
from controller.pit.schema import ARCHIVE
from controller.pit.tables import TableNow, tables_at
from controller.protocol.jackpot import Winner
from controller.protocol.pit import Concern, Status
from controller.storage.checksum import checksum
from controller.storage.database import Damaged, Sql

_MOST_ALERTS = 500
_ORDER = get_args(Kind)
_LEDGER = "Jackpot ledger"
_RULES = {
    "unapproved": (
        "Nobody has approved this table's rules",
        "They are called {name}. Check them against the felt, and approve them on the Rules page.",
    ),
    "superseded": (
        "This table is still on the earlier {name} rules",
        "Its dealer confirms the new felt between rounds. A table without link.rules needs the new rule file.",
    ),
}


@dataclass(frozen=True)
class CheckupNow:
    at: str
    is_clean: bool
    rounds: int | None


@dataclass(frozen=True)
class Now:
    at: str
    day: date
    shifts: list[str]
    simulated: bool
    money: MoneyFormat
    meters: dict[str, int]
    winners: list[Winner]
    items: list[Item]
    tables: list[TableNow]
    checkup: CheckupNow | None = None


def look(pit: Pit, at: datetime, host: Host) -> Now:
    try:
        with reading_ledger(pit.site) as ledger:
            return _look(pit, at, host, ledger, [])
    except Damaged as damage:
        return _look(pit, at, host, None, [str(damage)])


def _look(pit: Pit, at: datetime, host: Host, ledger: LedgerStore | None, damage: list[str]) -> Now:
    checkup = host.checkup
    with pit.site.reading(ARCHIVE) as sql:
        tables = tables_at(pit, sql, ledger, at, host)
        running = {table.id: table.status for table in tables if table.state == "running"}
        amended = unsettled.open_accounts(sql, ledger) if ledger else []
        hits = list(_hits(pit, ledger, running, unsettled.hits_in(amended))) if ledger else []
        items = [*hits, *_concerns(pit, tables, hits), *_alerts(pit, sql), *_findings(pit, at, damage, checkup)]
        items += [*unsettled.amendments(pit, sql), *_of_the_rules(tables), *_of_the_server(pit, at, host)]
        items += [*_of_the_ledger(pit, sql, ledger), *unsettled.money(pit, ledger, amended)] if ledger else []
        items += second_signatures.of_the_staff(pit)
        for item in items:
            item.acknowledged = acknowledgement_of(pit, sql, item.subject)
    has_meters = ledger and ledger.head.terms.stake and not ledger.history.suspension
    return Now(
        at=pit.local(at),
        day=pit.calendar.day_of(at),
        shifts=list(pit.calendar.shift_starts),
        simulated=bool(ledger and ledger.head.terms.mode == "test"),
        money=(ledger.head.currency if ledger else pit.currency).for_pages,
        meters=ledger.meters if ledger and has_meters else {},
        winners=ledger.head.winners if ledger else [],
        items=sorted(items, key=lambda item: (bool(item.acknowledged) and not item.hit, _ORDER.index(item.kind))),
        tables=tables,
        checkup=CheckupNow(pit.local(checkup.at), checkup.is_clean, checkup.rounds) if checkup else None,
    )


def _findings(pit: Pit, at: datetime, damage: list[str], checkup: Checkup | None) -> Iterator[Item]:
    """The items for damage, and for what the daily audit found.

    A lone table reports the damage that its own check found, as a fault.
    """
    when = pit.local(checkup.at if checkup else at)
    for text in dict.fromkeys(damage + (checkup.damage if checkup and not pit.is_lone else [])):
        yield Item(f"damage/{checksum(text)}", "ledger", _LEDGER, None, when, "Stored data is damaged", text)
    if checkup and (found := checkup.differences):
        detail = f"{' '.join(found[:3])} `uth jackpot audit` lists every difference."
        yield Item(f"audit/{checksum(found)}", "ledger", _LEDGER, None, when, "The daily audit fails", detail)


def _of_the_server(pit: Pit, at: datetime, host: Host) -> Iterator[Item]:
    for subject, text in host.server.warnings.items() if host.server else ():
        # Each gaming day it needs acknowledging again, since it only gets worse.
        name = f"upkeep/{pit.calendar.day_of(at)}/{checksum(text)}"
        yield Item(name, "fault", SERVER, None, pit.local(at), subject, text)


def _of_the_rules(tables: list[TableNow]) -> Iterator[Item]:
    for table in tables:
        if table.state == "running" and table.status and table.heard_at and table.approval in _RULES:
            text, detail = (each.format(name=table.status.rules) for each in _RULES[table.approval])
            subject = f"rules/{table.id}/{table.approval}/{table.status.rules_fingerprint}"
            yield Item(subject, "rules", table.id, None, table.heard_at, text, detail)


def _of_the_ledger(pit: Pit, sql: Sql, ledger: LedgerStore) -> Iterator[Item]:
    yield from second_signatures.of_the_ledger(pit, ledger)
    if suspension := ledger.history.suspension:
        if lacking := recovery.shortfall(ledger, suspension.set_aside):
            subject = f"set back/{ledger.history.epoch}"
            yield Item(subject, "ledger", _LEDGER, None, pit.local(suspension.since), recovery.SET_BACK, lacking)
        for table in suspension.awaited:
            detail = f"{recovery.SUSPENDED} {recovery.remedy_for(suspension)}"
            subject = f"awaited/{table}/{ledger.history.epoch}"
            yield Item(
                subject, "awaited", table, None, pit.local(suspension.since), "The pools wait for this table", detail
            )
    for alert in latest_alerts(ledger):
        subject = f"ledger/{ledger.hash_of(alert.id)}"
        (text, _, detail) = alert.body.partition("\n")
        if not acknowledgement_of(pit, sql, subject):
            yield Item(subject, "ledger", _LEDGER, None, pit.local(datetime.fromisoformat(alert.at)), text, detail)


def _hits(pit: Pit, ledger: LedgerStore, running: dict[str, Status | None], shown_already: set[str]) -> Iterator[Item]:
    """The hits that are owed. A small fixed award is the dealer's to pay, and shows only if it outlives its round."""
    for hit in (hit for hit in open_hits(ledger) if hit.about not in shown_already):
        status = running.get(hit.table)
        on_the_felt = status if status and status.round == hit.round and status.phase == "showdown" else None
        hold = next((each for each in on_the_felt.concerns if each.name == Hold.AWARD), None) if on_the_felt else None
        is_the_pits = is_for_the_pit_to_pay(ledger, hit) and not ledger.history.suspension
        if not (hit.part or hit.signers or hold or is_the_pits or not status):
            continue
        is_in_doubt = hit.needs_confirming or (is_the_pits and hit.awaits_its_table)
        hit_now = HitNow(
            id=hit.id,
            cards=hit.cards,
            amount=hit.amount,
            owed=hit.owed,
            step=on_the_felt.step if on_the_felt and hold else None,
            is_for_the_pit_to_pay=is_the_pits,
            has_slip=hit.has_slip,
            needs_confirming=is_the_pits and hit.needs_confirming,
            can_be_confirmed=is_in_doubt and not ledger.history.suspension,
            uid=hit.uid,
            wins=hold.wins if hold else [],
        )
        standing = (
            _who_checks(hit, hold) if hold else _progress(hit, is_the_pits, ledger.head.currency.format(hit.owed))
        )
        yield Item(
            subject=f"hit/{hit.id}",
            kind="hit",
            table=hit.table,
            round=hit.round,
            at=pit.local(hit.at),
            text=f"{spoken(hit.award)} at seat {hit.seat}",
            detail=" ".join([standing, *hit.remarks]),
            hit=hit_now,
        )


def _who_checks(hit: Hit, hold: Concern) -> str:
    if hit.seat not in hold.signatures:
        return hold.detail
    return "A second supervisor checks the cards." if hold.signatures[hit.seat] else "A supervisor checks the cards."


def _progress(hit: Hit, is_the_pits: bool, owed: str) -> str:
    if is_the_pits and hit.needs_confirming:
        return f"It looks owed {owed}, but this ledger may lack a payment, as after a restore. Check the slips."
    if is_the_pits and hit.awaits_its_table:
        return "Its table can no longer pay what is owed. Check the slips first: if it did pay, confirm that instead."
    if is_the_pits:
        return "Its table has closed the round, so the pit pays what is owed."
    checked = f"Checked by {' and '.join(map(str, hit.signers))}. " if hit.signers else ""
    return f"{checked}It counts as paid when the dealer closes the round."


def _concerns(pit: Pit, tables: list[TableNow], hits: list[Item]) -> Iterator[Item]:
    being_checked = {item.table for item in hits if item.hit and item.hit.step is not None}
    for table in tables:
        if table.state == "silent" and table.heard_at:
            detail = "It may be dealing with its link down, or have lost power."
            subject = f"silent/{table.id}/{table.heard_at}"
            yield Item(subject, "silent", table.id, None, table.heard_at, "The table has gone silent", detail)
        if table.state == "running" and table.status:
            for each in table.status.concerns:
                if not (each.name == Hold.AWARD and table.id in being_checked):
                    subject = f"{each.kind}/{table.id}/{each.name}/{to_micros(each.since)}"
                    number = None if each.kind == "fault" else table.status.round
                    yield Item(subject, each.kind, table.id, number, pit.local(each.since), each.text, each.detail)


def _alerts(pit: Pit, sql: Sql) -> list[Item]:
    """The open alerts, newest first. One that repeats at a table is shown once."""
    query = f"""
        SELECT subject, table_id, round, at, text, times FROM (
            SELECT *, count(*) OVER alike AS times, row_number() OVER (alike ORDER BY at DESC, subject DESC) AS place
            FROM alerts WHERE is_open = 1 WINDOW alike AS (PARTITION BY table_id, {ALERT_KEY})
        ) AS grouped WHERE place = 1 ORDER BY at DESC, text DESC LIMIT ?
    """
    return [
        Item(subject, "alert", table, number, pit.local(from_micros(at)), text, times=times)
        for subject, table, number, at, text, times in sql.execute(query, [_MOST_ALERTS])
    ]
