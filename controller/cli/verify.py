"""`uth verify`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.ledgers import AnyData
from controller.jackpot.ledger_store import reading_ledger
from controller.journal.history import table_of
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.ops.settings_files import settings_in
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.protocol.pit import RoundHashes, all_round_hashes
from controller.server.pit_endpoint import PitEndpoint
from controller.server.settings import load_server_settings
from controller.staff.schema import STAFF
from controller.storage.site import Site
from controller.table.link.remote import RemotePit
from controller.table.link.settings import Membership
from controller.table.settings import Settings
from controller.upkeep import verifying
from controller.upkeep.ownership import owner_of
from controller.upkeep.stores import stores_at

UNCONFIRMED = 3


def verify(
    data: AnyData = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table's file, or a server's for its lodged hashes.")
    ] = None,
) -> None:
    """Check a journal's chain, its events, its results and its lodged hashes, and the staff log.

    Exits with 1, naming the first record that is altered, missing or out of order, or with 3 if the journal is sound
    in itself but its lodged hashes cannot be read.
    """
    if config and not data and isinstance(settings := settings_in(config), Settings):
        data = settings.data
        config = None
    sites = [*([Site(data)] if data else []), *([load_server_settings(config).site] if config else [])]
    if not sites:
        raise Problem("Give --data, --config or both.")
    logs = [verifying.of_the_staff_log(site) for site in sites if STAFF in stores_at(site)]
    is_a_server = data and (owner := owner_of(data)) and not owner.table
    if data and not is_a_server:
        _verify_journal(data, config)
    print(*logs or ["There is no staff log yet."], sep="\n")


def _verify_journal(data: Path, config: Path | None) -> None:
    with JOURNAL.reading(data) as db:
        link = identity.link if (identity := JournalReader(db).identity()) else None
    try:
        hashes = _lodged_hashes(data, link, config)
        trouble = None
    except (Problem, ValueError) as problem:
        hashes = None
        trouble = problem
    print(*verifying.of_the_journal(data, hashes), sep="\n")
    if trouble:
        print(f"NOT CONFIRMED: the lodged hashes cannot be read, so a rewritten journal would not show. {trouble}")
        raise typer.Exit(UNCONFIRMED)


def _lodged_hashes(data: Path, link: str | None, config: Path | None) -> RoundHashes:
    if link and not config:
        membership = Membership.model_validate_json(link)
        with closing(RemotePit(membership.link, Path(membership.folder))) as pit:
            return pit.seals(membership.table)
    site = Site(data)
    table = None
    epoch = None
    if config:
        site = load_server_settings(config).site
        table = table_of(data)
        with reading_ledger(site) as ledger:
            if not (member := ledger.member(table)):
                raise Problem(f"That server knows no table {table}.")
        epoch = member.epoch
    with closing(PitEndpoint(site.database(ARCHIVE))) as endpoint:
        return all_round_hashes(lambda after: endpoint.hashes_after(after, table, epoch))
