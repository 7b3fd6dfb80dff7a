import socket

import pytest

from hil.staff import DEALER, RELIEF, SUPERVISOR, TECHNICIAN, demo_pin
from tests.support import running_table

VOID = {"type": "void", "reason": "Misdeal"}


@pytest.fixture(scope="module")
def table():
    """In the middle of a round, which no request here may change."""
    with running_table(table={"id": "<i>T&1"}) as table:
        table.open()
        table.start(1)
        table.deal()
        before = table.view
        yield table
        assert table.view == before


def order(table, by, command, **rest):
    headers = table.rig.authorization(by) if by else {}
    answer = table.rig.http.post("/api/commands", json={"command": command, **rest}, headers=headers)
    return answer.status_code, answer.json()["code"]


def approval(person, pin=None):
    return {"id": person.id, "pin": pin or demo_pin(person)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("by", "approved", "answer"),
    [
        (None, approval(SUPERVISOR), (401, "sign_in")),
        (DEALER, None, (403, "needs_approval")),
        (DEALER, approval(SUPERVISOR, "0000"), (403, "bad_credentials")),
        (DEALER, approval(DEALER), (403, "not_permitted")),
        (DEALER, approval(TECHNICIAN), (403, "not_permitted")),
        (RELIEF, approval(SUPERVISOR), (403, "not_permitted")),
        (SUPERVISOR, approval(SUPERVISOR), (403, "not_permitted")),
        (TECHNICIAN, approval(SUPERVISOR), (403, "not_permitted")),
    ],
)
def test_the_daemon_enforces_every_role(table, by, approved, answer):
    assert order(table, by, VOID, approval=approved) == answer


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        {"type": "card_read", "card": "As"},
        {"type": "sensed"},
        {"type": "recall"},
        {"type": "next"},
        {"type": "set_choice", "seat": 9},
        {},
        7,
    ],
)
def test_a_screen_cannot_play_a_device_or_send_nonsense(table, command):
    assert order(table, DEALER, command) == (422, "bad_request")


def test_a_command_for_another_step_or_round_is_stale(table):
    assert order(table, DEALER, {"type": "next"}, step=table.view.step - 1) == (409, "stale")
    assert order(table, DEALER, {"type": "call_supervisor"}, round=2) == (409, "stale")


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 422, "Invalid JSON"),
        (b"\xff", 422, "Invalid JSON"),
        (b'{"id": "\\ud800", "pin": "1"}', 422, "Invalid JSON"),
        (b'{"id": "11", "pin": 90817}', 422, "pin: this is not allowed"),
        (b'{"id": "11\' OR 1 --", "pin": "1111"}', 403, "Wrong id or PIN"),
        (b" " * 20_000, 413, "16 KiB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_body_gets_its_cause_and_no_pin_is_echoed(table, body, status, cause):
    answer = table.rig.http.post("/api/session", content=body)
    assert (answer.status_code, cause in answer.json()["error"], "90817" in answer.text) == (
        status,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "rebound.example"}, 421),
    ],
)
@pytest.mark.parametrize("route", ["/api/screen", "/api/stream", "/api/commands"])
def test_another_site_is_refused_even_with_a_token(table, headers, status, route):
    method = "POST" if route == "/api/commands" else "GET"
    answer = table.rig.http.request(method, route, headers=headers | table.rig.authorization(DEALER))
    assert answer.status_code == status


def test_a_table_started_by_uth_run_has_no_virtual_felt(table):
    assert [table.rig.http.get(route).status_code for route in ("/felt", "/felt/scene")] == [404, 404]


def test_a_round_that_is_not_closed_cannot_be_recalled(table):
    for number in (0, 1, "9" * 5000, "x"):
        answer = table.rig.http.get(f"/api/rounds/{number}", headers=table.rig.authorization(SUPERVISOR))
        assert answer.is_client_error


def test_a_tables_name_stays_text(table):
    assert "Table &lt;i&gt;T&amp;1" in table.rig.http.get("/placard").text


def test_it_listens_on_loopback_only(table):
    assert table.rig.address.startswith("http://127.0.0.1:")


def test_a_request_that_is_dropped_in_mid_body_logs_no_error(run_table):
    process = run_table().rig.process
    head = b"POST /api/session HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\nExpect: 100-continue\r\n\r\n"
    with socket.create_connection(("127.0.0.1", process.port), timeout=30) as connection:
        connection.sendall(head)
        assert b"100 Continue" in connection.recv(100)
        connection.sendall(b'{"id":')
    process.stop()
    assert [line for line in process.logged if line["level"] == "error"] == []
