"""The money that an amendment leaves to move. It counts from what was really paid: the round as it first closed, and
whatever a supervisor has since recorded as moved. A jackpot award is not part of it, since the ledger has it as a hit.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from controller.formats import archive as formats
from controller.game import events
from controller.game.play.amendments import reverses_two_signatures
from controller.game.refusal import Refused
from controller.game.results.correction import Correction, SeatChange, as_settled, correction_of
from controller.game.round import Round
from controller.game.round.phases import Phase
from controller.game.state import State
from controller.game.step import step
from controller.game.terms import ANY_SUPERVISOR, Person
from controller.game.view.corrections import draw_correction
from controller.game.view.shape import CardCorrection, ChangeLine
from controller.game.wording import Refusal
from controller.jackpot.admin import LedgerAdmin
from controller.jackpot.ledger_store import LedgerStore, subjects_of
from controller.pit.filed_rounds import FiledRound, as_played
from controller.problem import Problem
from controller.protocol.pit import Amendment
from controller.validation import Model

_MOVED = "moved"


class Move(Model):
    """`amount` went to the player, or came back if it is negative. With `is_all`, that version needs no more."""

    seat: int
    version: int
    amount: int
    is_all: bool


@dataclass(frozen=True)
class Difference:
    """One seat's. `to_move` is None while an amount was never keyed. `doubt` says why it may have moved unrecorded."""

    seat: int
    lines: list[ChangeLine]
    moved: int
    to_move: int | None
    is_open: bool
    doubt: str


@dataclass(frozen=True)
class Preview:
    cards: list[CardCorrection]
    differences: list[Difference]
    awards: dict[int, ChangeLine]
    needs_a_second: bool


def differences_of(filed: FiledRound, ledger: LedgerStore) -> list[Difference]:
    return list(_differences(filed, as_played(filed.versions[-1]), ledger)) if len(filed.versions) > 1 else []


def preview(filed: FiledRound, amendment: Amendment, supervisor: Person, ledger: LedgerStore) -> Preview:
    """It is tried by the game itself, so it raises Refused where the table would."""
    stored = as_played(filed.versions[-1])
    if filed.versions[-1].record.closed_at != amendment.closed_at:
        raise Refused(Refusal.OTHER_VERSION())
    holds = Counter[int]()
    for hit in ledger.hits_about(subjects_of(filed.key).values()):
        holds[hit.seat] += hit.paid
        stored.awards.signers |= {} if hit.rejected else {hit.seat: tuple(hit.signers)}
    amended = _amended(stored, amendment, supervisor)
    as_paid = as_settled(stored).model_copy(update={"handed_over": dict(holds)})
    correction = correction_of(as_paid, amended).model_copy(update={"is_for_the_pit": False})
    drawn = draw_correction(correction, ledger.head.currency.denomination, amended.version)
    awards = {
        seat.seat: line
        for seat, in_words in zip(correction.seats, drawn.seats, strict=True)
        for change, line in zip(seat.wagers, in_words.lines, strict=True)
        if change.is_the_award
    }
    return Preview(drawn.cards, list(_differences(filed, amended, ledger)), awards, reverses_two_signatures(amended))


def record_move(filed: FiledRound, move: Move, admin: LedgerAdmin) -> bool:
    """Returns whether anything of that round is left to move."""
    record, money = filed.versions[-1].record, admin.ledger.head.currency.format
    standing = next((each for each in differences_of(filed, admin.ledger) if each.seat == move.seat), None)
    if move.version != record.version or not (standing and standing.is_open):
        raise Problem("That has been recorded already, or the round has been amended again. Look again.")
    if record.dealt_by and record.dealt_by.id == admin.signature.by.id:
        raise Problem("Nobody settles a round that they dealt.")
    if not (move.amount or move.is_all):
        raise Problem("Key what moved, or say that no more will.")
    if (due := standing.to_move) is not None and not min(0, due) <= move.amount <= max(0, due):
        raise Problem(f"{money(abs(due))} is to be {'paid' if due > 0 else 'taken'}, so that cannot be right.")
    what = f"{money(abs(move.amount))} was {'taken from' if move.amount < 0 else 'paid to'} seat {move.seat}"
    rest = ", and no more will move" if move.is_all and move.amount != due else ""
    admin.record(_MOVED, f"Table {record.table}, round {record.number}: {what}{rest}", f"{_MOVED}/{filed.key}", move)
    return any(each.is_open for each in differences_of(filed, admin.ledger))


def doubt_after_a_restore(ledger: LedgerStore, since: datetime) -> str:
    is_in_doubt = ledger.history.restored_at and since < ledger.history.restored_at
    return "The ledger has been restored since, so this may have moved already. Check first." if is_in_doubt else ""


def _doubt(filed: FiledRound, ledger: LedgerStore) -> str:
    if not (amended := [dossier.record for dossier in filed.versions[1:]]):
        return ""
    return formats.doubt_about(amended) or doubt_after_a_restore(ledger, amended[0].closed_at)


def _amended(stored: Round, amendment: Amendment, supervisor: Person) -> Round:
    def entry(event: events.Event, by: Person) -> events.Entry:
        stamp = events.Stamp(at=datetime.now(UTC), tick=0, approved_by=by, order="preview")
        return events.Entry(event=event, stamp=stamp)

    idle = State(stored.setup, Round(stored.number + 1, stored.setup, Phase.CLOSED), run="preview")
    outcome = step(idle, entry(events.Recall(stored=stored, reason=amendment.reason), ANY_SUPERVISOR))
    for correction in amendment.corrections:
        if outcome.closed:
            raise Refused(Refusal.AFTER_A_VOID())
        outcome = step(outcome.state, entry(correction, supervisor))
    return outcome.closed or outcome.state.round


def _differences(filed: FiledRound, round_: Round, ledger: LedgerStore) -> Iterator[Difference]:
    first = as_settled(as_played(filed.versions[0])).model_copy(update={"awards": round_.awards.claims})
    changes = {each.seat: each for each in correction_of(first, round_).seats}
    moves = ledger.entries(_MOVED, f"{_MOVED}/{filed.key}", Move)
    doubt, currency = _doubt(filed, ledger), ledger.head.currency.denomination
    for seat in sorted({*changes, *(move.seat for move in moves)}):
        change, own = changes.get(seat, SeatChange(seat=seat, wagers=[], move=0)), [m for m in moves if m.seat == seat]
        (drawn,) = draw_correction(Correction(cards=[], seats=[change]), currency, round_.version).seats
        moved = sum(move.amount for move in own)
        to_move = None if change.move is None else change.move - moved
        is_closed = to_move == 0 or any(move.is_all and move.version == round_.version for move in own)
        yield Difference(seat, drawn.lines, moved, to_move, not is_closed, doubt)
