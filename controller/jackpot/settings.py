"""What a lone table's file or a server's says of its ledger."""

from dataclasses import dataclass
from typing import Protocol, Self

from controller.game.hands import Category
from controller.game.rules import JackpotRules
from controller.house.calendar import Calendar
from controller.house.currency import DOLLARS, Currency
from controller.house.display import DisplaySection
from controller.house.sections import PitSettings
from controller.house.tax import Tax, tax_in_force
from controller.jackpot.pools import Pools
from controller.protocol.jackpot import SharedRules


class LedgerSections(Protocol):
    """The sections that a lone table's file and a server's both have for their ledger."""

    @property
    def currency(self) -> Currency: ...
    @property
    def display(self) -> DisplaySection: ...
    @property
    def pools(self) -> Pools: ...
    @property
    def tax(self) -> Tax | None: ...
    @property
    def pit(self) -> PitSettings: ...


@dataclass(frozen=True)
class LedgerSettings:
    """What a ledger is opened with.

    `given` has the pools that the file sets, and `pools` those with the defaults for the rest.
    """

    terms: SharedRules
    jackpot: JackpotRules
    currency: Currency
    display: DisplaySection
    pools: Pools
    given: Pools
    tax: Tax | None
    two_to_lower: bool
    calendar: Calendar
    lone_rules: str | None = None
    """The fingerprint of a lone table's rule file."""

    @classmethod
    def of(
        cls,
        file: LedgerSections,
        terms: SharedRules,
        jackpot: JackpotRules,
        pools: Pools,
        lone_rules: str | None = None,
    ) -> Self:
        return cls(
            terms=terms,
            jackpot=jackpot,
            currency=file.currency,
            display=file.display,
            pools=pools,
            given=file.pools,
            tax=tax_in_force(file.tax, file.currency),
            two_to_lower=file.pit.two_to_lower,
            calendar=file.pit,
            lone_rules=lone_rules,
        )

    @property
    def doubt_of_the_zone(self) -> str | None:
        """Why the time zone may be wrong, if it may.

        Raspberry Pi OS is in London until it is told otherwise, and the gaming day would follow it.
        """
        is_by_default = not self.calendar.time_zone and str(self.calendar.zone) == "Europe/London"
        if is_by_default and self.terms.mode == "live" and self.currency.code != "GBP":
            return (
                "pit.time_zone: missing, and this machine is on London's time, as a new Pi is. Name the house's zone."
            )
        return None

    def why_not_open(self) -> str | None:
        """Why a new live ledger must not begin on its defaults, if it would."""
        return self._doubt_of_the_pools() or self.doubt_of_the_zone

    def _doubt_of_the_pools(self) -> str | None:
        by_default = {name: pool for name, pool in self.pools.items() if name not in self.given}
        if not (by_default and self.terms.mode == "live" and self.jackpot.offered):
            return None
        remedy = f"Give the seed and contribution of {', '.join(by_default)} in [pools]."
        if self.currency.code != DOLLARS:
            return f"pools: the default seeds are in dollars, and this ledger is in {self.currency.code}. {remedy}"
        lesser = [row.pays for row in self.jackpot.rows if row.pays and row.hand is not Category.ROYAL_FLUSH]
        if any(pool.seed < self.jackpot.stake * (odds + 1) for pool in by_default.values() for odds in lesser):
            return f"pools: at a default seed, a pool would pay less than a fixed award of these rules. {remedy}"
        return None
