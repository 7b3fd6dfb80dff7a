"""A pit on two instances and PostgreSQL, with everything failing. The seed fixes the cards and the faults."""

import threading
from collections import Counter
from contextlib import ExitStack, closing, suppress
from random import Random

import httpx
import pytest

from controller.game import events
from controller.game.money import MICRO
from controller.game.refusal import Refused
from controller.game.rules.jackpot import STANDARD_POOLS
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.protocol.jackpot import Unreachable
from controller.table.link.opening import open_link
from hil.crew import Robot
from hil.invariants import check_ledger, check_table, stakes_taken
from hil.rigs.postgres import Postgres, find_postgres
from tests.jackpot.links import Ledger, link_section, staffed
from tests.support import eventually, virtual_table

SEED, TURNS = 11, 70
BOARDS = ["Qs Js Ts 2h 3d", "Qs Js 2h Ts 3d", "Qs Js 2h 3d Ts"]


class BadNetwork:
    """Loses requests and answers, repeats batches, shuffles their messages, and delivers old ones late."""

    def __init__(self, link, random, faults):
        self.link, self.random, self.faults, self.delayed = link, random, faults, []

    def close(self):
        self.link.close()

    def exchange(self, batch):
        kinds = ["none"] * 5 + ["request lost", "answer lost", "repeated", "shuffled", "delayed"]
        fault = self.random.choice(kinds) if batch.messages and not self.faults["calm"] else "none"
        self.faults[fault] += 1
        if fault == "shuffled":
            batch = batch.model_copy(update={"messages": self.random.sample(batch.messages, len(batch.messages))})
        if fault == "delayed":
            self.delayed.append(batch)
        if fault in ("answer lost", "repeated"):
            self.link.exchange(batch)
        if fault in ("request lost", "answer lost", "delayed"):
            raise Unreachable("Timed out.")
        reply = self.link.exchange(batch)
        if self.delayed and self.random.random() < 0.2:
            with suppress(Unreachable):
                self.link.exchange(self.delayed.pop(0))
        return reply


class Seat:
    """A robot whose every player is often dealt a royal, and whose supervisor sometimes voids it."""

    def __init__(self, table, seed):
        self.table, self.random = table, Random(seed)
        self.robot = Robot(table, seed)

    def move(self):
        table, chance = self.table, self.random.random()
        with suppress(Refused, TimeoutError, httpx.TransportError):
            if table.view.phase == "betting" and not table.hold:
                table.stack(board=self.random.choice(BOARDS), seats={1: "As Ks"})
            if table.hold == "H1":
                table.do(events.DropCards())
            elif table.hold not in (None, "H11") or (table.hold and chance < 0.25):
                table.approve(events.Void(reason="Ruling"))
            else:
                self.robot.move()


@pytest.mark.slow
@pytest.mark.parametrize(("virtual_tables", "real_tables"), [(2, 1), (10, 2)])
@pytest.mark.skipif(not find_postgres(), reason="needs PostgreSQL: sudo apt-get install postgresql")
def test_every_cent_is_accounted_for_and_each_hit_is_paid_once(serve, run_table, tmp_path, virtual_tables, real_tables):
    random, faults = Random(SEED), Counter()
    with ExitStack() as stack:
        cluster = stack.enter_context(closing(Postgres()))
        database = cluster.new_database()
        servers = [staffed(serve(database)), serve(database)]

        def own(name):
            order = random.sample(servers, 2)
            return {"table": {"id": name, "seats": 2}, "link": link_section(tmp_path, name, *order)}

        def bad_link(settings):
            return BadNetwork(open_link(settings), Random(random.random()), faults)

        virtual = [virtual_table(tmp_path / f"V{n}", links=[bad_link], **own(f"V{n}")) for n in range(virtual_tables)]
        real = [run_table(**own(f"R{n}")) for n in range(real_tables)]
        for table in virtual:
            stack.callback(table.rig.close)
        play(random, virtual, real, servers, cluster)
        faults["calm"] = 1
        for table in virtual + real:
            finish(table)

        ledger, tables = Ledger.of(servers[0]), virtual + real
        staked = sum(stakes_taken(table.rig.data, check_table(table.rig.data, is_lone=False)) for table in tables)
        check_ledger(ledger.database, staked)
        balances, hits = ledger.read(lambda ledger: ledger.head.balances), ledger.hits
        accounted = sum(
            micros for account, micros in balances.items() if account not in ("players:stakes", "house:seeds")
        )
        assert accounted == staked * MICRO - balances["house:seeds"]

        awarded = {
            (record.table, record.number, award.seat): award
            for table in tables
            for record in table.history
            for award in record.awards
        }
        standing = [hit for hit in hits if not hit.rejected]
        assert sorted((hit.table, hit.round, hit.seat) for hit in standing) == sorted(awarded)
        for hit in standing:
            # A later void at another table can lower a hit below the price on its record, but not below its payment.
            assert 0 < hit.paid <= min(awarded[hit.table, hit.round, hit.seat].amount, hit.amount)
        assert balances["players:winnings"] == sum(hit.paid for hit in standing) * MICRO

        pools = [hit for hit in hits if hit.award in STANDARD_POOLS]
        assert any(hit.rejected for hit in pools)
        assert any("first" in remark for hit in pools for remark in hit.remarks), "no two hits came together"
        assert all(faults[kind] for kind in ("request lost", "answer lost", "repeated", "shuffled", "delayed"))


def play(random, virtual, real, servers, cluster):
    seats, done = [Seat(table, random.random()) for table in virtual], threading.Event()

    def keep_playing(seat, booted):
        while not done.wait(0.1):
            with booted:
                seat.move()

    locks = [threading.Lock() for _ in real]
    players = [
        threading.Thread(target=keep_playing, args=(Seat(t, random.random()), lock))
        for t, lock in zip(real, locks, strict=True)
    ]

    def kill_a_real_table():
        which = random.randrange(len(real))
        real[which].rig.kill()
        with locks[which]:
            real[which].rig.start()

    mishaps = {
        10: servers[0].kill, 16: servers[0].start, 20: kill_a_real_table, 27: cluster.crash, 31: cluster.start,
        38: servers[1].kill, 41: servers[0].kill, 44: servers[1].start, 48: kill_a_real_table, 54: servers[0].start,
        62: kill_a_real_table,
    }  # fmt: skip
    for player in players:
        player.start()
    try:
        for turn in range(TURNS):
            mishaps.get(turn, lambda: None)()
            for seat in random.sample(seats, len(seats)):
                seat.move()
                if random.random() < 0.02:
                    seat.table.rig.restart()
    finally:
        done.set()
        for player in players:
            player.join()


def finish(table):
    seat = Seat(table, 0)
    eventually(lambda: table.view.phase == "betting" or seat.move())

    def all_sent():
        table.rig.pass_time(0)
        with JOURNAL.reading(table.rig.data) as db:
            return not JournalReader(db).count_unsent()

    eventually(all_sent)
