"""Tables and servers together."""

import json
import shutil
from contextlib import closing
from dataclasses import replace

import httpx
import pytest
import trustme

from controller.game import events
from controller.game.refusal import NotPermitted
from controller.jackpot.schema import LEDGER
from controller.ops import backup, restoring
from controller.problem import Problem
from controller.protocol.jackpot import Unreachable
from controller.server.settings import server_settings_from
from controller.storage.postgres import PostgresDatabase
from controller.table.link.settings import LinkSettings
from hil.staff import AUDITOR, SECOND_SUPERVISOR, SUPERVISOR
from tests.jackpot.links import Caller, Ledger, link_section, remote, settles, staffed
from tests.support import ROOT, eventually, refused, uth, virtual_table

ROYAL = {"also": ["jackpot"], "board": "Qs Js Ts 2h 3d", "seats": {1: "As Ks"}}
SIGNED = ["--by", SUPERVISOR.id, "--reason", "Ordered"]


@pytest.mark.slow
def test_a_hit_with_the_link_down_is_verified_at_the_table_and_worth_what_it_showed(serve, linked):
    server = serve()
    cut_off, other = linked("A", server), linked("B", server)
    other.start(1, 2, 3, **ROYAL)
    settles(cut_off, lambda: cut_off.view.meters["mega"] == 5_000_150)
    cut_off.start(1, **ROYAL)
    other.go_to("showdown")
    assert other.seat(1).award_amount == 5_000_200
    server.kill()
    cut_off.go_to("showdown")
    assert (cut_off.seat(1).award_amount, cut_off.seat(1).remarks) == (5_000_150, ["At least: the link is down"])
    cut_off.approve(events.VerifyAward())
    cut_off.next()
    assert "No new jackpot wagers" in cut_off.notices
    server.start()
    settles(cut_off, lambda: cut_off.history[0].awards[0].amount)
    hit = Ledger.of(server).hits[1]
    assert (hit.status, hit.amount, hit.house_funded) == ("paid", 5_000_150, 150)
    assert cut_off.history[0].awards[0].amount == 5_000_150
    assert "Table B hit the Mega pool first" in cut_off.notices


def test_above_a_set_amount_a_second_supervisor_signs(open_table):
    table = open_table(procedures={"second_signature_above": 5_000_000})
    table.start(1, **ROYAL)
    table.go_to("showdown")
    table.approve(events.VerifyAward())
    assert ("A second supervisor" in table.view.prompt.detail, table.rig.table.jackpot_client.board.winners) == (
        True,
        [],
    )
    with refused("second supervisor", NotPermitted):
        table.approve(events.VerifyAward())
    table.approve(events.VerifyAward(), SECOND_SUPERVISOR)
    table.next()
    (hit,) = Ledger(table.rig.jackpot.controller.database).hits
    slip = [
        " ".join(line.split()) for line in uth("jackpot", "slip", hit.id, "--data", table.rig.data).stdout.split("\n")
    ]
    assert {
        "Table Demo",
        "Round 1, seat 1",
        "Cards As Ks",
        "Board Qs Js Ts 2h 3d",
        "Amount $50,000.50",
        f"Verified {SUPERVISOR}",
        f"Verified {SECOND_SUPERVISOR}",
        "** REPORT FOR TAX **",
        "SIMULATED: NOT PAYABLE",
    } <= set(slip)


@pytest.mark.parametrize(
    ("amount", "stake", "flagged"), [(200_000, 500, True), (199_999, 500, False), (299_999, 1000, False)]
)
def test_the_tax_flag_needs_both_the_amount_and_the_multiple(table, amount, stake, flagged):
    assert table.rig.settings.ledger.tax.applies(amount, stake) is flagged


@pytest.mark.slow
def test_a_table_fails_over_between_instances(serve, postgres, linked):
    database = postgres.new_database()
    first, second = serve(database), serve(database)
    table = linked("A", first, second)
    first.kill()
    table.start(1, also=["jackpot"])
    assert (table.view.meters["mega"], table.notices) == (5_000_050, "")


