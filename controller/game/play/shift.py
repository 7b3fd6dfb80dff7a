"""Who is dealing, whether the table is open or in service mode, its limits, and its alerts."""

from controller.game import events
from controller.game.events import Stamp
from controller.game.refusal import Refused, require_supervisor
from controller.game.round.boxes import KeyedStakes
from controller.game.round.phases import IN_A_ROUND, Phase
from controller.game.state import Alert, ServiceMode, State
from controller.game.wording import Alerted, Noted, Phrase, Refusal, verbatim

_MOST_CALLS = 5


def is_between_rounds(state: State) -> bool:
    """Whether no round is under way. Betting counts, until a jackpot wager has latched or a card has come."""
    round_ = state.round
    return round_.phase not in IN_A_ROUND and not round_.jackpot_seats and not round_.deal.waiting


def take_table(state: State, _: events.TakeTable, stamp: Stamp) -> Phrase | None:
    leaving = state.dealer or state.live_round.dealer
    state.dealer = stamp.by
    state.dealer_since = stamp.tick
    if leaving is None or stamp.by is None or leaving.id == stamp.by.id or is_between_rounds(state):
        return None
    require_supervisor(stamp)
    return Noted.RELIEVED(person=str(leaving))


def leave_table(state: State, _: events.LeaveTable, __: Stamp) -> None:
    state.dealer = None


def signed_out(state: State, event: events.SignedOut, _: Stamp) -> Phrase | None:
    """Signs the dealer out. A round in play stays as it is, for a relief, and the time limit never interrupts one."""
    if state.dealer != event.person or (event.timed_out and not is_between_rounds(state)):
        raise Refused(Refusal.STALE())
    state.dealer = None
    return None if event.timed_out else Noted.SIGNED_OUT(person=str(event.person))


def open_table(state: State, _: events.OpenTable, stamp: Stamp) -> None:
    state.round.phase = Phase.BETTING
    if state.deck.in_use_since is None:
        state.deck.in_use_since = stamp.tick


def close_table(state: State, _: events.CloseTable, __: Stamp) -> None:
    round_ = state.round
    state.players = []
    state.last_void = state.last_amendment = None
    round_.phase = Phase.CLOSED
    round_.stakes = KeyedStakes()
    round_.chips.keyed_on = set()
    round_.chips.keyed_off = set()


def set_limits(state: State, event: events.SetLimits, _: Stamp) -> Phrase:
    rules = state.round.rules
    if stray := event.limits.ranges.keys() - rules.wagers:
        raise Refused(Refusal.NOT_ON_THIS_FELT(wager=min(stray)))
    limits = event.limits.model_copy(update={"side": rules.limits.side | event.limits.side})
    if limits in (rules.limits, rules.all_limits):
        raise Refused(Refusal.SAME_LIMITS())
    state.posted_limits = limits
    return Noted.LIMITS_CHANGED()


def call_supervisor(state: State, _: events.CallSupervisor, stamp: Stamp) -> Phrase:
    earlier = state.calls if any(alert.kind == "call" for alert in state.alerts) else []
    state.calls = [*earlier[: _MOST_CALLS - 1], stamp.at]
    state.raise_alert(Alert(kind="call", text=Alerted.CALL()))
    return Noted.CALLED()


def clear_alerts(state: State, _: events.ClearAlerts, stamp: Stamp) -> Phrase:
    """Clears the dealer's own alerts. Once those are gone it clears the pit's, which takes a supervisor."""
    for_the_pit = [alert for alert in state.alerts if alert.kind == "pit"]
    if for_the_pit != state.alerts:
        cleared = [alert.text for alert in state.alerts if alert.kind != "pit"]
        state.alerts = for_the_pit
        return Noted.ALERT_CLEARED(sentences=cleared)
    require_supervisor(stamp)
    state.alerts = []
    return Noted.ALERTS_CLEARED()


def answer_alert(state: State, event: events.AnswerAlert, _: Stamp) -> Phrase:
    others = [alert for alert in state.alerts if not _is_answered(alert, event, state.round.number)]
    if others == state.alerts:
        raise Refused(Refusal.ALERT_GONE())
    state.alerts = others
    return Noted.ALERT_ANSWERED(alert=event.phrase or verbatim(event.text))


def _is_answered(alert: Alert, answer: events.AnswerAlert, round_number: int) -> bool:
    """Whether that answer is for this alert. The same alert in another round is about another chip."""
    is_the_same = alert.text == answer.phrase if answer.phrase else alert.text.in_english == answer.text
    return is_the_same and (alert.kind != "chip" or answer.round == round_number)


def enter_service(state: State, _: events.EnterService, stamp: Stamp) -> Phrase:
    """Takes the table out of play. Nothing that is then sensed or read touches a round or an account."""
    close_table(state, events.CloseTable(), stamp)
    state.round.phase = Phase.SERVICE
    state.service = ServiceMode()
    return Noted.SERVICE_MODE()


def light_lamps(state: State, event: events.LightLamps, _: Stamp) -> None:
    state.service.jackpot_lamps = sorted(set(event.jackpot))
    state.service.alert_lamp = event.alert


def leave_service(state: State, _: events.LeaveService, __: Stamp) -> None:
    # Whoever tested the reader has seen the order of that deck.
    state.deck.condemned |= bool(state.service.cards)
    state.round.phase = Phase.CLOSED
    state.service = ServiceMode()
