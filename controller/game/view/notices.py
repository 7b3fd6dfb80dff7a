"""What the dealer should know besides the next step."""

from collections.abc import Iterator

from controller.game import deck_care, events, felt
from controller.game.state import BETWEEN_ROUNDS, Phase, State
from controller.game.terms import Wager, name_seats
from controller.game.view.prompts import action
from controller.game.view.shape import Notice, NoticeKind
from controller.validation import Model


def notices(state: State, tick: float, legal: list[type[Model]]) -> list[Notice]:
    def notice(kind: NoticeKind, text: str, remedy: type[Model] | None) -> Notice:
        return Notice(kind, text, action(remedy) if remedy and remedy in legal else None)

    return [
        *(notice("alert", alert.text, events.ClearAlerts) for alert in reversed(state.alerts)),
        *(notice("fault", text, remedy) for text, remedy in _faults(state)),
        *(notice("reminder", text, remedy) for text, remedy in _reminders(state, tick)),
    ]


def _faults(state: State) -> Iterator[tuple[str, type[Model] | None]]:
    for device, fault in sorted(state.faults.items()):
        if fault.kind == "jackpot":
            yield f"No new jackpot wagers. {fault.message}", events.Reconcile
        elif fault.kind == "sensors":
            yield f"Set spots marked ? by key. {device}: {fault.message}", None
        elif not (fault.kind == "reader" and state.reader_out_of_service):
            yield f"{device}: {fault.message}", None


def _reminders(state: State, tick: float) -> Iterator[tuple[str, type[Model] | None]]:
    round_ = state.round
    if state.last_void and round_.phase is Phase.BETTING:
        yield state.last_void, None
    if round_.phase in (Phase.BETTING, Phase.DEALING) and round_.rules.jackpot.offered and state.is_down("jackpot"):
        offered = {spot.seat for spot in felt.chips(state) if spot.wager is Wager.JACKPOT}
        if refused := offered - round_.jackpot_seats:
            yield f"Hand back the jackpot chip at {name_seats(list(refused))}.", None
    if state.reader_out_of_service and round_.phase in BETWEEN_ROUNDS:
        yield "Dealing without the reader.", events.RestoreReader
    if round_.phase is not Phase.SHOWDOWN or state.set_aside:
        return
    stub = deck_care.stub_size(round_)
    if round_.stub:
        yield f"Stub: {len(round_.stub)} of {stub} read. A new deal? Close this round first.", events.CheckStub
    elif deck_care.stub_is_due(state):
        yield f"Count the stub before you gather the cards: it should hold {stub}.", events.CountStub
    if deck_care.change_is_due(state, tick):
        yield "The deck is due for a change.", events.ChangeDeck
