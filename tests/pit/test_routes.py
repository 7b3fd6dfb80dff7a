import asyncio
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import httpx
import pytest
import trustme
from prometheus_client.parser import text_string_to_metric_families

from controller.game.terms import Role
from controller.pit.schema import ARCHIVE
from controller.pit.sessions import Sessions
from controller.problem import Problem
from controller.staff.roster import Roster
from controller.storage.site import Site
from controller.table.settings import settings_from
from controller.upkeep.checkup import DailyCheckup
from controller.web.console import Console
from controller.web.server import table_fronts
from hil.rigs.simulated_table import simulated_table
from hil.staff import AUDITOR, DEALER, SUPERVISOR, TECHNICIAN, demo_pin, hire_demo_staff
from tests.jackpot.links import link_section, staffed
from tests.pit.support import console_headers
from tests.support import eventually, refused

ANYONE = {("GET", "/pit"), ("POST", "/pit/api/session"), ("POST", "/pit/api/pin")}
SIGNED_IN = {("GET", f"/pit/api/{name}") for name in ("session", "now", "fleet")} | {("POST", "/pit/api/sign_out")}
READS = {("GET", f"/pit/api/{name}") for name in ("dealers", "rounds", "round", "slip", "report", "csv")}
ROUTES = [(method, route.path) for route in Console(None, None, None).router.routes for method in route.methods]


@pytest.fixture(params=["lone", "linked"])
def pit(request, run_table, serve, short_path):
    """A running table, and a client of whichever program serves its console."""
    if request.param == "lone":
        yield (table := run_table()), table.rig.http
        return
    server = staffed(serve())
    table = run_table(link=link_section(short_path, "Demo", server))
    with httpx.Client(base_url=server.address, trust_env=False, timeout=60) as http:
        yield table, http


@pytest.mark.slow
def test_every_route_with_every_role_and_none(pit):
    table, http = pit
    refusal = http.post("/pit/api/session", json={"id": DEALER.id, "pin": demo_pin(DEALER)})
    assert (refusal.status_code, refusal.json()["code"]) == (403, "not_permitted")
    callers = {
        "nobody": ({}, ANYONE),
        "a made-up token": ({"Authorization": "Bearer x"}, ANYONE),
        "a dealer's display": (table.rig.authorization(DEALER), ANYONE),
        "a supervisor's display": (table.rig.authorization(SUPERVISOR), ANYONE),
        "a technician": (console_headers(http, TECHNICIAN), ANYONE | SIGNED_IN),
        "an auditor": (console_headers(http, AUDITOR), ANYONE | SIGNED_IN | READS),
        "a supervisor": (console_headers(http), set(ROUTES)),
    }
    assert len(ROUTES) == 30
    for who, (headers, allowed) in callers.items():
        for method, path in sorted(ROUTES, key=lambda route: "sign_out" in route[1]):
            status = http.request(method, path, headers=headers, json={} if method == "POST" else None).status_code
            expected = (
                (200, 422) if (method, path) in allowed else (403,) if who in ("a technician", "an auditor") else (401,)
            )
            assert status in expected, (who, method, path)
        assert http.get("/pit/api/now", headers=headers).status_code == 401
    assert table.rig.http.get("/api/session", headers=console_headers(http)).status_code == 401


@pytest.mark.slow
def test_bad_input_gets_a_clear_error(pit):
    _, http = pit
    supervisor = console_headers(http)
    for route, why in {
        "rounds?cards=Ax": "not a card",
        "rounds?seat=9": "seat",
        "rounds?number=abc": "in digits, such as 412",
        "report?day=2030-01-02&until=2030-01-01": "after the first",
        "rounds?since=9999-12-31T23:59": "year",
        "rounds?number=" + "9" * 30: "number",
        "rounds?table=%00": "control character",
        "round?id=77": "no such round",
        "slip?id=77": "no hit",
        "order?id=x": "no such order",
        "report?day=0001-01-01": "out of range",
        "report?day=2030-01-01&shift=x": "no shift",
    }.items():
        answer = http.get(f"/pit/api/{route}", headers=supervisor)
        assert (answer.is_client_error, why in answer.json()["error"]) == (True, True), route
    for route, body in {
        "verify": {"table": "Demo", "verification": {"round": 1, "step": 1}},
        "pay": {"id": 1, "reason": "Owed"},
    }.items():
        assert "PIN" in http.post(f"/pit/api/{route}", headers=supervisor, json=body | {"pin": "0"}).json()["error"]


