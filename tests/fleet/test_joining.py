"""A server that `uth init` set up, and tables that join it with one command each."""

import tomllib
from contextlib import closing
from datetime import UTC, date, datetime, timedelta

import pytest

from controller.game import events
from controller.jackpot import invitations
from controller.jackpot.hit_queries import open_hits
from controller.jackpot.ledger_store import reading_ledger, writing_ledger
from controller.jackpot.order_log import latest_alerts
from controller.jackpot.signed_orders import Signature
from controller.ops import joining
from controller.ops.local_pit import open_pit
from controller.pit import reports, unsettled
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.protocol.joining import Authority, JoinCode
from controller.server.settings import load_server_settings
from controller.staff.roster import Roster
from hil.rigs.process import UthProcess
from hil.staff import DEALER, SECOND_SUPERVISOR, SUPERVISOR, demo_pin, hire_demo_staff
from tests.fleet.support import FULL_HOUSE, LOSING, ROYAL, table_file
from tests.jackpot.links import settles
from tests.pit.support import Console
from tests.support import uth, virtual_table

DAY_DEALT = date(2029, 12, 31)
SIGNERS = ("--by", SUPERVISOR.id, "--by", SECOND_SUPERVISOR.id)
PINS = f"{demo_pin(SUPERVISOR)}\n{demo_pin(SECOND_SUPERVISOR)}\n"


@pytest.fixture
def server(short_path):
    config = short_path / "jackpot.toml"
    with closing(UthProcess(short_path, "jackpot", "serve", "--config", str(config))) as process:
        flags = (
            "--server",
            "--test",
            "--yes",
            "--config",
            config,
            "--data",
            short_path / "data",
            "--name",
            "127.0.0.1",
        )
        house = ("--rules", "standard", "--time-zone", "UTC", "--copy-to", "none", "--port", process.port)
        staff = ("--staff", "900 supervisor Pat", "--staff", f"{DEALER.id} dealer Someone else")
        done = uth("init", *flags, *house, *staff, stdin="9090\n1234\n")
        assert done.returncode == 0, done.stderr
        process.start()
        process.config, process.site = config, load_server_settings(config).site
        yield process


def invite(server, table="UTH-2"):
    done = uth("jackpot", "invite", table, "--config", server.config, "--by", "900", stdin="9090")
    return done.stdout.split()[3:] or done.stderr


def alone(folder, *rounds, at=None):
    """A table that has dealt those rounds, and is still running."""
    folder.mkdir(exist_ok=True)
    table = virtual_table(folder / "data", table={"id": "Lone"}, pit={"time_zone": "UTC"})
    hire_demo_staff(Roster.at(table.rig.data))
    if at:
        table.rig.jump_clock(int((at - datetime(2030, 1, 1, tzinfo=UTC)).total_seconds()))
    for cards in rounds:
        table.start(1, 2, also=["jackpot"], **cards)
        table.go_to("showdown")
        table.verify()
        table.finish()
    table.config = table_file(table, folder, table={"id": "Lone"}, pit={"time_zone": "UTC"})
    return table


def linked(table):
    file = tomllib.loads(table.config.read_text())
    link = file["link"] | {key: str(table.config.parent / file["link"][key]) for key in ("key_file", "ca_file")}
    return virtual_table(table.rig.data, opens=False, table={"id": file["table"]["id"]}, link=link)


def money_in(site):
    made = reports.report(open_pit(site, DAY_DEALT), DAY_DEALT, None)
    return {sheet.name: [row[1:] for row in sheet.rows] for sheet in made.sheets if sheet.name in ("stakes", "awards")}


def test_a_lone_table_brings_its_staff_pools_and_reports_after_a_preview(server, tmp_path):
    table = alone(tmp_path, LOSING, FULL_HOUSE, ROYAL, LOSING)
    table.rig.close()
    before, file, words = money_in(table.rig.settings.site), table.config.read_text(), invite(server)

    declined = uth("join", *words, "--config", table.config, stdin="no\n")
    assert "Mega: the table's $50,001.00, seed included, is added to the link's $50,000.00." in declined.stdout
    assert "The meter will show $100,001.00." in declined.stdout
    assert "the table's too, which are $56,500.00" in declined.stdout
    assert f"{DEALER} is left out, since that id is Someone else's" in declined.stdout
    assert (declined.returncode, table.config.read_text(), money_in(server.site)) == (
        1,
        file,
        {"stakes": [], "awards": []},
    )

    typed = words[1].lower().replace("o", "0").split("-")
    done = uth("join", words[0], *typed, "--config", table.config, *SIGNERS, stdin=f"yes\n{PINS}")
    assert done.returncode == 0, done.stderr
    assert before["stakes"][0][:2] == [8, 4000]
    assert money_in(server.site) == before
    assert Roster.at(server.site.folder).authenticate(SUPERVISOR.id, demo_pin(SUPERVISOR)) == SUPERVISOR
    with closing((joined := linked(table)).rig):
        settles(joined, lambda: joined.view.meters.get("mega") == 10_000_100)
        joined.rig.tell_the_pit()
    assert money_in(table.rig.settings.site) == before
    assert "server's. Run this there" in uth("report", "--data", table.rig.data, "--day", "2031-01-01").stderr
    assert uth("jackpot", "audit", "--config", server.config).returncode == 0


