"""How a machine's running copy stands. It is kept in the data folder, where `uth doctor` can read it too."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from controller.validation import MachineModel

MOST_BEHIND = timedelta(seconds=10)
_UNSENT, _RESTORED, _BLANK = "unsent.json", "restored.txt", "began-blank.txt"


class _Unsent(MachineModel):
    since: datetime
    cause: str = ""


def note_sending(data: Path) -> None:
    """Notes that something has yet to reach the second place, so that a sending which hangs shows too."""
    if not _unsent(data):
        _write(data, _Unsent(since=datetime.now(UTC)))


def note_failure(data: Path, cause: str) -> bool:
    """Notes why sending failed, and returns whether that cause is a new one."""
    before = _unsent(data) or _Unsent(since=datetime.now(UTC))
    if is_new := before.cause != cause:
        _write(data, before.model_copy(update={"cause": cause}))
    return is_new


def note_sent(data: Path) -> None:
    for name in (_UNSENT, _RESTORED, _BLANK):
        (data / name).unlink(missing_ok=True)


def note_restored(data: Path) -> None:
    (data / _RESTORED).write_text("This data was restored, and the second place has yet to be told.\n", "utf-8")


def was_restored(data: Path) -> bool:
    """Whether someone has chosen this data, so that it may be older than the second place's."""
    return (data / _RESTORED).exists()


def note_began_blank(data: Path) -> None:
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    (data / _BLANK).write_text("This data began empty, and the second place has yet to be asked for any.\n", "utf-8")


def began_blank(data: Path) -> bool:
    return (data / _BLANK).exists()


def warning(data: Path, now: datetime) -> str | None:
    unsent = _unsent(data)
    if not unsent or abs(now - unsent.since) <= MOST_BEHIND:
        return None
    cause = unsent.cause or "It does not answer."
    return f"The second place has been behind since {unsent.since:%Y-%m-%d %H:%M:%S} UTC. {cause}"


def _unsent(data: Path) -> _Unsent | None:
    with suppress(OSError, ValueError):
        return _Unsent.model_validate_json((data / _UNSENT).read_bytes())
    return None


def _write(data: Path, unsent: _Unsent) -> None:
    """Stores the note if it can. A full disk has its own warning."""
    with suppress(OSError):
        (data / _UNSENT).write_text(unsent.model_dump_json(), "utf-8")
