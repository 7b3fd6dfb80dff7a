"""Which pit a console or a report is about."""

from dataclasses import dataclass
from datetime import datetime

from controller.house.calendar import Calendar
from controller.storage.site import Site


@dataclass(frozen=True)
class Pit:
    """A lone table serves its own console, so it cannot be silent while that answers."""

    site: Site
    calendar: Calendar
    is_lone: bool

    def local(self, instant: datetime) -> str:
        """In the pit's time zone, with its offset: 2030-01-31T23:59:59.250-08:00."""
        return instant.astimezone(self.calendar.zone).isoformat(timespec="milliseconds")
