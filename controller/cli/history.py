"""`uth history`"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from typing import Annotated

import typer

from controller.cli.ledgers import AnyConfig, AnyData, AnyTable, Where
from controller.cli.options import Json
from controller.cli.printing import round_lines
from controller.game.results.record import Record, net_of
from controller.game.rules.progressive import ENVY
from controller.game.terms import spoken
from controller.game.view.corrections import draw_correction
from controller.game.view.shape import CorrectionView
from controller.house.currency import Currency
from controller.journal import history as closed
from controller.ops.closed_rounds import ClosedRounds, Since, journal_at
from controller.pit.archive import calendar_at
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.slips.large_wins import WinSlips
from controller.slips.paper import COPY
from controller.upkeep.stores import check_store, decimals_at, slip_settings_at


def history(
    data: AnyData = None,
    config: AnyConfig = None,
    table: AnyTable = None,
    as_json: Json = False,
    number: Annotated[
        int | None, typer.Option("--round", min=1, metavar="N", help="One round, with every version.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="A round's number, or a time such as 2030-01-31T18:00.")
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", help="Go on printing rounds as they close.")] = False,
    slips: Annotated[bool, typer.Option("--slips", help="Print the slips of large wins on side wagers.")] = False,
    verify: Annotated[bool, typer.Option("--verify", help="First check the journal's hash chain.")] = False,
) -> None:
    """Print closed rounds, oldest first: a table's own, or those that a jackpot server has filed."""
    site = Where(data, config).site
    if number and (since or follow):
        raise Problem("--round gives one round. Leave out --since and --follow.")
    if verify:
        if folder := journal_at(site):
            closed.verify(folder)
        else:
            check_store(site, ARCHIVE)
    rounds = ClosedRounds(site, table)
    zone = calendar_at(site).zone
    decimals = decimals_at(site)
    stored = rounds.versions_of(number) if number else rounds.since(_since(since, zone), follow)
    records = (each.model_copy(update={"decimals": decimals}) if each.decimals is None else each for each in stored)
    if not slips:
        print_records(records, as_json, zone)
        return
    tax, language = slip_settings_at(site)
    for record in list(records)[-1:] if number else records:
        currency = Currency(code=record.currency, decimals=record.decimals)
        for slip in WinSlips(record, currency, tax, language, zone, None).by_seat([COPY]).values():
            print(f"{slip}\n", flush=True)


def _since(typed: str | None, zone: tzinfo) -> Since:
    """Reads --since. A time with no offset is the pit's."""
    if re.fullmatch("[0-9]{0,12}", typed := (typed or "").strip()):
        return max(1, int(typed or 1))
    with suppress(ValueError, OverflowError):
        instant = datetime.fromisoformat(typed)
        return instant.replace(tzinfo=instant.tzinfo or zone).astimezone(UTC)
    raise Problem(f"--since: {typed!r:.40} is neither a round's number nor a time such as 2030-01-31T18:00.")


def print_records(records: Iterable[Record], as_json: bool, zone: tzinfo | None = None) -> None:
    for record in records:
        print(record.model_dump_json() if as_json else "\n".join([*_lines(record, zone), ""]), flush=True)


def _lines(record: Record, zone: tzinfo | None) -> Iterator[str]:
    money = Currency(code=record.currency, decimals=record.decimals)
    marks = (
        {"void": "VOID", "by_eye": "SETTLED BY EYE"}.get(record.status),
        "SIMULATED" if record.mode == "test" else "",
    )
    title = f"Round {record.number}" + (f" (amended: version {record.version})" if record.version > 1 else "")
    when = f"{record.closed_at.astimezone(zone):%Y-%m-%d %H:%M:%S %Z}"
    yield ", ".join(
        filter(None, (title, record.table, when, f"{record.rules} rules", f"dealt by {record.dealt_by}", *marks))
    )
    yield from round_lines(
        record.round, record.result, money, {each.seat: net_of(each, record) for each in record.awards}
    )
    if record.id:
        yield f"Id       {record.id}"
    if record.burns:
        yield f"Burns    {record.burns}"
    for award in record.awards:
        amount = "amount to come" if award.amount is None else money.format(award.amount)
        if award.award == ENVY:
            amount = money.format(award.envy)
        elif award.handed_over not in (None, award.amount):
            amount += f", {money.format(award.handed_over or 0)} handed over"
        keyed = ", on a keyed card" if award.rests_on_keyed_card else ""
        yield f"Award    seat {award.seat}: {spoken(award.award)}, {amount}{keyed}"
    if record.correction:
        yield from _correction_lines(draw_correction(record.correction, money.denomination, record.version))
    for note in record.notes:
        people = (f"; {as_} {who}" for as_, who in (("by", note.by), ("approved by", note.approved_by)) if who)
        yield f"Note     {note.at.astimezone(zone):%H:%M:%S} {note.text}{''.join(people)}"


def _correction_lines(correction: CorrectionView) -> Iterator[str]:
    for seat in correction.seats:
        for line in seat.lines:
            yield f"Change   seat {seat.seat} {line.name}: was {line.was}, is {line.now}. {line.move}."
        if seat.total:
            yield f"Move     seat {seat.seat}: {seat.total.move} in all."
