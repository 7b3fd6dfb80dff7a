"""What the table notices by itself: chips that move after their lock, an unshuffled deck, and a wrong clock."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from controller.game.events import ChipMoved, DeckSuspect, Entry
from controller.game.play import deck, felt
from controller.game.round import Round
from controller.game.state import State
from controller.game.terms import Spot
from controller.game.wording import Alerted, Faulted, Phrase
from controller.journal.reader import JournalReader
from controller.table.wiring import CLOCK


class ChipWatch:
    """Reports chips that differ from the locked wager: an added one at once, and a lifted one if it stays off."""

    def __init__(self, brief_lift: float) -> None:
        self._brief_lift = brief_lift
        self._report_at: dict[Spot, float] = {}
        self._found_still: State | None = None

    @property
    def deadline(self) -> float | None:
        return min(self._report_at.values(), default=None)

    def look(self, state: State, now: float) -> list[ChipMoved]:
        if state is self._found_still:
            return []
        times = {
            spot: self._report_at.get(spot, now if felt.has_chip(state, spot) else now + self._brief_lift)
            for spot in sorted(felt.disturbed(state))
        }
        self._report_at = {spot: at for spot, at in times.items() if at > now}
        self._found_still = None if times else state
        return [ChipMoved(spot=spot) for spot, at in times.items() if at <= now]


def deck_suspicions(closed: Round, journal: JournalReader) -> Iterator[DeckSuspect]:
    if closed.version > 1:
        return
    if deck.in_factory_order(closed.deal.in_order):
        yield DeckSuspect(why=Alerted.FACTORY_ORDER(round=closed.number))
    opening = deck.opening(closed.deal.in_order)
    if opening and (first := journal.first_round_opening_with(opening)) != closed.number:
        yield DeckSuspect(why=Alerted.REPEATED_DECK(round=closed.number, first=first or 0))


EARLIEST_PLAUSIBLE = datetime(2026, 1, 1, tzinfo=UTC)
_SLACK = timedelta(minutes=1)


def earliest_time(state: State | None, last: Entry | None) -> datetime:
    """The earliest that the clock can truly be. Most Pis have no battery clock, and may start in the past.

    Events that follow a wrong start are misdated too, so a standing warning carries the time to the next start.
    """
    times = [EARLIEST_PLAUSIBLE, *([last.stamp.at] if last else [])]
    if state and (fault := state.faults.get(CLOCK)) and fault.message.says(Faulted.CLOCK_BEHIND):
        times.append(datetime.fromisoformat(str(fault.message.params["time"])).replace(tzinfo=UTC))
    return max(times)


def clock_warning(now: datetime, earliest: datetime) -> Phrase | None:
    return Faulted.CLOCK_BEHIND(time=f"{earliest.astimezone(UTC):%Y-%m-%d %H:%M}") if now < earliest - _SLACK else None
