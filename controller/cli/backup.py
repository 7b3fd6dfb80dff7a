"""`uth backup`, `uth restore` and `uth rebuild`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.ledgers import AnyConfig, AnyData, Where
from controller.jackpot.schema import LEDGER
from controller.journal.schema import JOURNAL
from controller.ops import backup as backups
from controller.ops import restoring
from controller.ops.rebuild import rebuild_damaged
from controller.ops.second_place import SecondPlace, copy_elsewhere
from controller.ops.settings_files import settings_in
from controller.problem import Problem


class StoreName(StrEnum):
    JOURNAL = "journal"
    LEDGER = "ledger"
    STAFF = "staff"
    ARCHIVE = "archive"


def backup(
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="A table's or a server's file.")] = None,
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="Or a data folder, to copy that alone.")] = None,
    to: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: the file's backup.folder.")] = None,
    keep: Annotated[int, typer.Option(min=1, metavar="N", help="Delete all but the newest N.")] = backups.KEEP,
) -> None:
    """Copy a table's or a server's data and settings, and send them to its backup.copy_to. Works while it deals."""
    if data and to and not config:
        print(backups.back_up(data, to, keep))
        return
    if data or not config:
        raise Problem("Give either --config, or --data and --to.")
    settings = settings_in(config)
    print(made := backups.back_up_whole(config, settings, to, keep), flush=True)
    if not (place := settings.file.backup.copy_to):
        return
    if settings.site.folder and made.parent.resolve() != settings.backups.resolve():
        # It would be the newest there, and would never be brought up to date.
        print(f"It was not copied to {place}, which takes only the backups in {settings.backups}.")
    else:
        copy_elsewhere(made, settings.site.folder, SecondPlace(place), keep)
        print(f"It was copied to {place}.")


def restore(
    source: Annotated[Path, typer.Argument(metavar="BACKUP", help="One backup's folder.")],
    data: AnyData = None,
    config: AnyConfig = None,
    replace: Annotated[bool, typer.Option("--replace", help="Set aside the data that is there.")] = False,
    only: Annotated[list[StoreName] | None, typer.Option(help="Put back this store, and leave the others.")] = None,
) -> None:
    """Put a backup in place, with all that was copied after it. Stop the table first."""
    if not (folder := Where(data, config).site.folder):
        raise Problem("That server's data is in PostgreSQL. Restore it with pg_restore, as the manual says.")
    restored = restoring.restore(
        source, folder, replace, [each for each in backups.STORES if each.name in (only or ())]
    )
    if restored.aside:
        print(f"The data that was there is kept in {restored.aside}.")
    names = " and ".join(store.filename for store in restored.stores)
    print(f"Restored {names} from {source}." if only else f"Restored {source}.")
    if (owner := restored.owner) and (former := restored.former_owner) and not owner.is_the_same_as(former):
        print(f"Warning: that is a backup of {owner}, and the data that was there is that of {former}.")
    for remark in restored.remarks:
        print(remark)
    if JOURNAL in restored.stores:
        print("The journal may lack the last rounds that were dealt. A supervisor must reconcile at the table.")
    if LEDGER in restored.stores:
        print("The pools are suspended until every table has sent again what it holds.", restored.set_back)


def rebuild(data: AnyData = None, config: AnyConfig = None) -> None:
    """Check every store, and rebuild what is damaged from sound entries. Stop the table or the server first."""
    for line in rebuild_damaged(Where(data, config).site):
        print(line)
