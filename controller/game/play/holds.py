"""Why a round is held. A hold is never stored: it is read off the state, so it cannot go stale."""

from enum import StrEnum

from controller.game.results.outcome import doubtful_places, seat_results
from controller.game.results.signatures import unkeyed_large_wins, unverified, unverified_wins
from controller.game.round import Round
from controller.game.round.deal import GAP
from controller.game.round.phases import Phase


class Hold(StrEnum):
    """The reasons for a hold. The values are the codes on the display and in the dealer's guide."""

    EARLY_CARD = "H1"
    COUNT = "H2"
    DUPLICATE = "H3"
    EXTRA_CARD = "H4"
    EXPOSED = "H5"
    MISDEAL = "H6"
    BAD_DECK = "H7"
    UNDECIDED = "H8"
    UNREAD = "H9"
    AMOUNTS = "H10"
    AWARD = "H11"
    JOURNAL = "H12"
    UNCLEAR_CHIPS = "H13"


def hold_on(round_: Round) -> Hold | None:
    if round_.incidents:
        return Hold[round_.incidents[0].kind.upper()]
    if round_.deal.waiting:
        return blocks_next_read(round_)
    if round_.decisions.asking_to_fold:
        return Hold.UNDECIDED
    return _showdown_hold(round_) if round_.phase is Phase.SHOWDOWN else None


def blocks_next_read(round_: Round) -> Hold | None:
    """What keeps the oldest waiting read from taking its place on the felt."""
    read = round_.deal.waiting[0]
    if round_.phase is Phase.BETTING:
        return Hold.EARLY_CARD
    if read == GAP:
        return Hold.COUNT if round_.deal.undealt else None
    if read and read in round_.deal.taken_from_the_deck:
        return Hold.DUPLICATE
    if not round_.deal.undealt:
        return Hold.EXTRA_CARD
    return Hold.UNCLEAR_CHIPS if round_.decisions.unclear_at_a_draw else None


def _showdown_hold(round_: Round) -> Hold | None:
    if not round_.deal.by_eye and doubtful_places(round_):
        return Hold.UNREAD
    if unkeyed_large_wins(round_):
        return Hold.AMOUNTS
    if unverified(round_) or unverified_wins(round_):
        return Hold.AWARD
    return Hold.AMOUNTS if any(seat.needs_amounts for seat in seat_results(round_)) else None
