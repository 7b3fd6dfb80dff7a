"""Devices coming and going, and a shuffler's numbered packets."""

from controller.game import events
from controller.game.cards import DECK
from controller.game.events import Stamp
from controller.game.play import dealing, incidents
from controller.game.round import Incident
from controller.game.round.phases import FACE_DOWN, IN_A_ROUND
from controller.game.state import Alert, State
from controller.game.wording import Alerted, Noted, Phrase


def reader_was_not_heard(state: State) -> None:
    """Notes a gap in reading, unless the reader resends. If that has lost any, its packets' numbers will show it."""
    if not (state.setup.reader_resends and state.round.setup.reader_resends):
        dealing.note_gap(state.live_round)


def device_lost(state: State, event: events.DeviceLost, _: Stamp) -> None:
    state.faults[event.device] = event.fault
    state.sensors.lost.update(event.spots)
    if event.fault.kind == "reader":
        reader_was_not_heard(state)


def device_back(state: State, event: events.DeviceBack, _: Stamp) -> None:
    fault = state.faults.pop(event.device, None)
    if fault and fault.kind == "reader":
        reader_was_not_heard(state)


def packet_read(state: State, event: events.PacketRead, stamp: Stamp) -> Phrase | None:
    """Takes a shuffler's packet once, however often it is sent."""
    session, number = state.last_packet or ("", 0)
    if event.session == session and event.number <= number:
        return None
    if (event.session, event.number) != (session, number + 1):
        dealing.note_gap(state.live_round)
    state.last_packet = (event.session, event.number)
    if state.reader_out_of_service:
        return None
    for card in event.cards:
        dealing.card_read(state, events.CardRead(card=card), stamp)
    if event.deck_count is not None:
        return _deck_counted(state, event.deck_count)
    if event.mishap == "jam" and state.round.deal.undealt:
        return incidents.report_misdeal(state, events.ReportMisdeal(what="jam"), stamp)
    if event.mishap == "door" and state.round.phase in FACE_DOWN:
        return _alert_the_pit(state, Noted.SHUFFLER_DOOR(round=state.round.number))
    return None


def _deck_counted(state: State, count: int) -> Phrase | None:
    if count == len(DECK):
        state.deck.rounds_since_count = 0
        return None
    detail = Noted.SHUFFLER_COUNT(count=count)
    if state.round.phase in IN_A_ROUND and not state.set_aside:
        return incidents.hold_for(state.round, Incident(kind="bad_deck", detail=detail))
    state.deck.condemned = True
    return _alert_the_pit(state, detail)


def _alert_the_pit(state: State, note: Phrase) -> Phrase:
    state.raise_alert(Alert(kind="pit", text=Alerted.SHUFFLER(note=note)))
    return note
