"""The `uth` command."""

import sys
from io import TextIOWrapper
from pkgutil import resolve_name
from typing import Annotated

import typer

from controller.problem import Problem

# Only the command that is asked for is loaded, so that none waits for another's libraries.
_COMMANDS = {
    "run": ("controller.cli.run:run", "Run a table."),
    "demo": ("hil.demo:demo", "Try a table on simulated devices."),
    "settle": ("controller.cli.settle:settle", "Settle written rounds, or one disputed hand."),
    "odds": ("controller.cli.odds:odds", "Work out the exact odds of a rule file."),
    "history": ("controller.cli.history:history", "Print closed rounds."),
    "report": ("controller.cli.report:report", "Print a gaming day's report."),
    "records": ("controller.cli.report:records", "Gather what a regulator asks for into one file."),
    "verify": ("controller.cli.verify:verify", "Check a journal against its events."),
    "init": ("controller.cli.init:init", "Set up a new table or server, by questions."),
    "join": ("controller.cli.join:join", "Put a table on a server's link."),
    "check": ("controller.cli.check:check", "Check a table file or a rule file."),
    "doctor": ("controller.cli.doctor:doctor", "Check an installed table or server."),
    "wiring": ("controller.cli.wiring:wiring", "Print a wiring sheet from the table file."),
    "learn": ("controller.cli.learn:learn", "Learn a deck's barcodes or RFID codes."),
    "commission": ("controller.cli.commission:commission", "Walk through every spot, lamp and card."),
    "backup": ("controller.cli.backup:backup", "Copy a table's or a server's data and settings."),
    "restore": ("controller.cli.backup:restore", "Put a backup in place."),
    "rebuild": ("controller.cli.backup:rebuild", "Rebuild what is damaged from sound entries."),
    "prepare-upgrade": ("controller.cli.upgrade:prepare_upgrade", "Back up, and try this release on a copy."),
    "rules": ("controller.cli.rules:app", "Approve the house's rule sets."),
    "staff": ("controller.cli.staff:app", "Manage the staff list."),
    "feed": ("controller.cli.feed:app", "Let other systems read the feed of events."),
    "jackpot": ("controller.cli.jackpot_orders:app", "Serve, inspect and change a jackpot ledger."),
    "hil": ("hil.commands:app", "Test a table from outside, through its wires."),
    "bench": ("hil.benchmarks.command:bench", "Measure a simulated table on this machine."),
}

# Rich's tracebacks can print local variables, and those hold cards and PINs.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(asked: bool) -> None:
    if asked:
        from controller.house.fingerprints import release_version

        print(release_version())
        raise typer.Exit


@app.callback()
def uth(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """A controller for a physical Ultimate Texas Hold'em table."""


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack a name's or a currency's letters.
    asked = next((word for word in sys.argv[1:] if not word.startswith("-")), None)
    for name, (target, summary) in _COMMANDS.items():
        loaded = resolve_name(target) if name == asked else lambda: None
        if isinstance(loaded, typer.Typer):
            app.add_typer(loaded, name=name, short_help=summary)
        else:
            app.command(name, short_help=summary)(loaded)
    try:
        app()
    except Problem as problem:
        sys.exit(str(problem))
