"""Recovery of a ledger that has lost history: one that was restored, put back from an image, or failed over.

The problem. Such a ledger has forgotten wagers and hits that really happened. If it went on, its meters would offer a
jackpot that has been paid. But nothing is lost for good, since each table still has its messages and their receipts.

Noticing. `uth restore` says so. Otherwise a table does: it keeps the furthest `LedgerPoint` that it has seen, and gives
it at every call. If the ledger has no posting with that hash, it has lost history (`compare`). At each hit on a pool
every table calls in, so there is a witness even if the winning table is off.

Suspending. The ledger begins a new epoch, so that the same loss is not noticed twice, and no table takes a jackpot
wager. Each table steps back through its outbox until the ledger can follow, and sends everything from there with the
receipts that it once got. These messages are kept aside, and not booked: a hit's price depends on every wager before
it, from every table.

Reopening. When each table has sent all that it holds, or two supervisors have written it off, the messages are booked
in the order of their old receipts. So the amounts and the hit numbers come out as they were, whichever table was first
to reconnect.

A table's place may have changed hands, so the machine that answers for it need not be the one that won a pool. The
witnesses know how many such hits there were. If one is still missing, the pools wait for it, or for a write-off.

An example. The backup has the meter at $500. Then A wagered (position 11), B wagered (12), and A hit for $502 (13).
After the restore A resends 11 and 13. Booked at once, its hit would find $501. Instead the ledger waits for B, books
11, 12 and 13, and the hit takes $502 from the meter again.

What no table holds. Supervisors' own orders are lost unless the second place had them, and one of them may have paid a
hit. So a hit that looks owed afterwards `needs_confirming` against the slips before it can be paid.
"""

import heapq
import math
import uuid
from collections import defaultdict
from collections.abc import Iterator

from controller.game.money import MICRO
from controller.game.terms import spoken
from controller.jackpot import places
from controller.jackpot.accounts import STAKES, WINNINGS
from controller.jackpot.delivery import book
from controller.jackpot.hit_queries import open_hits
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.records import Incoming, LinkedTable, Suspension, Totals
from controller.protocol.jackpot import LedgerPoint

SET_BACK = "The ledger was set back"
SUSPENDED = "The ledger was restored, and no table takes jackpot wagers until each has resent."


def point_of(ledger: LedgerStore) -> LedgerPoint:
    """How far the ledger has got, for a table to remember."""
    head = ledger.head
    history = ledger.history
    return LedgerPoint(
        epoch=history.epoch,
        posting=head.version,
        hash=history.hash or "",
        position=history.position,
        generation=head.generation,
        meters=ledger.meters,
        pool_hits=history.pool_hits,
    )


def compare(ledger: LedgerStore, table: str, seen: LedgerPoint) -> None:
    """Suspends the pools if that table has seen history that this ledger neither holds nor knows that it has lost."""
    history = ledger.history
    if seen.posting <= ledger.head.version and ledger.hash_of(seen.posting) == seen.hash:
        return
    if seen.epoch not in history.earlier_epochs:
        if seen.epoch != history.epoch:
            history.earlier_epochs.append(seen.epoch)
        suspend(ledger, f"Table {table} has seen entries that this ledger no longer has.")
    if (suspension := history.suspension) and seen.position > (
        suspension.furthest.position if suspension.furthest else 0
    ):
        suspension.furthest = seen


