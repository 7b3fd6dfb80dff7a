"""The jackpot controller of a lone table, in the table's own process."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from controller.game.setup import Setup
from controller.jackpot.books import LEDGER, Books
from controller.jackpot.ledger import Conflict, Ledger
from controller.jackpot.pools import Pools
from controller.link.messages import Message, Reply, Unreachable
from controller.storage.database import transaction
from controller.storage.identity import claim


class EmbeddedJackpot:
    def __init__(self, folder: Path, setup: Setup, pools: Pools) -> None:
        self._db = LEDGER.open(folder)
        claim(self._db, folder / LEDGER.filename, {"mode": setup.mode, "currency": setup.currency})
        self._ledger = Ledger(Books(self._db), pools)
        with transaction(self._db):
            self._ledger.seed_if_new()

    def close(self) -> None:
        self._db.close()

    def exchange(self, messages: Sequence[Message]) -> Reply:
        try:
            with transaction(self._db):
                receipts = [self._ledger.apply(message) for message in messages]
                return Reply(receipts=receipts, meters=self._ledger.meters())
        except (sqlite3.Error, Conflict) as error:
            raise Unreachable(f"Call a technician: the ledger says “{error}”.") from None
