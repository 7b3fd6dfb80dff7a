"""How a link holds up under many tables: `python -m hil.benchmarks.link --help`.

Each table follows the board's stream, posts a round of wagers at a steady pace, files that round with the pit, and
tells its status in between. The tables speak HTTP over bare TLS sockets, to leave the processors to the servers.
"""

import asyncio
import gc
import json
import ssl
import statistics
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import typer

from controller.game.results.jackpot_changes import JackpotChange
from controller.jackpot.schema import LEDGER
from controller.ops.setting_up.authority import new_authority_and_certificate
from controller.pit.schema import ARCHIVE
from controller.protocol import EXCHANGE, STREAM, UPDATES
from controller.protocol.dossier import Dossier
from controller.protocol.jackpot import Batch, LedgerPoint, Message, SharedRules, TableHistory
from controller.protocol.pit import HEARTBEAT_SECONDS, Bookmark, Filing, PitUpdate
from controller.table.service import configure_logs
from controller.validation import MachineModel
from hil.benchmarks.dealt import dealt_rounds
from hil.invariants import check_ledger
from hil.rigs.postgres import Postgres
from hil.rigs.server import ServerProcess
from hil.staff import DEALER

WAGERS_A_ROUND = 3
CONNECTING_SECONDS, WARM_UP_SECONDS, FILED_AFTER_SECONDS = 10, 7, 2

_STATUS = {"is_running": True, "dealer": DEALER, "phase": "flop", "round": 1, "step": 1, "seats": 6, "occupied": [1, 2]}
_STATUS |= {"rules": "standard", "devices": {}, "concerns": [], "software_fingerprint": "", "rules_fingerprint": ""}


@dataclass
class Measurements:
    acknowledgements: list[float] = field(default_factory=list)
    filings: list[float] = field(default_factory=list)
    lags: list[float] = field(default_factory=list)
    posted: list[tuple[int, float]] = field(default_factory=list)
    wagers: int = 0


