"""How much was played. Sensors know presence and not value, so this counts wagers and never money."""

from controller.pit.reports.sheet import Cell, Kind, Sheet, SheetName, ratio
from controller.storage.database import Sql

_COLUMNS: dict[str, Kind] = {
    "Table": "text",
    "Rounds": "count",
    "Hours in play": "decimal",
    "Rounds an hour": "decimal",
    "Boxes": "count",
    "Occupancy": "percent",
    "With Trips": "percent",
    "With jackpot": "percent",
}


def by_table(sql: Sql, span: list[int]) -> Sheet:
    query = (
        "SELECT table_id, count(*), sum(seconds), sum(seats), sum(boxes), sum(trips), sum(jackpots) "
        "FROM rounds WHERE at >= ? AND at < ? GROUP BY 1"
    )
    tables = sorted(sql.execute(query, span), key=lambda row: (len(row[0]), row[0]))
    if len(tables) > 1:
        tables.append(("All tables", *map(sum, zip(*(row[1:] for row in tables), strict=True))))
    return Sheet(SheetName.PLAY, "Play", _COLUMNS, [_row(*table) for table in tables])


def _row(table: str, rounds: int, seconds: float, seats: int, boxes: int, trips: int, jackpots: int) -> list[Cell]:
    hours = seconds / 3600
    return [
        table,
        rounds,
        hours,
        ratio(rounds, hours),
        boxes,
        ratio(boxes, seats),
        ratio(trips, boxes),
        ratio(jackpots, boxes),
    ]
