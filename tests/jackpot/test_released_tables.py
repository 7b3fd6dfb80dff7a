"""A table of journal format 2, as it was recorded calling a server of its own release. Never regenerate the file."""

import json
from pathlib import Path

import httpx

from controller.ops import backup
from tests.jackpot.links import Ledger
from tests.support import uth

RECORDED = [json.loads(line) for line in (Path(__file__).parent / "released_exchange.jsonl").read_text().splitlines()]


def keys_in(value, path=""):
    if isinstance(value, list):
        return {key for each in value for key in keys_in(each, path)}
    if isinstance(value, dict) and path != ".applied":
        return {key for name, each in value.items() for key in keys_in(each, f"{path}.{name}")} | {path}
    return {path}


def test_it_is_answered_as_it_was_and_through_a_restore_its_awards_are_booked_as_it_showed_them(serve, tmp_path):
    server, ledger = serve(), None
    data, headers = server.settings.site.folder, {"Authorization": f"Bearer {server.keys_for('A')[0]}"}
    # Such a table refuses a reply with any key that it does not know.
    known = {key for line in RECORDED if "reply" in line for key in keys_in(line["reply"])}
    for line in RECORDED:
        if line.get("then") == "backup":
            made = backup.back_up(data, tmp_path, keep=1)
        elif line.get("then") == "restore":
            server.kill()
            backup.restore(made, data, replace=True)
            server.start()
        else:
            request = line["request"] | {"ledger": ledger}
            answer = httpx.post(server.address + line["route"], json=request, headers=headers, trust_env=False)
            reply, then = answer.json(), line["reply"]
            assert (answer.status_code, keys_in(reply) - known) == (line["status"], set())
            if "receipts" in then:
                ledger = reply["ledger"]
                assert (reply["receipts"], reply["applied"]) == (then["receipts"], then["applied"]) or reply[
                    "needs_reconciling"
                ]
                assert reply["board"]["meters"] == then["board"]["meters"]
    assert not reply.get("needs_reconciling")
    assert [(hit.award, hit.paid, hit.status) for hit in Ledger.of(server).hits] == [
        ("full_house", 5000, "paid"),
        ("mega", 5_000_100, "paid"),
        ("four_of_a_kind", 25_000, "rejected"),
        ("major", 500_075, "paid"),
    ]
    assert uth("jackpot", "audit", "--config", server.config).returncode == 0
    with httpx.stream("GET", f"{server.address}/link/v1/board", trust_env=False) as stream:
        assert keys_in(json.loads(next(stream.iter_lines()).removeprefix("data: ")), ".board") <= known


def test_on_a_progressive_that_it_cannot_express_it_is_refused_in_words_and_told_of_no_pool(serve):
    server = serve(server={"rules": "one-meter"}, pools={"main": {"seed": 1000, "contribution": "5%"}})
    first, headers = RECORDED[0], {"Authorization": f"Bearer {server.keys_for('A')[0]}"}
    answer = httpx.post(server.address + first["route"], json=first["request"], headers=headers, trust_env=False)
    assert (answer.is_client_error, "pgrade" in answer.json()["error"], "main" in answer.text) == (True, True, False)
    assert httpx.get(f"{server.address}/link/v1/board", trust_env=False).text == ""
