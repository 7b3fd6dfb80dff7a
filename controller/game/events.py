"""Everything that can happen at a table: what devices observe, and what people command."""

from datetime import datetime
from typing import Annotated, Literal, NamedTuple

from pydantic import AwareDatetime, Field, StrictBool

from controller.game.cards import BoardCards, Card, ExtraCards, HoleCards
from controller.game.money import Money
from controller.game.round import Round
from controller.game.round.phases import Phase
from controller.game.round.setup import ApprovedRules, Setup
from controller.game.rules import Limits
from controller.game.shapes import Stakes
from controller.game.state import Fault
from controller.game.terms import MAX_SEATS, AwardName, Choice, Owner, Person, Seat, Spot, Street, WagerName
from controller.game.wording import Phrase
from controller.validation import MachineModel, Model, Remark, Whole, only_where_given


class Started(Model):
    """The daemon has started.

    `run` is random, so nothing that is named after it can be repeated by a restore. With `rules_approved_at`, the
    set-up's rules are the copy that the table kept of the approved ones. `lone_rules` is the fingerprint of the
    rules in a lone table's file.
    """

    type: Literal["started"] = "started"
    setup: Setup
    run: str | None
    restores: int = 0
    software_fingerprint: str
    rules_fingerprint: str
    rules_approved_at: datetime | None = None
    lone_rules: str | None = None
    is_an_alert: bool = False


class CardRead(Model):
    type: Literal["card_read"] = "card_read"
    card: Card | None


class ReaderGarbled(Model):
    type: Literal["reader_garbled"] = "reader_garbled"


class PacketRead(Model):
    type: Literal["packet_read"] = "packet_read"
    session: str
    number: int
    cards: tuple[Card | None, ...] = ()
    deck_count: int | None = None
    mishap: Literal["jam", "door"] | None = None


class Sensed(Model):
    type: Literal["sensed"] = "sensed"
    covered: tuple[Spot, ...] = ()
    empty: tuple[Spot, ...] = ()


class DeviceLost(Model):
    type: Literal["device_lost"] = "device_lost"
    device: str
    fault: Fault
    spots: tuple[Spot, ...] = ()


class DeviceBack(Model):
    type: Literal["device_back"] = "device_back"
    device: str


class ChipMoved(Model):
    type: Literal["chip_moved"] = "chip_moved"
    spot: Spot


class DeckSuspect(Model):
    type: Literal["deck_suspect"] = "deck_suspect"
    why: Phrase


class DoorOpened(Model):
    """The door of the table's cabinet."""

    type: Literal["door_opened"] = "door_opened"


class Priced(Model):
    type: Literal["priced"] = "priced"
    round: int
    seat: int
    award: AwardName
    amount: int
    remark: str | None = None


class PaidBefore(Model):
    """All that a box of the round in play has had, as the ledger knows it."""

    type: Literal["paid_before"] = "paid_before"
    seat: int
    amount: int


class LedgerRemark(Model):
    type: Literal["ledger_remark"] = "ledger_remark"
    round: int
    remark: str


class Superseded(Model):
    """Another machine has this table's place, or the server holds history of it that this journal lacks."""

    type: Literal["superseded"] = "superseded"
    has_lost_history: bool


class SignedOut(Model):
    """The staff list no longer lets this person deal, or they have been signed in for too long."""

    type: Literal["signed_out"] = "signed_out"
    person: Person
    timed_out: bool = False


class RulesOffered(Model):
    """The server has rules that are newer than the table's. With none, it has them no longer."""

    type: Literal["rules_offered"] = "rules_offered"
    approved: ApprovedRules | None


class ConfirmFelt(Model):
    """The dealer has checked the felt against the rules that were approved at that time."""

    type: Literal["confirm_felt"] = "confirm_felt"
    approved_at: AwareDatetime


class PrintSlips(Model):
    type: Literal["print_slips"] = "print_slips"


class Next(Model):
    type: Literal["next"] = "next"


