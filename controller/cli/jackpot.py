"""`uth jackpot`: serving a link, and looking at a ledger."""

import asyncio
from collections.abc import Callable
from typing import Annotated

import structlog
import typer

from controller.cli.ledgers import AnyConfig, AnyData, Where
from controller.cli.options import Config
from controller.feed import wait_for
from controller.game.money import MICRO
from controller.game.terms import spoken
from controller.jackpot import recovery
from controller.jackpot.hit_queries import is_for_the_pit_to_pay, open_hits
from controller.jackpot.ledger_store import reading_ledger, writing_ledger
from controller.jackpot.order_log import all_orders
from controller.jackpot.rebuild import check_ledger
from controller.jackpot.schema import LEDGER
from controller.jackpot.signed_orders import waiting_proposals
from controller.ops.backup import working_copy
from controller.ops.running_copy import copying
from controller.pit.archive import calendar_at
from controller.pit.schema import ARCHIVE
from controller.server.settings import ServerSettings, load_server_settings
from controller.slips.hits import slip as slip_of
from controller.storage.site import Site
from controller.table.service import configure_logs, notify
from controller.upkeep.checkup import audit_at
from controller.upkeep.ownership import missing_stores
from controller.upkeep.stores import stores_at

app = typer.Typer(no_args_is_help=True, help="Serve, inspect and change a jackpot ledger.")
log = structlog.get_logger()

HitNumber = Annotated[int, typer.Argument(metavar="HIT", min=1, max=2**53, help="As `uth jackpot hits` gives it.")]


@app.command()
def serve(config: Config) -> None:
    """Run the jackpot controller for linked tables."""
    settings = load_server_settings(config)
    configure_logs(settings.file.log.level)
    with copying(config, settings) as start_copying:
        asyncio.run(_serve(settings, start_copying))


async def _serve(settings: ServerSettings, start_copying: Callable[[], None]) -> None:
    # Loaded here, so that the other jackpot commands do not wait for a web framework.
    from controller.web.link_api import serving_link
    from controller.web.server import stop_signal

    stop = stop_signal()
    async with serving_link(settings) as (service, addresses):
        log.info("jackpot_started", address=addresses[0], console=f"{addresses[-1]}/pit")
        start_copying()
        notify("READY=1")
        while not stop.is_set():
            if not service.is_stuck:
                notify("WATCHDOG=1")
            await wait_for(stop, 1)


def _with_its_own_ledger(site: Site) -> Site:
    """Refuses a lone table that has lost its ledger. A start makes a blank one, which would look sound."""
    if site.folder and (lost := dict(missing_stores(site.folder)).get(LEDGER)):
        raise lost
    return site


@app.command()
def status(data: AnyData = None, config: AnyConfig = None) -> None:
    """Show the pools' terms, every account, the tables, and the hits that are still open."""
    with reading_ledger(_with_its_own_ledger(Where(data, config).site)) as ledger:
        money = ledger.head.currency.format
        for award, pool in ledger.head.pools.items():
            print(f"{spoken(award)}: {pool.in_words(ledger.head.currency)}")
        for proposal in waiting_proposals(ledger):
            print(f"\n{proposal.by} has signed for a change, which awaits a second supervisor: {proposal.what}.")
        print("\nAccounts, to the minor unit below:")
        for account, micros in sorted(ledger.head.balances.items()):
            print(f"  {account:<18}{money(micros // MICRO):>18}")
        print("\nTables:")
        for member in ledger.members():
            standing = "" if member.reconciled else ", to be reconciled"
            print(f"  {member.id}{standing}{'' if member.key_hash else ', no key'}")
        for hit in open_hits(ledger):
            is_in_doubt = hit.needs_confirming and is_for_the_pit_to_pay(ledger, hit)
            doubt = " It may have been paid: confirm it first." if is_in_doubt else ""
            print(f"\nHit {hit.id} at table {hit.table} is {hit.status}, and is owed {money(hit.owed)}.{doubt}")
        if suspension := ledger.history.suspension:
            print(f"\n{recovery.describe(suspension)}")


@app.command()
def hits(data: AnyData = None, config: AnyConfig = None) -> None:
    """List every hit, oldest first."""
    zone = calendar_at(Where(data, config).site).zone
    with reading_ledger(Where(data, config).site) as ledger:
        for hit in ledger.hits():
            where = f"{hit.at.astimezone(zone):%Y-%m-%d %H:%M}  {hit.table}, round {hit.round}, seat {hit.seat}"
            tax = ", tax" if ledger.head.is_taxable(hit.gain + hit.envy, hit.stake) else ""
            amount = ledger.head.currency.format(hit.amount)
            print(f"{hit.id:>7}  {where}  {spoken(hit.award)} {amount}  {hit.status}{tax}")
            for remark in (f"Id {hit.uid}", *hit.remarks):
                print(f"{'':9}{remark}")


@app.command()
def slip(hit: HitNumber, data: AnyData = None, config: AnyConfig = None) -> None:
    """Print a payout slip, and record the printing. Pipe it to lp for paper."""
    live = Where(data, config).site
    with working_copy(live) as site, writing_ledger(site) as ledger:
        text = slip_of(ledger, hit, calendar_at(site).zone, "`uth jackpot slip`" if site == live else None)
    print(text)


@app.command("log")
def record(data: AnyData = None, config: AnyConfig = None) -> None:
    """List every change that was made by a person, with who and why."""
    with reading_ledger(Where(data, config).site) as ledger:
        for at, text in all_orders(ledger):
            print(f"{at}  {text}")


@app.command()
def audit(data: AnyData = None, config: AnyConfig = None) -> None:
    """Check the ledger against its own entries, and against every filed round. Exits with 1 on any difference."""
    site = _with_its_own_ledger(Where(data, config).site)
    with site.reading(LEDGER) as sql:
        ledger = check_ledger(sql)
    for pool, amount in ledger.meters.items():
        print(f"{spoken(pool):<6}{ledger.head.currency.format(amount):>18}")
    print(f"All {ledger.head.version} postings agree with the books.")
    if ARCHIVE not in stores_at(site):
        print("No round has been filed here, so there is none to match them against.")
        return
    found = audit_at(site)
    print(*found.lines(), sep="\n")
    raise typer.Exit(bool(found.differences))
