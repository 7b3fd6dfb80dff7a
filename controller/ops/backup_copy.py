"""Sending a backup off its machine, once none of the cards in it is face down."""

import time
from pathlib import Path

from controller.game.round.phases import Phase
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.ops.programs import run_program
from controller.problem import Problem
from controller.upkeep.backup_folder import COPIED, prune

PATIENCE_SECONDS, LOOK_SECONDS = 3600, 1


def copy_elsewhere(backup: Path, data: Path | None, place: str, keep: int) -> None:
    """`place` is a folder or `host:folder`. Nothing is ever deleted from another host."""
    folder = Path(place) if place.startswith("/") else None
    if folder:
        _require_another_disk(folder, backup)
    if data and JOURNAL.exists_in(backup):
        _wait_until_it_tells_nothing(backup, data)
    whole_or_not_at_all = ("--recursive", "--times", "--perms", "--delay-updates", "--fsync")
    ssh = "--rsh=ssh -o BatchMode=yes -o ConnectTimeout=20"
    try:
        run_program("rsync", *whole_or_not_at_all, ssh, "--timeout=300", backup.absolute(), place, package="rsync")
        (backup / COPIED).write_text(place, "utf-8")
        if folder:
            prune(folder / backup.name, keep)
    except (Problem, OSError) as problem:
        raise Problem(f"The backup was not copied to {place}. {problem}") from None


def _require_another_disk(folder: Path, backup: Path) -> None:
    """An empty mount point would take the copy without a word."""
    if not folder.is_dir() or folder.stat().st_dev == backup.stat().st_dev:
        raise Problem(f"The backup was not copied: {folder} is missing, or on the same disk. Check that it is mounted.")


def _wait_until_it_tells_nothing(backup: Path, data: Path) -> None:
    number, deadline = _round_with_cards_out(backup), time.monotonic() + PATIENCE_SECONDS
    while number and not _has_ended(number, data):
        if time.monotonic() > deadline:
            raise Problem(f"The backup was not copied, since it holds cards of round {number}, which is still open.")
        time.sleep(LOOK_SECONDS)


def _has_ended(number: int, data: Path) -> bool:
    with JOURNAL.reading(data) as db:
        has_closed = number in JournalReader(db).closed_numbers()
    return has_closed or not _round_with_cards_out(data)


def _round_with_cards_out(folder: Path) -> int | None:
    """What was read as the stub of one round may have been the start of the next deal."""
    with JOURNAL.reading(folder) as db:
        if not (state := (journal := JournalReader(db)).recover()):
            return None
        round_, before = state.live_round, journal.versions(state.live_round.number - 1)
    if round_.deal.stub:
        return round_.number + 1
    follows_a_stub = before and before[0].round.deal.stub and round_.phase is not Phase.CLOSED
    return round_.number if round_.deal.cards or round_.deal.waiting or follows_a_stub else None