class Reopen(Model):
    type: Literal["reopen"] = "reopen"


class SetChoice(Model):
    type: Literal["set_choice"] = "set_choice"
    seat: Seat
    choice: Choice


class KeyStakes(Stakes):
    type: Literal["key_stakes"] = "key_stakes"
    seat: Seat


class SetSpot(Model):
    """Sets a spot by key. A `chip` of None hands it back to its sensor."""

    type: Literal["set_spot"] = "set_spot"
    seat: Seat
    wager: WagerName
    chip: StrictBool | None


class SetService(Model):
    """Puts a spot in or out of service, or with no `wager` the whole seat."""

    type: Literal["set_service"] = "set_service"
    seat: Seat
    wager: WagerName | None = None
    in_service: StrictBool


class TieBoxes(Model):
    """Gives these seats to one player. One seat alone unties it."""

    type: Literal["tie_boxes"] = "tie_boxes"
    seats: Annotated[list[Seat], Field(min_length=1, max_length=MAX_SEATS)]


class CorrectChoice(Model):
    type: Literal["correct_choice"] = "correct_choice"
    seat: Seat
    choice: Choice
    street: Street | None = None


class KeyCards(Model):
    """Keys or corrects cards at showdown. `??` leaves a card as it is."""

    type: Literal["key_cards"] = "key_cards"
    board: BoardCards | None = None
    dealer: HoleCards | None = None
    extra: ExtraCards | None = only_where_given()
    seats: dict[int, HoleCards] = Field(default_factory=dict)

    @property
    def hands(self) -> dict[Owner, tuple[Card | None, ...]]:
        """Those in which any card is keyed."""
        given: list[tuple[Owner, tuple[Card | None, ...] | None]]
        given = [("board", self.board), ("dealer", self.dealer), ("extra", self.extra), *self.seats.items()]
        return {owner: cards for owner, cards in given if cards and any(cards)}


class FoldUndecided(Model):
    type: Literal["fold_undecided"] = "fold_undecided"


class KeepWaiting(Model):
    type: Literal["keep_waiting"] = "keep_waiting"


class LockAtFirstCard(Model):
    type: Literal["lock_at_first_card"] = "lock_at_first_card"


class DropCards(Model):
    type: Literal["drop_cards"] = "drop_cards"


class ConfirmCount(Model):
    type: Literal["confirm_count"] = "confirm_count"
    count: Annotated[Whole, Field(ge=0, le=52)]


class ReaderShort(Model):
    type: Literal["reader_short"] = "reader_short"


class RuleDoubleRead(Model):
    type: Literal["rule_double_read"] = "rule_double_read"


class DiscardExtra(Model):
    type: Literal["discard_extra"] = "discard_extra"


class ReportExposed(Model):
    type: Literal["report_exposed"] = "report_exposed"


class ReportMisdeal(Model):
    type: Literal["report_misdeal"] = "report_misdeal"
    what: Literal["wrong_hand", "wrong_deck", "jam"]


class PlayOn(Model):
    type: Literal["play_on"] = "play_on"


class Void(Model):
    type: Literal["void"] = "void"
    reason: Remark


class SettleByEye(Model):
    type: Literal["settle_by_eye"] = "settle_by_eye"


class RetireReader(Model):
    type: Literal["retire_reader"] = "retire_reader"


class RestoreReader(Model):
    type: Literal["restore_reader"] = "restore_reader"


class VerifyAward(Model):
    type: Literal["verify_award"] = "verify_award"


class Reconcile(Model):
    """A supervisor vouches for a restored table. `lost_stakes` were taken, and never reached the ledger."""

    type: Literal["reconcile"] = "reconcile"
    lost_stakes: Money


class CountStub(Model):
    type: Literal["count_stub"] = "count_stub"


class CheckStub(Model):
    type: Literal["check_stub"] = "check_stub"


class ChangeDeck(Model):
    type: Literal["change_deck"] = "change_deck"


class TakeTable(Model):
    type: Literal["take_table"] = "take_table"


