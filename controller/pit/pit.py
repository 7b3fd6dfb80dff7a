"""Which pit a console or a report is about, and what the program that serves it knows beyond its stores."""

from dataclasses import dataclass, field
from datetime import datetime

from pydantic import Field

from controller.clock import Clock, SystemClock
from controller.house.calendar import Calendar
from controller.house.currency import Currency
from controller.protocol.pit import Status, Upkeep
from controller.storage.site import Site
from controller.validation import Model


@dataclass(frozen=True)
class Pit:
    """A site's stores, and its gaming day.

    A lone table serves its own console, so it cannot be silent while that answers.

    `currency` stands in for the ledger's while that cannot be read.
    """

    site: Site
    calendar: Calendar
    is_lone: bool
    currency: Currency = field(default_factory=Currency)
    clock: Clock = field(default_factory=SystemClock)

    def local(self, instant: datetime) -> str:
        """A time in the pit's zone, with its offset: 2030-01-31T23:59:59.250-08:00."""
        return instant.astimezone(self.calendar.zone).isoformat(timespec="milliseconds")


class Checkup(Model):
    """What the daily check found.

    `rounds` is how many were audited, or None where there is no ledger to audit. `audit` is its findings in words.

    One that `was_hindered` could not read something, for a cause that may pass.
    """

    at: datetime
    damage: list[str]
    differences: list[str] = Field(default_factory=list)
    rounds: int | None = None
    audit: list[str] = Field(default_factory=list)
    was_hindered: bool = False

    @property
    def is_clean(self) -> bool:
        return not (self.damage or self.differences)


SERVER = "Jackpot server"


@dataclass(frozen=True)
class Host:
    """What the program that serves a console knows of itself.

    A lone `table` gives its own status, which holds even when its disk can store none.
    """

    checkup: Checkup | None = None
    table: Status | None = None
    server: Upkeep | None = None
