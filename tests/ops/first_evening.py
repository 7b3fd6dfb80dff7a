"""A technician's way through docs/install.md, on a machine where a release has just been installed.

`test_installer.py` runs this in that machine's namespace. Every `uth` here is the installed one, and no file is edited.
"""

import shlex
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

from controller.game.cards import NEW_DECK
from controller.game.terms import Spot
from controller.table.settings import load_settings
from controller.table.wiring import inputs_of
from drivers.sim.cable import Cable
from drivers.sim.keyboard import as_key_events
from hil.rigs.sim import WiredRig
from hil.staff import DEALER, SECOND_SUPERVISOR, SUPERVISOR, demo_pin
from tests.drivers.modbus_bus import Bus
from tests.support import Table, eventually

WIRES, TABLE_FILE = Path("/var/stick"), Path("/etc/uth-table/table.toml")
SERVER = "--config /etc/uth-table/jackpot.toml"
HOUSE = "--test --yes --rules standard --time-zone America/Los_Angeles --copy-to none"
# As they happen to have been wired.
PINS = {Spot(1, "ante"): 7, Spot(1, "blind"): 2, Spot(1, "play"): 30, Spot(1, "trips"): 11, Spot(1, "jackpot"): 16}
FULL_HOUSE = "Qh 7c Qd 4d Qs Js Ts 2h 2d"


def tag_of(card):
    return as_key_events(b"04A%05d\n" % NEW_DECK.index(card))


def command(line, as_root=False):
    return [*([] if as_root else ["runuser", "-u", "uth", "--"]), *shlex.split(line)]


def run(line, *people, as_root=False):
    pins = "".join(f"{demo_pin(person)}\n" for person in people)
    done = subprocess.run(command(line, as_root), input=pins, capture_output=True, text=True)
    assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout


def staff(*people):
    return " ".join(f"--staff '{person.id} {person.role} {person.name}'" for person in people)


def start(line, stack):
    """In place of systemd."""
    program = stack.enter_context(
        subprocess.Popen(["setpriv", "--reuid=uth", "--regid=uth", "--init-groups", *line.split()])
    )
    stack.callback(program.terminate)


class InstalledTable(WiredRig):
    patience = 60

    def __init__(self, bus, reader):
        super().__init__()
        self.bus, self.cable, self.file = bus, reader, load_settings(TABLE_FILE).file

    def start(self, stack):
        start(f"uth run --config {TABLE_FILE}", stack)
        self._reach("http://127.0.0.1:8080")
        self.wait_for_start()

    def draw(self, cards):
        for card in cards:
            self.cable.send(tag_of(card))

    def _send_levels(self):
        self.bus.set_high({pin for wired, pin in inputs_of(self.file.inputs["Sensors"]) if wired in self.covered})


def set_up_the_table(bus, reader):
    people = (DEALER, SUPERVISOR, SECOND_SUPERVISOR)
    devices = (
        f"--reader 'keyboard vendor=0x1234 product=0x5678 port={WIRES}/reader repeat_ms=0' --lamps none "
        f"--sensors 'modbus port={WIRES}/bus function=3 address=0xC0' --no-button --no-door"
    )
    line = command(f"uth init {HOUSE} --seats 1 {staff(*people)} {devices}", as_root=True)
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as init:
        print(*map(demo_pin, people), sep="\n", file=init.stdin)
        init.stdin.close()  # A question that was not expected then ends it.
        covered, deck = set(), iter(NEW_DECK)
        for said in init.stdout:
            covered |= {pin for spot, pin in PINS.items() if said.startswith(f"Put a chip on {spot}.")}
            bus.set_high(covered)
            # One at a time, since the cable drops whatever a busy machine has no room for.
            if said.startswith("Pass the deck") or ". Next: " in said:
                reader.send(tag_of(next(deck)))
    assert init.returncode == 0
    bus.set_high(())


def deal_a_full_house(table):
    table.start(1, also=["jackpot"])
    table.deal(FULL_HOUSE)
    table.go_to("showdown")
    print(">", table.view.table, table.calls(1)["blind"], table.seat(1).award_amount, flush=True)
    table.finish()
    table.rig.settled_meters()


def main():
    with closing(Bus(WIRES, WIRES / "bus")) as bus, closing(Cable(WIRES / "reader")) as reader, ExitStack() as evening:
        for port in ("bus", "reader"):
            (WIRES / port).chmod(0o666)
        set_up_the_table(bus, reader)
        print(">", "1234" in Path("/etc/udev/rules.d/71-uth-reader.rules").read_text(), flush=True)
        run(f"uth doctor --config {TABLE_FILE}")
        table = Table(evening.enter_context(closing(InstalledTable(bus, reader))), seed=1)
        with ExitStack() as alone:
            table.rig.start(alone)
            table.open()
            deal_a_full_house(table)

        run(f"uth init --server {HOUSE} --name localhost {staff(SUPERVISOR)}", SUPERVISOR, as_root=True)
        start(f"uth jackpot serve {SERVER}", evening)
        eventually(lambda: not subprocess.run(["curl", "-sko/dev/null", "https://localhost:8443/health"]).returncode)
        run(f"uth rules approve standard --by {SUPERVISOR.id} --reason 'The felt' {SERVER}", SUPERVISOR)
        join = run(f"uth jackpot invite UTH-2 --by {SUPERVISOR.id} {SERVER}", SUPERVISOR).removeprefix("sudo ")
        signers = SUPERVISOR, SECOND_SUPERVISOR
        run(f"{join} --yes --by {SUPERVISOR.id} --by {SECOND_SUPERVISOR.id}", *signers, as_root=True)

        table.rig.start(evening)
        table.rig.wait(lambda view: view.meters)
        deal_a_full_house(table)
        stakes = run(f"uth report --day yesterday --until today --sheet stakes --csv {SERVER}")
        print(">", stakes.splitlines()[1], table.view.meters["mega"], flush=True)


if __name__ == "__main__":
    main()
