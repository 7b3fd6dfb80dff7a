"""`uth report` and `uth records`"""

import sys
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from controller.cli.ledgers import AnyConfig, AnyData, Where
from controller.cli.printing import progress
from controller.house.currency import Currency
from controller.ops.backup import working_copy
from controller.ops.local_pit import open_pit
from controller.ops.settings_files import settings_in
from controller.pit import reports
from controller.pit.archive import calendar_at
from controller.pit.reports.sheet import Cell, Kind, Sheet, SheetName
from controller.pit.reports.spreadsheet import as_csv
from controller.problem import Problem
from controller.storage.site import Site


def report(
    data: AnyData = None,
    config: AnyConfig = None,
    day: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Or yesterday. Default: today.")] = None,
    shift: Annotated[str | None, typer.Option(metavar="NAME", help="One shift of that gaming day.")] = None,
    until: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="The last of a range of days.")] = None,
    sheet: Annotated[SheetName | None, typer.Option(help="That sheet alone.")] = None,
    csv: Annotated[bool, typer.Option("--csv", help="For a spreadsheet.")] = False,
) -> None:
    """Print a gaming day's meters, jackpot money, exceptions and play. Exits with 1 if a meter does not balance."""
    with working_copy(Where(data, config).site) as site, progress("Adding up", 1) as advance:
        first, last = _days(site, day, until)
        made = reports.report(open_pit(site, last or first), first, shift, last, advance)
    if csv:
        sys.stdout.buffer.write(as_csv(made, sheet))
    else:
        console = Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 160)
        console.print(f"{made.title}\nFrom {_time(made.start)} to {_time(made.end)}, as of {_time(made.as_of)}")
        for each in made.sheets:
            if sheet in (None, each.name):
                _print(console, each, made.currency)
    raise typer.Exit(not made.is_balanced)


def records(
    to: Annotated[Path, typer.Option(metavar="FILE", help="The zip file to make.")],
    day: Annotated[str, typer.Option(metavar="YYYY-MM-DD", help="The first gaming day.")],
    until: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="The last.")] = None,
    data: AnyData = None,
    config: AnyConfig = None,
) -> None:
    """Gather the rules and their odds, the reports, the hits, the staff log and the checks, with checksums."""
    from controller.server.records_request import RecordsRequest, records_as_zip

    if to.exists():
        raise Problem(f"{to} exists. Name a new file.")
    with working_copy(Where(data, config).site) as site, progress("Gathering the records", 1) as advance:
        first, last = _days(site, day, until)
        asked = RecordsRequest(first, last, settings_in(config).rules if config else None)
        made = records_as_zip(open_pit(site, last or first), asked, advance)
    try:
        to.write_bytes(made)
    except OSError as error:
        raise Problem(f"{to}: {error.strerror}. Name a file that this user can write.") from None
    print(to)


def _days(site: Site, day: str | None, until: str | None) -> tuple[date, date | None]:
    today = calendar_at(site).day_of(datetime.now(UTC))
    return _day("--day", day, today), _day("--until", until, today) if until else None


def _day(flag: str, typed: str | None, today: date) -> date:
    if (back := {"today": 0, "yesterday": 1}.get((typed or "today").strip().lower())) is not None:
        return date.fromordinal(today.toordinal() - back)
    try:
        return date.fromisoformat((typed or "").strip())
    except ValueError:
        raise Problem(f"{flag}: {typed!r:.40} is not a day. Write it as {today}, or today, or yesterday.") from None


def _time(local: str) -> str:
    return f"{datetime.fromisoformat(local):%Y-%m-%d %H:%M:%S %z}"


def _print(console: Console, sheet: Sheet, currency: Currency) -> None:
    console.print(f"\n{sheet.title}", style="bold")
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, kind in sheet.columns.items():
        table.add_column(heading, justify="left" if kind in ("text", "time") else "right", overflow="fold")
    for row in sheet.rows:
        table.add_row(*(Text(_cell(*each, currency)) for each in zip(row, sheet.columns.values(), strict=True)))
    console.print(table if sheet.rows else "None.")
    for remark in filter(None, (sheet.verdict, *sheet.warnings)):
        console.print(remark)


def _cell(value: Cell, kind: Kind, currency: Currency) -> str:
    if value is None or kind == "text":
        return str("" if value is None else value)
    if isinstance(value, str):
        return _time(value)
    if kind == "money":
        return currency.format(int(value))
    return format(value, {"percent": ".1%", "decimal": ",.2f"}.get(kind, ","))
