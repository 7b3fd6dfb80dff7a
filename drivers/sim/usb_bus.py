"""A USB bus beneath the real pyusb, with the quirks of libusb and of each device."""

import errno
import queue
from array import array
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from usb.backend import IBackend
from usb.core import USBError, USBTimeoutError

from drivers.board import bitmap_of, high_bits


def _error(number: int) -> USBError:
    return USBError(errno.errorcode[number], -1, number)


class _Descriptor(SimpleNamespace):
    def __getattr__(self, _: str) -> int:
        return 0


class Gadget:
    """A HID device. Interface n has the endpoints 0x83 + n and 0x05 + n, which no driver should assume."""

    ids: tuple[int, int]
    packet_sizes: tuple[int, ...]
    sends_empty_packets = True

    def __init__(self, port: int = 1, serial: str = "0001") -> None:
        self.port = port
        self.serial = serial
        self.permitted = True
        self.configured = True
        self.resets = 0
        self.plugging = 0
        self.plug_in()

    def plug_in(self) -> None:
        self.plugged_in = True
        self.plugging += 1
        self.kernel_drivers = set(range(len(self.packet_sizes)))
        self.reports: list[queue.SimpleQueue[bytes]] = [queue.SimpleQueue() for _ in self.packet_sizes]

    def unplug(self) -> None:
        self.plugged_in = False

    def send(self, interface: int, report: bytes) -> None:
        """Sends a report to the host. It is lost unless the host has taken the interface over from the kernel."""
        if interface not in self.kernel_drivers:
            size = self.packet_sizes[interface]
            end = len(report) + 1 if self.sends_empty_packets else len(report)
            for start in range(0, end, size):
                self.reports[interface].put(report[start : start + size])

    def written(self, interface: int, report: bytes) -> None:
        raise _error(errno.EPIPE)

    def control(self, request: tuple[int, int, int, int], data: bytes) -> bytes:
        raise _error(errno.EPIPE)


class SimulatedIoWarrior(Gadget):
    ids = (0x07C0, 0x1503)
    packet_sizes = (7, 64)
    _outside = bytes(7)
    hung = False

    def plug_in(self) -> None:
        super().plug_in()
        self._latch = bytes(7)

    def set_high(self, pins: Collection[int]) -> None:
        self._outside = bitmap_of(pins, 7)
        self.send(0, self._ports)

    @property
    def _ports(self) -> bytes:
        return bitmap_of(high_bits(self._outside) & high_bits(self._latch), 7)

    def written(self, interface: int, report: bytes) -> None:
        if interface == 0:
            self._latch = report
        elif report[0] == 0xFF and len(report) == 64 and not self.hung:
            self.send(1, (b"\xff" + self._ports).ljust(64, b"\0"))


class SimulatedEncoder(Gadget):
    """An arcade encoder. `refusal` is the errno of a request that it does not answer."""

    ids = (0x0079, 0x0006)
    packet_sizes = (8,)
    report_length = 8
    answers_get_report = True
    refusal = errno.EPIPE
    _high: Collection[int] = ()

    @property
    def descriptor(self) -> bytes:
        """The report descriptor of a gamepad with one input report, all of it buttons."""
        return bytes.fromhex(f"0501 0905 a101 0509 1500 2501 7501 95{8 * self.report_length:02x} 8102 c0")

    def set_high(self, pins: Collection[int]) -> None:
        self._high = frozenset(pins)
        self.send(0, bitmap_of(pins, self.report_length))

    def control(self, request: tuple[int, int, int, int], data: bytes) -> bytes:
        if request[:3] == (0x81, 6, 0x2200) and self.descriptor:
            return self.descriptor
        if request[:2] == (0xA1, 1) and request[2] >> 8 == 1 and self.answers_get_report:
            return bitmap_of(self._high, self.report_length)
        raise _error(self.refusal)


class SimulatedPacDrive(Gadget):
    ids = (0xD209, 0x1500)
    packet_sizes = (8,)

    def plug_in(self) -> None:
        super().plug_in()
        self.driven_high: frozenset[int] = frozenset()

    def control(self, request: tuple[int, int, int, int], data: bytes) -> bytes:
        if request != (0x21, 9, 0x0200, 0) or len(data) != 4 or data[:2] != b"\0\0":
            return super().control(request, data)
        self.driven_high = frozenset(bit + 1 for bit in high_bits(bytes([data[3], data[2]])))
        return data


