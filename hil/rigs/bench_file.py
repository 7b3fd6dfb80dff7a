"""The file that describes a `bench` rig, and the sheet to wire it from."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from controller.house.toml_file import read_toml
from controller.problem import Problem
from controller.table.settings import Settings, load_settings
from controller.table.wiring import DOOR, Input, Lamp, wired_to
from controller.validation import Label, Model, PathText, Whole, checked
from drivers.board import Board, LampBoard, Pin
from drivers.gpiod_lines import GpiodLamps
from drivers.serial_port import SerialSettings
from hil.staff import DEALER, SECOND_SUPERVISOR, SUPERVISOR, demo_pin

Argv = Annotated[list[PathText], Field(min_length=1)]


class TableUnderTest(Model):
    file: PathText
    address: Annotated[str, Field(pattern=r"^http://[^/\s]+$")] = "http://127.0.0.1:8080"
    patience_seconds: Annotated[Whole, Field(ge=1, le=600)] = 15


class Commands(Model):
    """The commands that work the table's machine. Each is run on the rig, and one that is missing is done by hand."""

    kill: Argv | None = None
    hang: Argv | None = None
    power_cut: Argv | None = None
    fill_disk: Argv | None = None
    free_disk: Argv | None = None
    jump_clock: Argv | None = None
    unplug_reader: Argv | None = None
    replug_reader: Argv | None = None
    unplug_sensors: Argv | None = None
    replug_sensors: Argv | None = None
    unplug_lamps: Argv | None = None
    replug_lamps: Argv | None = None
    unplug_jackpot: Argv | None = None
    replug_jackpot: Argv | None = None
    audit: Argv | None = None
    log: Argv | None = None
    versions: Argv | None = None

    @model_validator(mode="after")
    def _can_be_undone(self) -> Self:
        for done in self.model_fields_set:
            if (undone := done.replace("unplug", "replug").replace("fill", "free")) not in self.model_fields_set:
                raise ValueError(f"{done} needs {undone} too. Add it.")
        return self


class Own(Model):
    reader_port: PathText
    chip: Label | None = None


class RigFile(Model):
    """A bench's file. `jumpers` has, for each board of the table file, the rig's line for each of its pins."""

    table: TableUnderTest
    rig: Own
    jumpers: dict[Label, dict[Pin, Pin]]
    commands: Commands = Commands()


@dataclass(frozen=True)
class Jumper:
    wired: Input | Lamp
    board: Board | LampBoard
    pin: int
    line: int


@dataclass(frozen=True)
class BenchPlan:
    file: RigFile
    settings: Settings
    reader: SerialSettings
    jumpers: list[Jumper]


def load_bench(path: Path) -> BenchPlan:
    file = checked(RigFile, read_toml(path), path)
    settings = load_settings(path.parent / file.table.file)
    if settings.file.table.mode != "test":
        raise Problem(f"{path}: table.file: that table is marked live. A rig drives only a test table.")
    if not isinstance(reader := settings.file.reader, SerialSettings):
        raise Problem(f"{path}: table.file: a bench rig cannot stand in for a keyboard reader. Use a serial one.")
    boards: dict[str, Board | LampBoard] = {**settings.file.inputs, **settings.file.outputs}
    if stray := file.jumpers.keys() - boards.keys():
        raise Problem(f"{path}: jumpers.{min(stray)}: the table has no such board. It has {', '.join(boards)}.")
    jumpers: dict[int, Jumper] = {}
    for name, board in boards.items():
        for wired, pin in wired_to(board):
            if wired == DOOR:
                continue
            if (line := file.jumpers.get(name, {}).get(pin)) is None:
                raise Problem(f"{path}: jumpers.{name}: pin {pin} ({wired}) has no jumper. Give it a line of the rig.")
            if line in jumpers or line not in _own_chip(file).available_pins:
                raise Problem(f"{path}: jumpers.{name}: the rig's line {line} is taken or missing. Choose another.")
            jumpers[line] = Jumper(wired, board, pin, line)
    return BenchPlan(file, settings, reader, list(jumpers.values()))


def _own_chip(file: RigFile) -> GpiodLamps:
    return GpiodLamps(driver="gpiod", chip=file.rig.chip)


def wiring_sheet(plan: BenchPlan) -> Iterator[str]:
    table = plan.settings.file
    own = _own_chip(plan.file)
    yield f"Wiring of the rig for table {table.table.id}. Power both off. Take the table's own sensors and lamps off."
    yield "Put 1 kΩ in each jumper, so that two outputs that meet by mistake do no harm. Use 3.3 V pins only."
    yield ""
    yield f"      {'The rig':<24}    {'The table':<24}"
    yield f"  [ ] {'ground':<24}--- ground"
    for each in plan.jumpers:
        arrow = "-->" if isinstance(each.board, Board) else "<--"
        yield f"  [ ] {own.terminal(each.line):<24}{arrow} {each.board.terminal(each.pin):<24}{each.wired}"
    yield f"  [ ] A null-modem cable from {plan.file.rig.reader_port} to the table's {plan.reader.port}"
    yield ""
    yield "The rig signs in as the demo's staff. On the table:"
    for person in (DEALER, SUPERVISOR, SECOND_SUPERVISOR):
        add = f"uth staff add {person.id} --name '{person.name}' --role {person.role} --data {table.table.data}"
        yield f"  echo {demo_pin(person)} | sudo -u uth {add}"
