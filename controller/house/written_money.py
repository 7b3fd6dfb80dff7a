"""Money as people write it, in a file or after a flag.

"5.00" and "1,250.00" are money. Bare digits are minor units, as they are in JSON.
"""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from decimal import Decimal
from typing import Any

from controller.game.money import is_struck
from controller.house.currency import Currency
from controller.problem import Problem
from controller.validation import checked

_IN_A_SETTINGS_FILE = (
    "procedures.verify_awards_from",
    "procedures.second_signature_above",
    "pools.*.seed",
    "pools.*.cap",
    "tax.amount",
)
_BARE = re.compile(r"[+-]?[0-9]{1,18}")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[,.][0-9]{3}")
_WRITTEN = re.compile(
    r"""(?P<sign>[+-]?)
    (?P<whole> [0-9]{1,15} | [1-9][0-9]{0,2} (?P<separator>[,.\s']) [0-9]{3} (?:(?P=separator)[0-9]{3}){0,3} )
    (?: (?P<point>[.,]) (?P<part>[0-9]{1,4}) )?""",
    re.VERBOSE,
)


def is_bare(text: str) -> bool:
    """Whether an amount is digits alone, and so in minor units."""
    return bool(_BARE.fullmatch(text.strip()))


def minor_units(written: object, currency: Currency) -> int:
    """Reads an amount. Raises ValueError for what is not money, or could be read in two ways."""
    if isinstance(written, float):
        raise ValueError(f'{written} has no quotes. Write it as "{written:.{max(currency.digits, 2)}f}".')
    if is_bare(text := str(written).strip()):
        return int(text)
    example = f'"{as_written(1250 * 10**currency.digits, currency)}"'
    if not (match := _WRITTEN.fullmatch(text)) or (match["point"] and match["point"] == match["separator"]):
        raise ValueError(f"{text!r:.30} is not an amount. Write it as {example}, with no sign of its currency.")
    if _can_be_read_two_ways(match, currency.digits):
        raise ValueError(f"{text!r} could be read in two ways. Write it with its decimals, as in {example}.")
    whole = re.sub("[^0-9]", "", match["whole"])
    if currency.digits == 0 and _THOUSANDS.fullmatch(text):
        return int(f"{match['sign']}{whole}{match['part']}")
    amount = Decimal(f"{match['sign']}{whole}.{match['part'] or 0}").scaleb(currency.digits)
    if amount != int(amount) or len(match["part"] or "") > max(currency.digits, 2):
        raise ValueError(f"{text!r} has more decimals than {currency.code}, which has {currency.digits}.")
    return int(amount)


def _can_be_read_two_ways(match: re.Match[str], digits: int) -> bool:
    """Whether an amount is ambiguous.

    Without decimals it may be of either unit. A lone mark before three digits may set off thousands.
    """
    if not (digits and match["part"]):
        return bool(digits)
    return len(match["part"]) == 3 and not match["separator"] and (digits, match["point"]) != (3, ".")


def as_written(amount: int, currency: Currency) -> str:
    return f"{Decimal(amount).scaleb(-currency.digits):,.{currency.digits or 2}f}"


def places_of(content: Any, path: str, key: str = "") -> Iterator[tuple[Any, Any, str]]:
    """Each value at a dotted path, as its holder, its key there and its name. A star is any key, or any row."""
    if not isinstance(content, dict | list):
        return
    step, _, rest = path.partition(".")
    inside: Iterable[tuple[Any, Any]] = enumerate(content) if isinstance(content, list) else content.items()
    for name, value in inside:
        if step in ("*", name):
            named = f"{key}[{name}]" if isinstance(name, int) else f"{key}.{name}".lstrip(".")
            if rest:
                yield from places_of(value, rest, named)
            else:
                yield content, name, named


def in_minor_units(content: Any, paths: Iterable[str], currency: Currency, source: object) -> Any:
    """A file's content, with the money at those paths in minor units. Raises a Problem that lists every mistake."""
    converted = deepcopy(content)
    mistakes = []
    for holder, key, name in (place for path in paths for place in places_of(converted, path)):
        try:
            if isinstance(holder[key], str | float) and not is_struck(holder[key]):
                holder[key] = minor_units(holder[key], currency)
        except ValueError as error:
            mistakes.append(f"{source}: {name}: {error}" if source else f"{name}: {error}")
    if mistakes:
        raise Problem("\n".join(mistakes))
    return converted


def settings_in_minor_units(content: Any, source: object) -> Any:
    """A table's or a server's file, with its money in minor units of the currency that it names."""
    try:
        currency = checked(Currency, content.get("currency", {}))
    except Problem:
        currency = Currency()  # The file's own check then names that mistake, beside any others.
    return in_minor_units(content, _IN_A_SETTINGS_FILE, currency, source)
