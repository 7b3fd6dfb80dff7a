"""Rebuilding every balance from the entries."""

from collections import Counter
from collections.abc import Iterator

from controller.jackpot.accounts import CLAIMED, STAKES, WINNINGS
from controller.jackpot.books import Books
from controller.jackpot.pools import MICRO
from controller.link.messages import Message


def rebuilt(books: Books) -> Counter[str]:
    balances: Counter[str] = Counter()
    for source, target, micros in books.sql.execute("SELECT source, target, sum(micros) FROM transfers GROUP BY 1, 2"):
        balances[source] -= int(micros)
        balances[target] += int(micros)
    return balances


def differences(books: Books) -> Iterator[str]:
    balances, hits = rebuilt(books), books.hits()
    expected = {account: books.balance(account) for account in balances.keys() | books.head.balances.keys()}
    checks = [
        *((f"{account} on the books", account, micros) for account, micros in sorted(expected.items())),
        ("What the hits are owed", CLAIMED, sum(hit.owed for hit in hits) * MICRO),
        ("What the hits were paid", WINNINGS, sum(hit.paid for hit in hits) * MICRO),
    ]
    for what, account, micros in checks:
        if balances[account] != micros:
            yield f"{what} is {micros}, and the entries give {balances[account]} (in millionths of a minor unit)."
    (count,) = books.sql.execute("SELECT count(*) FROM postings").fetchone()
    if count != books.head.version:
        yield f"{books.head.version} postings were made, and {count} are there."
    yield from _misposted_wagers(books)


def _misposted_wagers(books: Books) -> Iterator[str]:
    query = """
        SELECT id, body, (SELECT coalesce(sum(micros), 0) FROM transfers WHERE posting = postings.id AND source = ?)
        FROM postings WHERE kind = 'wager'
    """
    for posting, body, micros in books.sql.execute(query, [STAKES]):
        if (Message.model_validate_json(body).change.amount or 0) * MICRO != micros:
            yield f"Posting {posting} does not share out the stake that its table sent."
