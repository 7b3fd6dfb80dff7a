"""The felt as the dealer sees it."""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import TypeVar

from controller.game.cards import UNREAD
from controller.game.hands import hand_name
from controller.game.play import felt
from controller.game.results.correction import amendment_of
from controller.game.results.outcome import dealt_round, rests_on_keyed_card, seat_results
from controller.game.results.signatures import large_wins, signers_of, unkeyed_large_wins
from controller.game.round import Round
from controller.game.round.deal import Place
from controller.game.round.phases import BETWEEN_ROUNDS, FACE_DOWN, Phase
from controller.game.settlement import holding_of, outside_limits
from controller.game.shapes import DealerResult, Outcome, SeatResult, Stakes
from controller.game.state import State
from controller.game.terms import Choice, Owner, Spot, Street, Wager
from controller.game.view.corrections import draw_correction
from controller.game.view.shape import BACK, NOT_DEALT, Felt, HandView, SeatView, SpotView
from controller.game.wording import Phrase, Remarked

ResultT = TypeVar("ResultT", SeatResult, DealerResult)


def draw_felt(state: State, showing: set[Place]) -> Felt:
    round_ = state.round
    faults = felt.betting_faults(state) if round_.phase is Phase.BETTING else {}
    bets = felt.bets(state) if round_.phase in BETWEEN_ROUNDS else None
    extra_cards = round_.rules.extra_cards_for(chain(*bets.values())) if bets else len(round_.deal.places_of("extra"))
    hands = _hands(round_, showing, extra_cards)
    correction = amendment_of(round_)
    return Felt(
        number=round_.number,
        version=round_.version,
        seats=[
            _seat(state, seat, felt.wagers_now(state, seat) if bets is None else bets.get(seat, set()), hands, faults)
            for seat in range(1, round_.setup.seats + 1)
        ],
        board=hands["board"],
        dealer=hands["dealer"],
        extra=hands["extra"] if extra_cards else None,
        dealer_result=_called(round_.result.dealer) if round_.result else None,
        void=round_.void_reason,
        correction=draw_correction(correction, round_.setup.denomination, round_.version) if correction else None,
    )


def _called(result: ResultT) -> ResultT:
    """With its hand named in the language of the screen."""
    name = result.hand and result.best_five and hand_name(result.hand, list(filter(None, result.best_five)))
    return result if name == result.name else result.model_copy(update={"name": name})


def _hands(round_: Round, showing: set[Place], extra_cards: int) -> dict[Owner, HandView]:
    faces: dict[Owner, list[str]] = {
        "board": [NOT_DEALT] * 5,
        "dealer": [NOT_DEALT] * 2,
        "extra": [NOT_DEALT] * extra_cards,
    }
    for seat in round_.boxes:
        faces[seat] = [NOT_DEALT] * 2
    for place, card in round_.deal.cards.items():
        if place.owner in faces:
            faces[place.owner][place.position] = (card or UNREAD) if place in showing else BACK
    coming = {place.owner: place.position for place in round_.owed[:1] if not round_.is_over}
    return {owner: HandView(cards, coming.get(owner)) for owner, cards in faces.items()}


