"""One writer for a data folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from controller.problem import Problem


class InUse(Problem):
    pass


def make_own(folder: Path) -> None:
    """A file that root made in the service's folder would lock the service out."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if (owner := folder.stat().st_uid) != os.geteuid():
        raise Problem(f"{folder} belongs to another user. Run this as its owner: sudo -u '#{owner}' uth …")


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """The kernel drops the lock with the process, so a crash or a power cut leaves nothing to clean up."""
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
