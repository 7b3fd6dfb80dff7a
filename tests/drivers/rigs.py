"""Each driver, running against the simulator of its device."""

import queue
import threading
from contextlib import ExitStack, closing, contextmanager

from controller.house import code_file
from drivers.beetek import BeeTekShoe
from drivers.board import LampDriver
from drivers.code_reader import CodeReader
from drivers.device import watching
from drivers.gpiod_lines import GpiodBoard, GpiodLamps
from drivers.hid_board import HidBoard
from drivers.iowarrior import IoWarrior
from drivers.keyboard_reader import KeyboardReader
from drivers.modbus import ModbusBoard, ModbusLamps
from drivers.pacdrive import PacDrive
from drivers.reports import CardSeen, Offline, Online, Packet
from drivers.shuffler import Shuffler
from drivers.sim.gpio_chip import SimulatedChip
from drivers.sim.readers import SimulatedScanner, SimulatedShoe
from drivers.sim.shuffler import SimulatedShuffler
from drivers.sim.socket_board import SimulatedBoard
from drivers.sim.usb_bus import SimulatedEncoder, SimulatedIoWarrior, SimulatedPacDrive, usb_bus
from drivers.socket_board import SocketBoard, SocketLamps
from hil.rigs.readers import CodeBook, CodeFileKeyboard
from tests.drivers.modbus_bus import Bus

SPOTS = {"seats": {1: {"ante": 5, "blind": 9, "play": 26}}, "next": 17}
LAMPS = {"jackpot": {1: 2, 2: 9}, "alert": 16}
ENCODER = {"driver": "hid", "vendor": 0x79, "product": 6}


class Host:
    """What a table would hear from one driver."""

    def __init__(self):
        self.reports, self.stores = queue.Queue(), threading.Event()
        self.stores.set()
        self._packets = set()

    def hear(self, _, report):
        self.reports.put(report)
        if isinstance(report, Packet) and self.stores.is_set():
            report.stored.set()

    def until(self, kind, **fields):
        while True:
            report = self.reports.get(timeout=30)
            if isinstance(report, kind) and all(getattr(report, name) == value for name, value in fields.items()):
                return report

    def online(self):
        return self.until(Online)

    def fault(self):
        return self.until(Offline).message

    def cards(self, count):
        seen = []
        while len(seen) < count:
            report = self.until((CardSeen, Packet))
            if isinstance(report, CardSeen):
                seen.append(report.card)
            elif report not in self._packets:
                self._packets.add(report)
                seen += report.cards
        return seen


@contextmanager
def running(driver):
    host = Host()
    with watching({"device": driver}, host.hear):
        yield host


@contextmanager
def rig(kind, folder, **settings):
    """The device's end, and the driver for it."""
    path, stack = folder / "wire", ExitStack()

    def on_usb(gadget):
        stack.enter_context(usb_bus(gadget))
        return gadget

    def chip():
        stack.enter_context((simulated := SimulatedChip(folder)).installed())
        return simulated

    def board():
        stack.callback((simulated := SimulatedBoard(path)).unplug)
        return simulated

    def bus():
        return stack.enter_context(closing(Bus(folder, path)))

    def keyboard():
        return stack.enter_context(closing(CodeFileKeyboard(path, CodeBook(typing, barcodes))))

    def cable(kind):
        return stack.enter_context(closing(kind(path)))

    port, socket = {"port": str(path), **settings}, {"driver": "simulated", "path": str(path)}
    barcodes = code_file.read_codes(code_file.SHIPPED["barcode"])
    typing = KeyboardReader(driver="keyboard", vendor=1, product=1, codes="-", port=str(path)).knowing(barcodes)
    with stack:
        yield {
            "beetek": lambda: (cable(SimulatedShoe), BeeTekShoe(driver="beetek", **port)),
            "codes": lambda: (cable(SimulatedScanner), CodeReader(driver="codes", codes="-", **port).knowing(barcodes)),
            "shuffler": lambda: (cable(SimulatedShuffler), Shuffler(driver="shuffler", **port)),
            "keyboard": lambda: (keyboard(), typing),
            "modbus": lambda: (bus(), ModbusBoard(driver="modbus", **port | SPOTS)),
            "modbus lamps": lambda: (bus(), ModbusLamps(driver="modbus", **port | LAMPS)),
            "gpiod": lambda: (chip(), GpiodBoard(driver="gpiod", **SPOTS | settings)),
            "iowarrior56": lambda: (on_usb(SimulatedIoWarrior()), IoWarrior(driver="iowarrior56", **SPOTS | settings)),
            "hid": lambda: (on_usb(SimulatedEncoder()), HidBoard(**ENCODER | SPOTS | settings)),
            "simulated": lambda: (board(), SocketBoard(**socket | SPOTS | settings)),
            "gpiod lamps": lambda: (chip(), GpiodLamps(driver="gpiod", **LAMPS | settings)),
            "pacdrive": lambda: (on_usb(SimulatedPacDrive()), PacDrive(driver="pacdrive", **LAMPS | settings)),
            "simulated lamps": lambda: (board(), SocketLamps(**socket | LAMPS | settings)),
        }[kind]()


def as_device(driver, lit=()):
    return driver if hasattr(driver, "watch") else LampDriver(driver, lambda: lit)
