"""Data as each released format stored it: a paid Mega, and a round open at the flop. Never regenerate these files."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from controller.staff.roster import Roster
from hil.bench import SUPERVISOR
from hil.invariants import check_table
from tests.support import virtual_table


def holds(now, then):
    """Keys may have been added."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("stored", sorted(Path(__file__).parent.glob("format_*")), ids=lambda folder: folder.name)
def test_it_opens_whole_and_the_open_round_goes_on(stored, tmp_path):
    for dump in stored.glob("*.sql"):
        with closing(sqlite3.connect(tmp_path / f"{dump.stem}.db")) as db:
            db.executescript(dump.read_text())
    table = virtual_table(tmp_path, table={"seats": 2})
    with closing(table.bench):
        history = [json.loads(line) for line in (stored / "history.jsonl").read_text().splitlines()]
        assert holds([record.model_dump(mode="json") for record in table.history], history)
        assert (table.view.phase, table.view.meters["mega"], table.view.meters["major"]) == ("flop", 5_000_050, 500_050)
        table.go_to("showdown")
        assert table.calls(2)["blind"] == "3:2"
        assert check_table(tmp_path) == table.bench.table.state
    assert Roster.at(tmp_path).authenticate(SUPERVISOR.id, "2121") == SUPERVISOR
