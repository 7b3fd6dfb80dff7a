"""What a round owes the jackpot controller in news: the difference between two positions."""

from typing import Literal

from controller.game.state import Position, Round
from controller.game.terms import Award
from controller.validation import Model


class JackpotChange(Model):
    """`amount` is the stake of a wager, or the gain of a fixed award. A pool has none: the controller knows it."""

    kind: Literal["wager", "refund", "claim", "withdrawal", "payment"]
    round: int
    seat: int
    award: Award | None = None
    amount: int | None = None


def position_of(round_: Round) -> Position:
    if round_.void_reason:
        return Position()
    claims = dict(round_.awards)
    before = round_.posted
    still_paid = {seat for seat in before.paid if claims.get(seat) == before.claims[seat]}
    paid = claims if round_.is_over else still_paid
    return Position(wagers=frozenset(round_.jackpot_seats), claims=claims, paid=frozenset(paid))


def changes(round_: Round, after: Position) -> list[JackpotChange]:
    """In the order that the ledger needs: a claim is undone before its wager, and made after it."""
    before, number, stake = round_.posted, round_.number, round_.rules.jackpot.stake
    altered = {seat for seat in before.claims | after.claims if before.claims.get(seat) != after.claims.get(seat)}
    stakes = [("refund", before.wagers - after.wagers), ("wager", after.wagers - before.wagers)]

    def awards(kind: str, seats: set[int], position: Position) -> list[dict[str, object]]:
        return [{"kind": kind, "seat": seat, **position.claims[seat].model_dump()} for seat in sorted(seats)]

    news = [
        *awards("withdrawal", altered & before.claims.keys(), before),
        *({"kind": kind, "seat": seat, "amount": stake} for kind, seats in stakes for seat in sorted(seats)),
        *awards("claim", altered & after.claims.keys(), after),
        *awards("payment", set(after.paid - (before.paid - altered)), after),
    ]
    return [JackpotChange.model_validate({"round": number, **each}) for each in news]
