import re
import shutil
import subprocess

import tomli_w

from controller.game import events
from hil.rigs.rig import merged
from hil.rigs.simulated_table import simulated_table
from hil.staff import SECOND_SUPERVISOR, SUPERVISOR, demo_pin
from tests.support import ROOT, needs, uth

LOSING = {"board": "Kd 8c 5h 3s 2d", "dealer": "Kh Kc", "seats": {1: "9d 7h", 2: "Jc 6h"}}
ROYAL = {"board": "Qs Js Ts 2h 3d", "dealer": "7c 4d", "seats": {1: "As Ks", 2: "8d 6h"}}
FULL_HOUSE = {"board": "Qs Js Ts 2h 2d", "dealer": "7c 4d", "seats": {1: "Qh Qd", 2: "8d 6h"}}


def shell_blocks(page):
    return re.findall(r"^ *```sh\n(.*?)^ *```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


class Authority:
    """The house's CA, made and used by the manual's own commands."""

    def __init__(self, folder):
        needs("openssl", "version", package="openssl")
        folder.mkdir()
        self.folder, self.pem = folder, folder / "house-ca.pem"
        self._run(shell_blocks("certificates.md")[0])

    def issue(self, to, name="127.0.0.1", days=397):
        """The keys of a [web] that serves it."""
        example, own = ("192.0.2.10", name) if name[0].isdigit() else ("jackpot-1.example", name)
        self._run(shell_blocks("certificates.md")[1].replace(example, own).replace("397", str(days)))
        to.mkdir(exist_ok=True)
        files = {"certificate": "jackpot.pem", "private_key": "jackpot.key"}
        return {key: str(shutil.copy(self.folder / file, to)) for key, file in files.items()}

    def _run(self, script):
        subprocess.run(["sh", "-ec", script], cwd=self.folder, check=True, capture_output=True)


def house_rules(folder, name="main", **changes):
    (path := folder / f"{name}.toml").write_text(tomli_w.dumps({"based_on": "standard", **changes}))
    return path


def sign(server, *arguments, by=SUPERVISOR):
    signature = ("--config", server.config, "--by", by.id, "--reason", "New felt")
    return uth("rules", *arguments, *signature, stdin=demo_pin(by))


def approve(server, file, *flags):
    done = sign(server, "approve", file, *flags)
    if "second supervisor must" in done.stdout:
        done = sign(server, "approve", file, *flags, by=SECOND_SUPERVISOR)
    assert done.returncode == 0, done.stderr
    return done.stdout


def confirm_felt(table):
    table.do(events.ConfirmFelt(approved_at=table.view.new_rules.approved_at))


def table_file(table, folder, /, **changes):
    content = simulated_table(folder, table.rig.data, backup={"folder": "backups"})
    (path := folder / "table.toml").write_text(tomli_w.dumps(merged(content, changes)))
    return path
