"""Applies events to the table's state, and stores them in the journal. Nothing else changes that state."""

import uuid
from collections.abc import Callable

import structlog

from controller.clock import Clock
from controller.game.events import Entry, Event, Stamp, Started
from controller.game.refusal import Refused
from controller.game.state import State
from controller.game.step import step
from controller.game.terms import Person
from controller.game.wording import Refusal
from controller.house.fingerprints import rules_fingerprint, software_fingerprint
from controller.journal.schema import ClosedRound
from controller.journal.writer import Journal
from controller.storage.database import Damaged, StoreFailure
from controller.table.settings import Settings
from controller.table.watch import EARLIEST_PLAUSIBLE, deck_suspicions, earliest_time

log = structlog.get_logger()


class EventRecorder:
    """The table's state and its journal, kept in step.

    `state` runs ahead of the disk only inside `commit`, and falls back if that fails. It has `failed` while it cannot
    store. With `damage`, it stays so, and writes nothing more. The journal's copy of an approved rule set outranks the
    rules of the `settings`.
    """

    def __init__(self, journal: Journal, settings: Settings, clock: Clock) -> None:
        self.journal = journal
        self._setup = settings.setup
        self._rule_set = settings.rule_set
        self._clock = clock
        self._lone_rules = settings.lone_rules
        self._is_guarded = settings.is_guarded
        self.failed = False
        self.damage: str | None = None
        self.state = State.new(self._setup)
        self.earliest_time = EARLIEST_PLAUSIBLE
        self._tick_at_boot = -clock.monotonic()
        self._lines: list[dict[str, object]] = []

    @property
    def tick(self) -> float:
        """Seconds that never run backwards, across restarts too."""
        return round(self._tick_at_boot + self._clock.monotonic(), 3)

    def start(self, first: Event) -> None:
        """Takes up where the journal ends. After a failed commit only the journal knows what was kept."""
        try:
            with self.journal.reading() as journal:
                state = journal.recover()
                last = journal.last_event()
        except StoreFailure as failure:
            self._fail(failure)
            return
        self.earliest_time = earliest_time(state, last)
        if state and last:
            stopped_for = max(0.0, (self._clock.now() - last.stamp.at).total_seconds())
            self.state = state
            self._tick_at_boot = last.stamp.tick + stopped_for - self._clock.monotonic()

        kept = self.state.kept_rules(self._rule_set, self._setup.rules, self._lone_rules)
        setup = self._setup.model_copy(update={"rules": kept}) if kept else self._setup

        def announce() -> None:
            if state and state.software != software_fingerprint():
                # What another release stored is worked out once, and never replayed again.
                self.journal.snapshot(state)
                self.journal.checkpoint(state)
            self.write(
                Started(
                    setup=setup,
                    run=uuid.uuid4().hex[:20],
                    restores=self.journal.identity.restores,
                    software_fingerprint=software_fingerprint(),
                    rules_fingerprint=rules_fingerprint(setup.rules),
                    rules_approved_at=self.state.rules_approved_at if kept else None,
                    lone_rules=self._lone_rules,
                    is_an_alert=self._is_guarded,
                )
            )
            self.write(first)

        self.commit(announce)

    def closed_round(self, number: int) -> ClosedRound:
        """The version of a closed round that is in force. Raises Refused."""
        try:
            with self.journal.reading() as journal:
                return journal.versions(number)[-1]
        except IndexError:
            raise Refused(Refusal.NOT_CLOSED(round=number)) from None
        except Damaged:
            raise Refused(Refusal.UNREADABLE_ROUND(round=number)) from None

    def commit(self, work: Callable[[], None]) -> None:
        """Stores all that `work` writes, or none of it. A fault of the disk sets `failed`."""
        stored = self.state
        self._lines = []
        try:
            with self.journal.transaction():
                work()
        except Refused:
            self.state = stored
            raise
        except StoreFailure as failure:
            self.state = stored
            self._fail(failure)
        else:
            self.failed = False
            for line in self._lines:
                (log.info if line["by"] or line["approved_by"] else log.debug)("stored", **line)

    def write(
        self,
        event: Event,
        by: Person | None = None,
        approved_by: Person | None = None,
        meters: dict[str, int] | None = None,
        order: str | None = None,
    ) -> None:
        """Applies one event, and adds it to the open commit. Raises Refused."""
        stamp = Stamp(at=self._clock.now(), tick=self.tick, by=by, approved_by=approved_by, meters=meters, order=order)
        entry = Entry(event=event, stamp=stamp)
        outcome = step(self.state, entry)
        self.journal.record(entry, outcome)
        # An event's type is logged, and never its content, which may be a card.
        about = {
            "type": event.type,
            "round": self.state.round.number,
            "phase": outcome.state.round.phase.value,
        }
        self._lines.append(about | {"by": by and by.id, "approved_by": approved_by and approved_by.id})
        self.state = outcome.state
        if outcome.closed:
            for suspicion in deck_suspicions(outcome.closed, self.journal.read):
                self.write(suspicion)

    def _fail(self, failure: StoreFailure) -> None:
        if not self.failed:
            log.error("journal_failed", cause=str(failure))
        self.failed = True
        self.damage = str(failure) if isinstance(failure, Damaged) else None
