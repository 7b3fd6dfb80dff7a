"""What a minor unit is, and how an amount of them is printed."""

from copy import copy
from decimal import Decimal
from typing import NamedTuple

from babel import Locale, numbers


class Denomination(NamedTuple):
    """A currency, and how many decimals its minor unit has. Where that was never recorded, Babel's guess is used."""

    code: str
    decimals: int | None = None

    def format(self, minor_units: int, locale: str) -> str:
        decimals = numbers.get_currency_precision(self.code) if self.decimals is None else self.decimals
        pattern = copy(Locale.parse(locale).currency_formats["standard"])
        pattern.frac_prec = (decimals, decimals)
        return str(pattern.apply(Decimal(minor_units).scaleb(-decimals), locale, self.code, currency_digits=False))
