"""Finding and reading a rule file, and noticing what in it is probably a misprint."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from typing import Any

from controller.game.hands import Category
from controller.game.money import write_pay
from controller.game.rules import JackpotRules, Rules
from controller.game.rules.jackpot import STANDARD_AWARDS
from controller.game.terms import spoken
from controller.house import written_money
from controller.house.currency import Currency
from controller.house.toml_file import read_toml
from controller.house.written_money import places_of
from controller.problem import Problem
from controller.validation import checked

SHIPPED = {path.stem: path for path in sorted((Path(__file__).parents[1] / "config/rules").glob("*.toml"))}
_MOST_BASES = 8
_MONEY = ("cap", "rounding.unit", "limits.*", "side.*.min", "side.*.max", "jackpot.stake", "jackpot.rows.*.envy")
# A full house that was raised before the flop wins eight Antes, and more with any side wager.
_ANTES_IN_A_COMMON_WIN = 10
_LEAST_STAKES = ("limits.ante_min", "jackpot.stake")


@dataclass(frozen=True)
class HouseMoney:
    """The currency that a rule file is read in, and whether real money will be played for under it."""

    currency: Currency = field(default_factory=Currency)
    is_live: bool = False


def load_rules(name_or_file: str, named_in: Path | None = None, money: HouseMoney | None = None) -> Rules:
    """Reads a shipped rule set or a rule file. A path is relative to `named_in`, the file that asks for it."""
    path = _find(name_or_file, named_in, f"{named_in}: rules: " if named_in else "")
    return rules_from({"name": path.stem[:40]} | read_toml(path), path, money)


def rules_from(content: Mapping[str, Any], source: object = None, money: HouseMoney | None = None) -> Rules:
    """Reads rules from a file's content. One that they are `based_on` is found beside `source`, if that is a path."""
    return checked(Rules, _with_base({"name": "rules", **content}, source, money or HouseMoney(), depth=0), source)


def shipped(name: object) -> Path | None:
    return SHIPPED.get(str(name).strip().lower())


def as_written(rules: Rules) -> dict[str, Any]:
    """The content of a rule file that gives these rules. TOML has no null, so what is not set is left out."""
    content = rules.model_dump(mode="json", exclude_none=True)
    del content["jackpot"]["rows" if rules.jackpot.is_standard else "awards"]
    return content


def files_of(name_or_file: str, named_in: Path | None = None) -> list[Path]:
    """The house's own files that those rules are read from. The rules must have loaded."""
    if shipped(name_or_file):
        return []
    base = read_toml(path := _find(name_or_file, named_in, "")).get("based_on")
    return [path, *(files_of(base, path) if base else [])]


def _find(name_or_file: str, named_in: Path | None, where: str) -> Path:
    path = shipped(name_or_file) or (named_in.parent if named_in else Path()) / name_or_file
    if not path.suffix and not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on too long a name
        raise Problem(f"{where}No rules are called {name_or_file!r:.60}. Name one of {', '.join(SHIPPED)}, or a file.")
    return path


def _with_base(own: dict[str, Any], source: object, money: HouseMoney, depth: int) -> dict[str, Any]:
    own = _in_minor_units(own, source, money)
    if (named := own.pop("based_on", None)) is None:
        return own
    if not isinstance(named, str) or depth == _MOST_BASES:
        raise Problem(f"{source}: based_on: name one rule set or file, and one that does not lead back here.")
    path = _find(named, source if isinstance(source, Path) else None, f"{source}: based_on: ")
    base = _with_base(read_toml(path), path, money, depth + 1)
    if isinstance(jackpot := own.get("jackpot"), dict) and "rows" in jackpot and isinstance(base.get("jackpot"), dict):
        base["jackpot"] = {key: value for key, value in base["jackpot"].items() if key not in ("rows", "awards")}
    return _merged(base, own)


def _in_minor_units(content: dict[str, Any], source: object, money: HouseMoney) -> dict[str, Any]:
    """A rule file's content, with its money in minor units.

    A shipped rule set is the same in minor units whatever the currency, and so has one fingerprint.
    """
    if source in SHIPPED.values():
        money = HouseMoney()
    currency = money.currency
    for holder, key, name in (place for path in _LEAST_STAKES if money.is_live for place in places_of(content, path)):
        if str(holder[key]).isdecimal() and 0 < 2 * (bare := int(holder[key])) < 10**currency.digits:
            meant = written_money.as_written(bare * 10**currency.digits, currency)
            raise Problem(
                f'{source}: {name}: {bare} is in minor units, so it is {currency.format(bare)}. Write "{meant}", '
                f'or "{written_money.as_written(bare, currency)}" if so little is meant.'
            )
    converted: dict[str, Any] = written_money.in_minor_units(content, _MONEY, currency, source)
    return converted


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }


def rule_warnings(rules: Rules) -> list[str]:
    warnings = list(_inversions("blind", {hand: rules.blind.get(hand) for hand in Category}))
    for name, wager in rules.side_wagers.items():
        # A royal flush is never beaten.
        hands = [] if wager.cards == "hole" else list(Category)[: -1 if wager.cards == "beaten" else None]
        table = f"side.{name}.pays" if name in rules.side else name
        warnings += _inversions(table, {hand: wager.pays.get(hand) for hand in hands})
    warnings += _jackpot_inversions(rules.jackpot) if rules.jackpot.offered else ()
    if rules.cap and rules.cap < _ANTES_IN_A_COMMON_WIN * rules.limits.ante_max:
        warnings.append(
            f"cap: it is less than {_ANTES_IN_A_COMMON_WIN} times the greatest Ante, so it will cut common wins. "
            "Bare digits are minor units, so check that it was written with its decimals."
        )
    if rules.no_pair == "ante_only":
        warnings.append(
            "no_pair: only the Ante is in action when the dealer has no pair, which raises the house's edge "
            "several times over. Check it against the printed felt."
        )
    return warnings


def _jackpot_inversions(jackpot: JackpotRules) -> Iterator[str]:
    """Warns of each row that pays less than a worse hand's, among those that pay odds."""
    if jackpot.is_standard:
        yield from _inversions("jackpot.awards", {each: jackpot.awards.get(each) for each in STANDARD_AWARDS[::-1]})
        return
    for cards in dict.fromkeys(row.cards for row in jackpot.rows):
        odds = {row.hand: row.pays for row in jackpot.rows[::-1] if row.cards == cards}
        # A hand with no row here may have one on other cards.
        unlisted = set(Category) - {row.hand for row in jackpot.rows}
        yield from _inversions(
            "jackpot.rows", {hand: odds.get(hand) for hand in Category if odds.get(hand) or hand in unlisted}
        )


def _inversions(table: str, lowest_first: Mapping[str, Fraction | None]) -> Iterator[str]:
    outpaid = {
        better: (worse, pays)
        for (worse, pays), (better, better_pays) in combinations(lowest_first.items(), 2)
        if pays is not None and (better_pays is None or pays > better_pays)
    }
    for better, (worse, pays) in outpaid.items():
        odds = lowest_first[better]
        yield (
            f"{table}.{better}: {spoken(better).lower()} pays {'nothing' if odds is None else write_pay(odds)}, "
            f"less than {spoken(worse).lower()} at {write_pay(pays)}. Check it against the printed felt."
        )
