"""How a hit's money moves once it has been claimed."""

from controller.game.terms import POOLS
from controller.jackpot.accounts import ADVANCES, CLAIMED, HOUSE, WINNINGS, meter, reserve
from controller.jackpot.books import Books
from controller.jackpot.hits import Hit
from controller.jackpot.pools import MICRO
from controller.link.messages import Winner

WINNERS_SHOWN = 5


def save(books: Books, hit: Hit) -> None:
    """Only a verified hit is shown as a winner."""
    hit.needs_confirming = bool(hit.amount > hit.paid and (hit.needs_confirming or books.is_rebooking))
    books.save_hit(hit)
    winners = [winner for winner in books.head.winners if winner.hit != hit.id]
    if hit.signers and not hit.rejected:
        winners.append(Winner(hit=hit.id, table=hit.table, award=hit.award, amount=hit.gain, at=hit.at))
    books.head.winners = sorted(winners, key=lambda winner: -winner.hit)[:WINNERS_SHOWN]


def pay(books: Books, hit: Hit, amount: int) -> None:
    books.move(CLAIMED, WINNINGS, amount * MICRO)
    hit.paid += amount


def raise_to(books: Books, hit: Hit, amount: int) -> None:
    lacking = max(0, amount - hit.amount)
    books.move(HOUSE, CLAIMED, lacking * MICRO)
    hit.amount, hit.house_funded = hit.amount + lacking, hit.house_funded + lacking


def credit_earlier_payments(books: Books, hit: Hit) -> None:
    """An amendment changed this box's award. What it was paid counts towards the new one."""
    for earlier in books.hits_of(hit.about, hit.epoch):
        if earlier.rejected and (credit := min(earlier.paid, hit.owed)) > 0:
            books.move(CLAIMED, HOUSE, credit * MICRO)
            earlier.paid, hit.paid = earlier.paid - credit, hit.paid + credit
            hit.remarks.append(f"{books.head.currency.format(credit)} of it was already paid, as hit {earlier.id}.")
            save(books, earlier)


def reject(books: Books, hit: Hit) -> None:
    """Undoes the reseeding, and restores the rest. What had been paid out, the house makes good."""
    hit.rejected = True
    save(books, hit)
    books.move(HOUSE, CLAIMED, (hit.paid - hit.house_funded) * MICRO)
    restored = (hit.amount - hit.house_funded) * MICRO
    for source, _, micros in books.posting(hit.posting).transfers:
        if source in (ADVANCES, reserve(hit.award)):
            books.move(CLAIMED, source, micros)
            restored -= micros
    later = books.first_hit_after(hit.award, hit.posting) if restored > 0 else None
    top_up = restored // MICRO if later else 0
    books.move(CLAIMED, meter(hit.award), restored - top_up * MICRO)
    if later:
        _top_up(books, later, top_up, hit)
    if hit.award in POOLS:
        books.move(HOUSE, meter(hit.award), max(0, -books.balance(meter(hit.award))))


def _top_up(books: Books, hit: Hit, amount: int, rejected: Hit) -> None:
    """What the house had funded in the pool's place goes back to it first."""
    repaid = min(amount, hit.house_funded)
    books.move(CLAIMED, HOUSE, repaid * MICRO)
    hit.amount, hit.house_funded = hit.amount + amount - repaid, hit.house_funded - repaid
    hit.remarks.append(f"Topped up by {books.head.currency.format(amount - repaid)}: hit {rejected.id} was rejected.")
    credit_earlier_payments(books, hit)
    save(books, hit)
