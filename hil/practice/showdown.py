"""One showdown: what the trainee sees, the calls to make, and the right answer to each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from controller.game.results.outcome import awards_so_far
from controller.game.results.written import as_a_round
from controller.game.round.setup import Setup
from controller.game.rules.progressive import ENVY, Row
from controller.game.settlement import holding_of, jackpot_row, settle
from controller.game.shapes import DealtRound, DealtSeat, Outcome, Result, SeatResult
from controller.game.terms import Wager, spoken
from controller.game.view.door import recalled_view
from controller.game.view.shape import Felt
from controller.game.wording.phrase import money_in_words
from controller.language import gettext as _
from controller.pit.reasons import comparison, envy_reason, reason

Answer = str | int
"""One of a call's choices, or the money that is paid, in minor units."""


class Choice(NamedTuple):
    answer: str
    label: str


@dataclass(frozen=True)
class Call:
    """One thing for the trainee to say. `seat` is None for the dealer's own hand."""

    question: str
    seat: int | None
    choices: list[Choice]
    takes_money: bool = False


@dataclass(frozen=True)
class Marked:
    question: str
    said: str
    right: str
    is_right: bool
    reason: str


class _Known(NamedTuple):
    call: Call
    answer: Answer
    reason: str


@dataclass(frozen=True)
class Showdown:
    """A dealt round to be called. Its words are in the language that is being spoken."""

    setup: Setup
    dealt: DealtRound

    @property
    def calls(self) -> list[Call]:
        """The calls, in the order in which a dealer makes them."""
        return [known.call for known in self._known]

    def felt(self, shows: Literal["stakes", "results"]) -> Felt:
        round_ = as_a_round(self.setup, self.dealt, 1)
        if shows == "results":
            round_.result = self._result
            round_.awards.claims = awards_so_far(round_)
        return recalled_view(round_, {})

    def mark(self, answers: list[Answer]) -> list[Marked]:
        marked = []
        for (call, right, why), said in zip(self._known, answers, strict=True):
            # Where the cap leaves nothing to pay, the chips stay as they would at a push.
            is_right = said == right or {said, right} == {0, Outcome.PUSH}
            marked.append(Marked(call.question, self._in_words(call, said), self._in_words(call, right), is_right, why))
        return marked

    @cached_property
    def _result(self) -> Result:
        return settle(self.setup.rules, self.dealt)

    @cached_property
    def _known(self) -> list[_Known]:
        return list(self._answers())

    def _answers(self) -> Iterator[_Known]:
        qualifies = self._result.dealer.qualifies
        call = Call(_("Does the dealer qualify?"), None, [Choice("yes", _("QUALIFIES")), Choice("no", _("NO PAIR"))])
        why = _("The dealer qualifies with a pair or better, and a pair on the board counts.")
        yield _Known(call, "yes" if qualifies else "no", why)
        for seat, result in reversed(list(zip(self.dealt.seats, self._result.seats, strict=True))):
            if not seat.folded:
                yield self._of_the_hand(seat)
            yield from (self._of_a_wager(seat, result, wager) for wager in _in_paying_order(seat))
            if Wager.JACKPOT in seat.stakes:
                yield self._of_the_jackpot(seat, result)
            if result.envy:
                yield _Known(Call(_about(seat, spoken(ENVY)), seat.seat, [], True), result.envy, envy_reason())

    def _of_the_hand(self, seat: DealtSeat) -> _Known:
        holding = holding_of(self.dealt, seat)
        ours = holding.hand
        theirs = holding.dealer or holding.hand
        choices = [Choice("win", _("WINS")), Choice("lose", _("LOSES")), Choice("tie", _("TIES"))]
        if ours > theirs:
            answer = "win"
        elif ours < theirs:
            answer = "lose"
        else:
            answer = "tie"
        return _Known(Call(_about(seat, _("its hand")), seat.seat, choices), answer, comparison(ours, theirs))

    def _of_a_wager(self, seat: DealtSeat, result: SeatResult, wager: str) -> _Known:
        rules = self.setup.rules
        (outcome, odds) = (result.wagers[wager].outcome, result.wagers[wager].odds)
        name = rules.side_wagers[wager].name if wager in rules.side_names else spoken(wager)
        choices = [Choice(Outcome.LOSE, _("TAKE")), Choice(Outcome.PUSH, _("PUSH"))]
        call = Call(_about(seat, f"{name}, {self._money(seat.stakes[wager] or 0)}"), seat.seat, choices, True)
        why = reason(rules, self.dealt, seat, result, wager)
        if outcome is not Outcome.WIN:
            return _Known(call, outcome.value, why)
        why += " " + _("The odds are {odds}.").format(odds=odds)
        if result.withheld_by_cap and rules.cap:
            order = _("A box wins {cap} at most. The Ante counts first, then Play, the side wagers and the Blind.")
            why += " " + order.format(cap=self._money(rules.cap))
        return _Known(call, result.net[wager] or 0, why)

    def _of_the_jackpot(self, seat: DealtSeat, result: SeatResult) -> _Known:
        jackpot = self.setup.rules.jackpot
        pools = {Choice(_prize(row), jackpot.prize_of(row)): None for row in jackpot.rows if row.pool}
        question = _about(seat, f"{_('Jackpot')}, {self._money(jackpot.stake)}")
        call = Call(question, seat.seat, [Choice(Outcome.LOSE, _("NO WIN")), *pools], True)
        why = reason(self.setup.rules, self.dealt, seat, result, Wager.JACKPOT)
        if result.handed_over is not None:
            sentence = _("The odds are {odds}. The chip was collected, so what is handed over includes it.")
            odds = (result.wagers[Wager.JACKPOT].odds or "").replace(" for ", _(" for "))
            return _Known(call, result.handed_over, f"{why} {sentence.format(odds=odds)}")
        row = jackpot_row(self.setup.rules, seat, holding_of(self.dealt, seat).board)
        return _Known(call, _prize(row) if row else Outcome.LOSE.value, why)

    def _in_words(self, call: Call, answer: Answer) -> str:
        return f"{_('PAY')} {self._money(answer)}" if isinstance(answer, int) else dict(call.choices).get(answer, "?")

    def _money(self, amount: int) -> str:
        return money_in_words(amount, self.setup.denomination)


def _in_paying_order(seat: DealtSeat) -> list[str]:
    """A box's wagers, from the dealer outwards. A folded box's Ante and Blind have been taken already."""
    main = [] if seat.folded else [Wager.PLAY, Wager.ANTE, Wager.BLIND]
    return [*main, *(wager for wager in seat.stakes if wager not in list(Wager))]


def _prize(row: Row) -> str:
    return f"{row.share} of {row.pool}"


def _about(seat: DealtSeat, what: str) -> str:
    return _("Seat {seat}: {what}").format(seat=seat.seat, what=what)
