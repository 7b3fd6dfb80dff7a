"""A server and three tables go through all that a pit must, each time in the middle of a round.

The money is judged from the felt: by the chips that were collected, and the awards that were handed over.
"""

import os
import shutil
import signal
import ssl
import subprocess
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx
import psycopg
import pytest

from controller.game import events
from controller.pit.schema import ARCHIVE
from hil.rigs.process import UTH
from hil.rigs.server import ServerProcess
from hil.staff import DEALER, SECOND_SUPERVISOR, SUPERVISOR, demo_pin
from tests.fleet.hosts import ADDRESSES, DatabaseHost, Hosts
from tests.fleet.support import FULL_HOUSE, LOSING, ROYAL, confirm_felt, house_rules
from tests.jackpot.links import Ledger, link_section, staffed
from tests.pit.support import console_headers
from tests.support import ROOT, eventually, needs, running_table


def run(*arguments, stdin="", release=None):
    """Not forked, since that would be outside the hosts' network."""
    environment = os.environ | ({"PYTHONPATH": str(release)} if release else {})
    done = subprocess.run([*UTH, *map(str, arguments)], input=stdin, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def is_linked(view):
    return not any(notice.kind == "fault" for notice in view.notices)


class Floor:
    def __init__(self, stack, folder, authority):
        self.folder, self.authority, self.hosts = folder, authority, Hosts(stack)
        self.collected = self.paid = self.rounds = 0
        self.stakes = dict.fromkeys("ABC", 500)
        stack.enter_context(self.hosts.on("floor"))
        self.primary = stack.enter_context(closing(DatabaseHost(self.hosts, "primary", authority)))
        self.standby = stack.enter_context(closing(DatabaseHost(self.hosts, "standby", authority, "primary")))
        self.database = (
            f"postgresql://uth@{ADDRESSES['standby']},{ADDRESSES['primary']}/postgres"
            f"?sslmode=verify-full&sslrootcert={authority.pem}"
        )
        sections = {"web": authority.issue(folder / "tls"), "backup": {"folder": "backups"}}
        self.server = staffed(stack.enter_context(closing(ServerProcess(folder / "server", self.database, **sections))))
        self.installed = folder / "installed"
        self.tables = {name: self._install(stack, name) for name in "ABC"}

    def _install(self, stack, name):
        authority = shutil.copy(self.authority.pem, self.folder / f"{name}.pem")
        link = link_section(self.folder, name, self.server, ca_file=str(authority), rules="main")
        changes = {"table": {"id": name}, "link": link, "backup": {"folder": str(self.folder / f"backups-{name}")}}
        table = stack.enter_context(running_table(("env", f"PYTHONPATH={self.installed}"), **changes))
        table.rig.patience = 60
        eventually(lambda: table.rig.http.post("/api/session", json={"id": DEALER.id, "pin": "1111"}).is_success)
        table.open()
        return table

    @contextmanager
    def in_a_round(self, **hands):
        for name, table in self.tables.items():
            table.start(1, 2, also=["jackpot"], **hands.get(name, LOSING))
            self.collected += len(table.view.lamps.jackpot) * self.stakes[name]
        yield
        for name in self.tables:
            self.close_the_round(name)

    def close_the_round(self, name):
        if (table := self.tables[name]).view.phase == "betting":
            return
        table.go_to("showdown")
        table.rig.wait(lambda view: all(seat.award_amount for seat in view.felt.seats if seat.award))
        if table.hold:
            table.approve(events.VerifyAward())
        self.paid += sum(seat.award_amount or 0 for seat in table.view.felt.seats)
        self.rounds += 1
        table.finish()

    def deal(self, **hands):
        with self.in_a_round(**hands):
            pass

    def wait_for_the_link(self):
        for table in self.tables.values():
            table.rig.wait(is_linked)
            table.rig.settled_meters()

    @contextmanager
    def upgrading(self, config, release):
        """As the installer does it: the block ends the round, and then the program may be stopped."""
        command, environment = [*UTH, "prepare-upgrade", "--config", config], os.environ | {"PYTHONPATH": str(release)}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as preparing:
            assert "Waiting for the round to end.\n" in iter(preparing.stdout.readline, "")
            assert preparing.poll() is None
            yield
            assert preparing.stdout.read() == "No round is in play.\n"
        assert preparing.returncode == 0


@pytest.fixture
def floor(short_path, authority, postgres):
    if os.geteuid():
        pytest.skip("needs root, to make network namespaces: sudo make test")
    needs("ip", "-V", package="iproute2")
    with ExitStack() as stack:
        yield Floor(stack, short_path, authority)


def change_the_rules(floor):
    file = house_rules(floor.folder, jackpot={"stake": 1000})
    with floor.in_a_round(A=FULL_HOUSE):
        for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
            signature = ("--config", floor.server.config, "--by", supervisor.id, "--reason", "New felt")
            run("rules", "approve", file, "--change-jackpot", *signature, stdin=demo_pin(supervisor))
    for name, table in floor.tables.items():
        table.rig.wait(lambda view: view.new_rules and not is_linked(view))
        if name == "C":
            floor.deal()
        confirm_felt(table)
        floor.stakes[name] = 1000
        table.rig.wait(is_linked)
    assert (floor.collected, floor.paid) == (6 * 500 + 4 * 1000, 5500)


def upgrade(floor):
    shutil.copytree(ROOT / "controller", (release := floor.folder / "release") / "controller")
    (release / "controller/web/static/later.js").touch()
    with floor.in_a_round():
        assert "starts on a copy" in run("prepare-upgrade", "--config", floor.server.config, release=release)
        floor.server.stop()
        floor.server.start()
        before = floor.tables["A"].rig.versions()
        for name, table in floor.tables.items():
            with floor.upgrading(table.rig.config, release):
                floor.close_the_round(name)
            assert table.rig.process.stop(signal.SIGTERM) == 0
            table.rig.reader.free_the_port()
        floor.installed.symlink_to(release)
        for table in floor.tables.values():
            table.rig.start()
            table.rig.wait_for_start()
            assert (table.rig.versions() != before, table.view.rules) == (True, "main")
    floor.wait_for_the_link()


def renew_the_certificate(floor):
    with floor.in_a_round(B=ROYAL):
        floor.authority.issue(floor.folder / "tls")
        eventually(lambda: sum(line["event"] == "certificate_loaded" for line in floor.server.logged) == 2)
    floor.wait_for_the_link()


def fail_over(floor):
    with psycopg.connect(floor.database, autocommit=True, target_session_attrs="primary") as db:
        eventually(lambda: db.execute("SELECT replay_lsn >= sent_lsn FROM pg_stat_replication").fetchone() == (True,))
    floor.hosts.part("primary", "standby")
    floor.deal(C=ROYAL)
    with floor.in_a_round(A=FULL_HOUSE):
        floor.wait_for_the_link()
        floor.hosts.cut_off("primary")
        floor.tables["A"].rig.wait(lambda view: not is_linked(view))
    floor.deal()
    floor.standby.promote()
    floor.wait_for_the_link()


def replace_a_table(floor):
    rig = floor.tables["B"].rig
    made = Path(run("backup", "--config", rig.config).strip())
    floor.deal(B=FULL_HOUSE)
    floor.wait_for_the_link()
    eventually(lambda: rounds_filed(floor) == floor.rounds)
    table = floor.tables.pop("B")
    with floor.in_a_round():
        rig.kill()
        shutil.rmtree(rig.data)
        for file in (rig.config, *floor.folder.glob("B.*")):
            file.unlink()
        shutil.copytree(made / "settings", rig.config.parent, dirs_exist_ok=True)
        shutil.copytree(made / "elsewhere" / floor.folder.relative_to("/"), floor.folder, dirs_exist_ok=True)
        run("restore", made, "--data", rig.data)
        rig.start()
        rig.wait(lambda _: "must reconcile" in table.notices)
        table.approve(events.Reconcile(lost_stakes=0))
    table.deck.drawn.clear()  # The new table repeats a round's number, which the deck would take for the same deal.
    floor.tables["B"] = table
    floor.wait_for_the_link()
    floor.deal(B=ROYAL)


def rounds_filed(floor):
    with floor.server.settings.site.reading(ARCHIVE) as sql:
        return sql.execute("SELECT count(*) FROM rounds WHERE status = 'settled'").fetchone()[0]


@pytest.mark.slow
def test_no_round_or_cent_is_lost(floor):
    for event in (change_the_rules, upgrade, renew_the_certificate, fail_over, replace_a_table):
        event(floor)
    floor.wait_for_the_link()
    eventually(lambda: rounds_filed(floor) == floor.rounds)
    ledger = Ledger.of(floor.server)
    assert (-ledger.balance("players:stakes"), ledger.balance("players:winnings")) == (floor.collected, floor.paid)
    assert [(hit.award, hit.status) for hit in ledger.hits if hit.part] == [("mega", "paid")] * 3
    assert "matched against the ledger both ways" in run("jackpot", "audit", "--config", floor.server.config)
    trust = ssl.create_default_context(cafile=floor.authority.pem)
    with httpx.Client(base_url=floor.server.address, verify=trust, trust_env=False, timeout=60) as http:
        items = http.get("/pit/api/now", headers=console_headers(http)).json()["items"]
    assert "The pools reopened after a restore of the ledger" in [item["text"] for item in items]
