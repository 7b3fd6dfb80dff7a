"""Finding, claiming and letting go of a USB device through pyusb."""

import errno
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from controller.language import N_
from controller.validation import Label, Whole
from drivers.board import Hardware
from drivers.device import IDLE_SECONDS, DeviceError


def _from_hex(written: object) -> object:
    """Reads an id that is in quotes as `lsusb` prints it, which is in hex."""
    if not isinstance(written, str):
        return written
    if not re.fullmatch("(0x)?[0-9a-f]{4}", written.lower()):
        raise ValueError(f"{written!r:.20} is not a USB id. Write the four digits from lsusb after 0x, as in 0x0c2e.")
    return int(written, 16)


UsbId = Annotated[Whole, Field(ge=0, le=0xFFFF), BeforeValidator(_from_hex)]

TIMEOUT_MS = 1000
_NO_PERMISSION = "It may not be opened. Install the udev rules, and add the service's user to the plugdev group."
_REMEDIES = {errno.EACCES: _NO_PERMISSION, errno.EBUSY: "Another program has it. Stop that one."}

# Two threads that look at once each start libusb. pyusb keeps one context and frees the other under its devices, and
# the process crashes when one of those is unplugged.
_ONE_SEARCH_AT_A_TIME = threading.Lock()


def _library() -> Any:
    try:
        import usb.core
        import usb.util
    except ImportError:
        raise DeviceError("pyusb is not installed. Install the usb extra.") from None
    return usb


def attached() -> list[Any]:
    usb = _library()
    try:
        with _ONE_SEARCH_AT_A_TIME:
            return list(usb.core.find(find_all=True))
    except usb.core.NoBackendError:
        raise DeviceError("libusb is not installed. Install the libusb-1.0-0 package.") from None


def port_of(device: Any) -> str:
    """A device's port as the kernel names it: 1-1.3 is bus 1, port 1, and port 3 of the hub there."""
    return f"{device.bus}-{'.'.join(map(str, device.port_numbers or ()))}"


@dataclass(frozen=True)
class Interface:
    """A claimed interface. Its endpoints come from the descriptors."""

    device: Any
    number: int

    def endpoint(self, inward: bool) -> Any:
        for endpoint in self.device.get_active_configuration()[self.number, 0]:
            if bool(endpoint.bEndpointAddress & 0x80) == inward:
                return endpoint
        raise DeviceError(f"Its interface {self.number} has no such endpoint. Check the driver and its settings.")

    def read(self, seconds: float = IDLE_SECONDS) -> bytes:
        """One packet, or nothing when idle. A device may also follow a full report with an empty one."""
        endpoint = self.endpoint(inward=True)
        with suppress(_library().core.USBTimeoutError):
            return bytes(endpoint.read(endpoint.wMaxPacketSize, round(seconds * 1000)))
        return b""

    def write(self, report: bytes) -> None:
        self.endpoint(inward=False).write(report, TIMEOUT_MS)


class UsbDevice(Hardware):
    """A device on USB. With two of a kind attached, `serial` or `usb_port` tells them apart."""

    vendor: UsbId
    product: UsbId
    serial: Label | None = None
    usb_port: Label | None = None

    @property
    def hardware(self) -> str:
        which = (self.serial and f"serial {self.serial}", self.usb_port and f"on port {self.usb_port}")
        return " ".join(filter(None, (f"USB {self.vendor:04x}:{self.product:04x}", *which)))

    @property
    def supply(self) -> dict[str, str]:
        return {
            "ground": "the board's ground terminal, joined to the ground of all that is wired here",
            "power": "the board's own comes by USB. Give sensors and lamps a supply of their own",
        }

    @contextmanager
    def claimed(self, *numbers: int) -> Iterator[list[Interface]]:
        usb = _library()
        device = None
        try:
            device = self._find()
            for number in numbers:
                if device.is_kernel_driver_active(number):
                    device.detach_kernel_driver(number)
            _configure(device)
            for number in numbers:
                usb.util.claim_interface(device, number)
            yield [Interface(device, number) for number in numbers]
        except usb.core.USBError as error:
            raise DeviceError(_REMEDIES.get(error.errno, N_("Unplugged. Check its cable."))) from None
        finally:
            with suppress(usb.core.USBError):
                if device is not None:
                    usb.util.dispose_resources(device)

    def _find(self) -> Any:
        alike = [each for each in attached() if (each.idVendor, each.idProduct) == (self.vendor, self.product)]
        try:
            found = [each for each in alike if self.usb_port in (None, port_of(each))]
            found = [each for each in found if self.serial is None or each.serial_number == self.serial]
        except ValueError:  # How pyusb says that it may not read a string.
            raise DeviceError(_NO_PERMISSION) from None
        if len(found) > 1:
            raise DeviceError(f"{len(found)} such devices are attached. Set serial or usb_port to choose one.")
        if not found:
            raise DeviceError(f"{self.hardware} is not there. Check its cable.")
        return found[0]


def _configure(device: Any) -> None:
    """Configures a device that is not yet configured. Setting a configuration again would reset it."""
    try:
        device.get_active_configuration()
    except _library().core.USBError as error:
        if error.errno:
            raise
        device.set_configuration()
