"""The wires of a `bench` rig, for trying that rig's code with no Pi."""

import os
import select
import shutil
import threading
import time
import tty
from pathlib import Path

from .gpio import Chip

RIG_CHIP = "rig"
TABLE_PORT, RIG_PORT = "/run/null-modem-table", "/run/null-modem-rig"
_COPY_SECONDS = 0.005


def wire_up(header: Chip, inputs: list[tuple[int, int]], lamps: list[tuple[int, int]]) -> None:
    """Carries levels along the jumpers, each of which joins a pin of the table to a line of the rig."""
    rig = Chip(RIG_CHIP)
    for _, line in inputs:
        rig.drive(line, high=True)  # As the table's pull-up would, while the rig drives nothing.
    jumpers = [(rig, line, header, pin) for pin, line in inputs] + [(header, pin, rig, line) for pin, line in lamps]
    threading.Thread(target=_copy_levels, args=[jumpers], daemon=True).start()
    threading.Thread(target=_cross_over, args=[_port(TABLE_PORT), _port(RIG_PORT)], daemon=True).start()


def _copy_levels(jumpers: list[tuple[Chip, int, Chip, int]]) -> None:
    while True:
        for source, output, target, line in jumpers:
            if (high := source.is_high(output)) != target.is_high(line):
                target.drive(line, high)
        time.sleep(_COPY_SECONDS)


def _port(name: str) -> int:
    cable, port = os.openpty()
    tty.setraw(port)
    shutil.chown(os.ttyname(port), "uth")
    Path(name).symlink_to(os.ttyname(port))
    return cable


def _cross_over(one: int, other: int) -> None:
    while True:
        for end in select.select([one, other], [], [])[0]:
            os.write(other if end == one else one, os.read(end, 256))
