"""`uth jackpot`: serving a link, and looking at a ledger."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import structlog
import typer

from controller.cli.ledgers import AnyConfig, AnyData, Where
from controller.cli.options import Config
from controller.game.terms import POOLS, spoken
from controller.jackpot import audit as auditing
from controller.jackpot.accounts import meter
from controller.jackpot.books import LEDGER, Books
from controller.jackpot.pools import MICRO
from controller.jackpot.settings import ServerSettings, load_server_settings
from controller.jackpot.slip import slip as slip_of
from controller.link.feed import wait_for
from controller.table.logs import configure_logs
from controller.table.supervision import notify

app = typer.Typer(no_args_is_help=True, help="Serve, inspect and change a jackpot ledger.")
log = structlog.get_logger()

HitNumber = Annotated[int, typer.Argument(metavar="HIT", min=1, max=2**53, help="As `uth jackpot hits` gives it.")]


@contextmanager
def _reading(where: Where) -> Iterator[Books]:
    with where.database(LEDGER).reading() as sql:
        yield Books(sql)


@app.command()
def serve(config: Config) -> None:
    """Run the jackpot controller for linked tables."""
    settings = load_server_settings(config)
    configure_logs(settings.file.log.level)
    asyncio.run(_serve(settings))


async def _serve(settings: ServerSettings) -> None:
    # Loaded here, so that the other jackpot commands do not wait for a web framework.
    from controller.web.link_api import serving_link
    from controller.web.server import stop_signal

    stop = stop_signal()
    async with serving_link(settings) as (_, addresses):
        log.info("jackpot_started", address=addresses[0], console=f"{addresses[-1]}/pit")
        notify("READY=1")
        while not stop.is_set():
            notify("WATCHDOG=1")
            await wait_for(stop, 1)


@app.command()
def status(data: AnyData = None, config: AnyConfig = None) -> None:
    """Show the pools' terms, every account, the tables, and the hits that are still open."""
    with _reading(Where(data, config)) as books:
        money = books.head.currency.format
        for award, pool in books.head.pools.by_award.items():
            terms = pool.model_dump()
            rates = f"contribution {terms['contribution']}, reserve {terms['reserve']}"
            print(f"{award.title()}: seed {money(pool.seed)}, {rates}, cap {money(pool.cap) if pool.cap else 'none'}")
        print("\nAccounts, to the minor unit below:")
        for account, micros in sorted(books.head.balances.items()):
            print(f"  {account:<18}{money(micros // MICRO):>18}")
        print("\nTables:")
        for member in books.members():
            print(f"  {member.id}{', to be reconciled' * (not member.reconciled)}{', no key' * (not member.key_hash)}")
        for hit in books.hits():
            if hit.owed:
                print(f"\nHit {hit.id} at table {hit.table} is {hit.status}, and is owed {money(hit.owed)}.")


@app.command()
def hits(data: AnyData = None, config: AnyConfig = None) -> None:
    """List every hit, oldest first."""
    with _reading(Where(data, config)) as books:
        for hit in books.hits():
            where = f"{hit.at.astimezone():%Y-%m-%d %H:%M}  {hit.table}, round {hit.round}, seat {hit.seat}"
            tax = ", tax" * books.head.tax.applies(hit.amount, hit.stake)
            print(
                f"{hit.id:>7}  {where}  {spoken(hit.award)} {books.head.currency.format(hit.amount)}  {hit.status}{tax}"
            )
            for remark in hit.remarks:
                print(f"{'':9}{remark}")


@app.command()
def slip(hit: HitNumber, data: AnyData = None, config: AnyConfig = None) -> None:
    """Print a payout slip. Pipe it to lp for paper."""
    with _reading(Where(data, config)) as books:
        print(*slip_of(books.hit(hit), books.head), sep="\n")


@app.command("log")
def record(data: AnyData = None, config: AnyConfig = None) -> None:
    """List every change that was made by a person, with who and why."""
    with _reading(Where(data, config)) as books:
        for at, text in books.orders():
            print(f"{at}  {text}")


@app.command()
def audit(data: AnyData = None, config: AnyConfig = None) -> None:
    """Rebuild every meter from the entries. Exits with 1 on any difference."""
    with _reading(Where(data, config)) as books:
        balances, differences = auditing.rebuilt(books), list(auditing.differences(books))
        for pool in POOLS:
            print(f"{pool.title():<6}{books.head.currency.format(balances[meter(pool)] // MICRO):>18}")
        print(*differences or [f"All {books.head.version} postings agree with the books."], sep="\n")
    raise typer.Exit(bool(differences))