@pytest.mark.slow
def test_a_code_works_once_and_a_table_that_never_took_a_wager_adds_no_seed(server, tmp_path):
    first, second = alone(tmp_path / "first"), alone(tmp_path / "second")
    words = invite(server)
    for table in (first, second):
        table.rig.close()
    done = uth("join", *words, "--config", first.config, "--yes", *SIGNERS, stdin=PINS)
    assert (done.returncode, "its seeds go back to the house" in done.stdout) == (0, True), done.stderr
    assert "mistyped, used or out of date" in uth("join", *words, "--config", second.config, "--yes").stderr
    assert "on the link already" in invite(server)
    with reading_ledger(server.site) as ledger:
        assert ledger.meters["mega"] == 5_000_000


def test_a_code_lapses_and_a_server_with_another_ca_is_told_nothing(server, monkeypatch):
    address, current = invite(server)
    boss = Roster.at(server.site.folder).require("900")
    with writing_ledger(server.site, datetime.now(UTC) - timedelta(minutes=16)) as ledger:
        old = invitations.invite(ledger, "UTH-3", "An older CA", Signature(by=boss, reason="Late"))
    with pytest.raises(Problem, match="out of date"):
        joining.fetch_authority(address, old)
    monkeypatch.setattr(joining, "ask", lambda *_: Authority(pem="An impostor's CA"))
    with pytest.raises(Problem, match="not the server that gave that code"):
        joining.fetch_authority(address, JoinCode.read(current))


@pytest.mark.slow
def test_a_join_that_is_cut_short_is_run_again_and_counts_once(server, tmp_path):
    table = alone(tmp_path, FULL_HOUSE)
    table.rig.close()
    before, words = money_in(table.rig.settings.site), invite(server)
    (in_the_way := tmp_path / ".new-link.key").mkdir()
    order = ("join", *words, "--config", table.config, "--yes")
    assert uth(*order, *SIGNERS, stdin=PINS).returncode == 1
    in_the_way.rmdir()
    done = uth(*order)
    assert (done.returncode, "added to the link's already" in done.stdout) == (0, True), done.stderr
    with reading_ledger(server.site) as ledger:
        assert (ledger.meters["mega"], money_in(server.site)) == (10_000_100, before)


@pytest.mark.slow
def test_nothing_that_was_paid_alone_is_owed_again_on_the_link(server, tmp_path):
    table = alone(tmp_path, LOSING, FULL_HOUSE, at=datetime.now(UTC) - timedelta(days=1))
    table.approve(events.Amend(round=1, reason="Video"))
    table.approve(events.KeyCards(seats={2: "Ah 4h"}))
    table.key_what_is_asked()
    table.next()
    console = Console(table)
    console.key_stakes(2, ante=500, play=2000)
    console.record(2, console.accounts()[2])
    table.rig.close()
    assert uth("join", *invite(server), "--config", table.config, "--yes", *SIGNERS, stdin=PINS).returncode == 0
    with closing((joined := linked(table)).rig):
        settles(joined, lambda: joined.view.meters)
        joined.rig.tell_the_pit()
        with server.site.reading(ARCHIVE) as sql, reading_ledger(server.site) as ledger:
            assert sql.execute("SELECT max(version) FROM rounds").fetchone() == (2,)
            assert unsettled.open_accounts(sql, ledger) == []
        joined.approve(events.Amend(round=2, reason="Video"))
        joined.approve(events.KeyCards(seats={1: "2s 2c"}))
        joined.key_what_is_asked()
        joined.next()
        joined.rig.pass_time(1)
    with reading_ledger(server.site) as ledger:
        assert [(hit.award, hit.needs_confirming) for hit in open_hits(ledger)] == [("four_of_a_kind", True)]
        assert "took away its Full house" in latest_alerts(ledger)[0].body
