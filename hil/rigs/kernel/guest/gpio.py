"""A chip of gpio-sim, from the side of its pins."""

import os
from pathlib import Path

_CONFIGFS = Path("/sys/kernel/config/gpio-sim")
LINES = 28


class Chip:
    def __init__(self, label: str) -> None:
        chip = _CONFIGFS / label
        bank = _CONFIGFS / label / "bank"
        bank.mkdir(parents=True)
        (bank / "label").write_text(label)
        (bank / "num_lines").write_text(str(LINES))
        (chip / "live").write_text("1")
        device = (chip / "dev_name").read_text().strip()
        name = (bank / "chip_name").read_text().strip()
        lines = [f"/sys/devices/platform/{device}/{name}/sim_gpio{line}" for line in range(LINES)]
        self._pulls = [os.open(f"{line}/pull", os.O_WRONLY) for line in lines]
        self._values = [os.open(f"{line}/value", os.O_RDONLY) for line in lines]

    def drive(self, line: int, high: bool) -> None:
        os.pwrite(self._pulls[line], b"pull-up" if high else b"pull-down", 0)

    def is_high(self, line: int) -> bool:
        return os.pread(self._values[line], 1, 0) == b"1"
