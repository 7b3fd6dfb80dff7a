"""USB devices: HID gadgets on dummy_hcd, which the guest's own USB stack enumerates."""

import os
import select
import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from itertools import compress
from pathlib import Path

_CONFIGFS = Path("/sys/kernel/config/usb_gadget")
_PORTS = 7


def _descriptor(length: int) -> bytes:
    """A report descriptor with one vendor-defined report of that many bytes, each way."""
    return bytes.fromhex(f"0600ff 0901 a101 1500 26ff00 7508 95{length:02x} 0901 8102 0901 9102 c0")


class KernelGadget(ABC):
    """A gadget with one interface for each report length. Its firmware runs while it is plugged in."""

    def __init__(self, port: int, ids: tuple[int, int], lengths: tuple[int, ...], has_out_endpoints: bool) -> None:
        self._folder = _CONFIGFS / type(self).__name__
        self._controller = f"dummy_udc.{port}"
        (configuration := self._folder / "configs/c.1").mkdir(parents=True)
        (self._folder / "idVendor").write_text(str(ids[0]))
        (self._folder / "idProduct").write_text(str(ids[1]))
        self._nodes = []
        for number, length in enumerate(lengths):
            (function := self._folder / f"functions/hid.{number}").mkdir()
            (function / "report_length").write_text(str(length))
            (function / "report_desc").write_bytes(_descriptor(length))
            (function / "no_out_endpoint").write_text(str(int(not has_out_endpoints)))
            (configuration / function.name).symlink_to(function)
            self._nodes.append(f"/dev/hidg{(function / 'dev').read_text().strip().partition(':')[2]}")
        self._firmware: threading.Thread | None = None
        self._is_plugged_in = False
        self._wake = os.eventfd(0)

    def plug(self, plugged_in: bool) -> None:
        if plugged_in == self._is_plugged_in:
            return
        self._is_plugged_in = plugged_in
        if plugged_in:
            (self._folder / "UDC").write_text(self._controller)
            self._firmware = threading.Thread(target=self._run, daemon=True)
            self._firmware.start()
        elif self._firmware:
            os.eventfd_write(self._wake, 1)
            self._firmware.join()
            (self._folder / "UDC").write_text("\n")

    def _run(self) -> None:
        interfaces = [os.open(node, os.O_RDWR | os.O_NONBLOCK) for node in self._nodes]
        while self._is_plugged_in:
            ready, _, _ = select.select([self._wake, *interfaces], self._waiting_to_send(interfaces), [])
            if self._wake in ready:
                os.eventfd_read(self._wake)
            # A gadget that is not configured yet refuses to read or write.
            with suppress(OSError):
                self._step(interfaces, {each: os.read(each, 64) for each in interfaces if each in ready})
        for interface in interfaces:
            os.close(interface)

    def _waiting_to_send(self, interfaces: list[int]) -> list[int]:
        return []

    @abstractmethod
    def _step(self, interfaces: list[int], received: dict[int, bytes]) -> None: ...


class IoWarriorGadget(KernelGadget):
    def __init__(self, port: int) -> None:
        super().__init__(port, (0x07C0, 0x1503), (_PORTS, 64), has_out_endpoints=True)
        self._levels = self._reported = b"\xff" * _PORTS
        self._is_asked = False

    def ground(self, pins: list[int]) -> None:
        self._levels = sum(1 << pin for pin in range(8 * _PORTS) if pin not in pins).to_bytes(_PORTS, "little")
        os.eventfd_write(self._wake, 1)

    def _waiting_to_send(self, interfaces: list[int]) -> list[int]:
        return list(compress(interfaces, (self._levels != self._reported, self._is_asked)))

    def _step(self, interfaces: list[int], received: dict[int, bytes]) -> None:
        (changes, special) = interfaces
        levels = self._levels
        self._is_asked |= received.get(special, b"").startswith(b"\xff")
        _, free, _ = select.select([], self._waiting_to_send(interfaces), [], 0)
        if changes in free:
            self._reported = levels
            os.write(changes, levels)
        if special in free:
            self._is_asked = False
            os.write(special, (b"\xff" + levels).ljust(64, b"\0"))


class PacDriveGadget(KernelGadget):
    def __init__(self, port: int) -> None:
        super().__init__(port, (0xD209, 0x1500), (4,), has_out_endpoints=False)
        self.lit: list[int] = []

    def plug(self, plugged_in: bool) -> None:
        super().plug(plugged_in)
        if not plugged_in:
            self.lit = []

    def _step(self, interfaces: list[int], received: dict[int, bytes]) -> None:
        for report in received.values():
            self.lit = [bit + 1 for bit in range(16) if int.from_bytes(report, "big") >> bit & 1]


class EncoderGadget(KernelGadget):
    """A gamepad encoder that repeats its report ten times a second, as most do."""

    IDS = (0x0079, 0x0006)
    LENGTH = 8

    def __init__(self, port: int) -> None:
        super().__init__(port, self.IDS, (self.LENGTH,), has_out_endpoints=False)
        self._report = bytes(self.LENGTH)

    def press(self, bits: list[int]) -> None:
        self._report = sum(1 << bit for bit in bits).to_bytes(self.LENGTH, "little")

    def _waiting_to_send(self, interfaces: list[int]) -> list[int]:
        return interfaces

    def _step(self, interfaces: list[int], received: dict[int, bytes]) -> None:
        time.sleep(0.1)
        os.write(interfaces[0], self._report)
