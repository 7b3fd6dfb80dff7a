"""Modbus RTU boards on RS-485, through pymodbus. Several may share a bus, and take turns on it."""

import logging
import termios
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from controller.language import N_
from controller.validation import Whole
from drivers.board import Board, Hardware, LampBoard, Polarity, SetHigh, poll
from drivers.device import DeviceError, Reports
from drivers.serial_port import SerialSettings, why_not_opened

if TYPE_CHECKING:
    from pymodbus.client import ModbusSerialClient

# A board answers in about 25 ms at 9600 baud, and an adapter may hold that back for 16 more.
_ANSWER_SECONDS = 0.15
_REGISTER_BITS, _MOST_PINS = 16, 128
_COILS, _DISCRETE_INPUTS, _HOLDING_REGISTERS = 1, 2, 3


class _Bus:
    """One serial port. It opens when first needed, and closes at an unplug or when its last board lets go."""

    def __init__(self) -> None:
        self.turn = threading.Lock()
        self.boards = 0
        self._client: ModbusSerialClient | None = None

    def client(self, settings: SerialSettings) -> "ModbusSerialClient":
        from pymodbus.client import ModbusSerialClient

        if not self._client:
            logging.getLogger("pymodbus").setLevel(logging.CRITICAL)  # The table reports each fault once.
            bits, parity, stops = settings.framing
            line: dict[str, Any] = {"baudrate": settings.baud, "bytesize": int(bits), "stopbits": int(stops)}
            client = ModbusSerialClient(settings.port, parity=parity, timeout=_ANSWER_SECONDS, retries=1, **line)
            if not client.connect():
                raise DeviceError(why_not_opened(settings))
            self._client = client
        return self._client

    def close(self) -> None:
        client = self._client
        self._client = None
        if client:
            client.close()  # type: ignore[no-untyped-call]


_BUSES: dict[str, _Bus] = {}

Ask = Callable[[Callable[["ModbusSerialClient"], Any]], Any]


class Modbus(SerialSettings, Hardware):
    """One unit on a bus. Pin n is the nth bit from `address`. In a register the lowest bit comes first."""

    driver: Literal["modbus"]
    unit: Annotated[Whole, Field(ge=1, le=247)] = 1
    address: Annotated[Whole, Field(ge=0, le=0xFFFF)] = 0

    @property
    def available_pins(self) -> Collection[int]:
        return range(_MOST_PINS)

    @property
    def supply(self) -> dict[str, str]:
        return {
            "ground": "the supply's 0 V, joined to the adapter's ground and to that of all that is wired here",
            "power": "the supply that the board is marked for, through a fuse. Never the Pi's",
            "bus": f"A to A and B to B in one twisted pair, at {self.baud} {self.framing}, as unit {self.unit}",
        }

    def terminal(self, pin: int) -> str:
        return f"channel {pin + 1}"

    @contextmanager
    def _on_the_bus(self) -> Iterator[Ask]:
        """Gives a function that makes one request, and raises DeviceError for anything but a sound answer."""
        bus = _BUSES.setdefault(self.port, _Bus())
        with bus.turn:
            bus.boards += 1
        try:
            yield lambda request: self._ask(bus, request)
        finally:
            with bus.turn:
                bus.boards -= 1
                if not bus.boards:
                    bus.close()

    def _ask(self, bus: _Bus, request: Callable[["ModbusSerialClient"], Any]) -> Any:
        from pymodbus.exceptions import ConnectionException, ModbusException

        with bus.turn:
            try:
                answer = request(bus.client(self))
            except (ConnectionException, OSError, termios.error):
                bus.close()
                raise DeviceError(N_("Unplugged. Check its cable and power.")) from None
            except ModbusException:
                raise DeviceError(f"Unit {self.unit} gives no sound answer. Check its power and wires.") from None
        if answer.isError():
            raise DeviceError(f"Unit {self.unit} refuses what it is asked. Check its function and address.")
        return answer


class ModbusBoard(Modbus, Board):
    function: Annotated[Whole, Field(ge=1, le=4)] = _DISCRETE_INPUTS
    active: Polarity = "high"

    @property
    def hardware(self) -> str:
        return f"Modbus unit {self.unit} on {self.port}, function {self.function} from {self.address:#06x}"

    def watch(self) -> Reports:
        with self._on_the_bus() as ask:
            self._read(ask)
            yield from poll(lambda: self._read(ask))

    def _read(self, ask: Ask) -> frozenset[int]:
        size = max(self.pins) + 1
        if self.function in (_COILS, _DISCRETE_INPUTS):
            name = "read_coils" if self.function == _COILS else "read_discrete_inputs"
            bits = ask(lambda client: getattr(client, name)(self.address, count=size, device_id=self.unit)).bits
        else:
            name = "read_holding_registers" if self.function == _HOLDING_REGISTERS else "read_input_registers"
            count = -(-size // _REGISTER_BITS)
            answer = ask(lambda client: getattr(client, name)(self.address, count=count, device_id=self.unit))
            bits = [register >> bit & 1 for register in answer.registers for bit in range(_REGISTER_BITS)]
        if len(bits) < size:
            raise DeviceError(f"Unit {self.unit} has fewer inputs than are wired. Check its pins and address.")
        return frozenset(pin for pin in self.pins if bits[pin])


class ModbusLamps(Modbus, LampBoard):
    """Lamps on a Modbus unit. `function` is the one that would read them: 1 for coils, and 3 for holding registers."""

    function: Literal[1, 3] = 1

    @property
    def hardware(self) -> str:
        return f"the outputs of Modbus unit {self.unit} on {self.port}, from {self.address:#06x}"

    @contextmanager
    def connect(self) -> Iterator[SetHigh]:
        with self._on_the_bus() as ask:
            yield lambda high: ask(lambda client: self._write(client, high))

    def _write(self, client: "ModbusSerialClient", high: frozenset[int]) -> Any:
        size = max(self.pins) + 1
        if self.function == _COILS:
            return client.write_coils(self.address, [pin in high for pin in range(size)], device_id=self.unit)
        firsts = range(0, size, _REGISTER_BITS)
        registers = [sum(1 << bit for bit in range(_REGISTER_BITS) if first + bit in high) for first in firsts]
        return client.write_registers(self.address, registers, device_id=self.unit)