def _seat(
    state: State, seat: int, wagers: set[str], hands: dict[Owner, HandView], faults: dict[int, Phrase]
) -> SeatView:
    round_ = state.round
    box = round_.boxes.get(seat)
    result = next((each for each in seat_results(round_) if each.seat == seat), None)
    choice = felt.choice_now(state, seat) if box else None
    street = box.street if box and box.street else round_.street
    claim = round_.awards.claims.get(seat)
    wins = large_wins(round_).get(seat, {}) if result else {}
    players = round_.players if round_.boxes else state.players
    remarks = [*_remarks_on_playing(state, seat, wagers, choice, result), *_remarks_on_winning(state, seat, result)]
    return SeatView(
        seat=seat,
        hand=hands.get(seat),
        spots={spot.wager: _spot(state, spot, spot.wager in wagers) for spot in felt.spots_of(state, seat)},
        choice=choice,
        street=street if wagers else None,
        provisional=bool(box and box.undecided),
        multiples=round_.play_multiples(seat),
        stakes=Stakes.of(round_.known_stakes(seat, is_playing=choice is Choice.PLAY)),
        dropped_stakes=Stakes.of(round_.stakes.dropped.get(seat, {})),
        player=next((tied for tied in players if seat in tied), ()),
        remarks=list(map(str, remarks)),
        remark_codes=[remark.code for remark in remarks],
        fault=str(faults[seat]) if seat in faults else None,
        result=result and _called(result),
        paid_before=round_.awards.already_had.get(seat),
        signatures=max(len(round_.awards.signers.get(seat, ())), len(signers_of(round_, seat))),
        has_a_large_win=bool(wins),
        large_wins=wins,
        award=claim.award if claim else None,
        award_amount=round_.awards.worth(seat) if claim else None,
    )


# There are only sixteen, and a screen has thirty of them.
_spot_view = cache(SpotView)


def _spot(state: State, spot: Spot, wagered: bool) -> SpotView:
    if state.round.chips.is_keyed(spot):
        sensor = "keyed"
    elif spot in state.sensors.out_of_service:
        sensor = "out_of_service"
    elif spot in state.sensors.lost:
        sensor = "lost"
    else:
        sensor = "working"
    return _spot_view(felt.has_chip(state, spot), wagered, sensor)


def _remarks_on_playing(
    state: State, seat: int, wagers: set[str], choice: Choice | None, result: SeatResult | None
) -> Iterator[Phrase]:
    round_ = state.round
    box = round_.boxes.get(seat)
    stakes = round_.stakes.of(seat)
    folding = choice is Choice.FOLD and round_.phase in FACE_DOWN
    if folding and wagers & {*round_.rules.side_names, Wager.JACKPOT}:
        yield Remarked.TUCK()
    played_early = box.street is Street.BEFORE_DEAL if box else Wager.PLAY in wagers
    if played_early and round_.rules.has_unseen_boxes and not result:
        yield Remarked.UNSEEN()
    if stakes and outside_limits(round_.rules, stakes):
        yield Remarked.OUTSIDE_LIMITS()
    if seat in round_.stakes.dropped and wagers & round_.stakes.dropped[seat].keys() - {Wager.PLAY}:
        yield Remarked.AMOUNTS_DROPPED()
    if seat in round_.decisions.unclear_at_a_draw:
        yield Remarked.PLAY_OR_FOLD()
    if felt.has_folded_too_early(state, seat):
        yield Remarked.NO_FOLD_YET()


def _remarks_on_winning(state: State, seat: int, result: SeatResult | None) -> Iterator[Phrase]:
    round_ = state.round
    if result:
        yield from _other_hands_paid_on(round_, result)
    if result and result.withheld_by_cap:
        yield Remarked.CAPPED()
    if result and (result.needs_amounts or seat in unkeyed_large_wins(round_)):
        yield Remarked.KEY_AMOUNTS()
    if seat in round_.awards.claims and rests_on_keyed_card(round_, seat):
        yield Remarked.KEYED_CARD()
    if seat in round_.awards.guaranteed and seat not in round_.awards.prices:
        yield Remarked.AT_LEAST()


def _other_hands_paid_on(round_: Round, result: SeatResult) -> Iterator[Phrase]:
    """Names the hand that a side wager has won on, where that is not the hand that the seat shows."""
    for name, wager in round_.rules.side.items():
        has_won = name in result.wagers and result.wagers[name].outcome is Outcome.WIN
        if has_won and wager.cards != "hole":
            dealt = dealt_round(round_)
            seat = next(each for each in dealt.seats if each.seat == result.seat)
            hand = holding_of(dealt, seat).category_on(wager.cards)
            if hand and hand is not result.hand:
                yield Remarked.PAID_ON(wager=name, hand=hand)
