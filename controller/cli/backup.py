"""`uth backup` and `uth restore`"""

from pathlib import Path
from typing import Annotated

import typer

from controller.cli.options import Data
from controller.service import backup as backups


def backup(
    data: Data,
    to: Annotated[Path, typer.Option(metavar="DIR", help="The folder that holds the backups.")],
    keep: Annotated[int, typer.Option(min=1, metavar="N", help="Delete all but the newest N.")] = 14,
) -> None:
    """Copy a table's data. Works while it deals."""
    print(backups.back_up(data, to, keep))


def restore(
    source: Annotated[Path, typer.Argument(metavar="BACKUP", help="One backup's folder.")],
    data: Data,
    replace: Annotated[bool, typer.Option("--replace", help="Set aside the data that is there.")] = False,
) -> None:
    """Put a backup in place. Stop the table first."""
    if aside := backups.restore(source, data, replace):
        print(f"The data that was there is kept in {aside}.")
    print(f"Restored {source}. Rounds dealt since it was made are not in it.")
