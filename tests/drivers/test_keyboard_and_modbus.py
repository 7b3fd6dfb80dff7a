"""What is particular to a reader that types, and to boards on a Modbus bus."""

from contextlib import closing

import pytest

from drivers.keyboard_reader import EV_KEY, EV_SYN, EVENT, SYN_DROPPED
from drivers.modbus import ModbusBoard
from drivers.reports import Garbled, Levels, Offline
from drivers.sim.cable import Cable
from tests.drivers.modbus_bus import Bus
from tests.drivers.rigs import SPOTS, rig, running

SHIFT, KEYPAD = 42, {"0": 82, "1": 79}


@pytest.mark.parametrize("typed", [b"1010\n", b"]C01010\n", b"1010"])
def test_a_code_counts_with_a_prefix_and_with_no_enter(short_path, typed):
    with rig("keyboard", short_path) as (device, driver), running(driver) as host:
        host.online()
        device.send(typed)
        assert host.cards(1) == ["As"]


def test_shift_and_the_keypad_change_no_code_and_lost_events_are_a_fault(short_path):
    with rig("keyboard", short_path) as (device, driver), running(driver) as host:
        host.online()
        keys = [SHIFT, *(KEYPAD[digit] for digit in "1010"), 96]
        Cable.send(device, b"".join(EVENT.pack(0, 0, EV_KEY, key, value) for key in keys for value in (1, 2, 0)))
        assert host.cards(1) == ["As"]
        Cable.send(device, EVENT.pack(0, 0, EV_SYN, SYN_DROPPED, 0))
        assert host.until(Garbled)


@pytest.fixture
def bus(short_path):
    with closing(Bus(short_path, short_path / "wire", units=(1, 2))) as opened:
        yield opened


def board(short_path, **settings):
    return ModbusBoard(driver="modbus", port=str(short_path / "wire"), **SPOTS | settings)


@pytest.mark.parametrize("function", [3, 4])
def test_a_register_s_lowest_bit_comes_first(bus, short_path, function):
    bus.set_high({0, 5, 26})
    with running(board(short_path, function=function, address=0xC0)) as host:
        assert host.until(Levels).high == {5, 26}


def test_a_wrong_address_is_named(bus, short_path):
    with running(board(short_path, function=3, address=7)) as host:
        assert "Check its function and address" in host.fault()


@pytest.mark.parametrize("fault", ["a bad CRC", "silence"])
def test_a_board_that_fails_is_lost_with_no_chip_lifted_and_the_other_goes_on(bus, short_path, fault):
    def flip(answer):
        return answer[:3] + bytes([answer[3] ^ 0x20]) + answer[4:] if answer[0] == 1 else answer

    bus.set_high({5})
    with running(board(short_path)) as first, running(board(short_path, unit=2)) as second:
        assert first.until(Levels).high == {5}
        bus.damage = flip if fault == "a bad CRC" else bytes
        bus.slaves[1].silence(fault == "silence")
        assert isinstance(first.until((Levels, Offline)), Offline)
        bus.slaves[2].set_high({9})
        second.until(Levels, high={9})
        bus.damage = bytes
        bus.slaves[1].silence(False)
        assert first.until(Levels).high == {5}