_Handle = tuple[Gadget, int]


def _live(handle: _Handle) -> Gadget:
    """A handle's device. A handle from before an unplug stays dead after the replug."""
    gadget, plugging = handle
    if not gadget.plugged_in or plugging != gadget.plugging:
        raise _error(errno.ENODEV)
    return gadget


class _Backend(IBackend):  # type: ignore[misc]
    def __init__(self, gadgets: Collection[Gadget]) -> None:
        super().__init__()
        self._gadgets = gadgets

    def enumerate_devices(self) -> list[Gadget]:
        return [gadget for gadget in self._gadgets if gadget.plugged_in]

    def get_device_descriptor(self, gadget: Gadget) -> _Descriptor:
        where = {"bus": 1, "address": gadget.port, "port_number": gadget.port, "port_numbers": (1, gadget.port)}
        return _Descriptor(
            idVendor=gadget.ids[0], idProduct=gadget.ids[1], iSerialNumber=1, bNumConfigurations=1, **where
        )

    def get_configuration_descriptor(self, gadget: Gadget, *_: int) -> _Descriptor:
        return _Descriptor(bNumInterfaces=len(gadget.packet_sizes), bConfigurationValue=1)

    def get_interface_descriptor(self, gadget: Gadget, number: int, alternative: int, _: int) -> _Descriptor:
        if alternative or number >= len(gadget.packet_sizes):
            raise IndexError(number)
        return _Descriptor(bInterfaceNumber=number, bNumEndpoints=2, bInterfaceClass=3)

    def get_endpoint_descriptor(self, gadget: Gadget, endpoint: int, interface: int, *_: int) -> _Descriptor:
        address = (0x05, 0x83)[endpoint] + interface
        return _Descriptor(bEndpointAddress=address, bmAttributes=3, wMaxPacketSize=gadget.packet_sizes[interface])

    def open_device(self, gadget: Gadget) -> _Handle:
        if not gadget.permitted:
            raise _error(errno.EACCES)
        return gadget, gadget.plugging

    def close_device(self, handle: _Handle) -> None:
        pass

    def get_configuration(self, handle: _Handle) -> int:
        return int(_live(handle).configured)

    def set_configuration(self, handle: _Handle, _: int) -> None:
        gadget = _live(handle)
        if gadget.configured:
            gadget.resets += 1
        gadget.configured = True

    def is_kernel_driver_active(self, handle: _Handle, interface: int) -> bool:
        return interface in _live(handle).kernel_drivers

    def detach_kernel_driver(self, handle: _Handle, interface: int) -> None:
        _live(handle).kernel_drivers.remove(interface)

    def claim_interface(self, handle: _Handle, interface: int) -> None:
        if interface in _live(handle).kernel_drivers:
            raise _error(errno.EBUSY)

    def release_interface(self, handle: _Handle, _: int) -> None:
        _live(handle)

    def intr_read(self, handle: _Handle, _: int, interface: int, buffer: "array[int]", timeout: int) -> int:
        try:
            return _into(buffer, _live(handle).reports[interface].get(timeout=timeout / 1000))
        except queue.Empty:
            raise USBTimeoutError("Operation timed out", -7, errno.ETIMEDOUT) from None

    def intr_write(self, handle: _Handle, _: int, interface: int, data: "array[int]", __: int) -> int:
        _live(handle).written(interface, bytes(data))
        return len(data)

    def ctrl_transfer(self, handle: _Handle, kind: int, request: int, value: int, index: int, *rest: Any) -> int:
        gadget = _live(handle)
        data = rest[0]
        if (kind, request) != (0x80, 6):
            return _into(data, gadget.control((kind, request, value, index), bytes(data)))
        text = (gadget.serial if value & 0xFF else "\u0409").encode("utf-16-le")
        return _into(data, bytes([len(text) + 2, 3]) + text)


def _into(buffer: "array[int]", data: bytes) -> int:
    buffer[: len(data)] = array("B", data)
    return len(data)


@contextmanager
def usb_bus(*gadgets: Gadget) -> Iterator[None]:
    """Within this process, pyusb finds these devices and no others."""
    with patch("usb.backend.libusb1.get_backend", return_value=_Backend(gadgets)):
        yield