def test_a_tables_key_opens_only_its_own_filing(serve):
    server = serve()
    key, _ = server.keys_for("A", "B")
    update = {"epoch": "e", "origin": "o", "terms": server.settings.terms.model_dump(), "at": "2030-01-01T00:00:00Z"}
    for route, body in {"news": update, "seals": {}}.items():
        for headers in ({}, {"Authorization": f"Bearer {key}"}):
            answer = httpx.post(
                f"{server.address}/link/v1/{route}", json=body | {"table": "B"}, headers=headers, trust_env=False
            )
            assert answer.status_code == 401


def test_a_session_ends_with_its_day_or_with_a_change_to_its_holder(tmp_path):
    hire_demo_staff(roster := Roster.at(tmp_path))
    now = datetime.now(UTC)
    with closing(Site(tmp_path).database(ARCHIVE)) as archive:
        sessions = Sessions(archive, roster)
        token = sessions.start(SUPERVISOR, now)
        assert [sessions.holder_of(token, now + timedelta(hours=hours)) for hours in (11, 13)] == [SUPERVISOR, None]
        for change in (
            lambda: roster.set_pin("21", "9999"),
            lambda: roster.set_role("21", Role.TECHNICIAN),
            lambda: roster.set_active("21", False),
        ):
            token = sessions.start(SUPERVISOR, now)
            change()
            assert sessions.holder_of(token, now) is None


@pytest.mark.slow
def test_other_machines_reach_the_console_only_on_its_own_listener_with_tls(run_table, short_path):
    with refused("needs TLS", Problem):
        settings_from(simulated_table(short_path, short_path, pit={"web": {"host": "0.0.0.0"}}))
    authority, pem = trustme.CA(), short_path / "pit.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.configure_trust(trust := ssl.create_default_context())
    table = run_table(pit={"web": {"port": 0, "certificate": str(pem)}})
    address = next(line["console"] for line in table.rig.process.logged if "console" in line).removesuffix("/pit")
    with httpx.Client(base_url=address, verify=trust, trust_env=False, timeout=60) as http:
        assert (address[:6], http.get("/pit/api/now", headers=console_headers(http)).status_code) == ("https:", 200)
        assert [http.get(route).status_code for route in ("/metrics", "/api/screen", "/placard")] == [200, 404, 404]


def test_the_displays_listener_keeps_the_console_to_its_own_machine(open_table):
    rig = open_table(pit={"web": {}}).rig
    daemon = SimpleNamespace(
        settings=rig.settings,
        boards=None,
        roster=None,
        checkup=DailyCheckup(Site(rig.data)),
        pit=rig.pit,
        pit_uplink=rig.pit_uplink,
    )

    async def from_afar(front):
        transport = httpx.ASGITransport(front.app, client=("192.0.2.7", 1))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as http:
            return [(await http.get(route)).status_code for route in ("/pit", "/pit/api/now", "/health")]

    with ThreadPoolExecutor(1) as thread:  # Playwright may be holding this thread's loop.
        statuses = list(thread.map(asyncio.run, map(from_afar, table_fronts(daemon))))
    assert statuses == [[403, 403, 200], [200, 401, 200]]


def metrics(http):
    families = text_string_to_metric_families(http.get("/metrics").text)
    return {(each.name, *sorted(each.labels.values())): each.value for family in families for each in family.samples}


@pytest.mark.slow
def test_health_and_metrics_follow_the_table(pit):
    table, http = pit
    own = table.rig.http
    eventually(lambda: own.get("/health").json() == {"status": "ok", "problems": []})
    table.open()
    table.start(1, 2, also=["jackpot"])
    table.rig.set_working("sensors", False)
    wanted = {
        ("uth_meter_minor_units", "mega"): 5_000_100,
        ("uth_phase", "Demo", "dealing"): 1,
        ("uth_occupied_seats", "Demo"): 2,
        ("uth_device_up", "Demo", "Sensors"): 0,
    }
    eventually(lambda: wanted.items() <= metrics(http).items())
    assert own.get("/health").json()["status"] == "degraded"
    supervisor = console_headers(http)
    table.rig.set_working("journal", False)
    table.rig.set_working("sensors", True)
    eventually(lambda: own.get("/health").status_code == 503)
    eventually(lambda: "cannot store anything" in http.get("/pit/api/now", headers=supervisor).text)


@pytest.mark.slow
def test_a_filling_disk_is_warned_of_while_the_table_deals_on(run_table):
    table = run_table()
    table.rig.kill()
    table.rig.config.write_text(
        table.rig.config.read_text().replace("warn_below_mb = 10", "warn_below_mb = 1000000000")
    )
    table.rig.start()
    table.rig.wait(lambda _: "MB is free" in table.notices and "Connecting" not in table.notices)
    table.open()
    table.start(1)
    table.finish()
    supervisor = console_headers(http := table.rig.http)
    assert "MB is free" in http.get("/health").text
    eventually(lambda: "MB is free" in http.get("/pit/api/now", headers=supervisor).text)
