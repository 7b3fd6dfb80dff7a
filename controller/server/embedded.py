"""The jackpot controller of a lone table, in the table's own process."""

from collections.abc import Callable
from contextlib import suppress

from controller.problem import Problem
from controller.protocol.jackpot import Batch, Reply, TurnedAway, Unreachable
from controller.server.jackpot_endpoint import JackpotEndpoint
from controller.storage.database import Damaged


class EmbeddedJackpot:
    """A damaged ledger stops the jackpot and not the table, so `start` is tried again at each call until it works."""

    def __init__(self, controller: JackpotEndpoint, start: Callable[[], None]) -> None:
        self.controller, self._start, self._has_started = controller, start, False
        with suppress(Damaged):
            self._begin()

    def close(self) -> None:
        self.controller.database.close()

    def exchange(self, batch: Batch) -> Reply:
        try:
            self._begin()
            return self.controller.exchange(batch, key=None)
        except TurnedAway:
            raise
        except Problem as failure:
            raise Unreachable(f"Call a technician. {failure}") from None

    def _begin(self) -> None:
        if not self._has_started:
            self._start()
            self._has_started = True
