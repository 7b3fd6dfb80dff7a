"""One writer for a data folder."""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from controller.problem import Problem


class InUse(Problem):
    pass


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """The kernel drops the lock with the process, so a crash or a power cut leaves nothing to clean up."""
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            fcntl.flock(stack.enter_context((folder / "writer.lock").open("a")), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InUse(f"{folder} is in use by a running uth. Stop that one first.") from None
        except OSError as error:
            raise Problem(
                f"{folder}: {error.strerror}. The data folder must be one that this user can write."
            ) from None
        yield
