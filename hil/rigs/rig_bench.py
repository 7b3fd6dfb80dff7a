"""A rig as a bench, so that the one crew can work it."""

import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Literal

import httpx

from controller.game.rules import Limits
from hil.bench import Part
from hil.http_bench import OverHttp
from hil.rigs.rig import BrokenRig, Need, Rig


class RigBench(OverHttp):
    """`limits` are those that the table had when it was first seen."""

    def __init__(self, rig: Rig) -> None:
        super().__init__()
        self.rig, self.patience = rig, rig.patience
        self.http.timeout = httpx.Timeout(max(rig.patience, 30))

    def attend(self) -> None:
        """Waits for a daemon that is starting. Nothing is done to one that is live."""
        deadline = time.monotonic() + self.rig.boot_patience
        while not (screen := self._first_look()):
            if time.monotonic() > deadline:
                raise TimeoutError("The table did not start.")
            time.sleep(0.05)
        if not screen.json()["view"]["simulated"]:
            raise BrokenRig(f"The table at {self.rig.address} is marked live. A rig drives only a test table.")
        self.connect(self.rig.address)
        self.patience = self.rig.boot_patience
        try:
            self.wait_for_devices()
        finally:
            self.patience = self.rig.patience

    @cached_property
    def limits(self) -> Limits:
        return self.view.limits

    def upset(self, how: Literal[Need.KILL, Need.HANG, Need.POWER_CUT]) -> None:
        self.rig.upset(how)
        self.attend()

    def close(self) -> None:
        self.http.close()

    def draw(self, cards: Iterable[str | None]) -> None:
        self.rig.reader.draw(cards)

    def send_from_shoe(self, data: bytes) -> None:
        self.rig.reader.send(data)

    def _first_look(self) -> httpx.Response | None:
        with suppress(httpx.HTTPError):
            return self.http.get(f"{self.rig.address}/api/screen", timeout=2).raise_for_status()
        return None

    def _send_levels(self) -> None:
        self.rig.cover(self.covered)

    def _plug(self, part: Part, plugged_in: bool) -> None:
        if part == "journal":
            self.rig.fill_disk(not plugged_in)
        else:
            self.rig.plug("reader" if part == "shoe" else part, plugged_in)
