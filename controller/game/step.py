"""The game's one entry: a state and an event give the next state, or a refusal."""

from collections.abc import Iterator
from dataclasses import dataclass

from controller.game import events
from controller.game.events import Entry, Mark, Stamp
from controller.game.moves import MOVES, Move, Who
from controller.game.play import amendments, awards, dealing, keyed_amounts, shift, showdown, spots, starts, streets
from controller.game.play.holds import Hold, hold_on
from controller.game.refusal import NotPermitted, Refused, require_supervisor
from controller.game.results.jackpot_changes import JackpotChange, change_of, changes, standing_of
from controller.game.round import Note, Round
from controller.game.round.phases import Phase
from controller.game.state import Alert, State
from controller.game.terms import Role
from controller.game.wording import Noted, Phrase, Refusal

# What a dealer may do alone while a closed round is being amended.
_HARMLESS_IN_AN_AMENDMENT = (
    events.Next,
    events.CallSupervisor,
    events.ClearAlerts,
    events.TakeTable,
    events.CancelAmendment,
)


@dataclass(frozen=True)
class Step:
    """All that one event led to."""

    state: State
    closed: Round | None
    jackpot: list[JackpotChange]
    mark: Mark
    alerts: list[Alert]
    cleared: list[Alert]
    """Those that a person dealt with at the table."""
    new_hold: Hold | None
    cancelled: tuple[int, Note] | None
    """The number of the round whose amendment this event cancelled, and the note of it."""


def step(before: State, entry: Entry) -> Step:
    """Applies one event to a copy of the state. Raises Refused."""
    event = entry.event
    stamp = entry.stamp
    move = MOVES[type(entry.event)]
    hold = hold_on(before.round)
    _check_dealer(before, move, stamp)
    if not move.is_legal(before, hold):
        raise Refused(Refusal.NOT_NOW(label=move.label))

    state = before.copy()
    remark = move.apply(state, event, stamp)
    # Asked last, so that nobody fetches a supervisor for a move that would then be refused.
    amending = before.set_aside and move.who is Who.DEALER and not isinstance(event, _HARMLESS_IN_AN_AMENDMENT)
    if move.who is Who.SUPERVISOR or amending:
        require_supervisor(stamp)
    _check_approver(state.round if state.set_aside else before.round, stamp)
    is_cancelled = bool(before.set_aside and not state.set_aside and remark and move.who is not Who.DEVICE)
    if not is_cancelled:
        _record(state, stamp, remark or (Noted.MOVE(label=move.label) if amending else None))
    _follow_through(state, resettle=before.round.phase is not Phase.SHOWDOWN or move.who is not Who.DEVICE)

    round_ = state.round
    if state.set_aside:
        amendments.check_signatures(round_, stamp)
    if round_.phase is not before.round.phase:
        keyed_amounts.lock_stakes(round_)
    for note in _later_notes(state):
        _record(state, stamp, note)
    messages = _tell_the_ledger(state, entry)
    if round_.is_over:
        amendments.tell_of_the_change(state, stamp)
        showdown.start_next_round(state)
    if shift.is_between_rounds(state):
        state.round.setup = state.setup_in_force

    new_hold = hold_on(state.round)
    if (state.round.phase, new_hold) != (before.round.phase, hold) or hold in move.ends:
        state.step += 1
    gone = [alert for alert in before.alerts if alert not in state.alerts]
    return Step(
        state=state,
        closed=round_ if round_.is_over else None,
        jackpot=messages,
        mark=_mark(before.round, round_, state, new_hold),
        alerts=[alert for alert in state.alerts if not any(alert is earlier for earlier in before.alerts)],
        cleared=[alert for alert in gone if isinstance(event, events.ClearAlerts) or alert.kind == "call"],
        new_hold=None if new_hold is hold else new_hold,
        cancelled=(before.round.number, _note(stamp, remark)) if is_cancelled and remark else None,
    )


