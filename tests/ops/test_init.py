"""`uth init`, as a technician answers it and as a script does."""

import re
import subprocess
import tomllib
from contextlib import closing

import pytest

from controller.staff.roster import Roster
from controller.table.settings import load_settings
from tests.drivers.modbus_bus import Bus
from tests.support import ROOT, UTH, eventually, uth

HOUSE = ("--rules", "standard", "--time-zone", "America/Los_Angeles", "--copy-to", "none")
PORT = "/dev/serial/by-id/usb-your-adapter"
DEVICES = (
    *("--reader", "keyboard vendor=0x0000 product=0", "--codes", "barcode", "--wiring", "in-order"),
    *("--sensors", f"modbus port={PORT} unit=1 function=3 address=0xC0", "--lamps", f"modbus port={PORT} unit=2"),
)


def init(folder, *flags, stdin=""):
    return uth("init", "--config", folder / "table.toml", "--data", folder / "data", *flags, stdin=stdin)


def test_flags_alone_give_the_build_guide_s_table_and_its_staff(tmp_path):
    staff = ("--staff", "201 supervisor Zoë O'Neil", "--staff", "101, Dealer, Bo")
    done = init(tmp_path, "--yes", *HOUSE, *DEVICES, *staff, "--seed", "mega=60,000.00", stdin="2468\n1357\n")
    assert (done.returncode, "is valid: a live table of 6 seats" in done.stdout) == (0, True), done.stderr
    made, shipped = (load_settings(path) for path in (tmp_path / "table.toml", ROOT / "config/tables/modbus.toml"))
    for kind in ("inputs", "outputs"):
        assert list(getattr(made.file, kind).values()) == list(getattr(shipped.file, kind).values())
    assert (made.pools["mega"].seed, made.pools["minor"].seed) == (6_000_000, 150_000)
    assert "# must match the printed felt" in (tmp_path / "table.toml").read_text()
    assert Roster.at(tmp_path / "data").authenticate("201", "2468").name == "Zoë O'Neil"


def test_a_typed_mistake_is_asked_about_again(tmp_path):
    answers = [
        *("euro", "eur", "fr-FR", "FR", "standrad", "one-meter", "Paris", "Europe/Paris"),
        *("", "10000", "10 000,00", "15", "15%", "", "backups", "uth@nas:t1"),
        *("201 boss Ann", "201 supervisor Ann", "12", "2468", "none", 'Salle "A"', "9", "2"),
        *("Packets", "", "flop and turn", "3 2 1 5", "3 2 1 5 4", "beetek", "beetek port=/dev/null"),
        *("gpiod", "none", "gpiod", "gpiod pins=4-6", "", "", "no", "in order"),
    ]
    done = init(tmp_path, stdin="\n".join(answers) + "\n")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Write it with its decimals, as in 10,000.00" in done.stdout
    made = load_settings(tmp_path / "table.toml")
    file = made.file
    assert (file.table.id, file.currency.code, file.display.language) == ('Salle "A"', "EUR", "fr")
    assert [pool.seed for pool in made.pools.values()] == [1_000_000]
    assert (file.deal.hands, set(file.deal.burn_before), file.deal.spread) == (
        "packets",
        {"flop", "turn"},
        (3, 2, 1, 5, 4),
    )
    assert (file.inputs["Sensors"].seats[1]["ante"], file.outputs["Lamps"].alert) == (7, 6)
    assert file.backup.copy_to == "uth@nas:t1"


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--currency", "EUR"), "--seed: no answer was given"),
        (("--seed", "mega=50000"), "--seed: Write it with its decimals"),
        (("--seats", "7"), "seat 7 Play is left without one"),
        (("--sensors", "modbus prot=/dev/x"), "Did you mean port?"),
    ],
)
def test_a_bad_flag_is_named_and_nothing_is_written(tmp_path, flags, said):
    done = init(tmp_path, "--yes", *HOUSE, *DEVICES, "--staff", "none", *flags)
    assert (done.returncode, said in done.stderr, list(tmp_path.iterdir())) == (1, True, []), done.stderr


@pytest.mark.slow
def test_it_keeps_a_file_that_was_changed_and_refuses_a_table_that_has_dealt(tmp_path):
    config, flags = tmp_path / "table.toml", ("--yes", *HOUSE, *DEVICES, "--staff", "none")
    config.write_bytes((ROOT / "config/tables/reference.toml").read_bytes())
    assert init(tmp_path, *flags).returncode == 0
    first = config.read_text()
    assert "Add --replace" in init(tmp_path, *flags, "--seats", "5").stderr
    assert init(tmp_path, *flags, "--seats", "5", "--replace").returncode == 0
    assert (tmp_path / "table.toml.old1").read_text() == first
    (tmp_path / "data").mkdir(exist_ok=True)
    (tmp_path / "data/journal.db").touch()
    assert "has rounds or pools already" in init(tmp_path, *flags, "--replace").stderr


@pytest.mark.slow
def test_it_learns_crossed_wires_polarities_and_lamps_from_a_modbus_bus(tmp_path):
    wiring = {"seat 1 ante": 9, "seat 1 blind": 3, "seat 1 play": 31, "seat 1 jackpot": 0, "next": 17, "door": 4}
    lamps, high = {5: "1", 2: "alert"}, {17}
    port = tmp_path / "bus"
    flags = (
        *("--config", tmp_path / "table.toml", "--data", tmp_path / "data", "--yes", *HOUSE, "--staff", "none"),
        *("--seats", "1", "--reader", "beetek port=/dev/null", "--patience", "5"),
        *("--sensors", f"modbus port={port} function=3 address=0xC0", "--lamps", f"modbus port={port} unit=2"),
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with closing(Bus(tmp_path, port, (1, 2))) as bus:
        bus.set_high(high)
        with subprocess.Popen([UTH, "init", *flags], **pipes) as running:
            outputs = iter(range(8))
            for line in running.stdout:
                if asked := next(
                    (name for name in wiring if name in line.lower() and re.match("Put|Hold|Shut", line)), None
                ):
                    bus.set_high(high := high ^ {wiring[asked]})
                elif "Try again?" in line:
                    print("no", file=running.stdin)
                elif line.startswith("Which lamp"):
                    pin = next(outputs)
                    eventually(lambda pin=pin: bus.slaves[2].driven_high == {pin})
                    print(lamps.get(pin, "none"), file=running.stdin)
    assert running.returncode == 0
    made = tomllib.loads((tmp_path / "table.toml").read_text())
    sensors, outputs = made["inputs"]["Sensors"], made["outputs"]["Lamps"]
    assert sensors["seats"] == {"1": {"ante": 9, "blind": 3, "play": 31, "jackpot": 0}}
    assert [sensors[key] for key in ("next", "door", "active", "invert")] == [17, 4, "high", [17]]
    assert (outputs["jackpot"], outputs["alert"]) == ({"1": 5}, 2)
