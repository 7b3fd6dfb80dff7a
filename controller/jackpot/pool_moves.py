"""What a lone table's pools hold, and what becomes of a link's meters when they are added."""

from controller.game.money import MICRO
from controller.game.terms import spoken
from controller.jackpot import accounts, pool_history, recovery
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.pool_history import Movement, PoolState
from controller.jackpot.schema import Transfer
from controller.problem import Problem
from controller.protocol.joining import PoolExport


def export_of(lone: LedgerStore) -> PoolExport:
    """What has left a lone table's pools, or would. Raises a Problem while a hit is open."""
    head = lone.head
    if head.exported is None and lone.balance(accounts.CLAIMED):
        raise Problem("A hit is still open. Close its round, or pay what is owed, first.")
    standing = {account: max(0, lone.balance(account)) for account in accounts.of_pools(head.pools)}
    money = {"currency": head.terms.currency, "decimals": head.currency.digits, "balances": head.exported or standing}
    return PoolExport.model_validate({"ledger": head.ledger, "mode": head.terms.mode, **money})


def is_imported(ledger: LedgerStore, exported: PoolExport) -> bool:
    return bool(ledger.latest("import", exported.ledger))


def movement_in(ledger: LedgerStore, exported: PoolExport) -> Movement:
    """The movement that adds those pools to this ledger's. Raises a Problem unless they fit."""
    head = ledger.head
    terms = ledger.head.terms
    if suspension := ledger.history.suspension:
        raise Problem(recovery.describe(suspension))
    if (exported.mode, exported.currency) != (terms.mode, terms.currency) or exported.ledger == head.ledger:
        raise Problem(
            f"Those pools are {exported.mode} {exported.currency} from {exported.ledger}, and do not fit here."
        )
    if exported.decimals not in (None, head.currency.digits):
        raise Problem(f"Those pools have {exported.decimals} decimals, and do not fit here.")
    if exported.balances and exported.balances.keys() != set(accounts.of_pools(head.pools)):
        raise Problem(
            f"The link's pools are {', '.join(head.pools)}, and that table has others. "
            "Change its own to them first, with `uth jackpot change-pools`."
        )
    return Movement([Transfer(accounts.MOVED, account, micros) for account, micros in exported.balances.items()])


def effects_on_the_meters(ledger: LedgerStore, exported: PoolExport) -> list[str]:
    head = ledger.head
    money = ledger.head.currency.format
    standing = PoolState(head.pools, accounts.held_by_pools(head.balances), head.closed)
    after = pool_history.run(standing, [movement_in(ledger, exported)]).states[-1].balances
    return [
        f"{spoken(pool)}: the table's {money(exported.balances[accounts.meter(pool)] // MICRO)}, seed included, "
        f"is added to the link's {money(meter)}. "
        f"The meter will show {money(after.get(accounts.meter(pool), 0) // MICRO)}."
        for pool, meter in ledger.meters.items()
        if exported.balances
    ]
