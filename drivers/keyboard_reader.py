"""A USB barcode or NFC reader that presents as a keyboard.

Left to itself it would type each face-down card into the dealer's display. So the table grabs its event devices, and a
udev rule keeps them from the kiosk while the table is down. Only that rule lets the table open them.
"""

import errno
import fcntl
import os
import re
import select
import struct
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from controller.language import N_
from controller.validation import PathText
from drivers.code_reader import LONGEST_CODE, Codes
from drivers.device import IDLE_SECONDS, DeviceError
from drivers.reports import Garbled, Online
from drivers.usb_device import UsbId

EVENT = struct.Struct("llHHi")
"""The kernel's `input_event`: its time in two parts, its type, its code and its value."""
EV_SYN, EV_KEY, SYN_DROPPED, PRESSED = 0, 1, 3, 1
WITHOUT_ITS_RULE = "Run the installer again, which gives it a udev rule, and plug it in again."

_EVIOCGRAB = 0x40044590
_INPUTS = Path("/sys/class/input")
_UDEV_DATA = Path("/run/udev/data")
# Some readers send no Enter. None pauses for this long within a code.
_SECONDS_AFTER_A_CODE = 0.2
_AIM_PREFIX = re.compile(rb"^\][A-Z][0-9A-Z]")
# A key counts by its place and never by Shift, so a reader that is set to another layout still gives steady codes.
_ROWS = {2: "1234567890-=", 15: "\nQWERTYUIOP[]\n", 30: "ASDFGHJKL;'`", 43: "\\ZXCVBNM,./", 55: "*", 57: " "}
_KEYPAD = {71: "789-456+1230.", 96: "\n", 98: "/"}
KEYS = {first + offset: key for first, row in (_KEYPAD | _ROWS).items() for offset, key in enumerate(row)}
"""By the kernel's code. Tab ends a code, as Enter does."""


class Keyboard(NamedTuple):
    """One event device of a USB keyboard."""

    device: Path
    name: str
    vendor: int
    product: int

    @property
    def is_kept_from_the_kiosk(self) -> bool:
        with suppress(OSError):
            number = (_INPUTS / self.device.name / "dev").read_text().strip()
            return "E:LIBINPUT_IGNORE_DEVICE=1" in (_UDEV_DATA / f"c{number}").read_text().split()
        return False


def keyboards() -> Iterator[Keyboard]:
    for entry in sorted(_INPUTS.glob("event*")):
        with suppress(OSError, ValueError):
            vendor, product = (int((entry / "device/id" / name).read_text(), 16) for name in ("vendor", "product"))
            name = (entry / "device/name").read_text(errors="replace").strip()
            if vendor:
                yield Keyboard(Path("/dev/input", entry.name), name, vendor, product)


class KeyboardReader(Codes):
    """A reader that types.

    It may have several event devices, and all are taken. On a test table `port` stands in for them.
    """

    driver: Literal["keyboard"]
    vendor: UsbId
    product: UsbId
    port: PathText | None = None

    @property
    def hardware(self) -> str:
        return f"USB {self.vendor:04x}:{self.product:04x}"

    @property
    def udev_rule(self) -> str:
        ids = f'ATTRS{{idVendor}}=="{self.vendor:04x}", ATTRS{{idProduct}}=="{self.product:04x}"'
        kept = 'ENV{LIBINPUT_IGNORE_DEVICE}="1", GROUP="plugdev", MODE="0660"'
        return (
            f'# The table\'s card reader, which must not type.\nSUBSYSTEM=="input", KERNEL=="event*", {ids}, {kept}\n'
        )

    @property
    def attached(self) -> list[Keyboard]:
        return [each for each in keyboards() if (each.vendor, each.product) == (self.vendor, self.product)]

    def read_codes(self) -> Iterator[str | Garbled | Online | None]:
        decoder = self.decoder()
        with self._grabbed() as devices:
            yield Online()
            for typed in _lines_from(devices):
                if isinstance(typed, bytes):
                    yield from decoder.feed(_AIM_PREFIX.sub(b"", typed) + b"\n", time.monotonic())
                else:
                    yield typed

    @contextmanager
    def _grabbed(self) -> Iterator[list[int]]:
        try:
            with ExitStack() as stack:
                yield [_grab(path, stack) for path in self._devices()]
        except PermissionError:
            raise DeviceError(f"{self.hardware} may not be opened. {WITHOUT_ITS_RULE}") from None
        except OSError as error:
            in_use = "Another program has it. Stop that one."
            raise DeviceError(in_use if error.errno == errno.EBUSY else N_("Unplugged. Check its cable.")) from None

    def _devices(self) -> list[Path]:
        if not (found := [Path(self.port)] if self.port else [each.device for each in self.attached]):
            raise DeviceError(f"{self.hardware} is not there. Check its cable.")
        return found


def _grab(path: Path, stack: ExitStack) -> int:
    stack.callback(os.close, device := os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY))
    if not os.isatty(device):  # A simulated reader's pty has nothing to grab.
        fcntl.ioctl(device, _EVIOCGRAB, 1)
    return device


def _lines_from(devices: list[int]) -> Iterator[bytes | Garbled | None]:
    """Each code that is typed, and None when there is none yet. Raises OSError at an unplug."""
    unread = dict.fromkeys(devices, b"")
    line = ""
    typed_at = 0.0
    while True:
        ready = select.select(devices, [], [], IDLE_SECONDS)[0]
        for device in ready:
            if not (data := os.read(device, 64 * EVENT.size)):
                raise OSError(errno.ENODEV, "closed")
            data = unread[device] + data
            whole = len(data) - len(data) % EVENT.size
            unread[device] = data[whole:]
            for *_, kind, code, value in EVENT.iter_unpack(data[:whole]):
                if (kind, code) == (EV_SYN, SYN_DROPPED):
                    line = ""
                    yield Garbled()
                elif (kind, value) == (EV_KEY, PRESSED) and code in KEYS:
                    line = (line + KEYS[code])[-2 * LONGEST_CODE :]
                    typed_at = time.monotonic()
                if line.endswith("\n"):
                    yield line.encode()
                    line = ""
        if line and not ready and time.monotonic() - typed_at > _SECONDS_AFTER_A_CODE:
            yield line.encode()
            line = ""
        yield None
