"""What an LED sign says."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

import structlog

from controller.game.terms import spoken
from controller.house.currency import Currency
from controller.language import N_
from controller.protocol.jackpot import MeterBoard
from drivers.alpha_sign import AlphaSign
from drivers.device import watching
from drivers.reports import Offline, Report
from drivers.serial_port import SerialSettings

SIGN = N_("LED sign")
CELEBRATION_SECONDS, STEADY_SECONDS = 60, 10

log = structlog.get_logger()


@dataclass
class Signwriter:
    """Turns the meters into a sign's pages. `board` gives None while the meters are stale."""

    board: Callable[[], MeterBoard | None]
    clock: Callable[[], float] = time.monotonic
    names: Mapping[str, str] = field(default_factory=dict)
    _known: set[int] | None = None
    _celebrating: tuple[int, float] = (0, 0)

    def pages(self) -> list[str] | None:
        if not (board := self.board()):
            return None
        money = Currency.of(board.money).format_in_ascii
        hits = {winner.hit for winner in board.winners}
        if self._known is not None and hits - self._known:
            self._celebrating = max(hits - self._known), self.clock() + CELEBRATION_SECONDS
        self._known = hits | (self._known or set())
        pages = [f"{self._name_of(pool)} {money(amount)}" for pool, amount in board.meters.items()]
        for winner in board.winners:
            if winner.hit == self._celebrating[0] and self.clock() < self._celebrating[1]:
                pages = [f"{self._name_of(winner.award)} JACKPOT!", money(winner.amount), f"TABLE {winner.table}"]
        return [f"SIMULATED {page}" if board.terms.mode == "test" else page for page in pages]

    def _name_of(self, term: str) -> str:
        """The house's own name for a pool, if a sign can show it."""
        own = self.names.get(term)
        return (own if own and own.isascii() else spoken(term)).upper()


@dataclass
class SignStatus:
    """Whether the sign works. `fault` changes once in STEADY_SECONDS at most, since a table journals each change."""

    clock: Callable[[], float] = time.monotonic
    _latest: str | None = None
    _told: str | None = None
    _told_at: float = -math.inf

    @property
    def fault(self) -> str | None:
        if self._latest != self._told and self.clock() - self._told_at >= STEADY_SECONDS:
            self._told = self._latest
            self._told_at = self.clock()
        return self._told

    def hear(self, name: str, report: Report) -> None:
        self._latest = report.message if isinstance(report, Offline) else None
        if self._latest:
            log.warning("device_offline", device=name, cause=self._latest)


@contextmanager
def showing(
    settings: SerialSettings | None,
    board: Callable[[], MeterBoard | None],
    names: Mapping[str, str],
    status: SignStatus,
) -> Iterator[None]:
    with watching({SIGN: AlphaSign(settings, Signwriter(board, names=names).pages)} if settings else {}, status.hear):
        yield
