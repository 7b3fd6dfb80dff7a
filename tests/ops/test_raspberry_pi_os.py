"""The defaults of Raspberry Pi OS that would trip a table."""

import pytest

from controller.cli.check import check
from controller.ops import raspberry_pi
from controller.problem import Problem
from hil.rigs.rig import merged
from tests.books.test_safe_defaults import BARE_SERVER, BARE_TABLE, written

ON_PIN_14 = {"inputs": {"Spots": BARE_TABLE["inputs"]["Spots"] | {"next": 14}}}


@pytest.fixture
def pi(tmp_path, monkeypatch):
    """Its primary port, which has the console."""
    (tmp_path / "ttyS0").touch()
    (port := tmp_path / "serial0").symlink_to("ttyS0")
    (consoles := tmp_path / "active").write_text("ttyS0 tty1\n")
    monkeypatch.setattr(raspberry_pi, "PRIMARY_PORT", port)
    monkeypatch.setattr(raspberry_pi, "CONSOLES", consoles)
    return port


def test_the_serial_console_s_port_and_pins_are_refused_until_it_is_off(pi, tmp_path, capsys):
    files = [merged(BARE_TABLE, changes) for changes in (ON_PIN_14, {"reader": {"port": str(pi)}})]
    for file in files:
        with pytest.raises(Problem, match="serial console has"):
            check(str(written(tmp_path, file)))
    raspberry_pi.CONSOLES.write_text("tty1\n")
    for file in files:
        check(str(written(tmp_path, file)))
    assert "login" not in capsys.readouterr().out


def test_a_check_on_another_machine_warns_of_them(tmp_path, capsys):
    check(str(written(tmp_path, merged(BARE_TABLE, {"reader": {"port": "/dev/serial0"}}))))
    assert "reader.port: Raspberry Pi OS keeps a login prompt" in capsys.readouterr().out


@pytest.mark.parametrize("bare", [BARE_TABLE, BARE_SERVER])
def test_a_new_ledger_s_gaming_day_does_not_follow_london_by_default(tmp_path, monkeypatch, bare):
    monkeypatch.setenv("TZ", "Europe/London")
    with pytest.raises(Problem, match=r"pit\.time_zone: missing"):
        check(str(written(tmp_path, bare)))
    check(str(written(tmp_path, bare | {"pit": {"time_zone": "Europe/London"}})))
