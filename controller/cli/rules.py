"""`uth rules`: the rule sets that a jackpot server holds for its tables."""

from pathlib import Path
from typing import Annotated

import typer

from controller.cli.check import print_quick_odds
from controller.cli.ledgers import SIGNED, By, Reason, Where, as_supervisor
from controller.cli.options import Config
from controller.cli.printing import progress
from controller.game.rules import Rules
from controller.game.rules.comparing import game_pays_more
from controller.game.rules.printed import changes_between
from controller.house.fingerprints import rules_fingerprint
from controller.house.rule_file import load_rules, rule_warnings
from controller.jackpot import rule_sets
from controller.jackpot.ledger_store import LedgerStore, reading_ledger
from controller.jackpot.pools import with_examples
from controller.odds.figures import edges_of, main_game, percent, worries
from controller.pit.archive import calendar_at
from controller.problem import Problem
from controller.server.settings import load_server_settings

app = typer.Typer(no_args_is_help=True, help="Approve the house's rule sets, at the jackpot server.")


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
    rules, where, own = load_rules(file), Where(None, config), load_server_settings(config).rules
    with reading_ledger(where.site) as ledger:
        found = _review(rules, ledger)
    warnings = [f"Warning: {warning}" for warning in dict.fromkeys([*found, *_of_the_main_game(rules)])]
    if warnings and not despite_warnings:
        raise Problem("\n".join([*warnings, "Nothing was approved. If the felt says so, add --despite-warnings."]))
    with as_supervisor(where, by, reason) as actions:
        if rule_sets.changes_the_jackpot(actions.ledger, rules) and not change_jackpot:
            raise Problem(
                "Those rules have another jackpot than the link's. Every table would stop taking jackpot wagers until "
                "it had the new one. Nothing was approved: add --change-jackpot to do that."
            )
        done, left_behind = actions.approve_rules(rules, own), _left_behind(actions.ledger)
    print(*warnings, f"{done}." if done else SIGNED, *left_behind, sep="\n")


@app.command()
def withdraw(name: str, config: Config, by: By, reason: Reason) -> None:
    """End a rule set's approval. Its tables deal on, and the console flags them."""
    with as_supervisor(_server(config), by, reason) as actions:
        done = actions.withdraw_rules(name)
    print(f"{done}.")


@app.command("list")
def list_(config: Config) -> None:
    """List each approved rule set, with every version that it has had."""
    zone = calendar_at((where := _server(config)).site).zone
    with reading_ledger(where.site) as ledger:
        for name in ledger.head.rule_sets:
            print(name)
            for each in reversed(rule_sets.approvals_of(ledger, name)):
                print(f"  {rules_fingerprint(each.rules):.12}  {each.at.astimezone(zone):%Y-%m-%d %H:%M}  {each.by}")
        for line in _left_behind(ledger) if ledger.head.rule_sets else ["No rule set is approved."]:
            print(line)


def _server(config: Path) -> Where:
    """A lone table follows its own file, so only a server's will do."""
    load_server_settings(config)
    return Where(None, config)


def _review(rules: Rules, ledger: LedgerStore) -> list[str]:
    """Prints what the supervisor is signing for, and returns the warnings."""
    currency = ledger.head.currency
    if earlier := rule_sets.in_force(ledger, rules.name):
        for change in changes_between(earlier.rules, rules, currency.format):
            print(f"{change.what}: {change.was} becomes {change.now}")
    given = {name: pool for name, pool in ledger.head.pools.items() if name in rules.jackpot.pools}
    return rule_warnings(rules) + print_quick_odds(rules, with_examples(rules.jackpot, given), given, currency)


def _of_the_main_game(rules: Rules) -> list[str]:
    """Prints the main game's edge, and returns the warnings. Rules that pay no more than the standard need no count."""
    if not game_pays_more(load_rules("standard"), rules):
        return []
    with progress("Counting every deal", 1) as advance:
        game = main_game(rules, {}, advance)
    print(f"The main game gives the house {percent(game.house_edge)} of the Ante.")
    return list(worries(edges_of(rules, game), None))


def _left_behind(ledger: LedgerStore) -> list[str]:
    approved = filter(None, (rule_sets.in_force(ledger, name) for name in ledger.head.rule_sets))
    return [
        f"The {each.rules.name} rules have another jackpot than the link's, so their tables take no jackpot wagers."
        for each in approved
        if rule_sets.changes_the_jackpot(ledger, each.rules)
    ]
