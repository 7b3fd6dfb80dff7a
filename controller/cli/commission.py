"""`uth commission`"""

from datetime import UTC, datetime
from importlib.metadata import version
from typing import Annotated

import typer

from controller.cli.options import Config
from controller.game.play.shift import is_between_rounds
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.problem import Problem
from controller.storage.lock import sole_writer
from controller.table.settings import Settings, load_settings
from controller.tools.commissioning import Certificate, Check, Commissioning, DeviceMissing
from controller.tools.probe import probing


class _Terminal:
    def tell(self, instruction: str) -> None:
        typer.echo(instruction)

    def confirm(self, question: str) -> bool:
        typer.echo(question)
        return typer.confirm("", default=None, prompt_suffix="> ")

    def ask(self, question: str) -> str:
        typer.echo(f"{question}.")
        return str(typer.prompt("", prompt_suffix="> "))


def commission(
    config: Config,
    technician: Annotated[str, typer.Option(metavar="NAME", prompt="Your name", help="Goes on the record.")],
    patience: Annotated[float, typer.Option(min=0.1, max=3600, metavar="SECONDS", help="For each step.")] = 60,
) -> None:
    """Walk through every spot, lamp and card, the dealing order and the rules. Stop the table first."""
    settings = load_settings(config)
    _refuse_during_a_round(settings)
    checks: list[Check] = []
    finished = False
    with sole_writer(settings.data), probing(settings.file, takes_packets=True) as probe:
        try:
            for check in Commissioning(settings, probe, _Terminal(), patience).checks():
                checks.append(check)
                typer.echo(f"  FAIL  {check.name}: {check.fault}" if check.fault else f"  ok    {check.name}")
            finished = True
        except DeviceMissing as missing:
            typer.echo(f"{missing} `uth doctor` may say more.")
        except (KeyboardInterrupt, typer.Abort):
            typer.echo("Stopped.")
    record = Certificate(
        outcome="fail" if any(check.fault for check in checks) else "pass" if finished else "incomplete",
        technician=technician.encode(errors="replace").decode(),
        finished_at=datetime.now(UTC),
        release=version("uth-table"),
        setup=settings.setup,
        checks=checks,
    )
    path = settings.data / f"commissioning-{record.finished_at:%Y%m%dT%H%M%SZ}.json"
    with JOURNAL.explained(settings.data):
        path.write_text(record.model_dump_json(indent=2), encoding="utf-8")
    typer.echo(f"{record.outcome.upper()}. The record is {path}")
    raise typer.Exit(record.outcome != "pass")


def _refuse_during_a_round(settings: Settings) -> None:
    if JOURNAL.exists_in(settings.data):
        with JOURNAL.reading(settings.data) as db:
            state = JournalReader(db).recover()
        if state and not is_between_rounds(state):
            raise Problem(f"Round {state.round.number} is still open. Start the table, and finish or void it first.")
