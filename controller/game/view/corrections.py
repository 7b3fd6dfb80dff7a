"""A correction in words: was, is, and the money to move."""

from dataclasses import replace

from controller.game.denomination import Denomination
from controller.game.results.correction import Call, Correction, SeatChange, WagerChange
from controller.game.shapes import Outcome
from controller.game.terms import Wager, capital, spoken
from controller.game.view.shape import CardCorrection, ChangeLine, CorrectionView, SeatCorrection
from controller.game.wording import Moved
from controller.game.wording.phrase import money_in_words
from controller.language import gettext


def draw_correction(correction: Correction, currency: Denomination, version: int) -> CorrectionView:
    cards = [CardCorrection(capital(str(each.place)), each.was, each.now) for each in correction.cards]
    seats = [_seat(each, currency) for each in correction.seats]
    if correction.is_for_the_pit:
        return CorrectionView(cards, list(map(_without_its_money, seats)), str(Moved.BY_THE_PIT()))
    caution = gettext("Move this money only where the seat has been settled already.") if version == 1 and seats else ""
    return CorrectionView(cards, seats, caution)


def _without_its_money(seat: SeatCorrection) -> SeatCorrection:
    lines = [replace(line, move="", direction=0) for line in seat.lines]
    return SeatCorrection(seat.seat, lines, ChangeLine(gettext("In all"), "", "", gettext("The pit settles"), 0))


def _seat(seat: SeatChange, currency: Denomination) -> SeatCorrection:
    total = ChangeLine(gettext("In all"), "", "", capital(str(seat.advice(currency)[0])), _sign(seat.move or 0))
    lines = [_line(change, currency) for change in seat.wagers]
    return SeatCorrection(seat.seat, lines, None if seat.move is None else total)


def _line(change: WagerChange, currency: Denomination) -> ChangeLine:
    was, now = (_called(change.wager, call, currency) for call in (change.was, change.now))
    return ChangeLine(spoken(change.wager), was, now, capital(str(change.advice(currency))), _sign(change.move or 0))


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _called(wager: str, call: Call | None, currency: Denomination) -> str:
    if call is None:
        return gettext("none")
    amount = money_in_words(abs(call.net), currency) if call.net else ""
    verbs = {
        Outcome.WIN: gettext("won"),
        Outcome.LOSE: gettext("collected") if wager == Wager.JACKPOT else gettext("lost"),
        Outcome.PUSH: gettext("pushed"),
        None: gettext("not called"),
    }
    return f"{verbs[call.outcome]} {amount or call.odds or ''}".strip()
