"""What needs no pins. The bench's jumpers are run in the kernel rig's guest."""

import socket
import tomllib

import pytest
import tomli_w

from hil.rigs.bench import BenchRig
from hil.rigs.bench_file import load_bench
from hil.rigs.rig import BrokenRig, Need
from hil.scenario import file, runner
from tests.support import ROOT, uth

SHIPPED = ROOT / "config/rigs/bench.toml"


def rig_file(folder, table=(), own=(), jumpers=()):
    rig, under_test = (tomllib.loads((ROOT / f"config/{kind}/bench.toml").read_text()) for kind in ("rigs", "tables"))
    under_test["table"].update(table)
    rig["table"].update({"file": "table.toml", **dict(own)})
    rig["jumpers"].update(jumpers)
    (folder / "table.toml").write_text(tomli_w.dumps(under_test))
    (folder / "rig.toml").write_text(tomli_w.dumps(rig))
    return folder / "rig.toml"


def test_the_sheet_has_every_jumper_and_which_way_it_drives():
    sheet = " ".join(uth("hil", "wiring", SHIPPED).stdout.split())
    assert "GPIO5, header pin 29 --> GPIO5, header pin 29 seat 1 Ante" in sheet
    assert (sheet.count("-->"), sheet.count("<--"), "null-modem" in sheet) == (11, 3, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"table": {"mode": "live"}}, "marked live"),
        ({"jumpers": {"Lamps": {"17": 17, "27": 27}}}, "pin 22 (seat 2 jackpot lamp) has no jumper"),
        ({"jumpers": {"Lamps": {"17": 17, "27": 27, "22": 4}}}, "line 4 is taken"),
        ({"jumpers": {"Lights": {}}}, "no such board"),
    ],
)
def test_a_rig_file_that_cannot_be_right_is_refused(tmp_path, changes, why):
    done = uth("hil", "run", "--rig", rig_file(tmp_path, **changes))
    assert (done.returncode, why in done.stderr) == (3, True)


def test_a_running_table_that_is_live_is_refused_whatever_its_file_is_said_to_be(run_table, tmp_path):
    table = run_table()
    table.rig.kill()
    content = tomllib.loads((ROOT / "config/tables/bench.toml").read_text())
    content["web"] = {"port": table.rig.process.port}
    content["table"] |= {"mode": "live", "data": str(tmp_path / "live")}
    content["reader"]["port"] = str(tmp_path / "no-shoe")
    content["inputs"]["Header"]["chip"] = content["outputs"]["Lamps"]["chip"] = "no such chip"
    table.rig.config.write_text(tomli_w.dumps(content))
    table.rig.process.start()
    done = uth("hil", "run", "order-singly", "--rig", rig_file(tmp_path, own={"address": table.rig.address}))
    assert (done.returncode, "is marked live" in done.stdout) == (3, True)


def test_it_skips_what_it_cannot_be_or_do_and_asks_for_what_a_person_can():
    prompts = []
    alone, attended = BenchRig(load_bench(SHIPPED)), BenchRig(load_bench(SHIPPED), prompts.append)
    reasons = {each.name: [runner.why_not(rig, each) for rig in (alone, attended)] for each in file.find([])}
    assert reasons["award-mega"] == reasons["fault-bounce"] == [None, None]
    assert reasons["unplug-reader"] == ["This rig cannot unplug the reader.", None]
    assert reasons["unplug-sensors"] == ["This rig cannot unplug the sensors."] * 2
    assert reasons["rules-three-pool"] == ["It needs a table with other settings for: rules."] * 2
    attended.set_working("reader", False)
    assert prompts == ["Unplug the serial adapter from the table."]


def test_a_silent_audit_that_fails_is_a_finding_and_an_unwatched_kill_is_no_kill(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        path = rig_file(tmp_path, own={"address": f"http://127.0.0.1:{deaf.getsockname()[1]}"})
        path.write_text(path.read_text().replace("[commands]", '[commands]\naudit = ["false"]\nkill = ["true"]'))
        rig = BenchRig(load_bench(path))
        assert "exited with 1" in rig.audit()
        with pytest.raises(BrokenRig, match="could not be watched"):
            rig.upset(Need.KILL)
