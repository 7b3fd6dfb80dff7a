"""A server's stores after days, and then years, of six tables that never close."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta

from controller.game.results.jackpot_changes import JackpotChange
from controller.game.terms import Person, Role
from controller.jackpot import sums
from controller.jackpot.booking import Booking
from controller.jackpot.delivery import enter_epoch
from controller.jackpot.ledger_store import LedgerStore, open_ledger
from controller.jackpot.records import LinkedTable
from controller.jackpot.schema import LEDGER
from controller.pit.schema import ARCHIVE
from controller.protocol.dossier import Dossier
from controller.protocol.jackpot import Message
from controller.protocol.pit import MOST_FILINGS, Bookmark, Filing, PitUpdate
from controller.server.pit_endpoint import PitEndpoint
from controller.storage.database import transaction
from controller.storage.site import Site
from hil.benchmarks.dealt import dealt_rounds

TABLES = [f"T{number}" for number in range(6)]
_DEALT = 200
_DEALERS = 24
_DAY = timedelta(days=1)


@dataclass
class BusyPit:
    """The stores, and the means to add days to them. `first` is the start of the first day that is played."""

    site: Site
    first: datetime
    rounds_a_day: int
    days: int = 0

    def __post_init__(self) -> None:
        dealt = dealt_rounds(min(_DEALT, self.rounds_a_day))
        # A pool would be worth something else each time that its round was repeated.
        self._dealt = [each for each in dealt if not any(change.part for change in each[1])]
        with closing(self.site.database(LEDGER)) as database, open_ledger(database) as ledger:
            for table in TABLES:
                enter_epoch(ledger, LinkedTable(table, key_hash=table), table)

    def play_a_day(self) -> None:
        """Adds a day, by booking and filing the robot's rounds again under new numbers and times, with the server's
        code.
        """
        counts = range(self.days * self.rounds_a_day, (self.days + 1) * self.rounds_a_day)
        filings: dict[str, list[Filing]] = {table: [] for table in TABLES}
        with closing(self.site.database(LEDGER)) as database, open_ledger(database) as ledger:
            for count in counts:
                ledger.at = self.first + _DAY * count / self.rounds_a_day
                table = TABLES[count % len(TABLES)]
                filings[table].append(_book(ledger, table, count, *self._dealt[count % len(self._dealt)]))
            sums.sum_up(ledger.sql)
            terms = ledger.head.terms
        with closing(PitEndpoint(self.site.database(ARCHIVE))) as archive:
            for start in range(0, len(filings[TABLES[0]]), MOST_FILINGS):
                for table, own in filings.items():
                    caller = {"table": table, "origin": table, "epoch": table, "terms": terms}
                    archive.send(PitUpdate(**caller, at=self.first, filings=own[start : start + MOST_FILINGS]))
        self.days += 1

    def add_earlier_days(self, days: int) -> None:
        """Copies the first day's rows of rounds and of sums to each of that many days before it.

        That is all that a report or a search reads. The entries behind them are not copied, so the stores then fail
        the daily check.
        """
        assert self.site.folder
        with closing(ARCHIVE.open(self.site.folder)) as archive, closing(LEDGER.open(self.site.folder)) as ledger:
            for db, statements in ((archive, _copying_rounds(archive)), (ledger, _COPYING_SUMS)):
                db.execute("PRAGMA journal_mode = OFF")
                with transaction(db):
                    for back in range(days, 0, -1):
                        edges = {"start": f"{self.first:%Y-%m-%dT%H:%M}", "end": f"{self.first + _DAY:%Y-%m-%dT%H:%M}"}
                        for statement in statements:
                            db.execute(statement, {"back": back, "rounds": self.rounds_a_day, **edges})
                db.execute("PRAGMA journal_mode = WAL")


def _book(ledger: LedgerStore, table: str, count: int, dossier: Dossier, changes: list[JackpotChange]) -> Filing:
    number = count // len(TABLES) + 1
    at = ledger.at
    dealer = str(count % _DEALERS)
    round_id = f"{table}-{number}"
    for change in changes:
        again = change.model_copy(update={"round": number, "round_id": round_id})
        message = Message(origin=table, epoch=table, id=ledger.head.version, follows=0, at=at, change=again)
        Booking(ledger, table, message).post()
    dealt_by = Person(id=dealer, name=f"Dealer {dealer}", role=Role.DEALER)
    own = {"id": round_id, "number": number, "locked_at": at, "closed_at": at, "dealt_by": dealt_by}
    return Filing(
        bookmark=Bookmark(epoch=table, seq=ledger.head.version + count, at=at, round=number, seal=None),
        dossier=dossier.model_copy(update={"record": dossier.record.model_copy(update=own)}),
    )


def _copying_rounds(archive: sqlite3.Connection) -> list[str]:
    earlier = f"- :back * {_DAY // timedelta(microseconds=1)}"
    moved = {"id": "id - :back * :rounds", "number": "number - :back * :rounds", "uid": "-:back || uid"}
    moved |= {"at": f"at {earlier}", "locked_at": f"locked_at {earlier}"}
    columns = ", ".join(moved.get(name, name) for _, name, *_ in archive.execute("PRAGMA table_info(rounds)"))
    return [
        f"INSERT INTO rounds SELECT {columns} FROM rounds WHERE id BETWEEN 1 AND :rounds ORDER BY at",
        # A regulator's download reads the rules from each table's last dossier.
        "INSERT INTO dossiers SELECT id - :back * :rounds, round_id - :back * :rounds, body FROM dossiers "
        "WHERE id IN (SELECT max(id) FROM rounds WHERE id BETWEEN 1 AND :rounds GROUP BY table_id)",
    ]


def _earlier(column: str) -> str:
    return f"strftime('%Y-%m-%dT%H:%M', {column}, -:back || ' days')"


_ON_THE_HOUR = "period || ':00'"
_COPYING_SUMS = [
    f"INSERT INTO movements SELECT {_earlier('minute')}, source, target, micros FROM movements "
    "WHERE minute >= :start AND minute < :end",
    *(
        f"INSERT INTO longer_movements SELECT {length}, substr({_earlier(_ON_THE_HOUR)}, 1, {length}), "
        "source, target, micros FROM longer_movements "
        "WHERE length = 13 AND period >= substr(:start, 1, 13) AND period < substr(:end, 1, 13) "
        "ON CONFLICT DO UPDATE SET micros = micros + excluded.micros"
        for length in (7, 10, 13)
    ),
    f"INSERT INTO stake_sums SELECT {_earlier('quarter')}, epoch, wagers, refunds, staked, refunded, reconciled, "
    "to_meters, to_reserves FROM stake_sums WHERE quarter >= :start AND quarter < :end",
    f"INSERT INTO award_sums SELECT hit - :back * 1000000, award, {_earlier('happened')}, table_id, awards, won, paid, "
    "recovered, owed, house_funded FROM award_sums WHERE happened >= :start AND happened < :end",
]
