"""What the machine says of a serial port without opening it: who has it, and whether a service may."""

import os
import re
import stat
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

_SHIPPED_UNITS = Path(__file__).parents[1] / "systemd"
_ALWAYS_ALLOWED = "char-pts"


class Program(NamedTuple):
    pid: int
    name: str
    open_files: frozenset[str]

    def __str__(self) -> str:
        return f"{self.name} (process {self.pid})"


def programs_on(device_file: str) -> Iterator[Program]:
    """The programs that have a device open.

    Only root sees those of other users. The one behind a pty, such as socat, is the device itself.
    """
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            files = dict(_open_files(process))
            if device_file in files.values() and device_file not in _ptys_served(process, files):
                yield Program(int(process.name), (process / "comm").read_text().strip(), frozenset(files.values()))


def _open_files(process: Path) -> Iterator[tuple[str, str]]:
    for descriptor in (process / "fd").iterdir():
        with suppress(FileNotFoundError):
            yield descriptor.name, str(descriptor.readlink())


def _ptys_served(process: Path, files: dict[str, str]) -> list[str]:
    masters = "".join((process / "fdinfo" / each).read_text() for each, path in files.items() if path.endswith("/ptmx"))
    return [f"/dev/pts/{number}" for number in re.findall(r"^tty-index:\s*(\d+)", masters, re.MULTILINE)]


def missing_allowance(device_file: str, unit: str) -> str | None:
    """The line that the unit's sandbox lacks for this device, if the device is there."""
    if not (classes := _classes_of(device_file)):
        return None
    allowed = [_ALWAYS_ALLOWED, *re.findall(r"^DeviceAllow=(\S+) rw", _settings_of(unit), re.MULTILINE)]
    if device_file in map(os.path.realpath, allowed) or any(
        fnmatch(name, each) for name in classes for each in allowed
    ):
        return None
    return f"DeviceAllow={classes[-1]} rw"


def _classes_of(device_file: str) -> list[str]:
    """A device's classes, as systemd names them. Several drivers may share a major number."""
    with suppress(OSError):
        if stat.S_ISCHR((found := Path(device_file).stat()).st_mode):
            drivers = Path("/proc/devices").read_text().partition("Block devices")[0]
            return [
                f"char-{name}" for name in re.findall(rf"^ *{os.major(found.st_rdev)} (\S+)", drivers, re.MULTILINE)
            ]
    return []


def _settings_of(unit: str) -> str:
    """A unit's settings as installed, with any drop-in, or else as shipped."""
    with suppress(OSError, subprocess.SubprocessError):
        command = ["systemctl", "show", "--property=DeviceAllow", unit]
        if "DeviceAllow=char" in (shown := subprocess.run(command, capture_output=True, text=True, timeout=5).stdout):
            return shown
    return (_SHIPPED_UNITS / unit).read_text()
