"""What a process takes of its machine, as Linux counts it."""

import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Usage:
    share_of_a_core: float
    bytes_written: int


def _counter(pid: int, file: str, name: str) -> int:
    lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{name}:"))


def resident_bytes(pid: int) -> int:
    return 1024 * _counter(pid, "status", "VmRSS")


def _processor_seconds(pid: int) -> float:
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def usage_over(pid: int, seconds: float) -> Usage:
    worked, written = _processor_seconds(pid), _counter(pid, "io", "write_bytes")
    time.sleep(seconds)
    return Usage((_processor_seconds(pid) - worked) / seconds, _counter(pid, "io", "write_bytes") - written)
