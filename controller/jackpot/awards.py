"""How a hit's money moves once it has been claimed."""

from collections.abc import Iterator
from contextlib import contextmanager

from controller.formats import ledger as formats
from controller.game.money import MICRO
from controller.game.rules.progressive import ENVY
from controller.jackpot.accounts import CLAIMED, HOUSE, WINNINGS
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.pool_history import Price
from controller.jackpot.records import PRINTING, Printing
from controller.protocol.jackpot import Winner

WINNERS_SHOWN = 5


def save(ledger: LedgerStore, hit: Hit) -> None:
    """Stores a hit, and keeps the list of winners in step. Only a verified hit is shown as a winner."""
    hit.needs_confirming = bool(hit.amount > hit.paid and (hit.needs_confirming or ledger.is_rebooking))
    hit.forgone = min(hit.forgone, hit.excess)
    ledger.save_hit(hit)
    winners = [winner for winner in ledger.head.winners if winner.hit != hit.id]
    if hit.signers and not hit.rejected and hit.award != ENVY:
        winners.append(Winner(hit=hit.id, table=hit.table, award=hit.award, amount=hit.amount - hit.envy, at=hit.at))
    ledger.head.winners = sorted(winners, key=lambda winner: -winner.hit)[:WINNERS_SHOWN]


def pay(ledger: LedgerStore, hit: Hit, amount: int) -> None:
    """Books money that was handed to a box. What it was owed of that, it keeps whatever becomes of other rounds."""
    hit.on_slips = max(0, on_slips(ledger, hit) - max(0, amount))
    _add_to_paid(ledger, hit, amount)
    if amount > 0:
        hit.kept = max(hit.kept, min(hit.paid, hit.amount))


def put_on_a_slip(ledger: LedgerStore, hit: Hit, through: int) -> None:
    """Notes that original slips now cover a hit up to that amount. They are orders to pay, so the box keeps that."""
    hit.on_slips = max(on_slips(ledger, hit), through - hit.paid)
    hit.kept = max(hit.kept, min(through, hit.amount))


def count_slips_as_paid(ledger: LedgerStore, hit: Hit) -> None:
    """Books a rejected hit's original slips as paid.

    A slip is an order to pay, so one that is out counts as handed over.
    """
    if on_a_slip := on_slips(ledger, hit):
        pay(ledger, hit, on_a_slip)
        hit.remarks.append(f"A slip for {ledger.head.currency.format(on_a_slip)} was out, and counts as paid.")


def recover(ledger: LedgerStore, hit: Hit, amount: int) -> None:
    """Books money that a player has given back."""
    _add_to_paid(ledger, hit, -amount)
    hit.recovered += amount


def _add_to_paid(ledger: LedgerStore, hit: Hit, amount: int) -> None:
    with house_bearing_the_excess(ledger, hit):
        ledger.move(CLAIMED, WINNINGS, amount * MICRO)
        hit.paid += amount


def raise_to(ledger: LedgerStore, hit: Hit, amount: int) -> None:
    """Raises a hit to that amount at the house's cost if it is worth less, and keeps it from falling below that."""
    hit.kept = max(hit.kept, amount)
    _set_amount(ledger, hit, hit.from_the_pool, max(hit.amount, amount))


def price(ledger: LedgerStore, hit: Hit, given: Price) -> None:
    """Sets a hit to what its pool gives it. The house adds any envy, and whatever the box keeps above that."""
    _set_amount(ledger, hit, given.worth, max(given.worth + hit.envy, hit.kept))
    hit.priced_on = given.meter
    save(ledger, hit)


def _set_amount(ledger: LedgerStore, hit: Hit, from_the_pool: int, amount: int) -> None:
    with house_bearing_the_excess(ledger, hit):
        ledger.move(HOUSE, CLAIMED, (amount - from_the_pool - hit.house_funded) * MICRO)
        hit.amount = amount
        hit.house_funded = amount - from_the_pool


def carry_forward(ledger: LedgerStore, hit: Hit) -> None:
    """Moves all that a box was handed for its earlier hits to this one, its newest, so that it has one account."""
    for earlier in ledger.hits_of(hit.about, hit.epoch):
        if earlier.id != hit.id and earlier.rejected and (earlier.paid or earlier.recovered):
            if earlier.paid:
                money = ledger.head.currency.format(earlier.paid)
                hit.remarks.append(f"{money} was already paid, as hit {earlier.id}.")
            with house_bearing_the_excess(ledger, earlier, hit):
                hit.paid += earlier.paid
                hit.recovered += earlier.recovered
                hit.forgone += earlier.forgone
                hit.found_on_slips += earlier.found_on_slips
                earlier.paid = earlier.recovered = earlier.forgone = earlier.found_on_slips = 0
            save(ledger, earlier)


@contextmanager
def house_bearing_the_excess(ledger: LedgerStore, *hits: Hit) -> Iterator[None]:
    """Books to the house whatever the block changes in the excess of those hits."""
    before = sum(hit.excess for hit in hits)
    yield
    ledger.move(HOUSE, CLAIMED, (sum(hit.excess for hit in hits) - before) * MICRO)


def on_slips(ledger: LedgerStore, hit: Hit) -> int:
    """How much of what a hit is owed is on original slips."""
    if hit.on_slips is None:
        printed = [each.payable for each in ledger.entries(PRINTING, f"slip/{hit.uid}", Printing)]
        return formats.on_slips(hit.owed, printed)
    return hit.on_slips
