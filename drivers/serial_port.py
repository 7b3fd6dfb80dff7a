"""A serial line through pyserial, with each of its many errors turned into a DeviceError."""

import errno
import fcntl
import os
import termios
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Literal

import serial
from pydantic import Field

from controller.language import N_
from controller.validation import PRINTABLE, Model, Whole
from drivers.device import IDLE_SECONDS, DeviceError

# SerialException is an OSError. termios.error is not.
_FAILURES = (OSError, termios.error, ValueError)
_REMEDIES = {
    errno.ENOENT: "is not there. Check its cable and power",
    errno.EACCES: "may not be opened. Add the service's user to the dialout group",
    errno.EPERM: "is refused by the service's sandbox. `uth doctor` gives the DeviceAllow line to add",
    **dict.fromkeys((errno.EAGAIN, errno.EBUSY), "is in use by another program. Stop that one: `uth doctor` names it"),
    **dict.fromkeys((errno.EIO, errno.ENXIO, errno.ENODEV), "has no working hardware behind it. Check its adapter"),
}


class SerialSettings(Model):
    port: Annotated[str, Field(min_length=1, max_length=300, pattern=PRINTABLE)]
    baud: Annotated[Whole, Field(ge=300, le=921_600)] = 9600
    framing: Literal["8N1", "8E1", "8O1", "8N2", "7E1", "7E2", "7O1"] = "8N1"

    @property
    def device_file(self) -> str:
        """The file behind the port's name, since one port may have several names."""
        return os.path.realpath(self.port)


class Line:
    def __init__(self, port: serial.Serial) -> None:
        self._port = port
        self._empty_reads = 0

    @property
    def is_silent(self) -> bool:
        """Whether nothing has come for a second, which is far longer than any adapter holds bytes back."""
        return self._empty_reads * IDLE_SECONDS >= 1

    def read(self) -> bytes:
        """Whatever has come, or nothing after IDLE_SECONDS."""
        with self._while_plugged_in():
            data = self._port.read(1)
            data += self._port.read(self._port.in_waiting)
        self._empty_reads = 0 if data else self._empty_reads + 1
        return data

    def write(self, data: bytes) -> None:
        with self._while_plugged_in():
            self._port.write(data)

    @contextmanager
    def _while_plugged_in(self) -> Iterator[None]:
        try:
            yield
        except _FAILURES:
            raise DeviceError(N_("Unplugged. Check its cable and power.")) from None


@contextmanager
def open_line(settings: SerialSettings) -> Iterator[Line]:
    """Opens a port, and always closes it: one that is still held open comes back from a replug under a new name."""
    bits, parity, stops = settings.framing
    try:
        port = serial.Serial(
            settings.port,
            settings.baud,
            int(bits),
            parity,
            int(stops),
            IDLE_SECONDS,
            write_timeout=1,
            exclusive=True,
        )
    except _FAILURES as error:
        remedy = _REMEDIES.get(getattr(error, "errno", 0), "is not a serial port with these settings. Check them")
        raise DeviceError(f"{settings.port} {remedy}.") from None
    with port, _keeping_others_out(port):
        yield Line(port)


@contextmanager
def _keeping_others_out(port: serial.Serial) -> Iterator[None]:
    """Stops any later open of the port but root's. pyserial's own lock stops only a program that asks for it."""
    with suppress(OSError):
        fcntl.ioctl(port, termios.TIOCEXCL)
    try:
        yield
    finally:
        with suppress(OSError):
            fcntl.ioctl(port, termios.TIOCNXCL)


def why_not_opened(settings: SerialSettings) -> str:
    """Why a port cannot be opened, for a library that says only that it failed."""
    try:
        with open_line(settings):
            return f"{settings.port} could not be opened. It is being tried again."
    except DeviceError as error:
        return str(error)
