"""Tables and a server in one process, whose files can be copied, put back and damaged."""

import shutil
from contextlib import closing

from controller.game import events
from controller.jackpot.keys import issue_key
from controller.jackpot.ledger_store import open_ledger
from controller.jackpot.schema import LEDGER
from controller.ops import backup, restoring
from controller.protocol.jackpot import Unreachable
from controller.storage.site import Site
from controller.upkeep.checkup import audit_at
from hil.rigs.virtual_time import VirtualClock
from hil.soak.pit.machines import ServerMachine
from hil.staff import SECOND_SUPERVISOR, SUPERVISOR
from tests.jackpot.links import Ledger
from tests.support import virtual_table

BOARD = {"board": "Qs Js Ts 2h 2d", "dealer": "7c 4d"}
MEGA, QUADS, FULL_HOUSE, NOTHING = "As Ks", "2c 2s", "Qh Qd", "8h 3d"


def show(table, hole=NOTHING):
    """One box with a jackpot wager, as far as its showdown."""
    table.start(1, also=["jackpot"], seats={1: hole}, **BOARD)
    table.go_to("showdown")


def close(table):
    if table.hold:
        table.approve(events.VerifyAward())
    table.clear()
    table.next()


def deal(table, *holes):
    for hole in holes or [NOTHING]:
        show(table, hole)
        close(table)


def copy_files(source, target):
    """As an image of the card would."""
    shutil.rmtree(target, ignore_errors=True)
    return shutil.copytree(source, target, ignore=shutil.ignore_patterns("*-shm"))


def flip(path, old, new):
    content = path.read_bytes()
    assert old in content
    assert sum((one ^ other).bit_count() for one, other in zip(old, new, strict=True)) == 1
    path.write_bytes(content.replace(old, new))


def zero_a_page_of(path, page):
    with path.open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(bytes(4096))


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.db*") if not path.name.endswith("-shm")}


class Cable:
    def __init__(self, server, key):
        self.server, self.key, self.is_cut, self.after_each_call = server, key, False, lambda: None

    def exchange(self, batch):
        if self.is_cut:
            raise Unreachable("The cable is cut.")
        reply = self.server.exchange(batch, self.key)
        self.after_each_call()
        return reply

    def send(self, update):
        return self.server.send(update, self.key)

    def close(self):
        pass


class LinkedPit:
    def __init__(self, folder, stack, *names, rules="standard"):
        self.folder, self._stack, self._rules, self.clock = folder, stack, rules, VirtualClock()
        self.server = ServerMachine(folder / "server", rules, self.clock)
        self.site = Site(self.server.data)
        self.server.switch_on()
        stack.callback(self.server.switch_off)
        with closing(self.site.database(LEDGER)) as database, open_ledger(database) as ledger:
            self.keys = {name: issue_key(ledger, name) for name in names}
        (folder / "key").write_text("unused")

    @property
    def ledger(self):
        return Ledger(self.server.service.controller.database)

    def table(self, name, data=None, is_cut=False, **changes):
        cable, link = (
            Cable(self.server, self.keys[name]),
            {"urls": ["http://127.0.0.1"], "key_file": str(self.folder / "key")},
        )
        cable.is_cut = is_cut
        links = (lambda _: cable, lambda *_: cable)
        table = virtual_table(
            data or self.folder / name, links=links, table={"id": name, "rules": self._rules}, link=link, **changes
        )
        self._stack.callback(table.rig.close)
        table.cable = cable
        return table

    def back_up(self):
        return backup.back_up(self.server.data, self.folder / "backups", keep=9)

    def restore(self, made, tell=True):
        self.server.switch_off()
        restoring.restore(made, self.server.data, replace=True) if tell else copy_files(made, self.server.data)
        self.server.switch_on()

    def write_off(self, name):
        for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
            with self.ledger.admin(supervisor) as admin:
                admin.write_off(name)

    def audit(self, *tables):
        for table in tables:
            table.rig.tell_the_pit()
        return audit_at(self.site)


def call(*tables):
    for table in tables:
        table.rig.pass_time(1)
