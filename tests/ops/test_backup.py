import threading
from contextlib import closing
from pathlib import Path

import pytest

from controller.game import events
from controller.ops import backup, restoring
from controller.problem import Problem
from controller.staff.roster import Roster
from controller.table.link.opening import open_link
from controller.table.settings import settings_from
from hil.crew import Robot
from hil.invariants import check_table
from hil.rigs.simulated_table import simulated_table
from hil.staff import DEMO_STAFF
from tests.support import uth, virtual_table


@pytest.mark.slow
def test_a_backup_made_while_dealing_restores_to_a_table_that_deals(run_table, tmp_path):
    table, done = run_table(), threading.Event()
    robot = Robot(table, seed=4)
    robot.play_round()

    def deal():
        while not done.is_set():
            robot.move()

    (dealer := threading.Thread(target=deal)).start()
    made = uth("backup", "--data", table.rig.data, "--to", tmp_path / "backups")
    done.set()
    dealer.join()
    copy, dealt = Path(made.stdout.strip()), table.history
    assert "in use" in uth("restore", copy, "--data", table.rig.data, "--replace").stderr
    table.rig.kill()
    assert "Add --replace" in uth("restore", copy, "--data", table.rig.data).stderr
    assert uth("restore", copy, "--data", table.rig.data, "--replace").returncode == 0
    table.rig.start()
    table.rig.wait(lambda view: any("must reconcile" in notice.text for notice in view.notices))
    table.approve(events.Reconcile(lost_stakes=0))
    table.rig.wait_for_start()
    restored = [record for record in table.history if record.status != "void"]
    assert restored == dealt[: len(restored)] != []
    assert len(Roster.at(table.rig.data).members()) == len(DEMO_STAFF)
    assert not any(path.stat().st_mode & 0o077 for path in (copy, *copy.iterdir()))
    robot.play_round()
    (aside,) = table.rig.data.glob("replaced-*")
    assert check_table(aside).round.number == len(dealt) + 1


def test_wagers_made_between_the_two_copies_reach_the_restored_ledger(table, tmp_path, monkeypatch):
    copy = backup.copy_store

    def deal_after_the_ledger(store, *folders):
        copy(store, *folders)
        if store.filename == "jackpot.db":
            table.start(1, also=["jackpot"])
            table.finish()
            table.bet(2, "jackpot")
            patch.setattr(table.rig, "_is_time_to_call", lambda: False)
            table.next()

    with monkeypatch.context() as patch:
        patch.setattr(backup, "copy_store", deal_after_the_ledger)
        made = backup.back_up(table.rig.data, tmp_path / "backups", keep=1)
    restoring.restore(made, tmp_path / "spare", replace=False)
    spare = virtual_table(tmp_path / "spare")
    with closing(spare.rig):
        table.rig.pass_time(1)
        assert spare.view.meters["mega"] == table.view.meters["mega"] == 5_000_100


def test_only_the_newest_backups_are_kept(table, tmp_path):
    (tmp_path / "uth-notes").mkdir()
    made = [backup.back_up(table.rig.data, tmp_path, keep=2) for _ in range(3)]
    assert sorted(tmp_path.glob("uth-*")) == [*made[1:], tmp_path / "uth-notes"]


def test_a_damaged_backup_is_refused_before_anything_is_moved(table, tmp_path):
    made = backup.back_up(table.rig.data, tmp_path / "backups", keep=1)
    journal = made / "journal.db"
    journal.write_bytes(journal.read_bytes().replace(b'"standard"', b'"standart"'))
    with pytest.raises(Problem, match="altered or damaged"):
        restoring.restore(made, table.rig.data, replace=True)
    assert not list(table.rig.data.glob("replaced-*"))


def test_half_a_backup_is_refused(table, tmp_path):
    made = backup.back_up(table.rig.data, tmp_path / "backups", keep=1)
    (made / "jackpot.db").unlink()
    with pytest.raises(Problem, match="not a whole backup"):
        restoring.restore(made, tmp_path / "spare", replace=False)


@pytest.fixture
def dealt(tmp_path):
    """Gives the data folder of a lone table that has dealt a round with a jackpot wager, and has stopped."""

    def deal(name):
        table = virtual_table(tmp_path / name, table={"id": name})
        with closing(table.rig):
            table.start(1, also=["jackpot"])
            table.finish()
        return tmp_path / name

    return deal


@pytest.mark.slow
@pytest.mark.parametrize(("file", "store"), [("journal.db", "journal"), ("jackpot.db", "ledger")])
def test_a_table_that_has_lost_a_store_pushes_out_no_backup(dealt, tmp_path, file, store):
    data, shelf = dealt("A"), tmp_path / "backups"
    good = backup.back_up(data, shelf, keep=1)
    for path in data.glob(f"{file}*"):
        path.unlink()
    for command in (["backup", "--to", shelf, "--keep", 1], ["rebuild"]):
        done = uth(*command, "--data", data)
        assert (done.returncode, f"{file} is missing" in done.stderr, f"--only {store}" in done.stderr) == (1, 1, 1)
    assert list(shelf.iterdir()) == [good]
    assert uth("restore", good, "--data", data, "--only", store).returncode == 0
    assert "Every store is sound" in uth("rebuild", "--data", data).stdout


def test_the_empty_ledger_that_a_start_makes_for_a_lost_one_is_not_backed_up(dealt, tmp_path):
    data = dealt("A")
    (data / "jackpot.db").unlink()
    with closing(open_link(settings_from(simulated_table(tmp_path, data)))):
        assert "is not the ledger that has" in uth("backup", "--data", data, "--to", tmp_path / "backups").stderr


@pytest.mark.parametrize("command", ["audit", "status"])
def test_nor_does_it_pass_for_the_tables_own(dealt, tmp_path, command):
    data = dealt("A")
    (data / "jackpot.db").unlink()
    with closing(open_link(settings_from(simulated_table(tmp_path, data)))):
        done = uth("jackpot", command, "--data", data)
    assert (done.returncode, done.stdout, "--only ledger" in done.stderr) == (1, "", True)


@pytest.mark.slow
def test_one_machines_backup_is_not_mixed_into_anothers_data(dealt, serve, tmp_path):
    (server := serve()).keys_for("C")
    server.stop()
    data, servers_data = dealt("A"), server.settings.site.folder
    of_b, of_the_server = (
        backup.back_up(each, tmp_path / each.name / "shelf", 1) for each in (dealt("B"), servers_data)
    )
    for source, *target, owner in (
        (of_the_server, data, "a jackpot server"),
        (of_b, data, "--only", "ledger", "table B"),
        (of_b, servers_data, "table B"),
    ):
        assert f"That is a backup of {owner}, and" in uth("restore", source, "--replace", "--data", *target).stderr
    assert [*data.glob("replaced-*"), *servers_data.glob("replaced-*")] == []
    assert f"The newest of table B is {of_b}." in uth("restore", of_b.parent, "--replace", "--data", data).stderr
    assert "Warning: that is a backup of table B" in uth("restore", of_b, "--replace", "--data", data).stdout