class LeaveTable(Model):
    type: Literal["leave_table"] = "leave_table"


class OpenTable(Model):
    type: Literal["open_table"] = "open_table"


class CloseTable(Model):
    type: Literal["close_table"] = "close_table"


class SetLimits(Model):
    type: Literal["set_limits"] = "set_limits"
    limits: Limits


class CallSupervisor(Model):
    type: Literal["call_supervisor"] = "call_supervisor"


class ClearAlerts(Model):
    type: Literal["clear_alerts"] = "clear_alerts"


class AnswerAlert(Model):
    """A supervisor has acknowledged an alert at the console. It is known by its `phrase`, or else by its `text`."""

    type: Literal["answer_alert"] = "answer_alert"
    text: str
    phrase: Phrase | None = None
    round: int


class EnterService(Model):
    type: Literal["enter_service"] = "enter_service"


class LightLamps(Model):
    type: Literal["light_lamps"] = "light_lamps"
    jackpot: Annotated[list[Seat], Field(max_length=MAX_SEATS)]
    alert: StrictBool


class LeaveService(Model):
    type: Literal["leave_service"] = "leave_service"


class Amend(Model):
    """Asks for a closed round by number. The table looks it up and journals a `Recall`."""

    type: Literal["amend"] = "amend"
    round: Annotated[Whole, Field(ge=1, le=10**12)]
    reason: Remark


class CancelAmendment(Model):
    type: Literal["cancel_amendment"] = "cancel_amendment"


class Recall(Model):
    type: Literal["recall"] = "recall"
    stored: Round
    reason: str


Observation = (
    Started | CardRead | ReaderGarbled | PacketRead | Sensed | DeviceLost | DeviceBack
    | ChipMoved | DeckSuspect | Priced | PaidBefore | LedgerRemark | Superseded | SignedOut | RulesOffered
    | DoorOpened
)  # fmt: skip
_Action = (
    Next | Reopen | SetChoice | KeyStakes | SetSpot | SetService | TieBoxes | CorrectChoice | KeyCards
    | FoldUndecided | KeepWaiting | LockAtFirstCard | DropCards | ConfirmCount | ReaderShort | RuleDoubleRead
    | DiscardExtra | ReportExposed | ReportMisdeal | PlayOn | Void | SettleByEye | RetireReader | RestoreReader
    | VerifyAward | CountStub | CheckStub | ChangeDeck | TakeTable | LeaveTable | OpenTable | CloseTable | SetLimits
    | CallSupervisor | ClearAlerts | EnterService | LightLamps | LeaveService | Reconcile | CancelAmendment
    | ConfirmFelt | PrintSlips
)  # fmt: skip
Command = Annotated[_Action | Amend, Field(discriminator="type")]
Event = Annotated[Observation | _Action | Recall | AnswerAlert, Field(discriminator="type")]


def cards_read_in(event: Event) -> tuple[Card | None, ...]:
    """The cards that an event brings from the reader."""
    if isinstance(event, PacketRead):
        return event.cards
    return (event.card,) if isinstance(event, CardRead) else ()


class Stamp(MachineModel):
    """When an event happened, and on whose word. `tick` is steady seconds; `at` may jump. `meters` is what they saw.

    An event that was ordered from the pit console has that `order`'s id and its supervisor, and is `by` nobody.
    """

    at: datetime
    tick: float
    by: Person | None = None
    approved_by: Person | None = None
    meters: dict[AwardName, int] | None = None
    order: str | None = None


class Mark(NamedTuple):
    """Where an event left the table. It gives a round's timeline without a replay."""

    phase: Phase
    hold: str | None
    cards_out: int
    notes: int
    """How many notes the round has by then."""
    decided: dict[int, Choice] | None = None
    """The decisions that this event made final, by seat."""
    chips_left: tuple[Spot, ...] = ()
    """Of the event that closes a round: the covered spots that the next begins with."""


class Entry(MachineModel):
    event: Event
    stamp: Stamp
    mark: Mark | None = None
