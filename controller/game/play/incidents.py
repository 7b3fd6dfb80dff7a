"""Misdeals, exposed cards and the state of the deck."""

from controller.game import events
from controller.game.cards import DECK, write_cards
from controller.game.events import Stamp
from controller.game.refusal import Refused
from controller.game.state import IN_A_ROUND, Alert, Deck, Incident, Phase, Round, State

_MISDEALS = {
    "wrong_hand": Incident(kind="misdeal", detail="A hand has the wrong number of cards"),
    "jam": Incident(kind="misdeal", detail="The cards jammed during the deal"),
    "wrong_deck": Incident(kind="bad_deck", detail="The deck is not of 52 cards"),
}
# Naming more would let someone work out the burns and the mucked hands from what is left.
_MOST_NAMED = 4


def _raise(round_: Round, incident: Incident) -> str:
    if incident not in round_.incidents:
        round_.incidents.append(incident)
    return incident.detail


def report_exposed(state: State, _: events.ReportExposed, __: Stamp) -> str:
    return _raise(state.round, Incident(kind="exposed", detail=f"A card was exposed by {state.dealer}"))


def report_misdeal(state: State, event: events.ReportMisdeal, _: Stamp) -> str:
    return _raise(state.round, _MISDEALS[event.what])


def reader_jammed(state: State, _: events.ReaderJammed, __: Stamp) -> str | None:
    return _raise(state.round, _MISDEALS["jam"]) if state.round.undealt else None


def deck_counted(state: State, event: events.DeckCounted, _: Stamp) -> str | None:
    if state.reader_out_of_service:
        return None
    if event.count == len(DECK):
        state.deck.rounds_since_count = 0
        return None
    detail = f"The shuffler counted {event.count} cards"
    if state.round.phase in IN_A_ROUND and not state.set_aside:
        return _raise(state.round, Incident(kind="bad_deck", detail=detail))
    state.deck.condemned = True
    state.raise_alert(Alert(kind="deck", text=f"{detail}."))
    return detail


def play_on(state: State, _: events.PlayOn, __: Stamp) -> str:
    return f"Play goes on after: {state.round.incidents.pop(0).detail}"


def count_stub(state: State, _: events.CountStub, __: Stamp) -> str | None:
    """The dealer vouches for a count by hand, or asks for a verdict on the stub that went through the reader."""
    round_ = state.round
    fault = _stub_fault(round_) if round_.stub else None
    round_.stub = []
    if fault:
        return _raise(round_, Incident(kind="bad_deck", detail=fault))
    state.deck.rounds_since_count = 0
    return None


def _stub_fault(round_: Round) -> str | None:
    out = round_.cards + round_.discarded
    missing = [card for card in DECK if card not in out + round_.stub]
    short = len(missing) - (out + round_.stub).count(None)
    if short > _MOST_NAMED:
        raise Refused(f"{short} cards have not been through the reader. Run the rest of the stub.")
    if any(card in out for card in filter(None, round_.stub)):
        return "The stub holds a card that was also dealt"
    if short == len(missing) > 0:
        return f"Missing from the deck: {write_cards(missing)}"
    return f"The deck is {short} short" if short > 0 else None


def change_deck(state: State, _: events.ChangeDeck, stamp: Stamp) -> str:
    state.deck = Deck(in_use_since=None if state.round.phase is Phase.CLOSED else stamp.tick)
    return "New deck"


def deck_suspect(state: State, event: events.DeckSuspect, _: Stamp) -> str:
    state.raise_alert(Alert(kind="deck", text=event.why))
    return event.why
