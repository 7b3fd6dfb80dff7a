"""Each box's account: all that supervisors have recorded as handed over, taken back or forgone, on any wager.

The dealer settles a round once, as it first closes. Whatever a box is owed or owes after that is the pit's to move, and
is an entry here. An entry is never changed: a mistaken one is reversed by another.

The part of an entry that is for a jackpot award moves the ledger's own money, and the box's newest hit has the sum of
those. The rest is chips from the rack, and what is due of that follows from the round's versions (`pit/accounts.py`).
"""

from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import Field

from controller.jackpot import awards
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.pool_history import Price
from controller.validation import MachineModel


class Entry(MachineModel):
    """One entry in a box's account. Amounts went to the player, or came back if they are negative."""

    seat: int
    amount: int = 0
    award: int = 0
    """The part of `amount` that is for the jackpot."""
    award_forgone: int = 0
    id: str | None = None
    """Whoever makes an entry may name it, so that a repeat is harmless."""
    version: int | None = None
    """The version of the round that it settles. An entry for a hit alone has none."""
    is_all: bool = False
    """Whether that version needs no more, so that any rest is forgone."""
    stakes: dict[str, int] = Field(default_factory=dict)
    """Amounts that the round lacks, keyed so that its difference is known in money."""
    is_from_slips: bool = False
    """Whether the money had moved already, and only a slip showed it."""
    kept_before: int = 0
    on_slips_before: int = 0
    """These two are what the hit had until this entry, for a reversal to put back."""
    reverses: int | None = None
    """The number of the entry that this takes back."""


@dataclass(frozen=True)
class Entered:
    """An entry as the ledger holds it. `words` say what was done, by whom and why."""

    number: int
    at: datetime
    words: str
    entry: Entry
    stands: bool
    """Whether it counts. Neither a reversed entry does, nor its reversal."""


def account_of(round_key: str) -> str:
    """The subject under which the entries for one round's boxes are posted."""
    return f"moved/{round_key}"


def entries_of(ledger: LedgerStore, round_key: str, seat: int) -> list[Entered]:
    """One box's entries, oldest first."""
    postings = ledger.orders_about(account_of(round_key))
    entries = [Entry.model_validate_json(posting.receipt or "") for posting in postings]
    taken_back = {entry.reverses for entry in entries}
    return [
        Entered(
            each.id, datetime.fromisoformat(each.at), each.body, entry, not (entry.reverses or each.id in taken_back)
        )
        for each, entry in zip(postings, entries, strict=True)
        if entry.seat == seat
    ]


def hits_of(ledger: LedgerStore, round_key: str, seat: int) -> list[Hit]:
    return ledger.hits_about([f"{round_key}/{seat}"])


def as_one_hit(hits: list[Hit]) -> Hit:
    """A box's newest hit, as it would be with all that the box holds carried forward to it."""
    return replace(hits[-1], paid=sum(hit.paid for hit in hits), forgone=sum(hit.forgone for hit in hits))


def book(ledger: LedgerStore, hit: Hit, entry: Entry) -> Entry:
    """Books an entry's jackpot money, and returns the entry as it is to be stored."""
    entry = entry.model_copy(update={"kept_before": hit.kept, "on_slips_before": awards.on_slips(ledger, hit)})
    _move(ledger, hit, entry, 1)
    hit.awaits_its_table &= bool(hit.owed)
    awards.save(ledger, hit)
    return entry


def take_back(ledger: LedgerStore, hit: Hit, entry: Entered) -> None:
    """Undoes an entry's jackpot money. The box no longer keeps an amount only because that entry paid it."""
    _move(ledger, hit, entry.entry, -1)
    if entry.entry.award > 0 and hit.posting < entry.number and not hit.rejected:
        hit.on_slips = entry.entry.on_slips_before
        if hit.event:
            hit.kept = entry.entry.kept_before
            awards.price(ledger, hit, Price(hit.from_the_pool, hit.priced_on))
    awards.save(ledger, hit)


def _move(ledger: LedgerStore, hit: Hit, entry: Entry, sign: int) -> None:
    if entry.award > 0:
        awards.pay(ledger, hit, sign * entry.award)
    else:
        awards.recover(ledger, hit, sign * -entry.award)
    hit.forgone = max(0, hit.forgone + sign * entry.award_forgone)
    hit.found_on_slips += sign * entry.award if entry.is_from_slips else 0
