"""Which pit a console or a report is about."""

from dataclasses import dataclass, field
from datetime import datetime

from controller.house.calendar import Calendar
from controller.house.currency import Currency
from controller.storage.site import Site


@dataclass(frozen=True)
class Pit:
    """A lone table serves its own console, so it cannot be silent while that answers.

    `currency` stands in for the ledger's while that cannot be read.
    """

    site: Site
    calendar: Calendar
    is_lone: bool
    currency: Currency = field(default_factory=Currency)

    def local(self, instant: datetime) -> str:
        """In the pit's time zone, with its offset: 2030-01-31T23:59:59.250-08:00."""
        return instant.astimezone(self.calendar.zone).isoformat(timespec="milliseconds")
