"""A jackpot award at the table: its price, its signatures, and what it is worth while the link is down."""

from controller.game import events
from controller.game.events import Stamp
from controller.game.outcome import awards_so_far, unverified, worth
from controller.game.position import JackpotChange, standing_claims
from controller.game.refusal import NotPermitted, Refused, require_supervisor
from controller.game.state import Alert, Round, State
from controller.game.terms import spoken


def note_meters(round_: Round, stamp: Stamp) -> None:
    """They differ when betting was reopened: the second lock's meters hold the first lock's wagers."""
    round_.meters_at_lock = stamp.meters or round_.meters_at_lock
    round_.meters_before_wagers = round_.meters_before_wagers or round_.meters_at_lock


def reassess(round_: Round) -> None:
    """What was known of a claim goes when the claim does."""
    round_.awards = awards_so_far(round_)
    kept = {seat for seat, claim in standing_claims(round_).items() if round_.posted.claims.get(seat) == claim}
    round_.guaranteed &= kept
    round_.signers = {seat: each for seat, each in round_.signers.items() if seat in kept}
    round_.prices = {seat: each for seat, each in round_.prices.items() if seat in kept}


def guarantee_if_cut_off(state: State) -> None:
    """A pool that cannot be priced now is worth at least what the table showed at the lock."""
    round_ = state.round
    if state.is_down("jackpot"):
        round_.guaranteed |= {seat for seat in round_.awards if worth(round_, seat) is None}


def priced(state: State, event: events.Priced, _: Stamp) -> str | None:
    round_ = state.round
    claim = round_.awards.get(event.seat)
    if event.round == round_.number and claim and claim.award is event.award:
        shown, round_.prices[event.seat] = worth(round_, event.seat), event.amount
        if shown and shown < event.amount:
            state.raise_alert(
                Alert(kind="pit", text=f"The award at seat {event.seat} has gone up. Pay the new amount.")
            )
    if event.remark:
        state.raise_alert(Alert(kind="pit", text=f"Round {event.round}: {event.remark} Tell the pit."))
    return event.remark


def verify(state: State, _: events.VerifyAward, stamp: Stamp) -> str:
    round_, waiting = state.round, unverified(state.round)
    if any(worth(round_, seat) is None for seat in waiting):
        raise Refused("The amount is on its way from the jackpot controller.")
    supervisor = require_supervisor(stamp)
    unsigned = [seat for seat in waiting if supervisor.id not in {each.id for each in round_.signers.get(seat, ())}]
    if not unsigned:
        raise NotPermitted("This award needs a second supervisor.")
    round_.signers |= {seat: (*round_.signers.get(seat, ()), supervisor) for seat in unsigned}
    return "Cards checked for " + ", ".join(f"seat {seat}: {spoken(waiting[seat].award)}" for seat in unsigned)


def needs_reconciling(state: State) -> bool:
    return any(fault.needs_reconciling for fault in state.faults.values())


def reconcile(state: State, _: events.Reconcile, __: Stamp) -> str:
    state.faults = {name: each.model_copy(update={"needs_reconciling": False}) for name, each in state.faults.items()}
    return "The meters were reconciled after a restore"


def reconciliation(state: State, event: events.Reconcile, stamp: Stamp) -> JackpotChange:
    signers = (require_supervisor(stamp),)
    return JackpotChange(kind="reconciliation", round=state.round.number, amount=event.lost_stakes, signers=signers)
