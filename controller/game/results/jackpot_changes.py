"""The messages for the ledger: how a round's wagers, claims and payments differ from what it was last told."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from controller.game.cards import write_cards
from controller.game.money import MAX_AWARD
from controller.game.results.signatures import is_signed
from controller.game.round import Round
from controller.game.round.awards import Claim, JackpotStanding
from controller.game.rules.progressive import PoolPart
from controller.game.terms import MAX_SEATS, AwardName, Person
from controller.validation import Label, MachineModel, Remark

Kind = Literal[
    "wager", "refund", "claim", "guarantee", "verification", "slip", "payment", "rejection", "reconciliation"
]  # fmt: skip
# The kinds whose receipt says what a pool is worth.
PRICED = ("claim", "guarantee", "verification")
Amount = Annotated[int, Field(ge=0, le=MAX_AWARD)]


class JackpotChange(MachineModel):
    """One thing that the ledger must hear of one seat.

    `amount` is: a wager's or refund's stake; a fixed award's gain; the least that a guaranteed hit is worth; what
    was signed for; the award that a slip was printed for; what the table paid; or the stakes that a restored table
    lost. A pool's claim has none, unless it is an amendment's.

    `handed_over` is all that the box gets for its award, and `paid_before` the part that the dealer was shown as paid
    already. A payment that `is_left_to_the_pit` closes an amendment, and the table handed nothing over. A claim on a
    pool says which `part` of it is this box's. An amendment's message, and a wager that is added after the deal, says
    when its round was `locked_at`.
    """

    kind: Kind
    round: Amount
    seat: Annotated[int, Field(ge=0, le=MAX_SEATS)] = 0
    amount: Amount | None = None
    award: AwardName | None = None
    cards: Remark | None = None
    stake: Amount | None = None
    dealer: Person | None = None
    second_signature_above: Amount | None = None
    signers: Annotated[tuple[Person, ...], Field(max_length=2)] = ()
    round_id: Label | None = None
    version: Amount | None = None
    handed_over: Amount | None = None
    paid_before: Amount = 0
    part: PoolPart | None = None
    envy: Amount = 0
    is_left_to_the_pit: bool = False
    locked_at: AwareDatetime | None = None


def standing_of(round_: Round) -> JackpotStanding:
    """Where the round should stand with the ledger, as it is now. An amendment counts only once it has closed."""
    if round_.is_from_a_backup or (round_.is_amended and not round_.is_over):
        return round_.posted
    if round_.void_reason:
        return JackpotStanding()
    claims = round_.awards.claims
    return JackpotStanding(
        wagers=frozenset(round_.jackpot_seats),
        claims=claims,
        guaranteed=frozenset(round_.awards.guaranteed),
        verified=frozenset(
            seat for seat in round_.awards.claims if seat in round_.awards.signers and is_signed(round_, seat)
        ),
        paid=frozenset(claims if round_.is_over else ()),
    )


def _in_turn(claims: dict[int, Claim]) -> list[int]:
    """The claiming seats, with those that divide one pool together and in the order in which they are priced."""
    return sorted(claims, key=lambda seat: (part.pool, part.turn) if (part := claims[seat].part) else ("", seat))


def change_of(round_: Round, kind: Kind, seat: int, **facts: object) -> JackpotChange:
    about = {"round": round_.number, "round_id": round_.id, "version": round_.version, "seat": seat}
    is_late = round_.is_amended or (kind == "wager" and round_.deal.cards)
    when = {"locked_at": round_.locked_at} if is_late else {}
    return JackpotChange.model_validate({"kind": kind, **about, **when, **facts})


def changes(round_: Round, after: JackpotStanding) -> Iterator[JackpotChange]:
    """The messages that take the ledger from `posted` to `after`.

    They come in the order that it needs: a claim is undone before its wager, and made after it.
    """
    before = round_.posted
    stake = round_.rules.jackpot.stake
    altered = {seat for seat in before.claims | after.claims if before.claims.get(seat) != after.claims.get(seat)}
    change = partial(change_of, round_)
    for seat in reversed([seat for seat in _in_turn(before.claims) if seat in altered]):
        yield change("rejection", seat, award=before.claims[seat].award)
    yield from (change("refund", seat, amount=stake) for seat in sorted(before.wagers - after.wagers))
    yield from (change("wager", seat, amount=stake) for seat in sorted(after.wagers - before.wagers))
    for seat in _in_turn(after.claims):
        if seat in altered:
            claim = after.claims[seat]
            cards = f"{write_cards(round_.deal.cards_of(seat))} | {write_cards(round_.deal.cards_of('board'))}"
            then = round_.awards.meters_before_wagers.get(claim.part.pool) if claim.part and round_.is_amended else None
            amount = then if claim.amount is None else claim.amount
            slip = {"cards": cards, "stake": stake, "dealer": round_.dealer, "handed_over": claim.handed_over}
            two = round_.setup.procedures.second_signature_above
            prize = {"award": claim.award, "amount": amount, "part": claim.part, "envy": sum(claim.envy.values())}
            yield change("claim", seat, second_signature_above=two, **prize, **slip)
    for seat, claim in sorted(after.claims.items()):
        worth = None if round_.is_amended or round_.is_from_a_backup else round_.awards.worth(seat)
        if seat in after.guaranteed - (before.guaranteed - altered):
            yield change("guarantee", seat, award=claim.award, amount=round_.awards.guarantee_of(claim))
        if seat in after.verified - (before.verified - altered):
            people = {"dealer": round_.dealer, "signers": round_.awards.signers[seat]}
            yield change("verification", seat, award=claim.award, amount=worth, **people)
        if seat in after.paid - (before.paid - altered):
            paid = {"handed_over": worth or claim.handed_over, "paid_before": round_.awards.already_had.get(seat, 0)}
            prize = {"award": claim.award, "amount": claim.amount if claim.part is None else worth, "part": claim.part}
            yield change("payment", seat, stake=stake, is_left_to_the_pit=round_.is_amended, **prize, **paid)


def standing_after(told: Iterable[JackpotChange], claims: Mapping[int, Claim]) -> JackpotStanding:
    """Where a round stands once those messages have been sent.

    A message gives only the sum of a box's envy, so whose hands that is for is taken from `claims`.
    """
    wagers = set[int]()
    standing = dict[int, Claim]()
    since_the_claim = defaultdict[int, set[Kind]](set)
    for change in told:
        match change.kind:
            case "wager":
                wagers.add(change.seat)
            case "refund":
                wagers.discard(change.seat)
            case "claim":
                standing[change.seat] = _claim_in(change, claims.get(change.seat))
                since_the_claim[change.seat] = set()
            case "rejection":
                standing.pop(change.seat, None)
            case _:
                since_the_claim[change.seat].add(change.kind)

    def seats_with(kind: Kind) -> frozenset[int]:
        return frozenset(seat for seat in standing if kind in since_the_claim[seat])

    return JackpotStanding(
        wagers=frozenset(wagers),
        claims=standing,
        guaranteed=seats_with("guarantee"),
        verified=seats_with("verification"),
        paid=seats_with("payment"),
    )


def _claim_in(change: JackpotChange, known: Claim | None) -> Claim:
    envy = known.envy if known and sum(known.envy.values()) == change.envy else {}
    gain = None if change.part else change.amount
    return Claim(award=change.award or "", amount=gain, handed_over=change.handed_over, part=change.part, envy=envy)
