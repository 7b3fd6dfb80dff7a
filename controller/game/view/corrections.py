"""A correction in words: was, is, and the money to move."""

from controller.game.denomination import Denomination
from controller.game.results.correction import Call, Correction, SeatChange, WagerChange, Words
from controller.game.shapes import Outcome
from controller.game.terms import Wager, capital, spoken
from controller.game.view.shape import CardCorrection, ChangeLine, CorrectionView, SeatCorrection
from controller.game.wording import Moved
from controller.game.wording.phrase import money_in_words
from controller.language import gettext


def draw_correction(correction: Correction, currency: Denomination, version: int) -> CorrectionView:
    cards = [CardCorrection(capital(str(each.place)), each.was, each.now) for each in correction.cards]
    seats = [_seat(each, currency, correction.words) for each in correction.seats]
    if correction.is_for_the_pit:
        return CorrectionView(cards, seats, str(Moved.BY_THE_PIT()), _total(correction, currency))
    caution = gettext("Move this money only where the seat has been settled already.") if version == 1 and seats else ""
    return CorrectionView(cards, seats, caution, _total(correction, currency))


def _total(correction: Correction, currency: Denomination) -> str:
    """What goes each way over several seats, as far as it is known."""
    if len(moves := [each.move for each in correction.seats]) < 2:
        return ""
    known = [move for move in moves if move]
    sums = [sum(move for move in known if move > 0), sum(move for move in known if move < 0)]
    parts = [str(correction.words.of(amount, currency)) for amount in sums if amount]
    if None in moves:
        parts.append(gettext("some amounts are not known"))
    return capital("; ".join(parts) or str(Moved.NOTHING()))


def _seat(seat: SeatChange, currency: Denomination, words: Words) -> SeatCorrection:
    total = ChangeLine(gettext("In all"), "", "", capital(str(seat.advice(currency, words)[0])), _sign(seat.move or 0))
    lines = [draw_change(change, currency, words) for change in seat.wagers]
    return SeatCorrection(seat.seat, lines, None if seat.move is None else total)


def draw_change(change: WagerChange, currency: Denomination, words: Words) -> ChangeLine:
    was, now = (_called(change.wager, call, currency) for call in (change.was, change.now))
    advice = capital(str(change.advice(currency, words)))
    return ChangeLine(spoken(change.wager), was, now, advice, _sign(change.move or 0))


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
