"""Which drivers there are, and what each pin is for."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from pydantic import Field

from controller.game.setup import Mode
from controller.game.terms import Spot, Wager
from drivers.beetek import BeeTekShoe
from drivers.board import Board
from drivers.rpi_gpio import RpiGpioBoard
from drivers.socket_board import SocketBoard

AnyReader = BeeTekShoe
AnyBoard = Annotated[RpiGpioBoard | SocketBoard, Field(discriminator="driver")]

READER = "Card reader"
NEXT: Literal["NEXT"] = "NEXT"
Input = Spot | Literal["NEXT"]


def inputs_of(board: Board) -> Iterator[tuple[Input, int]]:
    for seat, spots in board.seats.items():
        for wager, pin in spots.items():
            yield Spot(seat, Wager(wager)), pin
    if board.next is not None:
        yield NEXT, board.next


def spots_on(board: Board) -> tuple[Spot, ...]:
    return tuple(wired for wired, _ in inputs_of(board) if isinstance(wired, Spot))


def unwired(boards: Mapping[str, Board], seats: int, *wagers: Wager) -> list[Spot]:
    wired = {spot for board in boards.values() for spot in spots_on(board)}
    return [spot for seat in range(1, seats + 1) for wager in wagers if (spot := Spot(seat, wager)) not in wired]


def check_wiring(boards: Mapping[str, Board], seats: int, mode: Mode) -> None:
    users: dict[tuple[str, int], Input] = {}
    for name, board in boards.items():
        if isinstance(board, SocketBoard) and mode != "test":
            raise ValueError(f'inputs.{name}: simulated sensors need mode = "test" under [table].')
        for wired, pin in inputs_of(board):
            if fault := _pin_fault(board, wired, pin, seats, users):
                raise ValueError(f"inputs.{name}: {fault}")
            users[board.hardware, pin] = wired
        if stray := set(board.invert) - set(board.pins):
            raise ValueError(f"inputs.{name}.invert: nothing is wired to pin {min(stray)}. Remove it.")
    if missing := unwired(boards, seats, Wager.ANTE, Wager.BLIND, Wager.PLAY):
        raise ValueError(f"inputs: {missing[0]} has no pin. Give it one, or lower table.seats.")


def _pin_fault(board: Board, wired: Input, pin: int, seats: int, users: dict[tuple[str, int], Input]) -> str | None:
    if isinstance(wired, Spot) and not 1 <= wired.seat <= seats:
        return f"there is no seat {wired.seat} at a table of {seats}. Remove it, or raise table.seats."
    if pin not in board.PINS:
        return f"{wired} is on pin {pin}, which this board does not have. See its pins in docs/devices.md."
    if other := users.get((board.hardware, pin)):
        return f"{other} and {wired} are both on pin {pin}. Give each its own."
    if wired in users.values():
        return f"{wired} is wired twice. Remove one."
    return None
