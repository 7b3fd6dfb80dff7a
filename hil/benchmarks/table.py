"""One table, measured new, and again with a history."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from controller.problem import Problem
from hil.benchmarks import history, ranking
from hil.benchmarks.bare_loop import bare_loop
from hil.benchmarks.burden import burdened
from hil.benchmarks.idle import can_poll_gpio, idle_usage, resident_bytes
from hil.benchmarks.latency import Samples, TimedRig, time_rounds
from hil.rigs.rig import QUICK, TableSpec, merged
from hil.rigs.sim import SimRig

STAGES = 7


@dataclass(frozen=True)
class Effort:
    stored_rounds: int
    rounds: int = 20
    starts: int = 7
    idle_seconds: float = 30
    hands: int = 100_000


@dataclass(frozen=True)
class Figure:
    """One measurement. With no `limit` it is there to compare with."""

    what: str
    value: float
    unit: str
    limit: float | None = None
    is_a_floor: bool = False

    @property
    def is_met(self) -> bool | None:
        if self.limit is None:
            return None
        return self.value >= self.limit if self.is_a_floor else self.value <= self.limit


def _median(seconds: list[float]) -> float:
    return 1000 * statistics.median(seconds)


def _p99(seconds: list[float]) -> float:
    return 1000 * statistics.quantiles(seconds, n=100, method="inclusive")[98]


def measure(effort: Effort, stage_done: Callable[[], None]) -> Iterator[Figure]:
    with closing(rig := TimedRig()):
        rig.set_up(TableSpec(merged(QUICK.sections, {"timing": {"dwell_ms": 10}})))
        with bare_loop(rig.data.parent) as bare:
            for figures in _stages(rig, effort, partial(time_rounds, rig, effort.rounds, bare)):
                yield from figures
                stage_done()
    yield from _ranking(ranking.hands_a_second(effort.hands))
    stage_done()


def _stages(rig: TimedRig, effort: Effort, deal: Callable[[], Samples]) -> Iterator[list[Figure]]:
    new = _start(rig, effort)
    yield [Figure("Start to ready", new, "s", 1.5)]
    rig.wait_for_start()
    empty = history.journal_bytes(rig.data)
    samples = deal()
    size = (history.journal_bytes(rig.data) - empty) / effort.rounds
    yield [*_latency(samples), Figure("Journal for a six-seat round", size / 1000, "KB", 16)]
    yield [Figure("Idle: resident memory", resident_bytes(rig.process.pid) / 1e6, "MB", 70), *_idle(effort)]
    aged = {}
    for rounds in (effort.stored_rounds // 10, effort.stored_rounds):
        rig.process.stop()
        history.grow(rig.data, effort.rounds, rounds)
        rig.process.start()
        start = _start(rig, effort)
        aged[rounds] = (deal(), resident_bytes(rig.process.pid) / 1e6)
        yield [Figure(f"Start with {rounds:,} rounds, over that with none", start / new, "x", 1.2)]
    (fewer, (before, was)), (more, (after, now)) = aged.items()
    with burdened(rig):
        worst = deal()
    yield [
        Figure(f"Memory with {more:,} rounds, over that with {fewer:,}", now / was, "x", 1.1),
        Figure(
            f"Card median with {more:,} rounds, over that with {fewer:,}",
            _median(after.cards) / _median(before.cards),
            "x",
            1.2,
        ),
        Figure("Burdened: card to display, p99", _p99(worst.cards), "ms", 16),
        Figure("Burdened: edge to display, p99", _p99(worst.edges), "ms", 16),
        Figure("Burdened: bare loop, p99", _p99(worst.bare), "ms"),
    ]


def _start(rig: SimRig, effort: Effort) -> float:
    taken = []
    for _ in range(effort.starts):
        rig.process.stop()
        began = time.perf_counter()
        rig.process.start()
        taken.append(time.perf_counter() - began)
    return statistics.median(taken)


def _latency(samples: Samples) -> Iterator[Figure]:
    bare = _median(samples.bare)
    yield from (Figure("Bare loop, median", bare, "ms"), Figure("Bare loop, p99", _p99(samples.bare), "ms"))
    for name, taken in (("Card", samples.cards), ("Edge", samples.edges)):
        yield Figure(f"{name} to display, median", _median(taken), "ms")
        yield Figure(f"{name} to display, median over the bare loop's", _median(taken) / bare, "x", 2)
        yield Figure(f"{name} to display, p99", _p99(taken), "ms", 16)


def _idle(effort: Effort) -> list[Figure]:
    try:
        usage = idle_usage(effort.idle_seconds, polls_gpio := can_poll_gpio())
    except OSError as error:
        raise Problem(f"This kernel does not account for a process's work: {error}.") from None
    sensors = "GPIO polled" if polls_gpio else "simulated sensors"
    return [
        Figure(f"Idle: share of one core, with {sensors}", 100 * usage.share_of_a_core, "%", 2),
        Figure("Idle: written to disk", usage.bytes_written, "bytes", 0),
    ]


def _ranking(rates: dict[str, float]) -> Iterator[Figure]:
    yield from (Figure(f"Ranking: {name}", rate / 1000, "k hands/s") for name, rate in rates.items())
    if "treys" in rates:
        yield Figure("Ranking, over treys", rates[ranking.OURS] / rates["treys"], "x", 5, is_a_floor=True)
        yield Figure("Ranking with the best five, over treys", rates[ranking.FULL] / rates["treys"], "x")
