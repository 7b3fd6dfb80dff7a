"""What the host must have, and running its tools."""

import os
import platform
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from hil.rigs.rig import BrokenRig

CHECKOUT = Path(__file__).resolve().parents[3]
QEMU = "qemu-system-x86_64"
SUITE = "bookworm"

_PACKAGE_OF = {
    QEMU: "qemu-system-x86",
    "mmdebstrap": "mmdebstrap",
    "cpio": "cpio",
    "depmod": "kmod",
    "mke2fs": "e2fsprogs",
    "gcc-12": "gcc-12",
    "make": "make",
    "xz": "xz-utils",
    "unshare": "util-linux",
}


def search_path() -> str:
    return f"{os.environ.get('PATH', os.defpath)}:/usr/sbin:/sbin"


def check_host() -> None:
    if not (CHECKOUT / "systemd/install.sh").exists():
        raise BrokenRig("The kernel rig installs the table from a checkout. Clone the repository, and run it there.")
    if platform.machine() != "x86_64" or _codename() != SUITE:
        raise BrokenRig("The kernel rig needs Debian 12 on x86-64. Run it on such a machine, or use --rig sim.")
    if missing := [package for tool, package in _PACKAGE_OF.items() if not shutil.which(tool, path=search_path())]:
        raise BrokenRig(f"The kernel rig lacks some tools. Run: sudo apt-get install {' '.join(missing)}")


def _codename() -> str | None:
    with suppress(OSError):
        return platform.freedesktop_os_release().get("VERSION_CODENAME")
    return None


def run(*command: str | Path, cwd: Path | None = None, stdin: str = "") -> str:
    environment = {**os.environ, "PATH": search_path()}
    done = subprocess.run(command, cwd=cwd, env=environment, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode:
        said = "\n".join((done.stdout + done.stderr).splitlines()[-20:])
        raise BrokenRig(f"`{' '.join(map(str, command)):.200}` failed on the host:\n{said}")
    return done.stdout
