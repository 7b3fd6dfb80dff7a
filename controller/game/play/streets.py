"""Decisions, and closing and reopening the streets on which they are made."""

from controller.game import events
from controller.game.events import Stamp
from controller.game.play import betting, felt
from controller.game.refusal import Refused, require_supervisor
from controller.game.results.outcome import board_showing
from controller.game.round import Round
from controller.game.round.boxes import Box, KeyedChoice
from controller.game.round.deal import Count
from controller.game.round.phases import Phase
from controller.game.state import State
from controller.game.terms import Choice, Spot, Street, Wager
from controller.game.wording import Noted, Phrase, Refusal

_AFTER = {Phase.PREFLOP: Phase.FLOP, Phase.FLOP: Phase.RIVER, Phase.RIVER: Phase.SHOWDOWN}
_BEFORE = {Phase.FLOP: Phase.PREFLOP, Phase.RIVER: Phase.FLOP}


def box_at(round_: Round, seat: int) -> Box:
    if seat not in round_.boxes:
        raise Refused(Refusal.NO_HAND(seat=seat))
    return round_.boxes[seat]


def _key(state: State, seat: int, choice: Choice) -> None:
    state.round.decisions.keyed[seat] = KeyedChoice(choice=choice, overruled=felt.sensed_choice(state, seat))


def still_to_act(state: State) -> list[int]:
    return [seat for seat in state.round.boxes if felt.choice_now(state, seat) is Choice.CHECK]


def why_not_close(state: State) -> Phrase | None:
    if owed := state.round.owed:
        return Refusal.CARDS_OWED(count=len(owed), place=owed[0].name)
    if unclear := felt.unclear_seats(state):
        return Refusal.UNCLEAR_CHIPS(seats=unclear)
    return None


def press_next(state: State, _: Stamp) -> None:
    if reason := why_not_close(state):
        raise Refused(reason)
    if state.round.phase is Phase.RIVER and still_to_act(state):
        state.round.decisions.asking_to_fold = True
    else:
        close(state)


def close(state: State) -> None:
    round_ = state.round
    for seat in round_.undecided_seats:
        _note_an_unseen_street(state, seat)
        if (choice := felt.choice_now(state, seat)) is not Choice.CHECK:
            round_.boxes[seat] = round_.boxes[seat].deciding(choice, round_.street)
    keyed = {Spot(seat, Wager.PLAY) for seat in round_.decisions.keyed}
    round_.decisions.keyed = {}
    round_.decisions.asking_to_fold = False
    round_.deal.last_count = None
    round_.chips.known_to_differ |= felt.disturbed(state) & keyed
    round_.phase = _AFTER[round_.phase]
    if round_.phase is round_.decisions.stepped_back_from:
        round_.decisions.stepped_back_from = None
    if round_.phase is Phase.SHOWDOWN:
        state.deck.rounds_since_count += 1


def _note_an_unseen_street(state: State, seat: int) -> None:
    """Notes that a Play chip may already lie on a spot that nobody can see. The dealer's word settles it."""
    round_ = state.round
    spot = Spot(seat, Wager.PLAY)
    if seat in round_.decisions.keyed:
        round_.decisions.other_play_streets.pop(seat, None)
    elif spot in state.sensors.lost & felt.unwatched(state):
        round_.decisions.may_have_played(seat, round_.street)


def fold_undecided(state: State, _: events.FoldUndecided, stamp: Stamp) -> Phrase:
    for seat in (seats := still_to_act(state)):
        _key(state, seat, Choice.FOLD)
    press_next(state, stamp)
    return Noted.FOLDED_BY_KEY(seats=seats)


def keep_waiting(state: State, _: events.KeepWaiting, __: Stamp) -> None:
    state.round.decisions.asking_to_fold = False


