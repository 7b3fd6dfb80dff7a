"""The server's end of the jackpot channel. It is the same for a lone table, a SQLite server and PostgreSQL."""

import hmac
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

import structlog

from controller.clock import Clock, SystemClock
from controller.formats.currency import check_decimals
from controller.formats.ledger import round_key
from controller.game.round.setup import ApprovedRules
from controller.house.currency import Currency
from controller.jackpot import delivery, places, recovery, repricing, rule_sets, sums
from controller.jackpot.ledger_store import LedgerStore, open_ledger, subjects_of
from controller.jackpot.pool_history import NewPools
from controller.jackpot.records import Head, Incoming, LinkedTable
from controller.jackpot.settings import LedgerSettings
from controller.problem import Problem
from controller.protocol.jackpot import (
    Batch,
    Caller,
    LedgerHistory,
    MessageName,
    MeterBoard,
    Reply,
    RoundName,
    SharedRules,
    TurnedAway,
    UnknownKey,
    Unreachable,
)
from controller.protocol.pit import RulesWanted
from controller.storage.checksum import hash_secret
from controller.storage.database import Damaged
from controller.storage.sql import Database

_JACKPOT = ("stake", "awards", "own_rows")

log = structlog.get_logger()


class Suspended(TurnedAway):
    pass


def _follow_a_new_rule_file(ledger: LedgerStore, lone_rules: str | None) -> None:
    """Ends the approvals from before a lone table's rule file changed, since that file outranks them."""
    head = ledger.head
    if lone_rules != head.lone_rules and head.rule_sets:
        head.rule_sets = []
        head.terms_in_the_file = None
        ledger.post_order("setting", "The rule file changed, and took the place of the approved rules.")
    if lone_rules != head.lone_rules:
        head.proposals = [each for each in head.proposals if each.order != "approve_rules"]
    head.lone_rules = lone_rules


@dataclass(frozen=True)
class JackpotEndpoint:
    database: Database
    clock: Clock = field(default_factory=SystemClock)

    def start(self, settings: LedgerSettings) -> None:
        """Seeds a new ledger, or checks that the settings still fit an old one."""
        terms = settings.terms
        currency = settings.currency
        pools = settings.pools
        two_to_lower = settings.two_to_lower
        opening = Head(uuid.uuid4().hex, terms, currency, settings.tax, pools, {}, two_to_lower=two_to_lower)
        with open_ledger(self.database, opening, self.clock.now()) as ledger:
            head = ledger.head
            if head.version and head.currency.code == currency.code:
                check_decimals(currency, head.currency.decimals, self.database)
            if not head.version:
                if reason := settings.why_not_open():
                    raise Problem(reason)
                repricing.add_event(ledger, places.of_a_change(ledger), NewPools(pools, {}))
                ledger.post_order("opening", "The pools were seeded.")
            if difference := _difference(terms, head.terms, "mode", "currency"):
                raise Problem(f"{self.database}: {difference} Put the setting back, or use another ledger.")
            if pools.keys() != head.pools.keys():
                raise Problem(
                    f"The rules name the pools {', '.join(pools)}, and this ledger has {', '.join(head.pools)}. "
                    "Put the rules back, or two supervisors run `uth jackpot change-pools`."
                )
            if any(pool != head.opening[name] for name, pool in settings.given.items()):
                raise Problem(
                    "[pools] differs from what this ledger was opened with. Put it back: "
                    "a change needs a supervisor, and is made with `uth jackpot set`."
                )
            _follow_a_new_rule_file(ledger, settings.lone_rules)
            if terms != head.terms_in_the_file and (difference := _difference(terms, head.terms, *_JACKPOT)):
                head.terms = terms
                head.terms_in_the_file = None
                head.generation += 1
                ledger.post_order("terms", f"The rule file changed. {difference}")
            if two_to_lower != head.two_to_lower:
                head.two_to_lower = two_to_lower
                takes = "two supervisors" if two_to_lower else "one supervisor"
                ledger.post_order("setting", f"The settings file changed: lowering a pool now takes {takes}.")
            if terms == head.terms:
                head.terms_in_the_file = None
            head.currency = currency.model_copy(update={"decimals": currency.digits})
            head.tax = settings.tax
            head.display = settings.display
            sums.sum_up(ledger.sql)

    def board(self) -> MeterBoard:
        """The meters and the last winners. Raises Suspended while they are in doubt."""
        with self.database.reading() as sql:
            if suspension := (ledger := LedgerStore(sql)).history.suspension:
                raise Suspended(recovery.describe(suspension))
            return _board(ledger)

    def place_of(self, caller: Caller, key: str) -> LinkedTable:
        """The caller's place on the link. Raises TurnedAway if it has none."""
        with self.database.reading() as sql:
            return _admit(LedgerStore(sql), caller, key)

    def rules_for(self, wanted: RulesWanted) -> ApprovedRules | None:
        with self.database.reading() as sql:
            ledger = LedgerStore(sql)
            approved = None if ledger.history.suspension else rule_sets.in_force(ledger, wanted.name)
        return approved if approved and (not wanted.after or approved.at > wanted.after) else None

    def epoch_of(self, table: str, key: str) -> str | None:
        """The epoch of the machine that holds that table's place. Raises UnknownKey."""
        with self.database.reading() as sql:
            return _keyholder(LedgerStore(sql), table, key).epoch

    def exchange(self, batch: Batch, key: str | None) -> Reply:
        """Books a batch. With no key, it is from the table that owns this ledger.

        Raises TurnedAway, having booked nothing.
        """
        with open_ledger(self.database, at=self.clock.now()) as ledger:
            reply = _exchange(ledger, _admit(ledger, batch, key), batch, is_lone=key is None)
        for remark in (receipt.remark for receipt in reply.receipts if receipt.remark):
            log.warning("tell_the_pit", table=batch.table, remark=remark)
        return reply


