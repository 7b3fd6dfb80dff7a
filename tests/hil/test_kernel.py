"""The installed table in a QEMU guest. `make kernel` runs these, and `make test` does not."""

import json
import os
import subprocess
import time
import tomllib
from contextlib import closing

import pytest
import tomli_w

from controller.game import events
from controller.table.wiring import Lamp
from drivers.sim.readers import barcode
from hil.crashes import crash_repeatedly
from hil.invariants import Violation
from hil.rigs.bench_file import load_bench
from hil.rigs.kernel import KernelRig, host
from hil.rigs.kernel.guest.data import DATA
from hil.rigs.kernel.guest.gadgets import EncoderGadget
from hil.rigs.kernel.guest.jumpers import RIG_CHIP, RIG_PORT, TABLE_PORT
from hil.rigs.kernel.image import install_command
from hil.rigs.kernel.pi import PiRig
from hil.rigs.kernel.systems import SYSTEMS, WITH_A_KIOSK
from hil.rigs.kernel.table import TABLE_FILE, table_file
from hil.rigs.rig import BrokenRig, Need, TableSpec
from hil.rigs.simulated_table import SENSORS
from hil.scenario import file, reporting, runner
from hil.staff import DEALER, SUPERVISOR, demo_pin, demo_staff
from tests.support import ROOT, Table, eventually, holds

__test__ = "UTH_KERNEL" in os.environ

# Every real device and kind of fault but the power cut, which has tests of its own.
ON_THE_KERNEL = [
    "award-minor",
    "fault-bounce",
    "fault-clock-jump",
    "fault-corrupt-bytes",
    "fault-hang",
    "fault-split-bytes",
    "reader-shuffler-killed",
    "unplug-jackpot",
    "unplug-lamps",
    "unplug-reader",
    "unplug-sensors",
    "wrong-full-disk",
]
ON_THE_BENCH = ["award-minor", "betting-reopened", "fault-resting-card", "fault-split-bytes"]

INSTALLED = "/opt/uth-table/venv/lib/python3*/site-packages"
RELEASE = "5b824b8"


@pytest.fixture(scope="module", params=SYSTEMS)
def rig(request):
    """A test that alters the guest closes the rig, and the next one boots a new guest."""
    with closing(KernelRig(SYSTEMS[request.param])) as shared:
        yield shared


@pytest.fixture(scope="module")
def guest(rig):
    """Its table is running, and has dealt through a power cut mid-deal and another at a jackpot hit."""
    assert len(list(crash_repeatedly(rig, Need.POWER_CUT, count=2, seed=1))) == 2
    return rig.guest


def dealing(rig):
    rig.set_up(TableSpec())
    (table := Table(rig, seed=1)).open()
    return table


def processes_of_the_table(guest, field):
    """All but the daily check, which comes and goes."""
    listing = guest.shell(
        "for pid in $(cat /sys/fs/cgroup/system.slice/uth-table.service/cgroup.procs); do "
        "grep -q checkup /proc/$pid/cmdline || cat /proc/$pid/stat || true; done"
    )
    return [line.split()[field - 1] for line in listing.splitlines()]


def fetch(guest, path, *options):
    return json.loads(guest.shell(f"busybox wget -qO- {' '.join(options)} http://127.0.0.1:8080{path}"))


def test_it_boots_into_the_table_and_deals_a_round(rig):
    table = dealing(rig)
    # Debian 12's journald answers before its sync ends. The table's data is on another disk, and is not synced by this.
    rig.guest.shell("logger Before the cut; journalctl --sync; sync --file-system /var/log/journal")
    rig.upset(Need.POWER_CUT)
    rig.wait_for_start()
    table.start(1, also=["jackpot"], board="Qs Js Ts 2h 2d", dealer="7c 4d", seats={1: "Qh Qd"})
    table.go_to("showdown")
    assert (table.calls(1)["blind"], table.seat(1).award_amount) == ("3:1", 5500)
    table.finish()
    assert rig.audit() is None
    assert rig.guest.shell("uname -m").strip() == rig.system.processor
    assert rig.versions()["python3"].startswith(rig.system.python)
    assert "Before the cut" in rig.guest.shell("journalctl --boot -1")
    assert rig.guest.shell("systemctl --failed --no-legend") == ""


