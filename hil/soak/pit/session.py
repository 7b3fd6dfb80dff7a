"""One pit's life under faults, from one seed."""

from collections.abc import Callable
from contextlib import ExitStack, chdir, closing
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
FLIP_WEIGHT = 2


def soak(seed: int, rounds: int) -> Tally:
    tally = Tally()
    with scratch_folder() as folder, chdir(folder), ExitStack() as stack:
        _seed_the_ids(stack, Random(-seed))
        pit = _Pit(_WORKING_FOLDER, Random(seed), tally, stack)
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


def _seed_the_ids(stack: ExitStack, random: Random) -> None:
    """A flipped bit lands by its place in a file, so a replay needs the same bytes."""
    stack.enter_context(patch("uuid.uuid4", lambda: UUID(int=random.getrandbits(128))))
    stack.enter_context(patch("secrets.token_urlsafe", lambda size: random.randbytes(size).hex()))


class _Pit:
    def __init__(self, folder: Path, random: Random, tally: Tally, stack: ExitStack) -> None:
        self._folder, self._random, self._tally, self._stack = folder, random, tally, stack
        self._loop = stack.enter_context(closing(VirtualLoop(lambda: random.uniform(0.001, 0.006))))
        self.account: list[str] = []
        (rules := folder / "rules.toml").write_text(tomli_w.dumps({"based_on": "standard", **random.choice(_RULES)}))
        self._rules = str(rules)
        self._server = Disk(server := ServerMachine(folder / "server", self._rules, self._loop.clock), lambda: None)
        self._cash = Cashbook(judge.described(server.settings.rules), server.settings.pools, excuses=tally.undetectable)
        self._floor = Floor(self._cash, random, tally.rounds)
        self._network = Network(server, random, tally.faults, self._overhear)
        self._boss, self._technician = (
            PitBoss(server, self._floor),
            PitTechnician(folder / "shelf", self._loop.clock, self._cash, random, tally.faults),
        )
        self._tables: list[tuple[PitDealer, Disk]] = []
        stack.callback(server.switch_off)
        server.switch_on()
        with (
            writing_ledger(Site(server.data), at=self._loop.clock.now()) as ledger,
        ):
            keys = {table: issue_key(ledger, table) for table in _TABLES}
        for table, key in keys.items():
            self._add_machine(table, key).machine.switch_on()
        self._loop.run_for(1)
        for disk in self._disks:
            disk.machine.switch_off(cleanly=True)
            self._technician.back_up(disk)
            disk.images.append(self._technician.take_image(disk))
            disk.machine.switch_on()

    @property
    def _disks(self) -> list[Disk]:
        return [self._server, *(disk for _, disk in self._tables)]

    @property
    def _boxes_in_play(self) -> list[JackpotBox]:
        return [box for dealer, _ in self._tables if dealer.machine.has_run for box in dealer.boxes_in_play]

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
        self._network.is_calm = self._floor.is_closing = True
        self._put_right(1)
        surviving = {tag for dealer, _ in self._tables for tag in dealer.tags()}
        self._until(lambda: all(dealer.has_sent_all for dealer, _ in self._tables))
        for _, disk in self._tables[len(_TABLES) :]:
            self._scrap(disk)
        self._until(self._is_at_rest)
        server = self._server.machine.data
        with LEDGER.reading(server) as sql:
            stakes, paid = -(ledger := LedgerStore(sql)).balance(STAKES) // MICRO, self._boss.paid_by_box(ledger)
        self._cash.balance(stakes, paid, surviving | tags_in_ledger(server))
        if not (checkup := check_up(Site(server))).is_clean:
            raise Violation(f"The daily check fails: {checkup.damage + checkup.differences}")
        if waiting := audit_at(Site(server)).in_transit:
            raise Violation(f"With every table at rest, the audit still waits for {waiting} rounds.")

    def _is_at_rest(self) -> bool:
        if not all(dealer.is_idle for dealer, _ in self._tables):
            return False
        self._loop.run_for(3)
        with LEDGER.reading(self._server.machine.data) as sql:
            return not LedgerStore(sql).balance(CLAIMED) and all(dealer.is_idle for dealer, _ in self._tables)

    def _until(self, condition: Callable[[], bool]) -> None:
        for _ in range(_MOST_MOVES_TO_CLOSE):
            if condition():
                return
            self._move()
            self._boss.look(self._boxes_in_play)
        stuck = [
            f"{dealer.machine.name}: {[each.text for each in dealer.machine.view.notices]}"
            for dealer, _ in self._tables
        ]
        raise Violation(f"With every fault mended, the pit never comes to rest. {stuck}")

    def _move(self) -> None:
        (dealer, disk), pools_paid = self._random.choice(self._tables), self._pools_paid
        if dealer.machine.is_on:
            dealer.move()
        if self._pools_paid > pools_paid and not self._floor.is_closing and self._random.random() < _A_HIT_IS_LOST:
            self._lose_the_hit(disk)
        if not self._floor.is_closing and self._random.random() < _THE_BOSS_LOOKS:
            off = [dealer.machine.name for dealer, _ in self._tables[: len(_TABLES)] if not dealer.machine.is_on]
            self._boss.look(self._boxes_in_play, gone=off if self._random.random() < 0.3 else ())
        self._loop.run_for(_SECONDS_A_MOVE)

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
        disk.stays_off_until = self._loop.time() + _SECONDS_A_NIGHT
        self._technician.restore(self._server)

    def _overhear(self, batch: Batch, reply: Reply | None) -> None:
        answered = {receipt.id for receipt in reply.receipts} if reply else set()
        for message in batch.messages:
            change, boxes = message.change, self._floor.rounds.get(tag := tag_of(message))
            row = self._cash.pool_row(change.award) if change.kind == "claim" else None
            if row:
                self._cash.note_claim_sent(tag)
            if message.id in answered:
                self._cash.booked.add(tag)
                if row and boxes:
                    self._cash.note_claim_answered(row, boxes[change.seat], tag)

    def _add_machine(self, table: str, key: str) -> Disk:
        name = table if len(self._tables) < len(_TABLES) else f"{table}, copy {len(self.account)}"
        changes: dict[str, Any] = {
            "table": {"id": table, "seats": SEATS, "rules": self._rules, "data": str(self._folder / name)},
            "reader": {"driver": "shuffler"},
            "link": {"urls": ["http://127.0.0.1"], "key_file": "key"},
            "timing": {"dwell_ms": 0, "hold_off_ms": 0},
            "procedures": {"count_stub_every": 0, "second_signature_above": 1_000_000},
        }
        machine = TableMachine(name, self._loop, NetworkCable(self._network, key), TableSpec(changes))
        self._stack.callback(machine.close)
        self._stack.callback(machine.switch_off)
        self._tables.append((dealer := PitDealer(machine, self._floor), disk := Disk(machine, dealer.lose_the_round)))
        return disk

    def _upset(self) -> None:
        random, technician = self._random, self._technician
        disk = self._server if random.random() < 0.4 else random.choice(self._tables)[1]
        machine = disk.machine
        faults: dict[str, tuple[int, Callable[[], object]]] = {
            "backed up": (8, lambda: technician.back_up(disk)),
            "imaged": (10, lambda: disk.images.append(technician.take_image(disk))),
            "lost power": (4, machine.switch_off),
            "restored": (2, lambda: technician.restore(disk)),
            "put back from an image": (1, lambda: technician.copy_back(disk, technician.choose(disk.images))),
            "lost a write-ahead log": (1, lambda: technician.lose_a_log(disk)),
            "had a bit flipped": (FLIP_WEIGHT, lambda: technician.flip_a_bit(disk)),
        }
        if isinstance(machine, TableMachine):
            faults["cut off"] = (10, lambda: setattr(machine.cable, "is_cut", True))
            is_copy = machine.name not in _TABLES
            faults["copy scrapped" if is_copy else "cloned"] = (
                (8, lambda: self._scrap(disk)) if is_copy else (3, lambda: self._clone(disk, machine))
            )
        (fault,) = random.choices(list(faults), [weight for weight, _ in faults.values()])
        self._tally.faults[f"{'server' if disk is self._server else 'table'} {fault}"] += 1
        self.account.append(f"  In round {self._tally.rounds['dealt']}, {machine.name}: {fault}")
        faults[fault][1]()

    def _clone(self, disk: Disk, machine: TableMachine) -> None:
        image = self._technician.take_image(disk) if self._random.random() < 0.7 else disk.images[-1]
        twin = self._add_machine(machine.name, machine.cable.key)
        twin.backups, twin.images = [*disk.backups], [image]
        self._technician.copy_back(twin, image)

    def _scrap(self, disk: Disk) -> None:
        disk.machine.switch_off()
        disk.on_lost_history()
        self._cash.upsets += 1
        self._tables = [each for each in self._tables if each[1] is not disk]

    def _put_right(self, chance: float) -> None:
        for disk in self._disks:
            if disk.is_suspect and self._random.random() < chance / (1 if chance == 1 else 3):
                self._technician.check(disk)
            is_due = self._floor.is_closing or self._loop.time() > disk.stays_off_until
            if not disk.machine.is_on and is_due and self._random.random() < chance:
                self._technician.switch_on(disk)
            if isinstance(disk.machine, TableMachine) and disk.machine.cable.is_cut and self._random.random() < chance:
                disk.machine.cable.is_cut = False
