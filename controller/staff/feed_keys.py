"""The keys with which the casino's other systems read the feed. Only their hashes are kept."""

import secrets

from controller.problem import Problem
from controller.staff.roster import Roster
from controller.storage.checksum import hash_secret


def issue(roster: Roster, name: str) -> str:
    """Gives that system a new key. Any earlier key of that name stops working."""
    key = secrets.token_urlsafe(32)
    with roster.logging("key", f"{name} was given a key to the feed.") as db:
        if db.execute("SELECT 1 FROM cached_from_link").fetchone():
            raise Problem("A linked table serves no feed. Make the key at the server.")
        db.execute("DELETE FROM feed_keys WHERE name = ?", [name])
        db.execute("INSERT INTO feed_keys VALUES (?, ?)", [name, hash_secret(key)])
    return key


def revoke(roster: Roster, name: str) -> None:
    with roster.logging("key", f"{name} had its key to the feed revoked.") as db:
        if not db.execute("DELETE FROM feed_keys WHERE name = ?", [name]).rowcount:
            raise Problem(f"Nothing called {name} has a key.")


def is_valid(roster: Roster, key: str) -> bool:
    if not roster.database.exists():
        return False
    with roster.database.reading() as db:
        return bool(db.execute("SELECT 1 FROM feed_keys WHERE key_hash = ?", [hash_secret(key)]).fetchone())


def holders(roster: Roster) -> list[str]:
    with roster.database.reading() as db:
        return [name for (name,) in db.execute("SELECT name FROM feed_keys ORDER BY name").fetchall()]
