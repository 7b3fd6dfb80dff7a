"""For the commands that root runs to write a machine's settings, and that touch its data too."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from controller.problem import Problem
from controller.storage.disk import write_whole


@contextmanager
def as_owner_of(data: Path) -> Iterator[None]:
    """Acts as the data folder's owner, since a file that root made there would lock the service out."""
    if os.geteuid() or not data.exists():
        yield
        return
    owner = data.stat()
    own_group = os.getegid()
    os.setegid(owner.st_gid)
    os.seteuid(owner.st_uid)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(own_group)


def require_writable(folder: Path) -> None:
    if not os.access(folder, os.W_OK):
        raise Problem(f"{folder} is missing, or this user cannot write in it. Run this with sudo, after the installer.")


def save(path: Path, text: str, mode: int = 0o644, for_the_owner_of: Path | None = None) -> None:
    """Writes a file whole or not at all. Its group is that of the data folder, if one is given."""
    try:
        group = None
        if for_the_owner_of and for_the_owner_of.exists() and not os.geteuid():
            group = for_the_owner_of.stat().st_gid
        write_whole(path, text, mode, group)
    except OSError as error:
        raise Problem(f"{path} could not be written: {error.strerror}. Mend that, and run this again.") from None
