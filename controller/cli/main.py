"""The `uth` command."""

import sys
from importlib.metadata import entry_points, version
from typing import Annotated

import typer

from controller.cli import (
    backup,
    check,
    commission,
    doctor,
    history,
    jackpot_orders,
    learn,
    report,
    run,
    settle,
    staff,
    verify,
    wiring,
)
from controller.problem import Problem

# Rich's tracebacks can print local variables, and those hold cards and PINs.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
_AT_THE_TABLE = (run.run, settle.settle, history.history, report.report, verify.verify)
_FOR_TECHNICIANS = (check.check, doctor.doctor, wiring.wiring, learn.learn, commission.commission)
for command in (*_AT_THE_TABLE, *_FOR_TECHNICIANS, backup.backup, backup.restore):
    app.command()(command)
app.add_typer(staff.app, name="staff")
app.add_typer(jackpot_orders.app, name="jackpot")


def _show_version(asked: bool) -> None:
    if asked:
        print(version("uth-table"))
        raise typer.Exit


@app.callback()
def uth(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """A controller for a physical Ultimate Texas Hold'em table."""


def main() -> None:
    for plugin in entry_points(group="uth.commands"):
        loaded = plugin.load()
        app.add_typer(loaded, name=plugin.name) if isinstance(loaded, typer.Typer) else app.command(plugin.name)(loaded)
    try:
        app()
    except Problem as problem:
        sys.exit(str(problem))
