import json
import os
import re
import shutil
import subprocess
import tomllib
from contextlib import closing
from datetime import UTC, datetime

import pytest
import tomli_w

from controller.game.cards import NEW_DECK
from controller.game.events import SetLimits
from controller.game.round.deal import DealOrder
from controller.game.terms import Spot
from controller.ops import doctor, ports
from controller.staff.roster import Roster
from controller.table.settings import load_settings
from drivers.alpha_sign import STALE
from drivers.sim.alpha_sign import SimulatedSign
from hil.rigs.rig import TableSpec
from hil.rigs.sim import WiredRig
from hil.rigs.simulated_table import pins_of, simulated_table
from hil.staff import hire_demo_staff
from tests.support import ROOT, UTH, eventually, uth


def table_file(folder, **changes):
    (folder / "table.toml").write_text(tomli_w.dumps(simulated_table(folder, folder / "data", **changes)))
    return folder / "table.toml"


@pytest.fixture
def wires():
    with closing(WiredRig()) as rig:
        rig.set_up(TableSpec())
        yield rig


@pytest.fixture
def short_path(wires):
    return wires.folder


def failures(report):
    """A temporary folder may be in memory, which the doctor rightly minds."""
    return [line for line in report.stdout.splitlines() if line.startswith("FAIL") and "Disk" not in line]


def test_the_doctor_gives_a_remedy_for_each_failure(wires, short_path):
    config = table_file(short_path)
    wires.reader.unplug()
    sick = uth("doctor", "--config", config)
    assert sick.returncode == 1
    assert [line.split(". ")[-1] for line in failures(sick)] == [
        "Add one with `uth staff add`.",
        "Check its cable and power.",
    ]
    assert not wires.data.exists()
    wires.reader.plug_in()
    hire_demo_staff(Roster.at(wires.data))
    well = uth("doctor", "--config", config)
    assert (failures(well), well.returncode) == ([], int("FAIL" in well.stdout))


@pytest.mark.slow
def test_beside_a_running_table_the_doctor_asks_it_and_opens_no_port(run_table):
    table = run_table()
    assert failures(uth("doctor", "--config", table.rig.config)) == []
    table.rig.lamps.unplug()
    table.rig.wait(lambda view: view.notices)
    assert "Lamps: Unplugged" in failures(uth("doctor", "--config", table.rig.config))[0]


def test_the_doctor_names_a_program_that_got_onto_the_readers_port(run_table):
    table = run_table()
    table.rig.kill()
    with open(table.rig.reader.path, opener=lambda path, flags: os.open(path, flags | os.O_NOCTTY)) as port:
        other = subprocess.Popen(["sleep", "600"], stdin=port)
    try:
        table.rig.start()
        table.rig.wait_for_start()
        (failure,) = failures(uth("doctor", "--config", table.rig.config))
    finally:
        other.kill()
        other.wait()
    assert f"sleep (process {other.pid}) has {table.rig.reader.path} open" in failure


def server_file(folder, **sections):
    (folder / "server.toml").write_text(tomli_w.dumps({"server": {"rules": "standard", "data": "data"}, **sections}))
    return folder / "server.toml"


@pytest.mark.slow
@pytest.mark.parametrize("file", [table_file, server_file])
def test_the_doctor_probes_the_sign(wires, short_path, file):
    hire_demo_staff(Roster.at(wires.data))
    config = file(short_path, sign={"port": str(short_path / "sign")})
    (failure,) = failures(uth("doctor", "--config", config))
    assert re.search("LED sign: .* is not there", failure)
    with closing(SimulatedSign(short_path / "sign")) as sign:
        assert failures(uth("doctor", "--config", config)) == []
        assert sign.pages == list(STALE)


@pytest.mark.parametrize(("file", "unit"), [(table_file, "uth-table"), (server_file, "uth-jackpot")])
def test_the_doctor_gives_the_line_that_the_sandbox_lacks(wires, short_path, file, unit):
    report = uth("doctor", "--config", file(short_path, sign={"port": "/dev/null"}))
    assert f"`sudo systemctl edit {unit}.service`, and add `DeviceAllow=char-mem rw`" in report.stdout


