"""Devices that behave as real ones are said to, and not as the simplest simulator does."""

import errno
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import serial
from pydantic import TypeAdapter

from controller.game.cards import DECK
from drivers.alpha_sign import AlphaSign
from drivers.beetek import BeeTekShoe
from drivers.code_reader import CodeDecoder, CodeReader
from drivers.hid_reports import input_lengths
from drivers.reports import CardSeen, Garbled, Levels, Online
from drivers.serial_port import SerialSettings
from drivers.sim.alpha_sign import SimulatedSign
from drivers.sim.cable import Cable
from drivers.usb_device import UsbId
from tests.drivers.rigs import rig, running
from tests.support import eventually

PUBLISHED_FRAME = bytes.fromhex("02 36 37 30 30 33 42 35 31 43 36 43 42 03")
TAGS = {f"67003B51{number:02X}{0x0D ^ number:02X}": card for number, card in enumerate(DECK)}
FRAMES = [b"\x02%s\x03" % code.encode() for code in TAGS]


def next_reports(host, count):
    return [host.reports.get(timeout=30) for _ in range(count)]


@pytest.mark.parametrize(
    ("wire", "code"),
    [
        (PUBLISHED_FRAME, "67003B51C6CB"),
        (b"\x0267003B51C6CB\r\n\x03", "67003B51C6CB"),
        (b"\x021010\x03\r\n", "1010"),
    ],
)
def test_a_code_between_stx_and_etx_needs_no_line_end(wire, code):
    decoder = CodeDecoder(repeat_seconds=1.5)
    assert [*decoder.feed(wire * 3), *decoder.fall_silent()] == [code]


@pytest.mark.parametrize("resting", [4, 52])
def test_tags_that_rest_in_range_and_are_sent_in_turn_count_once(resting):
    decoder = CodeDecoder(repeat_seconds=1.5)
    reads = [read for second in range(5) for read in decoder.feed(b"".join(FRAMES[:resting]), second)]
    assert reads == list(TAGS)[:resting]


@pytest.mark.parametrize(
    ("deck", "damaged"), [(TAGS, Garbled()), (TAGS | {"012345678905": "As"}, CardSeen(None))], ids=["tags", "barcodes"]
)
def test_a_tag_with_a_wrong_checksum_is_noise_and_not_one_more_card(short_path, deck, damaged):
    reader = CodeReader(driver="codes", codes="-", port=str(short_path / "wire"), no_read="NoRead").knowing(deck)
    with closing(Cable(short_path / "wire")) as cable, running(reader) as host:
        host.online()
        cable.send(FRAMES[0] + FRAMES[0].replace(b"3B", b"3C") + FRAMES[1] + PUBLISHED_FRAME + b"NOREAD\r")
        assert next_reports(host, 5) == [CardSeen(DECK[0]), damaged, CardSeen(DECK[1]), CardSeen(None), CardSeen(None)]


@pytest.mark.slow
@pytest.mark.parametrize("length", [12, 16, 24])
@pytest.mark.parametrize("sends_empty_packets", [True, False])
@pytest.mark.parametrize(
    "unanswered", [{"answers_get_report": False}, {"descriptor": b""}], ids=["state", "descriptor"]
)
def test_a_report_of_several_packets_is_one_report(short_path, monkeypatch, length, sends_empty_packets, unanswered):
    with rig("hid", short_path, seats={1: {"ante": 5, "blind": 9}}) as (board, driver):
        board.report_length, board.sends_empty_packets = length, sends_empty_packets
        for name, value in unanswered.items():
            monkeypatch.setattr(type(board), name, value)
        with running(driver) as host:
            host.online()
            for high in ({9, 64 + 5}, {64 + 9}, {5, 9}):
                board.set_high(high)
            host.until(Levels, high={9})
            assert next_reports(host, 2) == [Levels(set()), Levels({5, 9})]


def test_half_a_report_is_a_fault_and_never_the_start_of_the_next(short_path):
    with rig("hid", short_path) as (board, driver):
        board.report_length = 16
        with running(driver) as host:
            host.until(Levels)
            board.send(0, bytes(8))
            assert "half a report" in host.fault()


KEYBOARD = bytes.fromhex(
    "0501 0906 a101 0507 19e0 29e7 1500 2501 7501 9508 8102 9501 7508 8101"
    "9505 7501 0508 1901 2905 9102 9501 7503 9101 9506 7508 1500 2565 0507 1900 2965 8100 c0"
)
TWO_PADS = bytes.fromhex("a101 8501 7508 9504 8102 a4 7501 9503 8102 b4 8502 8102 c0")


def test_a_descriptor_gives_the_length_of_each_input_report():
    assert (input_lengths(KEYBOARD), input_lengths(TWO_PADS), input_lengths(b"\xb4\x95")) == ({0: 8}, {1: 6, 2: 5}, {})


def test_a_board_with_two_reports_must_be_told_which_has_the_sensors(short_path, monkeypatch):
    with rig("hid", short_path) as (board, driver):
        monkeypatch.setattr(type(board), "descriptor", TWO_PADS)
        with running(driver) as host:
            assert "Set report_id" in host.fault()


@pytest.mark.parametrize("refusal", [errno.EPIPE, errno.ETIMEDOUT, errno.EIO, errno.EOVERFLOW])
def test_a_board_stays_online_however_it_refuses_to_be_asked(short_path, refusal):
    with rig("hid", short_path) as (board, driver):
        board.answers_get_report, board.refusal = False, refusal
        with running(driver) as host:
            assert next_reports(host, 1) == [Online()]
            board.set_high({9})
            assert next_reports(host, 1) == [Levels({9})]


OPEN_WITHOUT_PRIVILEGE = """
import os, sys
if not os.geteuid():
    os.setuid(65534)
try:
    os.open(sys.argv[1], os.O_RDONLY | os.O_NOCTTY)
except OSError as error:
    sys.exit(error.errno)
"""


def test_a_program_that_asks_for_no_lock_is_kept_off_the_port_until_the_driver_lets_go(short_path):
    with rig("beetek", short_path) as (_, driver):
        Path(driver.device_file).chmod(0o666)
        another_program = [sys.executable, "-c", OPEN_WITHOUT_PRIVILEGE, driver.device_file]
        with running(driver) as host:
            host.online()
            assert subprocess.run(another_program).returncode == errno.EBUSY
        assert subprocess.run(another_program).returncode == 0


@pytest.mark.parametrize(("number", "advice"), [(errno.EPERM, "sandbox"), (errno.ENXIO, "no working hardware")])
def test_a_port_that_the_kernel_refuses_is_not_blamed_on_its_settings(monkeypatch, number, advice):
    def refuse(*_, **__):
        raise serial.SerialException(number, os.strerror(number))

    monkeypatch.setattr(serial, "Serial", refuse)
    with running(BeeTekShoe(driver="beetek", port="shoe")) as host:
        assert advice in host.fault()


@pytest.mark.slow
def test_a_sign_that_powers_up_late_comes_to_show_the_meters(short_path):
    pages = ["MEGA", "MAJOR", "MINOR"]
    driver = AlphaSign(SerialSettings(port=str(short_path / "sign")), lambda: pages, set_up_seconds=1)
    with closing(SimulatedSign(short_path / "sign")) as sign, running(driver):
        eventually(lambda: sign.pages == pages)
        sign.power_up()
        eventually(lambda: sign.pages == pages)


@pytest.mark.parametrize("written", [0x0C2E, "0c2e", "0x0C2E"])
def test_a_usb_id_may_be_written_as_lsusb_prints_it(written):
    assert TypeAdapter(UsbId).validate_python(written) == 0x0C2E
