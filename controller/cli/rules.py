"""`uth rules`: the rule sets that a ledger holds for its tables."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.ledgers import SIGNED, By, Reason, Where, as_supervisor
from controller.cli.options import Config
from controller.cli.printing import progress
from controller.game.rules import Rules
from controller.house.fingerprints import rules_fingerprint
from controller.house.rule_file import load_rules
from controller.jackpot import rule_sets
from controller.jackpot.ledger_store import LedgerStore, reading_ledger
from controller.odds.summary import counted_odds
from controller.ops.settings_files import settings_in
from controller.pit import house_rules
from controller.pit.archive import calendar_at
from controller.pit.pit import Host, Pit
from controller.problem import Problem
from controller.server.settings import ServerSettings
from controller.table.settings import Settings

app = typer.Typer(no_args_is_help=True, help="Approve the house's rule sets.")


@app.command()
def approve(
    file: Annotated[str, typer.Argument(help="A rule file, or a shipped rule set's name.")],
    config: Config,
    by: By,
    reason: Reason,
    despite_warnings: Annotated[bool, typer.Option("--despite-warnings", help="They have been checked.")] = False,
    change_jackpot: Annotated[bool, typer.Option("--change-jackpot", help="For every table on the link.")] = False,
) -> None:
    """Approve rules under their own name. Each table that follows that name then asks its dealer to check the felt."""
    where = Where(None, config)
    settings = _with_a_ledger(config)
    with reading_ledger(where.site) as ledger:
        rules = load_rules(file, money=house_rules.money_of(ledger))
        pit = Pit(where.site, settings.file.pit, is_lone=isinstance(settings, Settings))
        tables = house_rules.statuses(pit, ledger, datetime.now(UTC), Host())
        review = house_rules.review(ledger, rules, settings.rules, tables)
    changes = [change.in_english for change in review.changes]
    print(*changes, *review.figures, *review.remarks, sep="\n", flush=True)
    found = [*review.warnings, *(_of_the_main_game(rules) if review.needs_a_count else ())]
    warnings = [f"Warning: {warning}" for warning in dict.fromkeys(found)]
    if warnings and not despite_warnings:
        raise Problem("\n".join([*warnings, "Nothing was approved. If the felt says so, add --despite-warnings."]))
    with as_supervisor(where, by, reason) as actions:
        if rule_sets.changes_the_jackpot(actions.ledger, rules) and not change_jackpot:
            raise Problem(
                "Those rules have another jackpot than the link's. Every table would stop taking jackpot wagers until "
                "it had the new one. Nothing was approved: add --change-jackpot to do that."
            )
        done = actions.approve_rules(rules, settings.rules)
        left_behind = _left_behind(actions.ledger)
    print(*warnings, f"{done}." if done else SIGNED, *left_behind, sep="\n")


@app.command()
def withdraw(name: str, config: Config, by: By, reason: Reason) -> None:
    """End a rule set's approval. Its tables deal on, and the console flags them."""
    _with_a_ledger(config)
    with as_supervisor(Where(None, config), by, reason) as actions:
        done = actions.withdraw_rules(name)
    print(f"{done}.")


@app.command("list")
def list_(config: Config) -> None:
    """List each approved rule set, with every version that it has had."""
    zone = calendar_at(site := _with_a_ledger(config).site).zone
    with reading_ledger(site) as ledger:
        for name in ledger.head.rule_sets:
            print(name)
            for each in reversed(rule_sets.approvals_of(ledger, name)):
                print(f"  {rules_fingerprint(each.rules):.12}  {each.at.astimezone(zone):%Y-%m-%d %H:%M}  {each.by}")
        for line in _left_behind(ledger) if ledger.head.rule_sets else ["No rule set is approved."]:
            print(line)


def _with_a_ledger(config: Path) -> Settings | ServerSettings:
    if isinstance(settings := settings_in(config), Settings) and settings.file.link:
        raise Problem(f"{config} is a linked table's file. This command needs the jackpot server's.")
    return settings


def _of_the_main_game(rules: Rules) -> list[str]:
    """Prints the main game's edge, and returns the warnings."""
    with progress("Counting every deal", 1) as advance:
        counted = counted_odds(rules, advance)
    print(*counted.figures, sep="\n")
    return counted.warnings


def _left_behind(ledger: LedgerStore) -> list[str]:
    approved = filter(None, (rule_sets.in_force(ledger, name) for name in ledger.head.rule_sets))
    return [
        f"The {each.rules.name} rules have another jackpot than the link's, so their tables take no jackpot wagers."
        for each in approved
        if rule_sets.changes_the_jackpot(ledger, each.rules)
    ]
