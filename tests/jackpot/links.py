"""A ledger behind each of the three kinds of link, and a table's end of it in a few words."""

from contextlib import closing, contextmanager
from datetime import UTC, datetime

from controller.game.money import MICRO
from controller.game.results.jackpot_changes import JackpotChange
from controller.game.rules.jackpot import STANDARD_POOLS
from controller.game.rules.progressive import PoolPart
from controller.jackpot.admin import LedgerAdmin
from controller.jackpot.ledger_store import LedgerStore, open_ledger
from controller.jackpot.order_log import all_orders
from controller.jackpot.schema import LEDGER
from controller.jackpot.signed_orders import Signature
from controller.protocol.jackpot import Batch, Message, TableHistory
from controller.staff.roster import Roster
from controller.staff.schema import STAFF
from controller.table.link.remote import RemoteJackpot
from controller.table.link.settings import LinkSettings
from hil.staff import DEALER, SUPERVISOR, hire_demo_staff
from tests.support import eventually


def link_section(folder, table, *servers, **more):
    """The [link] of a table file, with a fresh key."""
    key_file = folder / f"{table}.key"
    key_file.write_text(servers[0].keys_for(table)[0] + "\n")
    return {"urls": [server.address for server in servers], "key_file": str(key_file), **more}


def remote(folder, table, *servers, **more):
    return closing(RemoteJackpot(LinkSettings(**link_section(folder, table, *servers, **more)), folder))


def settles(table, condition):
    eventually(lambda: table.rig.pass_time(0) or condition())


def staffed(server):
    """A running server reads its staff list only now and then, and a table could get half of it."""
    server.kill()
    with closing(server.settings.database(STAFF)) as database:
        hire_demo_staff(Roster(database))
    server.start()
    return server


def with_approved_rules(server):
    with closing((ledger := Ledger.of(server)).database), ledger.admin() as admin:
        admin.approve_rules(server.settings.rules, server.settings.rules)
    return server


class Ledger:
    def __init__(self, database, clock=None):
        self.database, self._clock = database, clock

    @classmethod
    def of(cls, server):
        return cls(server.settings.database(LEDGER))

    def read(self, what):
        with self.database.reading() as sql:
            return what(LedgerStore(sql))

    def balance(self, account):
        return self.read(lambda ledger: ledger.balance(account)) / MICRO

    @property
    def hits(self):
        return self.read(LedgerStore.hits)

    @property
    def record(self):
        return self.read(lambda ledger: [text for _, text in all_orders(ledger)])

    def nudge(self, account, micros):
        """As a forger would, who knows how the head is hashed."""
        with open_ledger(self.database) as ledger:
            ledger.head.balances[account] += micros
            ledger.save_head()

    @contextmanager
    def admin(self, by=SUPERVISOR):
        with open_ledger(self.database, at=self._clock and self._clock.now()) as ledger:
            yield LedgerAdmin(ledger, Signature(by=by, reason="Ordered"), lambda _: True)


class Caller:
    def __init__(self, link, terms, table="A", epoch="first"):
        self.link, self.terms, self.table, self.epoch = link, terms, table, f"{table}-{epoch}"
        self.last = self.seen = None

    def message(self, kind, round_number, **facts):
        part = PoolPart(pool=facts["award"]) if facts.get("award") in STANDARD_POOLS else None
        about = {"round": round_number, "round_id": f"{self.table}-{round_number}", "seat": 1, "part": part}
        follows, previous = (self.last.id, self.last.digest) if self.last else (0, None)
        self.last = Message(
            origin=self.table,
            epoch=self.epoch,
            id=follows + 1,
            follows=follows,
            previous=previous,
            at=datetime.now(UTC),
            change=JackpotChange(kind=kind, **about | facts),
        )
        return self.last

    def send(self, *messages, receipts=(), **changes):
        after = messages[0].previous if messages else self.last and self.last.digest
        history = TableHistory(after=after, is_complete=True, seen=self.seen, receipts=receipts)
        who = {"table": self.table, "epoch": self.epoch, "terms": self.terms}
        reply = self.link.exchange(Batch(**who | changes, history=history, messages=list(messages)))
        self.seen = reply.history.point
        return reply

    def tell(self, kind, round_number, **facts):
        self.reply = self.send(self.message(kind, round_number, **facts))
        return self.reply.receipts[0].amount

    def wager(self, *rounds):
        for number in rounds:
            self.tell("wager", number, amount=500)

    def hit(self, number, award="mega"):
        return self.tell("claim", number, award=award, stake=500, dealer=DEALER, cards="As Ks | Qs Js Ts 2h 3d")

    def verify(self, number, *signers):
        return self.tell("verification", number, dealer=DEALER, signers=signers or (SUPERVISOR,))

    def hit_and_pay(self, number):
        amount = self.hit(number)
        self.verify(number)
        self.tell("payment", number, amount=amount)
        return amount

    @property
    def mega(self):
        return self.reply.board.meters["mega"]
