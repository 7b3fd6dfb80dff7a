"""`uth jackpot`: the commands that change a ledger. Each asks for the supervisor's PIN."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from controller.cli.jackpot import HitNumber, app
from controller.cli.ledgers import SIGNED, AnyConfig, AnyData, By, Reason, Where, as_supervisor
from controller.cli.options import Config, Data, by_name, money_of, money_option
from controller.cli.questions import Questions
from controller.game.money import MAX_STAKE
from controller.house.certificates import HOUSE_CA, Certificate
from controller.house.written_money import in_minor_units, is_bare
from controller.jackpot import invitations, keys, pool_moves, recovery
from controller.jackpot.ledger_store import LedgerStore, reading_ledger, writing_ledger
from controller.jackpot.pool_changes import PoolChange
from controller.journal.writer import leave_ledger
from controller.ops.joining import refuse_a_wager_in_play
from controller.ops.settings_files import settings_in
from controller.pit.archive import drop_waiting_amendments
from controller.problem import Problem
from controller.protocol.joining import PoolExport
from controller.server.settings import load_server_settings
from controller.storage.disk import sole_writer
from controller.validation import checked_label, explain

__all__ = ["app"]

MAX_EXPORT_BYTES = 16 * 1024

PoolName = Annotated[str, typer.Argument(metavar="POOL", help="As `uth jackpot status` lists it.")]
TableId = Annotated[str, typer.Argument(metavar="TABLE", help="The table's id, as in its file.")]


def _confirm_bare_digits(where: Where, **amounts: str | None) -> None:
    """Asks a person at a terminal whether bare digits were meant as minor units. A program is taken at its word."""
    if not sys.stdin.isatty():
        return
    with reading_ledger(where.site) as ledger:
        currency = ledger.head.currency
    for name, text in amounts.items():
        if text and currency.digits and is_bare(text) and int(text):
            question = f"--{name} {text} is in minor units, so it is {currency.format(int(text))}. Is that meant?"
            if not Questions().confirm(f"--{name}", None, question):
                raise Problem(f"Nothing was changed. Write --{name} with its decimals.")


@app.command("set")
def set_(
    pool: PoolName,
    by: By,
    reason: Reason,
    seed: Annotated[str | None, money_option("From the next hit on.")] = None,
    contribution: Annotated[str | None, typer.Option(metavar="RATE", help="Such as 2.5%.")] = None,
    reserve: Annotated[str | None, typer.Option(metavar="RATE")] = None,
    cap: Annotated[str | None, money_option("Or none.")] = None,
    data: AnyData = None,
    config: AnyConfig = None,
) -> None:
    """Change a pool's seed, rates or cap."""
    asked = {"seed": seed, "contribution": contribution, "reserve": reserve, "cap": cap}
    _confirm_bare_digits(Where(data, config), seed=seed, cap=cap)
    with as_supervisor(Where(data, config), by, reason) as actions:
        given = {name: value for name, value in asked.items() if value is not None}
        done = actions.set_pool(
            pool.lower(), in_minor_units(given, ("seed", "cap"), actions.ledger.head.currency, None)
        )
    print(f"{done}." if done else SIGNED)


@app.command()
def adjust(
    pool: PoolName,
    amount: Annotated[str, money_option("Negative to take it back.")],
    by: By,
    reason: Reason,
    data: AnyData = None,
    config: AnyConfig = None,
) -> None:
    """Add the house's money to a meter, or take a negative amount back."""
    _confirm_bare_digits(Where(data, config), amount=amount)
    with as_supervisor(Where(data, config), by, reason) as actions:
        moved = money_of("--amount", amount, actions.ledger.head.currency, -MAX_STAKE, MAX_STAKE)
        done = actions.adjust(pool.lower(), moved)
    print(f"{done}." if done else SIGNED)


@app.command("change-pools")
def change_pools(
    config: Config,
    by: By,
    reason: Reason,
    move: Annotated[
        list[str] | None, typer.Option(metavar="OLD=NEW", help="Where a closing pool's money goes.")
    ] = None,
) -> None:
    """Give a ledger the pools that its table's or server's file now names. Two supervisors each run it."""
    settings = settings_in(config)
    if not settings.pools:
        raise Problem("A linked table's pools are its server's. Give the server's file.")
    with as_supervisor(Where(None, config), by, reason) as actions:
        moves = {old: new.lower() for old, new in by_name("--move", move, actions.ledger.head.pools).items()}
        what, is_done = actions.change_pools(PoolChange(settings.terms, settings.pools, moves))
    print(f"{what}.", "Restart each table, and any server, on the new rules." if is_done else SIGNED, sep="\n")


@app.command()
def pay(hit: HitNumber, by: By, reason: Reason, data: AnyData = None, config: AnyConfig = None) -> None:
    """Record paying what a hit gained after its table paid it, or a hit whose table is gone."""
    with as_supervisor(Where(data, config), by, reason) as actions:
        paid = actions.boxes.pay_rest(hit)
        money = actions.ledger.head.currency
    print(f"{money.format(paid)} is recorded as paid." if paid else SIGNED)


