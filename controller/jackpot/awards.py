"""How a hit's money moves once it has been claimed."""

from controller.game.money import MICRO
from controller.game.rules.progressive import ENVY
from controller.jackpot.accounts import CLAIMED, HOUSE, WINNINGS
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore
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


def recover(ledger: LedgerStore, hit: Hit, amount: int) -> None:
    """Books money that a player has given back."""
    ledger.move(WINNINGS, HOUSE, amount * MICRO)
    hit.paid, hit.recovered = hit.paid - amount, hit.recovered + amount


def raise_to(ledger: LedgerStore, hit: Hit, amount: int) -> None:
    """Raises a hit to that amount at the house's cost, if it is worth less."""
    lacking = max(0, amount - hit.amount)
    ledger.move(HOUSE, CLAIMED, lacking * MICRO)
    hit.amount, hit.house_funded = hit.amount + lacking, hit.house_funded + lacking


def credit_earlier_payments(ledger: LedgerStore, hit: Hit) -> None:
    """Counts what a box was paid for an award that has since been rejected towards its new one."""
    for earlier in ledger.hits_of(hit.about, hit.epoch):
        if earlier.rejected and (credit := min(earlier.paid, hit.owed)) > 0:
            ledger.move(CLAIMED, HOUSE, credit * MICRO)
            earlier.paid, hit.paid = earlier.paid - credit, hit.paid + credit
            hit.remarks.append(f"{ledger.head.currency.format(credit)} of it was already paid, as hit {earlier.id}.")
            save(ledger, earlier)


def top_up(ledger: LedgerStore, hit: Hit, amount: int, rejected: Hit) -> None:
    """Gives a hit more from its pool, because an earlier one was rejected.

    What the house had funded in the pool's place goes back to the house first.
    """
    repaid = min(amount, hit.made_up_by_the_house)
    ledger.move(CLAIMED, HOUSE, repaid * MICRO)
    hit.amount, hit.house_funded = hit.amount + amount - repaid, hit.house_funded - repaid
    hit.remarks.append(f"Topped up by {ledger.head.currency.format(amount - repaid)}: hit {rejected.id} was rejected.")
    credit_earlier_payments(ledger, hit)
    save(ledger, hit)
