"""Reading the betting spots: what the chips mean, and where they differ from what is locked."""

from collections.abc import Iterator
from functools import cache

from controller.game.round import Round
from controller.game.round.phases import BETWEEN_ROUNDS, FACE_DOWN, STREETS
from controller.game.state import State
from controller.game.terms import Choice, Spot, Wager
from controller.game.wording import Phrase, SeatFault


@cache
def _spots(seat: int, wagers: tuple[str, ...]) -> tuple[Spot, ...]:
    return tuple(Spot(seat, wager) for wager in wagers)


def spots_of(state: State, seat: int) -> tuple[Spot, ...]:
    return _spots(seat, state.round.rules.wagers)


def chips(state: State) -> set[Spot]:
    """Every spot that `has_chip`."""
    return (
        state.sensors.chips - state.sensors.out_of_service | state.round.chips.keyed_on
    ) - state.round.chips.keyed_off


def has_chip(state: State, spot: Spot) -> bool:
    """Whether a spot is covered.

    A key outranks a sensor, a lost sensor keeps its last word, and one out of service has none.
    """
    sensors = state.sensors
    round_ = state.round
    is_sensed = spot in sensors.chips and spot not in sensors.out_of_service
    return (is_sensed or spot in round_.chips.keyed_on) and spot not in round_.chips.keyed_off


def unwatched(state: State) -> set[Spot]:
    return (
        (state.sensors.lost | state.sensors.out_of_service) - state.round.chips.keyed_on - state.round.chips.keyed_off
    )


def offered(state: State) -> set[Spot]:
    """The chips that a lock goes by: as they lie, or as they lay when a card came before it."""
    at_first_card = state.round.chips.at_first_card
    return chips(state) if at_first_card is None else at_first_card


def bets(state: State) -> dict[int, set[str]]:
    """What would be locked now, seat by seat."""
    round_ = state.round
    takes_jackpot = state.takes_jackpot_wagers
    wagers = state.round.rules.wagers
    placed: dict[int, set[str]] = {seat: {Wager.JACKPOT} for seat in round_.jackpot_seats}
    for seat, wager in offered(state):
        if wager in wagers and (takes_jackpot or wager != Wager.JACKPOT):
            placed.setdefault(seat, set()).add(wager)
    return {seat: placed[seat] for seat in sorted(placed) if seat <= round_.setup.seats}


def betting_faults(state: State) -> dict[int, Phrase]:
    """Why each seat's chips cannot be locked as they lie."""
    placed = bets(state)
    faults = dict(_player_faults(state, placed))
    faults |= {seat: fault for seat, wagers in placed.items() if (fault := _seat_fault(state, seat, wagers))}
    return dict(sorted(faults.items()))


def _seat_fault(state: State, seat: int, wagers: set[str]) -> Phrase | None:
    if any(has_chip(state, spot) for spot in unwatched(state).intersection(spots_of(state, seat))):
        return SeatFault.SENSOR_OFFLINE()
    if Wager.ANTE in wagers and Wager.BLIND not in wagers:
        return SeatFault.NO_BLIND()
    if Wager.ANTE not in wagers:
        return SeatFault.NO_ANTE(wager=next(wager for wager in state.round.rules.wagers if wager in wagers))
    if Wager.PLAY in wagers and not state.round.rules.has_unseen_boxes:
        return SeatFault.EARLY_PLAY()
    return None


def _player_faults(state: State, placed: dict[int, set[str]]) -> Iterator[tuple[int, Phrase]]:
    most = state.round.rules.boxes_per_player
    for tied in state.players:
        seats = [seat for seat in tied if seat in placed]
        seen = [seat for seat in seats if Wager.PLAY not in placed[seat]]
        if len(seats) > most:
            yield seats[-1], SeatFault.TOO_MANY_BOXES(most=most)
        elif len(seen) > 1:
            yield seen[-1], SeatFault.SECOND_SEEN_BOX()
        elif seats and not seen:
            yield seats[0], SeatFault.NO_SEEN_BOX()


def _lifted(state: State, seat: int) -> bool:
    main = spots_of(state, seat)[:2]
    out = state.sensors.out_of_service
    return not any(has_chip(state, spot) or (spot in out and spot in unwatched(state)) for spot in main)


def sensed_choice(state: State, seat: int) -> Choice:
    if has_chip(state, Spot(seat, Wager.PLAY)):
        return Choice.PLAY
    if _lifted(state, seat) and state.round.rules.may_fold(state.round.street):
        return Choice.FOLD
    return Choice.CHECK


def has_folded_too_early(state: State, seat: int) -> bool:
    """Whether a box has lifted its Ante and Blind on a street where the rules allow no fold."""
    round_ = state.round
    if round_.phase not in STREETS or round_.rules.may_fold(round_.street):
        return False
    return seat in round_.undecided_seats and choice_now(state, seat) is Choice.CHECK and _lifted(state, seat)


def choice_now(state: State, seat: int) -> Choice:
    """A box's decision: the one it made, or the one it would make if the street closed now."""
    if not (box := state.round.boxes[seat]).undecided or state.round.is_over:
        return box.choice
    sensed = sensed_choice(state, seat)
    keyed = state.round.decisions.keyed.get(seat)
    # A player who acts after the dealer keyed their box has the last word, for as long as their chips say so.
    return keyed.choice if keyed and sensed in (keyed.overruled, Choice.CHECK) else sensed


def unclear_seats(state: State) -> list[int]:
    """Boxes whose chips say Play and fold at once."""
    return [
        seat
        for seat in state.round.undecided_seats
        if seat not in state.round.decisions.keyed
        and sensed_choice(state, seat) is Choice.PLAY
        and _lifted(state, seat)
    ]


def wagers_now(state: State, seat: int) -> set[str]:
    """A seat's wagers, the provisional ones included."""
    if state.round.phase in BETWEEN_ROUNDS:
        return bets(state).get(seat, set())
    playing = seat in state.round.boxes and choice_now(state, seat) is Choice.PLAY
    return state.round.wagers_of(seat) | ({Wager.PLAY} if playing else set())


def disturbed(state: State) -> set[Spot]:
    """Spots of live boxes whose chips differ from the locked wager, and that nobody has been told about."""
    round_ = state.round
    if round_.phase not in FACE_DOWN:
        return set()
    locked = {Spot(seat, wager) for seat in round_.boxes for wager in round_.wagers_of(seat)}
    differing = (chips(state) ^ locked) - unwatched(state) - round_.chips.known_to_differ
    closed = {spot for spot in differing if spot.seat in round_.boxes and _has_closed(round_, spot)}
    return {spot for spot in closed if choice_now(state, spot.seat) is not Choice.FOLD}


def _has_closed(round_: Round, spot: Spot) -> bool:
    if spot.wager == Wager.JACKPOT:
        return round_.rules.jackpot.offered and spot.seat not in round_.jackpot_seats
    return spot.wager in round_.rules.wagers and not (spot.wager == Wager.PLAY and round_.boxes[spot.seat].undecided)
