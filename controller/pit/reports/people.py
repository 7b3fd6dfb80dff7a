"""Who called, who answered, and who changed what."""

from datetime import datetime

from controller.game.wording import Alerted
from controller.house.calendar import Period
from controller.jackpot.schema import as_stored
from controller.pit.archive import from_micros, to_micros
from controller.pit.items import acknowledgement_of
from controller.pit.pit import Pit
from controller.pit.reports.sheet import Cell, Kind, Sheet, SheetName
from controller.staff import change_log
from controller.staff.schema import STAFF
from controller.storage.database import Sql, StoreFailure


def calls(pit: Pit, sql: Sql, span: list[int]) -> Sheet:
    query = "SELECT at, table_id, round, person FROM alerts WHERE kind = 'call' AND at >= ? AND at < ? ORDER BY at"
    ending = (
        "SELECT at, person FROM alerts WHERE kind = 'cleared' AND at >= ? AND table_id = ? AND phrase = ? "
        "ORDER BY at LIMIT 1"
    )
    rows: list[list[Cell]] = []
    for at, table, number, dealer in sql.execute(query, span).fetchall():
        answer = acknowledgement_of(pit, sql, f"call/{table}/call/{at}")
        cleared = sql.execute(ending, [at, table, Alerted.CALL().model_dump_json()]).fetchone()
        ended = (pit.local(from_micros(cleared[0])), cleared[1]) if cleared else (None, None)
        rows.append([pit.local(from_micros(at)), table, number, dealer, answer.by if answer else None, *ended])
    named: dict[str, Kind] = dict.fromkeys(("Table", "Round", "Dealer", "Acknowledged by"), "text")
    return Sheet(SheetName.CALLS, "Calls", {"Time": "time", **named, "Cleared": "time", "Cleared by": "text"}, rows)


def ledger_entries(pit: Pit, orders: list[tuple[datetime, str, str]]) -> Sheet:
    rows: list[list[Cell]] = [[pit.local(at), text.replace("\n", ". ")] for at, _, text in orders]
    return Sheet(SheetName.ENTRIES, "Orders and notes in the ledger", {"Time": "time", "What happened": "text"}, rows)


def staff_log(pit: Pit, archive: Sql, period: Period) -> Sheet:
    query = "SELECT at, table_id, text FROM table_logs WHERE at >= ? AND at < ?"
    at_tables = archive.execute(query, [to_micros(period.start), to_micros(period.end)]).fetchall()
    found = [(from_micros(at), f"At table {table}: {text}", "") for at, table, text in at_tables]
    fault = None
    try:
        if pit.site.may_have(STAFF):
            with pit.site.reading(STAFF) as sql:
                own = change_log.changes(sql, as_stored(period.start), as_stored(period.end))
                fault = change_log.fault_in(sql)
            found += [] if fault else [(datetime.fromisoformat(each.at), each.text, each.login) for each in own]
    except StoreFailure as failure:
        fault = str(failure)
    rows: list[list[Cell]] = [[pit.local(at), *rest] for at, *rest in sorted(found, key=lambda each: each[0])]
    columns: dict[str, Kind] = {"Time": "time", "What happened": "text", "Login": "text"}
    return Sheet(SheetName.STAFF, "Staff, keys and restores", columns, rows, warnings=[fault] if fault else [])
