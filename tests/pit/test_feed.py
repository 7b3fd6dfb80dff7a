"""The feed of events, and history from a server."""

import json
import subprocess
from contextlib import ExitStack, closing

import httpx
import pytest
from cloudevents.http import from_dict

from controller.game import events
from controller.ops import restoring
from controller.pit import event_feed
from controller.pit.event_feed import events_after
from controller.pit.schema import ARCHIVE
from tests.books.support import FULL_HOUSE, MEGA, NOTHING, LinkedPit, deal
from tests.jackpot.links import link_section, staffed
from tests.pit.support import Console
from tests.support import UTH, eventually, uth, virtual_table


def eventful_day(table):
    deal(table, NOTHING, MEGA)
    table.do(events.CallSupervisor())
    table.do(events.ClearAlerts())
    table.start(1)
    table.place(1, "trips")
    table.approve(events.Void(reason="Misdeal"))
    table.clear()


def test_it_resumes_from_any_event_with_no_gap_and_no_repeat(table, monkeypatch):
    eventful_day(table)
    pit = Console(table).hear()
    whole, end = events_after(pit, None, None)
    assert sorted(from_dict(each)["type"].removeprefix("uth.").removesuffix(".v1") for each in whole) == [
        *("alert.raised", "call.cleared", "call.raised", "hit.claimed", "hit.paid", "hit.verified"),
        *["hold.raised"] * 2,
        *["round.closed"] * 3,
    ]
    assert len({each["id"] for each in whole}) == len(whole)
    monkeypatch.setattr(event_feed, "PAGE", 3)
    for position, event in enumerate(whole, start=1):
        assert events_after(pit, event["cursor"], None)[0] == whole[position : position + 3]
    now = events_after(pit, "now", None)[1]
    deal(table, NOTHING)
    Console(table).hear()
    later, from_now = ([each["data"] for each in events_after(pit, at, None)[0]] for at in (end, now))
    assert (later[0]["number"], from_now) == (4, later)
    assert events_after(pit, None, "Another table")[0] == []


@pytest.mark.slow
def test_a_cursor_that_a_restore_has_undone_starts_again_under_the_same_ids(table):
    eventful_day(table)
    whole, end = events_after(pit := Console(table).hear(), None, None)
    undone = ".".join(f"{place.rpartition('-')[0]}-00000000" for place in end.split("."))
    assert events_after(pit, undone, None)[0] == whole


@pytest.mark.slow
@pytest.mark.parametrize("store", ["lone", "sqlite", "postgres"])
def test_a_keyed_stream_follows_the_play_until_its_key_is_revoked(run_table, serve, short_path, request, store):
    database = request.getfixturevalue("postgres").new_database() if store == "postgres" else None
    server = None if store == "lone" else staffed(serve(database))
    table = run_table(**({"link": link_section(short_path, "Demo", server)} if server else {}))
    where = ["--config", server.config] if server else ["--data", table.rig.data]
    key = {"Authorization": f"Bearer {uth('feed', 'key', 'Pagers', *where).stdout.strip()}"}
    table.open()
    with httpx.Client(base_url=f"{(server or table.rig).address}/feed/v1", trust_env=False, timeout=60) as http:
        assert [http.get(route).status_code for route in ("events", "stream")] == [401, 401]
        assert "cursor of an event" in http.get("events?after=x", headers=key).json()["error"]
        with http.stream("GET", "stream", headers=key) as stream:
            lines = stream.iter_lines()
            deal(table, FULL_HOUSE)
            heard = (json.loads(line[5:]) for line in lines if line.startswith("data: {"))
            first, *rest = [next(heard) for _ in range(3)]
            with http.stream("GET", "stream", headers=key | {"Last-Event-ID": first["cursor"]}) as again:
                resumed = (json.loads(line[5:])["id"] for line in again.iter_lines() if line.startswith("data: {"))
                assert {next(resumed), next(resumed)} == {each["id"] for each in rest}
            assert len(http.get("events", headers=key).json()) == 3
            uth("feed", "revoke", "Pagers", *where)
            assert list(heard) == []


def numbers(*arguments):
    done = uth("history", "--json", *arguments)
    return [(each["number"], each["version"]) for each in map(json.loads, done.stdout.splitlines())] or done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("source", ["table", "server"])
