"""`uth settle`"""

import io
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

from controller.cli.options import Json, RulesName, amounts_by_name, money_of, money_option
from controller.cli.printing import round_lines
from controller.game import settlement
from controller.game.rules import Rules
from controller.game.shapes import DealtRound
from controller.house.currency import Currency
from controller.house.rule_file import HouseMoney, load_rules
from controller.house.written_money import minor_units
from controller.problem import Problem
from controller.validation import checked

MAX_LINE = 16 * 1024


def _option(help_text: str, metavar: str = "N") -> Any:
    return typer.Option(help=help_text, metavar=metavar)


def settle(
    file: Annotated[Path | None, typer.Argument(help="Rounds as JSON, one a line. Default: standard input.")] = None,
    rules: RulesName = "standard",
    as_json: Json = False,
    board: Annotated[str | None, _option("One hand: the five board cards, in dealing order.", "CARDS")] = None,
    dealer: Annotated[str | None, _option("One hand: the dealer's two cards.", "CARDS")] = None,
    cards: Annotated[str | None, _option("One hand: the player's two cards.", "CARDS")] = None,
    extra: Annotated[str | None, _option("One hand: the extra cards of a side wager.", "CARDS")] = None,
    ante: Annotated[str | None, money_option("One hand: the Ante. Leave out for odds alone.")] = None,
    play: Annotated[str | None, _option("One hand: Play as an amount, or 1x to 4x, or fold.")] = None,
    trips: Annotated[str | None, money_option("One hand: Trips.")] = None,
    jackpot: Annotated[str | None, money_option("One hand: the jackpot stake.")] = None,
    side: Annotated[
        list[str] | None, _option("One hand: another side wager's stake. Repeat it for each.", "NAME=N")
    ] = None,
    currency: Annotated[str, _option("The currency of the amounts.", "CODE")] = "USD",
) -> None:
    """Settle written rounds, or one disputed hand."""
    money = checked(Currency, {"code": currency})
    house = load_rules(rules, money=HouseMoney(money))
    needed = {"--board": board, "--dealer": dealer, "--cards": cards, "--play": play}
    if any(value is not None for value in (*needed.values(), ante, extra)) or trips or jackpot or side:
        if file or (missing := [name for name, value in needed.items() if value is None]):
            raise Problem(
                "Give a file or one hand, not both." if file else f"One hand also needs {', '.join(missing)}."
            )
        staked = None if ante is None else money_of("--ante", ante, money)
        seat = {
            "seat": 1,
            "cards": cards,
            "ante": staked,
            "play": _play(play or "", staked, house, money),
            "trips": money_of("--trips", trips or "0", money),
            "jackpot": money_of("--jackpot", jackpot or "0", money),
            **amounts_by_name("--side", side, house.side_names, money),
        }
        dealt = checked(DealtRound, {"board": board, "dealer": dealer, "extra": extra, "seats": [seat]})
        _print(house, dealt, as_json, money)
    else:
        with _open(file) as source:
            if not _settle_lines(source, house, as_json, money):
                raise typer.Exit(1)


def _play(text: str, ante: int | None, rules: Rules, currency: Currency) -> int | None:
    if text.lower() == "fold":
        return 0
    if (multiple := re.fullmatch(r"(\d\d?)[x×]", text.lower())) and int(multiple[1]) in rules.multiples(None):
        return ante and ante * int(multiple[1])
    with suppress(ValueError):
        amount = minor_units(text, currency)
        if amount in rules.multiples(None) and amount < (ante or 0):
            raise Problem(f"--play: {amount} is less than the Ante. For that many times the Ante, write {amount}x.")
        return amount
    sizes = ", ".join(f"{size}x" for size in rules.multiples(None))
    raise Problem(f"--play: {text!r:.20} is not a Play wager. Give its amount (20.00), {sizes} or fold.")


def _open(file: Path | None) -> TextIO:
    try:
        source = file.open("rb") if file and file != Path("-") else sys.stdin.buffer
    except OSError as error:
        raise Problem(f"{file}: {error.strerror}. Check the path and its permissions.") from None
    return io.TextIOWrapper(source, encoding="utf-8-sig", errors="replace")


def _settle_lines(source: TextIO, rules: Rules, as_json: bool, money: Currency) -> bool:
    all_legal = True
    for number, line in enumerate(_lines(source), start=1):
        if len(line) <= MAX_LINE and not line.strip():
            continue
        try:
            _print(rules, _read_round(line), as_json, money)
        except Problem as problem:
            all_legal = False
            message = f"Line {number}: {problem}"
            print(json.dumps({"error": message}) if as_json else f"{message}\n", flush=True)
    return all_legal


def _lines(source: TextIO) -> Iterator[str]:
    """Each line of the input. A line past the limit is cut short, and the rest of it is never held."""
    while line := source.readline(MAX_LINE + 1):
        yield line
        while line and not line.endswith("\n"):
            line = source.readline(MAX_LINE)


def _read_round(line: str) -> DealtRound:
    if len(line) > MAX_LINE:
        raise Problem(f"longer than {MAX_LINE:,} characters. Write one round a line.")
    if "\ufffd" in line or "\0" in line:
        raise Problem("not UTF-8 text. Save the file again with the encoding UTF-8.")
    try:
        return checked(DealtRound, json.loads(line, object_pairs_hook=_each_key_once))
    except (ValueError, RecursionError) as error:
        cause = (
            f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too deep or long"
        )
        raise Problem(f"not JSON ({cause}). Write each round as one object on one line.") from None


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise Problem(f"{key!r:.40} is given twice. Keep one.")
    return dict(pairs)


def _print(rules: Rules, dealt: DealtRound, as_json: bool, money: Currency) -> None:
    result = settlement.settle(rules, dealt)
    print(
        result.model_dump_json() if as_json else "\n".join([*round_lines(dealt, result, money), ""]),
        flush=True,
    )
