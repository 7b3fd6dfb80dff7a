"""Whatever answers at a link's address, or fails to, the table deals on."""

import os
import signal
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import httpx
import psycopg
import pytest

from controller.game import events
from controller.protocol.jackpot import Unreachable
from tests.fleet.support import LOSING, ROYAL
from tests.jackpot.links import Caller, Ledger, link_section, remote, staffed
from tests.support import eventually


def plainly(status, body):
    return f"HTTP/1.1 {status} So\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n".encode() + body


ANSWERS = [
    *(plainly(404, body) for body in (b'"Not Found"', b"[]", b"null", b'{"error": 5}', b'{"error": "\\ud800"}')),
    *(plainly(status, b'{"error": "Slow down"}') for status in (401, 403, 409, 429, 500)),
    *(plainly(200, body) for body in (b"", b"{}", b"<html>Sign in</html>", b"\xff\xfe", b"[" * 100_000)),
    plainly(302, b""),
    plainly(200, b"x" * 5_000_000),
    b"SSH-2.0-OpenSSH\r\n",
    b"",
]


@pytest.fixture
def impostor():
    """It sends whatever `answer()` yields."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            with suppress(OSError):
                self.wfile.writelines(stand_in.answer())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        stand_in = SimpleNamespace(address=f"http://127.0.0.1:{http.server_port}", keys_for=lambda _: ["key"])
        yield stand_in
        http.shutdown()


@pytest.mark.slow
def test_no_answer_of_another_program_hides_the_next_address_or_is_more_than_a_fault(server, impostor, tmp_path):
    for answer in ANSWERS:
        impostor.answer = lambda answer=answer: [answer]
        with remote(tmp_path, "A", server, impostor) as link:
            link.urls.reverse()
            assert Caller(link, server.settings.terms).send().board.meters["mega"] == 5_000_000
        with remote(tmp_path, "A", impostor) as link, pytest.raises(Unreachable) as failure:
            Caller(link, server.settings.terms).send()
        assert len(str(failure.value).encode()) < 400


@pytest.mark.slow
def test_a_call_that_never_ends_counts_as_the_link_being_down(server, impostor, run_table, tmp_path):
    released = threading.Event()

    def endless_headers():
        yield b"HTTP/1.1 200 OK\r\nX-Slow: "
        while not released.wait(0.5):
            yield b"."

    impostor.answer = endless_headers
    table = run_table(link=link_section(tmp_path, "Demo", server, impostor))
    eventually(lambda: table.rig.http.post("/api/session", json={"id": "11", "pin": "1111"}).is_success)
    table.open()
    table.start(1, also=["jackpot"], **ROYAL)
    table.rig.settled_meters()
    server.kill()
    table.go_to("showdown")
    table.rig.wait(lambda view: view.felt.seats[0].award_amount == 5_000_000)
    table.approve(events.VerifyAward())
    table.next()
    released.set()
    assert table.view.last_closed == 1


@pytest.mark.slow
def test_a_stalled_database_fails_the_servers_health_and_blanks_its_meters(serve, postgres, run_table, tmp_path):
    server = staffed(serve(database := postgres.new_database()))
    table = run_table(link=link_section(tmp_path, "Demo", server))
    eventually(lambda: table.rig.http.post("/api/session", json={"id": "11", "pin": "1111"}).is_success)
    table.open()
    with psycopg.connect(database, autocommit=True) as db, ExitStack() as stalled:
        others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
        for (backend,) in db.execute(others).fetchall():
            os.kill(backend, signal.SIGSTOP)
            stalled.callback(os.kill, backend, signal.SIGCONT)
        health = f"{server.address}/health"
        eventually(lambda: httpx.get(health, trust_env=False).status_code == 503)
        assert "uth_meter" not in httpx.get(f"{server.address}/metrics", trust_env=False, timeout=60).text
        table.rig.wait(lambda _: "No new jackpot wagers" in table.notices)
        table.start(1, also=["jackpot"], **LOSING)
        assert table.view.lamps.jackpot == []
        table.finish()
        eventually(lambda: httpx.get(health, trust_env=False).status_code == 200)
    eventually(lambda: not table.notices)
    table.start(1, also=["jackpot"], **LOSING)
    eventually(lambda: Ledger.of(server).balance("players:stakes") == -500)
