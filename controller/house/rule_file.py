"""Finding and reading a rule file, and noticing what in it is probably a misprint."""

import os
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from typing import Any

from controller.game.hands import Category
from controller.game.money import write_odds
from controller.game.rules import Rules
from controller.game.terms import POOLS, Award, spoken
from controller.house.toml_file import read_toml
from controller.problem import Problem
from controller.validation import checked

SHIPPED = {path.stem: path for path in sorted((Path(__file__).parents[1] / "config/rules").glob("*.toml"))}


def load_rules(name_or_file: str, named_in: Path | None = None) -> Rules:
    """`named_in` is the table file that asks for them. A path is then relative to it."""
    path = SHIPPED.get(name_or_file) or (named_in.parent if named_in else Path()) / name_or_file
    if not path.suffix and not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on too long a name
        where = f"{named_in}: rules: " if named_in else ""
        raise Problem(f"{where}No rules are called {name_or_file!r:.60}. Name one of {', '.join(SHIPPED)}, or a file.")
    return rules_from({"name": path.stem[:40]} | read_toml(path), path)


def rules_from(content: Mapping[str, Any], source: object = None) -> Rules:
    return checked(Rules, _with_base({"name": "rules", **content}, source), source)


def _with_base(own: dict[str, Any], source: object) -> dict[str, Any]:
    if (base := own.pop("based_on", None)) is None:
        return own
    if not isinstance(base, str) or base not in SHIPPED:
        raise Problem(f"{source}: based_on: {base!r:.40} is not a shipped rule set. Use one of {', '.join(SHIPPED)}.")
    return _merged(_with_base(read_toml(SHIPPED[base]), source), own)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }


def rule_warnings(rules: Rules) -> list[str]:
    warnings = [
        *_inversions("blind", {hand: rules.blind.get(hand) for hand in Category}),
        *_inversions("trips", {hand: rules.trips.get(hand) for hand in Category}),
    ]
    if rules.jackpot.offered:
        fixed = (award for award in reversed(Award) if award not in POOLS)
        warnings += _inversions("jackpot.awards", {award: rules.jackpot.awards.get(award) for award in fixed})
    if rules.no_pair == "ante_only":
        warnings.append(
            "no_pair: only the Ante is in action when the dealer has no pair, which raises the house's edge "
            "several times over. Check it against the printed felt."
        )
    return warnings


def _inversions(table: str, lowest_first: Mapping[str, Fraction | None]) -> Iterator[str]:
    outpaid = {
        better: (worse, pays)
        for (worse, pays), (better, better_pays) in combinations(lowest_first.items(), 2)
        if pays and pays > (better_pays or 0)
    }
    for better, (worse, pays) in outpaid.items():
        odds = lowest_first[better]
        yield (
            f"{table}.{better}: {spoken(better).lower()} pays {write_odds(odds) if odds else 'nothing'}, less than "
            f"{spoken(worse).lower()} at {write_odds(pays)}. Check it against the printed felt."
        )
