"""Changing a table's rules: at a start, or to the server's once the dealer has confirmed the felt."""

from controller.game import events
from controller.game.events import Stamp
from controller.game.play.shift import is_between_rounds
from controller.game.refusal import Refused
from controller.game.round.setup import Setup
from controller.game.state import State
from controller.game.wording import Noted, Phrase, Refusal


def take_up(state: State, setup: Setup) -> None:
    if setup.rules.ranges != state.setup.rules.ranges:
        state.posted_limits = None
    if not setup.rules.has_unseen_boxes:
        state.players = []
    state.setup = setup
    state.offered_rules = None


def rules_offered(state: State, event: events.RulesOffered, _: Stamp) -> None:
    """Holds the server's rules for the dealer to confirm. Those that are in force already need no look at the felt."""
    state.offered_rules = approved = event.approved
    if approved and approved.rules == state.setup.rules:
        state.rules_approved_at = approved.at
        state.offered_rules = None


def can_confirm(state: State) -> bool:
    return bool(state.offered_rules) and is_between_rounds(state)


def confirm_felt(state: State, event: events.ConfirmFelt, _: Stamp) -> Phrase:
    if not (approved := state.offered_rules) or approved.at != event.approved_at:
        raise Refused(Refusal.STALE())
    take_up(state, state.setup.model_copy(update={"rules": approved.rules}))
    state.rules_approved_at = approved.at
    return Noted.FELT_CONFIRMED(name=approved.rules.name, person=str(approved.by))
