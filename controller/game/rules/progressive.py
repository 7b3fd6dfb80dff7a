"""The rows of a progressive, and how a round's winners divide a pool."""

from typing import Annotated, Any, Self

from pydantic import Field, StrictBool, model_validator

from controller.game.hands import Category
from controller.game.money import MICRO, Money, Odds, Rate
from controller.game.rules.holding import Holding, OwnCards
from controller.game.terms import MAX_SEATS, AwardName, spoken
from controller.language import N_, gettext
from controller.validation import AnyCase, MachineModel, Model

ENVY = "envy"
"""The award of a box that gets nothing but envy."""

_WHEN = {"flop": N_("{hand} on the flop"), "turn": N_("{hand} by the turn"), "board": N_("{hand} on the board")}


class Row(Model):
    """One line of a progressive's paytable. It pays odds, or a `share` of a `pool`."""

    hand: Annotated[Category, AnyCase]
    cards: Annotated[OwnCards, AnyCase] = "seven"
    name: AwardName | None = None
    pays: Odds | None = None
    pool: AwardName | None = None
    share: Rate | None = None
    envy: Money = 0
    uses_hole_card: StrictBool = False

    @model_validator(mode="before")
    @classmethod
    def _whole_pool_by_default(cls, row: Any) -> Any:
        return {"share": "100%", **row} if isinstance(row, dict) and row.get("pool") else row

    @model_validator(mode="after")
    def _can_be_paid(self) -> Self:
        if (self.pays is None) == (self.pool is None) or (self.pays and self.share is not None):
            raise ValueError("give either pays, or pool and its share.")
        if self.pool and not 0 < (self.share or 0) <= MICRO:
            raise ValueError("a share is above 0% and at most 100%.")
        if self.cards == "board" and (self.envy or self.uses_hole_card):
            raise ValueError("every box holds the board, so this row can have neither envy nor uses_hole_card.")
        if self.award == ENVY:
            raise ValueError(f"{ENVY} is what the other boxes get. Give this row another name.")
        return self

    @property
    def award(self) -> str:
        return self.name or self.hand.value

    @property
    def hand_in_words(self) -> str:
        hand = gettext(_WHEN.get(self.cards, "{hand}")).format(hand=spoken(self.hand))
        return gettext("{hand}, with a hole card").format(hand=hand) if self.uses_hole_card else hand

    @property
    def pool_in_words(self) -> str:
        words = gettext("the {pool} pool") if self.share == MICRO else gettext("{share} of the {pool} pool")
        return words.format(share=self.model_dump()["share"], pool=spoken(self.pool or ""))

    def fits(self, holding: Holding) -> bool:
        if holding.category_on(self.cards) is not self.hand:
            return False
        return not (self.uses_hole_card and self.cards == "seven" and holding.plays_the_board)


class PoolPart(MachineModel):
    """One box's part of a pool. `shares` has those of all the round's winners of it, in millionths, in the order in
    which they are priced. This box's is at `turn`.
    """

    pool: AwardName
    shares: Annotated[tuple[Annotated[int, Field(gt=0, le=MICRO)], ...], Field(max_length=MAX_SEATS)] = (MICRO,)
    turn: Annotated[int, Field(ge=0)] = 0

    @model_validator(mode="after")
    def _is_one_of_them(self) -> Self:
        if self.turn >= len(self.shares):
            raise ValueError("turn is past the last share.")
        return self

    @property
    def is_last(self) -> bool:
        return self.turn == len(self.shares) - 1

    @property
    def empties_the_pool(self) -> bool:
        return MICRO in self.shares

    def price(self, meter: int) -> int:
        return self._prices(meter)[self.turn]

    def left_of(self, meter: int) -> int:
        return meter - sum(self._prices(meter))

    def _prices(self, meter: int) -> list[int]:
        """Prices each share, rounded down on what is left. Winners of the whole pool split the rest."""
        prices = list[int]()
        wholes = self.shares.count(MICRO)
        for share in self.shares[: len(self.shares) - wholes]:
            prices.append((meter - sum(prices)) * share // MICRO)
        return prices + [(meter - sum(prices)) // max(1, wholes)] * wholes


def pool_parts(winners: dict[int, Row]) -> dict[int, PoolPart]:
    """Each winning seat's part of its pool. They are priced from the dealer's right, shares before whole pools."""
    in_turn = sorted(winners, key=lambda seat: (winners[seat].share == MICRO, -seat))
    parts = {}
    for seat, row in winners.items():
        if row.pool:
            sharing = [other for other in in_turn if winners[other].pool == row.pool]
            shares = tuple(winners[other].share or 0 for other in sharing)
            parts[seat] = PoolPart(pool=row.pool, shares=shares, turn=sharing.index(seat))
    return parts
