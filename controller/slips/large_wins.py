"""The slip for a large win on any wager but the jackpot. It is made from the round's record."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo

from controller.game.cards import write_cards
from controller.game.results.record import LargeWin, Record
from controller.game.terms import spoken
from controller.house.currency import Currency
from controller.house.tax import Tax
from controller.language import N_, Language, gettext, speaking
from controller.slips.paper import PAID, laid_out, round_and_seat, simulated

_TITLE = N_("LARGE WIN")


@dataclass(frozen=True)
class WinSlips:
    """A closed round's slips. None is an order to pay.

    `to_move` has each box whose account is open. It is None where the ledger was not asked.
    """

    record: Record
    currency: Currency
    tax: Tax | None
    language: Language
    zone: tzinfo | None
    to_move: Mapping[int, int | None] | None

    def by_seat(self, marks: Sequence[str]) -> dict[int, str]:
        with speaking(self.language):
            return {win.seat: self._slip(win, marks) for win in self.record.large_wins}

    def _slip(self, win: LargeWin, marks: Sequence[str]) -> str:
        record = self.record
        headings = [f"{gettext(_TITLE)} {record.number}", *simulated(record.mode), self._standing(win.seat), *marks]
        rows = list(_rows(record, win, self.currency, self.zone))
        if self.to_move and (due := self.to_move.get(win.seat)):
            rows.append((N_("Still owed") if due > 0 else N_("To recover"), self.currency.format(abs(due))))
        (stakes,) = (each.stakes for each in record.round.seats if each.seat == win.seat)
        is_taxable = any(self.tax and self.tax.applies(gain, stakes[wager] or 0) for wager, gain in win.gains.items())
        return "\n".join(laid_out(headings, rows, is_taxable))

    def _standing(self, seat: int) -> str:
        if self.to_move is None:
            return N_("AMENDED: DO NOT PAY") if self.record.version > 1 else PAID
        return N_("NOT SETTLED: DO NOT PAY") if seat in self.to_move else PAID


def _rows(record: Record, win: LargeWin, currency: Currency, zone: tzinfo | None) -> Iterator[tuple[str, str]]:
    (seat,) = (each for each in record.round.seats if each.seat == win.seat)
    calls = next((each.wagers for each in record.result.seats if each.seat == win.seat), {}) if record.result else {}
    yield N_("Round id"), record.id or ""
    yield N_("Time"), f"{record.closed_at.astimezone(zone):%Y-%m-%d %H:%M:%S %Z}"
    yield N_("Table"), record.table
    yield N_("Round"), round_and_seat(record.number, win.seat)
    yield N_("Cards"), write_cards(seat.cards)
    yield N_("Board"), write_cards(record.round.board)
    if record.round.extra:
        yield N_("Extra"), write_cards(record.round.extra)
    yield N_("Against"), write_cards(record.round.dealer)
    for wager, gain in win.gains.items():
        odds = gettext(" at {odds}").format(odds=calls[wager].odds) if wager in calls else ""
        yield N_("Wager"), f"{spoken(wager)}, {currency.format(seat.stakes[wager] or 0)}{odds}"
        yield N_("Wins"), currency.format(gain)
    yield N_("Dealer"), str(record.dealt_by)
    yield from ((N_("Verified"), str(signer)) for signer in win.signers)
