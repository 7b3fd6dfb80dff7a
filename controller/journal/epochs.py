"""A journal's epoch: one unbroken run of its messages to one ledger."""

import uuid
from contextlib import closing
from pathlib import Path

from controller.journal.schema import JOURNAL
from controller.storage.database import transaction
from controller.storage.identity import identity_of


def begin_epoch(folder: Path, leaving: str | None = None) -> None:
    """For a journal that was restored, or that is `leaving` a ledger (and has not left it already)."""
    with JOURNAL.explained(folder), closing(JOURNAL.open(folder)) as db, transaction(db):
        known = identity_of(db)
        if leaving and known.get("ledger") != leaving:
            return
        # Earlier epochs are kept for as long as their ledger is: it may need them again.
        earlier = "" if leaving else f"{known.get('earlier_epochs', '')} {known['epoch']}"
        restores = int(known.get("restores", 0)) + (not leaving)
        changes = {"epoch": uuid.uuid4().hex, "earlier_epochs": earlier, "restores": str(restores)}
        db.executemany("REPLACE INTO identity VALUES (?, ?)", changes.items())
        if leaving:
            db.execute("DELETE FROM identity WHERE key = 'ledger'")
