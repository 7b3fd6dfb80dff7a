import json
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
import tomli_w

from controller.game.deal import DealOrder
from controller.game.refusal import Refused
from controller.journal.history import closed_rounds
from controller.staff.roster import Roster
from hil.bench import hire_demo_staff, simulated_table
from hil.crew import Crew
from hil.http_bench import HttpBench
from hil.virtual_bench import VirtualBench

ROOT = Path(__file__).parents[1]
UTH = str(Path(sys.executable).with_name("uth"))
INSTANT = {"dwell_ms": 0, "hold_off_ms": 0}


def uth(*arguments, stdin=""):
    given = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([UTH, *map(str, arguments)], input=given, capture_output=True, timeout=300)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr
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


def load_dumps(stored, folder):
    for dump in stored.glob("*.sql"):
        with closing(sqlite3.connect(folder / f"{dump.stem}.db")) as db:
            db.executescript(dump.read_text())


class Table(Crew):
    """A crew with the shorthand that tests want."""

    @property
    def hold(self):
        return self.view.prompt.hold

    @property
    def ways_out(self):
        return [way.type for way in self.view.prompt.ways_out]

    @property
    def notices(self):
        return " ".join(notice.text for notice in self.view.notices)

    @property
    def history(self):
        return list(closed_rounds(self.bench.data))

    def start(self, *seats, also=(), **cards):
        """Bets at those seats, stacks the deck and calls no more bets."""
        for seat in seats:
            self.bet(seat, *also)
        self.stack(**cards)
        self.next()

    def go_to(self, phase, play=True):
        """Deals and presses NEXT until that phase, every box playing at its first chance."""
        while self.view.phase != phase or self.view.cards_owed:
            if self.view.cards_owed:
                self.deal()
                continue
            for seat in self.view.felt.seats:
                if play and seat.provisional and seat.choice == "check":
                    self.play(seat.seat)
            self.next()

    def finish(self):
        self.go_to("showdown")
        self.clear()
        self.next()

    def calls(self, seat):
        return {wager: each.odds or each.outcome for wager, each in self.seat(seat).result.wagers.items()}


def virtual_table(data, opens=True, **changes):
    bench = VirtualBench(data, **{"timing": {"hold_off_ms": 0}, **changes})
    table = Table(bench, bench.settings.file.deal, seed=1)
    if opens:
        table.open()
    return table


class RunningTable(Table):
    def __init__(self, folder, launcher=(), **changes):
        folder.mkdir()
        self.launcher = launcher
        self.config, self.log = folder / "table.toml", folder / "log"
        content = simulated_table(folder, folder / "data", **{"timing": INSTANT, **changes})
        self.config.write_text(tomli_w.dumps(content))
        if "link" not in changes:
            hire_demo_staff(Roster.at(folder / "data"))
        super().__init__(
            HttpBench(folder, folder / "data", content["reader"]["driver"]),
            DealOrder(**content.get("deal", {})),
            seed=1,
        )
        self.boot()
        # The same port after a restart, as a screen would need.
        self.config.write_text(
            tomli_w.dumps(content | {"web": content["web"] | {"port": self.bench.http.base_url.port}})
        )

    @property
    def logged(self):
        return [json.loads(line) for line in self.log.read_text().splitlines(keepends=True) if line.endswith("\n")]

    def boot(self, wait=True):
        with self.log.open("w") as log:
            self.process = subprocess.Popen([*self.launcher, UTH, "run", "--config", self.config], stderr=log)
        self.address = eventually(lambda: [line for line in self.logged if "address" in line])[0]["address"]
        self.bench.connect(self.address)
        if wait:
            self.bench.wait_for_devices()

    def stop(self):
        self.process.terminate()
        assert self.process.wait() == 0

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.kill()
        self.bench.close()
