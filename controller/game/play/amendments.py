"""A closed round, brought back to its showdown to be corrected and closed again as its next version.

The ledger hears nothing until it closes, and the dealer moves no money for it. Only the ledger knows what each box has
been handed since, so the pit settles the difference.
"""

from controller.game import events
from controller.game.events import Stamp
from controller.game.refusal import NotPermitted, Refused, require_supervisor
from controller.game.results.correction import WagerChange, amendment_of, as_settled, is_uncorrected
from controller.game.round import Round
from controller.game.round.amendment import AmendmentState
from controller.game.round.awards import Awards
from controller.game.shapes import Outcome
from controller.game.state import State
from controller.game.terms import Wager
from controller.game.wording import Noted, Phrase, Refusal, Remarked


def recall(state: State, event: events.Recall, stamp: Stamp) -> Phrase:
    if event.stored.void_reason:
        raise Refused(Refusal.VOID_ROUND(round=event.stored.number))
    state.set_aside = state.round
    state.round = (round_ := event.stored.copy())
    round_.version += 1
    round_.is_over = False
    round_.setup = round_.setup.model_copy(update={"decimals": state.setup.decimals})
    round_.amendment = AmendmentState(before=as_settled(round_), signed_twice=_signed_twice(round_.awards))
    round_.awards.already_had = {}
    round_.awards.printed_slips = []
    round_.stakes.dropped = {}
    return Noted.AMENDED(reason=event.reason)


def _signed_twice(awards: Awards) -> set[int]:
    for_side_wagers = [(seat, signers) for seat, (_, signers) in awards.signed_wins.items()]
    return {seat for seat, signers in [*awards.signers.items(), *for_side_wagers] if len(signers) > 1}


def cancel(state: State, _: events.CancelAmendment, stamp: Stamp) -> Phrase:
    """Ends an amendment. The round stays as it was closed, with no new version."""
    round_ = state.round
    if not is_uncorrected(round_):
        require_supervisor(stamp)
    state.round = state.live_round
    state.set_aside = None
    opening = next(note for note in reversed(round_.notes) if note.phrase and note.phrase.says(Noted.AMENDED))
    return Noted.AMENDMENT_GIVEN_UP(
        person=str(opening.approved_by), note=Noted.AMENDMENT_CANCELLED(round=round_.number)
    )


def changes_nothing(state: State) -> bool:
    return is_uncorrected(state.round)


def why_not_close(round_: Round) -> Phrase | None:
    """Why an amendment cannot close yet: a corrected decision has left a keyed Play that its street does not allow."""
    for seat, dropped in round_.stakes.dropped.items() if round_.is_amended else ():
        is_playing = Wager.PLAY in round_.wagers_of(seat)
        if is_playing and Wager.PLAY in dropped and Wager.PLAY not in round_.known_stakes(seat, is_playing):
            return Refusal.REKEY_THE_PLAY(seat=seat, multiples=round_.play_multiples(seat))
    return None


def reverses_two_signatures(round_: Round) -> bool:
    correction = round_.amendment.signed_twice and amendment_of(round_)
    return any(
        change.was and change.was.outcome is Outcome.WIN and (change.move or -1) < 0
        for seat in (correction.seats if correction else ())
        if seat.seat in round_.amendment.signed_twice
        for change in seat.wagers
        if change.is_the_award or _was_large(round_, change)
    )


def _was_large(round_: Round, change: WagerChange) -> bool:
    return bool(change.was and (change.was.net or 0) >= round_.setup.procedures.verify_awards_from)


def check_signatures(round_: Round, stamp: Stamp) -> None:
    """Refuses to let one supervisor reverse a win that two signed for. Whoever opened the amendment counts as one."""
    if stamp.approved_by:
        round_.amendment.approvers.add(stamp.approved_by.id)
        if len(round_.amendment.approvers) < 2 and reverses_two_signatures(round_):
            raise NotPermitted(Refusal.TWO_TO_REVERSE())


def tell_of_the_change(state: State, stamp: Stamp) -> None:
    """Tells the dealer what a closing amendment changed, unless it came from the console."""
    round_ = state.round
    if (correction := amendment_of(round_)) and not stamp.order:
        reminder = Remarked.VOID_AFTER_PAYING if round_.void_reason else Remarked.AMENDED
        state.last_amendment = reminder(round=round_.number, sentences=correction.advice(round_.setup.denomination))