@pytest.mark.slow
def test_a_revoked_key_and_other_terms_stop_jackpot_wagers_with_the_reason(serve, linked):
    server = serve()
    table, foreign = linked("A", server), linked("B", server, currency={"code": "EUR"})
    assert "Its currency is EUR, and the ledger's USD" in foreign.notices
    assert linked("C", server, table={"rules": "multi-box"}).notices == ""
    assert uth("jackpot", "revoke", "A", "--config", server.config).returncode == 0
    settles(table, lambda: "unknown or revoked" in table.notices)


def test_beyond_loopback_there_must_be_tls_and_its_certificate_is_checked(serve, tmp_path):
    with pytest.raises(ValueError, match="needs TLS"):
        LinkSettings(urls=["http://jackpot.example"], key_file="key")
    with pytest.raises(Problem, match="needs TLS"):
        server_settings_from({"server": {"rules": "standard", "data": "."}, "web": {"host": "0.0.0.0"}})
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    server = serve(web={"certificate": str(tmp_path / "server.pem")})
    with remote(tmp_path, "A", server) as link, pytest.raises(Unreachable, match="CA is not accepted"):
        Caller(link, server.settings.terms).wager(1)
    with remote(tmp_path, "A", server, ca_file="ca.pem") as link:
        assert Caller(link, server.settings.terms).send().board.meters["mega"] == 5_000_000


@pytest.mark.slow
def test_the_server_owns_the_staff_list_and_a_table_keeps_a_copy(serve, postgres, run_table, tmp_path):
    server = staffed(serve(postgres.new_database()))
    table = run_table(link=link_section(tmp_path, "Demo", server))

    def signs_in(staff_id, pin):
        return table.rig.http.post("/api/session", json={"id": staff_id, "pin": pin}).is_success

    def listed():
        return uth("staff", "list", "--data", table.rig.data).stdout

    uth("staff", "add", 500, "--name", "New", "--role", "dealer", "--config", server.config, stdin="2468")
    uth("staff", "disable", 12, "--config", server.config)
    eventually(lambda: listed().count("disabled") == 1 and "New" in listed())
    server.kill()
    assert f"{server.address}: The jackpot server does not answer" in uth("doctor", "--config", table.rig.config).stdout
    assert (signs_in("500", "2468"), signs_in("12", "1212")) == (True, False)
    with refused("change nothing"):
        table.do(events.TakeTable(), by=AUDITOR)
    assert "Change it at the server" in uth("staff", "enable", 12, "--data", table.rig.data).stderr
    assert "Make the key at the server" in uth("feed", "key", "Pagers", "--data", table.rig.data).stderr


def test_a_restored_table_takes_wagers_again_once_reconciled(serve, linked, tmp_path):
    server = serve()
    old = linked("A", server)
    made = backup.back_up(old.rig.data, tmp_path / "backups", keep=1)
    old.start(1, also=["jackpot"])
    restoring.restore(made, tmp_path / "spare", replace=False)
    spare = virtual_table(tmp_path / "spare", table={"id": "A"}, link=old.rig.settings.file.link.model_dump())
    with closing(spare.rig):
        settles(old, lambda: "taken this table's place" in old.notices)
        spare.bet(1, "jackpot")
        assert ("must reconcile" in spare.notices, spare.seat(1).spots["jackpot"].wagered) == (True, False)
        spare.approve(events.Reconcile(lost_stakes=1000))
        spare.next()
        assert (spare.notices, spare.view.meters["mega"]) == ("", 5_000_200)


@pytest.mark.slow
def test_a_server_restored_from_a_backup_gets_what_it_lost_from_the_tables(serve, linked, tmp_path):
    server = serve()
    table, data = linked("A", server), server.config.parent / "data"
    made = backup.back_up(data, tmp_path / "backups", keep=1)
    table.start(1, **ROYAL)
    table.go_to("showdown")
    assert "in use" in uth("restore", made, "--data", data, "--replace").stderr
    server.kill()
    settles(table, lambda: table.notices)
    restoring.restore(made, data, replace=True)
    server.start()
    settles(table, lambda: [hit.amount for hit in Ledger.of(server).hits] == [5_000_050])


