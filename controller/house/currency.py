"""Minor units as a house prints them."""

from decimal import Decimal
from functools import cache
from typing import Annotated, Self

import iso4217
from babel import Locale, UnknownLocaleError, numbers
from pydantic import Field, field_validator

from controller.game.denomination import Denomination
from controller.validation import MachineModel, Model, Whole

DOLLARS = "USD"
"""The currency that every default amount is in."""


@cache
def standard_decimals(code: str) -> int:
    """A currency's decimals: ISO 4217's, or Babel's for one that the standard has withdrawn."""
    listed = next((each.exponent for each in iso4217.Currency if each.code == code), None)
    return numbers.get_currency_precision(code) if listed is None else listed


class MoneyFormat(MachineModel):
    currency: str
    locale: str
    digits: int


class Currency(Model):
    code: str = DOLLARS
    locale: str = "en_US"
    decimals: Annotated[Whole, Field(ge=0, le=4)] | None = None

    @classmethod
    def of(cls, money: MoneyFormat) -> Self:
        return cls(code=money.currency, locale=money.locale, decimals=money.digits)

    @field_validator("code")
    @classmethod
    def _known_code(cls, code: str) -> str:
        if not numbers.is_currency(code.upper()):
            raise ValueError(f"{code!r:.20} is not a currency. Use its ISO 4217 code, such as USD or EUR.")
        return code.upper()

    @field_validator("locale")
    @classmethod
    def _known_locale(cls, locale: str) -> str:
        try:
            return str(Locale.parse(locale.replace("-", "_")))
        except (ValueError, UnknownLocaleError):
            raise ValueError(f"{locale!r:.20} is not a locale. Use one such as en_US or de_DE.") from None

    @property
    def digits(self) -> int:
        """The decimals of the minor unit: those that were given, or else the standard's."""
        return standard_decimals(self.code) if self.decimals is None else self.decimals

    @property
    def denomination(self) -> Denomination:
        return Denomination(self.code, self.digits)

    @property
    def for_pages(self) -> MoneyFormat:
        return MoneyFormat(currency=self.code, locale=self.locale, digits=self.digits)

    def format_in_ascii(self, minor_units: int) -> str:
        usual = " ".join(self.format(minor_units).split())
        return usual if usual.isascii() else f"{self.code} {Decimal(minor_units).scaleb(-self.digits):,f}"

    def format(self, minor_units: int) -> str:
        return self.denomination.format(minor_units, self.locale)
