"""A report as CSV."""

import csv
import io
from decimal import Decimal

from controller.pit.reports import Report
from controller.pit.reports.sheet import Cell, Kind, SheetName


def as_csv(report: Report, only: SheetName | None = None, has_decimal_commas: bool = False) -> bytes:
    """A report's sheets as CSV.

    One sheet is a plain table. All of them follow one another, each under its title. A spreadsheet that has decimal
    commas takes semicolons between its cells.
    """
    point, delimiter = (",", ";") if has_decimal_commas else (".", ",")
    heading = [_text(report.title), report.start, report.end, report.money.currency, f"As of {report.as_of}"]
    lines: list[list[str]] = [] if only else [heading]
    for sheet in report.sheets:
        kinds = sheet.columns.values()
        rows = [
            [_cell(*each, report.money.digits, point) for each in zip(row, kinds, strict=True)] for row in sheet.rows
        ]
        if not only:
            remarks = [[_text(remark)] for remark in (sheet.verdict, *sheet.warnings) if remark]
            lines += [[], [sheet.title], list(sheet.columns), *rows, *remarks]
        elif sheet.name is only:
            lines += [list(sheet.columns), *rows]
    csv.writer(written := io.StringIO(), delimiter=delimiter).writerows(lines)
    return written.getvalue().encode("utf-8-sig")  # Without the mark, Excel takes it for the local code page.


def _cell(value: Cell, kind: Kind, digits: int, point: str) -> str:
    if value is None or isinstance(value, str):
        return _text(value or "")
    if kind == "money":
        return f"{Decimal(value).scaleb(-digits):f}".replace(".", point)
    return {"percent": f"{value:.1%}", "decimal": f"{value:.2f}"}.get(kind, str(value)).replace(".", point)


def _text(typed: str) -> str:
    """Keeps text from running as a formula.

    Some spreadsheets start a new cell at a semicolon, so each part is guarded.
    """
    parts = typed.split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@\t\r＝＋－＠")) else part for part in parts)  # noqa: RUF001
