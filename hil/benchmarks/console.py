"""How fast the console answers on a full archive: `python -m hil.benchmarks.console --help`.

The robot deals a few hundred rounds. They are filed again and again under new numbers and times, with their jackpot
wagers, and a real server is then asked over HTTP.
"""

import statistics
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import typer

from controller.game.results.jackpot_changes import JackpotChange
from controller.jackpot.booking import Booking
from controller.jackpot.delivery import enter_epoch
from controller.jackpot.ledger_store import open_ledger
from controller.jackpot.records import LinkedTable
from controller.jackpot.schema import LEDGER
from controller.pit.schema import ARCHIVE
from controller.protocol.dossier import Dossier
from controller.protocol.jackpot import Message
from controller.server.pit_endpoint import file_round
from controller.staff.roster import Roster
from controller.staff.schema import STAFF
from controller.storage.site import Site
from controller.table.service import configure_logs
from hil.benchmarks.dealt import dealt_dossiers
from hil.rigs.postgres import Postgres
from hil.rigs.server import ServerProcess
from hil.staff import SUPERVISOR, demo_pin, hire_demo_staff

DEALT, AT_ONCE, REPEATS = 300, 500, 5
TABLES = [f"T{number}" for number in range(6)]


def _fill(site: Site, dealt: list[Dossier], rounds: int, first: datetime, days: float) -> None:
    with closing(site.database(ARCHIVE)) as archive, closing(site.database(LEDGER)) as database:
        with open_ledger(database) as ledger:
            for table in TABLES:
                enter_epoch(ledger, LinkedTable(table), table)
        for batch in range(0, rounds, AT_ONCE):
            with archive.writing() as sql, open_ledger(database) as ledger:
                for count in range(batch, min(rounds, batch + AT_ONCE)):
                    dossier, table = dealt[count % len(dealt)], TABLES[count % len(TABLES)]
                    number = count // len(TABLES) + 1
                    ledger.at = at = first + timedelta(days=days * count / rounds)
                    record = dossier.record.model_copy(update={"number": number, "locked_at": at, "closed_at": at})
                    file_round(sql, count + 1, table, table, dossier.model_copy(update={"record": record}))
                    for seat in (seat for seat in record.round.seats if seat.jackpot):
                        change = JackpotChange(kind="wager", round=number, seat=seat.seat, amount=seat.jackpot)
                        message = Message(
                            origin=table, epoch=table, id=ledger.head.version, follows=0, at=at, change=change
                        )
                        Booking(ledger, table, message).post()


def _questions(middle: datetime) -> dict[str, str]:
    return {
        "Now": "now",
        "The latest rounds": "rounds",
        "A table, seat and time": f"rounds?table=T2&seat=3&until={middle:%Y-%m-%dT%H:%M}",
        "A hand that nobody had": "rounds?hand=royal_flush&seat=7",
        "Cards that nobody had": "rounds?cards=As Ks Qs Js Ts 2h 2d 2c",
        "A dealer who never dealt": "rounds?dealer=99",
        "The list of dealers": "dealers",
        "One round": "round?id=1",
        "A day's report": f"report?day={middle:%Y-%m-%d}",
        "A day as CSV": f"csv?day={middle:%Y-%m-%d}",
    }


def benchmark(rounds: int = 100_000, days: float = 20, postgres: bool = False) -> None:
    """Six tables share the rounds, evenly over those days."""
    configure_logs("error")
    first = datetime.now(UTC).replace(hour=6, minute=0) - timedelta(days=days + 1)
    with TemporaryDirectory(prefix="uth-") as scratch, ExitStack() as stack:
        database = stack.enter_context(closing(Postgres())).new_database() if postgres else None
        server = ServerProcess(Path(scratch) / "server", database, pit={"time_zone": "UTC"})
        site = stack.enter_context(closing(server)).settings.site
        with closing(site.database(STAFF)) as staff:
            hire_demo_staff(Roster(staff))
        _fill(site, dealt_dossiers(min(DEALT, rounds)), rounds, first, days)
        http = stack.enter_context(httpx.Client(base_url=f"{server.address}/pit/api/", trust_env=False, timeout=60))
        token = http.post("session", json={"id": SUPERVISOR.id, "pin": demo_pin(SUPERVISOR)}).json()["token"]
        for what, route in {"The first request": "now", **_questions(first + timedelta(days=days / 2))}.items():
            taken = []
            for _ in range(1 if what == "The first request" else REPEATS):
                began = time.perf_counter()
                http.get(route, headers={"Authorization": f"Bearer {token}"}).raise_for_status()
                taken.append(1000 * (time.perf_counter() - began))
            print(f"{what:<28}median {statistics.median(taken):5.0f} ms, worst {max(taken):5.0f} ms")


if __name__ == "__main__":
    typer.run(benchmark)
