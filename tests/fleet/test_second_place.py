"""A dead card loses nothing: the second place is kept up to date, and a restore from it brings everything back."""

import gzip
import random
import re
import shutil
import time
from base64 import b64decode
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from pydantic_core import from_json

from controller.game import events
from controller.jackpot.keys import issue_key, revoke_key
from controller.jackpot.ledger_store import reading_ledger, writing_ledger
from controller.jackpot.schema import LEDGER
from controller.journal.schema import unpack
from controller.ops import backup, restoring
from controller.ops.running_copy import RunningCopy
from controller.ops.second_place import BehindItsCopy, SecondPlace, copy_elsewhere, refuse_if_behind
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.staff import feed_keys
from controller.staff.roster import Roster
from controller.storage.site import Site
from controller.upkeep import copy_state
from controller.upkeep.checkup import check_up
from hil.staff import RELIEF, SUPERVISOR, demo_pin, hire_demo_staff
from tests.books.support import MEGA, NOTHING, QUADS, LinkedPit, call, copy_files, deal
from tests.fleet.support import table_file
from tests.jackpot.links import Ledger, link_section, staffed
from tests.pit.support import Console, console_headers
from tests.support import eventually, uth, virtual_table

RECONCILE = events.Reconcile(lost_stakes=0)


class Copied:
    """A lone table, and its running copy to a stick."""

    def __init__(self, table, folder, stick):
        self.table, self.data, self.backups, self.stick = table, table.rig.data, folder / "backups", stick
        with closing((roster := Roster.at(self.data)).database):
            hire_demo_staff(roster)
        self.start()

    def start(self):
        place = SecondPlace(str(self.stick))
        self.copy = RunningCopy(self.data, "Demo", self.backups, place, self.back_up)
        return self.step()

    def back_up(self):
        return backup.back_up(self.data, self.backups, keep=None)

    def step(self):
        self.table.rig.tell_the_pit()
        return self.copy.step(even_if_idle=True)

    @property
    def newest(self):
        return max(self.stick.glob("uth-*"))

    def warning(self):
        return copy_state.warning(self.data, datetime.now(UTC) + timedelta(seconds=11))


@pytest.fixture
def copied(table, tmp_path, other_disk):
    return Copied(table, tmp_path, other_disk)


@pytest.fixture
def spare(tmp_path):
    tables = []

    def rebuilt(source):
        restored = restoring.restore(source, data := tmp_path / f"spare{len(tables)}", replace=False)
        tables.append(table := virtual_table(data, opens=False))
        table.remarks = " ".join(restored.remarks)
        call(table)
        return table

    yield rebuilt
    for table in tables:
        assert check_up(Site(table.rig.data)).damage == []
        table.rig.close()


def ledger_of(table):
    return Ledger(table.rig.jackpot.controller.database)


def test_a_jackpot_its_round_a_new_seed_and_a_change_of_staff_outlive_the_card(table, copied, spare):
    deal(table, NOTHING, MEGA)
    with ledger_of(table).admin() as admin:
        admin.set_pool("major", {"seed": 900_000})
    with closing((roster := Roster.at(copied.data)).database):
        roster.set_active(RELIEF.id, False)
    (console := Console(table)).amend(1, events.KeyCards(dealer="7c 5d"))
    assert copied.step()
    again = spare(copied.newest)
    assert (again.history, ledger_of(again).hits) == (table.history, ledger_of(table).hits)
    assert (again.view.meters["mega"], ledger_of(again).read(lambda each: each.head.pools["major"].seed)) == (
        5_000_000,
        900_000,
    )
    assert [each.record for each in Console(again).recall(1).versions] == [
        each.record for each in console.recall(1).versions
    ]
    assert [each.person for each in Roster.at(again.rig.data).members() if not each.active] == [RELIEF]
    again.approve(RECONCILE)
    deal(again, QUADS)
    assert check_up(Console(again).hear().site).is_clean


def test_a_later_backup_that_was_never_sent_is_kept_up_to_date_too(table, copied, spare):
    unsent = copied.back_up()
    deal(table, NOTHING, QUADS)
    assert copied.step()
    assert copied.newest.name < unsent.name
    for source in (unsent, copied.newest):
        again = spare(source)
        assert (again.history, again.view.meters) == (table.history, table.view.meters)


