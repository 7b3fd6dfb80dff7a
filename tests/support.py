import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import tomli_w

from controller.game.refusal import Refused
from controller.game.round.phases import STREETS
from controller.journal.history import closed_rounds
from hil.crew import Crew, Dealer
from hil.rigs.rig import TableSpec, merged
from hil.rigs.sim import SimRig
from hil.rigs.virtual import VirtualRig
from tests.forked import run_forked

ROOT = Path(__file__).parents[1]
UTH = str(Path(sys.executable).with_name("uth"))
COLD = ("env",)
INSTANT = {"dwell_ms": 0, "hold_off_ms": 0}


def slow(*values):
    """One case of a parametrized test, left to `make test-slow`."""
    return pytest.param(*values, marks=pytest.mark.slow)


def uth(*arguments, stdin=""):
    done = run_forked(list(map(str, arguments)), stdin.encode() if isinstance(stdin, str) else stdin)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


def needs(*command, package):
    """Skips unless that command works here."""
    if not shutil.which(command[0]) or subprocess.run(command, capture_output=True).returncode:
        pytest.skip(f"needs `{' '.join(command)}` to work: sudo apt-get install {package}")


def refused(reason, kind=Refused):
    return pytest.raises(kind, match=reason)


def rule_file(folder, based_on="standard", **changes):
    path = folder / "house.toml"
    path.write_text(tomli_w.dumps({"based_on": based_on, **changes}))
    return str(path)


def holds(now, then):
    """Keys may have been added."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def load_dumps(stored, folder):
    for dump in stored.glob("*.sql"):
        with closing(sqlite3.connect(folder / f"{dump.stem}.db")) as db:
            db.executescript(dump.read_text())


class Table(Crew):
    """A crew with the shorthand that tests want."""

    @property
    def ways_out(self):
        return [way.type for way in self.view.prompt.ways_out]

    @property
    def notices(self):
        return " ".join(notice.text for notice in self.view.notices)

    @property
    def history(self):
        return list(closed_rounds(self.rig.data))

    def start(self, *seats, also=(), **cards):
        """Bets at those seats, stacks the deck and calls no more bets."""
        for seat in seats:
            self.bet(seat, *also)
        self.stack(**cards)
        self.next()

    def go_to(self, phase, play=True, keying=True):
        """With `keying`, a box that the showdown asks about gets the least stakes."""
        Dealer(self, STREETS if play else ()).go_to(phase)
        if keying:
            self.key_what_is_asked()

    def finish(self):
        self.go_to("showdown")
        if self.view.has_cards_to_confirm and self.hold:
            self.confirm_cards()
        self.clear()
        self.next()

    def calls(self, seat):
        return {wager: each.odds or each.outcome for wager, each in self.seat(seat).result.wagers.items()}


def virtual_table(data, opens=True, links=(), **changes):
    rig = VirtualRig(*links)
    rig.set_up(TableSpec(merged({"timing": {"hold_off_ms": 0}, **changes}, {"table": {"data": str(data)}})))
    table = Table(rig, seed=1)
    if opens:
        table.open()
    return table


@contextmanager
def running_table(launcher=(), **changes):
    with closing(SimRig(launcher)) as rig:
        rig.patience = 30
        rig.set_up(TableSpec({"timing": INSTANT, **changes}))
        yield Table(rig, seed=1)
