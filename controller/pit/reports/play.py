"""How much was played. Sensors know presence and not value, so this counts wagers and never money."""

from collections import Counter

from controller.game.terms import spoken
from controller.pit.reports.played import Played
from controller.pit.reports.sheet import ALL_TABLES, Cell, Kind, Sheet, SheetName, by_name, ratio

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


def by_table(played: Played) -> Sheet:
    tables = {table: played.tables[table] for table in sorted(played.tables, key=by_name)}
    if len(tables) > 1:
        tables[ALL_TABLES] = sum(tables.values(), Counter())
    rows = [_row(table, figures) for table, figures in tables.items()]
    columns = dict(_COLUMNS)
    for name, boxes in sorted(played.side_wagers.items()):
        columns[f"With {spoken(name)}"] = "percent"
        with_a_total = {**boxes, ALL_TABLES: boxes.total()}
        for row, (table, figures) in zip(rows, tables.items(), strict=True):
            row.append(ratio(with_a_total[table], figures["boxes"]) if table in with_a_total else None)
    return Sheet(SheetName.PLAY, "Play", columns, rows)


def _row(table: str, figures: Counter[str]) -> list[Cell]:
    rounds = figures["rounds"]
    hours = figures["seconds"] / 3600
    boxes = figures["boxes"]
    return [
        table,
        rounds,
        hours,
        ratio(rounds, hours),
        boxes,
        ratio(boxes, figures["seats"]),
        ratio(figures["trips"], boxes),
        ratio(figures["jackpots"], boxes),
    ]