def test_the_guest_runs_on_while_its_kernel_rewrites_its_own_code(rig):
    """Each change of the switch rewrites part of the scheduler, which the pipe keeps busy."""
    guest, switch = rig.guest, "/proc/sys/kernel/sched_schedstats"
    guest.shell("systemd-run --unit=busy sh -c 'while :; do echo; done | cat >/dev/null'")
    guest.shell(f"for _ in $(seq 500); do echo 1 >{switch}; echo 0 >{switch}; done")
    assert guest.shell("systemctl is-active busy; systemctl stop busy") == "active\n"


def test_the_next_button_asks_for_a_sign_in_after_a_change_of_staff(rig):
    (table := dealing(rig)).bet(1)
    rig.guest.shell(f"runuser -u uth -- /usr/local/bin/uth staff disable {DEALER.id} --data {DATA}")
    table.hold_button(True)
    rig.wait(lambda _: rig.screen.refusal)
    assert ("Sign in" in rig.screen.refusal.text, table.view.dealer, table.view.phase) == (True, None, "betting")
    table.hold_button(False)


def test_the_hid_driver_reads_a_gadget_through_an_unplug(rig):
    table, guest, (vendor, product) = dealing(rig), rig.guest, EncoderGadget.IDS
    content = table_file(TableSpec(), rig.system)
    del content["inputs"][SENSORS]["seats"]["1"]["trips"]
    content["inputs"]["Encoder"] = {
        "driver": "hid",
        "vendor": vendor,
        "product": product,
        "seats": {"1": {"trips": 44}},
    }
    rule = f'SUBSYSTEM=="usb", ATTR{{idVendor}}=="{vendor:04x}", GROUP="plugdev", MODE="0660"\n'
    guest.put("/etc/udev/rules.d/71-encoder.rules", rule.encode())
    guest.put(TABLE_FILE, tomli_w.dumps(content).encode())
    guest.shell("udevadm control --reload")
    guest.call("plug", "encoder", True)
    rig.upset(Need.KILL)
    rig.wait_for_start()
    for bits in ([44], [43, 45], [44]):
        guest.call("press_on_the_encoder", bits)
        rig.wait(lambda _, bits=bits: table.seat(1).spots["trips"].chip == (44 in bits))
    for is_plugged_in, sensor in ((False, "lost"), (True, "working"), (False, "lost")):
        guest.call("plug", "encoder", is_plugged_in)
        rig.wait(lambda _, sensor=sensor: table.seat(1).spots["trips"].sensor == sensor)


def test_a_keyboard_reader_is_grabbed_kept_from_the_kiosk_and_deals_through_an_unplug(rig):
    def type_codes(cards):
        # One at a time, since QEMU's keyboard holds only sixteen events.
        for count, card in enumerate(cards.split(), table.view.cards_out + 1):
            guest.press(*barcode(card), "ret")
            rig.wait(lambda view, count=count: view.cards_out == count)

    table, guest = dealing(rig), rig.guest
    content = table_file(TableSpec(), rig.system)
    content["reader"] = {"driver": "keyboard", "vendor": 0x0627, "product": 0x0001, "codes": "barcode"}
    guest.put(TABLE_FILE, tomli_w.dumps(content).encode())
    guest.plug_in_keyboard(True)
    rig.upset(Need.KILL)
    rig.broken.add("reader")
    rig.wait_for_start()
    rig.broken.clear()
    rig.wait(lambda _: "udev rule" in table.notices)
    guest.shell(f"/usr/local/bin/uth wiring --udev --config {TABLE_FILE} > /etc/udev/rules.d/71-uth-reader.rules")
    guest.shell("udevadm control --reload; udevadm trigger --subsystem-match=input; udevadm settle")
    rig.wait(lambda _: "Card reader" not in table.notices)
    device = guest.shell("readlink -f /dev/input/by-id/usb-QEMU*-event-kbd").strip()
    assert "LIBINPUT_IGNORE_DEVICE=1" in guest.shell(f"udevadm info {device}")
    guest.shell(f"systemd-run --unit=onlooker sh -c 'cat {device} > /run/overheard'")
    table.start(1)
    type_codes("As 9c Ks 9d")
    assert guest.shell("systemctl is-active onlooker; wc -c < /run/overheard").split() == ["active", "0"]
    guest.plug_in_keyboard(False)
    rig.wait(lambda _: "Card reader" in table.notices)
    guest.plug_in_keyboard(True)
    rig.wait(lambda _: "Card reader" not in table.notices)
    table.do(events.ConfirmCount(count=4))
    type_codes("4h 5h 6c 2h Jd")
    rig.wait(lambda view: view.phase == "preflop")
    table.play(1)
    for _ in range(3):
        table.next()
    assert (table.seat(1).hand.cards, table.view.felt.board.cards) == (["As", "Ks"], ["4h", "5h", "6c", "2h", "Jd"])
    rig.close()


