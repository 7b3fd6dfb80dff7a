"""A Pi's GPIO registers as a file, for the real RPi.GPIO to map in a private mount namespace."""

import mmap
import struct
from collections.abc import Collection
from pathlib import Path

from drivers.board import high_bits

_SET, _CLEAR, _LEVELS = 0x1C, 0x28, 0x34

# /dev is replaced whole, since RPi.GPIO would otherwise fall back to the machine's own /dev/mem.
_DISGUISE = """
set -e
mount --bind "$0/cpuinfo" /proc/cpuinfo
mount -t tmpfs none "$0/dev"
mkdir "$0/dev/pts"
mount --rbind /dev/pts "$0/dev/pts"
for node in null urandom; do touch "$0/dev/$node"; mount --bind "/dev/$node" "$0/dev/$node"; done
touch "$0/dev/gpiomem"
mount --bind "$0/gpiomem" "$0/dev/gpiomem"
mount --rbind "$0/dev" /dev
exec "$@"
"""


class PiRegisters:
    """The registers. A command that is run behind `launcher` takes itself to be on a Pi 4."""

    def __init__(self, folder: Path) -> None:
        (folder / "dev").mkdir()
        (folder / "cpuinfo").write_text("Hardware\t: BCM2835\nRevision\t: c03114\n")
        (folder / "gpiomem").write_bytes(bytes(4096))
        with (folder / "gpiomem").open("r+b") as file:
            self._memory = mmap.mmap(file.fileno(), 4096)
        self.launcher = ["unshare", "--map-root-user", "--mount", "sh", "-c", _DISGUISE, str(folder)]

    def set_high(self, pins: Collection[int]) -> None:
        struct.pack_into("<I", self._memory, _LEVELS, sum(1 << pin for pin in pins))

    @property
    def last_set(self) -> frozenset[int]:
        """The last pin that was driven high. A file does not latch as the chip does, so it shows no earlier one."""
        return high_bits(self._memory[_SET : _SET + 4])

    @property
    def last_cleared(self) -> frozenset[int]:
        return high_bits(self._memory[_CLEAR : _CLEAR + 4])