def until_started(start: Callable[[], None]) -> Callable[[], None]:
    """Tries to start a ledger, and returns a function that tries again at each call until it works.

    So a damaged ledger stops the jackpot, and not its program.
    """
    once = cache(start)
    with suppress(Damaged):
        once()
    return once


def _exchange(ledger: LedgerStore, member: LinkedTable, batch: Batch, is_lone: bool) -> Reply:
    """Compares the two histories, and then takes the messages. `jackpot/recovery.py` has the reasoning."""
    theirs = batch.history
    epoch = ledger.history.epoch
    lacks_earlier = theirs.after != member.newest.get(batch.epoch) and not delivery.holds(ledger, theirs.after)
    if theirs.seen:
        recovery.compare(ledger, member.id, theirs.seen)
    elif lacks_earlier and not member.resend:
        recovery.suspend(ledger, f"Table {member.id} has receipts for messages that this ledger no longer has.")
    if ledger.history.epoch != epoch:
        member = ledger.member(member.id) or member
    delivery.enter_epoch(ledger, member, batch.epoch)
    run = [] if lacks_earlier else list(_unbroken_run(member.id, batch))
    receipts = [receipt for incoming in run if (receipt := delivery.deliver(ledger, member, incoming))]
    has_sent_all = theirs.is_complete and not lacks_earlier and len(run) == len(batch.messages)
    # A call from before the suspension, or from a machine that lacks history itself, vouches for nothing.
    can_vouch = is_lone or (batch.epoch == member.epoch and not theirs.must_reconcile)
    has_heard = theirs.seen and theirs.seen.epoch == ledger.history.epoch
    if member.resend and has_sent_all and can_vouch and has_heard:
        recovery.note_resent(ledger, member)
        member = ledger.member(member.id) or member
    elif ledger.history.suspension and run and has_sent_all:
        recovery.reopen_if_ready(ledger)
        member = ledger.member(member.id) or member
    digest = member.newest.get(batch.epoch)
    ours = LedgerHistory(
        point=recovery.point_of(ledger),
        newest=MessageName(id=member.applied[batch.epoch], digest=digest) if digest else None,
        lacks_earlier=lacks_earlier,
        is_suspended=bool(ledger.history.suspension),
        is_replaced=batch.epoch != member.epoch,
        paid=_paid_so_far(ledger, theirs.paying, batch.epoch) if theirs.paying else {},
    )
    return Reply(
        ledger=ledger.head.ledger,
        receipts=receipts,
        applied=member.applied,
        needs_reconciling=not member.reconciled,
        board=_board(ledger),
        history=ours,
        tax=ledger.head.tax,
    )


