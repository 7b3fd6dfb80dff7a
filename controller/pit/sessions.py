"""Who is signed in to the console. A tablet gets left about, so a session ends by itself."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from controller.game.terms import Person
from controller.pit.archive import insert, to_micros
from controller.staff.roster import Roster
from controller.storage.checksum import hash_secret
from controller.storage.sql import Database

LIFETIME = timedelta(hours=12)


@dataclass(frozen=True)
class Sessions:
    archive: Database
    roster: Roster

    def start(self, person: Person, at: datetime) -> str:
        token = secrets.token_urlsafe(32)
        (_, mark) = self.roster.standing(person.id) or (None, "")
        with self.archive.writing() as sql:
            sql.execute("DELETE FROM console_sessions WHERE at < ?", [to_micros(at - LIFETIME)])
            row = {"token_hash": hash_secret(token), "staff_id": person.id, "mark": mark, "at": to_micros(at)}
            insert(sql, "console_sessions", **row)
        return token

    def end(self, token: str) -> None:
        with self.archive.writing() as sql:
            sql.execute("DELETE FROM console_sessions WHERE token_hash = ?", [hash_secret(token)])

    def holder_of(self, token: str, at: datetime) -> Person | None:
        """Whose session that is. It is nobody's once their PIN or role has changed, or they have been disabled."""
        query = "SELECT staff_id, mark FROM console_sessions WHERE token_hash = ? AND at BETWEEN ? AND ?"
        with self.archive.reading() as sql:
            row = sql.execute(
                query, [hash_secret(token), to_micros(at - LIFETIME), to_micros(at + LIFETIME)]
            ).fetchone()
        person, mark = (row and self.roster.standing(row[0])) or (None, None)
        return person if person and mark == row[1] else None
