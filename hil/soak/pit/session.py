"""One pit's life under faults, from one seed."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, closing, contextmanager
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch
from uuid import UUID

import tomli_w

from controller.game.money import MICRO
from controller.jackpot.accounts import CLAIMED, STAKES
from controller.jackpot.keys import issue_key
from controller.jackpot.ledger_store import LedgerStore, writing_ledger
from controller.jackpot.schema import LEDGER
from controller.problem import Problem
from controller.protocol.jackpot import Batch, Reply
from controller.storage.site import Site
from controller.upkeep.checkup import audit_at, check_up
from hil import judge
from hil.invariants import Violation
from hil.rigs.rig import TableSpec
from hil.rigs.virtual_time import VirtualLoop
from hil.soak.pit.cashbook import Cashbook, JackpotBox
from hil.soak.pit.dealer import SEATS, Floor, PitDealer, tag_of
from hil.soak.pit.machines import Network, NetworkCable, ServerMachine, TableMachine
from hil.soak.pit.pit_boss import PitBoss
from hil.soak.pit.technician import Disk, PitTechnician, tags_in_ledger
from hil.soak.session import Tally, scratch_folder

EXCUSES = "What the books could not know"
VERDICT = "no hit was paid twice, the ledger had every other chip and payment, and every audit passed."

# A journal stores the path of a damaged file, and a replay needs the same bytes.
_WORKING_FOLDER = Path("/proc/self/cwd")
_TABLES = ("A", "B", "C")
_RULES: list[dict[str, Any]] = [
    {},
    {"jackpot": {"odds_are": "for"}},
    {"rounding": {"unit": 500}, "jackpot": {"stake": 100, "awards": {"full_house": "9:2"}}},
    {"based_on": "one-meter"},
]
_SECONDS_A_MOVE, _A_MOVE_HAS_A_FAULT, _IT_IS_PUT_RIGHT, _THE_BOSS_LOOKS = 0.012, 0.025, 0.04, 0.04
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
def open_pit(seed: int, tally: Tally, rules: dict[str, Any] | None = None) -> Iterator["Pit"]:
    """A new pit in a scratch folder. `rules` are changes to the standard ones, and otherwise the seed chooses."""
    with scratch_folder() as folder, chdir(folder), ExitStack() as stack:
        _seed_the_ids(stack, Random(-seed))
        random = Random(seed)
        yield Pit(_WORKING_FOLDER, random, random.choice(_RULES) if rules is None else rules, tally, stack)


def _seed_the_ids(stack: ExitStack, random: Random) -> None:
    """A flipped bit lands by its place in a file, so a replay needs the same bytes."""
    stack.enter_context(patch("uuid.uuid4", lambda: UUID(int=random.getrandbits(128))))
    stack.enter_context(patch("secrets.token_urlsafe", lambda size: random.randbytes(size).hex()))


class Pit:
    """A server and three tables, with their dealers, a pit boss and a technician.

    `play` deals under random faults. For one fault at a chosen moment, work the machines and call `until`.
    """

    def __init__(self, folder: Path, random: Random, rules: dict[str, Any], tally: Tally, stack: ExitStack) -> None:
        self._folder, self._random, self._tally, self._stack = folder, random, tally, stack
        self.loop = stack.enter_context(closing(VirtualLoop(lambda: random.uniform(0.001, 0.006))))
        self.account: list[str] = []
        (rule_file := folder / "rules.toml").write_text(tomli_w.dumps({"based_on": "standard", **rules}))
        self._rules = str(rule_file)
        self.server = Disk(server := ServerMachine(folder / "server", self._rules, self.loop.clock), lambda: None)
        self._cash = Cashbook(judge.described(server.settings.rules), server.settings.pools, excuses=tally.undetectable)
        self.floor = Floor(self._cash, random, tally.rounds)
        self.network = Network(server, random, tally.faults, self._overhear)
        self._boss, self.technician = (
            PitBoss(server, self.floor),
            PitTechnician(folder / "shelf", self.loop.clock, self._cash, random, tally.faults),
        )
        self.tables: list[tuple[PitDealer, Disk]] = []
        stack.callback(server.switch_off)
        server.switch_on()
        with (
            writing_ledger(Site(server.data), at=self.loop.clock.now()) as ledger,
        ):
            keys = {table: issue_key(ledger, table) for table in _TABLES}
        for table, key in keys.items():
            self._add_machine(table, key).machine.switch_on()
        self.loop.run_for(1)
        for disk in self._disks:
            disk.machine.switch_off(cleanly=True)
            self.technician.back_up(disk)
            disk.images.append(self.technician.take_image(disk))
            disk.machine.switch_on()

    @property
    def _disks(self) -> list[Disk]:
        return [self.server, *(disk for _, disk in self.tables)]

    @property
    def _boxes_in_play(self) -> list[JackpotBox]:
        return [box for dealer, _ in self.tables if dealer.machine.has_run for box in dealer.boxes_in_play]

    def play(self, rounds: int) -> None:
        for _ in range(rounds * _MOST_MOVES_A_ROUND):
            if self._tally.rounds["dealt"] >= rounds:
                return
            if self._random.random() < _A_MOVE_HAS_A_FAULT:
                self._upset()
            self._put_right(_IT_IS_PUT_RIGHT)
            self._move()
        raise Violation("The tables have stopped dealing.")

    def close_the_books(self) -> None:
        """Every machine that is left is mended and heard. Then the copies go, and the real tables are reconciled."""
        self.network.is_calm = self.floor.is_closing = True
        self._put_right(1)
        surviving = {tag for dealer, _ in self.tables for tag in dealer.tags()}
        self.until(lambda: all(dealer.has_sent_all for dealer, _ in self.tables))
        for _, disk in self.tables[len(_TABLES) :]:
            self._scrap(disk)
        self.until(self.is_at_rest)
        server = self.server.machine.data
        with LEDGER.reading(server) as sql:
            stakes, paid = -(ledger := LedgerStore(sql)).balance(STAKES) // MICRO, self._boss.paid_by_box(ledger)
        self._cash.balance(stakes, paid, surviving | tags_in_ledger(server))
        if not (checkup := check_up(Site(server))).is_clean:
            raise Violation(f"The daily check fails: {checkup.damage + checkup.differences}")
        if waiting := audit_at(Site(server)).in_transit:
            raise Violation(f"With every table at rest, the audit still waits for {waiting} rounds.")

    def is_at_rest(self) -> bool:
        if not all(dealer.is_idle for dealer, _ in self.tables):
            return False
        self.loop.run_for(3)
        with LEDGER.reading(self.server.machine.data) as sql:
            return not LedgerStore(sql).balance(CLAIMED) and all(dealer.is_idle for dealer, _ in self.tables)

    def until(self, condition: Callable[[], object]) -> None:
        """Lets the dealers and the pit boss work, with no new fault."""
        for _ in range(_MOST_MOVES_TO_CLOSE):
            if condition():
                return
            self._move()
            self._boss.look(self._boxes_in_play)
        stuck = [
            f"{dealer.machine.name}: {[each.text for each in dealer.machine.view.notices]}" for dealer, _ in self.tables
        ]
        raise Violation(f"With every fault mended, the pit never comes to rest. {stuck}")

    def _move(self) -> None:
        (dealer, disk), pools_paid = self._random.choice(self.tables), self._pools_paid
        if dealer.machine.is_on:
            dealer.move()
        if self._pools_paid > pools_paid and not self.floor.is_closing and self._random.random() < _A_HIT_IS_LOST:
            self._lose_the_hit(disk)
        if not self.floor.is_closing and self._random.random() < _THE_BOSS_LOOKS:
            off = [dealer.machine.name for dealer, _ in self.tables[: len(_TABLES)] if not dealer.machine.is_on]
            self._boss.look(self._boxes_in_play, gone=off if self._random.random() < 0.3 else ())
        self.loop.run_for(_SECONDS_A_MOVE)

    @property
    def _pools_paid(self) -> int:
        return sum(
            self._tally.rounds[f"paid {row['name']}"] for row in self._cash.rules["jackpot"]["rows"] if "pool" in row
        )

    def _lose_the_hit(self, disk: Disk) -> None:
        """The worst moment for a restore: the one table that knows of a hit has closed for the night."""
        dealt = self._tally.rounds["dealt"]
        self._tally.faults["server restored just after a hit"] += 1
        self.account.append(f"  In round {dealt}, the server: restored, with {disk.machine.name} off")
        disk.machine.switch_off()
        disk.stays_off_until = self.loop.time() + _SECONDS_A_NIGHT
        self.technician.restore(self.server)

    def _overhear(self, batch: Batch, reply: Reply | None) -> None:
        answered = {receipt.id for receipt in reply.receipts} if reply else set()
        for message in batch.messages:
            change, boxes = message.change, self.floor.rounds.get(tag := tag_of(message))
            row = self._cash.pool_row(change.award) if change.kind == "claim" else None
            if row:
                self._cash.note_claim_sent(tag)
            if message.id in answered:
                self._cash.booked.add(tag)
                if row and boxes:
                    self._cash.note_claim_answered(row, boxes[change.seat], tag)

    def _add_machine(self, table: str, key: str) -> Disk:
        name = table if len(self.tables) < len(_TABLES) else f"{table}, copy {len(self.account)}"
        changes: dict[str, Any] = {
            "table": {"id": table, "seats": SEATS, "rules": self._rules, "data": str(self._folder / name)},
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
        random, technician = self._random, self.technician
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
        twin.backups, twin.images = [*disk.backups], [image]
        self.technician.copy_back(twin, image)

    def _scrap(self, disk: Disk) -> None:
        disk.machine.switch_off()
        disk.on_lost_history()
        self._cash.upsets += 1
        self.tables = [each for each in self.tables if each[1] is not disk]

    def _put_right(self, chance: float) -> None:
        for disk in self._disks:
            if disk.is_suspect and self._random.random() < chance / (1 if chance == 1 else 3):
                self.technician.check(disk)
            is_due = self.floor.is_closing or self.loop.time() > disk.stays_off_until
            if not disk.machine.is_on and is_due and self._random.random() < chance:
                self.technician.switch_on(disk)
            if isinstance(disk.machine, TableMachine) and disk.machine.cable.is_cut and self._random.random() < chance:
                disk.machine.cable.is_cut = False
