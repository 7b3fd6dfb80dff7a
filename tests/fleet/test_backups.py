"""A backup holds all that a machine needs, and leaves that machine."""

import getpass
import os
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from controller.house import code_file
from controller.house.toml_file import read_toml
from controller.jackpot.schema import LEDGER
from controller.ops import backup, restoring, second_place
from controller.ops.doctor import examine
from controller.ops.settings_files import settings_in
from controller.problem import Problem
from hil.rigs.process import UTH
from tests.fleet.support import LOSING, house_rules, table_file
from tests.jackpot.links import Ledger, staffed
from tests.support import eventually, needs, uth


def test_it_holds_every_file_that_the_table_file_names(table, tmp_path, authority):
    (etc := tmp_path / "etc").mkdir()
    house_rules(etc, "base")
    house_rules(etc, "felt", based_on="base.toml")
    shutil.copy(code_file.SHIPPED["barcode"], etc / "learnt.toml")
    (etc / "link.key").write_text("secret")
    link = {"urls": ["https://127.0.0.1"], "key_file": "link.key", "ca_file": str(authority.pem)}
    reader = {"driver": "codes", "codes": "learnt.toml"}
    config = table_file(table, etc, table={"rules": "felt.toml"}, reader=reader, link=link)
    made = Path(uth("backup", "--config", config).stdout.strip())
    names = {"table.toml", "felt.toml", "base.toml", "learnt.toml", "link.key"}
    assert {path.name for path in (made / "settings").iterdir()} == names
    assert (made / "elsewhere" / authority.pem.relative_to("/")).read_bytes() == authority.pem.read_bytes()
    assert uth("check", made / "settings/table.toml").returncode == 0
    assert subprocess.run(["sha256sum", "--check", "--quiet", "settings.sha256"], cwd=made).returncode == 0


def test_it_leaves_the_machine_only_after_its_open_round_has_closed(table, tmp_path, other_disk, monkeypatch):
    table.start(1, **LOSING)
    table.go_to("flop")
    made = backup.back_up(table.rig.data, tmp_path / "backups", keep=1)
    with monkeypatch.context() as patch:
        patch.setattr(second_place, "PATIENCE_SECONDS", 0)
        with pytest.raises(Problem, match="cards of round 1, which is still open"):
            second_place.copy_elsewhere(made, table.rig.data, second_place.SecondPlace(str(other_disk)), keep=1)
    assert list(other_disk.iterdir()) == []
    table.finish()
    table.start(1, **LOSING)
    table.go_to("flop")
    second_place.copy_elsewhere(made, table.rig.data, second_place.SecondPlace(str(other_disk)), keep=1)
    assert restoring.restore(other_disk / made.name, tmp_path / "spare", replace=False).stores


def test_a_disk_that_is_not_mounted_is_no_copy(table, tmp_path):
    (tmp_path / "mnt").mkdir()
    config = table_file(table, tmp_path, backup={"copy_to": str(tmp_path / "mnt")})
    done = uth("backup", "--config", config)
    assert (done.returncode, "Check that it is mounted" in done.stderr) == (1, True)
    assert "No backup has left this machine" in uth("doctor", "--config", config).stdout


def test_a_backup_that_is_made_in_another_folder_is_not_sent(table, tmp_path, other_disk):
    config = table_file(table, tmp_path, backup={"copy_to": str(other_disk)})
    done = uth("backup", "--config", config, "--to", tmp_path / "aside")
    assert done.returncode == 0
    assert "It was not copied" in done.stdout
    assert len(list((tmp_path / "aside").iterdir())) == 1
    assert list(other_disk.iterdir()) == []


def test_the_doctor_tries_the_second_place_before_any_backup_has(table, tmp_path, other_disk):
    def finding(place):
        settings = settings_in(table_file(table, tmp_path, backup={"copy_to": str(place)}))
        (found,) = [each for each in examine(settings) if each.subject == "Second place"]
        return found

    (unmounted := tmp_path / "mnt").mkdir()
    failure = finding(unmounted)
    assert failure.verdict == "FAIL"
    assert "Check that it is mounted" in failure.text
    assert finding(other_disk).verdict == "ok"


