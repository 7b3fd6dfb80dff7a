"""The house's rule for flagging a payout for tax."""

from typing import Annotated

from pydantic import Field

from controller.game.money import Money
from controller.validation import Model, Whole


class Tax(Model):
    """When a payout is flagged for tax: when it reaches both the amount and the multiple of its stake."""

    amount: Money = 60_000
    multiple: Annotated[Whole, Field(ge=0)] = 300

    def applies(self, paid: int, stake: int) -> bool:
        return paid >= max(self.amount, self.multiple * stake)
