"""The jackpot controller of a lone table, in the table's own process."""

from pathlib import Path

from controller.jackpot.books import LEDGER
from controller.jackpot.controller import Controller
from controller.link.messages import Batch, Reply, TurnedAway, Unreachable
from controller.problem import Problem
from controller.storage.sql import SqliteDatabase


class EmbeddedJackpot:
    def __init__(self, folder: Path) -> None:
        self.controller = Controller(SqliteDatabase(LEDGER, folder))

    def close(self) -> None:
        self.controller.database.close()

    def exchange(self, batch: Batch) -> Reply:
        try:
            return self.controller.exchange(batch, key=None)
        except TurnedAway:
            raise
        except Problem as failure:
            raise Unreachable(f"Call a technician. {failure}") from None
