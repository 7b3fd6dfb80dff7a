"""The house's own changes during a pit's soak: to a meter, to a pool's settings, and to the rules."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from controller.house.rule_file import load_rules
from controller.jackpot.admin import LedgerAdmin
from controller.jackpot.ledger_store import reading_ledger
from controller.jackpot.pool_changes import PoolChange
from controller.pit import payouts
from controller.problem import Problem
from hil.pool_model import PoolModel
from hil.soak.pit.dealer import Floor
from hil.soak.pit.machines import ServerMachine
from hil.soak.pit.worths import PoolOrder
from hil.staff import SECOND_SUPERVISOR, SUPERVISOR

WITHOUT_A_JACKPOT = "multi-box"
_OWN_RULES: dict[str, dict[str, Any]] = {
    "for-one": {"jackpot": {"odds_are": "for"}},
    "rounded": {"rounding": {"unit": 500}, "jackpot": {"stake": 100, "awards": {"full_house": "9:2"}}},
}


def rule_sets(folder: Path) -> list[str]:
    """The shipped rule sets with a jackpot and no extra cards, and two of a house's own, which it writes there."""
    for name, changes in _OWN_RULES.items():
        (folder / f"{name}.toml").write_text(tomli_w.dumps({"based_on": "standard", **changes}))
    own = [str(folder / f"{name}.toml") for name in _OWN_RULES]
    return ["standard", "three-pool", "side-bets", "one-meter", "one-meter", *own]


class House:
    """The house's management. It changes which pools there are once at most."""

    def __init__(self, server: ServerMachine, floor: Floor) -> None:
        self._server = server
        self._floor = floor
        self._random = floor.random
        self._worths = floor.cashbook.worths

    def change_a_pool(self) -> None:
        random = self._random
        with suppress(Problem):
            with reading_ledger(self._server.settings.site) as ledger:
                name, meter = random.choice(list(ledger.meters.items()))
                seed = ledger.head.pools[name].seed
            cap = max(meter, seed) + random.choice([70, 5000])
            rate = f"{random.randint(1, 19)}.0033%"
            changes: dict[str, Any] = random.choice([{}, {}, {"cap": cap}, {"contribution": rate}])
            amount = random.randint(-meter // 2, 3 * seed)
            for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
                with payouts.signed(self._server.pit, supervisor, "The house's wish") as admin:
                    event = admin.ledger.next_pool_event_id()
                    if changes and admin.set_pool(name, changes):
                        self._note(admin, event, lambda pools: pools.set_pool(name, changes), "caps and rates set")
                        return
                    if not changes and admin.adjust(name, amount):
                        self._note(admin, event, lambda pools: pools.adjust(name, amount), "meters adjusted")
                        return

    def change_the_rules(self, rules: str) -> None:
        """Gives the server's file other rules. It takes them when it is next switched on."""
        pools = load_rules(rules).jackpot.pools
        now = self._server.settings.pools.keys()
        if set(pools) == now or now == self._worths.opening.keys():
            self._server.switch_off()
            self._server.use_rules(rules)
            self._floor.tally["changes of rules"] += 1

    def change_the_pools_if_due(self) -> None:
        """What two supervisors do when the server's file names other pools than its ledger, as after a restore."""
        settings = self._server.settings
        with suppress(Problem):
            with reading_ledger(settings.site) as ledger:
                closing = ledger.head.pools.keys() - settings.pools.keys()
            change = PoolChange(settings.terms, settings.pools, dict.fromkeys(closing, next(iter(settings.pools))))
            for supervisor in (SUPERVISOR, SECOND_SUPERVISOR) if closing else ():
                with payouts.signed(self._server.pit, supervisor, "New rules") as admin:
                    event = admin.ledger.next_pool_event_id()
                    if admin.change_pools(change)[1]:
                        done = "changes of pools"
                        self._note(admin, event, lambda pools: pools.change_pools(change.pools), done, *change.pools)

    def _note(self, admin: LedgerAdmin, event: int, apply: Callable[[PoolModel], None], done: str, *opens: str) -> None:
        ledger = admin.ledger
        self._worths.orders.append(PoolOrder(ledger.head.version, ledger.history.hash or "", event, apply, opens))
        self._floor.tally[done] += 1
