"""A live round as a written one, and how much of it can be settled."""

from controller.game.deal import Owner, Place
from controller.game.legality import cards_matter
from controller.game.settlement import settle
from controller.game.shapes import DealtRound, DealtSeat, Result, SeatResult
from controller.game.state import Round, Stakes
from controller.game.terms import Choice, Wager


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
    return settle(round_.rules, dealt.model_copy(update={"seats": seats}))


def seat_results(round_: Round) -> list[SeatResult]:
    return round_.result.seats if round_.result else []


def is_large(round_: Round, result: SeatResult) -> bool:
    amount = result.net[Wager.JACKPOT]
    return bool(result.award) and (amount is None or amount >= round_.setup.procedures.verify_awards_from)


def unverified(round_: Round) -> list[SeatResult]:
    return [each for each in seat_results(round_) if is_large(round_, each) and each.seat not in round_.verified]


def rests_on_keyed_card(round_: Round, seat: int) -> bool:
    return any(place.owner in (seat, "board") for place in round_.keyed_places)
