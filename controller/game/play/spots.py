"""Chips as sensed, and chips as keyed."""

from collections.abc import Iterator
from dataclasses import replace

from controller.game import events
from controller.game.events import Stamp
from controller.game.play import felt
from controller.game.play.streets import box_at
from controller.game.refusal import Refused, require_supervisor
from controller.game.round import Round
from controller.game.round.phases import BETWEEN_ROUNDS, Phase
from controller.game.state import Alert, State
from controller.game.terms import Choice, Spot, Wager
from controller.game.wording import Alerted, Noted, Phrase, Refusal


def sensed(state: State, event: events.Sensed, _: Stamp) -> Phrase | None:
    round_ = state.round
    sensors = state.sensors
    chips = sensors.chips.union(event.covered).difference(event.empty)
    added = chips - sensors.chips
    lifted = sensors.chips - chips
    round_.chips.known_to_differ -= added | lifted
    sensors.chips = chips
    sensors.lost -= {*event.covered, *event.empty}
    _follow_play_chips(state, added, event.empty)
    return _mend_bets_at_the_first_card(state, added, lifted)


def _follow_play_chips(state: State, added: set[Spot], empty: tuple[Spot, ...]) -> None:
    round_ = state.round
    for seat in round_.undecided_seats:
        if (spot := Spot(seat, Wager.PLAY)) in empty:
            round_.decisions.other_play_streets.pop(seat, None)
        elif spot in added and round_.deal.waiting:
            round_.decisions.played_in_a_hold.add(seat)


def _mend_bets_at_the_first_card(state: State, added: set[Spot], lifted: set[Spot]) -> Phrase | None:
    """Lets a bet that could not be locked gain its other half, or lose a stray chip. Neither brings a new box."""
    round_ = state.round
    main = (Wager.ANTE, Wager.BLIND)
    if round_.phase is not Phase.BETTING or (stood := round_.chips.at_first_card) is None:
        return None
    faulty = felt.betting_faults(state)
    halves = {spot for spot in added if spot.wager in main and any(Spot(spot.seat, each) in stood for each in main)}
    strays = {spot for spot in lifted & stood if spot.wager not in main}
    if not (mended := {spot for spot in (halves - stood) | strays if spot.seat in faulty}):
        return None
    round_.chips.at_first_card = stood ^ mended
    return Noted.BET_MENDED(seats=sorted({spot.seat for spot in mended}))


def chip_moved(state: State, event: events.ChipMoved, _: Stamp) -> Phrase:
    if event.spot not in felt.disturbed(state):
        raise Refused(Refusal.SPOT_MATCHES())
    state.round.chips.known_to_differ.add(event.spot)
    is_added = event.spot in felt.chips(state)
    (state.round.chips.late if is_added else state.round.chips.lifted).add(event.spot)
    note = (Noted.CHIP_ADDED if is_added else Noted.CHIP_LIFTED)(seat=event.spot.seat, wager=event.spot.wager)
    state.raise_alert(Alert(kind="chip", text=Alerted.LATE_CHIP(note=note)))
    return note


def follow_moved_chips(state: State) -> Iterator[Phrase]:
    """Says what became of each late or lifted chip, unless it has since been made the wager or its box has folded."""
    round_ = state.round
    for spot in sorted(round_.chips.late | round_.chips.lifted):
        was_added = spot in round_.chips.late
        has_folded = spot.seat in round_.boxes and round_.boxes[spot.seat].choice is Choice.FOLD
        is_moot = (spot.wager in round_.wagers_of(spot.seat)) == was_added or (has_folded and not was_added)
        fate = None if is_moot else _fate_of(state, spot, was_added)
        if fate:
            yield fate(seat=spot.seat, wager=spot.wager)
        if is_moot or fate:
            (round_.chips.late if was_added else round_.chips.lifted).discard(spot)


def _fate_of(state: State, spot: Spot, was_added: bool) -> Noted | None:
    """What became of a moved chip, by its sensor alone. None while that may still change."""
    round_ = state.round
    sensors = state.sensors
    if spot in sensors.lost | sensors.out_of_service:
        return Noted.CHIP_UNSEEN if round_.is_over else None
    is_on = spot in sensors.chips
    is_showdown = round_.phase is Phase.SHOWDOWN
    if not was_added:
        if is_on:
            return Noted.CHIP_PUT_BACK
        return Noted.CHIP_STAYED_OFF if round_.is_over or is_showdown else None
    if not is_on:
        return Noted.CHIP_OFF_AT_SHOWDOWN if is_showdown else Noted.CHIP_CAME_OFF
    return Noted.CHIP_STAYED if round_.is_over else None