def test_the_jackpot_server_s_unit_serves_in_its_sandbox(rig):
    guest = rig.guest
    guest.shell("systemctl stop uth-table; systemctl start uth-jackpot")
    assert json.loads(guest.shell("busybox wget -qO- http://127.0.0.1:8443/health"))["status"] in ("ok", "degraded")
    assert 'uth_meter_minor_units{pool="mega"} 5e+06' in guest.shell("busybox wget -qO- http://127.0.0.1:8443/metrics")
    assert "Seccomp:\t2" in guest.shell("cat /proc/$(systemctl show --value --property=MainPID uth-jackpot)/status")
    guest.shell("systemctl is-active uth-jackpot-backup.timer; systemctl start uth-jackpot-backup")
    guest.shell("test -f /var/backups/uth-jackpot/uth-*/settings/jackpot.toml; systemctl stop uth-jackpot")


def test_an_upgrade_from_the_last_release_keeps_its_rounds_and_its_ledger(rig):
    with closing(rig):
        guest = rig.guest
        guest.put("/root/old.tar.gz", subprocess.check_output(["git", "archive", "--format=tar.gz", RELEASE], cwd=ROOT))
        guest.shell(f"systemctl stop uth-table uth-jackpot; chown uth: {DATA}")
        guest.shell("rm -rf /opt/uth-table /etc/uth-table /var/lib/uth-jackpot /var/backups/uth-jackpot")
        guest.shell("mkdir /root/old; tar -C /root/old -xzf /root/old.tar.gz")
        guest.shell(install_command(rig.system, "/root/old"))
        guest.shell(f"rm -rf {DATA}/*; runuser -u uth -- /usr/local/bin/uth demo --rounds 3 --seed 1 --data {DATA}")
        history = f"runuser -u uth -- /usr/local/bin/uth history --json --verify --data {DATA}"
        before, content = guest.shell(history), table_file(TableSpec(), rig.system)
        guest.put(TABLE_FILE, tomli_w.dumps(content | {"table": content["table"] | {"id": "Demo"}}).encode())
        guest.shell("systemctl start uth-table")
        old = fetch(guest, "/api/screen")["view"]
        said = guest.shell(install_command(rig.system))
        assert ("starts on a copy of the data" in said, "Upgraded." in said) == (True, True)
        guest.shell("test -x /opt/uth-table/previous/bin/uth; test -f /var/backups/uth-table/uth-*/journal.db")
        guest.shell("timeout 300 sh -c 'until systemctl is-active --quiet uth-table; do sleep 2; done'")
        new = eventually(lambda: (view := fetch(guest, "/api/screen")["view"])["meters"] and view)
        assert ("has_cards_to_confirm" in old, "has_cards_to_confirm" in new, new["last_closed"]) == (False, True, 3)
        assert holds(*([json.loads(line) for line in text.splitlines()] for text in (guest.shell(history), before)))
        assert "postings agree" in guest.shell(f"runuser -u uth -- /usr/local/bin/uth jackpot audit --data {DATA}")


def test_power_cuts_lose_nothing_and_systemd_starts_the_table_in_its_sandbox(guest):
    status = guest.shell("cat /proc/$(systemctl show --value --property=MainPID uth-table)/status")
    assert f"Uid:\t{guest.shell('id -u uth').strip()}\t" in status
    assert {"Seccomp:\t2", "NoNewPrivs:\t1", "CapBnd:\t0000000000000000"} <= set(status.splitlines())
    assert guest.shell("systemctl --failed --no-legend") == ""


def test_the_pit_console_has_its_worker_at_a_lower_priority(guest):
    credentials = json.dumps({"id": SUPERVISOR.id, "pin": demo_pin(SUPERVISOR)})
    token = fetch(guest, "/pit/api/session", f"--post-data='{credentials}'")["token"]
    now = fetch(guest, "/pit/api/now", f"--header='Authorization: Bearer {token}'")
    assert "Guest" in json.dumps(now)
    assert sorted(processes_of_the_table(guest, field=19)) == ["0", "5"]


def test_the_backup_unit_makes_a_backup(guest):
    guest.shell("systemctl is-active uth-backup.timer; systemctl start uth-backup")
    assert "journal.db" in guest.shell("cat /var/backups/uth-table/uth-*/contents.txt")
    assert guest.shell("cat /var/backups/uth-table/uth-*/settings/table.toml") == guest.shell(f"cat {TABLE_FILE}")


