"""`uth backup`, `uth restore` and `uth rebuild`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.ledgers import AnyConfig, AnyData, Where
from controller.cli.options import Data
from controller.jackpot.schema import LEDGER
from controller.journal.schema import JOURNAL
from controller.tools import backup as backups
from controller.tools.rebuild import rebuild_damaged


class StoreName(StrEnum):
    JOURNAL = "journal"
    LEDGER = "ledger"
    STAFF = "staff"
    ARCHIVE = "archive"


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
    only: Annotated[list[StoreName] | None, typer.Option(help="Put back this store, and leave the others.")] = None,
) -> None:
    """Put a backup in place. Stop the table first."""
    restored = backups.restore(source, data, replace, [each for each in backups.STORES if each.name in (only or ())])
    if restored.aside:
        print(f"The data that was there is kept in {restored.aside}.")
    print(
        f"Restored {' and '.join(store.filename for store in restored.stores)} from {source}."
        if only
        else f"Restored {source}."
    )
    if JOURNAL in restored.stores:
        print("Rounds dealt since it was made are not in the journal. A supervisor must reconcile at the table.")
    if LEDGER in restored.stores:
        print("The pools are suspended until every table has sent again what it holds.", restored.set_back)


def rebuild(data: AnyData = None, config: AnyConfig = None) -> None:
    """Check every store, and rebuild what is damaged from sound entries. Stop the table or the server first."""
    for line in rebuild_damaged(Where(data, config).site):
        print(line)
