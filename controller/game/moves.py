"""The legal moves: in which phases, by whom, and which holds each is a way out of.

This one table rules `step`, and gives the display its buttons.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal

from controller.game import events as e
from controller.game.play import (
    amendments,
    awards,
    betting,
    dealing,
    deck,
    devices,
    house_rules,
    incidents,
    keyed_amounts,
    shift,
    showdown,
    spots,
    starts,
    streets,
)
from controller.game.play.holds import Hold, hold_on
from controller.game.refusal import Refused
from controller.game.round.phases import BETWEEN_ROUNDS, FACE_DOWN, IN_A_ROUND, Phase
from controller.game.state import State
from controller.game.wording import Phrase, Refusal
from controller.language import N_
from controller.validation import Model

ALWAYS = tuple(Phase)
OPEN = (Phase.BETTING, *IN_A_ROUND)
BETTING = (Phase.BETTING,)
SHOWDOWN = (Phase.SHOWDOWN,)
Handler = Callable[[State, Any, e.Stamp], Phrase | None]
Menu = Literal["table", "problem", "seat", "screen"]


class Who(Enum):
    DEVICE = auto()
    ANY_STAFF = auto()
    TECHNICIAN = auto()
    RELIEF = auto()
    DEALER = auto()
    SUPERVISOR = auto()


@dataclass(frozen=True)
class Move:
    """One kind of event, and when it is legal.

    `apply` may return a line for the round's record. A move that is on no menu is legal only in the holds that it
    `ends`.
    """

    apply: Handler
    phases: Collection[Phase] = ALWAYS
    who: Who = Who.DEVICE
    label: str = ""
    menu: Menu | None = "screen"
    ends: Collection[Hold] = ()
    when: Callable[[State], object] = lambda _: True

    def is_legal(self, state: State, hold: Hold | None) -> bool:
        return state.round.phase in self.phases and bool(self.menu or hold in self.ends) and bool(self.when(state))


def _press_next(state: State, _: e.Next, stamp: e.Stamp) -> Phrase | None:
    if hold := hold_on(state.round):
        raise Refused(Refusal.ON_HOLD(hold=hold))
    if amendments.changes_nothing(state):
        return amendments.cancel(state, e.CancelAmendment(), stamp)
    if reason := amendments.why_not_close(state.round):
        raise Refused(reason)
    steps = {Phase.BETTING: betting.lock, Phase.SHOWDOWN: showdown.close_round}
    steps.get(state.round.phase, streets.press_next)(state, stamp)
    return None


def _way_out(apply: Handler, who: Who, label: str, *holds: Hold) -> Move:
    return Move(apply, OPEN, who, label, None, holds)


def _not_amending(state: State) -> bool:
    return state.set_aside is None


def _reader_may_be_short(state: State) -> bool:
    is_only_late = state.setup.reader_resends and state.is_down("reader")
    return bool(state.round.owed) and not state.round.deal.waiting and not is_only_late


def _reader_is_in_service(state: State) -> bool:
    return not state.reader_out_of_service and _not_amending(state)


_D = Who.DEALER
_S = Who.SUPERVISOR
_BETWEEN = shift.is_between_rounds
_VOIDABLE = set(Hold) - {Hold.EARLY_CARD, Hold.UNDECIDED, Hold.AMOUNTS, Hold.JOURNAL}

# fmt: off
MOVES: dict[type[Model], Move] = {
    e.Started:         Move(starts.started),
    e.DeviceLost:      Move(devices.device_lost),
    e.DeviceBack:      Move(devices.device_back),
    e.CardRead:        Move(dealing.card_read),
    e.Sensed:          Move(spots.sensed),
    e.ChipMoved:       Move(spots.chip_moved),
    e.ReaderGarbled:   Move(dealing.reader_garbled),
    e.PacketRead:      Move(devices.packet_read),
    e.Priced:          Move(awards.priced),
    e.PaidBefore:      Move(awards.paid_before),
    e.LedgerRemark:    Move(awards.ledger_remark),
    e.Superseded:      Move(starts.superseded),
    e.SignedOut:       Move(shift.signed_out),
    e.RulesOffered:    Move(house_rules.rules_offered),
    e.DoorOpened:      Move(starts.door_opened),
    e.DeckSuspect:     Move(deck.deck_suspect),

    e.Next:            Move(_press_next, OPEN, _D, N_("NEXT")),
    e.TakeTable:       Move(shift.take_table, ALWAYS, Who.RELIEF, N_("Take the table")),
    e.OpenTable:       Move(shift.open_table, [Phase.CLOSED], _D, N_("Open the table")),
    e.ClearAlerts:     Move(shift.clear_alerts, ALWAYS, _D, N_("Clear the alert"), when=lambda state: state.alerts),
    e.ConfirmFelt:     Move(house_rules.confirm_felt, BETWEEN_ROUNDS, _D, N_("Check the felt against the new rules"),
                            when=house_rules.can_confirm),
    e.PrintSlips:      Move(awards.print_slips, SHOWDOWN, _D, N_("Print the slip"), when=awards.slips_due),
    e.AnswerAlert:     Move(shift.answer_alert, ALWAYS, _S),

    e.LockAtFirstCard: _way_out(dealing.lock_at_first_card, _D, N_("Lock the bets, deal on"), Hold.EARLY_CARD),
    e.DropCards:       _way_out(dealing.drop_cards, _D, N_("Drop the cards, reshuffle"), Hold.EARLY_CARD),
    e.ConfirmCount:    _way_out(dealing.confirm_count, _D, N_("Key how many are out"), Hold.COUNT),
    e.RuleDoubleRead:  _way_out(dealing.rule_double_read, _S, N_("It was read twice"), Hold.DUPLICATE),
    e.DiscardExtra:    _way_out(dealing.discard_extra, _S, N_("Discard it"), Hold.EXTRA_CARD),
    e.PlayOn:          _way_out(incidents.play_on, _S, N_("Go on"), Hold.EXPOSED, Hold.MISDEAL, Hold.BAD_DECK),
    e.FoldUndecided:   _way_out(streets.fold_undecided, _D, N_("Fold and show down"), Hold.UNDECIDED),
    e.KeepWaiting:     _way_out(streets.keep_waiting, _D, N_("Wait for them"), Hold.UNDECIDED),
    e.VerifyAward:     _way_out(awards.verify, _S, N_("Cards checked"), Hold.AWARD),

    e.KeyStakes:       Move(keyed_amounts.key_stakes, OPEN, _D, N_("Key amounts"), "seat", [Hold.AMOUNTS]),
    e.SetChoice:       Move(streets.set_choice, FACE_DOWN, _D, N_("Set the decision"), "seat", [Hold.UNCLEAR_CHIPS]),
    e.SetSpot:         Move(spots.set_spot, OPEN, _D, N_("Set a spot"), "seat"),
    e.CorrectChoice:   Move(streets.correct_choice, IN_A_ROUND, _S, N_("Correct the decision"), "seat"),
    e.TieBoxes:        Move(betting.tie_boxes, BETTING, _D, N_("One player's boxes"), "seat",
                            when=lambda state: state.round.rules.has_unseen_boxes),
    e.SetService:      Move(spots.set_service, ALWAYS, _D, N_("In or out of service"), "seat", when=_not_amending),

    e.Reopen:          Move(streets.reopen, FACE_DOWN, _D, N_("Go back one step"), "problem", when=streets.can_reopen),
    e.ReaderShort:     Move(dealing.reader_short, FACE_DOWN, _D, N_("All dealt, but the reader is short"), "problem",
                            when=_reader_may_be_short),
    e.ReportExposed:   Move(incidents.report_exposed, FACE_DOWN, _D, N_("A card was exposed"), "problem"),
    e.ReportMisdeal:   Move(incidents.report_misdeal, IN_A_ROUND, _D, N_("Misdeal, jam or wrong deck"), "problem",
                            when=_not_amending),
    e.KeyCards:        Move(showdown.key_cards, SHOWDOWN, _S, N_("Key or correct cards"), "problem",
                            [Hold.UNREAD, Hold.AWARD]),
    e.SettleByEye:     _way_out(dealing.settle_by_eye, _S, N_("Settle by eye"), Hold.UNREAD),
    # Before a way out that comes and goes with the reader's cable, so that its key stays the same.
    e.Void:            Move(showdown.void, IN_A_ROUND, _S, N_("Void the round"), "problem", _VOIDABLE),
    e.RetireReader:    Move(dealing.retire_reader, ALWAYS, _S, N_("Deal on without the reader"), "problem",
                            [Hold.COUNT], _reader_is_in_service),
    e.RestoreReader:   Move(dealing.restore_reader, BETWEEN_ROUNDS, _D, N_("Use the reader again"), "problem",
                            when=lambda state: state.reader_out_of_service),
    e.Recall:          Move(amendments.recall, BETWEEN_ROUNDS, _S, N_("Amend a closed round"), "problem",
                            when=_BETWEEN),
    e.CancelAmendment: Move(amendments.cancel, SHOWDOWN, _D, N_("Cancel the amendment"), "problem",
                            when=lambda state: state.round.amendment.before),

    e.CallSupervisor:  Move(shift.call_supervisor, ALWAYS, _D, N_("Call a supervisor"), "table"),
    e.CountStub:       Move(deck.count_stub, SHOWDOWN, _D, N_("Stub counted by hand"), "table",
                            when=_not_amending),
    e.CheckStub:       Move(deck.check_stub, SHOWDOWN, _D, N_("Stub is through"),
                            when=lambda state: state.round.deal.stub),
    e.ChangeDeck:      Move(deck.change_deck, (*BETWEEN_ROUNDS, *SHOWDOWN), _D, N_("New deck is in"), "table",
                            when=_not_amending),
    e.SetLimits:       Move(shift.set_limits, BETWEEN_ROUNDS, _S, N_("Change the limits"), "table", when=_BETWEEN),
    e.Reconcile:       Move(starts.reconcile, BETWEEN_ROUNDS, _S, N_("Reconcile the meters"), "table",
                            when=starts.can_reconcile),
    e.CloseTable:      Move(shift.close_table, BETTING, _D, N_("Close the table"), "table", when=_BETWEEN),
    e.LeaveTable:      Move(shift.leave_table, BETWEEN_ROUNDS, _D, N_("Sign out"), "table", when=_BETWEEN),

    e.EnterService:    Move(shift.enter_service, BETWEEN_ROUNDS, Who.TECHNICIAN, N_("Service mode"), "table",
                            when=_BETWEEN),
    e.LightLamps:      Move(shift.light_lamps, [Phase.SERVICE], Who.TECHNICIAN, N_("Test the lamps")),
    e.LeaveService:    Move(shift.leave_service, [Phase.SERVICE], Who.ANY_STAFF, N_("Leave service mode")),
}
# fmt: on
