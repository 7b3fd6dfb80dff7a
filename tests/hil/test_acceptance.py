"""`uth hil run --config`: the run that is generated from a house's own files."""

import hashlib
import os
import re
import select
import shutil
import socket
import subprocess
import tomllib
from contextlib import closing
from html import unescape
from xml.etree import ElementTree

import pytest
import tomli_w

from controller.game.cards import DECK
from controller.house.fingerprints import rules_fingerprint, software_fingerprint
from controller.house.rule_file import SHIPPED, load_rules
from controller.table.settings import TableFile
from drivers.sim.cable import Cable
from hil.acceptance.house import HouseTable
from hil.acceptance.plan import scenarios_for
from hil.rigs.bench import BenchRig
from hil.rigs.bench_file import load_bench
from hil.rigs.kernel.systems import DEBIAN_12
from hil.rigs.kernel.table import table_file as guests_file
from hil.rigs.process import UTH
from hil.rigs.simulated_table import example_pools
from hil.scenario import runner
from tests.support import INSTANT, ROOT, rule_file, uth

ORDERS = {
    "standard": {},
    "three-pool": {"board": "first", "hands": "packets"},
    "one-meter": {"board": "by_street", "burn_before": ["hands", "flop", "turn"], "spread": [3, 2, 1, 5, 4]},
}


def house(folder, rules="standard", **sections):
    """A live two-seat table on real drivers. It has no pin for any side wager but Trips."""
    content = tomllib.loads((ROOT / "config/tables/bench.toml").read_text())
    content["table"] |= {"mode": "live", "rules": rules, "data": str(folder / "data")}
    content["reader"] |= {"port": str(folder / "shoe"), **sections.pop("reader", {})}
    (path := folder / "table.toml").write_text(tomli_w.dumps(content | {"timing": INSTANT} | sections))
    return path


def verdicts(done):
    return {name: word for word, name in re.findall(r"(?m)^(ok|FAILED|RIG BROKE|skipped) +(\S+)", done.stdout)}


def text_of(page):
    return " ".join(unescape(re.sub("<[^>]*>", " ", page.read_text())).split())


@pytest.mark.slow
@pytest.mark.parametrize("shipped", SHIPPED)
def test_it_passes_for_each_shipped_rule_set_and_reaches_every_row(tmp_path, shipped):
    rules = load_rules(shipped)
    config = house(tmp_path, shipped, pools=example_pools(rules), deal=ORDERS.get(shipped, {}))
    done = uth("hil", "run", "--config", config, "--rig", "virtual")
    found = verdicts(done)
    beyond_the_rig = {"fault-machine-hang": "skipped", "fault-machine-cut-power": "skipped"}
    assert {name: word for name, word in found.items() if word != "ok"} == beyond_the_rig, done.stdout
    rows = {"blind": rules.blind, **{wager: each.pays for wager, each in rules.side_wagers.items()}}
    rows |= {"award": rules.jackpot.rows} if rules.jackpot.offered else {}
    one_for_each_row_and_one_for_none = {wager: len(pays) + 1 for wager, pays in rows.items()}
    assert {wager: sum(name.startswith(f"{wager}-") for name in found) for wager in rows} == (
        one_for_each_row_and_one_for_none
    )
    assert (done.returncode, (tmp_path / "data").exists()) == (0, False)