@pytest.mark.slow
def test_it_goes_over_ssh(table, short_path):
    needs("rsync", "--version", package="rsync")
    needs("test", "-x", "/usr/sbin/sshd", package="openssh-server")
    for key in ("host", "client"):
        subprocess.run(["ssh-keygen", "-q", "-N", "", "-t", "ed25519", "-f", short_path / key], check=True)
    (short_path / "sshd_config").write_text(
        f"HostKey {short_path}/host\nAuthorizedKeysFile {short_path}/client.pub\nStrictModes no\n"
    )
    # The real server speaks on a pipe, so it needs no port.
    (short_path / "ssh_config").write_text(
        f"IdentityFile {short_path}/client\nUserKnownHostsFile {short_path}/known\nStrictHostKeyChecking no\n"
        f"ProxyCommand /usr/sbin/sshd -i -f {short_path}/sshd_config\n"
    )
    (short_path / "ssh").write_text(f'#!/bin/sh\nexec /usr/bin/ssh -F {short_path}/ssh_config "$@"\n')
    (short_path / "ssh").chmod(0o755)
    if not os.geteuid():
        Path("/run/sshd").mkdir(exist_ok=True)
    config = table_file(table, short_path, backup={"copy_to": f"{getpass.getuser()}@localhost:{short_path}/far"})
    environment = os.environ | {"PATH": f"{short_path}:{os.environ['PATH']}"}
    done = subprocess.run([*UTH, "backup", "--config", config], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    (far,) = (short_path / "far").glob("uth-*")
    assert read_toml(far / "settings/table.toml") == read_toml(config)
    assert uth("restore", far, "--data", short_path / "spare").returncode == 0


@pytest.mark.slow
def test_health_warns_until_there_is_a_recent_one(run_table, tmp_path):
    table = run_table(backup={"folder": str(tmp_path)})
    eventually(lambda: "No backup has been made" in table.rig.http.get("/health").text)
    made = Path(uth("backup", "--config", table.rig.config).stdout.strip())
    old = made.rename(tmp_path / f"uth-{datetime.now(UTC) - timedelta(hours=49):%Y%m%dT%H%M%S.%fZ}")
    assert "The last good backup is from" in uth("doctor", "--config", table.rig.config).stdout
    old.rename(made)
    eventually(lambda: table.rig.http.get("/health").json()["status"] == "ok")


@pytest.mark.slow
def test_a_servers_backup_in_postgresql_is_restored_by_its_own_tool(serve, postgres):
    server = staffed(serve(postgres.new_database(), backup={"folder": "backups"}))
    made = Path(uth("backup", "--config", server.config).stdout.strip())
    assert "pg_restore" in uth("restore", made, "--data", made / "spare").stderr
    findings = uth("doctor", "--config", server.config)
    assert (findings.returncode, findings.stdout.count("is sound"), "The last was made" in findings.stdout) == (
        0,
        3,
        True,
    )
    subprocess.run(["pg_restore", "--dbname", blank := postgres.new_database(), made / "database.dump"], check=True)
    assert Ledger.of(serve(blank)).record == Ledger.of(server).record


def test_a_release_that_does_not_start_on_the_copy_leaves_the_data_untouched(table, tmp_path):
    table.start(1, also=["jackpot"], **LOSING)
    table.finish()
    config = table_file(table, tmp_path, pools={"mega": {"seed": 1, "contribution": "1%"}})
    before = Ledger(table.rig.settings.site.database(LEDGER)).record, table.history
    done = uth("prepare-upgrade", "--config", config)
    assert (done.returncode, "does not start on a copy of the data: [pools] differs" in done.stderr) == (1, True)
    assert (Ledger(table.rig.settings.site.database(LEDGER)).record, table.history) == before
    assert [path.name[:4] for path in (tmp_path / "backups").iterdir()] == ["uth-"]
