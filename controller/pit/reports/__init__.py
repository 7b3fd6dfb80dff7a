"""The reports of a shift, a gaming day or a range of days."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime

from controller.house.currency import Currency, MoneyFormat
from controller.jackpot.ledger_store import reading_ledger
from controller.jackpot.order_log import orders_between
from controller.pit.archive import to_micros
from controller.pit.pit import Pit
from controller.pit.reports import closing, exceptions, hands, meters, people, play, takings
from controller.pit.reports.closing import DayStanding
from controller.pit.reports.played import played_in
from controller.pit.reports.sheet import Sheet
from controller.pit.schema import ARCHIVE


@dataclass(frozen=True)
class Report:
    """One period's report.

    `chart` has the meters at each minute in which they moved, or every few hours if the period is longer than a day.
    Only one whole day, once begun, has a `closing`.
    """

    day: date
    shift: str | None
    start: str
    end: str
    simulated: bool
    money: MoneyFormat
    is_balanced: bool
    sheets: list[Sheet]
    chart: list[meters.Point]
    until: date
    as_of: str
    closing: DayStanding | None

    @property
    def title(self) -> str:
        days = f"Gaming day {self.day}" if self.until == self.day else f"Gaming days {self.day} to {self.until}"
        shift = f", {self.shift} shift" if self.shift else ""
        return f"{days}{shift}{', SIMULATED' if self.simulated else ''}"

    @property
    def currency(self) -> Currency:
        return Currency.of(self.money)


def report(
    pit: Pit, day: date, shift: str | None, until: date | None = None, advance: Callable[[float], None] = lambda _: None
) -> Report:
    """Makes the report of a period. `advance` is told each share of the work as it is done."""
    period = pit.calendar.span(day, shift, until)
    as_of = datetime.now(UTC)
    span = [to_micros(period.start), to_micros(period.end)]
    with reading_ledger(pit.site) as ledger, pit.site.reading(ARCHIVE) as sql:
        read = meters.read(pit, ledger, period)
        orders = orders_between(ledger, period.start, period.end)
        is_a_whole_day = read.sheets and not period.shift and period.last_day == day
        taken = takings.takings(ledger, period)
        of_money = [*takings.sheets(ledger, period, taken), *closing.sheets(pit, ledger, period, taken)]
        played = played_in(sql, period, advance)
        of_play = [
            exceptions.by_dealer(sql, span, played),
            exceptions.each(pit, sql, span, orders),
            exceptions.acknowledged(pit, sql, span),
            play.by_table(played),
            hands.frequencies(played.hands),
        ]
        of_people = [
            people.calls(pit, sql, span),
            people.ledger_entries(pit, orders),
            people.staff_log(pit, sql, period),
        ]
        can_be_closed = is_a_whole_day and closing.has_begun(pit, ledger, day)
        standing = closing.standing(pit, ledger, day, taken) if can_be_closed else None
    return Report(
        day=day,
        shift=period.shift,
        start=pit.local(period.start),
        end=pit.local(period.end),
        simulated=ledger.head.terms.mode == "test",
        money=ledger.head.currency.for_pages,
        is_balanced=read.is_balanced,
        sheets=[*read.sheets, *(of_money if read.sheets else []), *of_play, *of_people],
        chart=read.chart,
        until=period.last_day,
        as_of=pit.local(as_of),
        closing=standing,
    )
