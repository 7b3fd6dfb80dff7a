"""The ways in which the hardware libraries bite."""

import errno
import sys
import termios
from unittest.mock import Mock

import pytest
import serial
from gpiod.line import Bias

from drivers.beetek import BeeTekShoe
from drivers.device import DeviceError
from drivers.gpiod_lines import GpiodBoard
from drivers.iowarrior import IoWarrior
from drivers.pacdrive import pacdrive_report
from drivers.reports import Levels, Packet
from drivers.serial_port import Line
from drivers.sim.usb_bus import SimulatedIoWarrior, usb_bus
from tests.drivers.rigs import SPOTS, rig, running
from tests.support import eventually


def fault_of(driver):
    with running(driver) as host:
        return host.fault()


@pytest.mark.parametrize("error", [serial.SerialException(), OSError(errno.EIO, ""), termios.error(errno.EIO, "")])
def test_each_of_pyserials_errors_is_an_unplug(error):
    line = Line(Mock(**{"read.side_effect": error, "write.side_effect": error}))
    for use in (line.read, lambda: line.write(b"x")):
        with pytest.raises(DeviceError, match="Unplugged"):
            use()


def test_a_port_is_closed_as_soon_as_it_fails(short_path, monkeypatch):
    opened, real = [], serial.Serial
    monkeypatch.setattr(serial, "Serial", lambda *args, **more: opened.append(real(*args, **more)) or opened[-1])
    with rig("beetek", short_path) as (shoe, driver), running(driver) as host:
        host.online()
        shoe.unplug()
        host.fault()
        assert [port.is_open for port in opened] == [False]


def test_a_port_that_another_table_has_is_left_alone(short_path):
    with rig("beetek", short_path) as (shoe, driver), running(driver) as first:
        first.online()
        assert "in use by another program" in fault_of(driver)
        shoe.draw(["As"])
        assert first.cards(1) == ["As"]


def test_a_port_with_parity_is_never_reconfigured_once_open(short_path):
    with rig("beetek", short_path, framing="7E1") as (shoe, driver), running(driver) as host:
        host.online()
        shoe.draw(["As", "Kd"])
        assert host.cards(2) == ["As", "Kd"]


def test_a_file_that_is_no_serial_port_is_named(tmp_path):
    (tmp_path / "port").touch()
    assert "not a serial port" in fault_of(BeeTekShoe(driver="beetek", port=str(tmp_path / "port")))


def test_a_shufflers_frame_is_acknowledged_only_once_it_is_stored(short_path):
    with rig("shuffler", short_path) as (shuffler, driver), running(driver) as host:
        eventually(lambda: not shuffler.unacknowledged)
        host.stores.clear()
        shuffler.draw(["As"])
        for _ in range(2):
            host.until(Packet, cards=("As",))
        assert shuffler.unacknowledged
        host.stores.set()
        eventually(lambda: not shuffler.unacknowledged)


@pytest.mark.slow
def test_a_shuffler_says_when_it_is_jammed_open_or_silent(short_path):
    with rig("shuffler", short_path) as (shuffler, driver), running(driver) as host:
        for status, fault in (("JAM", "jammed"), ("DOOR", "door is open")):
            shuffler.status = status
            assert fault in host.fault()
        shuffler.noise = lambda _: b""
        assert "silent" in host.fault()


def test_a_gpio_chip_is_chosen_by_label_and_given_its_pull(short_path):
    with rig("gpiod", short_path, pull="down") as (chip, driver), running(driver) as host:
        host.online()
        assert {settings.bias for settings in chip.claimed.values()} == {Bias.PULL_DOWN}
        assert "line is in use" in fault_of(driver)
        assert "Cannot find GPIO chip mcp23017" in fault_of(GpiodBoard(driver="gpiod", chip="mcp23017", **SPOTS))


@pytest.mark.parametrize(("kind", "modules"), [("gpiod", ["gpiod", "gpiod.line"]), ("hid", ["usb", "usb.core"])])
def test_a_missing_library_names_its_extra(short_path, monkeypatch, kind, modules):
    with rig(kind, short_path) as (_, driver):
        for module in modules:
            monkeypatch.setitem(sys.modules, module, None)
        assert "extra" in fault_of(driver)
        monkeypatch.undo()


def test_a_missing_libusb_is_named(monkeypatch):
    for backend in ("libusb1", "libusb0", "openusb"):
        monkeypatch.setattr(f"usb.backend.{backend}.get_backend", lambda: None)
    assert "libusb is not installed" in fault_of(IoWarrior(driver="iowarrior56", **SPOTS))


@pytest.mark.parametrize("choice", [{}, {"serial": "0001"}])
def test_a_usb_device_without_permission_points_to_the_udev_rules(short_path, choice):
    with rig("iowarrior56", short_path, **choice) as (board, driver):
        board.permitted = False
        assert "udev rules" in fault_of(driver)


@pytest.mark.parametrize("configured", [True, False])
def test_a_configuration_is_set_only_if_none_is(short_path, configured):
    with rig("iowarrior56", short_path) as (board, driver):
        board.configured = configured
        with running(driver) as host:
            host.until(Levels)
        assert (board.configured, board.resets, board.kernel_drivers) == (True, 0, set())


@pytest.mark.parametrize("choice", [{"serial": "B"}, {"usb_port": "1-1.2"}])
def test_two_boards_of_a_kind_must_be_told_apart(choice):
    other, ours = SimulatedIoWarrior(1, "A"), SimulatedIoWarrior(2, "B")
    ours.set_high({9})
    with usb_bus(other, ours):
        assert "Set serial or usb_port" in fault_of(IoWarrior(driver="iowarrior56", **SPOTS))
        with running(IoWarrior(driver="iowarrior56", **SPOTS | choice)) as host:
            assert host.until(Levels).high == {9}


@pytest.mark.slow
def test_an_idle_iowarrior_stays_online_and_a_hung_one_does_not(short_path):
    with rig("iowarrior56", short_path) as (board, driver), running(driver) as host:
        host.online()
        board.set_high({55})
        host.until(Levels, high={55})
        assert [host.reports.get(timeout=30) for _ in range(2)] == [Levels({55})] * 2
        board.hung = True
        assert "stopped answering" in host.fault()


def test_an_encoder_that_will_not_be_asked_is_unknown_until_its_first_report(short_path):
    with rig("hid", short_path, report_id=1, seats={1: {"ante": 9}}) as (board, driver):
        board.answers_get_report = False
        with running(driver) as host:
            host.online()
            for report in (b"\x02\xff\xff", b"\x01", b"\x01\x02\x00"):
                board.send(0, report)
            assert host.until(Levels).high == {9}


def test_pacdrive_lamps_1_and_9():
    assert (pacdrive_report({1, 9}).hex(" "), pacdrive_report({2}).hex(" ")) == ("00 00 01 01", "00 00 00 02")
