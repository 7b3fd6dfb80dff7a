"""Settling a box of an amended round from the console: keying its stakes, recording what moved, and reversing that."""

from collections.abc import Iterator
from contextlib import contextmanager

from controller.game.rules.legality import play_fault
from controller.game.terms import Person, Wager, spoken
from controller.house.currency import Currency
from controller.jackpot import awards
from controller.jackpot.box_accounts import Entry
from controller.jackpot.box_orders import BoxOrders
from controller.pit.accounts import Account, accounts_of, up_to
from controller.pit.archive import mark_as_unsettled
from controller.pit.filed_rounds import FiledRound, filed_round
from controller.pit.payouts import signed
from controller.pit.pit import Pit
from controller.pit.schema import ARCHIVE
from controller.pit.unsettled import note_what_is_settled
from controller.problem import Problem

_KIND = "moved"


def record_move(pit: Pit, round_id: int, asked: Entry, by: Person, reason: str) -> bool:
    """Records the `amount` that changed hands. Returns False if its award awaits a second supervisor."""
    with _settling(pit, round_id, by, reason) as (filed, orders):
        if orders.repeated(filed.key, asked.seat, asked.id, asked.amount):
            return True
        account = _open_account(filed, orders, asked)
        entry = _divided(asked, account, orders)
        what = _in_words(entry, account.to_move, orders.ledger.head.currency)
        if hit := orders.ledger.hit(account.hit) if account.hit else None:
            awards.carry_forward(orders.ledger, hit)
        return orders.enter(filed.key, entry, _KIND, f"{_name_of(filed)}: {what}", hit)


def key_stakes(pit: Pit, round_id: int, asked: Entry, by: Person, reason: str) -> None:
    """Records the `stakes` that a box's difference depends on, and that were never keyed at the table."""
    with _settling(pit, round_id, by, reason) as (filed, orders):
        if orders.repeated(filed.key, asked.seat, asked.id, 0):
            return
        account = _open_account(filed, orders, asked)
        money = orders.ledger.head.currency.format
        if not account.unkeyed or asked.stakes.keys() != set(account.unkeyed):
            raise Problem(f"The stakes to key are: {', '.join(map(spoken, account.unkeyed)) or 'none'}.")
        _check_the_play(filed, asked, account)
        stakes = ", ".join(f"{spoken(wager)} {money(stake)}" for wager, stake in asked.stakes.items())
        orders.enter(filed.key, asked, _KIND, f"{_name_of(filed)}: seat {asked.seat} had staked {stakes}", None)


def reverse(pit: Pit, round_id: int, seat: int, number: int, by: Person, reason: str) -> bool:
    """Takes back a box's last entry. Returns False if that awaits a second supervisor."""
    with _settling(pit, round_id, by, reason) as (filed, orders):
        return orders.reverse(filed.key, seat, number, _name_of(filed))


@contextmanager
def _settling(pit: Pit, round_id: int, by: Person, reason: str) -> Iterator[tuple[FiledRound, BoxOrders]]:
    """Opens the ledger for one round's boxes, and afterwards notes which rounds Now must still look at."""
    with pit.site.writing(ARCHIVE) as sql, signed(pit, by, reason) as admin:
        dealer = (filed := filed_round(sql, round_id)).versions[-1].record.dealt_by
        if dealer and dealer.id == by.id:
            raise Problem("Nobody settles a round that they dealt.")
        yield filed, admin.boxes
        mark_as_unsettled(sql, round_id)
        note_what_is_settled(sql, admin.ledger)


def _name_of(filed: FiledRound) -> str:
    record = filed.versions[-1].record
    return f"Table {record.table}, round {record.number}"


def _in_words(entry: Entry, due: int | None, currency: Currency) -> str:
    way = "taken from" if (entry.amount or due or 0) < 0 else "paid to"
    moved = f"{currency.format(abs(entry.amount))} was {way} seat {entry.seat}"
    if due is None:
        return f"{moved}, and no more will move"
    if entry.is_all and entry.amount != due:
        return f"{moved}, and the other {currency.format(abs(due - entry.amount))} is forgone"
    return moved


def _open_account(filed: FiledRound, orders: BoxOrders, asked: Entry) -> Account:
    account = next((each for each in accounts_of(filed, orders.ledger) if each.seat == asked.seat), None)
    if asked.version != filed.versions[-1].record.version or not (account and account.is_open):
        raise Problem("That has been recorded already, or the round has been amended again. Look again.")
    return account


def _divided(asked: Entry, account: Account, orders: BoxOrders) -> Entry:
    """The entry, with its jackpot part. That part is settled first, so any rest is left on the other wagers."""
    due = account.to_move
    money = orders.ledger.head.currency.format
    if account.unkeyed:
        raise Problem("The difference is not known in money. Key the box's stakes first.")
    if due is None:
        return asked.model_copy(update={"is_all": True})
    if account.award > max(0, due) and asked.amount == account.award and not asked.is_all:
        # The cage has paid the award's slip as it stands, and what the other wagers owe is still to come back.
        return asked.model_copy(update={"award": asked.amount})
    if up_to(due, asked.amount) != asked.amount:
        raise Problem(f"{money(abs(due))} is to be {'paid' if due > 0 else 'taken'}, so that cannot be right.")
    if due and not (asked.amount or asked.is_all):
        raise Problem("Key what moved, or say that no more will.")
    rest = due - asked.amount
    rest_of_the_award = rest - up_to(due - account.award, rest)
    if asked.is_all and rest_of_the_award > 0:
        raise Problem("A jackpot award stays owed until it is paid.")
    forgone = -rest_of_the_award if asked.is_all else 0
    return asked.model_copy(update={"award": account.award - rest_of_the_award, "award_forgone": forgone})


def _check_the_play(filed: FiledRound, asked: Entry, account: Account) -> None:
    """Refuses a Play that the box's last decision to play does not allow."""
    seats = [seat for dossier in filed.versions for seat in dossier.record.round.seats if seat.seat == asked.seat]
    played = [seat for seat in seats if not seat.folded]
    ante = (account.stakes | asked.stakes).get(Wager.ANTE)
    play = asked.stakes.get(Wager.PLAY)
    if ante and play and (fault := play_fault(filed.versions[-1].rules, ante, play, played[-1].street)):
        raise Problem(f"{fault}.")
