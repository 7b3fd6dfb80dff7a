"""The house's rule sets as a supervisor sees them: who follows each, and what an approval would change."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from controller.game.rules import Limits, Rules
from controller.game.rules.comparing import game_pays_more, pays_less
from controller.game.rules.printed import RuleChange, changes_between
from controller.game.terms import Person, spoken
from controller.house.fingerprints import rules_fingerprint
from controller.house.rule_file import SHIPPED, HouseMoney, as_written, load_rules, rule_warnings, rules_from, shipped
from controller.house.toml_file import parse_toml
from controller.jackpot import rule_sets
from controller.jackpot.ledger_store import LedgerStore, reading_ledger
from controller.jackpot.pools import with_examples
from controller.odds.summary import quick_odds
from controller.pit.actions import ConsoleActions
from controller.pit.payouts import signed
from controller.pit.pit import Host, Pit
from controller.pit.schema import ARCHIVE
from controller.pit.tables import tables_at
from controller.problem import Problem
from controller.protocol.pit import Status
from controller.validation import Label, Model


class RulesDraft(Model):
    """Rules to go by that `name`: the `text` of a rule file, or else its `content` with money in minor units."""

    name: Label
    text: Annotated[str, Field(max_length=15_000)] | None = None
    content: dict[str, Any] = Field(default_factory=dict)


@dataclass(frozen=True)
class Follower:
    table: str
    has_confirmed: bool


@dataclass(frozen=True)
class RuleSetLine:
    """One rule set on the Rules page. One that has no approval is the settings file's."""

    name: str
    fingerprint: str
    approved_by: Person | None
    approved_at: str | None
    content: dict[str, Any]
    followers: list[Follower]


@dataclass(frozen=True)
class Review:
    """What a supervisor sees before approving. `remarks` stop nothing, and `warnings` must be checked."""

    rules: Rules
    changes: list[RuleChange]
    figures: list[str]
    warnings: list[str]
    remarks: list[str]
    changes_the_jackpot: bool
    needs_a_count: bool
    """Whether the main game might favour the player, which only a count of every deal can show."""


def statuses(pit: Pit, ledger: LedgerStore, at: datetime, host: Host) -> dict[str, Status]:
    """The last that was heard of each table."""
    if not pit.site.may_have(ARCHIVE):
        return {}
    with pit.site.reading(ARCHIVE) as sql:
        return {table.id: table.status for table in tables_at(pit, sql, ledger, at, host) if table.status}


def look(pit: Pit, of_the_file: Rules, at: datetime, host: Host) -> dict[str, object]:
    with reading_ledger(pit.site) as ledger:
        tables = statuses(pit, ledger, at, host)
        lines = []
        for name in dict.fromkeys([*ledger.head.rule_sets, of_the_file.name]):
            approved = rule_sets.in_force(ledger, name)
            fingerprint = rules_fingerprint(rules := approved.rules if approved else of_the_file)
            followers = [
                Follower(table, status.rules_fingerprint == fingerprint)
                for table, status in tables.items()
                if status.follows == name
            ]
            by, when = (approved.by, pit.local(approved.at)) if approved else (None, None)
            lines.append(RuleSetLine(name, fingerprint, by, when, as_written(rules), followers))
    listed = [{"id": name, "follows": each.follows, "limits": each.limits} for name, each in tables.items()]
    return {"sets": lines, "tables": listed}


def money_of(ledger: LedgerStore) -> HouseMoney:
    return HouseMoney(ledger.head.currency, ledger.head.terms.mode == "live")


def review_draft(pit: Pit, draft: RulesDraft, of_the_file: Rules, at: datetime, host: Host) -> Review:
    content = draft.content if draft.text is None else parse_toml(draft.text.removeprefix("\ufeff"), "The file")
    if "based_on" in content and not shipped(content["based_on"]):
        raise Problem(f"based_on: a file that is uploaded can be based only on one of {', '.join(SHIPPED)}.")
    with reading_ledger(pit.site) as ledger:
        money = HouseMoney() if draft.text is None else money_of(ledger)
        rules = rules_from(content | {"name": draft.name}, None, money)
        return review(ledger, rules, of_the_file, statuses(pit, ledger, at, host))


def review(ledger: LedgerStore, rules: Rules, of_the_file: Rules, tables: dict[str, Status]) -> Review:
    """What approving those rules would change. Raises a Problem if they cannot be approved."""
    rule_sets.check(ledger, rules)
    currency = ledger.head.currency
    earlier = rule_sets.to_compare_with(ledger, rules, of_the_file)
    given = {name: pool for name, pool in ledger.head.pools.items() if name in rules.jackpot.pools}
    odds = quick_odds(rules, with_examples(rules.jackpot, given), given, currency)
    remarks = [_who_follows(rules.name, tables)]
    if ledger.head.two_to_lower and pays_less(earlier, rules):
        remarks.append("This lowers what players can win, so a second supervisor must sign too.")
    return Review(
        rules=rules,
        changes=changes_between(earlier, rules, currency.format),
        figures=odds.figures,
        warnings=[*rule_warnings(rules), *odds.warnings],
        remarks=remarks,
        changes_the_jackpot=rule_sets.changes_the_jackpot(ledger, rules),
        needs_a_count=game_pays_more(load_rules("standard"), rules),
    )


def _who_follows(name: str, tables: dict[str, Status]) -> str:
    if followers := [table for table, status in tables.items() if status.follows == name]:
        return f"The {name} rules are followed by {', '.join(followers)}, where the dealer then checks the felt."
    followed = ", ".join(sorted({status.follows for status in tables.values() if status.follows})) or "none"
    return f"No table follows rules called {name}, so none will take these. The sets that are followed: {followed}."


def approve(pit: Pit, rules: Rules, of_the_file: Rules, supervisor: Person, reason: str) -> str | None:
    """Approves a rule set. Returns None if that awaits a second supervisor."""
    with signed(pit, supervisor, reason) as admin:
        return admin.approve_rules(rules, of_the_file)


def withdraw(pit: Pit, name: str, supervisor: Person, reason: str) -> str:
    with signed(pit, supervisor, reason) as admin:
        return admin.withdraw_rules(name)


def post_limits(
    pit: Pit, actions: ConsoleActions, table: str | None, limits: Limits, reason: str, at: datetime, host: Host
) -> str:
    """Posts limits to one table, or to all. A table that has those limits already is passed over."""
    with reading_ledger(pit.site) as ledger:
        tables = statuses(pit, ledger, at, host)
        money = ledger.head.currency.format
    # A table that reports no limits would not understand the order.
    standing = {name: each.limits.ranges for name, each in tables.items() if each.limits and table in (None, name)}
    if not standing:
        raise Problem("No such table has been heard from, or its software is too old to take limits from here.")
    if not (due := [name for name, own in standing.items() if own | limits.ranges != own]):
        raise Problem("Those limits are posted already.")
    said = ", ".join(
        f"{spoken(wager)} {money(least)} to {money(most)}" for wager, (least, most) in limits.ranges.items()
    )
    actions.post_limits(due, limits, said, reason)
    return f"From the next round at {', '.join(due)}: {said}"
