"""Whole rounds through the real RPi.GPIO and rpi-lgpio, with the real pyserial."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

from drivers.rpi_gpio import RpiGpioBoard
from drivers.sim.pi_registers import PiRegisters
from tests.drivers.rigs import SPOTS, running
from tests.support import ROOT, eventually, needs

ANTE, BLIND, PLAY, JACKPOT, NEXT, LAMP = 5, 6, 13, 26, 4, 27
WIRING = {
    "table": {"seats": 1},
    "timing": {"dwell_ms": 30, "hold_off_ms": 0},
    "inputs": {
        "Sensors": {
            "driver": "rpi-gpio",
            "invert": [JACKPOT],
            "next": NEXT,
            "seats": {"1": {"ante": ANTE, "blind": BLIND, "play": PLAY, "jackpot": JACKPOT}},
        }
    },
    "outputs": {"Lamps": {"driver": "rpi-gpio", "jackpot": {"1": LAMP}}},
}

# lgpio needs a GPIO chip. This one keeps to the registers' file, and to lgpio's habit of a pipe where it is imported.
LGPIO = """
import mmap, os, struct
os.mkfifo(".lgd-nfy0")
memory = mmap.mmap(os.open("{registers}", os.O_RDWR), 4096)
SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE, GPIO_BUSY, modes = 32, 64, 128, -79, {{}}
class error(Exception): pass
def gpiochip_open(number): return 0
def gpio_free(chip, pin): modes.pop(pin, None)
def gpio_get_mode(chip, pin): return modes.get(pin, 0)
def gpio_claim_input(chip, pin, flags): return modes.setdefault(pin, 0x100)
def gpio_claim_output(chip, pin, level, flags): return modes.setdefault(pin, 0x200)
def gpio_read(chip, pin): return struct.unpack_from("<I", memory, 0x34)[0] >> pin & 1
def gpio_write(chip, pin, level): return struct.pack_into("<I", memory, 0x1C if level else 0x28, 1 << pin) or 0
"""


def original(registers, _):
    needs("unshare", "--map-root-user", "--mount", "true", package="util-linux")
    if not importlib.util.find_spec("RPi"):
        pytest.skip("needs RPi.GPIO, which is compiled: sudo apt-get install gcc python3-dev && scripts/setup test")
    return registers.launcher


def rpi_lgpio(_, folder):
    library = Path(sys.prefix) / "rpi-lgpio"
    if not library.exists():
        pytest.skip("needs rpi-lgpio: scripts/setup test")
    (folder / "lgpio.py").write_text(LGPIO.format(registers=folder / "gpiomem"))
    modules = f"PYTHONPATH={library}:{folder}:{ROOT}"
    return ["env", "--chdir=/proc", modules, "RPI_LGPIO_REVISION=c03114", "RPI_LGPIO_CHIP=0"]


@pytest.mark.slow
@pytest.mark.parametrize("library", [original, rpi_lgpio])
def test_a_whole_round_on_the_header(run_table, tmp_path, library):
    registers = PiRegisters(tmp_path)

    def close(*pins):
        registers.set_high(({ANTE, BLIND, PLAY, NEXT} - set(pins)) | ({JACKPOT} & set(pins)))

    def press_next(*chips):
        step = table.view.step
        close(*chips, NEXT)
        table.rig.wait(lambda view: view.step > step)
        # The screen does not show the button, so a lifted Ante is what shows that its release was seen.
        close(*chips[1:])
        table.rig.wait(lambda view: not view.felt.seats[0].spots["ante"].chip)
        close(*chips)
        table.rig.wait(lambda view: view.felt.seats[0].spots["ante"].chip)

    close()
    table = run_table(launcher=library(registers, tmp_path), **WIRING)
    table.open()
    eventually(lambda: registers.last_cleared == {LAMP})
    assert registers.last_set == set()
    press_next(ANTE, BLIND, JACKPOT)
    eventually(lambda: registers.last_set == {LAMP})
    table.deal("Ad Js 2d 9c Qd 8d 3d 5s Jc")
    for _ in range(4):
        press_next(ANTE, BLIND, PLAY)
    (seat,) = table.history[0].result.seats
    assert (seat.hand, seat.wagers["blind"].odds, seat.net["jackpot"]) == ("flush", "3:2", -500)


# A Pi 5 is known at import by its device tree, which cannot be faked here. Its cpuinfo names no hardware.
AS_ON_A_PI_5 = """
import pathlib, sys, RPi.GPIO
from drivers.rpi_gpio import RpiGpioBoard
pathlib.Path(sys.argv[1]).write_text("Revision : d04170")
next(RpiGpioBoard(driver="rpi-gpio", next=4).watch())
"""


def test_the_original_on_a_pi_5_is_told_what_to_use_instead(tmp_path):
    launcher = original(PiRegisters(tmp_path), tmp_path)
    without_gpiomem = ["sh", "-c", 'mount -t tmpfs none /dev && exec "$@"', "-"]
    command = [*launcher, *without_gpiomem, sys.executable, "-c", AS_ON_A_PI_5, tmp_path / "cpuinfo"]
    assert "Use the gpiod driver" in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()[-1]


def test_away_from_a_pi_it_says_so_and_does_not_simulate():
    if Path("/dev/gpiomem").exists():
        pytest.skip("this is a Pi")
    with running(RpiGpioBoard(driver="rpi-gpio", **SPOTS)) as host:
        assert "RPi.GPIO" in host.fault()
