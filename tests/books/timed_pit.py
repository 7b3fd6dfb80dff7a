"""Two linked tables and their server on one clock, under any shipped rules, with rounds to deal and to correct."""

from dataclasses import dataclass

from controller.game import events
from controller.jackpot.accounts import held_by_pools
from controller.jackpot.pool_changes import PoolChange
from hil.soak.pit.machines import ServerMachine
from hil.staff import SECOND_SUPERVISOR, SUPERVISOR
from tests.books.support import LinkedPit, call
from tests.jackpot.links import Ledger

FLOP, TURN = "Qs Js Ts 2h 2d", "Qs Js 2h Ts 2d"
ROYAL, STRAIGHT_FLUSH, QUADS, NOTHING, NOTHING_EITHER = "As Ks", "9s 8s", "2c 2s", "3c 5d", "6h 4c"


@dataclass(frozen=True)
class Hand:
    """One round: each seat's cards from seat 1, and the seats that have a jackpot wager."""

    holes: tuple[str, ...]
    wagers: frozenset[int] = frozenset({1})
    board: str = FLOP
    is_void: bool = False


class TimedPit(LinkedPit):
    def __init__(self, folder, stack, rules="standard"):
        folder.mkdir(exist_ok=True)
        super().__init__(folder, stack, "A", "B", rules=rules)
        self.tables = {name: self.table(name) for name in "AB"}

    @property
    def ledger(self):
        return Ledger(self.server.service.controller.database, self.clock)

    @property
    def pool_balances(self):
        balances = self.ledger.read(lambda ledger: ledger.head.balances)
        return held_by_pools(balances)

    @property
    def worths(self):
        """What its pool gives each standing hit, by table, round and seat."""
        hits = [hit for hit in self.ledger.hits if hit.part and not hit.rejected]
        return {(hit.table, hit.round, hit.seat): hit.from_the_pool for hit in hits}

    @property
    def to_move(self):
        """All that the pit has to pay, and all that it has to recover."""
        return sum(hit.owed for hit in self.ledger.hits), sum(hit.to_recover for hit in self.ledger.hits)

    def wait(self):
        """A minute passes on every clock, and each table calls."""
        self.clock.seconds += 60
        for table in self.tables.values():
            table.rig.pass_time(self.clock.seconds - table.rig.seconds)

    def order(self, what, *arguments):
        self.wait()
        for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
            with self.ledger.admin(supervisor) as admin:
                if getattr(admin, what)(*arguments):
                    break

    def change_pools(self, rules, **moves):
        self.wait()
        settings = ServerMachine(self.server.data, rules, self.clock).settings
        for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
            with self.ledger.admin(supervisor) as admin:
                admin.change_pools(PoolChange(settings.terms, settings.pools, moves))
        self.server.settings = settings

    def restart_tables(self, rules):
        for name, table in self.tables.items():
            table.rig.restart(table={"id": name, "rules": rules})

    def lock(self, name, hand):
        self.wait()
        table, seats = self.tables[name], dict(enumerate(hand.holes, start=1))
        for seat in seats:
            table.bet(seat, *["jackpot"] * (seat in hand.wagers))
        table.stack(board=hand.board, dealer="7c 4d", seats=seats)
        table.next()
        return table

    def show(self, name, hand):
        (table := self.lock(name, hand)).go_to("showdown")
        return table

    def deal(self, name, hand):
        table = self.show(name, hand)
        if hand.is_void:
            table.approve(events.Void(reason="Misdeal"))
        else:
            close(table)
        table.clear()

    def amend(self, name, number, *corrections):
        self.wait()
        table = self.tables[name]
        table.approve(events.Amend(round=number, reason="Video"), SECOND_SUPERVISOR)
        for correction in corrections:
            table.approve(correction)
        if table.view.phase == "showdown":
            close(table)

    def pay_with_the_link_down(self, name, hand):
        """The link goes down after the lock, and stays down."""
        (table := self.lock(name, hand)).cable.is_cut = True
        table.go_to("showdown")
        self.wait()
        close(table)
        table.clear()

    def reconnect(self, name):
        self.tables[name].cable.is_cut = False
        self.wait()

    def restore_and_resend(self, made, order="AB"):
        self.restore(made)
        call(*(self.tables[name] for name in order * 2))


def close(table):
    table.verify()
    table.next()


def chip(seat, is_there=True):
    return events.SetSpot(seat=seat, wager="jackpot", chip=is_there)


def corrections(was, now):
    if now.is_void:
        return [events.Void(reason="Misdeal")]
    chips = [chip(seat, seat in now.wagers) for seat in sorted(was.wagers ^ now.wagers)]
    cards = [events.KeyCards(board=now.board, seats=dict(enumerate(now.holes, start=1)))]
    return chips + (cards if (was.holes, was.board) != (now.holes, now.board) else [])