def cards_on(stick):
    lines = [line for file in stick.glob("*/since/*") for line in gzip.decompress(file.read_bytes()).splitlines()]
    rows = [from_json(line) for line in lines if line.startswith(b'["journal"')]
    bodies = [unpack(b64decode(row[2]["body"][0])) for row in rows if isinstance(row[2]["body"], list)]
    return set(re.findall(r'"([2-9TJQKA][shdc])"', " ".join(bodies) + b" ".join(lines).decode()))


def test_no_card_is_sent_before_its_round_has_closed_though_its_wager_is(table, copied, spare):
    table.start(1, also=["jackpot"])
    table.deal("As 9c Ks 9d 4h 5h 6c 2h Jd")
    table.go_to("river")
    assert (copied.step(), cards_on(copied.stick)) == (True, set())
    assert spare(copied.newest).view.meters["mega"] == 5_000_050
    table.go_to("showdown")
    table.deal("7d")
    table.next()
    assert (copied.step(), "7d" in cards_on(copied.stick)) == (True, False)
    table.do(events.DropCards())
    table.clear()
    deal(table, NOTHING)
    assert (copied.step(), {"As", "7d"} <= cards_on(copied.stick)) == (True, True)


def test_a_first_backup_that_holds_a_face_down_card_waits(table, tmp_path, other_disk):
    table.start(1)
    table.deal()
    copied = Copied(table, tmp_path, other_disk)
    assert (list(other_disk.iterdir()), "waits for round 1" in copied.warning()) == ([], True)
    table.finish()
    assert (copied.step(), copied.warning()) == (True, None)


def test_it_says_that_it_is_behind_and_catches_up_on_a_stick_that_is_blank(table, copied, spare):
    shutil.rmtree(copied.stick)
    deal(table, QUADS)
    assert (copied.step(), "Check that it is mounted" in copied.warning()) == (False, True)
    copied.stick.mkdir()
    assert (copied.step(), copied.warning(), len(list(copied.backups.iterdir()))) == (True, None, 1)
    assert spare(copied.newest).history == table.history


def test_a_new_backup_arrives_with_what_came_while_it_waited_and_is_then_followed(table, copied, spare):
    made = copied.back_up()
    deal(table, QUADS)
    copy_elsewhere(made, copied.data, SecondPlace(str(copied.stick)), keep=1)
    assert (copied.newest.name, len(spare(copied.newest).history)) == (made.name, 1)
    deal(table, NOTHING)
    assert (copied.step(), len(spare(copied.newest).history)) == (True, 2)


def test_a_torn_tail_loses_only_its_last_step_and_is_mended(table, copied, spare):
    for hole in (QUADS, NOTHING):
        deal(table, hole)
        copied.step()
    for folder in (copied.stick, copied.backups):
        (file,) = folder.glob("*/since/*")
        file.write_bytes(file.read_bytes()[:-9])
    assert (len((again := spare(copied.newest)).history), "cut short" in again.remarks) == (1, True)
    assert (copied.start(), len(spare(copied.newest).history)) == (True, 2)


def test_later_entries_of_a_newer_format_are_refused(table, copied, tmp_path):
    deal(table, NOTHING)
    copied.step()
    (file,) = copied.stick.glob("*/since/*")
    file.write_bytes(gzip.compress(gzip.decompress(file.read_bytes()).replace(b'{"format":1', b'{"format":2')))
    with pytest.raises(Problem, match="in format 2"):
        restoring.restore(copied.newest, tmp_path / "spare", replace=False)


def test_a_store_that_is_behind_its_copy_is_noticed_and_never_buries_it(table, copied, tmp_path):
    image, place = copy_files(copied.data, tmp_path / "image"), SecondPlace(str(copied.stick))
    deal(table, MEGA)
    copied.step()
    refuse_if_behind(copied.data, "Demo", place)
    refuse_if_behind(tmp_path / "blank", "Another", place)
    for data in (image, tmp_path / "blank"):
        with pytest.raises(BehindItsCopy, match=f"the ledger and the journal.*Restore {copied.newest.name}"):
            refuse_if_behind(data, "Demo", place)
    assert not RunningCopy(image, "Demo", tmp_path / "own", place, pytest.fail).step()
    restoring.restore(copied.back_up(), image, replace=True)
    refuse_if_behind(image, "Demo", place)


