"""The house's rule sets. Each approval is an entry in the ledger, so it is signed, hashed and kept for good."""

from datetime import timedelta

from controller.game.round.setup import ApprovedRules
from controller.game.rules import Rules
from controller.game.terms import Person
from controller.jackpot.ledger_store import LedgerStore
from controller.problem import Problem
from controller.protocol.jackpot import SharedRules

KIND = "rules"


def subject_of_rules(name: str) -> str:
    return f"rules/{name}"


def in_force(ledger: LedgerStore, name: str) -> ApprovedRules | None:
    """The latest approval under that name, unless it has been withdrawn."""
    if name not in ledger.head.rule_sets:
        return None
    return ApprovedRules.model_validate_json(ledger.posting(ledger.latest(KIND, subject_of_rules(name))).receipt or "")


def approvals_of(ledger: LedgerStore, name: str) -> list[ApprovedRules]:
    """Every approval under that name, oldest first."""
    return ledger.entries(KIND, subject_of_rules(name), ApprovedRules)


def changes_the_jackpot(ledger: LedgerStore, rules: Rules) -> bool:
    return not ledger.head.terms.has_the_jackpot_of(rules.jackpot)


def to_compare_with(ledger: LedgerStore, rules: Rules, of_the_file: Rules) -> Rules:
    """What those rules would replace: their last approval or else the server's file, with the link's jackpot."""
    earlier = approvals_of(ledger, rules.name)
    terms = ledger.head.terms
    is_back_on_its_file = ledger.head.lone_rules and rules.name not in ledger.head.rule_sets
    last = earlier[-1].rules if earlier and not is_back_on_its_file else of_the_file
    if not (changes_the_jackpot(ledger, rules) and terms.stake):
        return last
    of_the_link = terms.jackpot.model_copy(
        update={"stake": terms.stake, "live_after_fold": last.jackpot.live_after_fold}
    )
    return last.model_copy(update={"jackpot": of_the_link})


def check(ledger: LedgerStore, rules: Rules) -> None:
    """Raises a Problem if those rules cannot be approved."""
    pools = ledger.head.pools
    current = in_force(ledger, rules.name)
    if not changes_the_jackpot(ledger, rules):
        if current and current.rules == rules:
            raise Problem(f"{current.by} has approved those rules already.")
    elif set(rules.jackpot.pools) != pools.keys():
        raise Problem(
            f"Those rules name the pools {', '.join(rules.jackpot.pools)}, and this ledger has "
            f"{', '.join(pools)}. Two supervisors first run `uth jackpot change-pools`."
        )


def approve(ledger: LedgerStore, rules: Rules, by: Person) -> ApprovedRules:
    """Approves a rule set, whose jackpot becomes the ledger's. The caller enters what is returned."""
    head = ledger.head
    earlier = approvals_of(ledger, rules.name)
    if changes_the_jackpot(ledger, rules):
        head.terms_in_the_file = head.terms_in_the_file or head.terms
        head.terms = SharedRules.of(head.terms.mode, head.terms.currency, rules.jackpot)
        head.generation += 1
    head.rule_sets = sorted({*head.rule_sets, rules.name})
    # A table takes only rules that are newer than its own, and the clock may have been put back.
    at = max([ledger.at, *(each.at + timedelta(seconds=1) for each in earlier)])
    return ApprovedRules(rules=rules, by=by, at=at)


def withdraw(ledger: LedgerStore, name: str) -> None:
    if name not in (names := ledger.head.rule_sets):
        raise Problem(f"No rule set is called {name!r:.50}. `uth rules list` shows those that are approved.")
    names.remove(name)