def test_power_cuts_catch_a_table_that_does_not_sync(rig):
    with closing(rig):
        rig.guest.shell(f"sed -i 's/synchronous = FULL/synchronous = OFF/' {INSTALLED}/controller/storage/database.py")
        with pytest.raises(Violation):
            list(crash_repeatedly(rig, Need.POWER_CUT, count=3, seed=1))


def test_the_scenarios_pass(rig):
    done = runner.run(lambda: rig, list(file.find(ON_THE_KERNEL)), lambda result: print(reporting.headline(result)))
    unwell = [line for result in done.results if result.verdict != "passed" for line in reporting.account(result)]
    assert done.count("passed") == len(ON_THE_KERNEL), "\n".join(unwell)


def test_the_bench_rig_drives_the_bench_table_through_jumpers(rig):
    plan = load_bench(rig_path := ROOT / "config/rigs/bench.toml")
    table, rig_file = (tomllib.loads(path.read_text()) for path in (ROOT / "config/tables/bench.toml", rig_path))
    table |= {"reader": {**table["reader"], "port": TABLE_PORT}, "disk": {"warn_below_mb": 10}}
    rig_file |= {
        "table": {"file": TABLE_FILE, "patience_seconds": 60},
        "rig": {"reader_port": RIG_PORT, "chip": RIG_CHIP},
    }
    inputs, lamps = (
        [(each.pin, each.line) for each in plan.jumpers if isinstance(each.wired, Lamp) == is_lamp]
        for is_lamp in (False, True)
    )
    with closing(rig):
        guest = rig.guest
        guest.call("wire_up_a_bench", inputs, lamps)
        guest.put(TABLE_FILE, tomli_w.dumps(table).encode())
        guest.put("/root/rig.toml", tomli_w.dumps(rig_file).encode())
        guest.shell(f"systemctl stop uth-table; mkdir {plan.settings.data}")
        guest.put(f"{plan.settings.data}/staff.db", demo_staff())
        guest.shell(f"chown -R uth: {DATA}; systemctl start uth-table")
        said = guest.shell(f"uth hil run --rig /root/rig.toml {' '.join(ON_THE_BENCH)}")
    assert f"On the bench rig: {len(ON_THE_BENCH)} passed, 0 failed, 0 skipped." in said


@pytest.mark.parametrize("driver", ["gpiod", "rpi-gpio"])
def test_a_round_is_dealt_on_the_header_of_a_raspi3b(driver):
    with closing(PiRig(driver)) as pi:
        table = dealing(pi)
        assert "Raspberry Pi 3" in pi.guest.shell("cat /proc/device-tree/model")
        table.bet(2, "jackpot")
        table.hold_button(True)
        pi.wait(lambda view: view.phase == "dealing")
        table.hold_button(False)
        pi.wait(lambda _: pi.lit() == {Lamp(2)})
        table.deal("Ad Js 2d 9c Qd 8d 3d 5s Jc")
        table.go_to("showdown")
        assert table.calls(2) == {"ante": "1:1", "blind": "3:2", "play": "1:1", "jackpot": "lose"}
        table.finish()
        assert pi.audit() is None


WITH_NO_GPU = """
mkdir /etc/systemd/system/uth-kiosk.service.d
printf '[Service]\\nEnvironment=WLR_RENDERER=pixman\\n' > /etc/systemd/system/uth-kiosk.service.d/no-gpu.conf
systemctl daemon-reload
"""


def test_the_kiosk_s_unit_gets_the_first_console_and_starts_chromium():
    """An emulated Chromium does not get as far as the page. tests/ops/test_kiosk.py goes on from here, on the host."""
    with closing(KernelRig(WITH_A_KIOSK)) as rig:
        dealing(rig)
        rig.guest.shell(f"{WITH_NO_GPU}systemctl enable --now uth-kiosk")
        rig.patience = 300
        rig.wait(lambda _: time.sleep(2) or "--kiosk" in rig.guest.shell("busybox ps"))
        assert rig.guest.shell("loginctl list-sessions --no-legend").split()[2:5] == ["uth-kiosk", "seat0", "tty1"]
        assert rig.guest.shell("systemctl show --value --property=NRestarts uth-kiosk").strip() == "0"


def test_a_host_that_lacks_a_tool_is_told_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(host, "search_path", lambda: str(tmp_path))
    with closing(KernelRig()) as rig, pytest.raises(BrokenRig, match="apt-get install qemu-system-x86 mmdebstrap"):
        rig.set_up(TableSpec())
