"""A data folder on its disk: room, durability, and its one writer."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from controller.problem import Problem


def free_bytes(folder: Path) -> int:
    try:
        return shutil.disk_usage(folder).free
    except OSError:
        return 0


def disk_warning(folder: Path, least_megabytes: int) -> str | None:
    is_low = free_bytes(folder) < least_megabytes * 1_000_000
    return f"Less than {least_megabytes:,} MB is free. Call a technician before it fills." if is_low else None


def sync(path: Path) -> None:
    """Makes a file, or the names in a folder, durable."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_whole(path: Path, text: str, mode: int = 0o644, group: int | None = None) -> None:
    """Writes a file whole or not at all, even through a power cut. Raises OSError."""
    draft = path.with_name(f".new-{path.name}")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    draft.write_text(text, "utf-8")
    if group is not None:
        os.chown(draft, -1, group)
    draft.chmod(mode)
    sync(draft)
    draft.replace(path)
    sync(path.parent)


class InUse(Problem):
    pass


def make_own(folder: Path) -> None:
    """Makes a data folder, and refuses another user's. A file that root made there would lock the service out."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if (owner := folder.stat().st_uid) != os.geteuid():
        raise Problem(f"{folder} belongs to another user. Run this as its owner: sudo -u '#{owner}' uth …")


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Holds a folder's lock. The kernel drops it with the process, so a crash leaves nothing to clean up."""
    with ExitStack() as stack:
        try:
            make_own(folder)
            stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InUse(f"{folder} is in use by a running uth. Stop that one first.") from None
        except OSError as error:
            raise Problem(f"{folder}: {error.strerror}. This user must be able to write the data folder.") from None
        yield