def _check_spot(state: State, seat: int, wager: str | None) -> None:
    if wager and wager not in state.round.rules.wagers:
        raise Refused(Refusal.NOT_ON_THIS_FELT(wager=wager))
    if seat > state.round.setup.seats:
        raise Refused(Refusal.NO_SUCH_SEAT(seat=seat))


def set_spot(state: State, event: events.SetSpot, stamp: Stamp) -> Phrase:
    _check_spot(state, event.seat, event.wager)
    round_ = state.round
    spot = Spot(event.seat, event.wager)
    latched = event.seat in round_.jackpot_seats
    may_be_added = round_.is_amended or state.takes_jackpot_wagers
    if spot.wager == Wager.JACKPOT and event.chip and not (latched or may_be_added):
        raise Refused(Refusal.NO_JACKPOT_NOW())
    round_.chips.keyed_on.discard(spot)
    round_.chips.keyed_off.discard(spot)
    if event.chip is not None:
        (round_.chips.keyed_on if event.chip else round_.chips.keyed_off).add(spot)
    if round_.phase in BETWEEN_ROUNDS:
        _set_before_the_deal(state, spot, event.chip, stamp)
    else:
        _set_after_the_lock(state, spot, event.chip, stamp)
    setting = {True: Noted.SPOT_SET_ON, False: Noted.SPOT_SET_OFF, None: Noted.SPOT_HANDED_BACK}[event.chip]
    return setting(seat=spot.seat, wager=spot.wager)


def _set_before_the_deal(state: State, spot: Spot, chip: bool | None, stamp: Stamp) -> None:
    round_ = state.round
    if spot.wager == Wager.JACKPOT and chip is False and spot.seat in round_.jackpot_seats:
        require_supervisor(stamp)
        round_.jackpot_seats.remove(spot.seat)
    if round_.chips.at_first_card is not None:
        require_supervisor(stamp)
        round_.chips.at_first_card = round_.chips.at_first_card - {spot} | felt.chips(state) & {spot}


def _set_after_the_lock(state: State, spot: Spot, chip: bool | None, stamp: Stamp) -> None:
    round_ = state.round
    box = box_at(round_, spot.seat)
    if spot.wager == Wager.PLAY:
        if not box.undecided:
            raise Refused(Refusal.ALREADY_DECIDED(seat=spot.seat))
        return
    if spot.wager in (Wager.ANTE, Wager.BLIND) and chip is False:
        raise Refused(Refusal.NEEDS_ANTE_AND_BLIND())
    require_supervisor(stamp)
    if chip is not None:
        placed = {*box.side, spot.wager} if chip else set(box.side) - {spot.wager}
        round_.boxes[box.seat] = replace(box, side=tuple(name for name in round_.rules.side_names if name in placed))
        _plan_again(round_)
    if spot.wager == Wager.JACKPOT and chip is not None:
        if chip:
            round_.jackpot_seats.add(spot.seat)
        else:
            round_.jackpot_seats.discard(spot.seat)
        if not (round_.awards.meters_at_lock or round_.is_amended):
            round_.awards.note_meters(stamp.meters)


def _plan_again(round_: Round) -> None:
    """A corrected wager may call for extra cards, or no longer need them. What is out stays where it is.

    At showdown nothing more is drawn, so any that are new are unread, for a supervisor to key.
    """
    deal = round_.deal
    has_begun_the_extra = any(place.owner == "extra" for place in deal.cards)
    if not has_begun_the_extra:
        deal.plan = list(dict.fromkeys([*deal.cards, *round_.planned]))
    if round_.phase is Phase.SHOWDOWN:
        deal.cards |= dict.fromkeys(deal.undealt)


def set_service(state: State, event: events.SetService, _: Stamp) -> Phrase:
    _check_spot(state, event.seat, event.wager)
    spots = {Spot(event.seat, event.wager)} if event.wager else set(felt.spots_of(state, event.seat))
    out = state.sensors.out_of_service
    state.sensors.out_of_service = out - spots if event.in_service else out | spots
    if not event.wager:
        return (Noted.SEAT_IN_SERVICE if event.in_service else Noted.SEAT_OUT_OF_SERVICE)(seat=event.seat)
    change = Noted.SPOT_IN_SERVICE if event.in_service else Noted.SPOT_OUT_OF_SERVICE
    return change(seat=event.seat, wager=event.wager)
