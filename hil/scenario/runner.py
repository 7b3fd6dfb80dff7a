"""Running scenarios on a rig. Those that want the same table share one, which is tidied between them."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Literal, NamedTuple

import httpx

from controller.game.refusal import Refused
from controller.game.rules import Limits
from controller.problem import Problem
from hil.crew import Crew, Mismatch
from hil.rigs.rig import BrokenRig, Rig
from hil.scenario.expectations import words_on
from hil.scenario.file import Scenario, ScenarioStep
from hil.scenario.tidying import tidy

_MOST_ON_ONE_TABLE = 8

Verdict = Literal["passed", "failed", "broken", "skipped"]


class Comparison(NamedTuple):
    """An `expect` step that passed."""

    step: ScenarioStep
    expected: str
    seen: str


@dataclass
class ScenarioResult:
    """How one scenario went.

    `failed` is the table's fault, and `broken` the rig's. The timeline has seconds, a step and the display.
    """

    scenario: Scenario
    verdict: Verdict = "passed"
    reason: str = ""
    step: ScenarioStep | None = None
    expected: str = ""
    seen: str = ""
    seconds: float = 0
    timeline: list[tuple[float, str, str]] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    log: str = ""


@dataclass
class Run:
    """One run's results. `particulars` is what the reports say besides the versions, such as who ran it."""

    rig: str
    stand_ins: str
    versions: dict[str, str] = field(default_factory=dict)
    results: list[ScenarioResult] = field(default_factory=list)
    particulars: dict[str, str] = field(default_factory=dict)

    def count(self, verdict: Verdict) -> int:
        return sum(result.verdict == verdict for result in self.results)


def why_not(rig: Rig, scenario: Scenario) -> str | None:
    if scenario.why_not:
        return scenario.why_not
    lacking = [need for need in scenario.needs if need in rig.cannot]
    return f"This rig cannot {' or '.join(lacking)}." if lacking else rig.why_not(scenario.spec)


def run(make_rig: Callable[[], Rig], scenarios: list[Scenario], on_result: Callable[[ScenarioResult], None]) -> Run:
    first = make_rig()
    groups = SimpleQueue[list[Scenario]]()
    stop = threading.Event()
    whole = Run(first.name, first.stand_ins)

    def record(result: ScenarioResult) -> None:
        whole.results.append(result)
        on_result(result)

    def work(rig: Rig) -> None:
        with closing(rig), suppress(Empty):
            while not stop.is_set():
                for result in _run_group(rig, groups.get_nowait(), whole.versions, stop):
                    record(result)

    possible = []
    for scenario in scenarios:
        reason = why_not(first, scenario)
        if reason:
            record(ScenarioResult(scenario, "skipped", reason))
        else:
            possible.append(scenario)
    for group in _grouped(possible, _MOST_ON_ONE_TABLE if first.at_once > 1 else len(scenarios)):
        groups.put(group)
    rigs = [first, *(make_rig() for _ in range(1, min(first.at_once, groups.qsize())))]
    with ThreadPoolExecutor(len(rigs)) as workers:
        try:
            list(workers.map(work, rigs))
        finally:
            stop.set()
    order = {id(scenario): position for position, scenario in enumerate(scenarios)}
    whole.results.sort(key=lambda result: order[id(result.scenario)])
    return whole


def _grouped(scenarios: list[Scenario], most: int) -> Iterator[list[Scenario]]:
    tables = [each.spec for each in scenarios]
    for position, table in enumerate(tables):
        if tables.index(table) == position:
            alike = [each for each in scenarios if each.spec == table]
            yield from (alike[first : first + most] for first in range(0, len(alike), most))


def _run_group(
    rig: Rig, group: list[Scenario], versions: dict[str, str], stop: threading.Event
) -> Iterator[ScenarioResult]:
    limits = None
    for scenario in group:
        if stop.is_set():
            break
        result = ScenarioResult(scenario)
        began = time.monotonic()
        try:
            if not limits:
                rig.set_up(scenario.spec)
                limits = rig.view.limits
                versions.update({} if versions else rig.versions())
            _perform(Crew(rig), limits, result)
        except Exception as error:
            _explain(result, error, rig)
        if limits and (result.verdict in ("failed", "broken") or scenario is group[-1] or stop.is_set()):
            _leave(rig, result)
            limits = None
        result.seconds = time.monotonic() - began
        yield result


def _leave(rig: Rig, last: ScenarioResult) -> None:
    """Mends whatever was broken, and audits all that was played.

    A real bench must not be left unplugged, or with its disk full.
    """
    try:
        for part in list(rig.broken):
            rig.set_working(part, True)
        if finding := rig.audit():
            raise Mismatch("sound data, after this scenario and those before it on the same table", finding)
    except (Mismatch, Problem) as error:
        if last.verdict in ("passed", "skipped"):
            _explain(last, error, rig)
        else:
            last.log += f"\nAfterwards: {error}"


def _perform(crew: Crew, limits: Limits, result: ScenarioResult) -> None:
    if result.scenario.seats > crew.rig.file.table.seats:
        result.verdict = "skipped"
        result.reason = f"It needs a table of {result.scenario.seats} seats."
        return
    tidy(crew, limits)
    began = crew.rig.seconds
    for step in result.scenario.steps:
        result.step = step
        at = crew.rig.seconds - began
        crew.compared = None
        try:
            step.call.act(crew, *step.call.arguments)
        finally:
            result.timeline.append((at, step.text, _glance(crew)))
        if crew.compared and step.text.lower().startswith("expect"):
            result.comparisons.append(Comparison(step, *map(str, crew.compared)))
    result.step = None


def _glance(crew: Crew) -> str:
    with suppress(TimeoutError):
        screen = crew.rig.screen
        return " ".join(filter(None, (f"{screen.view.phase}:", screen.view.prompt.hold, words_on(screen))))
    return "no screen"


def _explain(result: ScenarioResult, error: Exception, rig: Rig) -> None:
    result.verdict = "failed"
    result.reason = "The table did not do as the scenario says."
    if isinstance(error, Mismatch):
        result.expected = error.expected
        result.seen = error.seen
    elif isinstance(error, Refused):
        result.expected = "the table to accept it"
        result.seen = f"refused: {error}"
    elif isinstance(error, Problem):
        result.verdict = "broken"
        result.reason = str(error)
    elif isinstance(error, httpx.HTTPStatusError):
        result.verdict = "broken"
        result.reason = "The rig cannot sign in. Add the staff that `uth hil wiring` lists."
    elif isinstance(error, TimeoutError | httpx.HTTPError):
        result.expected = "the table to follow"
        result.seen = str(error) or "no answer"
    else:
        result.verdict = "broken"
        result.reason = repr(error)
    with suppress(BrokenRig):
        result.log = rig.log()
