"""`uth join`"""

from typing import Annotated

import typer

from controller.cli.ledgers import Reason, Where, as_supervisor
from controller.cli.options import TABLE_FILE, Config
from controller.cli.questions import Questions
from controller.jackpot.ledger_store import reading_ledger
from controller.journal.schema import JOURNAL
from controller.journal.writer import leave_ledger
from controller.ops.joining import Joining, fetch_authority, key_for_joining, refuse_a_wager_in_play
from controller.ops.service_user import as_owner_of, require_writable
from controller.problem import Problem
from controller.protocol.joining import JoinCode
from controller.storage.disk import sole_writer
from controller.table.link.settings import sound_address
from controller.table.settings import Settings, load_settings


def join(
    address: Annotated[str, typer.Argument(help="The server's, as `uth jackpot invite` prints it.")],
    code: Annotated[list[str], typer.Argument(help="The code that follows it.")],
    config: Config = TABLE_FILE,
    by: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A supervisor of this table, who signs for its pools.")
    ] = None,
    reason: Reason = "Joining the pit",
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask after the preview.")] = False,
) -> None:
    """Put this table on a jackpot server's link, with its staff, its pools and its reports. Stop it first."""
    settings = load_settings(config)
    if settings.file.link:
        raise Problem(f"{config} has a [link] already. `uth doctor` says whether that works.")
    require_writable(settings.folder)
    address = Questions().ask("ADDRESS", address, "", sound_address)
    read = JoinCode.read("".join(code))
    joining = Joining(settings, address, read, fetch_authority(address, read), key_for_joining(settings))
    with as_owner_of(settings.data), sole_writer(settings.data):
        if JOURNAL.exists_in(settings.data):
            refuse_a_wager_in_play(settings.data)
        terms = joining.preview()
        print(f"This becomes table {terms.table} of {address}.", *terms.effects, sep="\n  ", flush=True)
        if not Questions().confirm("--yes", yes or None, "There is no way back. Join?"):
            raise Problem("Nothing was changed.")
        if joining.has_dealt_alone:
            _export_the_pools(settings, by or [], reason)
        try:
            joining.join()
        except Problem as problem:
            raise Problem(f"{problem} Nothing is lost: run this again, with a new code if need be.") from None
    joining.rewrite_the_files(config, terms.table)
    print(f"Table {terms.table} has joined, and {config} now has its [link]. Start the table.")


def _export_the_pools(settings: Settings, signers: list[str], reason: str) -> None:
    """Asks for one supervisor after another, until as many have signed as the ledger takes."""
    given = iter(signers)
    while not _are_exported(settings):
        supervisor = Questions().ask("--by", next(given, None), "The id of a supervisor to sign for the pools", str)
        with as_supervisor(Where(settings.data, None), supervisor, reason) as actions:
            if not actions.export_pools():
                print(f"{actions.signature.by} has signed. Another supervisor must sign too.", flush=True)
    with reading_ledger(settings.site) as ledger:
        leave_ledger(settings.data, ledger.head.ledger)


def _are_exported(settings: Settings) -> bool:
    with reading_ledger(settings.site) as ledger:
        return ledger.head.exported is not None