def set_choice(state: State, event: events.SetChoice, _: Stamp) -> Phrase:
    round_ = state.round
    if not (box := box_at(round_, event.seat)).undecided:
        raise Refused(Refusal.ALREADY_DECIDED(seat=box.seat))
    if event.choice is Choice.FOLD and not round_.rules.may_fold(round_.street):
        raise Refused(Refusal.FOLD_ON_THE_RIVER())
    _key(state, box.seat, event.choice)
    return Noted.CHOICE_KEYED(seat=box.seat, choice=event.choice, street=round_.street)


def correct_choice(state: State, event: events.CorrectChoice, _: Stamp) -> Phrase:
    round_ = state.round
    box = box_at(round_, event.seat)
    round_.decisions.other_play_streets.pop(box.seat, None)
    if event.choice is Choice.CHECK:
        if round_.phase is Phase.SHOWDOWN:
            raise Refused(Refusal.UNDECIDED_AT_SHOWDOWN())
        round_.boxes[box.seat] = box.deciding(Choice.CHECK)
        return Noted.CHOICE_UNDONE(seat=box.seat)
    if event.street not in closed_streets(round_):
        raise Refused(Refusal.STREET_NOT_CLOSED())
    if event.choice is Choice.FOLD and not round_.rules.may_fold(event.street):
        raise Refused(Refusal.NO_FOLD(street=event.street))
    round_.boxes[box.seat] = box.deciding(event.choice, event.street)
    round_.decisions.keyed.pop(box.seat, None)
    round_.decisions.corrected_seats.add(box.seat)
    round_.chips.known_to_differ |= felt.disturbed(state) & set(felt.spots_of(state, box.seat))
    return Noted.CHOICE_CORRECTED(seat=box.seat, choice=event.choice, street=event.street)


def closed_streets(round_: Round) -> list[Street]:
    streets = list(Street)
    closed = streets if round_.phase is Phase.SHOWDOWN else streets[: streets.index(round_.street)]
    return closed if round_.rules.has_unseen_boxes else closed[1:]


def can_reopen(state: State) -> bool:
    round_ = state.round
    if round_.deal.waiting or round_.incidents:
        return False
    if _count_to_undo(round_):
        return True
    if round_.phase in _BEFORE:
        return board_showing(round_) < (3 if round_.phase is Phase.FLOP else 5)
    return not round_.deal.cards or (round_.deal.by_eye and not any(round_.deal.in_order))


def _count_to_undo(round_: Round) -> Count | None:
    """The dealer's last count, while it can be keyed again: until another card comes, or a street closes."""
    count = round_.deal.last_count
    return (
        count
        if count and len(round_.deal.cards) == count.out and not (round_.deal.by_eye or round_.deal.discarded)
        else None
    )


def reopen(state: State, _: events.Reopen, stamp: Stamp) -> Phrase:
    """Goes back one step. A second step, or a deal that no reader was watching, takes a supervisor."""
    round_ = state.round
    if count := _count_to_undo(round_):
        deal = round_.deal
        deal.cards = {place: deal.cards[place] for place in deal.plan[: count.placed]}
        deal.waiting = list(count.waiting)
        round_.phase = count.phase
        return Noted.COUNT_UNDONE()
    if round_.decisions.stepped_back_from or (round_.deal.cards and round_.phase not in _BEFORE):
        require_supervisor(stamp)
    if round_.phase not in _BEFORE:
        return betting.unlock(state)
    round_.decisions.stepped_back_from = round_.decisions.stepped_back_from or round_.phase
    round_.phase = _BEFORE[round_.phase]
    round_.decisions.keyed = {}
    round_.decisions.asking_to_fold = False
    stood = [box for box in round_.boxes.values() if box.undecided or box.street is round_.street]
    for box in stood:
        if not box.undecided and box.seat not in round_.decisions.corrected_seats:
            round_.boxes[box.seat] = box.deciding(Choice.CHECK)
            if felt.sensed_choice(state, box.seat) is not box.choice:
                _key(state, box.seat, box.choice)
    decisions = [Noted.SEATS_CHOICE(seat=box.seat, choice=box.choice) for box in stood] or [Noted.NONE()]
    return Noted.STREET_REOPENED(street=round_.street, items=decisions)
