"""Each box's account: all that supervisors have recorded as handed over, taken back or forgone, on any wager.

The dealer settles a round once, as it first closes. Whatever a box is owed or owes after that is the pit's to move, and
is an entry here. An entry is never changed: a mistaken one is reversed by another.

The part of an entry that is for a jackpot award moves the ledger's own money, and the box's newest hit has the sum of
those. The rest is chips from the rack, and what is due of that follows from the round's versions (`pit/accounts.py`).
"""

from dataclasses import dataclass
from datetime import datetime

from pydantic import Field

from controller.jackpot import awards
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore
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


def newest_hit(ledger: LedgerStore, round_key: str, seat: int) -> Hit | None:
    """The hit that has a box's jackpot money, if it has ever claimed any."""
    return next(reversed(ledger.hits_about([f"{round_key}/{seat}"])), None)


def book(ledger: LedgerStore, hit: Hit, entry: Entry, sign: int = 1) -> None:
    """Books an entry's jackpot money, or with a sign of -1 takes that back."""
    if entry.award > 0:
        awards.pay(ledger, hit, sign * entry.award)
    else:
        awards.recover(ledger, hit, sign * -entry.award)
    hit.forgone += sign * entry.award_forgone
    hit.awaits_its_table &= bool(hit.owed)
    awards.save(ledger, hit)
