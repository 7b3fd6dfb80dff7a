"""A currency's decimals, for a journal or a ledger of format 3 or earlier, which did not store them.

Those took them from whichever Babel was installed. For most currencies that was ISO 4217's. The exceptions below
are from comparing Babel 2.14 to 2.19 with the standard.
"""

from typing import Any

from controller.house.currency import Currency, standard_decimals
from controller.problem import Problem

_NEVER_HAD_ANY = {"AFN", "ALL", "IQD", "IRR", "KPW", "LAK", "LBP", "MGA", "MMK", "SOS", "SYP", "YER"}
_CHANGED_IN_BABEL_2_19 = {"COP", "HUF", "IDR", "RSD"}


def check_decimals(currency: Currency, stored: int | None, store: object) -> None:
    """Raises a Problem unless a store's amounts mean what the settings say. `stored` is None if it does not say."""
    possible = _possible_decimals(currency.code) if stored is None else (stored,)
    if len(possible) > 1 and currency.decimals not in possible:
        raise Problem(
            f"{store} does not say whether its amounts in {currency.code} have 0 decimals or 2. Look at a slip or a "
            "report from before the upgrade, and set currency.decimals to the number that it shows."
        )
    if currency.digits not in possible:
        raise Problem(
            f"{store} has amounts in {currency.code} with {possible[0]} decimals, not {currency.digits}. "
            f"Set currency.decimals = {possible[0]}."
        )


def of_a_ledger(stored: Any) -> Any:
    """A ledger's currency, with the decimals that it must have meant, for whatever reads it before its first start."""
    had_none = isinstance(stored, dict) and stored.get("decimals") is None and stored.get("code") in _NEVER_HAD_ANY
    return stored | {"decimals": 0} if had_none else stored


def _possible_decimals(code: str) -> tuple[int, ...]:
    if code in _CHANGED_IN_BABEL_2_19:
        return (0, 2)
    return (0,) if code in _NEVER_HAD_ANY else (standard_decimals(code),)
