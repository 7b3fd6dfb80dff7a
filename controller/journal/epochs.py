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
        if leaving and identity_of(db).get("ledger") != leaving:
            return
        db.execute("REPLACE INTO identity VALUES ('epoch', ?)", (uuid.uuid4().hex,))
        if leaving:
            db.execute("DELETE FROM identity WHERE key = 'ledger'")
