"""One pit's life under faults, from one seed."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, closing, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch
from uuid import UUID

from controller.game.results.jackpot_changes import PRICED
from controller.jackpot.keys import issue_key
from controller.jackpot.ledger_store import reading_ledger, writing_ledger
from controller.jackpot.rebuild import sound_postings
from controller.ops.backup import back_up
from controller.pit.filed_rounds import filed_round
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.protocol.jackpot import Batch, Message, Receipt, Reply
from controller.storage.database import StoreFailure
from controller.storage.site import Site
from controller.upkeep.checkup import audit_at, check_up
from hil.invariants import Violation
from hil.rigs.rig import TableSpec
from hil.rigs.virtual_time import VirtualLoop
from hil.soak.pit.cashbook import Cashbook, tag_of
from hil.soak.pit.dealer import SEATS, Floor, PitDealer
from hil.soak.pit.felt import FeltRound
from hil.soak.pit.house import WITHOUT_A_JACKPOT, House, rule_sets
from hil.soak.pit.machines import Network, NetworkCable, ServerMachine, TableMachine
from hil.soak.pit.pit_boss import PitBoss
from hil.soak.pit.stick import Stick
from hil.soak.pit.technician import Disk, PitTechnician, tags_in_ledger
from hil.soak.pit.worths import Worths
from hil.soak.session import Tally, scratch_folder

EXCUSES = "What the books could not know"
VERDICT = "every meter, hit and box came out to the cent, no hit was paid twice, and every audit passed."

# A journal stores the path of a damaged file, and a replay needs the same bytes.
_WORKING_FOLDER = Path("/proc/self/cwd")
_TABLES = ("A", "B", "C")
_SECONDS_A_MOVE, _A_MOVE_HAS_A_FAULT, _IT_IS_PUT_RIGHT, _THE_BOSS_LOOKS = 0.012, 0.025, 0.04, 0.04
_THE_BOSS_AMENDS, _A_POOL_IS_CHANGED, _THE_RULES_CHANGE = 0.008, 0.003, 0.0005
_THE_SERVER_HAS_A_STICK, _THE_COPY_RUNS = 0.5, 0.02
_A_HIT_IS_LOST, _SECONDS_A_NIGHT = 0.08, 4
_MOST_MOVES_A_ROUND, _MOST_MOVES_TO_CLOSE = 200, 1500


def soak(seed: int, rounds: int) -> Tally:
    tally = Tally()
    with open_pit(seed, tally) as pit:
        try:
            pit.play(rounds)
            pit.close_the_books()
        except Exception as error:
            cause = str(error) if isinstance(error, Violation | Problem) else repr(error)
            again = f"uth hil soak --pit --seed {seed} --rounds {rounds}"
            tally.failure = "\n".join(
                [f"Round {tally.rounds['dealt']}: {cause}", *pit.account[-25:], f"To replay it: {again}"]
            )
    return tally


@contextmanager
def open_pit(seed: int, tally: Tally, rules: str | None = None) -> Iterator["Pit"]:
    """A new pit in a scratch folder. Without `rules` to start on, the seed chooses."""
    with scratch_folder() as folder, chdir(folder), ExitStack() as stack:
        _seed_the_ids(stack, Random(-seed))
        yield Pit(_WORKING_FOLDER, Random(seed), rules, tally, stack)


def _seed_the_ids(stack: ExitStack, random: Random) -> None:
    """Makes random ids follow the seed.

    A flipped bit lands by its place in a file, so a replay needs the same bytes.
    """
    stack.enter_context(patch("uuid.uuid4", lambda: UUID(int=random.getrandbits(128))))
    stack.enter_context(patch("secrets.token_urlsafe", lambda size: random.randbytes(size).hex()))


def _back_up(data: Path, folder: Path) -> None:
    back_up(data, folder, keep=None)


class Pit:
    """A server and three tables, with their dealers, a pit boss and a technician.

    `play` deals under random faults. For one fault at a chosen moment, work the machines and call `until`.
    """

    def __init__(self, folder: Path, random: Random, rules: str | None, tally: Tally, stack: ExitStack) -> None:
        self._folder = folder
        self._random = random
        self._tally = tally
        self._stack = stack
        self.loop = stack.enter_context(closing(VirtualLoop(lambda: random.uniform(0.001, 0.006))))
        self.account: list[str] = []
        self._overheard: Violation | None = None
        self._rule_sets = rule_sets(folder)
        self._server = server = ServerMachine(
            folder / "server", rules or random.choice(self._rule_sets), self.loop.clock
        )
        self._without_a_jackpot = [_TABLES[-1]] if not rules and random.random() < 0.2 else []
        self._cash = Cashbook(Worths(server.settings.pools), tally.undetectable)
        self.floor = Floor(self._cash, random, tally.rounds)
        self._house = House(server, self.floor)
        self.server = Disk(server, lambda: None, self._house.change_the_pools_if_due)
        self.network = Network(server, random, tally.faults, self._overhear)
        self._boss = PitBoss(server, self.floor)
        self.technician = PitTechnician(folder / "shelf", self.loop.clock, self._cash, random, tally.faults)
        self.tables: list[tuple[PitDealer, Disk]] = []
        stack.callback(server.switch_off)
        server.switch_on()
        with writing_ledger(Site(server.data), at=self.loop.clock.now()) as ledger:
            keys = {table: issue_key(ledger, table) for table in _TABLES}
        for table, key in keys.items():
            self._add_machine(table, key).machine.switch_on()
        self.loop.run_for(1)
        for disk in self._disks:
            disk.machine.switch_off(cleanly=True)
            self.technician.back_up(disk)
            disk.images.append(self.technician.take_image(disk))
            disk.machine.switch_on()
        if not rules and random.random() < _THE_SERVER_HAS_A_STICK:
            self.give_the_server_a_stick()

    def give_the_server_a_stick(self) -> None:
        data = self._server.data
        self.server.stick = Stick(self._folder / "second place", data, partial(_back_up, data), tags_in_ledger)
        self.server.stick.start()

    @property
    def _disks(self) -> list[Disk]:
        return [self.server, *(disk for _, disk in self.tables)]

    @property
    def _can_copy(self) -> bool:
        """Whether a table may be copied now.

        The copy is judged by what the ledger holds, which a flipped bit may hide.
        """
        return self._server.is_on and not self.server.is_suspect

    @property
    def _rounds_in_play(self) -> list[FeltRound | None]:
        return [dealer.round_in_play for dealer, _ in self.tables if dealer.machine.has_run]

    def play(self, rounds: int) -> None:
        for _ in range(rounds * _MOST_MOVES_A_ROUND):
            if self._tally.rounds["dealt"] >= rounds:
                return
            if self._random.random() < _A_MOVE_HAS_A_FAULT:
                self._upset()
            self._run_the_house()
            if (stick := self.server.stick) and self._can_copy and self._random.random() < _THE_COPY_RUNS:
                stick.copy()
            self._put_right(_IT_IS_PUT_RIGHT)
            self._move()
        raise Violation("The tables have stopped dealing.")

    def close_the_books(self) -> None:
        """Ends the soak.

        Every machine that is left is mended and heard. Then the copies go, and the real tables are reconciled.
        """
        self.network.is_calm = self.floor.is_closing = True
        self._put_right(1)
        surviving = {tag for dealer, _ in self.tables for tag in dealer.tags()}
        self.until(lambda: all(dealer.has_sent_all for dealer, _ in self.tables))
        for _, disk in self.tables[len(_TABLES) :]:
            self._scrap(disk)
        self.until(self.is_at_rest)
        self._move()
        server = self.server.machine.data
        with ARCHIVE.reading(server) as archive, reading_ledger(Site(server)) as ledger:
            filed = [filed_round(archive, each) for (each,) in archive.execute("SELECT id FROM rounds").fetchall()]
            self._cash.booked |= tags_in_ledger(server)
            self._cash.balance(ledger, [each for each in filed if not each.versions[-1].is_abandoned], surviving)
        if not (checkup := check_up(Site(server))).is_clean:
            raise Violation(f"The daily check fails: {checkup.damage + checkup.differences}")
        if waiting := audit_at(Site(server)).in_transit:
            raise Violation(f"With every table at rest, the audit still waits for {waiting} rounds.")

    def is_at_rest(self) -> bool:
        if not all(dealer.is_idle for dealer, _ in self.tables):
            return False
        self.loop.run_for(3)
        return self._boss.has_nothing_to_do and all(dealer.is_idle for dealer, _ in self.tables)

    def until(self, condition: Callable[[], object]) -> None:
        """Lets the dealers and the pit boss work, with no new fault."""
        for _ in range(_MOST_MOVES_TO_CLOSE):
            if condition():
                return
            self._move()
            self._boss.look(self._rounds_in_play)
        stuck = [
            f"{dealer.machine.name}: {[each.text for each in dealer.machine.view.notices]}" for dealer, _ in self.tables
        ]
        raise Violation(f"With every fault mended, the pit never comes to rest. {stuck}")

    def _run_the_house(self) -> None:
        random = self._random
        (dealer, _) = self._random.choice(self.tables)
        if self._server.is_on and dealer.dealt and random.random() < _THE_BOSS_AMENDS:
            self._boss.amend(dealer.any_round())
        if self._server.is_on and random.random() < _A_POOL_IS_CHANGED:
            self._house.change_a_pool()
        if random.random() < _THE_RULES_CHANGE:
            self._house.change_the_rules(random.choice(self._rule_sets))

    def _move(self) -> None:
        if self._overheard:
            raise self._overheard
        (dealer, disk) = self._random.choice(self.tables)
        pools_paid = self.floor.pools_paid
        if dealer.machine.is_on:
            dealer.move()
        if self.floor.pools_paid > pools_paid and not self.floor.is_closing and self._random.random() < _A_HIT_IS_LOST:
            self._lose_the_hit(disk)
        if not self.floor.is_closing and self._random.random() < _THE_BOSS_LOOKS:
            off = [dealer.machine.name for dealer, _ in self.tables[: len(_TABLES)] if not dealer.machine.is_on]
            self._boss.look(self._rounds_in_play, gone=off if self._random.random() < 0.3 else ())
        self.loop.run_for(_SECONDS_A_MOVE)

    def _lose_the_hit(self, disk: Disk) -> None:
        """Restores the server at the worst moment, when the one table that knows of a hit has closed for the night."""
        dealt = self._tally.rounds["dealt"]
        self._tally.faults["server restored just after a hit"] += 1
        self.account.append(f"  In round {dealt}, the server: restored, with {disk.machine.name} off")
        disk.machine.switch_off()
        disk.stays_off_until = self.loop.time() + _SECONDS_A_NIGHT
        self.technician.restore(self.server)

    def _overhear(self, batch: Batch, reply: Reply) -> None:
        receipts = {receipt.id: receipt for receipt in reply.receipts}
        for message in (each for each in batch.messages if each.id in receipts):
            # A table may obey the console, and then lose its journal before its dealer has read that.
            self._cash.note_message(message)
            self._cash.booked.add(tag_of(message))
            if message.change.kind == "guarantee":
                for dealer, _ in self.tables:
                    dealer.note_the_guarantees()
            if message.change.kind in PRICED:
                self._check_price(message, receipts[message.id])

    def _check_price(self, message: Message, receipt: Receipt) -> None:
        """Checks a hit's price. This runs within a table's call, so what it finds is kept for the next move."""
        try:
            with reading_ledger(Site(self._server.data)) as ledger:
                if self.server.is_suspect:
                    list(sound_postings(ledger.sql))
                self._cash.check_price(ledger, message, receipt)
        except StoreFailure:
            self._cash.note_unchecked_price(message, receipt)
        except Violation as violation:
            self._overheard = self._overheard or violation

    def _rules_of(self, table: str) -> str:
        return WITHOUT_A_JACKPOT if table in self._without_a_jackpot else self._server.rules

    def _add_machine(self, table: str, key: str) -> Disk:
        name = table if len(self.tables) < len(_TABLES) else f"{table}, copy {len(self.account)}"
        changes: dict[str, Any] = {
            "table": {"id": table, "seats": SEATS, "rules": self._rules_of(table), "data": str(self._folder / name)},
            "reader": {"driver": "shuffler"},
            "link": {"urls": ["http://127.0.0.1"], "key_file": "key"},
            "timing": {"dwell_ms": 0, "hold_off_ms": 0},
            "procedures": {"count_stub_every": 0, "second_signature_above": 1_000_000},
        }
        machine = TableMachine(name, self.loop, NetworkCable(self.network, key), TableSpec(changes))
        self._stack.callback(machine.close)
        self._stack.callback(machine.switch_off)
        self.tables.append((dealer := PitDealer(machine, self.floor), disk := Disk(machine, dealer.lose_the_round)))
        return disk

    def _upset(self) -> None:
        random = self._random
        technician = self.technician
        disk = self.server if random.random() < 0.4 else random.choice(self.tables)[1]
        machine = disk.machine
        faults: dict[str, tuple[int, Callable[[], object]]] = {
            "backed up": (8, lambda: technician.back_up(disk)),
            "imaged": (10, lambda: disk.images.append(technician.take_image(disk))),
            "lost power": (4, machine.switch_off),
            "restored": (2, lambda: technician.restore(disk)),
            "put back from an image": (1, lambda: technician.copy_back(disk, technician.choose(disk.images))),
            "lost a write-ahead log": (1, lambda: technician.lose_a_log(disk)),
            "had a bit flipped": (2, lambda: technician.flip_a_bit(disk)),
        }
        if stick := disk.stick:
            faults["card died"] = (4, lambda: technician.replace_a_dead_card(disk))
            faults["stick upset"] = (6, lambda: stick.upset(random, self._tally.faults))
        if isinstance(machine, TableMachine):
            faults["cut off"] = (10, lambda: setattr(machine.cable, "is_cut", True))
            is_copy = machine.name not in _TABLES
            faults["copy scrapped" if is_copy else "cloned"] = (
                (8, lambda: self._scrap(disk)) if is_copy else (3, lambda: self.clone(disk, machine))
            )
        (fault,) = random.choices(list(faults), [weight for weight, _ in faults.values()])
        self._tally.faults[f"{'server' if disk is self.server else 'table'} {fault}"] += 1
        self.account.append(f"  In round {self._tally.rounds['dealt']}, {machine.name}: {fault}")
        faults[fault][1]()

    def clone(self, disk: Disk, machine: TableMachine) -> None:
        image = self.technician.take_image(disk) if self._random.random() < 0.7 else disk.images[-1]
        twin = self._add_machine(machine.name, machine.cable.key)
        (original, _) = next(each for each in self.tables if each[1] is disk)
        (copy, _) = self.tables[-1]
        copy.dealt = [*original.dealt]
        twin.backups = [*disk.backups]
        twin.images = [image]
        self.technician.copy_back(twin, image)

    def _scrap(self, disk: Disk) -> None:
        disk.machine.switch_off()
        disk.on_lost_history()
        self._cash.upsets += 1
        self.tables = [each for each in self.tables if each[1] is not disk]

    def _put_right(self, chance: float) -> None:
        for dealer, _ in self.tables:
            machine = dealer.machine
            rules = self._rules_of(machine.settings.file.table.id)
            if machine.rules != rules and (chance == 1 or not dealer.felt) and self._random.random() < chance:
                machine.use_rules(rules)
        for disk in self._disks:
            if disk.is_suspect and self._random.random() < chance / (1 if chance == 1 else 3):
                self.technician.check(disk)
            is_due = self.floor.is_closing or self.loop.time() > disk.stays_off_until
            if not disk.machine.is_on and is_due and self._random.random() < chance:
                self.technician.switch_on(disk)
            if isinstance(disk.machine, TableMachine) and disk.machine.cable.is_cut and self._random.random() < chance:
                disk.machine.cable.is_cut = False
