"""Whose stores a folder holds, and so which of them should be there and are not."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from controller.jackpot.ledger_store import reading_ledger
from controller.jackpot.schema import LEDGER
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.storage.database import Damaged, Store
from controller.storage.site import Site


class Missing(Damaged):
    """A store is gone, and only a backup can bring it back."""


@dataclass(frozen=True)
class Owner:
    """Whose stores these are.

    With no `table` it is a jackpot server. `origin` is the id of a table's journal, or of a server's ledger.
    """

    table: str | None = None
    origin: str | None = None

    def __str__(self) -> str:
        return f"table {self.table}" if self.table else "a jackpot server"

    def is_the_same_as(self, other: "Owner") -> bool:
        return self.table == other.table or bool(self.origin and self.origin == other.origin)


def is_the_same(one: Owner | None, other: Owner | None) -> bool:
    """Whether two folders hold one history, whatever its table was called. Backups of PostgreSQL have no owner."""
    return (one and one.origin) == (other and other.origin)


def owner_of(folder: Path) -> Owner | None:
    """Whose stores a folder holds, or None where what can be read does not say."""
    with suppress(Problem):
        if JOURNAL.is_or_was_in(folder):
            with JOURNAL.reading(folder) as db:
                table = JournalReader(db).table()
                identity = JournalReader(db).identity()
            return Owner(table, identity.origin) if table and identity else None
        with reading_ledger(Site(folder)) as ledger:
            members = ledger.members()
            # A lone table is the one member of its ledger, and has never had a key.
            has_keys = any(member.key_hash for member in members)
            has_keys = has_keys or ledger.sql.execute("SELECT 1 FROM postings WHERE kind = 'key'").fetchone()
            return Owner(members[0].id) if members and not has_keys else Owner(origin=ledger.head.ledger)
    return None


def missing_stores(folder: Path) -> Iterator[tuple[Store, Missing]]:
    """The stores that a folder should have, and lacks.

    A lone table's journal and ledger each know of the other. A start makes a new, empty one of either.
    """
    if not JOURNAL.is_or_was_in(folder):
        if (owner := owner_of(folder)) and owner.table:
            yield JOURNAL, Missing(f"{folder / JOURNAL.filename} is missing. {JOURNAL.restore_advice}")
    elif fault := _fault_of_the_ledger(folder):
        yield LEDGER, Missing(f"{folder / LEDGER.filename} {fault}. {LEDGER.restore_advice}")


def _fault_of_the_ledger(folder: Path) -> str | None:
    with suppress(Problem):
        with JOURNAL.reading(folder) as db:
            identity = JournalReader(db).identity()
        # Only a lone table has a ledger of its own, and an archive beside it.
        if not (identity and identity.ledger and ARCHIVE.exists_in(folder)) or identity.link:
            return None
        if not LEDGER.is_or_was_in(folder):
            return "is missing"
        with reading_ledger(Site(folder)) as ledger:
            return None if ledger.head.ledger == identity.ledger else "is not the ledger that has this table's wagers"
    return None
