"""A folder of backups, each named for the time at which it was made."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from controller.upkeep.ownership import is_the_same, owner_of

CONTENTS = "contents.txt"
"""A backup is whole once it has this file, which lists its stores."""
COPIED = "copied.txt"
"""A backup has this file once it has been copied off its machine."""

_STAMP = "%Y%m%dT%H%M%S.%fZ"


def stamp() -> str:
    return datetime.now(UTC).strftime(_STAMP)


def backups_in(folder: Path) -> dict[Path, datetime]:
    """Each backup in a folder with its time, newest first."""
    made = {}
    for path in sorted(folder.glob("uth-????????T??????.??????Z"), reverse=True):
        with suppress(ValueError):
            made[path] = datetime.strptime(path.name, f"uth-{_STAMP}").replace(tzinfo=UTC)
    return made


def prune(newest: Path, keep: int) -> None:
    """Deletes that machine's older backups. Never `newest`, which looks the oldest if the clock went back."""
    for old in others_beside(newest)[keep - 1 :]:
        shutil.rmtree(old)


def others_beside(backup: Path) -> list[Path]:
    """The other backups of the same table or server in its folder, newest first."""
    owner = owner_of(backup)
    return [path for path in backups_in(backup.parent) if path != backup and is_the_same(owner_of(path), owner)]


def last_made_and_copied(folder: Path, now: datetime) -> tuple[datetime | None, datetime | None]:
    """When the newest backup was made, and the newest that has been copied.

    One that is dated in the future is passed over.
    """
    with suppress(OSError):
        made = {path: at for path, at in backups_in(folder).items() if at <= now}
        return next(iter(made.values()), None), next((made[path] for path in made if (path / COPIED).exists()), None)
    return None, None