def totals_of(ledger: LedgerStore) -> Totals:
    return Totals(-ledger.balance(STAKES) // MICRO, ledger.balance(WINNINGS) // MICRO, ledger.meters)


def shortfall(ledger: LedgerStore, set_aside: Totals | None) -> str:
    """Says in money what a ledger lacks of the one that it replaced, if anything."""
    own = totals_of(ledger)
    money = ledger.head.currency.format
    if not set_aside or (own.stakes >= set_aside.stakes and own.paid >= set_aside.paid):
        return ""
    stakes = max(0, set_aside.stakes - own.stakes)
    paid = max(0, set_aside.paid - own.paid)
    return (
        f"The ledger that was set aside had {money(stakes)} more of stakes and {money(paid)} more of payouts, "
        f"and stood at {spell_meters(ledger, set_aside.meters)}."
    )


def suspend(ledger: LedgerStore, cause: str, set_aside: Totals | None = None) -> None:
    """Begins a new epoch, and stops the pools until every table has resent."""
    history = ledger.history
    members = ledger.members()
    keyed = [member for member in members if member.key_hash]
    furthest = history.suspension.furthest if history.suspension else None
    set_aside = set_aside or (history.suspension.set_aside if history.suspension else None)
    history.epoch, history.earlier_epochs = uuid.uuid4().hex, [*history.earlier_epochs, history.epoch]
    history.restored_at = ledger.at
    history.suspension = Suspension(
        ledger.at, [member.id for member in keyed or members], furthest, set_aside=set_aside
    )
    ledger.head.generation += 1
    for member in members:
        member.resend = "due"
        ledger.save_member(member)
    for hit in open_hits(ledger):
        hit.needs_confirming = True
        ledger.save_hit(hit)
    ledger.post_order("suspension", f"{cause} The pools are suspended until every table has resent.")
    reopen_if_ready(ledger)


def note_resent(ledger: LedgerStore, member: LinkedTable) -> None:
    """Notes that a table has sent all that it holds, and reopens the pools if it was the last."""
    member.resend = None
    ledger.save_member(member)
    if (suspension := ledger.history.suspension) and member.id in suspension.awaited:
        suspension.awaited.remove(member.id)
    ledger.post_order("resent", f"Table {member.id} has resent all that it holds.")
    reopen_if_ready(ledger)


def write_off(ledger: LedgerStore, suspension: Suspension, table: str) -> None:
    """Stops waiting for a table. Whatever it sends later is still booked."""
    suspension.has_a_write_off = True
    suspension.awaited.remove(table)
    reopen_if_ready(ledger)


def writing_off(ledger: LedgerStore, table: str) -> str:
    """What two supervisors sign for. It names the restore, so that a signature is not carried to another."""
    return f"Table {table} written off after restore {len(ledger.history.earlier_epochs)}"


def describe(suspension: Suspension) -> str:
    return f"{SUSPENDED} It waits for {', '.join(suspension.awaited)}. {remedy_for(suspension)}"


def remedy_for(suspension: Suspension) -> str:
    if suspension.lacks_a_hit:
        return (
            "A pool was won since the backup, and no machine has resent that hit. Switch on any other machine that has "
            "been such a table. If there is none, two supervisors write the table off, and then lower that meter."
        )
    return "Switch each on. If one is gone, two supervisors write it off."


def spell_meters(ledger: LedgerStore, meters: dict[str, int]) -> str:
    return ", ".join(f"{spoken(pool)} {ledger.head.currency.format(amount)}" for pool, amount in meters.items())


def reopen_if_ready(ledger: LedgerStore) -> None:
    """Books what was resent and reopens the pools, unless a table or a hit is still awaited."""
    if not (suspension := ledger.history.suspension) or (suspension.awaited and not suspension.lacks_a_hit):
        return
    members = {member.id: member for member in ledger.members()}
    resent = ledger.resent()
    if not suspension.has_a_write_off and _lacks_a_hit(ledger, suspension.furthest, resent):
        replaced = [table for table, member in members.items() if len(member.applied) > 1]
        suspension.awaited = suspension.awaited or replaced or list(members)
        suspension.lacks_a_hit = True
        return
    places.place_changes_of_pools(ledger, resent)
    for incoming in _in_their_old_order(resent):
        book(ledger, members[incoming.table], incoming, is_rebooking=True)
    ledger.sql.execute("DELETE FROM resent")
    ledger.history.suspension = None
    furthest = suspension.furthest
    # The numbers of a written-off table's hits are not given again, as far as any table saw them.
    ledger.history.position = max(ledger.history.position, furthest.position if furthest else 0)
    ledger.head.generation += 1
    meters = spell_meters(ledger, ledger.meters)
    seen = f" Before the restore, a table last saw {spell_meters(ledger, furthest.meters)}." if furthest else ""
    ledger.alert(
        "The pools reopened after a restore of the ledger",
        f"They stood at {meters}.{seen} Make again any supervisor's change that the day's report lacks.",
    )
    if lacking := shortfall(ledger, suspension.set_aside):
        ledger.alert(SET_BACK, lacking)


def _lacks_a_hit(ledger: LedgerStore, furthest: LedgerPoint | None, resent: list[Incoming]) -> bool:
    """Whether a table saw more hits on pools than the ledger has, or has been sent again."""
    if not furthest:
        return False
    receipts = [each.earlier for each in resent if each.earlier and each.message.change.part]
    numbers = {each.hit for each in receipts if each.hit and (each.position or 0) <= furthest.position}
    return ledger.history.pool_hits + sum(not ledger.has_hit(number) for number in numbers) < furthest.pool_hits


def _in_their_old_order(resent: list[Incoming]) -> Iterator[Incoming]:
    """Sorts resent messages by the positions in their old receipts.

    One that never had a receipt comes after those that did, and none comes before its own table's earlier ones.
    """
    waiting = defaultdict[str | None, list[int]](list)
    ready = list[tuple[float, bool, float, int]]()
    digests = [incoming.message.digest for incoming in resent]
    for index, incoming in enumerate(resent):
        waiting[incoming.after].append(index)

    def release(after: str | None) -> None:
        for index in waiting.pop(after, ()):
            earlier = resent[index].earlier
            message = resent[index].message
            heapq.heappush(
                ready, ((earlier and earlier.position) or math.inf, not earlier, message.at.timestamp(), index)
            )

    for after in waiting.keys() - set(digests):
        release(after)
    while ready:
        yield resent[index := heapq.heappop(ready)[-1]]
        release(digests[index])
