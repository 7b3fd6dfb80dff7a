"""What each wager wins, loses or pushes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from controller.game.cards import Card
from controller.game.hands import Category, Hand, evaluate
from controller.game.money import write_odds
from controller.game.rules import Rules
from controller.game.rules.holding import Holding
from controller.game.rules.legality import check_round
from controller.game.rules.progressive import Row
from controller.game.shapes import (
    DealerResult,
    DealtRound,
    DealtSeat,
    Outcome,
    Result,
    SeatResult,
    WagerResult,
)
from controller.game.terms import Wager


@dataclass(frozen=True)
class _Verdict:
    outcome: Outcome
    odds: Fraction | None = None
    printed: str | None = None


_LOSE = _Verdict(Outcome.LOSE)
_PUSH = _Verdict(Outcome.PUSH)
_POOL = _Verdict(Outcome.WIN)


def _win(odds: Fraction) -> _Verdict:
    return _Verdict(Outcome.WIN, odds, write_odds(odds))


_EVEN_MONEY = _win(Fraction(1))


def settle(rules: Rules, dealt: DealtRound) -> Result:
    """Settles every box of a round. Raises IllegalRound for one that could not have been dealt."""
    check_round(rules, dealt)
    board = list(filter(None, dealt.board))
    dealer_hole = list(filter(None, dealt.dealer))
    dealer = evaluate([*dealer_hole, *board])
    extra = list(filter(None, dealt.extra or ()))
    holdings = {
        seat.seat: Holding(hole, board, evaluate([*hole, *board]), dealer_hole, dealer, extra)
        for seat in dealt.seats
        if len(hole := list(filter(None, seat.cards))) == 2
    }
    rows = {seat.seat: row for seat in dealt.seats if (row := _jackpot_row(rules, seat, holdings.get(seat.seat)))}
    return Result(
        dealer=DealerResult(
            hand=dealer.category, name=dealer.name, best_five=dealer.best_five, qualifies=_qualifies(dealer)
        ),
        seats=[_settle_seat(rules, seat, holdings.get(seat.seat), rows) for seat in dealt.seats],
    )


def holding_of(dealt: DealtRound, seat: DealtSeat) -> Holding:
    """The cards that a box is judged on. They must all be known."""
    return Holding.of(
        *(list(filter(None, cards)) for cards in (seat.cards, dealt.board, dealt.dealer, dealt.extra or ()))
    )


def jackpot_row(rules: Rules, seat: DealtSeat, board: Sequence[Card]) -> Row | None:
    """The row that a box's jackpot wager wins. The dealer's cards play no part in it."""
    hole = list(filter(None, seat.cards))
    return _jackpot_row(rules, seat, Holding.of(hole, board) if len(hole) == 2 and seat.jackpot != 0 else None)


def award_gain(rules: Rules, seat: DealtSeat, row: Row) -> int | None:
    return _net(rules, _award_verdict(rules, row), seat.jackpot)


def envied(rules: Rules, seat: DealtSeat, winners: Mapping[int, Row]) -> dict[int, int]:
    """What a box gets for each other seat's hand."""
    others = winners.items() if _has_a_live_jackpot_wager(rules, seat) else ()
    return {other: row.envy for other, row in others if row.envy and other != seat.seat}


def handed_over(seat: DealtSeat, award_gain: int | None) -> int | None:
    """All that a fixed award hands over: its gain, and the jackpot chip, which was collected before the deal."""
    return None if award_gain is None or seat.jackpot is None else award_gain + seat.jackpot


def _qualifies(dealer: Hand) -> bool:
    return dealer.category is not Category.HIGH_CARD


def _settle_seat(rules: Rules, seat: DealtSeat, holding: Holding | None, winners: Mapping[int, Row]) -> SeatResult:
    hand = holding and holding.hand
    verdicts = _verdicts(rules, seat, holding)
    if row := winners.get(seat.seat):
        verdicts[Wager.JACKPOT] = _award_verdict(rules, row)

    full = {wager: _net(rules, verdicts[wager], stake) for wager, stake in seat.stakes.items()}
    needs_amounts = _might_pass_the_cap(rules, seat, verdicts)
    net = _capped(rules, full, verdicts, needs_amounts)
    return SeatResult(
        seat=seat.seat,
        hand=hand.category if hand else None,
        name=hand.name if hand else None,
        best_five=hand.best_five if hand else None,
        net=dict.fromkeys(rules.wagers, 0) | net,
        wagers={wager: WagerResult(outcome=each.outcome, odds=each.printed) for wager, each in verdicts.items()},
        award=row.award if row else None,
        handed_over=handed_over(seat, full[Wager.JACKPOT]) if row else None,
        envy=sum(envied(rules, seat, winners).values()),
        withheld_by_cap=0 if needs_amounts else sum((full[wager] or 0) - (net[wager] or 0) for wager in net),
        needs_amounts=needs_amounts,
        outside_limits=outside_limits(rules, seat.stakes),
    )


