"""What the dealer should know besides the next step."""

from collections.abc import Iterator

from controller.game import events
from controller.game.play import awards, deck, felt, house_rules
from controller.game.round.phases import BETWEEN_ROUNDS, Phase
from controller.game.state import State
from controller.game.terms import Wager
from controller.game.view.prompts import action
from controller.game.view.shape import Notice, NoticeKind
from controller.game.wording import Faulted, Phrase, Remarked
from controller.validation import Model


def notices(state: State, tick: float, legal: list[type[Model]]) -> list[Notice]:
    def notice(kind: NoticeKind, phrase: Phrase, remedy: type[Model] | None) -> Notice:
        return Notice(kind, str(phrase), phrase, action(remedy) if remedy and remedy in legal else None)

    return [
        *(notice("alert", alert.text, events.ClearAlerts) for alert in reversed(state.alerts)),
        *(notice("fault", phrase, remedy) for phrase, remedy in _faults(state)),
        *(notice("reminder", phrase, remedy) for phrase, remedy in _reminders(state, tick)),
    ]


def _faults(state: State) -> Iterator[tuple[Phrase, type[Model] | None]]:
    if state.set_aside and state.set_aside.deal.waiting:
        yield Faulted.CARD_IN_AN_AMENDMENT(), None
    for device, fault in sorted(state.faults.items()):
        if fault.kind == "jackpot":
            yield Faulted.OF_THE_JACKPOT(cause=fault.message), events.Reconcile
        elif fault.kind == "jackpot_rows":
            yield Faulted.OF_THE_JACKPOT(cause=fault.message), events.ConfirmFelt
        elif fault.message.says(Faulted.SPOT_CHATTERS) or fault.message.says(Faulted.NEXT_CHATTERS):
            yield fault.message, None
        elif fault.kind == "sensors":
            yield Faulted.OF_SENSORS(device=device, cause=fault.message), None
        elif not (fault.kind == "reader" and state.reader_out_of_service):
            yield Faulted.OF_A_DEVICE(device=device, cause=fault.message), None


def _reminders(state: State, tick: float) -> Iterator[tuple[Phrase, type[Model] | None]]:
    round_ = state.round
    if round_.phase in BETWEEN_ROUNDS:
        yield from ((reminder, None) for reminder in (state.last_amendment, state.last_void) if reminder)
    has_stopped = round_.rules.jackpot.offered and not state.takes_jackpot_wagers
    if has_stopped and round_.phase in (Phase.BETTING, Phase.DEALING):
        offered = {spot.seat for spot in felt.chips(state) if spot.wager == Wager.JACKPOT}
        if refused := offered - round_.jackpot_seats:
            yield Remarked.HAND_BACK(seats=sorted(refused)), None
    if state.reader_out_of_service and round_.phase in BETWEEN_ROUNDS:
        yield Remarked.WITHOUT_READER(), events.RestoreReader
    if round_.phase in BETWEEN_ROUNDS and house_rules.can_confirm(state):
        yield Remarked.NEW_RULES(), events.ConfirmFelt
    if round_.phase is Phase.SHOWDOWN and not state.set_aside:
        yield from _at_showdown(state, tick)


def _at_showdown(state: State, tick: float) -> Iterator[tuple[Phrase, type[Model]]]:
    round_ = state.round
    stub = state.round.deal.stub_size
    if awards.slips_due(state):
        yield Remarked.SLIP_DUE(), events.PrintSlips
    if round_.deal.stub:
        yield Remarked.STUB_READ(count=len(round_.deal.stub), size=stub), events.CheckStub
    elif deck.stub_is_due(state):
        yield Remarked.STUB_DUE(size=stub), events.CountStub
    if deck.change_is_due(state, tick):
        yield Remarked.DECK_DUE(), events.ChangeDeck
