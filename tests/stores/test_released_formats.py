"""Data as each released format stored it: a paid Mega, and a round open at the flop. Never regenerate these files."""

import json
import re
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from controller.game import events
from controller.house.fingerprints import rules_fingerprint
from controller.house.rule_file import load_rules
from controller.jackpot import sums
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.rebuild import check_ledger
from controller.jackpot.schema import LEDGER
from controller.pit import reports
from controller.staff.roster import Roster
from controller.storage.postgres import PostgresDatabase
from hil.invariants import check_table
from hil.staff import SECOND_SUPERVISOR, SUPERVISOR
from tests.books.support import MEGA, close, deal
from tests.jackpot.links import Ledger
from tests.pit.support import Console
from tests.support import ROOT, holds, load_dumps, uth, virtual_table

TAKEN_UP = "Round 2 was open when the software changed"


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format_*")), ids=lambda folder: folder.name)
def stored(request):
    return request.param


def test_it_opens_whole_and_the_open_round_goes_on(stored, tmp_path):
    load_dumps(stored, tmp_path)
    assert uth("history", "--data", tmp_path, "--verify").returncode == 0
    table = virtual_table(tmp_path, table={"seats": 2})
    with closing(table.rig):
        history = [json.loads(line) for line in (stored / "history.jsonl").read_text().splitlines()]
        assert holds([record.model_dump(mode="json") for record in table.history], history)
        assert (table.view.phase, table.view.meters["mega"], table.view.meters["major"]) == ("flop", 5_000_050, 500_050)
        table.go_to("showdown")
        assert table.calls(2)["blind"] == "3:2"
        assert Console(table).recall(1).versions[0].boxes[0].wagers[-1].net == 5_000_050 - 500
        assert reports.report(Console(table).pit, date(2030, 1, 1), None).is_balanced
        assert check_table(tmp_path) == table.rig.table.state
    assert Roster.at(tmp_path).authenticate(SUPERVISOR.id, "2121") == SUPERVISOR


def test_the_open_round_is_taken_up_with_one_alert_and_the_table_plays_on(stored, tmp_path):
    load_dumps(stored, tmp_path)
    table = virtual_table(tmp_path, table={"seats": 2})
    with closing(table.rig):
        table.rig.restart()
        assert table.notices.count(TAKEN_UP) == 1
        table.finish()
        deal(table, MEGA)
        table.approve(events.Amend(round=1, reason="Video"), SECOND_SUPERVISOR)
        table.approve(events.KeyCards(dealer="8c 8d"), SECOND_SUPERVISOR)
        close(table)
        table.rig.tell_the_pit()
        assert [(record.number, record.version) for record in table.history] == [(1, 2), (2, 1), (3, 1)]
        ledger = Ledger(table.rig.jackpot.controller.database)
        assert [(hit.status, hit.paid) for hit in ledger.hits] == [("paid", 5_000_050), ("paid", 5_000_100)]
        assert check_table(tmp_path) == table.rig.table.state
    assert [uth(*command, "--data", tmp_path).returncode for command in (["verify"], ["jackpot", "audit"])] == [0, 0]


def test_only_the_conversions_and_the_schemas_speak_of_an_earlier_format():
    earlier = re.compile(r"format[ _][0-9]|(earlier|older) format|\b0\.[1-9][0-9]*\.0\b|legacy", re.IGNORECASE)
    sources = [
        path
        for package in ("controller", "drivers", "hil")
        for path in (ROOT / package).rglob("*.*")
        if path.suffix in (".py", ".js") and path.parent.name != "formats" and path.name != "schema.py"
    ]
    assert [(path.name, found[0]) for path in sources if (found := earlier.search(path.read_text()))] == []


@pytest.mark.parametrize(
    ("name", "fingerprint"),
    [
        ("standard", "4622bd7dcb43ca55"),
        ("multi-box", "66dd8a9e50fc1e25"),
        ("three-pool", "c776336f09f1dbdc"),
        ("side-bets", "4e70000e37e8863a"),
        ("one-meter", "f6232511580b66d7"),
    ],
)
def test_a_shipped_rule_file_keeps_the_fingerprint_that_houses_approved(name, fingerprint):
    assert rules_fingerprint(load_rules(name)).startswith(fingerprint)


def test_a_format_1_ledger_in_postgresql_is_migrated_whole(postgres, tmp_path):
    load_dumps(Path(__file__).parent / "format_1", tmp_path)
    url, first = postgres.new_database(), replace(LEDGER, migrations=LEDGER.migrations[:1])
    with (
        LEDGER.reading(tmp_path, as_stored=True) as dump,
        closing(PostgresDatabase(first, url)) as old,
        old.writing() as sql,
    ):
        for table in ("head", "members", "postings", "transfers", "hits"):
            for row in dump.execute(f"SELECT * FROM {table}"):
                sql.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    with closing(PostgresDatabase(LEDGER, url)) as new, new.writing() as sql:
        sums.sum_up(sql)
        assert [hit.status for hit in check_ledger(sql).hits()] == ["paid"]
        assert sql.execute("SELECT is_open FROM hits").fetchall() == [(0,)]
        assert sums.movements.net(sums.movements.Movements(sql).ever(), "meter:mega") == LedgerStore(sql).balance(
            "meter:mega"
        )
        assert sums.unsound(sql) == []
