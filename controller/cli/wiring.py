"""`uth wiring`"""

from typing import Annotated

import typer

from controller.cli.options import Config
from controller.ops.wiring_sheet import wiring_sheet
from controller.table.settings import load_table_file
from drivers.keyboard_reader import KeyboardReader


def wiring(
    config: Config,
    udev: Annotated[bool, typer.Option("--udev", help="Print the udev rule that its reader needs, if any.")] = False,
) -> None:
    """Print a wiring sheet from the table file."""
    file = load_table_file(config)
    if not udev:
        print(*wiring_sheet(file), sep="\n")
    elif isinstance(file.reader, KeyboardReader):
        print(file.reader.udev_rule, end="")
