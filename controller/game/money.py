"""Money is a whole number of minor units, and odds are exact ratios."""

import math
import re
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field, PlainSerializer, PlainValidator

from controller.validation import AnyCase, Model, Whole

# A million to one on the largest stake is still a whole number that a browser holds exactly.
MAX_STAKE = 9_000_000_000
MAX_ODDS = 1_000_000
# In millionths, as the ledger counts, this still fits in 64 bits.
MAX_AWARD = 10**12

Money = Annotated[Whole, Field(ge=0, le=MAX_STAKE)]
Stake = Annotated[Whole, Field(ge=1, le=MAX_STAKE)]

_NUMBER = r"([1-9]\d{0,2}(?:,\d{3}){1,2}|\d{1,7}(?:\.\d{1,2})?)"
_ODDS = re.compile(rf"{_NUMBER}(?:\s*(?::|/|-|to|-to-)\s*{_NUMBER})?", re.IGNORECASE)


def parse_odds(written: object) -> Fraction:
    """Read `3:2`, `3 to 2`, `3/2` or `7`."""
    return _parse_odds(str(written))


@lru_cache(maxsize=256)
def _parse_odds(written: str) -> Fraction:
    """Every stored round holds its paytables, so the same few are read again and again."""
    match = _ODDS.fullmatch(written.strip())
    if not match:
        raise ValueError(f'{written!r:.40} is not odds. Write them as "3:2", "3 to 2", "3/2" or 7.')
    win, stake = (Fraction(number.replace(",", "")) for number in match.groups("1"))
    if not (win and stake and win / stake <= MAX_ODDS):
        raise ValueError(f"{written!r} is out of range. Odds are above zero and at most {MAX_ODDS:,} to 1.")
    return win / stake


def write_odds(odds: Fraction) -> str:
    return f"{odds.numerator}:{odds.denominator}"


Odds = Annotated[
    Fraction,
    PlainValidator(parse_odds, json_schema_input_type=str),
    PlainSerializer(write_odds, return_type=str),
]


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