def test_a_line_that_was_added_to_the_installed_unit_counts(tmp_path, monkeypatch):
    (tmp_path / "systemctl").write_text("#!/bin/sh\necho 'DeviceAllow=char-ttyS rw'; echo 'DeviceAllow=char-mem rw'")
    (tmp_path / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert ports.missing_allowance("/dev/null", doctor.TABLE_UNIT) is None


def test_a_sign_on_the_readers_port_is_refused_under_any_name(wires, short_path):
    done = uth("check", table_file(short_path, sign={"port": str(wires.reader.path.resolve())}))
    assert (done.returncode, "sign.port: the reader is on" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("installed", "advice"),
    [
        ({}, "RPi.GPIO is missing"),
        ({"RPi.GPIO": "1", "rpi-lgpio": "1"}, "Remove both"),
        ({"rpi-lgpio": "1", "lgpio": "0.0.0.2"}, "empty release"),
    ],
)
def test_the_doctor_knows_the_gpio_packages_quarrels(wires, short_path, monkeypatch, installed, advice):
    monkeypatch.setattr(doctor, "_version", ({"pyserial": "3.5"} | installed).get)
    settings = load_settings(table_file(short_path, outputs={"Lamps": {"driver": "rpi-gpio", "alert": 4}}))
    assert any(advice in text for verdict, _, text in doctor.examine(settings) if verdict == "FAIL")


def test_the_doctor_minds_a_clock_that_went_back_a_full_disk_and_a_readable_journal(table, short_path, monkeypatch):
    table.rig.clock.boot = datetime.now(UTC).replace(year=2400)
    table.bet(1)
    (table.rig.data / "journal.db").chmod(0o644)
    monkeypatch.setattr(doctor, "LEAST_FREE_BYTES", 2**60)
    settings = load_settings(table_file(short_path, table={"data": str(table.rig.data)}))
    assert {subject for verdict, subject, _ in doctor.examine(settings) if verdict == "FAIL"} >= {
        "Clock",
        "Disk",
        "Permissions",
    }


def test_the_wiring_sheet_gives_each_wire_its_terminal():
    sheet = [
        " ".join(line.split())
        for line in uth("wiring", "--config", ROOT / "config/tables/reference.toml").stdout.splitlines()
    ]
    assert sum(line.startswith("[ ]") for line in sheet) == 6 * 5 + 1 + 7 + 3 * len(["ground", "power"])
    assert {
        "[ ] P5.3 seat 6 Trips low when covered",
        "[ ] GPIO4, header pin 7 NEXT low when pressed",
        "[ ] GPIO21, header pin 40 seat 2 jackpot lamp lit when high",
    } <= set(sheet)


def conversation(*arguments):
    return subprocess.Popen(
        [UTH, *map(str, arguments)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    )


@pytest.mark.slow
def test_learning_adds_a_second_deck_to_the_first(wires, short_path):
    config = table_file(short_path, reader={"driver": "codes", "codes": "decks.toml", "repeat_ms": 0})
    with closing(wires.reader) as reader:
        for colour in ("red", 'bl"ue'):
            with conversation("learn", "--config", config) as learn:
                assert "Pass the deck" in learn.stdout.readline()
                codes = [f"{colour}-{number}\r\n".encode() for number in range(52)]
                reader.send(b"".join(codes[:6]))
                assert any("Next: 7s" in line for line in learn.stdout)
                reader.send(b"".join([codes[0], *codes[6:]]))
                assert "That code is As. Pass 7s." in learn.stdout.read()
    cards = load_settings(config).file.reader._cards
    assert (len(cards), cards["RED-0"], cards['BL"UE-51']) == (104, "As", "Kc")


def commission(wires, config, crossed=None, house_order=None, agrees=lambda _: True, only=()):
    """Plays the technician: does what each line says, at a felt that may be wired or dealt wrongly."""
    plan = (house_order or DealOrder()).plan([1])
    dealt = dict(zip(plan, NEW_DECK[20:], strict=False))

    def lying_at(owner):
        return " ".join(
            dealt[place]
            for place in sorted((each for each in plan if each.owner == owner), key=lambda each: each.position)
        )

    parts = [f"--only={part}" for part in only]
    with conversation("commission", "--config", config, "--technician", "Sam", *parts) as run:
        for line in run.stdout:
            if spot := re.search(r"Put a chip on seat 1 (\w+)", line):
                wager = (crossed or {}).get(spot[1], spot[1])
                wires.sensors.set_high(pins_of({Spot(1, wager.lower())}, wires.file))
            elif "Hold NEXT" in line:
                wires.sensors.set_high(pins_of({"NEXT"}, wires.file))
            elif "Take it off" in line or "Let go" in line:
                wires.sensors.set_high(())
            elif "lamp lit" in line:
                eventually(lambda line=line: wires.lamps.driven_high == {int("seat 1" in line)})
                run.stdin.write("y\n")
            elif "Pass a whole deck" in line or "Deal one whole round" in line:
                wires.draw(NEW_DECK if "Pass" in line else dealt.values())
            elif owner := re.search(r"Type (seat 1|the dealer|the board)", line):
                run.stdin.write(lying_at({"seat 1": 1}.get(owner[1], owner[1].removeprefix("the "))) + "\n")
            elif "agree?" in line or "approved?" in line:
                run.stdin.write("y\n" if agrees(line) else "n\n")
    (path,) = wires.data.glob("commissioning-*.json")
    record = json.loads(path.read_text())
    return run.returncode, record["outcome"], {check["name"]: check["fault"] for check in record["checks"]}


def test_a_sound_table_passes_commissioning(wires, short_path):
    status, outcome, checks = commission(wires, table_file(short_path, table={"seats": 1}))
    assert (status, outcome, len(checks), set(checks.values())) == (0, "pass", 6 + 2 + 1 + 3 + 8 + 2 + 3, {None})


@pytest.mark.slow
def test_commissioning_catches_a_crossed_wire_a_reversed_flop_and_a_wrong_paytable(wires, short_path):
    status, outcome, checks = commission(
        wires,
        table_file(short_path, table={"seats": 1}),
        crossed={"Trips": "Play"},
        house_order=DealOrder(spread=[3, 2, 1, 4, 5]),
        agrees=lambda question: "Flush 7:1" not in question,
    )
    faults = {name: fault for name, fault in checks.items() if fault}
    assert (status, outcome, list(faults)) == (1, "fail", ["seat 1 Trips", "Dealing order: the board", "Rules: Trips"])
    assert "deal.spread" in faults["Dealing order: the board"]


@pytest.mark.slow
def test_a_missing_device_makes_the_record_incomplete_not_failed(wires, short_path):
    wires.sensors.unplug()
    assert commission(wires, table_file(short_path)) == (1, "incomplete", {})


@pytest.mark.slow
def test_one_part_is_repeated_alone_and_its_record_is_no_whole_pass(wires, short_path):
    checks = {"seat 1 jackpot lamp": None, "the alert lamp": None}
    assert commission(wires, table_file(short_path, table={"seats": 1}), only=["lamps"]) == (0, "partial", checks)
    assert json.loads(next(wires.data.glob("commissioning-*.json")).read_text())["parts"] == ["lamps"]


def test_the_limits_and_pools_to_confirm_are_those_in_force_and_need_no_device(table, tmp_path):
    table.approve(SetLimits(limits=table.view.limits.model_copy(update={"ante_min": 2500})))
    data = tmp_path / "data"
    shutil.copytree(table.rig.data, data)
    config = table_file(tmp_path, pools={"mega": {"seed": 700, "contribution": "1%"}})
    parts = ("--only", "pools", "--only", "limits")
    done = uth("commission", "--config", config, "--technician", "Sam", *parts, stdin="y\ny\nn\ny\ny\n")
    assert (done.returncode, "Ante: $25.00 to $100.00." in done.stdout) == (1, True)
    checks = json.loads(next(data.glob("commissioning-*.json")).read_text())["checks"]
    assert {check["name"]: check["fault"] for check in checks if check["fault"]} == {
        "Pools: Mega": "It has seed $50,000.00, contribution 10%, reserve 1.5%, cap none. "
        "Change it with `uth jackpot set`."
    }


@pytest.mark.slow
def test_a_live_tables_commissioning_is_rehearsed_with_no_device_and_no_record(tmp_path):
    content = tomllib.loads((ROOT / "config/tables/bench.toml").read_text())
    content["table"] |= {"mode": "live", "data": str(tmp_path / "data")}
    content["reader"]["port"] = str(tmp_path / "no-shoe")
    content["deal"] = {"spread": [3, 2, 1, 5, 4], "burn_before": ["flop"]}
    (tmp_path / "table.toml").write_text(tomli_w.dumps(content))
    said, seen = [], {}
    with conversation("hil", "commission", "--config", tmp_path / "table.toml") as run:
        for line in run.stdout:
            said.append(line)
            seen |= re.findall(r"\[(.*) has (.*)\]", line.lower())
            if owner := re.search(r"Type (seat \d|the dealer|the board)", line):
                run.stdin.write(seen[owner[1]] + "\n")
            elif "?" in line:
                run.stdin.write("y\n")
    assert (run.returncode, said[-1][:5], "  [Lit: seat 2 jackpot lamp]\n" in said) == (0, "PASS.", True)
    assert sum("  ok  " in line for line in said) == 11 + 3 + 1 + 4 + 8 + 2 + 3
    assert [path.name for path in tmp_path.iterdir()] == ["table.toml"]