@pytest.mark.slow
def test_a_round_that_was_open_in_a_backup_is_neither_played_nor_undone_again(serve, linked, tmp_path):
    server = serve()
    old, data = linked("A", server), server.config.parent / "data"
    servers_backup = backup.back_up(data, tmp_path / "server", keep=1)
    old.start(1, **ROYAL)
    old.go_to("showdown")
    made = backup.back_up(old.rig.data, tmp_path / "backups", keep=1)
    old.approve(events.VerifyAward())
    old.next()
    restoring.restore(made, tmp_path / "spare", replace=False)
    spare = virtual_table(tmp_path / "spare", table={"id": "A"}, link=old.rig.settings.file.link.model_dump())
    with closing(spare.rig):
        assert (spare.view.phase, spare.history[0].status, Ledger.of(server).hits[0].status) == (
            "betting",
            "void",
            "paid",
        )
        server.kill()
        restoring.restore(servers_backup, data, replace=True)
        server.start()
        settles(spare, lambda: "must reconcile" in spare.notices)
        spare.approve(events.Reconcile(lost_stakes=0))
        settles(spare, lambda: [hit.amount for hit in Ledger.of(server).hits] == [5_000_050])


@pytest.mark.slow
def test_a_top_up_that_comes_after_the_signature_is_owed_by_the_pit(serve, linked):
    server = serve()
    first, second = linked("A", server), linked("B", server)
    for table in (first, second):
        table.start(1, **ROYAL)
    for table in (first, second):
        table.go_to("showdown")
    first.approve(events.Void(reason="Misdeal"))
    second.approve(events.VerifyAward())
    assert (second.seat(1).award_amount, "The pit pays the rest" in second.notices) == (5_000_000, True)
    second.next()
    # The void round's wager has gone back, so only the winner's own is on the meter.
    assert [(hit.paid, hit.owed) for hit in Ledger.of(server).hits] == [(0, 0), (5_000_000, 50)]


@pytest.mark.parametrize(
    ("boards", "hits"),
    [
        (["Qs Js 7h 2h 3d", "Qs Js 2h 3d Ts"], [("paid", 150_015, 0)]),
        (["Qs Js 2h Ts 3d"], [("rejected", 0, 0), ("verified", 150_015, 350_010)]),
    ],
)
def test_amending_a_paid_hit_owes_only_the_difference(table, boards, hits):
    table.start(1, **ROYAL | {"board": "Qs Js 2h 3d Ts", "dealer": "9c 9d"})
    table.do(events.Reopen())
    table.next()
    table.go_to("showdown")
    table.approve(events.VerifyAward())
    table.next()
    table.approve(events.Amend(round=1, reason="Review"))
    for board in boards:
        table.approve(events.KeyCards(board=board))
    table.approve(events.VerifyAward())
    table.next()
    ledger = Ledger(table.rig.jackpot.controller.database)
    assert [(hit.status, hit.paid, hit.owed) for hit in ledger.hits] == hits
    assert ledger.balance("players:winnings") == hits[-1][1]


@pytest.mark.slow
def test_a_wager_added_after_a_lock_without_meters_is_still_guaranteed(serve, linked):
    server = serve()
    table = linked("A", server)
    server.kill()
    table.rig.restart()
    table.start(1, **ROYAL)
    server.start()
    settles(table, lambda: table.view.meters)
    table.approve(events.SetSpot(seat=1, wager="jackpot", chip=True))
    server.kill()
    table.go_to("showdown")
    assert table.seat(1).award_amount == 5_000_000


@pytest.mark.slow
def test_a_lone_tables_pools_move_onto_a_link_once(serve, linked, tmp_path):
    server, data = staffed(serve()), tmp_path / "A"
    lone = virtual_table(data, table={"id": "A"})
    lone.start(1, also=["jackpot"])
    shutil.copy(server.config.parent / "data/staff.db", data)
    assert "wager in play" in uth("jackpot", "export", "--data", data, *SIGNED, stdin="2121").stderr
    lone.finish()
    lone.rig.close()
    with pytest.raises(Problem, match="pools of its own"):
        linked("A", server)
    assert uth("jackpot", "export", "--data", data, *SIGNED, stdin="2121").stdout == ""
    second = ("--by", SECOND_SUPERVISOR.id, "--reason", "Agreed")
    exports = [uth("jackpot", "export", "--data", data, *second, stdin="2222").stdout for _ in range(2)]
    (tmp_path / "pools.json").write_text(exports[0])
    imports = [
        uth("jackpot", "import", tmp_path / "pools.json", "--config", server.config, *SIGNED, stdin="2121")
        for _ in range(2)
    ]
    assert (exports[0] == exports[1], [each.returncode for each in imports]) == (True, [0, 1])
    table = linked("A", server)
    table.start(1, also=["jackpot"])
    assert table.view.meters["mega"] == 10_000_100


