"""One table of a report. The screen, the terminal and the spreadsheet are all made from it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

Cell = str | int | float | None
Kind = Literal["text", "time", "count", "money", "percent", "decimal"]


class SheetName(StrEnum):
    METERS = "meters"
    HITS = "hits"
    DEALERS = "dealers"
    EXCEPTIONS = "exceptions"
    ACKNOWLEDGED = "acknowledged"
    PLAY = "play"
    HANDS = "hands"
    STAKES = "stakes"
    AWARDS = "awards"
    HOLD = "hold"
    RESERVES = "reserves"
    COUNT = "count"
    ADJUSTMENTS = "adjustments"
    ENTRIES = "entries"
    CALLS = "calls"
    STAFF = "staff"


@dataclass(frozen=True)
class Sheet:
    """A titled table of cells.

    Money is in minor units, and a percent is a fraction of one. For the console, `links` gives each row's round, and
    `rare_columns` are left out while they hold nothing.
    """

    name: SheetName
    title: str
    columns: dict[str, Kind]
    rows: list[list[Cell]]
    verdict: str = ""
    warnings: list[str] = field(default_factory=list)
    links: list[int] = field(default_factory=list)
    link_column: str = "Round"
    rare_columns: tuple[str, ...] = ()


ALL_TABLES = "All tables"


def by_name(table: str) -> tuple[bool, int, str]:
    """A key that sorts table 9 before table 10, and the total last."""
    return table == ALL_TABLES, len(table), table


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
