"""What a store belongs to. It is written once, so that test play and real money never share a file."""

import sqlite3
from collections.abc import Mapping
from pathlib import Path

from controller.problem import Problem
from controller.storage.database import transaction

SCHEMA = "CREATE TABLE identity (key TEXT PRIMARY KEY, value TEXT NOT NULL);"


def identity_of(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT key, value FROM identity"))


def claim(db: sqlite3.Connection, path: Path, wanted: Mapping[str, str]) -> None:
    stored = identity_of(db)
    for key, value in wanted.items():
        if stored.get(key, value) != value:
            raise Problem(
                f"{path} was made with {key} = {stored[key]!r}, not {value!r}. "
                "Put the setting back, or use another data folder."
            )
    with transaction(db):
        db.executemany("INSERT OR IGNORE INTO identity VALUES (?, ?)", wanted.items())
