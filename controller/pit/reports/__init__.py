"""The reports of one gaming day or shift."""

from dataclasses import dataclass
from datetime import date

from controller.house.currency import Currency, MoneyFormat
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.schema import LEDGER
from controller.pit.archive import reading, to_micros
from controller.pit.pit import Pit
from controller.pit.reports import exceptions, hands, meters, play
from controller.pit.reports.sheet import Sheet


@dataclass(frozen=True)
class Report:
    """`chart` has the meters at each minute in which they moved."""

    day: date
    shift: str | None
    start: str
    end: str
    simulated: bool
    money: MoneyFormat
    is_balanced: bool
    sheets: list[Sheet]
    chart: list[meters.Point]

    @property
    def title(self) -> str:
        return f"Gaming day {self.day}{f', {self.shift} shift' if self.shift else ''}{', SIMULATED' * self.simulated}"

    @property
    def currency(self) -> Currency:
        return Currency(code=self.money.currency, locale=self.money.locale)


def report(pit: Pit, day: date, shift: str | None) -> Report:
    period = pit.calendar.period(day, shift)
    span = [to_micros(period.start), to_micros(period.end)]
    with reading(pit.site, LEDGER) as sql:
        ledger = LedgerStore(sql)
        read = meters.read(pit, ledger, period)
    with reading(pit.site) as sql:
        of_rounds = [
            exceptions.by_dealer(sql, span),
            exceptions.each(pit, sql, span),
            exceptions.acknowledged(pit, sql, span),
            play.by_table(sql, span),
            hands.frequencies(sql, span),
        ]
    return Report(
        day=day,
        shift=period.shift,
        start=pit.local(period.start),
        end=pit.local(period.end),
        simulated=ledger.head.terms.mode == "test",
        money=ledger.head.currency.for_pages,
        is_balanced=read.is_balanced,
        sheets=[*read.sheets, *of_rounds],
        chart=read.chart,
    )
