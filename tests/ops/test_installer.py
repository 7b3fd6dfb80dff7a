"""An offline release, installed as the manual says on a machine with no network."""

import os
import platform
import subprocess
import sys

import pytest

from controller.house.fingerprints import release_version
from tests.support import ROOT, needs

# Everything is real but the three commands that need a booted machine. Nothing outlives the namespace.
A_BLANK_MACHINE = """
set -e
scratch=$0 release=$1
ip link set lo up
mount -t tmpfs none "$scratch/machine"
for folder in /etc /opt /var /usr/local/bin; do
    mkdir -p "$scratch/machine/upper$folder" "$scratch/machine/work$folder"
    mount -t overlay none $folder \\
        -o "lowerdir=$folder,upperdir=$scratch/machine/upper$folder,workdir=$scratch/machine/work$folder"
done
mkdir "$scratch/bin"
for command in apt-get systemctl udevadm; do printf '#!/bin/sh\\necho %s "$@"' $command > "$scratch/bin/$command"; done
chmod +x "$scratch"/bin/*
export PATH="$scratch/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
as_uth() { runuser -u uth -- /usr/local/bin/uth "$@"; }
say() { echo "> $*"; }
mkdir /var/stick && cp "$release" "$release.sha256" /var/stick && cd /var/stick
sha256sum --check --quiet uth-table-*.sha256
tar -xzf uth-table-*.tar.gz
install=$(echo /var/stick/uth-table-*/systemd/install.sh)
"""

A_TABLES_LIFE = """
$install --no-kiosk --server
as_uth demo --rounds 2 --data /var/lib/uth-table >/dev/null
say "$(id -Gn uth | tr ' ' '\\n' | sort | xargs)"
first=$(readlink /opt/uth-table/venv)
grep -q '"TranslateEnabled": false' /etc/chromium/policies/managed/uth-table.json
sha256sum /var/lib/uth-table/*.db > /var/stick/before

# The demo's data is a test table's, so no release can start on it with the file of a live one.
$install --no-kiosk 2>&1 | tail -1 | { read -r said; say "$said"; }
[ "$(readlink /opt/uth-table/venv)" = "$first" ] && [ "$(ls -d /opt/uth-table/release-* | wc -l)" = 1 ]

sed -i 's/^id = .*/id = "Demo"\\nmode = "test"/; s/^rules = .*/rules = "ours.toml"/' /etc/uth-table/table.toml
echo 'based_on = "standard"' > /etc/uth-table/ours.toml
chgrp uth /etc/uth-table/ours.toml && chmod 640 /etc/uth-table/ours.toml
say "$($install --no-kiosk | tail -1)"
[ "$(readlink /opt/uth-table/previous)" = "$first" ] && [ -x "$first/bin/uth" ]
sha256sum --check --quiet /var/stick/before

cp -R "$(as_uth backup --config /etc/uth-table/table.toml)" /var/stick/
rm -r /etc/uth-table /opt/uth-table /var/lib/uth-table /var/backups/uth-table
say "$($install --no-kiosk --restore /var/stick/uth-2* | tail -2 | xargs)"
say "$(as_uth history --data /var/lib/uth-table --json | wc -l) rounds"
say "$(stat -c '%a %G' /etc/uth-table/ours.toml /etc/uth-table/table.toml | xargs)"

$install --no-kiosk --restore /var/stick/uth-2* 2>&1 | { read -r said; say "${said%%.*}"; }
echo | tee -a /var/stick/uth-table-*/README.md
$install 2>&1 | tail -1 | { read -r said; say "$said"; }
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    if os.geteuid():
        pytest.skip("needs root, to make users in a mount namespace: sudo make test")
    needs("/usr/bin/python3", "-c", "import ensurepip", package="python3-venv")
    python = subprocess.check_output(["/usr/bin/python3", "--version"], text=True).split()[1].rpartition(".")[0]
    target = [f"--to={tmp_path_factory.mktemp('release')}", f"--processor={platform.machine()}", f"--python={python}"]
    return subprocess.check_output([sys.executable, ROOT / "scripts/release", *target], text=True).strip()


def on_a_blank_machine(script, release, folder):
    """The lines that the script marks with a >."""
    (folder / "machine").mkdir()
    command = ["unshare", "--mount", "--net", "sh", "-c", A_BLANK_MACHINE + script, folder, release]
    done = subprocess.run(command, capture_output=True, text=True, timeout=1200)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "apt-get" not in done.stdout
    return [line[2:] for line in done.stdout.splitlines() if line.startswith("> ")]


@pytest.mark.slow
def test_a_release_is_set_up_deals_and_joins_a_pit_with_no_file_edited(release, tmp_path):
    script = f"$install --no-kiosk --server; cd {ROOT}; {sys.executable} -m tests.ops.first_evening"
    assert on_a_blank_machine(script, release, tmp_path) == [
        "True",
        "UTH-1 3:1 5500",
        "UTH-2 3:1 5500",
        "UTH-2,2,10.00,0,0.00,10.00,1.80,0.29 10000100",
    ]


@pytest.mark.slow
def test_a_release_installs_upgrades_and_replaces_a_dead_machine(release, tmp_path):
    version = release_version()
    assert on_a_blank_machine(A_TABLES_LIFE, release, tmp_path) == [
        "dialout gpio plugdev uth",
        "Nothing was changed, and the old release runs on.",
        f"Upgraded. This is release {version}, and the one before is kept in /opt/uth-table/previous.",
        f"systemctl enable --now uth-table.service Restored, on release {version}.",
        "2 rounds",
        "640 uth 644 root",
        "This machine has data of its own",
        "This release is damaged. Copy it again.",
    ]


def test_the_installer_refuses_a_32_bit_system_before_it_changes_anything(tmp_path):
    for command, answer in {"getconf": "echo 32", "id": "echo 0", "apt-get": "exit 9"}.items():
        (tmp_path / command).write_text(f"#!/bin/sh\n{answer}")
        (tmp_path / command).chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.defpath}"}
    done = subprocess.run([ROOT / "systemd/install.sh"], env=environment, capture_output=True, text=True)
    assert (done.returncode, "needs a 64-bit one" in done.stderr) == (1, True)
