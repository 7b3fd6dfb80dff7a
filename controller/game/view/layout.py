"""The felt as the dealer sees it."""

from collections.abc import Iterator

from controller.game import felt
from controller.game.cards import UNREAD
from controller.game.deal import Owner
from controller.game.outcome import rests_on_keyed_card, seat_results, worth
from controller.game.settlement import outside_limits
from controller.game.shapes import SeatResult
from controller.game.state import FACE_DOWN, Phase, Round, Stakes, State
from controller.game.terms import Choice, Spot, Street, Wager
from controller.game.view.shape import BACK, NOT_DEALT, Felt, HandView, SeatView, SpotView


def draw_felt(state: State, showing: set[tuple[Owner, int]]) -> Felt:
    round_ = state.round
    faults = felt.betting_faults(state) if round_.phase is Phase.BETTING else {}
    return Felt(
        number=round_.number,
        version=round_.version,
        seats=[_seat(state, seat, showing, faults.get(seat)) for seat in range(1, round_.setup.seats + 1)],
        board=_hand(round_, "board", 5, showing),
        dealer=_hand(round_, "dealer", 2, showing),
        dealer_result=round_.result.dealer if round_.result else None,
        void=round_.void_reason,
    )


def _hand(round_: Round, owner: Owner, size: int, showing: set[tuple[Owner, int]]) -> HandView:
    cards = [NOT_DEALT] * size
    for place, card in zip(round_.plan, round_.cards, strict=False):
        if place.owner == owner:
            cards[place.position] = (card or UNREAD) if (owner, place.position) in showing else BACK
    coming = [place.position for place in round_.owed[:1] if place.owner == owner and not round_.is_over]
    return HandView(cards=cards, next_card=coming[0] if coming else None)


def _seat(state: State, seat: int, showing: set[tuple[Owner, int]], fault: str | None) -> SeatView:
    round_ = state.round
    box = round_.boxes.get(seat)
    result = next((each for each in seat_results(round_) if each.seat == seat), None)
    wagers = felt.wagers_now(state, seat)
    street = box.street if box and box.street else round_.street
    chips, claim = felt.chips(state), round_.awards.get(seat)
    players = round_.players if round_.boxes else state.players
    return SeatView(
        seat=seat,
        hand=_hand(round_, seat, 2, showing) if box else None,
        spots={spot.wager: _spot(state, spot, spot in chips, spot.wager in wagers) for spot in felt.spots_of(seat)},
        choice=felt.choice_now(state, seat) if box else None,
        street=street if wagers else None,
        provisional=bool(box and box.undecided),
        multiples=street.multiples,
        stakes=round_.stakes.get(seat, Stakes()),
        player=next((tied for tied in players if seat in tied), ()),
        remarks=list(_remarks(state, seat, wagers, result)),
        fault=fault,
        result=result,
        paid_before=round_.paid_out.get(seat),
        award=claim.award if claim else None,
        award_amount=worth(round_, seat) if claim else None,
    )


def _spot(state: State, spot: Spot, chip: bool, wagered: bool) -> SpotView:
    keyed = spot in state.round.keyed_on | state.round.keyed_off
    out, lost = spot in state.sensors.out_of_service, spot in state.sensors.lost
    return SpotView(
        chip=chip,
        wagered=wagered,
        sensor="keyed" if keyed else "out_of_service" if out else "lost" if lost else "working",
    )


def _remarks(state: State, seat: int, wagers: set[Wager], result: SeatResult | None) -> Iterator[str]:
    round_ = state.round
    box, stakes = round_.boxes.get(seat), round_.stakes.get(seat, Stakes())
    folding = box and round_.phase in FACE_DOWN and felt.choice_now(state, seat) is Choice.FOLD
    if folding and wagers & {Wager.TRIPS, Wager.JACKPOT}:
        yield "Tuck the cards"
    played_early = box.street is Street.BEFORE_DEAL if box else Wager.PLAY in wagers
    if played_early and round_.rules.has_unseen_boxes and not result:
        yield "Unseen"
    if outside_limits(round_.rules, {Wager.ANTE: stakes.ante, Wager.TRIPS: stakes.trips}):
        yield "Outside the limits"
    if result and result.withheld_by_cap:
        yield "Capped"
    if result and result.needs_amounts:
        yield "Key the amounts"
    if seat in round_.awards and rests_on_keyed_card(round_, seat):
        yield "Award rests on a keyed card"
    if seat in round_.guaranteed and seat not in round_.prices:
        yield "At least: the link is down"
