"""A live round as a written one, and how much of it can be settled."""

from controller.game.deal import Owner, Place
from controller.game.legality import cards_matter
from controller.game.settlement import handed_over, jackpot_win, settle
from controller.game.shapes import DealtRound, DealtSeat, Result, SeatResult
from controller.game.state import Claim, Phase, Round, Stakes
from controller.game.terms import Choice


def dealt_round(round_: Round) -> DealtRound:
    return DealtRound(
        board=round_.cards_of("board"),
        dealer=round_.cards_of("dealer"),
        seats=[_dealt_seat(round_, seat) for seat in round_.boxes],
    )


def _dealt_seat(round_: Round, seat: int) -> DealtSeat:
    box, stakes = round_.boxes[seat], round_.stakes.get(seat, Stakes())
    return DealtSeat(
        seat=seat,
        cards=round_.cards_of(seat),
        ante=stakes.ante,
        play=stakes.play if box.choice is Choice.PLAY else 0,
        trips=stakes.trips if box.has_trips else 0,
        jackpot=round_.rules.jackpot.stake if seat in round_.jackpot_seats else 0,
        street=box.street,
    )


def turned_at_showdown(round_: Round) -> list[Owner]:
    """Whose cards are turned over: not the burns, nor a folded box with no live side wager."""
    live = [
        seat
        for seat, box in round_.boxes.items()
        if cards_matter(round_.rules, box.choice is not Choice.PLAY, round_.wagers_of(seat))
    ]
    return ["board", "dealer", *live]


def unread_places(round_: Round) -> list[Place]:
    turned = turned_at_showdown(round_)
    return [place for place, card in zip(round_.plan, round_.cards, strict=False) if not card and place.owner in turned]


def result_so_far(round_: Round) -> Result | None:
    """The result of every box whose cards are known, once the board and the dealer's are."""
    unread = {place.owner for place in unread_places(round_)}
    dealt = dealt_round(round_)
    seats = [seat for seat in dealt.seats if seat.seat not in unread]
    if unread & {"board", "dealer"} or not seats:
        return None
    result = settle(round_.rules, dealt.model_copy(update={"seats": seats}))
    return result.model_copy(update={"seats": [_as_claimed(round_, seat) for seat in result.seats]})


def _as_claimed(round_: Round, result: SeatResult) -> SeatResult:
    claim = round_.awards.get(result.seat)
    return result.model_copy(update={"handed_over": claim.handed_over}) if claim else result


def seat_results(round_: Round) -> list[SeatResult]:
    return round_.result.seats if round_.result else []


def awards_so_far(round_: Round) -> dict[int, Claim]:
    dealt = dealt_round(round_)
    board = list(filter(None, dealt.board))
    return {
        seat.seat: Claim(award=win[0], amount=win[1], handed_over=handed_over(seat, win[1]))
        for seat in dealt.seats
        if len(board) == 5 and (win := jackpot_win(round_.rules, seat, board))
    }


def worth(round_: Round, seat: int) -> int | None:
    """What to hand over for an award. None for a pool whose price is on its way."""
    claim = round_.awards[seat]
    if claim.amount is not None:
        return claim.handed_over or claim.amount
    if seat in round_.signed_amounts:
        return round_.signed_amounts[seat]
    if seat in round_.guaranteed:
        return max(round_.meters_at_lock.get(claim.award, 0), round_.prices.get(seat, 0))
    return round_.prices.get(seat)


def is_signed(round_: Round, seat: int) -> bool:
    procedures, fixed = round_.setup.procedures, round_.awards[seat].amount
    is_large = fixed is None or fixed >= procedures.verify_awards_from
    needed = 2 if (worth(round_, seat) or 0) > procedures.second_signature_above else int(is_large)
    return len(round_.signers.get(seat, ())) >= needed


def unverified(round_: Round) -> dict[int, Claim]:
    return {seat: claim for seat, claim in round_.awards.items() if not is_signed(round_, seat)}


def board_showing(round_: Round) -> int:
    """How many board cards a house that shows them has on the display.

    A street that was opened by a draw stays hidden: those cards may be the tail of a hand that was dealt to an empty
    seat, and then they are the dealer's.
    """
    if not round_.setup.procedures.show_board or round_.by_eye:
        return 0
    opened = {Phase.FLOP: [Phase.FLOP], Phase.RIVER: [Phase.FLOP, Phase.RIVER]}.get(round_.phase, [])
    dealt = opened[:-1] if round_.owed else opened
    return max((3 if phase is Phase.FLOP else 5 for phase in dealt if phase not in round_.opened_by_draw), default=0)


def rests_on_keyed_card(round_: Round, seat: int) -> bool:
    return any(place.owner in (seat, "board") for place in round_.keyed_places)
