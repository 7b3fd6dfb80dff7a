"""The codes with which tables join a link. Each is good for one table, and for a short time."""

import hmac
from datetime import timedelta

from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.records import Invitation
from controller.jackpot.signed_orders import Signature
from controller.problem import Problem
from controller.protocol.jackpot import UnknownKey
from controller.protocol.joining import JoinCode, pin_of
from controller.storage.checksum import hash_secret

MINUTES = 15
_NO_SUCH_CODE = "That code is mistyped, used or out of date. `uth jackpot invite` on the server gives another."


def invite(ledger: LedgerStore, table: str, authority: str, signature: Signature) -> JoinCode:
    """Makes a code with which that table can join. Any earlier code for it stops working."""
    if (member := ledger.member(table)) and member.key_hash:
        raise Problem(f"Table {table} is on the link already. Choose another id, or first run `uth jackpot revoke`.")
    code = JoinCode.new(authority)
    invitation = Invitation(table, hash_secret(code.secret), authority, signature.by, signature.reason, ledger.at)
    ledger.head.invitations = [*(each for each in _current(ledger) if each.table != table), invitation]
    ledger.post_order("invitation", f"Table {table} was invited to join, by {signature.by}: {signature.reason}")
    return code


def authority_for(ledger: LedgerStore, pin: str) -> str:
    for invitation in _current(ledger):
        if pin_of(invitation.authority) == pin:
            return invitation.authority
    raise UnknownKey(_NO_SUCH_CODE)


def find(ledger: LedgerStore, secret: str, key_hash: str) -> Invitation:
    """The invitation that has that secret.

    A used one is found only by the table that used it, which may not have had its answer.
    """
    for invitation in _current(ledger):
        if hmac.compare_digest(invitation.secret_hash, hash_secret(secret)) and invitation.key_hash in (None, key_hash):
            return invitation
    raise UnknownKey(_NO_SUCH_CODE)


def _current(ledger: LedgerStore) -> list[Invitation]:
    return [each for each in ledger.head.invitations if abs(ledger.at - each.at) < timedelta(minutes=MINUTES)]
