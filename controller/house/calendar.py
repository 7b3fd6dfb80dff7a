"""Gaming days and shifts. Each ends as the next begins, so a clock change loses and doubles nothing."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Annotated, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from babel.localtime import get_localzone
from pydantic import Field, field_validator, model_validator

from controller.problem import Problem
from controller.validation import Label, Model, Whole

MOST_DAYS = 366

Hour = Annotated[Whole, Field(ge=0, le=23)]


def as_minute(instant: datetime) -> str:
    return f"{instant.astimezone(UTC):%Y-%m-%dT%H:%M}"


@dataclass(frozen=True)
class Period:
    """A shift, a gaming day or a range of days: from `start`, up to but not including `end`. Both are in UTC."""

    day: date
    shift: str | None
    start: datetime
    end: datetime
    last_day: date

    @property
    def minutes(self) -> tuple[str, str]:
        """Its start and its end, as the ledger's sums name them."""
        return as_minute(self.start), as_minute(self.end)

    @property
    def days(self) -> list[date]:
        return [self.day + timedelta(days=count) for count in range((self.last_day - self.day).days + 1)]


class Calendar(Model):
    time_zone: Label | None = None
    day_starts_at: Hour = 6
    shifts: dict[Label, Hour] = Field(default_factory=dict)

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone. Use one such as America/Los_Angeles.") from None

    @model_validator(mode="after")
    def _shifts_fill_the_day(self) -> Self:
        if self.shifts and self.day_starts_at not in self.shifts.values():
            raise ValueError(f"shifts: one must start with the gaming day, at {self.day_starts_at}.")
        if len(set(self.shifts.values())) < len(self.shifts):
            raise ValueError("shifts: two start at the same hour. Remove one.")
        return self

    @property
    def zone(self) -> tzinfo:
        try:
            return ZoneInfo(self.time_zone) if self.time_zone else get_localzone()
        except LookupError:  # A machine that names no zone keeps UTC.
            return UTC

    @property
    def shift_starts(self) -> dict[str, int]:
        """When each shift starts, in order, as hours by the wall clock from the start of the gaming day."""
        starts = {name: (hour - self.day_starts_at) % 24 for name, hour in self.shifts.items()}
        return dict(sorted(starts.items(), key=lambda shift: shift[1])) or {"day": 0, "swing": 8, "grave": 16}

    def day_of(self, instant: datetime) -> date:
        day = instant.astimezone(self.zone).date()
        return day if instant >= self.period(day).start else day - timedelta(days=1)

    def period(self, day: date, shift: str | None = None) -> Period:
        if not 1970 <= day.year <= 2999:
            raise Problem(f"{day} is out of range. Give a day from 1970 to 2999.")
        starts = self.shift_starts
        name = next((name for name in starts if name.casefold() == (shift or "").strip().casefold()), None)
        if shift and not name:
            raise Problem(f"There is no shift called {shift!r:.40}. The shifts are {', '.join(starts)}.")
        first = starts[name] if name else 0
        last = min((hour for hour in starts.values() if name and hour > first), default=24)
        return Period(day, name, self._instant(day, first), self._instant(day, last), day)

    def span(self, day: date, shift: str | None, until: date | None) -> Period:
        """A shift, a day, or the whole days from one to another."""
        if not until or until == day:
            return self.period(day, shift)
        if shift:
            raise Problem("A shift belongs to one day. Give either a shift or a last day.")
        if not 0 < (until - day).days < MOST_DAYS:
            raise Problem(f"The last day must come after the first, and a report covers {MOST_DAYS} days at most.")
        return Period(day, None, self.period(day).start, self.period(until).end, until)

    def _instant(self, day: date, hours: int) -> datetime:
        wall = datetime.combine(day, time(self.day_starts_at), self.zone) + timedelta(hours=hours)
        return wall.astimezone(UTC)
