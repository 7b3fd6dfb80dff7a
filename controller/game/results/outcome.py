"""A live round as a written one, and how much of it can be settled."""

from controller.game.round import Round
from controller.game.round.awards import Claim
from controller.game.round.deal import Place
from controller.game.round.phases import Phase
from controller.game.rules.legality import cards_matter
from controller.game.rules.progressive import ENVY, pool_parts
from controller.game.settlement import award_gain, envied, handed_over, jackpot_row, settle
from controller.game.shapes import DealtRound, DealtSeat, Result, SeatResult
from controller.game.terms import Choice, Owner, Wager


def dealt_round(round_: Round) -> DealtRound:
    return DealtRound(
        board=round_.deal.cards_of("board"),
        dealer=round_.deal.cards_of("dealer"),
        seats=[_dealt_seat(round_, seat) for seat in round_.boxes],
        extra=round_.deal.cards_of("extra") or None,
    )


def _dealt_seat(round_: Round, seat: int) -> DealtSeat:
    placed = round_.wagers_of(seat)
    street = round_.street_of(seat)
    keyed = round_.known_stakes(seat, is_playing=Wager.PLAY in placed)
    stakes = {
        str(wager): keyed.get(wager) if wager in placed else 0
        for wager in (Wager.ANTE, Wager.PLAY, *round_.rules.side_names)
    }
    jackpot = round_.rules.jackpot.stake if Wager.JACKPOT in placed else 0
    return DealtSeat.model_validate(
        {"seat": seat, "cards": round_.deal.cards_of(seat), "jackpot": jackpot, "street": street, **stakes}
    )


def turned_at_showdown(round_: Round) -> set[Owner]:
    """Whose cards are turned over: not the burns, nor any that no live wager is judged with."""
    live = [
        seat
        for seat, box in round_.boxes.items()
        if cards_matter(round_.rules, box.choice is not Choice.PLAY, round_.wagers_of(seat))
    ]
    return {"board", "dealer", *(owner for seat in live for owner in round_.hands_judged_with(seat))}


def unread_places(round_: Round) -> list[Place]:
    turned = turned_at_showdown(round_)
    return [place for place, card in round_.deal.cards.items() if not card and place.owner in turned]


def unconfirmed_places(round_: Round) -> list[Place]:
    """The turned cards that a supervisor has still to check against the felt, after a fault in reading."""
    deal = round_.deal
    turned = turned_at_showdown(round_) if deal.had_a_fault else set()
    return [place for place in deal.cards if place.owner in turned and place not in deal.confirmed]


def doubtful_places(round_: Round) -> list[Place]:
    """The turned cards on which no result may rest yet."""
    return list(dict.fromkeys([*unread_places(round_), *unconfirmed_places(round_)]))


def result_so_far(round_: Round) -> Result | None:
    """The result of every box whose cards are known, once the board and the dealer's are."""
    unread = {place.owner for place in doubtful_places(round_)}
    dealt = dealt_round(round_)
    seats = [seat for seat in dealt.seats if not unread & round_.hands_judged_with(seat.seat)]
    if not seats:
        return None
    return as_claimed(round_, settle(round_.rules, dealt.model_copy(update={"seats": seats})))


def as_claimed(round_: Round, result: Result) -> Result:
    """The result, with no `handed_over` for a box whose claim stands at another amount."""

    def of_a_seat(seat: SeatResult) -> SeatResult:
        claim = round_.awards.claims.get(seat.seat)
        if claim and seat.handed_over is not None and claim.handed_over != seat.handed_over + seat.envy:
            return seat.model_copy(update={"handed_over": None})
        return seat

    return result.model_copy(update={"seats": list(map(of_a_seat, result.seats))})


def seat_results(round_: Round) -> list[SeatResult]:
    return round_.result.seats if round_.result else []


def awards_so_far(round_: Round) -> dict[int, Claim]:
    """The claim of every box whose cards are known, once the board is."""
    dealt = dealt_round(round_)
    rules = round_.rules
    # Settling by eye must not lose a claim. It then stands on the cards as read, for a supervisor to check.
    in_doubt = set() if round_.deal.by_eye else {place.owner for place in unconfirmed_places(round_)}
    if len(board := list(filter(None, dealt.board))) < 5 or "board" in in_doubt:
        return {}
    known = [seat for seat in dealt.seats if seat.seat not in in_doubt]
    winners = {seat.seat: row for seat in known if (row := jackpot_row(rules, seat, board))}
    parts = pool_parts(winners)
    claims = {}
    for seat in dealt.seats:
        row = winners.get(seat.seat)
        envy = envied(rules, seat, winners)
        if row and row.pool:
            claims[seat.seat] = Claim(award=row.award, amount=None, handed_over=None, part=parts[seat.seat], envy=envy)
        elif row or envy:
            gain = award_gain(rules, seat, row) if row else 0
            with_its_stake = handed_over(seat, gain) if row else None
            total = (with_its_stake or 0) + sum(envy.values())
            claims[seat.seat] = Claim(award=row.award if row else ENVY, amount=gain, handed_over=total, envy=envy)
    return claims


def board_showing(round_: Round) -> int:
    """How many board cards a house that shows them has on the display.

    A street that was opened by a draw stays hidden: those cards may be the tail of a hand that was dealt to an empty
    seat, and then they are the dealer's.
    """
    if not round_.setup.procedures.show_board or round_.deal.by_eye:
        return 0
    opened = {Phase.FLOP: [Phase.FLOP], Phase.RIVER: [Phase.FLOP, Phase.RIVER]}.get(round_.phase, [])
    dealt = opened[:-1] if round_.owed else opened
    return max(
        (3 if phase is Phase.FLOP else 5 for phase in dealt if phase not in round_.decisions.opened_by_draw), default=0
    )


def rests_on_keyed_card(round_: Round, seat: int) -> bool:
    return any(place.owner in (seat, "board") for place in round_.deal.keyed)
