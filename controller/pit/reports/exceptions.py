"""What went wrong, by the dealer whose round it was. An amendment counts on the day when it was made."""

from collections import Counter
from datetime import datetime

from controller.pit.archive import from_micros, to_micros
from controller.pit.pit import Pit
from controller.pit.reports.played import Played
from controller.pit.reports.sheet import Cell, Kind, Sheet, SheetName, ratio
from controller.protocol.dossier import ExceptionKind
from controller.storage.database import Sql

_HEADINGS: dict[ExceptionKind, str] = {
    "void": "Voids",
    "correction": "Corrections",
    "keyed_cards": "Keyed cards",
    "late_chip": "Late chips",
    "exposure": "Exposures",
}
_CHANGE_A_POOL = ("adjustment", "setting", "pools", "export", "import")
_IN_SPAN = "FROM exceptions JOIN rounds ON id = round_id WHERE exceptions.at >= ? AND exceptions.at < ?"


def by_dealer(sql: Sql, span: list[int], played: Played) -> Sheet:
    counts = {dealer: Counter[str]() for dealer in played.dealers}
    for dealer, kind, count in sql.execute(f"SELECT dealer, kind, count(*) {_IN_SPAN} GROUP BY 1, 2", span):
        counts.setdefault(dealer, Counter())[kind] = count
    rows: list[list[Cell]] = []
    for dealer, own in sorted(counts.items()):
        rounds = played.dealers[dealer]["rounds"]
        seconds = played.dealers[dealer]["seconds"]
        rates = [ratio(100 * own.total(), rounds), ratio(3600 * rounds, seconds)]
        rows.append([dealer, rounds, *(own[kind] for kind in _HEADINGS), *rates])
    counted: dict[str, Kind] = dict.fromkeys(("Rounds", *_HEADINGS.values()), "count")
    columns: dict[str, Kind] = {"Dealer": "text", **counted, "In 100 rounds": "decimal", "Rounds an hour": "decimal"}
    return Sheet(SheetName.DEALERS, "Exceptions by dealer", columns, rows)


def each(pit: Pit, sql: Sql, span: list[int], orders: list[tuple[datetime, str, str]]) -> Sheet:
    """The sheet of every exception, with those of the ledger's `orders` that change a pool."""
    query = f"SELECT id, exceptions.at, table_id, number, dealer, text, approved_by {_IN_SPAN}"
    found = sql.execute(query, span).fetchall()
    found += [(0, to_micros(at), None, None, None, text, None) for at, kind, text in orders if kind in _CHANGE_A_POOL]
    found.sort(key=lambda row: row[1])
    named: dict[str, Kind] = dict.fromkeys(("Table", "Round", "Dealer", "What happened", "Approved by"), "text")
    rows: list[list[Cell]] = [[pit.local(from_micros(at)), *rest] for _, at, *rest in found]
    return Sheet(
        SheetName.EXCEPTIONS, "Each exception", {"Time": "time", **named}, rows, links=[row[0] for row in found]
    )


def acknowledged(pit: Pit, sql: Sql, span: list[int]) -> Sheet:
    query = "SELECT at, table_id, text, person, remark FROM acknowledgements WHERE at >= ? AND at < ? ORDER BY at"
    named: dict[str, Kind] = dict.fromkeys(("Table", "What happened", "Acknowledged by", "Remark"), "text")
    rows: list[list[Cell]] = [[pit.local(from_micros(at)), *rest] for at, *rest in sql.execute(query, span)]
    return Sheet(SheetName.ACKNOWLEDGED, "Acknowledgements", {"Time": "time", **named}, rows)
