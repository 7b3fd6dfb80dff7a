"""A jackpot award at the table: its price, its signatures, and what it is worth while the link is down."""

from controller.game import events
from controller.game.events import Stamp
from controller.game.refusal import NotPermitted, Refused, require_supervisor
from controller.game.results.outcome import awards_so_far
from controller.game.results.signatures import is_signed, signers_of, unverified, unverified_wins
from controller.game.state import Alert, State
from controller.game.terms import Person
from controller.game.wording import Alerted, Noted, Phrase, Refusal, verbatim


def reassess(state: State) -> None:
    """Works the claims out again. One stands as it was made until its award changes, and then loses its price."""
    round_ = state.round
    awards = state.round.awards
    made = state.round.posted.claims
    earlier = awards.claims
    awards.claims = {
        seat: made[seat] if seat in made and made[seat].is_for_the_same_as(claim) else claim
        for seat, claim in awards_so_far(round_).items()
    }
    awards.forget_all_but({seat for seat, claim in awards.claims.items() if earlier.get(seat) == claim})
    if before := round_.amendment.before:
        for seat, amount in before.handed_over.items():
            if amount and awards.claims.get(seat) == before.awards[seat]:
                awards.signed_amounts[seat] = amount


def guarantee_if_cut_off(state: State) -> None:
    """Guarantees each pool that cannot be priced now, at what the table showed at the lock."""
    round_ = state.round
    if state.is_down("jackpot") and not round_.is_amended:
        round_.awards.guaranteed |= {seat for seat in round_.awards.claims if round_.awards.worth(seat) is None}


def priced(state: State, event: events.Priced, stamp: Stamp) -> Phrase | None:
    round_ = state.round
    seat = event.seat
    claim = round_.awards.claims.get(seat)
    if event.round == round_.number and not round_.is_amended and claim and claim.award == event.award:
        shown = round_.awards.worth(seat)
        known = round_.awards.prices.get(seat, 0)
        if claim.amount is None:
            round_.awards.prices[seat] = event.amount
        if seat in round_.awards.signers and is_signed(round_, seat):
            round_.awards.known_to_the_pit.add(seat)
        if shown and max(shown, known, round_.awards.already_had.get(seat, 0)) < event.amount:
            _tell_of_a_rise(state, seat)
    return ledger_remark(state, event, stamp)


def _tell_of_a_rise(state: State, seat: int) -> None:
    has_a_signature = seat in state.round.awards.signed_amounts
    rise = Alerted.SIGNED_AWARD_ROSE if has_a_signature else Alerted.AWARD_ROSE
    state.raise_alert(Alert(kind="pit", text=rise(seat=seat)))
    # A supervisor who was looking at the old amount must look again.
    if not has_a_signature:
        state.step += 1


def paid_before(state: State, event: events.PaidBefore, _: Stamp) -> None:
    state.round.awards.already_had[event.seat] = event.amount
    state.step += 1
    state.raise_alert(Alert(kind="pit", text=Alerted.PAID_BEFORE(seat=event.seat)))


def ledger_remark(state: State, event: events.LedgerRemark | events.Priced, _: Stamp) -> Phrase | None:
    if not event.remark:
        return None
    state.raise_alert(Alert(kind="pit", text=Alerted.LEDGER_REMARK(round=event.round, remark=event.remark)))
    return verbatim(event.remark)


def verify(state: State, _: events.VerifyAward, stamp: Stamp) -> Phrase:
    """Adds a supervisor's signature to every award and large win that lacks it."""
    round_ = state.round
    awards = state.round.awards
    waiting = unverified(state.round)
    # An amendment's award is priced only once it has closed, so its signature is for the cards alone.
    if not round_.is_amended and any(awards.worth(seat) is None for seat in waiting):
        raise Refused(Refusal.NOT_PRICED())
    supervisor = require_supervisor(stamp)
    unsigned = [seat for seat in waiting if not _has_signed(supervisor, awards.signers.get(seat, ()))]
    wins = {
        seat: gains
        for seat, gains in unverified_wins(round_).items()
        if not _has_signed(supervisor, signers_of(round_, seat))
    }
    if not (unsigned or wins):
        raise NotPermitted(Refusal.NEEDS_A_SECOND())

    checked = []
    for seat in unsigned:
        if amount := awards.worth(seat):
            awards.signed_amounts[seat] = amount
        awards.signers[seat] = (*awards.signers.get(seat, ()), supervisor)
        checked.append(Noted.SEATS_AWARD(seat=seat, award=waiting[seat].award))
    for seat, gains in wins.items():
        awards.signed_wins[seat] = (sum(gains.values()), (*signers_of(round_, seat), supervisor))
        checked += [Noted.SEATS_AWARD(seat=seat, award=wager) for wager in gains]
    return Noted.AWARDS_CHECKED(items=checked)


def slips_due(state: State) -> dict[int, int]:
    """By seat, each award that was signed for while the ledger, which prints slips otherwise, is out of reach."""
    round_ = state.round
    if state.set_aside or not state.is_down("jackpot") or unverified(round_):
        return {}
    return {
        seat: amount
        for seat in round_.awards.claims
        if seat in round_.awards.signers.keys() - round_.awards.known_to_the_pit
        and (amount := round_.awards.worth(seat))
    }


def print_slips(state: State, _: events.PrintSlips, __: Stamp) -> Phrase:
    due = slips_due(state)
    state.round.awards.printed_slips += due.items()
    printed = Noted.SLIP_PRINTED(round=state.round.number, seats=sorted(due))
    state.raise_alert(Alert(kind="pit", text=Alerted.SLIP_PRINTED(note=printed)))
    return printed


def _has_signed(supervisor: Person, signers: tuple[Person, ...]) -> bool:
    return any(signer.id == supervisor.id for signer in signers)