def _paid_so_far(ledger: LedgerStore, round_: RoundName, epoch: str) -> dict[int, int]:
    key = round_key(round_.origin, round_.number, round_.id)
    hits = {seat: ledger.hits_of(about, epoch) for seat, about in subjects_of(key).items()}
    return {seat: paid for seat, own in hits.items() if (paid := sum(hit.paid for hit in own))}


def _unbroken_run(table: str, batch: Batch) -> Iterator[Incoming]:
    """A batch's messages, up to the first that does not follow the one before it."""
    after = batch.history.after
    earlier = {receipt.id: receipt for receipt in batch.history.receipts}
    for message in batch.messages:
        if message.previous not in (None, after):
            return
        yield Incoming(table, message, after, earlier.get(message.id))
        after = message.digest


def _board(ledger: LedgerStore) -> MeterBoard:
    head = ledger.head
    return MeterBoard(
        version=head.version,
        generation=str(head.generation),
        meters=ledger.meters,
        winners=head.winners,
        terms=head.terms,
        money=head.currency.for_pages,
    )


def _difference(ours: SharedRules, ledgers: SharedRules, *names: str) -> str | None:
    if all(getattr(ours, name) == getattr(ledgers, name) for name in names):
        return None
    if "own_rows" in names and ours.own_rows != ledgers.own_rows:
        return "Its progressive has other rows than the ledger's."
    mine = ours.model_dump(mode="json")
    theirs = ledgers.model_dump(mode="json")
    for each in (mine, theirs):
        each["stake"] = Currency(code=each["currency"]).format(each["stake"] or 0)
    differing = [
        f"{name} is {mine[name]}, and the ledger's {theirs[name]}"
        for name in names
        if mine.get(name) != theirs.get(name)
    ]
    return f"Its {'; '.join(differing)}." if differing else None


def _keyholder(ledger: LedgerStore, table: str, key: str) -> LinkedTable:
    member = ledger.member(table)
    if not (member and hmac.compare_digest(member.key_hash or "", hash_secret(key))):
        raise UnknownKey("This table's key is unknown or revoked. Check table.id, or run `uth jackpot key`.")
    return member


def _admit(ledger: LedgerStore, batch: Caller, key: str | None) -> LinkedTable:
    head = ledger.head
    member = (
        next(iter(ledger.members()), LinkedTable(batch.table)) if key is None else _keyholder(ledger, batch.table, key)
    )
    if head.exported:
        raise TurnedAway("This ledger's pools were moved to a link. Add [link] to the table file.")
    if batch.ledger not in (None, head.ledger):
        remedy = "Check [link], or restore the right backup."
        if key is None:
            remedy = "If its own is lost, run `uth restore --only ledger`. If it was linked, put [link] back."
        raise TurnedAway(f"This table's wagers are in another ledger. {remedy}")
    # A table stops its own wagers while its stake or rows differ, and must still book those that it has taken.
    check_money_of(batch.terms, batch.decimals, head)
    return member


def check_money_of(terms: SharedRules, decimals: int | None, head: Head) -> None:
    """Raises TurnedAway unless a table's amounts mean what the ledger's do."""
    if difference := _difference(terms, head.terms, "mode", "currency"):
        raise TurnedAway(f"The link refuses this table. {difference}")
    if decimals not in (None, head.currency.digits):
        raise TurnedAway(
            f"The link refuses this table. Its currency has {decimals} decimals, "
            f"and the ledger's {head.currency.digits}."
        )


class EmbeddedJackpot:
    """The jackpot controller of a lone table, in the table's own process."""

    def __init__(self, controller: JackpotEndpoint, start: Callable[[], None]) -> None:
        self.controller = controller
        self._start = until_started(start)

    def close(self) -> None:
        self.controller.database.close()

    def exchange(self, batch: Batch) -> Reply:
        try:
            self._start()
            return self.controller.exchange(batch, key=None)
        except TurnedAway:
            raise
        except Problem as failure:
            raise Unreachable(f"Call a technician. {failure}") from None
