"""Which drivers there are, and what each pin is for."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from controller.game.round.setup import Mode
from controller.game.terms import Spot, Wager
from controller.game.view.shape import Lamps
from controller.language import N_
from controller.sign import SIGN
from drivers.beetek import BeeTekShoe
from drivers.board import Board, LampBoard
from drivers.code_reader import CodeReader
from drivers.gpiod_lines import GpiodBoard, GpiodLamps
from drivers.hid_board import HidBoard
from drivers.iowarrior import IoWarrior
from drivers.keyboard_reader import KeyboardReader
from drivers.modbus import Modbus, ModbusBoard, ModbusLamps
from drivers.pacdrive import PacDrive
from drivers.rpi_gpio import RpiGpioBoard, RpiGpioLamps
from drivers.serial_port import SerialSettings
from drivers.shuffler import Shuffler
from drivers.socket_board import Simulated, SocketBoard, SocketLamps
from drivers.usb_device import UsbDevice

_BY_DRIVER = Field(discriminator="driver")
AnyReader = Annotated[BeeTekShoe | CodeReader | KeyboardReader | Shuffler, _BY_DRIVER]
AnyBoard = Annotated[RpiGpioBoard | GpiodBoard | IoWarrior | HidBoard | ModbusBoard | SocketBoard, _BY_DRIVER]
AnyLamps = Annotated[RpiGpioLamps | GpiodLamps | PacDrive | ModbusLamps | SocketLamps, _BY_DRIVER]

READER = N_("Card reader")
JACKPOT = N_("Jackpot controller")
DISK = N_("Storage for the journal")
RECORDS = N_("Stored data")
CLOCK = N_("Clock")
NEXT: Literal["NEXT"] = "NEXT"
Input = Spot | Literal["NEXT"]
DOOR: Literal["the cabinet's door"] = "the cabinet's door"


class Lamp(NamedTuple):
    """A seat's jackpot lamp, or with no seat the alert lamp."""

    seat: int | None

    def __str__(self) -> str:
        return "the alert lamp" if self.seat is None else f"seat {self.seat} jackpot lamp"

    def is_lit(self, lamps: Lamps) -> bool:
        return lamps.alert if self.seat is None else self.seat in lamps.jackpot


def inputs_of(board: Board) -> Iterator[tuple[Input, int]]:
    for seat, spots in board.seats.items():
        for wager, pin in spots.items():
            yield Spot(seat, wager), pin
    if board.next is not None:
        yield NEXT, board.next


def lamps_of(board: LampBoard) -> Iterator[tuple[Lamp, int]]:
    yield from ((Lamp(seat), pin) for seat, pin in board.jackpot.items())
    if board.alert is not None:
        yield Lamp(None), board.alert


Wired = Input | Lamp | Literal["the cabinet's door"]


def wired_to(board: Board | LampBoard) -> list[tuple[Wired, int]]:
    if isinstance(board, LampBoard):
        return list(lamps_of(board))
    return [*inputs_of(board)] if board.door is None else [*inputs_of(board), (DOOR, board.door)]


def spots_on(board: Board) -> tuple[Spot, ...]:
    return tuple(wired for wired, _ in inputs_of(board) if isinstance(wired, Spot))


def unwired(boards: Mapping[str, Board], seats: int, *wagers: str) -> list[Spot]:
    wired = {spot for board in boards.values() for spot in spots_on(board)}
    return [spot for seat in range(1, seats + 1) for wager in wagers if (spot := Spot(seat, wager)) not in wired]


def boards_by_section(inputs: Mapping[str, Board], outputs: Mapping[str, LampBoard]) -> dict[str, Board | LampBoard]:
    """Every board, under the heading that it has in the table file."""
    sensors = {f"inputs.{name}": board for name, board in inputs.items()}
    lamps = {f"outputs.{name}": board for name, board in outputs.items()}
    return {**sensors, **lamps}


def check_wiring(inputs: Mapping[str, Board], outputs: Mapping[str, LampBoard], seats: int, mode: Mode) -> None:
    reserved = {READER, JACKPOT, DISK, RECORDS, CLOCK, SIGN}
    if taken := (inputs.keys() & outputs.keys()) | ({*inputs, *outputs} & reserved):
        raise ValueError(f"two devices are called {min(taken)}. Rename one.")
    users: dict[tuple[str, int], Wired] = {}
    for key, board in boards_by_section(inputs, outputs).items():
        if fault := _board_fault(board, mode, users):
            raise ValueError(f"{key}: {fault}")
        for wired, pin in wired_to(board):
            if fault := _pin_fault(board, wired, pin, seats, users):
                raise ValueError(f"{key}: {fault}")
            users[board.hardware, pin] = wired
    if missing := unwired(inputs, seats, Wager.ANTE, Wager.BLIND, Wager.PLAY):
        raise ValueError(f"inputs: {missing[0]} has no pin. Give it one, or lower table.seats.")


def check_ports(ports: Mapping[str, SerialSettings]) -> None:
    """Refuses a port that is named twice.

    Only Modbus boards can share one, and then under the same name and settings.
    """
    for (first, one), (second, other) in combinations(ports.items(), 2):
        if one.device_file != other.device_file:
            continue
        if not (isinstance(one, Modbus) and isinstance(other, Modbus)):
            raise ValueError(f"{second}.port: the {first} is on {one.device_file} too. Give each its own port.")
        if (one.port, one.baud, one.framing) != (other.port, other.baud, other.framing):
            raise ValueError(f"{second}: it shares a bus with {first}. Give both the same port, baud and framing.")


def _board_fault(board: Board | LampBoard, mode: Mode, users: Mapping[tuple[str, int], object]) -> str | None:
    if isinstance(board, Simulated) and mode != "test":
        return 'simulated sensors and lamps need mode = "test" under [table].'
    if isinstance(board, UsbDevice) and any(hardware == board.hardware for hardware, _ in users):
        return f"{board.hardware} is named twice. Merge the two, or tell them apart with serial or usb_port."
    if isinstance(board, Board) and (stray := set(board.invert) - set(board.pins)):
        return f"invert names pin {min(stray)}, and nothing is wired to it. Remove it."
    return None if board.pins else "nothing is wired to it. Give it pins, or remove it."


def _pin_fault(
    board: Board | LampBoard, wired: Wired, pin: int, seats: int, users: Mapping[tuple[str, int], object]
) -> str | None:
    if not isinstance(wired, str) and wired.seat is not None and not 1 <= wired.seat <= seats:
        return f"there is no seat {wired.seat} at a table of {seats}. Remove it, or raise table.seats."
    if pin not in board.available_pins:
        return f"{wired} is on pin {pin}, which this board does not have. See its pins in docs/devices.md."
    if other := users.get((board.hardware, pin)):
        return f"{other} and {wired} are both on pin {pin}. Give each its own."
    return f"{wired} is wired twice. Remove one." if wired in users.values() else None