def test_history_since_and_follow(serve, short_path, source):
    server = staffed(serve())
    table = virtual_table(short_path / "a", table={"id": "A"}, link=link_section(short_path, "A", server))
    where = ["--data", table.rig.data] if source == "table" else ["--config", server.config, "--table", "A"]
    with closing(table.rig):
        for _ in range(3):
            deal(table)
            table.rig.pass_time(3600)
        table.rig.tell_the_pit()
        assert numbers(*where, "--since", 2) == numbers(*where, "--since", "2030-01-01T00:30Z") == [(2, 1), (3, 1)]
        assert "neither a round's number" in numbers(*where, "--since", "yesterday noon")
        command = [UTH, "history", "--json", "--follow", "--since", "3", *where]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as following:
            try:
                assert json.loads(following.stdout.readline())["number"] == 3
                table.approve(events.Amend(round=3, reason="Dispute"))
                table.approve(events.Void(reason="Misdeal"))
                table.rig.tell_the_pit()
                assert json.loads(following.stdout.readline())["status"] == "void"
            finally:
                following.kill()
    assert (numbers(*where)[-1], numbers(*where, "--round", 3)) == ((3, 2), [(3, 1), (3, 2)])


@pytest.mark.slow
def test_a_dead_table_s_round_is_replayed_from_the_server(serve, short_path):
    server, order = staffed(serve()), {"board": "by_street", "burn_before": ["flop", "turn"]}
    table = virtual_table(short_path / "a", table={"id": "A"}, deal=order, link=link_section(short_path, "A", server))
    with closing(table.rig):
        table.bet(2, "trips")
        table.start(1, also=["jackpot"], board="Qs Js Ts 2h 2d", dealer="7c 4d", seats={1: MEGA, 2: NOTHING})
        table.go_to("flop", play=False)
        table.play(1)
        table.do(events.KeyStakes(seat=1, ante=500))
        table.go_to("river", play=False)
        table.fold(2)
        table.go_to("showdown")
        table.verify()
        table.finish()
        table.rig.tell_the_pit()
    scenario = short_path / "dead.scenario"
    scenario.write_text(uth("hil", "replay", "--config", server.config, "--table", "A", "--round", 1).stdout)
    done = uth("hil", "run", scenario)
    assert (done.returncode, "expect award 1 mega" in scenario.read_text()) == (0, True), done.stdout
    assert "has filed nothing" in uth("hil", "replay", "--config", server.config, "--table", "Z", "--round", 1).stderr


def test_a_round_that_is_filed_before_the_others_after_a_restore_is_still_sent(tmp_path):
    def numbers(found):
        return [each["data"]["table"] for each in found if each["type"] == "uth.round.closed.v1"]

    with ExitStack() as stack:
        pit = LinkedPit(tmp_path, stack, *"ABC")
        a, b, c = (pit.table(name) for name in "ABC")
        console = Console(a, site=pit.site)
        made = pit.back_up()
        for table in (b, a):
            deal(table, NOTHING)
            table.rig.tell_the_pit()
        sent, cursor = events_after(console.pit, None, None)
        pit.server.switch_off()
        restoring.restore(made, pit.server.data, replace=True, only=[ARCHIVE])
        pit.server.switch_on()
        deal(c, NOTHING)
        for table in (c, a, a, b, b):
            table.rig.tell_the_pit()
        assert (sorted(numbers(sent)), "C" in numbers(events_after(console.pit, cursor, None)[0])) == (["A", "B"], True)


@pytest.mark.slow
def test_a_standard_client_goes_on_after_an_outage_of_the_database(serve, postgres, page):
    server = staffed(serve(postgres.new_database()))
    key = uth("feed", "key", "Pagers", "--config", server.config).stdout.strip()
    page.set_extra_http_headers({"Authorization": f"Bearer {key}"})
    page.goto(f"{server.address}/health")
    postgres.crash()
    try:
        with page.expect_response("**/feed/v1/stream"):
            page.evaluate('new EventSource("/feed/v1/stream").addEventListener("alive", () => (window.isAlive = true))')
    finally:
        postgres.start()
    eventually(lambda: page.evaluate("window.isAlive"))
