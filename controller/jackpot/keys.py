"""The key that each linked table signs in with. The ledger keeps only its hash."""

import secrets

from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.records import LinkedTable
from controller.problem import Problem
from controller.storage.checksum import hash_secret


def issue_key(ledger: LedgerStore, table: str) -> str:
    """Gives a table a new key. Any earlier one stops working."""
    key = secrets.token_urlsafe(32)
    set_key(ledger, ledger.member(table) or LinkedTable(table), hash_secret(key), "was given a key")
    return key


def revoke_key(ledger: LedgerStore, table: str) -> None:
    if not (member := ledger.member(table)):
        raise Problem(f"There is no table {table}. `uth jackpot status` lists them.")
    set_key(ledger, member, None, "had its key revoked")


def set_key(ledger: LedgerStore, member: LinkedTable, key_hash: str | None, what: str) -> None:
    member.key_hash = key_hash
    ledger.save_member(member)
    ledger.head.generation += 1
    ledger.post_order("key", f"Table {member.id} {what}.")
