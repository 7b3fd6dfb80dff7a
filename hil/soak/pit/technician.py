"""What happens to the machines' files, and the technician who puts it right."""

import re
import shutil
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from controller.clock import Clock
from controller.jackpot.schema import LEDGER
from controller.journal.schema import JOURNAL
from controller.ops import backup, restoring
from controller.ops.rebuild import rebuild_damaged
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.storage.database import Store
from controller.storage.site import Site
from controller.upkeep.stores import damage_at
from hil.invariants import Violation
from hil.soak.pit.cashbook import Cashbook
from hil.soak.pit.machines import ServerMachine, TableMachine
from hil.soak.pit.stick import Stick

Machine = ServerMachine | TableMachine

# A flip is often aimed where it would pay: at a meter's second digit, or at the suit of a card in play.
_AIMS = {
    LEDGER: ("SELECT body FROM head", re.compile(rb'.{60}"meter:\w+":\d\d'), 1),
    JOURNAL: ("SELECT state FROM checkpoint", re.compile(rb'.{60}"cards":\[\[[^,]+,\d,"[2-9TJQKA][cs]'), 0x10),
}


@dataclass
class Copy:
    folder: Path
    upsets: int
    is_suspect: bool = False


@dataclass
class Disk:
    """A machine's files. They are suspect from a flipped bit until the daily check has read them."""

    machine: Machine
    on_lost_history: Callable[[], None]
    before_starting: Callable[[], None] = lambda: None
    backups: list[Copy] = field(default_factory=list)
    images: list[Copy] = field(default_factory=list)
    is_suspect: bool = False
    stays_off_until: float = 0
    stick: Stick | None = None


class PitTechnician:
    def __init__(self, shelf: Path, clock: Clock, cashbook: Cashbook, random: Random, faults: Counter[str]) -> None:
        self._shelf = shelf
        self._cash = cashbook
        self._random = random
        self._faults = faults
        self._clock = clock
        self._copies = 0

    def back_up(self, disk: Disk) -> None:
        with suppress(Problem):
            disk.backups.append(Copy(backup.back_up(disk.machine.data, self._shelf, keep=1000), self._cash.upsets))

    def take_image(self, disk: Disk) -> Copy:
        self._copies += 1
        _copy_files(disk.machine.data, folder := self._shelf / f"image-{self._copies}")
        return Copy(folder, self._cash.upsets, disk.is_suspect)

    def choose(self, copies: list[Copy]) -> Copy:
        return copies[-1] if self._random.random() < 0.85 else self._random.choice(copies)

    def restore(self, disk: Disk, only: list[str] | None = None) -> None:
        disk.machine.switch_off()
        chosen = self.choose(disk.backups)
        stores = [each for each in backup.STORES if each.name in (only or ())]
        restoring.restore(chosen.folder, disk.machine.data, True, stores, self._clock.now())
        disk.is_suspect &= bool(only)
        self._note_loss(disk, chosen.upsets, is_told=True)

    def replace_a_dead_card(self, disk: Disk) -> None:
        """Rebuilds a server from its second place alone."""
        if not ((stick := disk.stick) and (newest := stick.newest)):
            return
        disk.machine.switch_off()
        shutil.rmtree(disk.machine.data)
        self._restore_from_the_stick(disk, newest)
        if lost := stick.promised - tags_in_ledger(disk.machine.data):
            raise Violation(f"The second place lacks {len(lost)} entries that it was said to have.")

    def _restore_from_the_stick(self, disk: Disk, newest: Path) -> None:
        restoring.restore(newest, disk.machine.data, True, (), self._clock.now())
        disk.is_suspect = False
        self._note_loss(disk, disk.backups[0].upsets, is_told=True)

    def _start(self, disk: Disk) -> None:
        if (stick := disk.stick) and not stick.start() and (newest := stick.newest):
            self._faults["server found behind its second place"] += 1
            self._restore_from_the_stick(disk, newest)
            stick.start()
        disk.before_starting()
        disk.machine.switch_on()

    def copy_back(self, disk: Disk, image: Copy) -> None:
        disk.machine.switch_off()
        _copy_files(image.folder, disk.machine.data)
        disk.is_suspect = image.is_suspect
        self._note_loss(disk, image.upsets, is_told=False)

    def lose_a_log(self, disk: Disk) -> None:
        image = self.take_image(disk)
        for log in self._random.sample(logs := sorted(image.folder.glob("*.db-wal")), min(1, len(logs))):
            log.unlink()
        self.copy_back(disk, image)

    def flip_a_bit(self, disk: Disk) -> None:
        disk.machine.switch_off(cleanly=True)
        data = disk.machine.data
        random = self._random
        stores = [LEDGER, LEDGER, ARCHIVE] if isinstance(disk.machine, ServerMachine) else [JOURNAL]
        store = random.choice([each for each in stores if each.exists_in(data)])  # A rebuild removes the archive.
        content = bytearray((path := data / store.filename).read_bytes())
        if (aims := _aims_in(store, data, content)) and random.random() < 0.6:
            at, bit = random.choice(aims)
        else:
            # Half of a young file is empty pages, so a byte that is in use is preferred.
            tries = [random.randrange(len(content)) for _ in range(3)]
            at = next((at for at in tries if content[at]), tries[0])
            bit = 1 << random.randrange(8)
        content[at] ^= bit
        path.write_bytes(content)
        disk.is_suspect = True

    def switch_on(self, disk: Disk) -> None:
        """Switches a machine on. A program that refuses its files is mended at once."""
        try:
            self._start(disk)
        except Problem:
            if not disk.is_suspect:
                raise
            self.check(disk)
            self._start(disk)

    def check(self, disk: Disk) -> None:
        """Runs the daily check, and the remedies that it names. A machine that needed one is left off."""
        disk.is_suspect = False
        site = Site(disk.machine.data)
        if not any(damage_at(site)):
            self._faults["damage that did no harm"] += 1
            return
        disk.machine.switch_off()
        try:
            list(rebuild_damaged(site))
            self._faults["damage mended by a rebuild"] += 1
        except Problem:
            self.restore(disk, only=[store.name for store, _ in damage_at(site)])
            self._faults["damage mended by a restore"] += 1

    def _note_loss(self, disk: Disk, upsets_then: int, is_told: bool) -> None:
        is_server = isinstance(disk.machine, ServerMachine)
        if not (is_server and is_told):
            self._cash.upsets += 1
        if is_server:
            self._cash.note_restore(tags_in_ledger(disk.machine.data), upsets_then)
        disk.on_lost_history()


def _aims_in(store: Store, data: Path, content: bytearray) -> list[tuple[int, int]]:
    """The places in a store's file that are worth damaging, each with the bit to flip there."""
    with suppress(Problem, KeyError), store.reading(data) as sql:
        query, pattern, bit = _AIMS[store]
        texts = [found[0] for (row,) in sql.execute(query) for found in pattern.finditer(str(row).encode())]
        return [(content.index(text) + len(text) - 1, bit) for text in texts if text in content]
    return []


def tags_in_ledger(data: Path) -> set[str]:
    with suppress(Problem), LEDGER.reading(data) as sql:
        return {
            tag
            for message, digest in sql.execute("SELECT message, hash FROM chain")
            for tag in (str(message)[:16], digest)
        }
    return set()


def _copy_files(source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(mode=0o700, parents=True)
    for path in source.glob("*.db*"):
        if not path.name.endswith("-shm"):
            shutil.copy(path, target)
