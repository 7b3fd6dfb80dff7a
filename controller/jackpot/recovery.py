"""A ledger that has lost history. Its pools are suspended until every table has resent, or has been written off.

What the tables resend is kept aside, and booked at the end in the order of its old receipts. So the amounts and the
hit numbers come out as they were, whichever table is first to reconnect.
"""

import heapq
import math
import uuid
from collections import defaultdict
from collections.abc import Iterator

from controller.game.terms import Award, Person
from controller.jackpot import accounts
from controller.jackpot.books import Books
from controller.jackpot.delivery import book
from controller.jackpot.records import Incoming, Member, Suspension
from controller.link.messages import LedgerPoint

SIGNATURES_TO_WRITE_OFF = 2
SUSPENDED = "The ledger was restored, and no table takes jackpot wagers until each has resent."


def point_of(books: Books) -> LedgerPoint:
    head, history = books.head, books.history
    return LedgerPoint(
        epoch=history.epoch,
        posting=head.version,
        hash=history.hash or "",
        position=history.position,
        generation=head.generation,
        meters=accounts.meters(books),
    )


def compare(books: Books, table: str, seen: LedgerPoint) -> None:
    """Suspends the pools if that table has seen history that this ledger neither holds nor knows that it has lost."""
    history = books.history
    if seen.posting <= books.head.version and books.hash_of(seen.posting) == seen.hash:
        return
    if seen.epoch not in history.earlier_epochs:
        history.earlier_epochs += [seen.epoch] * (seen.epoch != history.epoch)
        suspend(books, f"Table {table} has seen entries that this ledger no longer has.")
    if (suspension := history.suspension) and seen.position > (
        suspension.furthest.position if suspension.furthest else 0
    ):
        suspension.furthest = seen


def suspend(books: Books, cause: str) -> None:
    history, members = books.history, books.members()
    keyed = [member for member in members if member.key_hash]
    furthest = history.suspension.furthest if history.suspension else None
    history.epoch, history.earlier_epochs = uuid.uuid4().hex, [*history.earlier_epochs, history.epoch]
    history.suspension = Suspension(books.at, {member.id: [] for member in keyed or members}, furthest)
    books.head.generation += 1
    for member in members:
        member.resend = "due"
        books.save_member(member)
    for hit in books.open_hits():
        hit.needs_confirming = True
        books.save_hit(hit)
    books.post_order("suspension", f"{cause} The pools are suspended until every table has resent.")
    _reopen_if_none_is_awaited(books)


def note_resent(books: Books, member: Member) -> None:
    member.resend = None
    books.save_member(member)
    if books.history.suspension:
        books.history.suspension.awaited.pop(member.id, None)
    books.post_order("resent", f"Table {member.id} has resent all that it holds.")
    _reopen_if_none_is_awaited(books)


def sign_write_off(books: Books, suspension: Suspension, table: str, supervisor: Person, reason: str) -> bool:
    """Whether that table is now written off. Whatever it sends later is still booked."""
    signers = suspension.awaited[table]
    signers += [supervisor] * all(each.id != supervisor.id for each in signers)
    if is_done := len(signers) >= SIGNATURES_TO_WRITE_OFF:
        del suspension.awaited[table]
    what = "written off" if is_done else "signed for, to be written off"
    books.post_order("write_off", f"Table {table} {what}, by {supervisor}: {reason}")
    _reopen_if_none_is_awaited(books)
    return is_done


def describe(suspension: Suspension) -> str:
    return f"{SUSPENDED} It waits for {', '.join(suspension.awaited)}. Switch each on, or two supervisors write it off."


def spell_meters(books: Books, meters: dict[Award, int]) -> str:
    return ", ".join(f"{pool.title()} {books.head.currency.format(amount)}" for pool, amount in meters.items())


def _reopen_if_none_is_awaited(books: Books) -> None:
    if not (suspension := books.history.suspension) or suspension.awaited:
        return
    members = {member.id: member for member in books.members()}
    for incoming in _in_their_old_order(books.resent()):
        book(books, members[incoming.table], incoming, is_rebooking=True)
    books.sql.execute("DELETE FROM resent")
    books.history.suspension, furthest = None, suspension.furthest
    # The numbers of a written-off table's hits are not given again, as far as any table saw them.
    books.history.position = max(books.history.position, furthest.position if furthest else 0)
    books.head.generation += 1
    meters = spell_meters(books, accounts.meters(books))
    seen = f" Before the restore, a table last saw {spell_meters(books, furthest.meters)}." if furthest else ""
    books.alert(
        f"The pools reopened after a restore of the ledger. They stood at {meters}.{seen} "
        "Supervisors' changes since the backup are lost, and must be made again."
    )


def _in_their_old_order(resent: list[Incoming]) -> Iterator[Incoming]:
    """One that never had a receipt comes after those that did, and none comes before its own table's earlier ones."""
    waiting, ready = defaultdict[str | None, list[int]](list), list[tuple[float, bool, float, int]]()
    digests = [incoming.message.digest for incoming in resent]
    for index, incoming in enumerate(resent):
        waiting[incoming.after].append(index)

    def release(after: str | None) -> None:
        for index in waiting.pop(after, ()):
            earlier, message = resent[index].earlier, resent[index].message
            heapq.heappush(
                ready, ((earlier and earlier.position) or math.inf, not earlier, message.at.timestamp(), index)
            )

    for after in waiting.keys() - set(digests):
        release(after)
    while ready:
        yield resent[index := heapq.heappop(ready)[-1]]
        release(digests[index])