@pytest.mark.slow
def test_a_mispaid_row_fails_alone_and_the_report_shows_it(tmp_path):
    shutil.copytree(ROOT / "controller", tmp_path / "controller")
    source = tmp_path / "controller/game/rules/side_wagers.py"
    source.write_text(source.read_text().replace("(row, self.pays[row])", '(row, self.pays[row] - (row == "flush"))'))
    config, page = house(tmp_path), tmp_path / "report.html"
    flags = ("--rig", "virtual", "--tag", "trips", "--html", page, "--operator", "<b>Zoë</b>", "--serial", "SN 0042")
    planted = os.environ | {"PYTHONPATH": f"{tmp_path}:{ROOT}"}
    done = subprocess.run([*UTH, "hil", "run", "--config", config, *flags], env=planted, capture_output=True, text=True)
    assert (done.returncode, [name for name, word in verdicts(done).items() if word != "ok"]) == (1, ["trips-flush"])
    for fact in (
        "Acceptance failed: 7 passed, 1 failed",
        "operator <b>Zoë</b> unit serial SN 0042",
        f"table file fingerprint {hashlib.sha256(config.read_bytes()).hexdigest()}",
        f"rules fingerprint {rules_fingerprint(load_rules('standard'))}",
        "FAILED Trips: Flush pays 7:1 trips-flush Seat 2 3d 9d Board Qd 8d 5d 2c Js Dealer",
        "trips pay 7:1 ante pay 1:1, blind pay 3:2, play pay 1:1, trips pay 6:1",
        "gains on ante $5.00, trips $1.00, play $20.00",
    ):
        assert fact in text_of(page)
    assert software_fingerprint() not in text_of(page), "it must be that of the software under test"


@pytest.mark.slow
def test_a_houses_own_rows_are_reached_or_said_not_to_be(tmp_path):
    pays = {"aa vs. kk": 1000, "AA": 30, "AhAd": 2, "109s - 65s": "5:2"}
    rows = [
        {"hand": "straight_flush", "pool": "main", "share": "12.5%", "envy": 100},
        {"hand": "flush", "cards": "turn", "pays": "7:2"},
        {"hand": "flush", "cards": "flop", "pays": 9},
    ]
    side = {"pairs": {"name": "Pairs", "cards": "hole", "min": 101, "max": 500, "pays": pays}}
    rules = rule_file(tmp_path, cap=200000, side=side, jackpot={"stake": 125, "rows": rows})
    config = house(tmp_path, rules, pools={"main": {"seed": 50000, "contribution": "3.3%"}})
    found = verdicts(uth("hil", "run", "--config", config, "--rig", "virtual", "pairs", "award", "game-cap"))
    unreachable = {"pairs-AhAd": "skipped", "award-flush-row-3": "skipped"}
    assert ({name: word for name, word in found.items() if word != "ok"}, len(found)) == (unreachable, 10)


@pytest.mark.slow
def test_at_the_wire_it_reads_the_houses_codes_and_opens_no_data_link_sign_or_port(tmp_path):
    (tmp_path / "tags.toml").write_text(tomli_w.dumps({f"E2{number:04X}": card for number, card in enumerate(DECK)}))
    (tmp_path / "link.key").write_text("a key")
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        closing(Cable(tmp_path / "sign")) as sign,
        closing(Cable(tmp_path / "shoe")) as shoe,
    ):
        link = {"urls": [f"http://127.0.0.1:{server.getsockname()[1]}"], "key_file": "link.key"}
        reader = {"driver": "codes", "codes": "tags.toml", "repeat_ms": 0}
        config = house(tmp_path, link=link, sign={"port": str(sign.path)}, reader=reader)
        shoe.send(b"E20000\r\n")
        names = ("award-mega", "fault-reader-misread")
        done = uth("hil", "run", "--config", config, *names, "--junit", tmp_path / "r.xml")
        assert verdicts(done) == dict.fromkeys(names, "ok"), done.stdout
        has_called = bool(select.select([server], [], [], 0)[0])
        assert (has_called, sign.receive(0), (tmp_path / "data").exists()) == (False, b"", False)
        with os.fdopen(os.open(shoe.path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY), "rb", buffering=0) as port:
            assert port.read() == b"E20000\r\n"
    properties = {each.get("name") for each in ElementTree.parse(tmp_path / "r.xml").iter("property")}
    assert {"codes fingerprint", "rules fingerprint", "software fingerprint"} <= properties


