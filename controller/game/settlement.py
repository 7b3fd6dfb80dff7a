"""What each wager wins, loses or pushes."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from controller.game.cards import Card
from controller.game.hands import Category, Hand, evaluate
from controller.game.legality import check_round
from controller.game.money import write_odds
from controller.game.rules import Rules
from controller.game.shapes import (
    DealerResult,
    DealtRound,
    DealtSeat,
    Outcome,
    Result,
    SeatResult,
    WagerResult,
)
from controller.game.terms import POOLS, Award, Street, Wager

# The cap is used up in this order, so it is the long odds that are cut.
_UNDER_THE_CAP = (Wager.ANTE, Wager.PLAY, Wager.TRIPS, Wager.BLIND)


@dataclass(frozen=True)
class _Verdict:
    outcome: Outcome
    odds: Fraction | None = None
    printed: str | None = None


_LOSE, _PUSH, _POOL = _Verdict(Outcome.LOSE), _Verdict(Outcome.PUSH), _Verdict(Outcome.WIN)


def _win(odds: Fraction) -> _Verdict:
    return _Verdict(Outcome.WIN, odds, write_odds(odds))


_EVEN_MONEY = _win(Fraction(1))


def settle(rules: Rules, dealt: DealtRound) -> Result:
    """Raises IllegalRound for a round that could not have been dealt."""
    check_round(rules, dealt)
    board = list(filter(None, dealt.board))
    dealer = evaluate([*filter(None, dealt.dealer), *board])
    return Result(
        dealer=DealerResult(
            hand=dealer.category, name=dealer.name, best_five=dealer.best_five, qualifies=_qualifies(dealer)
        ),
        seats=[_settle_seat(rules, seat, board, dealer) for seat in dealt.seats],
    )


def jackpot_win(rules: Rules, seat: DealtSeat, board: Sequence[Card]) -> tuple[Award, int | None] | None:
    """A box's award and its gain, None for a pool. The dealer's cards play no part in it."""
    hole = list(filter(None, seat.cards))
    if not (seat.jackpot != 0 and len(hole) == 2 and (not seat.folded or rules.survives_fold(Wager.JACKPOT))):
        return None
    award = _award(rules, evaluate([*hole, *board]), hole, list(board))
    return (award, _net(rules, _award_verdict(rules, award), seat.jackpot)) if award else None


def handed_over(seat: DealtSeat, award_gain: int | None) -> int | None:
    """The jackpot chip was collected before the deal, so a fixed award brings it back."""
    return None if award_gain is None or seat.jackpot is None else award_gain + seat.jackpot


def _qualifies(dealer: Hand) -> bool:
    return dealer.category is not Category.HIGH_CARD


def _settle_seat(rules: Rules, seat: DealtSeat, board: list[Card], dealer: Hand) -> SeatResult:
    hole = list(filter(None, seat.cards))
    hand = evaluate(hole + board) if len(hole) == 2 else None
    verdicts = _verdicts(rules, seat, hand, dealer)
    award, award_gain = jackpot_win(rules, seat, board) or (None, None)
    if award:
        verdicts[Wager.JACKPOT] = _award_verdict(rules, award)

    full = {wager: _net(rules, verdicts[wager], stake) for wager, stake in seat.stakes.items()}
    needs_amounts = _might_pass_the_cap(rules, seat, verdicts)
    net = _capped(rules, full, verdicts, needs_amounts)
    return SeatResult(
        seat=seat.seat,
        hand=hand.category if hand else None,
        name=hand.name if hand else None,
        best_five=hand.best_five if hand else None,
        net=dict.fromkeys(Wager, 0) | net,
        wagers={wager: WagerResult(outcome=each.outcome, odds=each.printed) for wager, each in verdicts.items()},
        award=award,
        handed_over=handed_over(seat, award_gain),
        withheld_by_cap=0 if needs_amounts else sum((full[wager] or 0) - (net[wager] or 0) for wager in net),
        needs_amounts=needs_amounts,
        outside_limits=outside_limits(rules, seat.stakes),
    )


def gain(rules: Rules, seat: DealtSeat, hand: Hand, dealer: Hand) -> int:
    """What a box with known stakes and no jackpot wager nets in all. The exact odds are built on this."""
    verdicts = _verdicts(rules, seat, hand, dealer)
    full = {wager: _net(rules, verdicts[wager], stake) for wager, stake in seat.stakes.items()}
    return sum(filter(None, _capped(rules, full, verdicts, unknowable=False).values()))


def _verdicts(rules: Rules, seat: DealtSeat, hand: Hand | None, dealer: Hand) -> dict[Wager, _Verdict]:
    verdicts = dict.fromkeys(seat.stakes, _LOSE)
    if hand and not seat.folded:
        verdicts |= _against_the_dealer(rules, hand, dealer)
    is_live = Wager.TRIPS in seat.stakes and (not seat.folded or rules.survives_fold(Wager.TRIPS))
    if hand and is_live and hand.category in rules.trips:
        verdicts[Wager.TRIPS] = _win(rules.trips[hand.category])
    return verdicts


def _against_the_dealer(rules: Rules, hand: Hand, dealer: Hand) -> dict[Wager, _Verdict]:
    ante = play = _EVEN_MONEY if hand > dealer else _LOSE if hand < dealer else _PUSH
    blind = _LOSE if hand < dealer else _PUSH
    if hand > dealer and hand.category in rules.blind:
        blind = _win(rules.blind[hand.category])
    if not _qualifies(dealer):
        if rules.no_pair == "ante_only":
            play, blind = _PUSH, _PUSH if blind is _LOSE else blind
        else:
            ante = _PUSH
    return {Wager.ANTE: ante, Wager.BLIND: blind, Wager.PLAY: play}


def _is_royal(cards: Sequence[Card]) -> bool:
    return evaluate(cards).category is Category.ROYAL_FLUSH


def _award(rules: Rules, hand: Hand, hole: list[Card], board: list[Card]) -> Award | None:
    if hand.category is Category.ROYAL_FLUSH and not _is_royal(board):
        return next(pool for count, pool in enumerate(POOLS, start=3) if _is_royal(hole + board[:count]))
    name = Award.COMMUNITY_ROYAL if hand.category is Category.ROYAL_FLUSH else hand.category
    return next((award for award in rules.jackpot.awards if award.value == name.value), None)


def _award_verdict(rules: Rules, award: Award) -> _Verdict:
    if award in POOLS:
        return _POOL
    return _Verdict(Outcome.WIN, rules.jackpot.net_odds(award), rules.jackpot.printed_odds(award))


def _net(rules: Rules, verdict: _Verdict, stake: int | None) -> int | None:
    if stake is None or verdict is _POOL:
        return None
    if verdict.odds:
        return rules.rounding.win(stake, verdict.odds)
    return -stake if verdict is _LOSE else 0


def _might_pass_the_cap(rules: Rules, seat: DealtSeat, verdicts: dict[Wager, _Verdict]) -> bool:
    """Whether a winning stake is unknown, and at the table's limit would take the box past the cap."""
    wins = {wager: odds for wager in _UNDER_THE_CAP if wager in verdicts and (odds := verdicts[wager].odds)}
    if rules.cap is None or all(seat.stakes[wager] for wager in wins):
        return False
    ante = seat.ante or rules.limits.ante_max
    most = {
        Wager.ANTE: ante,
        Wager.BLIND: ante,
        Wager.PLAY: seat.play or ante * max((seat.street or Street.BEFORE_DEAL).multiples),
        Wager.TRIPS: seat.trips or rules.limits.trips_max,
    }
    return sum(rules.rounding.win(most[wager], odds) for wager, odds in wins.items()) > rules.cap


def _capped(
    rules: Rules, full: dict[Wager, int | None], verdicts: dict[Wager, _Verdict], unknowable: bool
) -> dict[Wager, int | None]:
    if rules.cap is None:
        return full
    net, room = dict(full), rules.cap
    for wager in _UNDER_THE_CAP:
        if (win := full.get(wager)) and verdicts[wager].outcome is Outcome.WIN:
            net[wager] = None if unknowable else min(win, room)
            room -= min(win, room)
    return net


def outside_limits(rules: Rules, stakes: dict[Wager, int | None]) -> list[Wager]:
    return [
        wager
        for wager, (least, most) in rules.limits.ranges.items()
        if (stake := stakes.get(wager)) and not least <= stake <= most
    ]