@pytest.mark.slow
def test_a_supervisor_changes_a_lone_tables_pools_while_it_runs(run_table):
    table = run_table()

    def order(*arguments, pin="2121"):
        return uth("jackpot", *arguments, "--data", table.rig.data, *SIGNED, stdin=pin)

    assert "Wrong id or PIN" in order("adjust", "mega", "--amount", 700, pin="0000").stderr
    assert "not a rate" in order("set", "mega", "--contribution", "0.1").stderr
    assert [
        order("adjust", "mega", "--amount", 700).returncode,
        order("set", "minor", "--seed", 200_000).returncode,
    ] == [0, 0]
    table.rig.wait(lambda view: view.meters["mega"] == 5_000_700)
    assert "Minor: seed from $1,500.00 to $2,000.00" in uth("jackpot", "log", "--data", table.rig.data).stdout
    assert "seed $2,000.00" in uth("jackpot", "status", "--data", table.rig.data).stdout


def test_pools_cannot_be_changed_by_editing_the_file(table):
    with pytest.raises(Problem, match="needs a supervisor"):
        table.rig.restart(pools={"mega": {"seed": 1, "contribution": "1%"}})
    table.rig.restart(pools={})


def test_the_audit_exits_non_zero_on_any_difference(table):
    table.start(1, also=["jackpot"])
    clean = uth("jackpot", "audit", "--data", table.rig.data)
    assert (clean.returncode, "$50,000.50" in clean.stdout) == (0, True)
    for nudge, status in ((1, 1), (-1, 0)):
        Ledger(table.rig.jackpot.controller.database).nudge("reserve:minor", nudge)
        assert uth("jackpot", "audit", "--data", table.rig.data).returncode == status


def test_a_newer_format_in_postgresql_is_refused(postgres):
    url = postgres.new_database()
    newer = replace(
        LEDGER,
        migrations=(*LEDGER.migrations, ""),
        postgres_migrations=(*LEDGER.postgres_migrations, "CREATE TABLE a (b TEXT)"),
    )
    with closing(PostgresDatabase(newer, url)) as database, database.writing():
        pass
    with pytest.raises(Problem, match="left untouched"), PostgresDatabase(LEDGER, url).writing():
        pass


def test_the_published_protocol_is_the_one_that_is_served(serve):
    with httpx.Client(base_url=serve().address, trust_env=False) as http:
        served, published = (
            http.get("/link/v1/openapi.json").json(),
            json.loads((ROOT / "docs/link.openapi.json").read_text()),
        )
        answers = [http.post("/link/v1/exchange", json=body) for body in ({}, [], {"table": "x" * 300_000})]

    def outline(api):
        return list(api["paths"]), {
            name: list(each.get("properties", ())) for name, each in api["components"]["schemas"].items()
        }

    assert outline(served) == outline(published)
    assert [(answer.status_code, "error" in answer.json()) for answer in answers] == [
        (422, True),
        (422, True),
        (413, True),
    ]


@pytest.mark.slow
def test_the_demo_runs_a_linked_pit(tmp_path):
    printed = uth("demo", "--tables", 4, "--rounds", 3, "--seed", 1, "--data", tmp_path, "--json")
    dealt = [json.loads(line) for line in printed.stdout.splitlines()]
    staked = sum(seat["jackpot"] for each in dealt for seat in each["round"]["seats"])
    assert (len({each["table"] for each in dealt}), len(dealt), printed.stderr) == (4, 12, "")
    assert f"{50_000 + staked / 1000:,.2f}" in uth("jackpot", "audit", "--data", tmp_path / "jackpot").stdout


def test_a_lost_link_is_logged_once_with_its_cause(serve, linked, logs):
    table = linked("A", server := staffed(serve()))
    server.kill()
    for _ in range(3):
        table.rig.pass_time(1)
    causes = [line["cause"] for line in logs if line["event"] == "jackpot_unreachable"]
    assert (len(causes), "does not answer" in causes[0]) == (1, True)
