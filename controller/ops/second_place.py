"""The place that `backup.copy_to` names. No card goes there while it may be face down."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from controller.game.round.phases import Phase
from controller.jackpot.schema import LEDGER
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.ops.later_entries import LaterEntries, Reaches, holds, stores_named
from controller.ops.programs import run_program
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.storage.database import Damaged, Store
from controller.upkeep import copy_state
from controller.upkeep.backup_folder import CONTENTS, COPIED, prune
from controller.upkeep.ownership import owner_of
from controller.validation import MachineModel

PATIENCE_SECONDS, LOOK_SECONDS = 3600, 1
LATEST = "latest-*.json"

_SSH = "--rsh=ssh -o BatchMode=yes -o ConnectTimeout=8"
# A stick in FAT keeps its times to two seconds.
_WHOLE_OR_NOT_AT_ALL = ("--recursive", "--times", "--modify-window=1", "--perms", "--delay-updates", "--fsync")
_NO_SUCH_FOLDER = 23


class Latest(MachineModel):
    """A note beside the backups, which says which of them a machine keeps up to date, and how far it has got."""

    table: str | None
    origin: str | None
    backup: str
    reaches: Reaches

    @property
    def filename(self) -> str:
        return LATEST.replace("*", self.origin or "unknown")


@dataclass
class SecondPlace:
    """Where copies go. `address` is a folder or `host:folder`. Nothing is ever deleted from another host."""

    address: str

    @property
    def folder(self) -> Path | None:
        return Path(self.address) if self.address.startswith("/") else None

    def receive(self, *paths: Path, but_for: str | None = None) -> None:
        """Brings its copies of those files and folders up to date."""
        self._refuse_unless_mounted(paths[0])
        left_out = [f"--exclude={but_for}"] if but_for else []
        sources = [path.absolute() for path in paths]
        run_program(
            "rsync", *_WHOLE_OR_NOT_AT_ALL, *left_out, _SSH, "--timeout=60", *sources, self.address, package="rsync"
        )

    def latest(self, data: Path) -> list[Latest]:
        """The note of every machine that copies to it. `data` is this machine's own folder."""
        self._refuse_unless_mounted(data)
        source = self.address if self.address.endswith(":") else f"{self.address}/"
        only_the_notes = ("--dirs", f"--include={LATEST}", "--exclude=*")
        with TemporaryDirectory(prefix="uth-") as scratch:
            command = ("rsync", *only_the_notes, _SSH, "--timeout=8", source, scratch)
            run_program(*command, package="rsync", harmless_codes=[_NO_SUCH_FOLDER])
            return notes_in(Path(scratch))

    def _refuse_unless_mounted(self, own: Path) -> None:
        """Refuses a folder on this machine's own disk. An empty mount point would take a copy without a word."""
        own_disk = next(each for each in (own, *own.absolute().parents) if each.exists()).stat().st_dev
        if (folder := self.folder) and not (folder.is_dir() and folder.stat().st_dev != own_disk):
            raise Problem(f"{folder} is missing, or on the same disk. Check that it is mounted.")


def notes_in(folder: Path) -> list[Latest]:
    """The notes in a folder. One that was cut short tells nothing, and is written again at the next change."""
    notes = []
    for path in sorted(folder.glob(LATEST)):
        with suppress(ValueError):
            notes.append(Latest.model_validate_json(path.read_bytes()))
    return notes


class BehindItsCopy(Problem):
    def __init__(self, stores: list[Store], latest: Latest, place: SecondPlace) -> None:
        self.backup = latest.backup
        super().__init__(
            f"{place.address} has later entries of the {' and the '.join(store.name for store in stores)} than this "
            f"machine, so its data has been lost or put back. Restore {latest.backup} from there, with `uth restore "
            f"--replace`. To go on without those entries, move {latest.filename} away from there."
        )


def refuse_if_behind(data: Path, table: str | None, place: SecondPlace) -> None:
    """Raises BehindItsCopy if the place has later entries, or another Problem if it cannot be asked.

    `table` is None for a server.
    """
    if copy_state.was_restored(data):
        return
    owner = owner_of(data)
    began_blank = copy_state.began_blank(data) or not (JOURNAL.is_or_was_in(data) or LEDGER.is_or_was_in(data))
    try:
        notes = place.latest(data)
    except Problem:
        if began_blank:
            copy_state.note_began_blank(data)
        raise
    for latest in notes:
        is_its_own = latest.table == table if began_blank else bool(owner and latest.origin == owner.origin)
        if is_its_own:
            # The tables file their rounds again by themselves, so the archive may be behind.
            stores = [store for store in stores_named(latest.reaches) if store is not ARCHIVE]
            if behind := [store for store in stores if _is_behind(data, store, latest.reaches)]:
                raise BehindItsCopy(behind, latest, place)


def _is_behind(data: Path, store: Store, reaches: Reaches) -> bool:
    """Whether a store lacks what the second place has. A damaged one does not count, since that has its own remedy."""
    with suppress(Damaged):
        return not holds(data, store, reaches[store.name])
    return False


def copy_elsewhere(backup: Path, data: Path | None, place: SecondPlace, keep: int) -> None:
    """Sends a new backup. It counts as whole there only once it also has all that came while it was on its way."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while data and (number := open_round_in(backup, data)):
        if time.monotonic() > deadline:
            raise Problem(f"The backup was not copied, since it holds cards of round {number}, which is still open.")
        time.sleep(LOOK_SECONDS)
    try:
        if data and (owner := owner_of(data)):
            refuse_if_behind(data, owner.table, place)
        place.receive(backup, but_for=CONTENTS)
        later = LaterEntries(backup)
        send(later, later.add_from(data) if data and later.can_follow(data) else None, place)
        if place.folder:
            prune(place.folder / backup.name, keep)
    except (Problem, OSError) as problem:
        raise Problem(f"The backup was not copied to {place.address}. {problem}") from None


def send(later: LaterEntries, reaches: Reaches | None, place: SecondPlace) -> None:
    """Sends whatever the place lacks of a backup and its later entries, with a note of how far they reach."""
    backup = later.backup
    with TemporaryDirectory(prefix="uth-") as scratch:
        if reaches and (owner := later.owner):
            latest = Latest(table=owner.table, origin=owner.origin, backup=backup.name, reaches=reaches)
            Path(scratch, latest.filename).write_text(latest.model_dump_json(), "utf-8")
        place.receive(backup, *Path(scratch).iterdir())
    if not (backup / COPIED).exists():
        (backup / COPIED).write_text(place.address, "utf-8")


def open_round_in(backup: Path, data: Path) -> int | None:
    """The round that is still in play and has cards in that backup, if any."""
    number = _round_with_cards_out(backup) if JOURNAL.exists_in(backup) else None
    return None if not number or _has_ended(number, data) else number


def _has_ended(number: int, data: Path) -> bool:
    with JOURNAL.reading(data) as db:
        has_closed = number in JournalReader(db).closed_numbers()
    return has_closed or not _round_with_cards_out(data)


def _round_with_cards_out(folder: Path) -> int | None:
    """The round that has cards out, if any.

    What was read as the stub of one round may have been the start of the next deal.
    """
    with JOURNAL.reading(folder) as db:
        if not (state := (journal := JournalReader(db)).recover()):
            return None
        round_ = state.live_round
        before = journal.versions(state.live_round.number - 1)
    if round_.deal.stub:
        return round_.number + 1
    follows_a_stub = before and before[0].round.deal.stub and round_.phase is not Phase.CLOSED
    return round_.number if round_.deal.cards or round_.deal.waiting or follows_a_stub else None
