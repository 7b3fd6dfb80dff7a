"""The acceptance run's report: one page that prints, for a regulator's file."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from controller.game.round.deal import DealOrder
from controller.game.terms import spoken
from controller.house.currency import Currency
from controller.house.fingerprints import rules_fingerprint
from hil.acceptance.house import HouseTable
from hil.acceptance.plan import GeneratedScenario
from hil.scenario.file import ScenarioStep
from hil.scenario.runner import Run, ScenarioResult

_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)

_HEADINGS = {"order": "Dealing order", "game": "The main game", "award": "Jackpot awards", "fault": "Faults"}
# By the word after `expect`. The step's first argument fills the brackets.
_CHECKS = {
    "board": "Board",
    "dealer": "Dealer's cards",
    "cards": "Seat {} cards",
    "seat": "Seat {} calls",
    "net": "Seat {} gains",
    "award": "Seat {} award",
    "share": "Seat {} is handed",
    "handover": "Seat {} is handed",
    "chips": "Seat {} senses",
    "wagers": "Seat {} wagers",
    "decision": "Seat {} decision",
    "rise": "Meter {} after the wager",
    "left": "Meter {} after the hit",
    "lamps": "Lamps lit",
    "hold": "Hold",
    "out": "Cards out",
    "phase": "Phase",
    "record": "Round's record",
}
_OF_MONEY = ("net", "share", "handover", "rise", "left")
_AMOUNT = re.compile(r"(?<!\w)-?[0-9]+\b")


@dataclass(frozen=True)
class Line:
    check: str
    expected: str
    seen: str
    is_wrong: bool = False


@dataclass(frozen=True)
class AcceptanceReport:
    """The report of one run. `left_out` counts the table's scenarios that were not chosen."""

    table: HouseTable
    run: Run
    left_out: int

    @property
    def outcome(self) -> str:
        if self.run.count("failed"):
            return "failed"
        return "incomplete" if self.run.count("broken") or not self.run.count("passed") else "passed"

    @property
    def verdict(self) -> str:
        run = self.run
        counts = {
            "passed": run.count("passed"),
            "failed": run.count("failed"),
            "met a broken rig": run.count("broken"),
            "could not be run": run.count("skipped"),
            "not chosen": self.left_out,
        }
        in_part = " in part" if self.outcome == "passed" and (self.left_out or run.count("skipped")) else ""
        said = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
        return f"Acceptance {self.outcome}{in_part}: {said}."

    @property
    def fingerprints(self) -> dict[str, str]:
        """The fingerprints of what was tested. The software's is among the run's versions, as the table gave it."""
        table = self.table
        found = {
            "table file fingerprint": table.fingerprint,
            "rules fingerprint": rules_fingerprint(table.settings.rules),
        }
        codes = json.dumps(table.spec.codes, sort_keys=True).encode()
        return found | ({"codes fingerprint": hashlib.sha256(codes).hexdigest()} if table.spec.codes else {})

    def as_html(self) -> bytes:
        sections = groupby(self.run.results, lambda result: result.scenario.name.partition("-")[0])
        page = _TEMPLATES.get_template("report.html").render(
            report=self,
            run=self.run,
            facts=self._facts(),
            sections=[(_HEADINGS.get(name) or spoken(name), list(results)) for name, results in sections],
            cards_of=_cards_of,
            lines_of=lambda result: _lines_of(result, self.table.file.currency),
            at=datetime.now().astimezone(),
        )
        return page.encode(errors="replace")

    def _facts(self) -> dict[str, str]:
        """The facts at the head of the page. A name that was not given is left blank, to be written in."""
        people = {name: self.run.particulars.get(name, "") for name in ("operator", "unit serial")}
        return people | dict(self._the_table()) | self.fingerprints | self.run.versions

    def _the_table(self) -> Iterator[tuple[str, str]]:
        file = self.table.file
        rules = self.table.settings.rules
        yield "Table", f"{file.table.id}, with {file.table.seats} seats, from {self.table.path.name}"
        yield "Rules", rules.name
        yield "Dealing order", _in_words(file.deal)
        yield "Reader", file.reader.driver
        yield "Currency", file.currency.code
        for name, pool in self.table.pools.items() if rules.jackpot.offered else ():
            stand_in = " (a stand-in for its server's)" if file.link else ""
            yield f"{spoken(name)} pool", pool.in_words(file.currency) + stand_in


def _in_words(deal: DealOrder) -> str:
    hands = {"singly": "one card at a time", "packets": "in packets"}[deal.hands]
    board = {"first": "first", "after_hands": "after them", "by_street": "street by street"}[deal.board]
    burns = f"a burn before the {' and the '.join(deal.burn_before)}" if deal.burn_before else "no burn"
    return f"hands {hands}; the board {board}, into places {' '.join(map(str, deal.spread))}; {burns}"


def _cards_of(result: ScenarioResult) -> dict[str, list[str]]:
    if not (isinstance(scenario := result.scenario, GeneratedScenario) and (dealt := scenario.round)):
        return {}
    shared = {"Board": dealt.board, "Dealer": dealt.dealer} | ({"Extra": dealt.extra} if dealt.extra else {})
    return {f"Seat {seat}": box.hole for seat, box in dealt.boxes.items()} | shared


def _lines_of(result: ScenarioResult, currency: Currency) -> Iterator[Line]:
    """What one case compared.

    The cards head each row, so they get a line only where they were wrong. What was keyed explains the gains.
    """

    def line(step: ScenarioStep, expected: str, seen: str, is_wrong: bool = False) -> Line:
        if step.text.startswith(tuple(f"expect {what} " for what in _OF_MONEY)):
            expected = _as_money(expected, currency)
            seen = _as_money(seen, currency)
        return Line(_check_in(step, result, currency), expected, seen, is_wrong)

    for step, expected, seen in result.comparisons:
        if step.text.split()[1] not in ("board", "dealer", "cards"):
            yield line(step, expected, seen)
    if result.verdict == "failed" and result.step:
        yield line(result.step, result.expected, result.seen, is_wrong=True)
    elif result.verdict == "failed":
        yield Line("Outside its steps", result.expected, result.seen, is_wrong=True)


def _as_money(text: str, currency: Currency) -> str:
    return _AMOUNT.sub(lambda amount: currency.format(int(amount[0])), text)


def _check_in(step: ScenarioStep, result: ScenarioResult, currency: Currency) -> str:
    verb, what, *arguments = (*step.text.split(), "", "")
    if verb != "expect" or what not in _CHECKS:
        return step.text
    keying = f"key key_stakes seat={arguments[0]} "
    keyed = [each.text.removeprefix(keying) for each in result.scenario.steps if each.text.startswith(keying)]
    stakes = f" on {keyed[0].replace(' ', ', ').replace('=', ' ')}" if what == "net" else ""
    return _CHECKS[what].format(arguments[0]) + _as_money(stakes, currency)