def gain(rules: Rules, seat: DealtSeat, hand: Hand, dealer: Hand) -> int:
    """What a box with known stakes nets in all, on wagers that ask only for these two hands. The odds build on this."""
    verdicts = _verdicts(rules, seat, Holding((), (), hand, (), dealer))
    full = {wager: _net(rules, verdicts[wager], stake) for wager, stake in seat.stakes.items()}
    return sum(filter(None, _capped(rules, full, verdicts, unknowable=False).values()))


def _verdicts(rules: Rules, seat: DealtSeat, holding: Holding | None) -> dict[str, _Verdict]:
    verdicts = dict.fromkeys(seat.stakes, _LOSE)
    if not (holding and holding.dealer):
        return verdicts
    if not seat.folded:
        verdicts |= _against_the_dealer(rules, holding.hand, holding.dealer)
    for name, wager in rules.side_wagers.items():
        if name in verdicts and (row := wager.winning_row(holding, seat.folded)):
            verdicts[name] = _win(row[1]) if row[1] else _PUSH
    return verdicts


def _against_the_dealer(rules: Rules, hand: Hand, dealer: Hand) -> dict[str, _Verdict]:
    ante = play = _EVEN_MONEY if hand > dealer else _LOSE if hand < dealer else _PUSH
    blind = _LOSE if hand < dealer else _PUSH
    if hand > dealer and hand.category in rules.blind:
        blind = _win(rules.blind[hand.category])
    if not _qualifies(dealer):
        if rules.no_pair == "ante_only":
            play = _PUSH
            blind = _PUSH if blind is _LOSE else blind
        else:
            ante = _PUSH
    return {Wager.ANTE: ante, Wager.BLIND: blind, Wager.PLAY: play}


def _has_a_live_jackpot_wager(rules: Rules, seat: DealtSeat) -> bool:
    return seat.jackpot != 0 and (not seat.folded or rules.survives_fold(Wager.JACKPOT))


def _jackpot_row(rules: Rules, seat: DealtSeat, holding: Holding | None) -> Row | None:
    if not (holding and _has_a_live_jackpot_wager(rules, seat)):
        return None
    return next((row for row in rules.jackpot.rows if row.fits(holding)), None)


def _award_verdict(rules: Rules, row: Row) -> _Verdict:
    if not row.pays:
        return _POOL
    return _Verdict(Outcome.WIN, rules.jackpot.net_odds(row.pays), rules.jackpot.printed_odds(row.pays))


def _under_the_cap(rules: Rules) -> tuple[str, ...]:
    """The wagers in the order in which they use up the cap, so that it is the long odds that are cut."""
    return Wager.ANTE, Wager.PLAY, *rules.side_names, Wager.BLIND


def _net(rules: Rules, verdict: _Verdict, stake: int | None) -> int | None:
    if stake is None or verdict is _POOL:
        return None
    if verdict.odds:
        return rules.rounding.win(stake, verdict.odds)
    return -stake if verdict is _LOSE else 0


def _might_pass_the_cap(rules: Rules, seat: DealtSeat, verdicts: dict[str, _Verdict]) -> bool:
    """Whether a winning stake is unknown, and at the table's limit would take the box past the cap."""
    wins = {wager: odds for wager in _under_the_cap(rules) if wager in verdicts and (odds := verdicts[wager].odds)}
    if rules.cap is None or all(seat.stakes[wager] for wager in wins):
        return False
    ante = seat.ante or rules.limits.ante_max
    most = {wager: limit for wager, (_, limit) in rules.ranges.items()}
    most |= {Wager.BLIND: ante, Wager.PLAY: ante * max(rules.multiples(seat.street))}
    return sum(rules.rounding.win(seat.stakes[wager] or most[wager], odds) for wager, odds in wins.items()) > rules.cap


def _capped(
    rules: Rules, full: dict[str, int | None], verdicts: dict[str, _Verdict], unknowable: bool
) -> dict[str, int | None]:
    if rules.cap is None:
        return full
    net = dict(full)
    room = rules.cap
    for wager in _under_the_cap(rules):
        if (win := full.get(wager)) and verdicts[wager].outcome is Outcome.WIN:
            net[wager] = None if unknowable else min(win, room)
            room -= min(win, room)
    return net


def outside_limits(rules: Rules, stakes: Mapping[str, int | None]) -> list[str]:
    return [
        wager
        for wager, (least, most) in rules.ranges.items()
        if (stake := stakes.get(wager)) and not least <= stake <= most
    ]
