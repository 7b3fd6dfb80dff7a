"""`uth commission`"""

from datetime import UTC, datetime
from typing import Annotated

import typer

from controller.cli.options import Config
from controller.game.play.shift import is_between_rounds
from controller.game.rules import Rules
from controller.house.fingerprints import release_version
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.ops.commissioning import (
    Certificate,
    Check,
    Commissioning,
    DeviceMissing,
    Outcome,
    Part,
    Task,
    outcome_of,
)
from controller.ops.probe import probing
from controller.problem import Problem
from controller.storage.disk import sole_writer
from controller.table.settings import Settings, load_settings

Only = Annotated[
    list[Part] | None,
    typer.Option(
        "--only", case_sensitive=False, metavar="PART", help=f"Do just this: {', '.join(Part)}. It may be given again."
    ),
]
Patience = Annotated[float, typer.Option("--patience", min=0.1, max=3600, metavar="SECONDS", help="For each step.")]


class Terminal:
    def tell(self, instruction: str, task: Task | None = None) -> None:
        typer.echo(instruction)

    def confirm(self, question: str, task: Task | None = None) -> bool:
        typer.echo(question)
        return typer.confirm("", default=None, prompt_suffix="> ")

    def ask(self, question: str) -> str:
        typer.echo(f"{question}.")
        return str(typer.prompt("", prompt_suffix="> "))


def walk_through(commissioning: Commissioning, parts: list[Part]) -> tuple[Outcome, list[Check]]:
    checks = list[Check]()
    is_finished = False
    try:
        for check in commissioning.checks(parts):
            checks.append(check)
            typer.echo(f"  FAIL  {check.name}: {check.fault}" if check.fault else f"  ok    {check.name}")
        is_finished = True
    except DeviceMissing as missing:
        typer.echo(f"{missing} `uth doctor` may say more.")
    except (KeyboardInterrupt, typer.Abort):
        typer.echo("Stopped.")
    return outcome_of(checks, parts, is_finished), checks


def commission(
    config: Config,
    technician: Annotated[
        str, typer.Option(metavar="NAME", prompt="Your name", help="Goes on the record. Asked if not given.")
    ],
    only: Only = None,
    patience: Patience = 60,
) -> None:
    """Walk through every spot, lamp and card, the dealing order, the rules, the limits and the pools.

    Stop the table first. `uth hil commission` rehearses this on simulated devices.
    """
    settings = load_settings(config)
    parts = [part for part in Part if part in (only or Part)]
    rules = _rules_in_force(settings)
    with sole_writer(settings.data), probing(settings.file, takes_packets=True) as probe:
        outcome, checks = walk_through(Commissioning(settings, rules, probe, Terminal(), patience), parts)
    record = Certificate(
        outcome=outcome,
        parts=parts,
        technician=technician.encode(errors="replace").decode(),
        finished_at=datetime.now(UTC),
        release=release_version(),
        setup=settings.setup,
        checks=checks,
    )
    path = settings.data / f"commissioning-{record.finished_at:%Y%m%dT%H%M%SZ}.json"
    with JOURNAL.explained(settings.data):
        path.write_text(record.model_dump_json(indent=2), encoding="utf-8")
    typer.echo(f"{record.outcome.upper()}. The record is {path}")
    raise typer.Exit(record.outcome not in ("pass", "partial"))


def _rules_in_force(settings: Settings) -> Rules:
    """The rules, with any limits that a supervisor has posted since the file's own last changed.

    Refuses during a round.
    """
    rules = settings.rules
    state = None
    if JOURNAL.exists_in(settings.data):
        with JOURNAL.reading(settings.data) as db:
            state = JournalReader(db).recover()
    if state and not is_between_rounds(state):
        raise Problem(f"Round {state.round.number} is still open. Start the table, and finish or void it first.")
    rules = (state and state.kept_rules(settings.rule_set, rules, settings.lone_rules)) or rules
    if state and state.posted_limits and state.setup.rules.ranges == rules.ranges:
        return rules.model_copy(update={"limits": state.posted_limits})
    return rules
