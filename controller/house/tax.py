"""The house's rule for flagging a payout for tax."""

from typing import Annotated

from pydantic import Field

from controller.game.money import Money
from controller.house.currency import DOLLARS, Currency
from controller.validation import Model, Whole


class Tax(Model):
    """When a payout is flagged for tax: when it reaches both the amount and the multiple of its stake."""

    amount: Money = 200_000
    multiple: Annotated[Whole, Field(ge=0)] = 300

    def applies(self, paid: int, stake: int) -> bool:
        return paid >= max(self.amount, self.multiple * stake)


def tax_in_force(given: Tax | None, currency: Currency) -> Tax | None:
    """The file's rule. Without one, dollars have the United States' and any other currency has none."""
    return given or (Tax() if currency.code == DOLLARS else None)


def check_tax(given: Tax | None, currency: Currency) -> None:
    if given and currency.code != DOLLARS and "amount" not in given.model_fields_set:
        raise ValueError(f"tax.amount: missing. Its default is in dollars, so give it in {currency.code}.")
