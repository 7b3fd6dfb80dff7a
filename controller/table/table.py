"""A table without threads or sockets: inputs go in, `advance` stores what is due, and a screen comes out."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

import structlog

from controller.clock import Clock
from controller.game import events
from controller.game.play.shift import is_between_rounds
from controller.game.refusal import NeedsApproval, Refused
from controller.game.round.phases import BETWEEN_ROUNDS, Phase
from controller.game.round.setup import ApprovedRules
from controller.game.state import Fault, State
from controller.game.terms import Person, Spot
from controller.game.view import Outside, preview
from controller.game.wording import Phrase, Refusal, verbatim
from controller.journal.writer import Journal
from controller.language import speaking
from controller.sign import SIGN
from controller.table.counters import load_counts
from controller.table.devices import Devices
from controller.table.drawing import Scene, ScreenDrawer
from controller.table.link.jackpot_client import JackpotClient
from controller.table.link.orders import Orders
from controller.table.recorder import EventRecorder
from controller.table.requests import ButtonRefusal, Request, Screen, Stale
from controller.table.sensors import Line
from controller.table.settings import Settings
from controller.table.timeline import Change
from controller.table.watch import EARLIEST_PLAUSIBLE, ChipWatch, clock_warning
from controller.table.wiring import CLOCK, DISK, JACKPOT, NEXT, RECORDS

log = structlog.get_logger()

JOURNAL_RETRY_SECONDS = 1.0


class Table:
    screen: Screen

    def __init__(self, settings: Settings, journal: Journal, clock: Clock, may_deal: Callable[[Person], bool]) -> None:
        self._file = settings.file
        self._clock = clock
        self._may_deal = may_deal
        self._language = settings.language
        self._line = Line()
        self._drawer = ScreenDrawer(settings)
        self._recorder = EventRecorder(journal, settings, clock)
        self._chips = ChipWatch(self._file.timing.brief_lift_ms / 1000)
        self._last_next = self._last_start = -math.inf
        self._refusal: ButtonRefusal | None = None
        self._after_garble: State | None = None
        self.jackpot_client = JackpotClient(self._recorder)
        self.journal = journal
        self.orders = Orders(self._recorder)
        self._recorder.start(self.jackpot_client.begin())
        self.devices = Devices(self._file, self._line, lambda: self.state.live_round.number, load_counts(settings.data))
        self.devices.tell_everything(clock.monotonic())
        self.advance()

    @property
    def state(self) -> State:
        """The game's state, with its face-down cards.

        Nothing made from it may leave the process but through `screen`.
        """
        return self._recorder.state

    @property
    def deadline(self) -> float | None:
        """When `advance` next has something to do, if no input comes first."""
        later = self._retry_at if self._recorder.failed else self._chips.deadline
        return min((at for at in (self._line.deadline, self.devices.deadline, later) if at is not None), default=None)

    @property
    def _retry_at(self) -> float | None:
        return None if self._recorder.damage else self._last_start + JOURNAL_RETRY_SECONDS

    @property
    def _meters(self) -> dict[str, int]:
        return self.jackpot_client.board.meters if self.jackpot_client.board else {}

    @property
    def device_health(self) -> dict[str, bool]:
        names = (*self.devices.names, *([SIGN] if self._file.sign else []), JACKPOT, DISK, RECORDS)
        return {name: name not in self.state.faults for name in names}

    def note_warning(self, subject: str, warning: str | None) -> None:
        """Raises or clears a warning that no round waits for: of the DISK, the RECORDS on it, or the SIGN."""
        self._warn(subject, verbatim(warning) if warning else None)

    def check_the_clock(self) -> None:
        """Warns while the clock is behind the journal.

        A clock that was once ahead would warn for good, so a technician who enters service mode vouches for it.
        """
        if self.state.round.phase is Phase.SERVICE:
            self._recorder.earliest_time = EARLIEST_PLAUSIBLE
        self._warn(CLOCK, clock_warning(self._clock.now(), self._recorder.earliest_time))

    def _warn(self, subject: str, warning: Phrase | None) -> None:
        fault = Fault(kind="disk", message=warning) if warning else None
        if fault != self.state.faults.get(subject):
            self._line.add(
                events.DeviceLost(device=subject, fault=fault) if fault else events.DeviceBack(device=subject)
            )

    def check_the_dealer(self) -> None:
        for sign_out in self._sign_outs():
            self._line.add(sign_out)

    def _sign_outs(self) -> Iterator[events.SignedOut]:
        state = self.state
        if state.dealer and not self._may_deal(state.dealer):
            yield events.SignedOut(person=state.dealer)
        elif (
            state.dealer
            and is_between_rounds(state)
            and self._file.timing.has_timed_out(self._recorder.tick - state.dealer_since)
        ):
            yield events.SignedOut(person=state.dealer, timed_out=True)

    def offer(self, approved: ApprovedRules | None) -> None:
        """Offers the server's newer rules, for the dealer to confirm."""
        if approved != self.state.offered_rules and not self._recorder.failed:
            self._line.add(events.RulesOffered(approved=approved))

    def request(self, request: Request) -> None:
        self._line.add(request)

    def advance(self) -> None:
        now = self._clock.monotonic()
        if self._recorder.failed and self._retry_at is not None and now >= self._retry_at:
            self._restart()
        self.devices.take_back_the_quiet(now)
        due = list(self._as_events(self._line.certain(now)))
        refusals: dict[int, Refused] = {}

        def write_and_begin_drawing() -> None:
            refusals.update(self._write(due, now))
            self._drawer.begin(self._scene)

        if not self._recorder.failed and (due or (self._chips.deadline or math.inf) <= now):
            self._recorder.commit(write_and_begin_drawing)
        unstored = Refused(Refusal.CANNOT_STORE()) if self._recorder.failed else None
        self.orders.obey(self._meters)
        if self._has_no_card_in_play:
            self.devices.release_misreads()
        self._redraw()
        for position, item in enumerate(due):
            if isinstance(item, Request):
                item.answer(unstored or refusals.get(position))

    @property
    def _has_no_card_in_play(self) -> bool:
        state = self.state
        round_ = self.state.live_round
        has_heard_every_card = self._line.deadline is None and not (
            self._recorder.failed or state.reader_out_of_service
        )
        return has_heard_every_card and round_.phase in (Phase.SERVICE, *BETWEEN_ROUNDS) and not round_.deal.waiting

    def stop(self) -> None:
        """Leaves a checkpoint, so that the next release need not replay this one's events."""
        if not self._recorder.failed:
            self._recorder.commit(lambda: self._recorder.journal.checkpoint(self.state))

    def _restart(self) -> None:
        self._last_start = self._clock.monotonic()
        self._recorder.start(self.jackpot_client.begin())
        if not self._recorder.failed:
            self.devices.tell_everything(self._last_start)

    def _as_events(
        self, items: Iterable[Change | events.Observation | Request]
    ) -> Iterator[events.Observation | Request]:
        for began, group in groupby(items, lambda item: item.began if isinstance(item, Change) else None):
            together = list(group)
            yield from (item for item in together if not isinstance(item, Change))
            if began is not None:
                yield from self._from_sensors([item for item in together if isinstance(item, Change)])

    def _from_sensors(self, changes: list[Change]) -> Iterator[events.Observation | Request]:
        if spots := {change.input: change.active for change in changes if isinstance(change.input, Spot)}:
            covered = tuple(spot for spot, active in spots.items() if active)
            yield events.Sensed(covered=covered, empty=tuple(spot for spot in spots if spot not in covered))
        # A button that is already down when its board appears was not pressed.
        if any(change.input == NEXT and change.active and change.was is False for change in changes):
            yield from (sign_outs := list(self._sign_outs()))
            yield Request(events.Next(), None if sign_outs else self.state.dealer, answer=self._button_answered)

    def _button_answered(self, refusal: Refused | None) -> None:
        if refusal and not isinstance(refusal, Stale):
            with speaking(self._language):
                self._refusal = ButtonRefusal(count=self._refusal.count + 1 if self._refusal else 1, text=str(refusal))
            self._redraw()

    def _write(self, due: list[events.Observation | Request], now: float) -> Iterator[tuple[int, Refused]]:
        self._watch_chips(now)
        for position, item in enumerate(due):
            try:
                if isinstance(item, Request):
                    self._obey(item, now)
                else:
                    self._observe(item)
            except Refused as refusal:
                log.info("refused", cause=str(refusal))
                yield position, refusal
            self._watch_chips(now)

    def _observe(self, event: events.Observation) -> None:
        """Writes what a device saw. Garbled records with no other event between them are one break in reading."""
        if not isinstance(event, events.ReaderGarbled):
            self._recorder.write(event)
        elif self.state is not self._after_garble:
            self._recorder.write(event)
            self._after_garble = self.state

    def _watch_chips(self, now: float) -> None:
        for moved in self._chips.look(self.state, now):
            self._recorder.write(moved)

    def _obey(self, request: Request, now: float) -> None:
        command = request.command
        state = self.state
        if request.step not in (None, state.step) or request.round not in (None, state.round.number):
            raise Stale(Refusal.STALE())
        if isinstance(command, events.Next) and now - self._last_next < self._file.timing.hold_off_ms / 1000:
            raise Stale(Refusal.PRESSED_TWICE())
        event = self._recall(command) if isinstance(command, events.Amend) else command
        try:
            self._recorder.write(event, request.by, request.approved_by, self._meters if request.by else None)
        except NeedsApproval as refusal:
            stamp = events.Stamp(at=self._clock.now(), tick=self._recorder.tick, by=request.by, meters=self._meters)
            with speaking(self._language):
                refusal.preview = preview(state, events.Entry(event=event, stamp=stamp))
            raise
        if isinstance(command, events.Next):
            self._last_next = now
        if isinstance(command, events.ConfirmFelt):
            self.jackpot_client.compare_rows()

    def _recall(self, amend: events.Amend) -> events.Recall:
        return events.Recall(stored=self._recorder.closed_round(amend.round).round, reason=amend.reason)

    @property
    def _scene(self) -> Scene:
        recorder = self._recorder
        return Scene(self.state, Outside(recorder.tick, self._meters, recorder.failed, recorder.damage), self._refusal)

    def _redraw(self) -> None:
        self.screen = self._drawer.begin(self._scene).result()
