"""Now's items about amendments: those that wait, and the money that the others have left to move."""

from collections.abc import Iterator

from controller.game.terms import spoken
from controller.jackpot.hit_queries import hits_to_recover
from controller.jackpot.ledger_store import LedgerStore
from controller.pit.accounts import Account, accounts_of, doubt_after_a_restore
from controller.pit.archive import from_micros, read_order
from controller.pit.filed_rounds import FiledRound, filed_round
from controller.pit.items import Item, Recovery
from controller.pit.pit import Pit
from controller.protocol.pit import Amendment
from controller.storage.database import Sql

OpenAccounts = list[tuple[FiledRound, list[Account]]]
"""Each amended round that has money to move, with the accounts of those boxes."""


def amendments(pit: Pit, sql: Sql) -> Iterator[Item]:
    query = "SELECT table_id, round_id, at, body, hash, needs_a_second FROM orders WHERE is_open = 1 ORDER BY at"
    for table, round_id, at, body, digest, needs_a_second in sql.execute(query).fetchall():
        if isinstance((order := read_order(body, digest)).what, Amendment):
            text = f"An amendment waits for {'a second supervisor' if needs_a_second else 'its table'}"
            detail = f"{order.supervisor} ordered it: {order.what.reason}"
            when = pit.local(from_micros(at))
            yield Item(
                f"amendment/{order.id}", "amendment", table, order.what.round, when, text, detail, round_id=round_id
            )


def open_accounts(sql: Sql, ledger: LedgerStore) -> OpenAccounts:
    found = []
    for round_id in _not_known_as_settled(sql, ledger):
        filed = filed_round(sql, round_id)
        if len(filed.versions) > 1 and (accounts := [each for each in accounts_of(filed, ledger) if each.is_open]):
            found.append((filed, accounts))
    return found


def note_what_is_settled(sql: Sql, ledger: LedgerStore) -> None:
    """Marks each round that has no more to move, so that Now need not work it out at every look."""
    still_open = [filed.id for filed, _ in open_accounts(sql, ledger)]
    update = "UPDATE differences SET settled_by = ?, ledger_hash = ? WHERE round_id = ?"
    for round_id in _not_known_as_settled(sql, ledger):
        settled_by = None if round_id in still_open else ledger.head.version
        sql.execute(update, [settled_by, ledger.history.hash, round_id])


def _not_known_as_settled(sql: Sql, ledger: LedgerStore) -> list[int]:
    """The rounds with no mark, and those whose mark is in history that the ledger has since lost."""
    holds_up_to = 2**62
    newest = "SELECT settled_by, ledger_hash FROM differences WHERE settled_by <= ? ORDER BY settled_by DESC LIMIT 1"
    while (mark := sql.execute(newest, [holds_up_to]).fetchone()) and ledger.hash_of(mark[0]) != mark[1]:
        holds_up_to = mark[0] - 1
    query = "SELECT round_id FROM differences WHERE settled_by IS NULL OR settled_by > ?"
    return sorted(round_id for (round_id,) in sql.execute(query, [holds_up_to]).fetchall())


def hits_in(rounds: OpenAccounts) -> set[str]:
    """The subjects of the hits whose money is part of those accounts, and so is not shown again by itself."""
    return {f"{filed.key}/{account.seat}" for filed, accounts in rounds for account in accounts if account.hit}


def money(pit: Pit, ledger: LedgerStore, rounds: OpenAccounts) -> Iterator[Item]:
    for filed, accounts in rounds:
        record = filed.versions[-1].record
        doubts = dict.fromkeys(each.doubt for each in accounts if each.doubt)
        detail = " ".join([*(_in_words(each, ledger) for each in accounts), *doubts])
        subject = f"difference/{filed.id}/{record.version}"
        when = pit.local(record.closed_at)
        text = "An amendment has left money to move"
        yield Item(subject, "difference", record.table, record.number, when, text, detail, round_id=filed.id)
    shown_already = hits_in(rounds)
    in_words = ledger.head.currency.format
    for hit in (hit for hit in hits_to_recover(ledger) if hit.about not in shown_already):
        text = f"Recover {in_words(hit.to_recover)} from seat {hit.seat}"
        fate = "was rejected" if hit.rejected else f"is worth {in_words(hit.amount)}"
        cause = f"The box has had {in_words(hit.paid)}, and its {spoken(hit.award)} {fate}."
        detail = " ".join(filter(None, [cause, *hit.remarks, doubt_after_a_restore(ledger, hit.at)]))
        due = Recovery(hit.id, hit.to_recover)
        yield Item(
            f"recovery/{hit.uid}", "recovery", hit.table, hit.round, pit.local(hit.at), text, detail, recovery=due
        )


def _in_words(account: Account, ledger: LedgerStore) -> str:
    if (amount := account.to_move) is None:
        return f"Seat {account.seat}: {'key its stakes' if account.unkeyed else 'it was settled by eye'}."
    return f"Seat {account.seat}: {'pay' if amount > 0 else 'take'} {ledger.head.currency.format(abs(amount))}."
