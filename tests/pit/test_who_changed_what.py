"""The staff log, the auditor's role, and two signatures to lower a pool."""

import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta

import pytest

from controller.game import events
from controller.game.refusal import NotPermitted
from controller.game.terms import Person, Role
from controller.staff.roster import BadCredentials, Roster
from hil.staff import AUDITOR, DEALER, SECOND_SUPERVISOR, SUPERVISOR, demo_pin, hire_demo_staff
from tests.jackpot.links import link_section, staffed
from tests.pit.support import UTC_DAYS, Console, sheet
from tests.support import refused, uth, virtual_table


def happened(console, name):
    today = datetime.now(UTC).date()
    report = console.report(today - timedelta(days=1), today + timedelta(days=1))
    return [row["What happened"] for row in sheet(report, name)]


@pytest.fixture
def data(tmp_path):
    with closing(virtual_table(tmp_path / "data", pit=UTC_DAYS).rig):
        pass
    with closing((roster := Roster.at(tmp_path / "data")).database):
        hire_demo_staff(roster)
    return tmp_path / "data"


def order(data, *words, by=SUPERVISOR, pin=None):
    return uth("jackpot", *words, "--by", by.id, "--reason", "Test", "--data", data, stdin=pin or demo_pin(by)).stdout


def mega(data):
    return uth("jackpot", "audit", "--data", data).stdout.split()[1]


@pytest.mark.slow
def test_a_borrowed_name_leaves_every_step_in_the_report_even_after_a_restore(data, tmp_path):
    made = uth("backup", "--data", data, "--to", tmp_path / "backups").stdout.strip()
    uth("staff", "role", DEALER.id, "supervisor", "--data", data)
    uth("staff", "pin", DEALER.id, "--data", data, stdin="9753")
    assert "adjusted" in order(data, "adjust", "mega", "--amount", 100, by=DEALER, pin="9753")
    uth("staff", "role", DEALER.id, "dealer", "--data", data)
    assert uth("restore", made, "--data", data, "--replace", "--only", "staff").returncode == 0
    printed = uth("report", "--data", data, "--sheet", "staff", "--csv").stdout
    steps = ["from dealer to supervisor", "new PIN", "from supervisor to dealer", "was restored: staff"]
    assert sorted(steps, key=printed.index) == steps
    assert "Mega adjusted by $1.00" in uth("report", "--data", data, "--sheet", "exceptions", "--csv").stdout
    assert "The staff log is whole" in uth("verify", "--data", data).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("forgery", "finding"),
    [
        ("UPDATE staff SET role = 'supervisor' WHERE id = '11'", "not as its log left it"),
        ("DROP TRIGGER changes_no_update; UPDATE changes SET text = 'Nothing' WHERE id = 2", "Entry 2"),
        ("DROP TRIGGER changes_no_delete; DELETE FROM changes WHERE id = 6", "not as its log left it"),
    ],
)
def test_verify_finds_a_change_behind_the_log(data, forgery, finding):
    with closing(sqlite3.connect(data / "staff.db")) as db:
        db.executescript(forgery)
    done = uth("verify", "--data", data)
    assert (done.returncode, finding in done.stderr) == (1, True)
    uth("staff", "unlock", DEALER.id, "--data", data)
    assert finding == "Entry 2" or "found changed" in uth("staff", "log", "--data", data).stdout


@pytest.mark.slow
def test_a_server_s_report_has_its_keys_and_its_tables_lockouts(serve, short_path):
    server = staffed(serve(pit=UTC_DAYS))
    uth("jackpot", "key", "B", "--config", server.config)
    table = virtual_table(short_path / "a", table={"id": "A"}, link=link_section(short_path, "A", server))
    with closing(table.rig), closing((roster := Roster.at(table.rig.data)).database):
        hire_demo_staff(roster)
        for _ in range(5):
            with suppress(BadCredentials):
                roster.authenticate(DEALER.id, "0000")
        logged = happened(Console(table, site=server.settings.site), "staff")
    assert {"Table B was given a key.", f"At table A: {DEALER} was locked out, after 5 wrong PINs."} <= set(logged)
    assert "The staff log is whole" in uth("verify", "--config", server.config).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    "lowering",
    [
        ["adjust", "mega", "--amount", -4_999_900],
        ["set", "mega", "--seed", 100],
        ["set", "mega", "--contribution", "1%"],
        ["set", "mega", "--reserve", "0%"],
        ["set", "mega", "--cap", 6_000_000],
    ],
)
def test_lowering_takes_two_supervisors(data, lowering):
    def standing():
        return uth("jackpot", "status", "--data", data).stdout.splitlines()[0], mega(data)

    before = standing()
    assert all("second supervisor must" in order(data, *lowering) for _ in range(2))
    assert standing() == before
    assert "Mega" in order(data, *lowering, by=SECOND_SUPERVISOR)
    assert standing() != before


def test_with_the_setting_off_one_is_enough_and_turning_it_off_is_an_exception(data):
    with closing((table := virtual_table(data, pit=UTC_DAYS | {"two_to_lower": False})).rig):
        order(data, "adjust", "mega", "--amount", -4_999_900)
        exceptions = happened(Console(table), "exceptions")
    assert mega(data) == "$1.00"
    assert [text[:25] for text in exceptions] == ["The settings file changed", "Mega adjusted by -$49,999"]


def test_an_auditor_cannot_deal_and_tables_are_told_the_role_as_it_is(table, data):
    with refused("change nothing", NotPermitted):
        table.do(events.TakeTable(), by=AUDITOR)
    with closing((roster := Roster.at(data)).database):
        sent = roster.for_tables()
    assert [each.person for each in sent.members if each.person.id == AUDITOR.id] == [AUDITOR]


@pytest.mark.parametrize("name", ["山田\u3000太郎", "Anne\xa0de Vries", "مهدی\u200cزاده"])  # noqa: RUF001
def test_a_name_is_kept_as_it_was_typed(tmp_path, name):
    with closing((roster := Roster.at(tmp_path)).database):
        roster.add(Person(id="7", name=name, role=Role.DEALER), "1234")
        assert roster.authenticate("7", "1234").name == name