def test_a_restore_revives_no_key_and_nobody_where_it_can_know_and_otherwise_lists_them(table, copied, tmp_path):
    def access(data):
        with reading_ledger(Site(data)) as ledger, closing((staff := Roster.at(data)).database):
            active = {member.person for member in staff.members() if member.active}
            return bool(ledger.member("B").key_hash), feed_keys.is_valid(staff, key), RELIEF in active

    with closing((roster := Roster.at(copied.data)).database):
        key = feed_keys.issue(roster, "cage")
        with writing_ledger(Site(copied.data)) as ledger:
            issue_key(ledger, "B")
        old = copied.back_up()
        alone = shutil.copytree(old, tmp_path / "elsewhere" / old.name)
        feed_keys.revoke(roster, "cage")
        roster.set_active(RELIEF.id, False)
        with writing_ledger(Site(copied.data)) as ledger:
            revoke_key(ledger, "B")
    copied.back_up()
    restoring.restore(alone, over := copy_files(copied.data, tmp_path / "over"), replace=True)
    restoring.restore(old, beside := tmp_path / "beside", replace=False)
    said = uth("restore", alone, "--data", blank := tmp_path / "blank").stdout
    assert [access(each) for each in (over, beside, blank)] == [(False, False, False)] * 2 + [(True, True, True)]
    assert all(each in said for each in (str(RELIEF), "the feed key of cage", "the key of table B"))


def test_the_alert_that_the_ledger_was_set_back_ends_when_the_money_is_back(tmp_path):
    with ExitStack() as stack:
        pit = LinkedPit(tmp_path, stack, "A")
        console = Console(table := pit.table("A"), site=pit.site)
        made = pit.back_up()
        deal(table, QUADS)
        pit.restore(made)
        table.cable.is_cut = True
        assert "The ledger was set back" in [item.text for item in console.items("ledger")]
        table.cable.is_cut = False
        call(*[table] * 6)
        assert [item.text for item in console.items("ledger")] == ["The pools reopened after a restore of the ledger"]


def test_a_backup_prunes_only_its_own_table_s_and_an_upgrade_prunes_none(open_table, tmp_path):
    one, other = open_table(), open_table(table={"id": "Other"})
    kept = [backup.back_up(other.rig.data, tmp_path / "backups", keep=1)]
    kept += [backup.back_up(one.rig.data, tmp_path / "backups", keep=2) for _ in range(3)][1:]
    assert sorted((tmp_path / "backups").iterdir()) == kept
    for number in range(15):
        shutil.copytree(kept[-1], tmp_path / f"backups/uth-20200101T0000{number:02}.000000Z")
    uth("prepare-upgrade", "--config", table_file(one, tmp_path, pools={"mega": {"seed": 1, "contribution": "1%"}}))
    assert len(list((tmp_path / "backups").iterdir())) == 19


def test_a_live_machine_with_no_second_place_says_so(table):
    watch = replace(table.rig.settings.upkeep, is_live=True)
    assert "There is none" in watch.look().warnings["Second place"]
    assert "Second place" not in table.rig.settings.upkeep.look().warnings


def deal_until_a_random_moment(table, data):
    """After each round: the ledger's last posting and its hash, the number of filed rounds, and the time."""
    held, end = [], time.monotonic() + random.uniform(13, 16)
    while time.monotonic() < end:
        table.start(1, also=["jackpot"], board="Qs Js 7h 2h 3d", dealer="9c 9d", seats={1: "4c 8d"})
        table.finish()
        with LEDGER.reading(data) as ledger, ARCHIVE.reading(data) as archive:
            tip = ledger.execute("SELECT max(posting), hash FROM chain").fetchone()
            held.append((tip, archive.execute("SELECT count(*) FROM rounds").fetchone()[0], time.monotonic()))
    return held


