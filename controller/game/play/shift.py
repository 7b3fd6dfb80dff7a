"""Who is dealing, whether the table is open, and its limits."""

from controller.game import events
from controller.game.events import Stamp
from controller.game.refusal import Refused, require_supervisor
from controller.game.state import IN_A_ROUND, Alert, Phase, State


def is_between_rounds(state: State) -> bool:
    """Betting counts, until a jackpot wager has latched or a card has come."""
    round_ = state.round
    return round_.phase not in IN_A_ROUND and not round_.jackpot_seats and not round_.waiting


def take_table(state: State, _: events.TakeTable, stamp: Stamp) -> str | None:
    leaving, state.dealer = state.dealer, stamp.by
    if leaving is None or stamp.by is None or leaving.id == stamp.by.id or is_between_rounds(state):
        return None
    require_supervisor(stamp)
    return f"{leaving} was relieved during the round"


def leave_table(state: State, _: events.LeaveTable, __: Stamp) -> None:
    state.dealer = None


def open_table(state: State, _: events.OpenTable, stamp: Stamp) -> None:
    state.round.phase = Phase.BETTING
    if state.deck.in_use_since is None:
        state.deck.in_use_since = stamp.tick


def close_table(state: State, _: events.CloseTable, __: Stamp) -> None:
    round_ = state.round
    round_.phase, state.players, state.last_void = Phase.CLOSED, [], None
    round_.keyed_on, round_.keyed_off, round_.stakes = set(), set(), {}


def set_limits(state: State, event: events.SetLimits, _: Stamp) -> str:
    if event.limits == state.round.rules.limits:
        raise Refused("Those are the limits already.")
    state.posted_limits = event.limits
    return "Limits changed"


def call_supervisor(state: State, _: events.CallSupervisor, __: Stamp) -> None:
    state.raise_alert(Alert(kind="call", text="A supervisor has been called."))


def clear_alerts(state: State, _: events.ClearAlerts, stamp: Stamp) -> str | None:
    """A dealer clears their own alerts first. What is left is the pit's."""
    for_the_pit = [alert for alert in state.alerts if alert.kind == "pit"]
    if for_the_pit != state.alerts:
        state.alerts = for_the_pit
        return None
    require_supervisor(stamp)
    state.alerts = []
    return "Alert acknowledged"


def answer_alert(state: State, event: events.AnswerAlert, _: Stamp) -> str:
    is_late = event.round != state.round.number  # The same words in another round are another chip.
    others = [alert for alert in state.alerts if alert.text != event.text or (alert.kind == "chip" and is_late)]
    if others == state.alerts:
        raise Refused("That alert has been cleared.")
    state.alerts = others
    return f"Alert acknowledged: {event.text}"
