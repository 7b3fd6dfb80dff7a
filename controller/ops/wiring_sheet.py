"""A table file as a sheet to wire from."""

from collections.abc import Iterator

from controller.table.settings import TableFile
from controller.table.wiring import READER, wired_to
from drivers.board import Board, LampBoard
from drivers.keyboard_reader import KeyboardReader


def wiring_sheet(file: TableFile) -> Iterator[str]:
    reader = file.reader
    yield f"Wiring of table {file.table.id}. Seat 1 is at the dealer's left."
    yield ""
    if isinstance(reader, KeyboardReader):
        yield f"{READER}: {reader.driver} on {reader.hardware}, which powers it"
    else:
        yield f"{READER}: {reader.driver} on {reader.port}, {reader.baud} {reader.framing}"
    boards: dict[str, Board | LampBoard] = {**file.inputs, **file.outputs}
    for name, board in boards.items():
        pull = f", pull {pull}" if (pull := getattr(board, "pull", None)) else ""
        yield ""
        yield f"{name}: {board.hardware}{pull}"
        yield from (f"  [ ] {what:<24}{how}" for what, how in board.supply.items())
        for wired, pin in sorted(wired_to(board), key=lambda each: each[1]):
            yield f"  [ ] {board.terminal(pin):<24}{wired!s:<22}{_when_active(board, pin)}"


def _when_active(board: Board | LampBoard, pin: int) -> str:
    if isinstance(board, LampBoard):
        return f"lit when {board.active}"
    state = "pressed" if pin == board.next else "shut" if pin == board.door else "covered"
    return f"{'high' if board.is_active_high(pin) else 'low'} when {state}"
