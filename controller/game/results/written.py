"""A written round, put back on the felt."""

from collections.abc import Iterable

from controller.game.cards import Card
from controller.game.round import Round
from controller.game.round.boxes import Box
from controller.game.round.phases import Phase
from controller.game.round.setup import Setup
from controller.game.shapes import DealtRound, DealtSeat
from controller.game.terms import Choice, Street, Wager


def as_a_round(setup: Setup, dealt: DealtRound, number: int, burns: Iterable[Card | None] = ()) -> Round:
    """That round at its showdown, with its cards, decisions and stakes, and no result yet."""
    round_ = Round(number, setup, Phase.SHOWDOWN)
    burnt = iter(burns)
    for seat in dealt.seats:
        _seat(round_, seat)
    round_.deal.plan = setup.deal.plan(list(round_.boxes), len(dealt.extra or ()))
    hands = dealt.hands
    for owner, position in round_.deal.plan:
        round_.deal.place(next(burnt, None) if owner == "burn" else hands[owner][position])
    return round_


def _seat(round_: Round, seat: DealtSeat) -> None:
    box = Box(seat.seat, tuple(name for name in round_.rules.side_names if name in seat.stakes))
    if not seat.folded:
        box = box.deciding(Choice.PLAY, seat.street or Street.RIVER)
        round_.decisions.other_play_streets[seat.seat] = () if seat.street else (Street.PREFLOP, Street.FLOP)
    elif seat.street:
        box = box.deciding(Choice.FOLD, seat.street)
    keyed = {
        wager: stake for wager, stake in seat.stakes.items() if stake and wager not in (Wager.BLIND, Wager.JACKPOT)
    }
    round_.boxes[seat.seat] = box
    round_.stakes.amounts[seat.seat] = keyed
    if Wager.JACKPOT in seat.stakes:
        round_.jackpot_seats.add(seat.seat)