def _tell_the_ledger(state: State, entry: Entry) -> list[JackpotChange]:
    """The messages that this event calls for. The round counts them as sent."""
    round_ = state.round
    standing = standing_of(state.round)
    messages = list(changes(round_, standing))
    round_.posted = standing
    if isinstance(entry.event, events.PrintSlips):
        messages += [change_of(round_, "slip", seat, amount=amount) for seat, amount in awards.slips_due(state).items()]
    if isinstance(entry.event, events.Reconcile):
        messages.append(starts.reconciliation(state, entry.event, entry.stamp))
    return messages


def _mark(before: Round, round_: Round, state: State, hold: Hold | None) -> Mark:
    """Where an event left `round_`. If it closed that, `state` has moved on to the next."""
    boxes = [round_.boxes[seat] for seat in before.undecided_seats if seat in round_.boxes]
    decided = {box.seat: box.choice for box in boxes if not box.undecided}
    chips_left = tuple(sorted(state.sensors.chips)) if round_.is_over else ()
    return Mark(state.round.phase, hold, len(round_.deal.cards), len(round_.notes), decided or None, chips_left)


def _check_dealer(state: State, move: Move, stamp: Stamp) -> None:
    if move.who is Who.DEVICE or (stamp.order and stamp.approved_by):
        return
    if stamp.by is None:
        raise NotPermitted(Refusal.NO_DEALER())
    if stamp.by.role is Role.AUDITOR:
        raise NotPermitted(Refusal.NOT_FOR_AN_AUDITOR())
    if move.who is Who.TECHNICIAN and stamp.by.role is Role.DEALER:
        raise NotPermitted(Refusal.FOR_A_TECHNICIAN())
    if move.who in (Who.TECHNICIAN, Who.ANY_STAFF):
        return
    if stamp.by.role is Role.TECHNICIAN:
        raise NotPermitted(Refusal.NOT_FOR_A_TECHNICIAN())
    if move.who is not Who.RELIEF and (state.dealer is None or state.dealer.id != stamp.by.id):
        raise NotPermitted(Refusal.NOT_THE_DEALER(person=stamp.by.name))


def _check_approver(round_: Round, stamp: Stamp) -> None:
    if approver := stamp.approved_by:
        if approver.role is not Role.SUPERVISOR:
            raise NotPermitted(Refusal.NOT_A_SUPERVISOR(person=approver.name))
        if approver.id in {person.id for person in (stamp.by, round_.dealer) if person}:
            raise NotPermitted(Refusal.OWN_ROUND())


def _note(stamp: Stamp, remark: Phrase) -> Note:
    return Note(at=stamp.at, text=remark.in_english, phrase=remark, by=stamp.by, approved_by=stamp.approved_by)


def _record(state: State, stamp: Stamp, remark: Phrase | None) -> None:
    if remark:
        state.round.notes.append(_note(stamp, remark))
    if stamp.approved_by and not stamp.order:
        state.alerts = [alert for alert in state.alerts if alert.kind != "call"]


def _later_notes(state: State) -> Iterator[Phrase]:
    round_ = state.round
    yield from spots.follow_moved_chips(state)
    if round_.is_over and not round_.void_reason:
        said = [note.phrase for note in round_.notes]
        yield from (note for note in keyed_amounts.closing_notes(round_) if note not in said)


def _follow_through(state: State, resettle: bool) -> None:
    """Does whatever the event has made possible: places waiting cards, settles, and prices."""
    round_ = state.round
    if round_.is_over:
        return
    dealing.place_waiting_cards(state)
    keyed_amounts.forget_stale_stakes(state)
    if round_.decisions.asking_to_fold and not streets.still_to_act(state):
        round_.decisions.asking_to_fold = False
    if round_.phase is Phase.SHOWDOWN and resettle:
        showdown.resettle(state)
        keyed_amounts.lock_large_wins(round_)
    awards.guarantee_if_cut_off(state)
