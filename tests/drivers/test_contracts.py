"""What every driver of a kind must do. RPi.GPIO needs a process of its own, and is in test_rpi_gpio.py."""

import pytest

from controller.game.cards import DECK
from drivers.reports import Levels
from tests.drivers.rigs import as_device, rig, running
from tests.support import eventually

READERS = ["beetek", "codes", "keyboard", "shuffler"]
BOARDS = ["gpiod", "iowarrior56", "hid", "modbus", "simulated"]
LAMPS = ["gpiod lamps", "pacdrive", "modbus lamps", "simulated lamps"]


@pytest.mark.slow
@pytest.mark.parametrize("kind", READERS + BOARDS + LAMPS)
def test_a_device_may_be_missing_at_boot_unplugged_and_replugged(kind, short_path):
    with rig(kind, short_path) as (device, driver):
        device.unplug()
        with running(as_device(driver)) as host:
            for _ in range(2):
                assert "failed with" not in host.fault()
                device.plug_in()
                host.online()
                device.unplug()
            assert host.fault().count(". ") >= 1, "a fault says what to do"


@pytest.mark.parametrize("kind", READERS)
def test_a_reader_gives_each_card_once_and_a_misread_in_its_place(kind, short_path):
    cards = [*DECK[:20], None, None, *DECK[20:]]
    with rig(kind, short_path) as (device, driver), running(driver) as host:
        host.online()
        device.draw(cards)
        assert host.cards(len(cards)) == cards


@pytest.mark.parametrize("kind", READERS)
def test_a_reader_recovers_after_rubbish_and_after_a_replug(kind, short_path):
    with rig(kind, short_path) as (device, driver), running(driver) as host:
        host.online()
        device.send(b"\xff\xfe[<$" * 200 + b"\r\n")
        device.draw(["As"])
        assert host.cards(1) == ["As"]
        device.unplug()
        host.fault()
        device.plug_in()
        host.online()
        device.draw(["Kd"])
        assert host.cards(1) == ["Kd"]


@pytest.mark.parametrize("kind", BOARDS)
def test_a_board_gives_every_level_at_first_on_each_change_and_after_a_replug(kind, short_path):
    with rig(kind, short_path) as (device, driver):
        device.set_high({5, 17})
        with running(driver) as host:
            assert host.until(Levels).high == {5, 17}
            device.set_high({9, 26})
            host.until(Levels, high={9, 26})
            device.unplug()
            host.fault()
            device.set_high({5, 9})
            device.plug_in()
            assert host.until(Levels).high == {5, 9}


@pytest.mark.slow
@pytest.mark.parametrize("kind", LAMPS)
@pytest.mark.parametrize(("active", "lit_9", "all_dark"), [("high", {9}, set()), ("low", {2, 16}, {2, 9, 16})])
def test_lamps_follow_the_table_come_back_after_a_replug_and_go_dark_at_the_end(
    kind, short_path, active, lit_9, all_dark
):
    with rig(kind, short_path, active=active) as (device, driver):
        with running(as_device(driver, lit={9})) as host:
            eventually(lambda: device.driven_high == lit_9)
            device.unplug()
            host.fault()
            device.plug_in()
            eventually(lambda: device.driven_high == lit_9)
        eventually(lambda: device.driven_high == all_dark)
