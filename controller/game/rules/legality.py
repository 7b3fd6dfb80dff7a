"""Whether a written round could have been dealt under a set of rules."""

from collections.abc import Iterable
from difflib import get_close_matches

from controller.game.cards import repeated
from controller.game.rules import Rules
from controller.game.shapes import DealtRound, DealtSeat
from controller.game.terms import Street, Wager
from controller.problem import Problem


class IllegalRound(Problem):
    pass


def check_round(rules: Rules, dealt: DealtRound) -> None:
    hole_cards = [card for seat in dealt.seats for card in seat.cards]
    if twice := repeated([*dealt.board, *dealt.dealer, *(dealt.extra or ()), *hole_cards]):
        raise IllegalRound(f"{twice} is dealt twice. A deck has one of each card.")
    if None in (*dealt.board, *dealt.dealer):
        raise IllegalRound("The board or the dealer has an unread card. Give every card.")
    numbers = [seat.seat for seat in dealt.seats]
    for seat in dealt.seats:
        fault = "it is listed twice" if numbers.count(seat.seat) > 1 else _seat_fault(rules, seat)
        if fault:
            raise IllegalRound(f"Seat {seat.seat}: {fault}{'' if fault.endswith('?') else '.'}")
    if fault := _extra_fault(rules, dealt):
        raise IllegalRound(fault)


def uses_extra_cards(rules: Rules, folded: bool, wagers: Iterable[str]) -> bool:
    return bool(rules.extra_cards_for(wager for wager in wagers if not folded or rules.survives_fold(wager)))


def _extra_fault(rules: Rules, dealt: DealtRound) -> str | None:
    count = rules.extra_cards_for(rules.side)
    if dealt.extra and len(dealt.extra) != count:
        return f"The {rules.name} rules have {count or 'no'} extra cards, and this round has {len(dealt.extra)}."
    are_needed = any(uses_extra_cards(rules, seat.folded, seat.stakes) for seat in dealt.seats)
    if are_needed and (not dealt.extra or None in dealt.extra):
        return f"A wager is judged with the {count} extra cards. Give every one of them, as extra."
    return None


def cards_matter(rules: Rules, folded: bool, wagers: Iterable[str]) -> bool:
    """Whether a box's cards decide anything. A folded box with no live side wager is mucked unseen."""
    return not folded or any(map(rules.survives_fold, wagers))


def play_fault(rules: Rules, ante: int, play: int, street: Street | None) -> str | None:
    multiples = rules.multiples(street)
    if play in (ante * multiple for multiple in multiples):
        return None
    when = f" {street.spoken}" if street else ""
    return f"Play{when} must be {' or '.join(f'{multiple}x' for multiple in multiples)} the Ante"


def _seat_fault(rules: Rules, seat: DealtSeat) -> str | None:
    if unknown := seat.side.keys() - rules.side_names:
        known = (*rules.side_names, Wager.JACKPOT)
        remedy = "".join(f". Did you mean {name}?" for name in get_close_matches(min(unknown), known, n=1))
        return f"{min(unknown)} is an unknown key, and no wager of the {rules.name} rules{remedy}"
    if None in seat.cards and cards_matter(rules, seat.folded, seat.stakes):
        return "it has an unread card and a wager in action"
    if seat.jackpot != 0 and not rules.jackpot.offered:
        return f"the {rules.name} rules have no jackpot wager"
    if seat.jackpot not in (0, None, rules.jackpot.stake):
        return f"the jackpot stake is fixed at {rules.jackpot.stake} minor units, not {seat.jackpot}"
    if seat.street is Street.BEFORE_DEAL and not rules.has_unseen_boxes:
        return f"the {rules.name} rules have no unseen boxes, so nothing is played before the deal"
    if seat.folded and seat.street and not rules.may_fold(seat.street):
        return f"the {rules.name} rules allow no fold {seat.street.spoken}"
    return play_fault(rules, seat.ante, seat.play, seat.street) if seat.ante and seat.play else None
