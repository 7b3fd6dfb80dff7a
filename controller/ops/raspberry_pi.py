"""Where a table's file meets the defaults of Raspberry Pi OS."""

import os
from collections.abc import Iterator
from pathlib import Path

from controller.table.settings import TableFile
from controller.table.wiring import boards_by_section, wired_to
from drivers.header import HEADER

PRIMARY_PORT = Path("/dev/serial0")
CONSOLES = Path("/sys/class/tty/console/active")
_ITS_PINS = {14, 15}
_REMEDY = "Turn the login shell off under Serial Port in `sudo raspi-config`, and restart."


def serial_console_clash(file: TableFile) -> str | None:
    """Says what the file puts on the port that has this machine's login prompt, if it has one there."""
    has_the_console = PRIMARY_PORT.exists() and PRIMARY_PORT.resolve().name in CONSOLES.read_text().split()
    if has_the_console and (user := next(_users_of_the_port(file), None)):
        return f"{user}: this machine's serial console has {PRIMARY_PORT} and pins 14 and 15. {_REMEDY}"
    return None


def serial_console_caution(file: TableFile) -> str | None:
    """Warns of a use of the Pi's serial console, for a file that is checked on another machine."""
    if not PRIMARY_PORT.exists() and (user := next(_users_of_the_port(file), None)):
        return f"{user}: Raspberry Pi OS keeps a login prompt on {PRIMARY_PORT} and pins 14 and 15. {_REMEDY}"
    return None


def _users_of_the_port(file: TableFile) -> Iterator[str]:
    for section, serial in file.serial_ports.items():
        if serial.device_file == os.path.realpath(PRIMARY_PORT):
            yield f"{section}.port"
    for key, board in boards_by_section(file.inputs, file.outputs).items():
        if board.hardware == HEADER and _ITS_PINS & {pin for _, pin in wired_to(board)}:
            yield key