@dataclass
class LoadTable:
    name: str
    key: str
    port: int
    tls: ssl.SSLContext
    terms: SharedRules
    measured: Measurements
    newest: int = 0
    last_digest: str | None = None
    seen: LedgerPoint | None = None
    staff_digest: str | None = None
    is_admitted: asyncio.Event = field(default_factory=asyncio.Event)

    async def post_rounds(self, times: list[float], measured_from: float) -> None:
        """Posts and files each round at its time.

        An acknowledgement is timed from when the round was due, so a slow answer cannot hide the next.
        """
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, ssl=self.tls)
        for number, due in enumerate(times, start=1):
            await asyncio.sleep(due - time.monotonic())
            reply = await self._post(reader, writer, EXCHANGE, self._batch(number))
            if len(reply.get("receipts", ())) != WAGERS_A_ROUND:
                raise RuntimeError(f"{self.name} was answered {reply}")
            self.staff_digest = reply["staff"]["digest"] if reply["staff"] else self.staff_digest
            self.seen = LedgerPoint.model_validate(reply["history"]["point"])
            self.is_admitted.set()
            self.measured.wagers += WAGERS_A_ROUND
            if due >= measured_from:
                self.measured.acknowledgements.append(time.monotonic() - due)
                self.measured.posted.append((reply["board"]["version"], time.monotonic()))
        writer.close()

    async def tell_the_pit(self, times: list[float], dossiers: list[Dossier]) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, ssl=self.tls)
        who = {"table": self.name, "epoch": self.name, "origin": self.name, "terms": self.terms}
        last = None

        async def tell(at: float, *filings: Filing) -> None:
            await asyncio.sleep(at - time.monotonic())
            news = {"at": datetime.now(UTC), "status": _STATUS, "follows": last, "filings": filings}
            if "orders" not in (
                answer := await self._post(reader, writer, UPDATES, PitUpdate.model_validate(who | news))
            ):
                raise RuntimeError(f"{self.name} was answered {answer}")

        await self.is_admitted.wait()
        for due, next_due, dossier in zip(times, [*times[1:], 0], dossiers, strict=True):
            record = dossier.record
            told_at = due + FILED_AFTER_SECONDS
            bookmark = Bookmark(epoch=self.name, seq=record.number, at=record.closed_at, round=record.number)
            await tell(told_at, Filing(bookmark=bookmark, dossier=dossier))
            self.measured.filings.append(time.monotonic() - told_at)
            last = bookmark
            while (told_at := told_at + HEARTBEAT_SECONDS) < next_due + FILED_AFTER_SECONDS:
                await tell(told_at)
        writer.close()

    async def _post(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, route: str, what: MachineModel
    ) -> Any:
        body = what.model_dump_json().encode()
        head = f"POST {route} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {self.key}\r\n"
        writer.write(f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
        length = (await reader.readuntil(b"\r\n\r\n")).partition(b"content-length:")[2].split()[0]
        return json.loads(await reader.readexactly(int(length)))

    def _batch(self, number: int) -> Batch:
        first = self.newest + 1
        self.newest += WAGERS_A_ROUND
        history = TableHistory(after=self.last_digest, is_complete=True, seen=self.seen)
        messages = []
        for id_ in range(first, self.newest + 1):
            box = {"round": number, "round_id": f"{self.name}-{number}", "version": 1, "seat": id_ - first + 1}
            change = JackpotChange.model_validate({"kind": "wager", "amount": self.terms.stake, **box})
            named = {
                "origin": self.name,
                "epoch": self.name,
                "id": id_,
                "follows": id_ - 1,
                "previous": self.last_digest,
            }
            messages.append(Message.model_validate({**named, "at": datetime.now(UTC), "change": change}))
            self.last_digest = messages[-1].digest
        who = {"table": self.name, "epoch": self.name, "staff_digest": self.staff_digest, "history": history}
        return Batch.model_validate({**who, "terms": self.terms, "messages": messages})

    async def follow_board(self) -> None:
        """Follows the meters. A meter's lag is the age of the oldest acknowledged round that it was not yet showing."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, ssl=self.tls)
        writer.write(f"GET {STREAM} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
        posted = self.measured.posted
        shown = 0
        with closing(writer):
            while True:
                await reader.readuntil(b'data: {"version":')
                version = int((await reader.readuntil(b","))[:-1])
                if shown < len(posted) and posted[shown][0] <= version:
                    self.measured.lags.append(time.monotonic() - posted[shown][1])
                while shown < len(posted) and posted[shown][0] <= version:
                    shown += 1


async def _load(tables: list[LoadTable], dossiers: list[Dossier], every: float) -> None:
    followers = [asyncio.create_task(table.follow_board()) for table in tables]
    start = time.monotonic() + CONNECTING_SECONDS
    random = Random(1)
    async with asyncio.TaskGroup() as tasks:
        for table in tables:
            first = start + random.uniform(0, every)
            times = [first + every * number for number in range(len(dossiers))]
            tasks.create_task(table.post_rounds(times, start + WARM_UP_SECONDS))
            tasks.create_task(table.tell_the_pit(times, dossiers))
    for follower in followers:
        if follower.done():
            follower.result()
        follower.cancel()


def _summary(name: str, samples: list[float]) -> str:
    percentiles = statistics.quantiles(samples, n=100, method="inclusive")
    figures = {"median": percentiles[49], "p99": percentiles[98], "worst": max(samples)}
    return f"{name}: {', '.join(f'{what} {1000 * value:.0f} ms' for what, value in figures.items())}, of {len(samples)}"


def _certificate_in(folder: Path) -> tuple[Path, ssl.SSLContext]:
    """A file with a server's certificate and key, and what a client needs in order to trust it."""
    authority, server = new_authority_and_certificate(["127.0.0.1"])
    (path := folder / "server.pem").write_text(server.certificate + server.private_key)
    return path, ssl.create_default_context(cadata=authority.certificate)


def benchmark(tables: int = 500, every: float = 7, seconds: float = 63, postgres: bool = True) -> None:
    """Load two servers on PostgreSQL, or one on SQLite, all on this machine."""
    configure_logs("error")
    measured = Measurements()
    dossiers = [dossier for dossier, _ in dealt_rounds(round((WARM_UP_SECONDS + seconds) / every))]
    with TemporaryDirectory(prefix="uth-") as scratch, ExitStack() as stack:
        database = stack.enter_context(closing(Postgres())).new_database() if postgres else None
        certificate, tls = _certificate_in(Path(scratch))
        web = {"certificate": str(certificate)}
        folders = [Path(scratch) / name for name in ("ab" if postgres else "a")]
        servers = [stack.enter_context(closing(ServerProcess(folder, database, web=web))) for folder in folders]
        names = [f"T{number}" for number in range(tables)]
        settings = servers[0].settings
        pit = [
            LoadTable(name, key, server.port, tls, settings.terms, measured)
            for name, key, server in zip(names, servers[0].keys_for(*names), cycle(servers), strict=False)
        ]
        gc.disable()  # A collection here would be timed as the server's.
        asyncio.run(_load(pit, dossiers, every))
        with closing(settings.database(LEDGER)) as ledger:
            check_ledger(ledger, measured.wagers * (settings.terms.stake or 0))
        with settings.site.reading(ARCHIVE) as sql:
            (filed,) = sql.execute("SELECT count(*) FROM rounds").fetchone()
    print(_summary("Acknowledgement", measured.acknowledgements))
    print(_summary("Filing", measured.filings))
    print(_summary("Meter lag", measured.lags))
    print(f"The ledger holds all {measured.wagers} wagers, and the archive {filed} of {len(measured.filings)} rounds.")


if __name__ == "__main__":
    typer.run(benchmark)
