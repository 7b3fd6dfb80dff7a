"""Misdeals and exposed cards, which hold the round for a supervisor."""

from controller.game import events
from controller.game.events import Stamp
from controller.game.round import Incident, Round
from controller.game.state import State
from controller.game.wording import Noted, Phrase

_MISDEALS = {
    "wrong_hand": Incident(kind="misdeal", detail=Noted.WRONG_HAND()),
    "jam": Incident(kind="misdeal", detail=Noted.JAM()),
    "wrong_deck": Incident(kind="bad_deck", detail=Noted.WRONG_DECK()),
}


def hold_for(round_: Round, incident: Incident) -> Phrase:
    if incident not in round_.incidents:
        round_.incidents.append(incident)
    return incident.detail


def report_exposed(state: State, _: events.ReportExposed, __: Stamp) -> Phrase:
    return hold_for(state.round, Incident(kind="exposed", detail=Noted.EXPOSED(person=str(state.dealer))))


def report_misdeal(state: State, event: events.ReportMisdeal, _: Stamp) -> Phrase:
    return hold_for(state.round, _MISDEALS[event.what])


def play_on(state: State, _: events.PlayOn, __: Stamp) -> Phrase:
    return Noted.PLAYED_ON(incident=state.round.incidents.pop(0).detail)
