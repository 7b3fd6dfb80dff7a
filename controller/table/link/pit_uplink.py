"""The pit channel: sends the table's status, closed rounds and alerts, and collects the console's orders."""

import asyncio
import math
from collections.abc import Callable, Iterator
from datetime import datetime

import structlog

from controller.clock import Clock
from controller.feed import wait_for
from controller.game.round.phases import Phase
from controller.game.round.setup import ApprovedRules
from controller.game.terms import Wager, spoken
from controller.game.view.shape import SeatView
from controller.house.fingerprints import rules_fingerprint, software_fingerprint
from controller.problem import Problem
from controller.protocol.pit import HEARTBEAT_SECONDS, Concern, PitLink, PitReply, RulesWanted, Status, Upkeep
from controller.table.displays import Displays
from controller.table.link.round_uploader import RoundUploader
from controller.table.settings import Settings
from controller.table.table import Table

LOOK_SECONDS = 0.5
# A backlog is filed in bursts, so that it takes little of the processor from the dealer.
BACKLOG_SECONDS = 0.2
MOST_PARTING_CALLS = 5
_DISPLAY = "Dealer display"

log = structlog.get_logger()


class PitUplink:
    """Decides when to call the pit, and what to say of the table. `trouble` is why the last call failed."""

    def __init__(self, settings: Settings, table: Table, link: PitLink, clock: Clock) -> None:
        self._table = table
        self._link = link
        self._clock = clock
        self._uploader = RoundUploader(settings.data, settings.file.table.id, settings.terms, bool(settings.file.link))
        self._rule_set = settings.rule_set
        self._is_lone = settings.file.link is None
        self._fingerprinted = settings.rules, rules_fingerprint(settings.rules)
        self._money = settings.file.currency.format
        self._unwired: ApprovedRules | None = None
        self._since: dict[tuple[str, int], datetime] = {}
        self._told: Status | None = None
        self._filed = 0
        self._called_at = -math.inf
        self._wanted = asyncio.Event()
        self.trouble: str | None = None
        self.upkeep: Upkeep | None = None
        self.displays = Displays(clock, is_expected=settings.file.table.mode == "live")

    def call_in(self) -> None:
        """Calls the pit at once. A console in this process asks for that when it has left an order."""
        self._told = None
        self._wanted.set()

    async def run(self, is_stopping: Callable[[], bool], on_orders: Callable[[], None]) -> None:
        """Calls the pit whenever something is due, and a few last times when the table stops."""
        while not is_stopping():
            self._wanted.clear()
            if self._is_due() and await self._call(is_running=True):
                on_orders()
            is_backlog = self._uploader.is_behind and not self.trouble
            await wait_for(self._wanted, BACKLOG_SECONDS if is_backlog else LOOK_SECONDS)
        for _ in range(MOST_PARTING_CALLS):
            if not (await self._call(is_running=False) and self._uploader.is_behind):
                return

    def call(self) -> None:
        """Makes one call without a loop, for a table on a virtual clock."""
        self._filed = self._table.journal.filings
        self._take(self._send(self.status(), dict(self._table.orders.outcomes), self._wants))

    @property
    def is_behind(self) -> bool:
        return (
            self._uploader.is_behind or bool(self._table.orders.outcomes) or self._filed != self._table.journal.filings
        )

    def _is_due(self) -> bool:
        quiet_for = self._clock.monotonic() - self._called_at
        if self.trouble:
            return quiet_for >= 2
        if self.is_behind or not self._told:
            return True
        if self._table.orders.has_waiting and quiet_for >= 1:
            return True
        if self._is_lone:
            return False
        # While something stands, an order is likely to be on its way.
        is_watched = self._told.concerns or self._table.state.alerts
        return quiet_for >= (1 if is_watched else HEARTBEAT_SECONDS) or self._told != self.status()

    async def _call(self, is_running: bool) -> bool:
        status = self.status(is_running)
        orders = self._table.orders
        self._told = status
        self._filed = self._table.journal.filings
        self._called_at = self._clock.monotonic()
        try:
            answer = await asyncio.to_thread(self._send, status, dict(orders.outcomes), self._wants)
        except Problem as problem:
            if str(problem) != self.trouble:
                log.warning("pit_unreachable", cause=str(problem))
            self.trouble = str(problem)
            return False
        self.trouble = None
        self._take(answer if is_running else answer.model_copy(update={"orders": []}))
        return True

    def _take(self, answer: PitReply) -> None:
        if disowned := self._uploader.disowned:
            self._table.jackpot_client.note_lost_history(disowned.epoch)
        self._table.orders.take(answer.orders)
        is_wired = not answer.rules or answer.rules.rules.wagers == self._table.state.setup.rules.wagers
        self._table.offer(answer.rules if is_wired else None)
        self._unwired = None if is_wired else answer.rules

    @property
    def _wants(self) -> RulesWanted | None:
        return RulesWanted(name=self._rule_set, after=self._table.state.rules_approved_at) if self._rule_set else None

    @property
    def _rules_fingerprint(self) -> str:
        if (rules := self._table.state.setup.rules) is not self._fingerprinted[0]:
            self._fingerprinted = rules, rules_fingerprint(rules)
        return self._fingerprinted[1]

    def _send(self, status: Status, outcomes: dict[str, str | None], wants: RulesWanted | None) -> PitReply:
        return self._uploader.call(self._link, self._clock.now(), status, outcomes, wants)

    def status(self, is_running: bool = True) -> Status:
        view = self._table.screen.view
        concerns = dict(self._concerns())
        self._since = {key: self._since.get(key) or self._clock.now() for key in concerns}
        return Status(
            is_running=is_running,
            dealer=view.dealer,
            phase=view.phase,
            round=view.felt.number,
            step=view.step,
            seats=len(view.felt.seats),
            occupied=[seat.seat for seat in view.felt.seats if seat.spots[Wager.ANTE].wagered],
            rules=view.rules,
            devices=self._table.device_health,
            concerns=[Concern.model_validate({"since": self._since[key]} | each) for key, each in concerns.items()],
            software_fingerprint=software_fingerprint(),
            rules_fingerprint=self._rules_fingerprint,
            upkeep=self.upkeep,
            follows=self._rule_set,
            limits=self._table.state.setup_in_force.rules.all_limits,
        )

    def _win_at(self, seat: SeatView) -> str:
        won = {seat.award: seat.award_amount} if seat.award else {}
        amounts = [
            f"{spoken(name)} {self._money(amount or 0)}" for name, amount in [*won.items(), *seat.large_wins.items()]
        ]
        return f"Seat {seat.seat}, {' '.join(seat.hand.cards if seat.hand else ())}: {', '.join(amounts)}"

    def _concerns(self) -> Iterator[tuple[tuple[str, int], dict[str, object]]]:
        """What stands at the table now, each under a key by which its start is remembered."""
        view = self._table.screen.view
        state = self._table.state
        if hold := view.prompt.hold:
            said = {"text": view.prompt.text, "detail": view.prompt.detail}
            signatures = {seat.seat: seat.signatures for seat in view.felt.seats if seat.award}
            wins = [self._win_at(seat) for seat in view.felt.seats if seat.award or seat.large_wins]
            yield (hold, view.step), {"kind": "hold", "name": hold, "signatures": signatures, "wins": wins, **said}
        if any(alert.kind == "call" for alert in state.alerts):
            call = {"kind": "call", "name": "call", "text": "The dealer has called for a supervisor"}
            for number, since in enumerate(state.calls or [None]):
                yield ("call", number), {**call, **({"since": since} if since else {})}
        if self.displays.are_all_silent and view.phase is not Phase.CLOSED:
            silent = {"text": "No live display", "detail": "The table is open, and no screen is showing it."}
            yield (_DISPLAY, -1), {"kind": "fault", "name": _DISPLAY, **silent}
        faults = {device: str(fault.message) for device, fault in sorted(state.faults.items())}
        if self._unwired:
            faults["Rules"] = (
                f"The approved {self._unwired.rules.name} rules have other spots than this table. "
                "A technician wires them, and sets table.rules to a file that has them."
            )
        for subject, detail in (faults | (self.upkeep.warnings if self.upkeep else {})).items():
            yield (subject, -1), {"kind": "fault", "name": subject, "text": subject, "detail": detail}