@app.command()
def reject(hit: HitNumber, by: By, reason: Reason, data: AnyData = None, config: AnyConfig = None) -> None:
    """Reject a hit whose table was restored or replaced before it was paid."""
    with as_supervisor(Where(data, config), by, reason) as actions:
        done = actions.boxes.reject(hit)
    print(f"{done}.")


@app.command()
def confirm(
    hit: HitNumber,
    paid: Annotated[str, money_option("What the slips show was paid of it, or 0.")],
    by: By,
    reason: Reason,
    data: AnyData = None,
    config: AnyConfig = None,
) -> None:
    """After a restore of the ledger, say how much of what a hit looks owed has been paid."""
    _confirm_bare_digits(Where(data, config), paid=paid)
    with as_supervisor(Where(data, config), by, reason) as actions:
        done = actions.boxes.confirm(hit, money_of("--paid", paid, actions.ledger.head.currency))
    print(f"{done}.")


@app.command()
def suspend(by: By, reason: Reason, data: AnyData = None, config: AnyConfig = None) -> None:
    """Tell a ledger that it was restored by other means than `uth restore`, before any table calls it."""
    with as_supervisor(where := Where(data, config), by, reason) as actions:
        actions.suspend()
    drop_waiting_amendments(where.site)
    where.roster.note("restore", f"The ledger was restored by other means, says {actions.signature.by}.")
    print(_standing_of(actions.ledger))


@app.command("write-off")
def write_off(table: TableId, by: By, reason: Reason, data: AnyData = None, config: AnyConfig = None) -> None:
    """Stop waiting for a table that cannot resend after a restore. Two supervisors each run it."""
    with as_supervisor(Where(data, config), by, reason) as actions:
        is_done = actions.write_off(table)
    print(f"Table {table} is written off. {_standing_of(actions.ledger)}" if is_done else SIGNED)


def _standing_of(ledger: LedgerStore) -> str:
    if suspension := ledger.history.suspension:
        return recovery.describe(suspension)
    return f"The pools are open, at {recovery.spell_meters(ledger, ledger.meters)}."


@app.command()
def export(data: Data, by: By, reason: Reason) -> None:
    """Empty a lone table's pools, and print them for `uth jackpot import`. Stop the table first."""
    refuse_a_wager_in_play(data)
    with sole_writer(data):
        with as_supervisor(Where(data, None), by, reason) as actions:
            exported = actions.export_pools()
        if not exported:
            print(SIGNED, file=sys.stderr)
            return
        leave_ledger(data, exported.ledger)
    print(exported.model_dump_json(indent=2))
    total = actions.ledger.head.currency.format(exported.total)
    print(f"{total} has left this table's pools.", file=sys.stderr)


@app.command("import")
def import_(file: Path, by: By, reason: Reason, data: AnyData = None, config: AnyConfig = None) -> None:
    """Add a lone table's exported pools to a link's. One file counts once."""
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as source:
            exported = PoolExport.model_validate_json(source.read(MAX_EXPORT_BYTES))
    except OSError as error:
        raise Problem(f"{file}: {error.strerror}. Check the path.") from None
    except ValidationError as error:
        raise Problem(f"{file} is not what `uth jackpot export` prints: {explain(error)[0]}") from None
    with as_supervisor(Where(data, config), by, reason) as actions:
        effects = pool_moves.effects_on_the_meters(actions.ledger, exported)
        done = actions.import_pools(exported)
    print(f"{done}.", *effects, sep="\n")


@app.command()
def invite(
    table: TableId,
    config: Config,
    by: By,
    reason: Reason = "Joining the pit",
    ca_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Default: house-ca.pem, beside --config.")
    ] = None,
) -> None:
    """Print the command with which a table joins this server. It works once, and for a quarter of an hour."""
    settings = load_server_settings(config)
    name = checked_label("table", table)
    authority = (
        Certificate("--ca-file", ca_file or settings.folder / HOUSE_CA).as_pem()
        if settings.file.web.certificate
        else ""
    )
    with as_supervisor(Where(None, config), by, reason) as actions:
        code = invitations.invite(actions.ledger, name, authority, actions.signature)
    print(f"Within {invitations.MINUTES} minutes, stop table {name} and run this on it:", file=sys.stderr)
    print(f"sudo uth join {settings.file.web.address} {code}")


@app.command()
def key(table: TableId, data: AnyData = None, config: AnyConfig = None) -> None:
    """Print a new key for a table, for its link.key_file. Its old one stops working."""
    where = Where(data, config)
    name = checked_label("table", table)
    with writing_ledger(where.site) as ledger:
        issued = keys.issue_key(ledger, name)
        where.roster.note("key", f"Table {name} was given a key.")
    print(issued)


@app.command()
def revoke(table: TableId, data: AnyData = None, config: AnyConfig = None) -> None:
    """Stop a table's key working."""
    where = Where(data, config)
    name = checked_label("table", table)
    with writing_ledger(where.site) as ledger:
        keys.revoke_key(ledger, name)
        where.roster.note("key", f"Table {name} had its key revoked.")
    print("Revoked.")
