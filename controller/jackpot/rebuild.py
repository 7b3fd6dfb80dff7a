"""What follows from the postings: working it out again, comparing it, and putting it back."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from controller.game.money import MICRO
from controller.jackpot import awards, recovery, repricing, sums
from controller.jackpot.accounts import CLAIMED, STAKES, WINNINGS
from controller.jackpot.checked_rows import every_hit, select_hits
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore, changes_in, damaged_posting
from controller.jackpot.records import OPENING, Head, History, LinkedTable, PlacedEvent
from controller.jackpot.schema import LEDGER, Posting, add_stakes_row, postings_between
from controller.protocol.jackpot import Message, Receipt
from controller.storage.database import REBUILD, Damaged, Sql
from controller.storage.paging import rows_in_pages


class NumberSet:
    """A set of whole numbers that takes about a bit for each, where they lie close together."""

    def __init__(self) -> None:
        self._words = defaultdict[int, int](int)

    def add(self, number: int) -> None:
        word, bit = divmod(number, 4096)
        self._words[word] |= 1 << bit

    def __len__(self) -> int:
        return sum(word.bit_count() for word in self._words.values())


@dataclass
class Derived:
    """The ledger's other rows, as its postings give them."""

    head: Head
    history: History
    members: dict[str, LinkedTable]
    hits: dict[int, Hit]
    """Those that are not stored as the postings leave them."""
    hit_count: int
    """How many hits there are in all."""
    pool_events: dict[int, PlacedEvent]
    stakes: tuple[int, int]
    """The sum of all the stakes, and of each times its place. There are too many to keep."""


def sound_postings(sql: Sql) -> Iterator[tuple[Posting, str]]:
    """Every posting in order, with its hash. Raises Damaged at the first that is altered or missing."""
    (last,) = sql.execute(
        "SELECT max(id) FROM (SELECT max(id) AS id FROM postings UNION SELECT max(posting) FROM chain) AS ends"
    ).fetchone()
    (count,) = sql.execute("SELECT count(*) FROM postings").fetchone()
    previous = None
    number = 0
    for number, (posting, digest, happened) in enumerate(postings_between(sql, 1, count), start=1):
        if posting.id != number or not digest or digest != (previous := posting.hash_after(previous)):
            raise damaged_posting(number)
        if happened != posting.happened:
            raise damaged_posting(number)
        yield posting, digest
    if not number or number != last:
        raise damaged_posting(number + 1)


def derive(sql: Sql) -> Derived:
    """Works all the other rows out from the postings. Raises Damaged if those are not sound."""
    derived = _derive(sql, is_stored=lambda _: False)
    if not _add_up(derived.hits.values(), derived.head):
        raise Damaged(
            f"What the ledger's hits were paid and are owed is not what its entries give. {LEDGER.restore_advice}"
        )
    return derived


def _derive(sql: Sql, is_stored: Callable[[Hit], bool]) -> Derived:
    """What the postings give. It keeps no hit that `is_stored`, since years of them would fill the memory."""
    balances = Counter[str]()
    members = dict[str, LinkedTable]()
    hits = dict[int, Hit]()
    head = None
    history = None
    position = 0
    tip = (0, "")
    pool_events = dict[int, PlacedEvent]()
    staked = 0
    weighted = 0
    hit_numbers = NumberSet()
    for posting, digest in sound_postings(sql):
        changes = changes_in(posting)
        tip = (posting.id, digest)
        head = changes.head or head
        history = changes.history or history
        members |= {member.id: member for member in changes.members}
        for hit in changes.hits:
            hit_numbers.add(hit.id)
            if is_stored(hit):
                hits.pop(hit.id, None)
            else:
                hits[hit.id] = hit
        pool_events |= {placed.id: placed for placed in changes.pool_events}
        staked += changes.stakes
        weighted += changes.stakes * (changes.stakes_at or 0)
        booked_at = posting.epoch and posting.receipt and Receipt.model_validate_json(posting.receipt).position
        position = max(position, booked_at or 0, history.position if history else 0)
        _check_shares(posting)
        for source, target, micros in posting.transfers:
            balances.update({source: -micros, target: micros})
    if not (head and history):
        raise damaged_posting(1)
    head = replace(head, version=tip[0], balances=dict(balances))
    history = replace(history, hash=tip[1], position=position)
    return Derived(head, history, members, hits, len(hit_numbers), pool_events, (staked, weighted))