@pytest.mark.slow
@pytest.mark.parametrize("is_linked", [False, True], ids=["a lone table", "a server"])
def test_killed_at_a_random_moment_and_rebuilt_it_has_lost_nothing_older_than_ten_seconds(
    run_table, serve, short_path, other_disk, is_linked
):
    section = {"folder": str(short_path / "backups"), "copy_to": str(other_disk)}
    if is_linked:
        machine = staffed(serve(backup=section))
        table, data = run_table(link=link_section(short_path, "Demo", machine)), machine.settings.site.folder
    else:
        machine, data = (table := run_table(backup=section)).rig, table.rig.data
    table.open()
    held = deal_until_a_random_moment(table, data)
    machine.kill()
    (posting, digest), rounds, _ = [each for each in held if each[-1] < time.monotonic() - 10][-1]
    spare = short_path / "spare"
    assert uth("restore", max(other_disk.glob("uth-*")), "--data", spare).returncode == 0
    with reading_ledger(Site(spare)) as ledger, ARCHIVE.reading(spare) as archive:
        assert ledger.hash_of(posting) == digest
        assert archive.execute("SELECT count(*) FROM rounds").fetchone()[0] >= rounds > 0
    assert check_up(Site(spare)).damage == []


@pytest.mark.slow
def test_a_running_table_says_when_it_is_behind_and_does_not_start_behind_its_copy(run_table, short_path, other_disk):
    table = run_table(backup={"folder": str(short_path / "backups"), "copy_to": str(stick := other_disk / "stick")})
    table.open()
    eventually(lambda: "Second place" in table.rig.http.get("/health").text)
    assert "has been behind" in table.rig.http.get("/pit/api/now", headers=console_headers(table.rig.http)).text
    stick.mkdir()
    eventually(lambda: table.rig.http.get("/health").json()["status"] == "ok")
    image = copy_files(table.rig.data, short_path / "image")
    table.start(1, also=["jackpot"], board="Qs Js 7h 2h 3d", dealer="9c 9d", seats={1: "4c 8d"})
    table.finish()
    table.rig.process.stop()
    copy_files(image, table.rig.data)
    done = uth("run", "--config", table.rig.config)
    assert (done.returncode, "has been lost or put back" in done.stderr) == (1, True)


def test_older_data_that_starts_with_the_stick_out_never_buries_the_later(table, copied, spare, tmp_path):
    deal(table, NOTHING)
    assert copied.step()
    image, backups = backup.back_up(copied.data, tmp_path / "image", None), tmp_path / "backups of the image"
    shutil.copytree(copied.backups, backups)
    deal(table, MEGA)
    next(copied.stick.glob("latest-*")).unlink()  # rsync passes over a file of the same size and second.
    assert copied.step()
    place, pulled = SecondPlace(str(copied.stick)), copied.stick.rename(f"{copied.stick}-pulled")
    older = RunningCopy(image, "Demo", backups, place, lambda: None)
    try:
        with pytest.raises(Problem, match="mounted"):
            older.compare()
    finally:
        pulled.rename(copied.stick)
    assert not older.step()
    with pytest.raises(Problem, match="has later entries"):
        copy_elsewhere(backup.back_up(image, backups, None), image, place, 14)
    assert len(ledger_of(spare(copied.newest)).hits) == 1


def test_a_blank_machine_that_could_not_ask_is_found_to_be_behind_when_it_can(table, copied, tmp_path):
    deal(table, MEGA)
    assert copied.step()
    data, before = tmp_path / "blank", sorted(copied.stick.iterdir())
    with pytest.raises(Problem, match="mounted"):
        refuse_if_behind(data, "Demo", SecondPlace(f"{copied.stick}-pulled"))
    with closing(virtual_table(data, opens=False).rig):
        place, backups = SecondPlace(str(copied.stick)), tmp_path / "new backups"
        assert not RunningCopy(data, "Demo", backups, place, lambda: backup.back_up(data, backups, None)).step()
    assert "has later entries" in copy_state.warning(data, datetime.now(UTC) + timedelta(seconds=11))
    assert sorted(copied.stick.iterdir()) == before


@pytest.mark.slow
def test_a_restored_table_can_export_its_pools_straight_after_a_reconcile(table, copied, spare):
    deal(table, NOTHING)
    assert copied.step()
    (again := spare(copied.newest)).approve(RECONCILE)
    call(again)
    again.rig.close()
    order = ("jackpot", "export", "--data", again.rig.data, "--by", SUPERVISOR.id, "--reason", "Joining the pit")
    done = uth(*order, stdin=demo_pin(SUPERVISOR))
    assert (done.returncode, "second supervisor" in done.stderr) == (0, True), done.stderr
