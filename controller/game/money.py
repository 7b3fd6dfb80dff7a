"""Money is a whole number of minor units, and odds are exact ratios."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator

from controller.validation import AnyCase, Model, Whole

# A million to one on the largest stake is still a whole number that a browser holds exactly.
MAX_STAKE = 9_000_000_000
MAX_ODDS = 1_000_000
# In millionths, as the ledger counts, this still fits in 64 bits.
MAX_AWARD = 10**12
# The ledger counts in millionths of a minor unit, so a rate of up to four decimal places is exact.
MICRO = 1_000_000

Money = Annotated[Whole, Field(ge=0, le=MAX_STAKE)]
Stake = Annotated[Whole, Field(ge=1, le=MAX_STAKE)]

_NUMBER = r"([1-9]\d{0,2}(?:,\d{3}){1,2}|\d{1,7}(?:\.\d{1,2})?)"
_ODDS = re.compile(rf"{_NUMBER}(?:\s*(:|/|-|to|-to-|for|-for-)\s*{_NUMBER})?", re.IGNORECASE)


def parse_odds(written: object) -> Fraction:
    """Read `3:2`, `3 to 2`, `3/2` or `7`. `8 for 1` counts the stake, so it is 7:1."""
    return _parse_odds(str(written))


@lru_cache(maxsize=256)
def _parse_odds(written: str) -> Fraction:
    """Every stored round holds its paytables, so the same few are read again and again."""
    match = _ODDS.fullmatch(written.strip())
    if not match:
        raise ValueError(f'{written!r:.40} is not odds. Write them as "3:2", "3 to 2", "5 for 2" or 7.')
    win, stake = (Fraction(number.replace(",", "")) for number in match.groups("1")[::2])
    if "for" in (match[2] or "").lower():
        win -= stake
    if not (win > 0 and stake and win / stake <= MAX_ODDS):
        raise ValueError(f"{written!r} is out of range. Odds are above zero and at most {MAX_ODDS:,} to 1.")
    return win / stake


def write_odds(odds: Fraction) -> str:
    return f"{odds.numerator}:{odds.denominator}"


Odds = Annotated[
    Fraction,
    PlainValidator(parse_odds, json_schema_input_type=str),
    PlainSerializer(write_odds, return_type=str),
]


PUSH = "push"


def write_pay(pay: Fraction) -> str:
    return write_odds(pay) if pay else PUSH


def _parse_pay(written: object) -> Fraction:
    return Fraction(0) if str(written).strip().lower() == PUSH else parse_odds(written)


Pay = Annotated[
    Fraction, PlainValidator(_parse_pay, json_schema_input_type=str), PlainSerializer(write_pay, return_type=str)
]
"""What a side wager's row pays: odds, or zero for a push."""


def _parts_per_million(written: object) -> int:
    match = re.fullmatch(r"(\d{1,3}(?:\.\d{1,4})?)\s*%", str(written).strip())
    if not match:
        raise ValueError(f'{written!r:.20} is not a rate. Write a percentage with its sign, such as "2.5%".')
    return int(Decimal(match[1]) * MICRO / 100)


Rate = Annotated[
    int,
    BeforeValidator(_parts_per_million, json_schema_input_type=str),
    PlainSerializer(lambda rate: f"{Decimal(rate * 100) / MICRO:f}%", return_type=str),
]


def is_struck(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() == "none"


def without_struck_rows(rows: Any) -> Any:
    return {name: value for name, value in rows.items() if not is_struck(value)} if isinstance(rows, dict) else rows


class Rounding(Model):
    unit: Stake = 1
    direction: Annotated[Literal["down", "up", "nearest"], AnyCase] = "down"

    def win(self, stake: int, odds: Fraction) -> int:
        """Whole odds are paid chip for chip. Only odds such as 3:2 can leave a fraction to round."""
        if odds.denominator == 1:
            return stake * odds.numerator
        units = stake * odds / self.unit
        rounded = {
            "down": math.floor(units),
            "up": math.ceil(units),
            "nearest": math.floor(units + Fraction(1, 2)),
        }
        return rounded[self.direction] * self.unit
