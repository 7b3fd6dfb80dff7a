"""The daemon starting or its cabinet opening, and what follows if its journal was put back or copied.

Such a table takes no jackpot wager until a supervisor has reconciled it.
"""

from controller.game import events
from controller.game.events import Stamp
from controller.game.play import devices, house_rules
from controller.game.refusal import require_supervisor
from controller.game.results.jackpot_changes import JackpotChange
from controller.game.round import Round
from controller.game.round.phases import IN_A_ROUND, Phase
from controller.game.state import Alert, State
from controller.game.wording import Alerted, Noted, Phrase


def started(state: State, event: events.Started, _: Stamp) -> Phrase | None:
    _alert_to_changes(state, event)
    house_rules.take_up(state, event.setup)
    for round_ in filter(None, (state.round, state.set_aside)):
        round_.setup = round_.setup.model_copy(update={"decimals": event.setup.decimals})
    state.rules_approved_at = event.rules_approved_at
    state.software = event.software_fingerprint
    state.faults = {}
    state.lone_rules = event.lone_rules
    devices.reader_was_not_heard(state)
    return _note_the_run(state, event)


def _alert_to_changes(state: State, event: events.Started) -> None:
    if event.is_an_alert:
        state.raise_alert(Alert(kind="pit", text=Alerted.STARTED()))
    if state.software not in (None, event.software_fingerprint):
        state.raise_alert(Alert(kind="pit", text=Alerted.SOFTWARE_CHANGED(fingerprint=event.software_fingerprint[:12])))
    if event.setup.rules != state.setup.rules:
        state.raise_alert(Alert(kind="pit", text=Alerted.RULES_CHANGED(fingerprint=event.rules_fingerprint[:12])))
    if state.has_taken_up_a_round:
        state.raise_alert(Alert(kind="pit", text=Alerted.TAKEN_UP(round=state.round.number)))
        state.has_taken_up_a_round = False


def _note_the_run(state: State, event: events.Started) -> Phrase | None:
    round_ = state.round
    is_in_play = round_.phase in IN_A_ROUND or round_.jackpot_seats
    state.run = event.run
    state.inherited_round = (round_.number, round_.version) if is_in_play else None
    if event.restores == state.restores:
        return None
    state.restores = event.restores
    state.must_reconcile = True
    return _abandon_the_inherited_round(state)


def door_opened(state: State, _: events.DoorOpened, __: Stamp) -> Phrase:
    state.raise_alert(Alert(kind="pit", text=Alerted.DOOR_OPENED()))
    return Alerted.DOOR_OPENED()


def superseded(state: State, event: events.Superseded, _: Stamp) -> Phrase | None:
    state.must_reconcile = True
    return _abandon_the_inherited_round(state) if event.has_lost_history else None


def _abandon_the_inherited_round(state: State) -> Phrase | None:
    """Gives up the round that was open in a restored copy, and tells the ledger nothing.

    That round has long since ended, and may have been paid, so it is not played again.
    """
    round_ = state.round
    inherited = state.inherited_round
    state.inherited_round = None
    if (round_.number, round_.version) != inherited:
        return None
    if state.set_aside:
        state.round = state.set_aside
        state.set_aside = None
        text = Alerted.AMENDMENT_DROPPED(round=round_.number)
        state.raise_alert(Alert(kind="pit", text=text))
        return text
    if round_.phase not in IN_A_ROUND:
        state.round = Round(round_.number, state.setup_in_force, Phase.BETTING)
        return None
    round_.void_reason = Noted.OPEN_IN_A_BACKUP().in_english
    round_.result = None
    round_.awards.claims = {}
    round_.is_over = round_.is_from_a_backup = True
    return Noted.OPEN_IN_A_BACKUP()


def can_reconcile(state: State) -> bool:
    return any(fault.needs_reconciling for fault in state.faults.values())


def reconcile(state: State, _: events.Reconcile, __: Stamp) -> Phrase:
    state.faults = {name: each.model_copy(update={"needs_reconciling": False}) for name, each in state.faults.items()}
    state.must_reconcile = False
    return Noted.RECONCILED()


def reconciliation(state: State, event: events.Reconcile, stamp: Stamp) -> JackpotChange:
    signers = (require_supervisor(stamp),)
    return JackpotChange(kind="reconciliation", round=state.round.number, amount=event.lost_stakes, signers=signers)