def test_a_bench_stands_in_only_when_it_runs_the_tables_copy(tmp_path):
    link = {"urls": ["https://jackpot.invalid"], "key_file": "link.key"}
    config = house(tmp_path, "one-meter", link=link, sign={"port": str(tmp_path / "sign")})
    copy = tomllib.loads(uth("hil", "copy", "--config", config, "--data", tmp_path / "scratch").stdout)
    table, rig_file = HouseTable.load(config), tmp_path / "rig.toml"
    rig_file.write_text((ROOT / "config/rigs/bench.toml").read_text().replace("../tables/bench.toml", "copy.toml"))

    def bench(**changes):
        (tmp_path / "copy.toml").write_text(tomli_w.dumps(copy | changes))
        return BenchRig(load_bench(rig_file), lambda _: None)

    assert bench().why_not_stand_in_for(table.settings) is None
    assert [each.name for each in scenarios_for(table) if runner.why_not(bench(), each)] == [
        f"fault-{name}"
        for name in (
            "sensors-unplugged",
            "lamps-unplugged",
            "ledger-unreachable",
            "machine-full-disk",
            "machine-clock-jump",
        )
    ]
    assert "differs in: timing" in bench(timing={}).why_not_stand_in_for(table.settings)
    for changes in ({"sign": {"port": "sign"}}, {"table": copy["table"] | {"data": str(tmp_path / "data")}}):
        assert "a sign or the live data folder" in bench(**changes).why_not_stand_in_for(table.settings)


def test_the_kernel_rigs_guest_can_be_that_table(tmp_path):
    config = house(tmp_path, "side-bets", reader={"driver": "codes", "codes": "barcode"}, deal={"board": "first"})
    spec = HouseTable.load(config).spec
    file = TableFile.model_validate(tomllib.loads(tomli_w.dumps(guests_file(spec, DEBIAN_12))))
    assert (file.table.mode, file.table.seats, file.reader.codes, file.deal.board) == ("test", 2, "barcode", "first")
    assert spec.loaded_rules == load_rules("side-bets")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "status", "why"),
    [
        (["run", "--rig", "virtual"], 3, "no shuffler"),
        (["run", "trips-flsh"], 3, "No scenario of this table starts with"),
        (["run", "--html", "CONFIG"], 3, "is the table's file"),
        (["run", "--operator", "x" * 81], 2, "up to 80 printable"),
        (["run", "--repeat", "101"], 2, "--repeat"),
        (["copy", "--data", "data"], 1, "this table's own data folder"),
    ],
)
def test_what_cannot_be_done_is_refused_before_anything_runs(tmp_path, arguments, status, why):
    config = house(tmp_path, reader={"driver": "shuffler"})
    done = uth("hil", *(config if each == "CONFIG" else each for each in arguments), "--config", config)
    assert (done.returncode, why in done.stdout + done.stderr, verdicts(done)) == (status, True, {})


@pytest.mark.slow
@pytest.mark.parametrize("rig", ["virtual", "sim"])
@pytest.mark.parametrize("reader", [{"driver": "codes"}, {"driver": "keyboard", "vendor": 1, "product": 1}])
def test_it_passes_on_rdm6300_tags_and_on_a_keyboard_and_plays_3x(tmp_path, rig, reader):
    tags = [f"67003B51{number:02X}{0x67 ^ 0x3B ^ 0x51 ^ number:02X}" for number in range(52)]
    (tmp_path / "tags.toml").write_text(tomli_w.dumps(dict(zip(tags, DECK, strict=True))))
    content = tomllib.loads((config := house(tmp_path)).read_text())
    port = {"port": content["reader"]["port"]} if reader["driver"] == "codes" else {}
    config.write_text(tomli_w.dumps(content | {"reader": reader | port | {"codes": "tags.toml", "repeat_ms": 100}}))
    names = ("fault-reader-misread", "game-play-3x", "award-full-house")
    done = uth("hil", "run", "--config", config, "--rig", rig, *names, "--html", tmp_path / "report.html")
    assert verdicts(done) == dict.fromkeys(names, "ok"), done.stdout
    assert "Seat 2 is handed $55.00 $55.00" in text_of(tmp_path / "report.html")
