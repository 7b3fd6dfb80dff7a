"""How a hit's money moves once it has been claimed."""

from controller.game.money import MICRO
from controller.game.rules.progressive import ENVY
from controller.jackpot.accounts import CLAIMED, HOUSE, WINNINGS
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.pool_history import Price
from controller.protocol.jackpot import Winner

WINNERS_SHOWN = 5


def save(ledger: LedgerStore, hit: Hit) -> None:
    """Stores a hit, and keeps the list of winners in step. Only a verified hit is shown as a winner."""
    hit.needs_confirming = bool(hit.amount > hit.paid and (hit.needs_confirming or ledger.is_rebooking))
    ledger.save_hit(hit)
    winners = [winner for winner in ledger.head.winners if winner.hit != hit.id]
    if hit.signers and not hit.rejected and hit.award != ENVY:
        winners.append(Winner(hit=hit.id, table=hit.table, award=hit.award, amount=hit.gain, at=hit.at))
    ledger.head.winners = sorted(winners, key=lambda winner: -winner.hit)[:WINNERS_SHOWN]


def pay(ledger: LedgerStore, hit: Hit, amount: int) -> None:
    ledger.move(CLAIMED, WINNINGS, amount * MICRO)
    hit.paid += amount
    hit.kept = max(hit.kept, hit.paid)


def recover(ledger: LedgerStore, hit: Hit, amount: int) -> None:
    """Books money that a player has given back."""
    ledger.move(WINNINGS, HOUSE, amount * MICRO)
    hit.paid, hit.recovered = hit.paid - amount, hit.recovered + amount


def raise_to(ledger: LedgerStore, hit: Hit, amount: int) -> None:
    """Raises a hit to that amount at the house's cost if it is worth less, and keeps it from falling below that."""
    hit.kept = max(hit.kept, amount)
    lacking = max(0, amount - hit.amount)
    ledger.move(HOUSE, CLAIMED, lacking * MICRO)
    hit.amount, hit.house_funded = hit.amount + lacking, hit.house_funded + lacking


def credit_earlier_payments(ledger: LedgerStore, hit: Hit) -> None:
    """Counts what a box was paid for awards that have since been rejected towards its new one, as far as that goes.

    If the new one has fallen below what was counted, the excess goes back to being recovered.
    """
    for earlier in ledger.hits_of(hit.about, hit.epoch):
        if earlier.rejected and (credit := min(earlier.paid, hit.owed)):
            ledger.move(CLAIMED, HOUSE, credit * MICRO)
            earlier.paid, hit.paid = earlier.paid - credit, hit.paid + credit
            if credit > 0:
                hit.remarks.append(
                    f"{ledger.head.currency.format(credit)} of it was already paid, as hit {earlier.id}."
                )
            save(ledger, earlier)


def price(ledger: LedgerStore, hit: Hit, given: Price) -> None:
    """Sets a hit to what its pool gives it. The house adds any envy, and whatever the box keeps above that."""
    amount = max(given.worth + hit.envy, hit.kept)
    ledger.move(HOUSE, CLAIMED, (amount - given.worth - hit.house_funded) * MICRO)
    hit.amount, hit.house_funded, hit.priced_on = amount, amount - given.worth, given.meter
    credit_earlier_payments(ledger, hit)
    save(ledger, hit)
