"""What years of history cost a server: `python -m hil.benchmarks.console --help`.

Each figure is taken on a short history, as its baseline, and again on a long one. Each runs in a new process, so that
its memory is its own.
"""

import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from controller.game.hands import Category
from controller.house.calendar import Calendar
from controller.jackpot.schema import LEDGER
from controller.ops.backup import back_up
from controller.pit import search
from controller.pit.event_feed import NOW, events_after
from controller.pit.pit import Pit
from controller.pit.reports import report
from controller.server.jackpot_endpoint import JackpotEndpoint
from controller.server.records_request import RecordsRequest, records_as_zip
from controller.server.settings import server_settings_from
from controller.table.service import configure_logs
from controller.upkeep.checkup import audit_at, check_up
from hil.benchmarks.busy_pit import BusyPit

_REPEATS = 7
Job = Callable[[], object]


def benchmark(days: int = 3 * 365, booked_days: int = 2, rounds_a_day: int = 6 * 24 * 40) -> None:
    """Time a server's reports, searches and upkeep on a long history.

    `booked_days` are played in full, and the check, the audit and a backup run on those. The rest are copies.
    """
    first = datetime.now(UTC).replace(hour=6, minute=0, second=0, microsecond=0) - timedelta(days=booked_days + 1)
    with TemporaryDirectory(prefix="uth-", dir="/var/tmp") as scratch:
        data = Path(scratch) / "data"
        settings = server_settings_from({"server": {"mode": "test", "rules": "standard", "data": str(data)}})
        with closing(settings.database(LEDGER)) as database:
            JackpotEndpoint(database).start(settings.ledger)
        busy = BusyPit(settings.site, first, rounds_a_day)
        pit = Pit(settings.site, Calendar(time_zone="UTC"), is_lone=False, currency=settings.file.currency)
        through_everything: dict[str, Job] = {
            "The daily check, with its audit": partial(check_up, settings.site),
            "The audit": partial(audit_at, settings.site),
            "A backup": partial(back_up, data, Path(scratch) / "backups", 1),
        }
        for played in (1, booked_days):
            while busy.days < played:
                busy.play_a_day()
            if not (checkup := check_up(settings.site)).is_clean:
                raise RuntimeError(f"The benchmark's own stores are unsound: {checkup}")
            megabytes = sum(file.stat().st_size for file in data.iterdir()) / 1e6
            print(f"After {played * rounds_a_day:,} rounds, in {megabytes:.0f} MB")
            _measure(through_everything, repeats=1)
            _measure(_questions(pit, first), _REPEATS)
        busy.add_earlier_days(days)
        print(f"With {days * rounds_a_day:,} rounds before those")
        _measure(_questions(pit, first), _REPEATS)
        for span in sorted({min(days, 30), min(days, 365)}):
            since = first.date() - timedelta(days=span - 1)
            asked = RecordsRequest(since, first.date(), settings.rules, checkup)
            ranges: dict[str, Job] = {
                f"A report of {span} days": partial(report, pit, since, None, first.date()),
                f"A regulator's download of {span} days": partial(records_as_zip, pit, asked, _ignore),
            }
            _measure(ranges, repeats=1)


def _ignore(_share: float) -> None:
    """Takes the place of a progress bar."""


def _questions(pit: Pit, first: datetime) -> dict[str, Job]:
    finding_nothing = {
        "a hand": search.Query(hand=Category.ROYAL_FLUSH, seat=3),
        "cards": search.Query(cards="As Ks Qs Js Ts 9s 2h 2d 2c 3h 3d 3c"),
        "a seat": search.Query(seat=7),
        "a dealer at a table": search.Query(dealer="1", table="T2"),
        "a time": search.Query(until=datetime(2000, 1, 1)),  # noqa: DTZ001
    }
    return {
        "A day's report": partial(report, pit, first.date(), None),
        "A poll of the feed that finds nothing": partial(events_after, pit, events_after(pit, NOW, "T9")[1], "T9"),
        **{
            f"A search that finds nothing, for {what}": partial(search.search, pit, query)
            for what, query in finding_nothing.items()
        },
        "The list of dealers": partial(search.dealers, pit),
    }


def _measure(jobs: dict[str, Job], repeats: int) -> None:
    for what, job in jobs.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            seconds, megabytes = process.submit(_timed, job, repeats).result()
        print(f"  {what:<56}{1000 * seconds:>10,.1f} ms{megabytes:>6} MB", flush=True)


def _timed(job: Job, repeats: int) -> tuple[float, int]:
    """A job's median time, and the most memory that this process has held."""
    taken = []
    for _ in range(repeats):
        began = time.perf_counter()
        job()
        taken.append(time.perf_counter() - began)
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return statistics.median(taken), int(status["VmHWM"].split()[0]) // 1024


if __name__ == "__main__":
    configure_logs("error")
    typer.run(benchmark)
