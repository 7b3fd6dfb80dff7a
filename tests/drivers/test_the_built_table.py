"""The table of docs/build.md, from its shipped file: a daemon, a reader that types, and two boards on one bus."""

import tomllib
from contextlib import closing

import pytest

from controller.table.settings import settings_from
from controller.table.wiring import inputs_of
from hil.rigs.readers import reader_for
from hil.rigs.rig import TableSpec, merged
from hil.rigs.sim import SimRig, WiredRig
from tests.drivers.modbus_bus import Bus
from tests.support import INSTANT, ROOT, Table, eventually

SPOTS = "Betting spots"


class BuiltWires(WiredRig):
    is_shut = True

    def _set_up(self, spec):
        self.folder = self._scratch_folder()
        shipped = tomllib.loads((ROOT / "config/tables/modbus.toml").read_text())
        for board in (*shipped["inputs"].values(), *shipped["outputs"].values()):
            board["port"] = str(self.folder / "bus")
        here = {
            "table": {"mode": "test", "data": str(self.folder / "data")},
            "reader": {"port": str(self.folder / "reader")},
            "disk": {"warn_below_mb": 10},
        }
        self.content = merged(merged(shipped, here), spec.sections)
        self.settings = settings_from(self.content)
        self.file, self.data = self.settings.file, self.settings.data
        self.reader = self._held.enter_context(closing(reader_for(self.settings, self.folder / "reader")))
        self.bus = self._held.enter_context(closing(Bus(self.folder, self.folder / "bus", (1, 2), baud=9600)))
        self._send_levels()

    def _send_levels(self):
        board = self.file.inputs[SPOTS]
        covered = {pin for wired, pin in inputs_of(board) if wired in self.covered}
        self.bus.set_high(covered | {board.door} if self.is_shut else covered)

    def open_the_cabinet(self):
        self.is_shut = False
        self._send_levels()


class BuiltRig(SimRig, BuiltWires):
    pass


@pytest.mark.slow
def test_it_deals_and_pays_a_round_lights_a_lamp_and_tells_of_its_start_and_its_door():
    with closing(BuiltRig()) as rig:
        rig.patience = 30
        rig.set_up(TableSpec({"timing": INSTANT}))
        table = Table(rig, seed=1)
        assert "The table was started." in table.notices
        table.open()
        table.start(2, also=["jackpot"])
        eventually(lambda: 1 in rig.bus.slaves[2].driven_high)
        table.deal("Ad Js 2d 9c Qd 8d 3d 5s Jc")
        table.go_to("showdown")
        assert table.calls(2) == {"ante": "1:1", "blind": "3:2", "play": "1:1", "jackpot": "lose"}
        assert "cabinet" not in table.notices
        rig.open_the_cabinet()
        rig.wait(lambda _: "The cabinet was opened." in table.notices)
