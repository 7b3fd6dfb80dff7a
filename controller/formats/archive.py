"""What the archive holds from journal formats 1 and 2: rounds with no id, and amendments with no record of money."""

from collections.abc import Iterable

from controller.game.results.record import Record
from controller.storage.checksum import checksum

ALIKE_IN_RULES = "coalesce(rules, CAST(id AS TEXT))"
"""Groups rounds by their rules. One that has no fingerprint of them is a group of its own."""
IS_FIRST_OF_ITS_KEY = """(uid != '' OR NOT EXISTS (
    SELECT 1 FROM rounds AS twin WHERE twin.number = rounds.number AND twin.origin = rounds.origin
    AND twin.uid = '' AND twin.id < rounds.id AND (twin.jackpots > 0 OR twin.version > 1)
))"""
"""A condition on `rounds`. It leaves out a round with no id whose number an earlier one with jackpot money has."""


def rounds_under(key: str) -> tuple[str, list[object]]:
    """A condition on `rounds`, and its parameters, for those that the ledger knows by that key."""
    origin, _, number = key.rpartition("/")
    return ("uid = '' AND origin = ? AND number = ?", [origin, int(number)]) if origin else ("uid = ?", [key])


def doubt_about(amended: Iterable[Record]) -> str:
    """Why the money of those versions of a round may have moved unrecorded, or nothing."""
    if all(record.correction and record.correction.is_for_the_pit for record in amended):
        return ""
    return "An earlier release amended this round, and its dealer may have moved the money. Check first."


def hash_so_far(stored: str | None, origin: str, seq: int, at: int) -> str:
    """The hash of the filings up to this one. A filing that has no hash of those before it is known by itself alone."""
    return stored or checksum(origin, seq, at)