def _check_shares(posting: Posting) -> None:
    if posting.kind == "wager":
        stake = Message.model_validate_json(posting.body).change.amount or 0
        if sum(micros for source, _, micros in posting.transfers if source == STAKES) != stake * MICRO:
            raise Damaged(
                f"Posting {posting.id} does not share out the stake that its table sent. {LEDGER.restore_advice}"
            )


def _add_up(hits: Iterable[Hit], head: Head) -> bool:
    """Whether the hits are owed and were paid what the accounts say."""
    amounts = Counter({CLAIMED: 0, WINNINGS: 0})
    for hit in hits:
        amounts.update({CLAIMED: hit.owed, WINNINGS: hit.paid})
    return all(head.balances.get(account, 0) == amount * MICRO for account, amount in amounts.items())


def check_ledger(sql: Sql) -> LedgerStore:
    """Reads the whole ledger. Raises Damaged unless every posting is sound, and every other row is what they give."""
    derived = _derive(sql, is_stored=lambda hit: select_hits(sql, "id = ?", hit.id) == [hit])
    ledger = LedgerStore(sql)
    ledger.resent()
    (stored_hits,) = sql.execute("SELECT count(*) FROM hits").fetchone()
    agreements = {
        "balances": (replace(ledger.head, winners=[]), ledger.history)
        == (replace(derived.head, winners=[]), derived.history),
        "tables": {member.id: member for member in ledger.members()} == derived.members,
        "hits": not derived.hits and stored_hits == derived.hit_count and _add_up(every_hit(sql), derived.head),
        "pools": _history_of_pools(ledger) == (derived.pool_events, derived.stakes),
    }
    if differing := [name for name, agrees in agreements.items() if not agrees] or sums.unsound(sql):
        raise Damaged(f"The ledger's {' and '.join(differing)} are not what its entries give. {REBUILD}")
    if not repricing.is_sound(ledger):
        raise Damaged(
            f"The ledger's meters and hits are not what the history of its pools gives. {LEDGER.restore_advice}"
        )
    return ledger


def _history_of_pools(ledger: LedgerStore) -> tuple[dict[int, PlacedEvent], tuple[int, int]]:
    opening = ledger.pool_event(OPENING)
    events = [opening, *ledger.pool_events_after(opening)] if opening else []
    staked = 0
    weighted = 0
    for place, amount in rows_in_pages(ledger.sql, "stakes", "place, amount", key="place"):
        staked += amount
        weighted += amount * place
    return {placed.id: placed for placed in events}, (staked, weighted)


def rebuild(sql: Sql) -> None:
    """Replaces the other rows with what the postings give. Raises Damaged if the postings themselves are."""
    derived = derive(sql)
    for table in ("head", "members", "hits", "pool_events", "stakes", "resent"):
        sql.execute(f"DELETE FROM {table}")
    sums.start_again(sql)
    ledger = LedgerStore(sql, (replace(derived.head, winners=[]), derived.history))
    for member in derived.members.values():
        ledger.save_member(member)
    for hit in derived.hits.values():
        awards.save(ledger, hit)
    for placed in derived.pool_events.values():
        ledger.save_pool_event(placed)
    for posting, _ in sound_postings(sql):
        if (changes := changes_in(posting)).stakes_at:
            add_stakes_row(sql, changes.stakes_at, changes.stakes)
    ledger.post_order("rebuild", "The balances, tables and hits were rebuilt from the entries.")
    if ledger.history.suspension:
        recovery.suspend(ledger, "What the tables had resent was dropped in a rebuild.")
    ledger.close()
