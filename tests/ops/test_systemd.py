import re
import subprocess

import pytest

from tests.support import ROOT, UTH, needs

UNITS = sorted(path for path in (ROOT / "systemd").iterdir() if path.suffix in (".service", ".timer"))
TABLE = (ROOT / "systemd/uth-table.service").read_text()


def verify(folder, change=lambda unit: unit):
    needs("systemd-analyze", "--version", package="systemd")
    for unit in UNITS:
        installed = re.sub(r"^(Exec\w+=)\S+", rf"\g<1>{UTH}", unit.read_text(), flags=re.MULTILINE)
        (folder / unit.name).write_text(change(installed))
    command = ["systemd-analyze", "verify", "--recursive-errors=no", *(folder / unit.name for unit in UNITS)]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_units_verify(tmp_path):
    done = verify(tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_misspelt_key_would_not(tmp_path):
    assert verify(tmp_path, lambda unit: unit.replace("WatchdogSec", "WatchdogSecs")).returncode != 0


@pytest.mark.parametrize(
    "unit", [unit for unit in UNITS if "User=uth\n" in unit.read_text()], ids=lambda unit: unit.name
)
def test_the_exposure_is_2_5_or_less(unit):
    needs("systemd-analyze", "--version", package="systemd")
    report = subprocess.run(["systemd-analyze", "security", "--offline=true", unit], capture_output=True, text=True)
    assert float(re.search(r"exposure level for \S+ ([\d.]+)", report.stdout)[1]) <= 2.5


def test_the_sandbox_leaves_the_devices_within_reach():
    assert not re.search(r"^(PrivateDevices|ProcSubset|PrivateUsers)=", TABLE, re.MULTILINE)
    assert {"ttyUSB", "ttyACM", "usb_device", "gpiochip"} <= set(
        re.findall(r"^DeviceAllow=char-(\w+) rw", TABLE, re.MULTILINE)
    )
    assert re.search(r"^RestrictAddressFamilies=.*AF_NETLINK", TABLE, re.MULTILINE)


@pytest.mark.parametrize("unit", ["uth-table.service", "uth-jackpot.service"])
def test_each_kind_of_serial_port_on_a_pi_is_allowed(unit):
    allowed = re.findall(r"^DeviceAllow=char-(\w+) rw", (ROOT / "systemd" / unit).read_text(), re.MULTILINE)
    assert {"ttyUSB", "ttyACM", "ttyAMA", "ttyS", "ttySC"} <= set(allowed)


@pytest.mark.slow
def test_the_daemon_says_that_it_is_ready_and_feeds_the_watchdog(run_table):
    systemd = run_table().rig.process.systemd  # Its start has waited for READY=1.
    systemd.settimeout(30)
    assert [systemd.recv(100) for _ in range(3)] == [b"WATCHDOG=1"] * 3
