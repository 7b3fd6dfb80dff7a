"""A linked table and its server, as each release stored them. Never regenerate these files.

Table A has dealt two rounds. The server went down in the second, so the Mega that was then paid is still in the outbox.
`calls.jsonl` has what the table sent when a server of its own release came back, and what it was answered.
"""

import json
import shutil
from pathlib import Path

import httpx
import pytest

from tests.jackpot.links import Ledger, settles, staffed
from tests.support import load_dumps, uth

FOLDER = Path(__file__).parent
TOO_OLD, STILL_SERVED = ["format_1", "format_2"], ["format_3", "format_4"]
# With the link down, the table paid the meter as it stood before the winner's own wager.
THE_HIT = [("mega", 5_000_100, 5_000_050)]


@pytest.fixture
def server(serve, release):
    """Today's server, on that release's data."""
    server = serve()
    server.kill()
    shutil.rmtree(data := server.settings.site.folder)
    data.mkdir(mode=0o700)
    load_dumps(FOLDER / release / "linked/server", data)
    server.start()
    return staffed(server)


def calls_of(release, server):
    """Makes each recorded call, and gives today's answer with the recorded one."""
    headers = {"Authorization": f"Bearer {server.keys_for('A')[0]}"}
    with httpx.Client(base_url=server.address, headers=headers, trust_env=False) as http:
        for call in map(json.loads, (FOLDER / release / "linked/calls.jsonl").read_text().splitlines()):
            yield http.post(call["route"], json=call["request"]), call


def hits_at(server):
    return [(hit.award, hit.amount, hit.paid) for hit in Ledger.of(server).hits]


def assert_it_plays_on_once_upgraded(release, server, linked, data):
    data.mkdir(mode=0o700)
    load_dumps(FOLDER / release / "linked/table", data)
    table = linked("A", server, data=data, table={"seats": 2}, opens=False)
    settles(table, lambda: table.view.meters.get("mega") == 5_000_000)
    assert hits_at(server) == THE_HIT
    table.start(1, also=["jackpot"], board="Kd 7d 3c 9s 2c", seats={1: "Jh 4h"})
    table.finish()
    table.rig.tell_the_pit()
    assert table.view.meters["mega"] == 5_000_050
    audited = uth("jackpot", "audit", "--config", server.config)
    assert (audited.returncode, "both ways: 3." in audited.stdout) == (0, True), audited.stdout + audited.stderr
    assert uth("verify", "--data", data).returncode == 0


@pytest.mark.parametrize("release", TOO_OLD)
def test_an_old_table_is_refused_in_words_and_once_upgraded_books_what_it_had_not_sent(
    release, server, linked, tmp_path
):
    answers = [answer for answer, call in calls_of(release, server) if call["route"].endswith("exchange")]
    assert {(answer.status_code, "its software is too old" in answer.json()["error"]) for answer in answers} == {
        (409, True)
    }
    assert hits_at(server) == []
    assert_it_plays_on_once_upgraded(release, server, linked, tmp_path / "upgraded")


@pytest.mark.parametrize("release", STILL_SERVED)
def test_a_table_of_the_last_release_is_answered_as_it_was(release, server, linked, tmp_path):
    for answer, call in calls_of(release, server):
        reply, then = answer.raise_for_status().json(), call["reply"]
        # The rest has times and hashes of today, and the table's new key is a posting of its own.
        same = [key for key in ("ledger", "applied", "last", "last_sealed", "orders") if key in then]
        assert [reply[key] for key in same] == [then[key] for key in same]
        assert [each["handed_over"] for each in reply.get("receipts", ())] == [
            each["handed_over"] for each in then.get("receipts", ())
        ]
        assert keys_in(then) <= keys_in(reply)
    assert hits_at(server) == THE_HIT
    assert_it_plays_on_once_upgraded(release, server, linked, tmp_path / "upgraded")


def keys_in(value, path=""):
    if isinstance(value, list):
        return {key for each in value for key in keys_in(each, path)}
    if isinstance(value, dict):
        return {key for name, each in value.items() for key in keys_in(each, f"{path}.{name}")} | {path}
    return {path}
