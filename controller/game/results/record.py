"""A closed round, as history gives it."""

from datetime import datetime
from typing import Literal

from controller.game.cards import write_cards
from controller.game.results.correction import Correction, amendment_of
from controller.game.results.outcome import dealt_round, doubtful_places, rests_on_keyed_card
from controller.game.results.signatures import large_wins, signers_of
from controller.game.round import Note, Round
from controller.game.round.setup import Mode
from controller.game.shapes import DealtRound, Result
from controller.game.terms import AwardName, Person, Wager, WagerName
from controller.validation import MachineModel


class AwardRecord(MachineModel):
    seat: int
    award: AwardName
    amount: int | None
    handed_over: int | None = None
    envy: int = 0
    rests_on_keyed_card: bool


class LargeWin(MachineModel):
    """One box's large gains on any wager but the jackpot, and the supervisors who checked its cards."""

    seat: int
    gains: dict[WagerName, int]
    signers: tuple[Person, ...]


class Record(MachineModel):
    round: DealtRound
    result: Result | None
    id: str | None = None
    number: int
    version: int
    status: Literal["settled", "by_eye", "void"]
    table: str
    mode: Mode
    rules: str
    currency: str
    decimals: int | None = None
    dealt_by: Person | None
    locked_at: datetime | None
    closed_at: datetime
    burns: str
    players: list[tuple[int, ...]]
    awards: list[AwardRecord]
    large_wins: tuple[LargeWin, ...] = ()
    correction: Correction | None = None
    notes: list[Note]


def net_of(award: AwardRecord, record: Record) -> int | None:
    """A box's gain on its jackpot wager. A pool is handed over as it stands, so the stake comes out of it."""
    (stake,) = (seat.jackpot or 0 for seat in record.round.seats if seat.seat == award.seat)
    results = [each for each in record.result.seats if each.seat == award.seat] if record.result else []
    if results:
        is_a_pool = results[0].net.get(Wager.JACKPOT) is None
    else:
        is_a_pool = award.handed_over != (award.amount or 0) + stake + award.envy
    return award.amount - stake if award.amount is not None and is_a_pool else award.amount


def _status_of(round_: Round) -> Literal["settled", "by_eye", "void"]:
    if round_.void_reason:
        return "void"
    return "by_eye" if doubtful_places(round_) else "settled"


def record_of(round_: Round, closed_at: datetime) -> Record:
    status = _status_of(round_)
    return Record(
        round=dealt_round(round_),
        result=round_.result if status == "settled" else None,
        id=round_.id,
        number=round_.number,
        version=round_.version,
        status=status,
        table=round_.setup.table,
        mode=round_.setup.mode,
        rules=round_.rules.name,
        currency=round_.setup.currency,
        decimals=round_.setup.decimals,
        dealt_by=round_.dealer,
        locked_at=round_.locked_at,
        closed_at=closed_at,
        burns=write_cards(round_.deal.cards_of("burn")),
        players=round_.players,
        awards=[
            AwardRecord(
                seat=seat,
                award=claim.award,
                amount=claim.amount,
                handed_over=round_.awards.worth(seat),
                envy=sum(claim.envy.values()),
                rests_on_keyed_card=rests_on_keyed_card(round_, seat),
            )
            for seat, claim in round_.awards.claims.items()
        ],
        large_wins=tuple(
            LargeWin(seat=seat, gains=gains, signers=signers_of(round_, seat))
            for seat, gains in large_wins(round_).items()
        ),
        correction=amendment_of(round_),
        notes=round_.notes,
    )
