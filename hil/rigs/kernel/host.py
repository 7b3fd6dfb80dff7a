"""What the host must have, and running its tools."""

import os
import platform
import shutil
import signal
import subprocess
from pathlib import Path

from hil.rigs.kernel.systems import System
from hil.rigs.rig import BrokenRig

CHECKOUT = Path(__file__).resolve().parents[3]

_PACKAGE_OF = {
    "mmdebstrap": "mmdebstrap",
    "cpio": "cpio",
    "depmod": "kmod",
    "mke2fs": "e2fsprogs",
    "xz": "xz-utils",
    "unshare": "util-linux",
}
# In a user namespace binfmt_misc is private, from Linux 6.7 on, so the host is left as it was.
_EMULATING = """
kill -STOP $$
exec sh -ec 'mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
cat "$0" > /proc/sys/fs/binfmt_misc/register
exec "$@"' "$0" "$@"
"""


def search_path() -> str:
    return f"{os.environ.get('PATH', os.defpath)}:/usr/sbin:/sbin"


def check_host(system: System) -> None:
    if not (CHECKOUT / "systemd/install.sh").exists():
        raise BrokenRig("The kernel rig installs the table from a checkout. Clone the repository, and run it there.")
    if not shutil.which("apt-get"):
        raise BrokenRig("The kernel rig needs Debian. Run it on such a machine, or use --rig sim.")
    tools = {system.qemu: system.qemu_package, **_PACKAGE_OF}
    if system.is_a_pi:
        tools["fdtput"] = "device-tree-compiler"
    if system.processor != platform.machine():
        tools[f"qemu-{system.processor}-static"] = "qemu-user-static"
    if missing := [package for tool, package in tools.items() if not shutil.which(tool, path=search_path())]:
        raise BrokenRig(f"The kernel rig lacks some tools. Run: sudo apt-get install {' '.join(missing)}")


def run(*command: str | Path, cwd: Path | None = None, stdin: str = "", able_to_run: System | None = None) -> str:
    """Runs a tool and gives its output. With `able_to_run`, that system's programs can be run too."""
    emulator = able_to_run and f"qemu-{able_to_run.processor}"
    is_native = not able_to_run or able_to_run.processor == platform.machine()
    is_emulated_here = not (is_native or Path(f"/proc/sys/fs/binfmt_misc/{emulator}").exists())
    namespace = ["unshare", "--user", "--mount", "sh", "-c", _EMULATING, f"/usr/lib/binfmt.d/{emulator}.conf"]
    pipe = subprocess.PIPE
    environment = {**os.environ, "PATH": search_path()}
    environment |= {"QEMU_CPU": able_to_run.cpu} if able_to_run else {}
    whole = [*namespace, *command] if is_emulated_here else [*command]
    with subprocess.Popen(whole, cwd=cwd, env=environment, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as child:
        if is_emulated_here:
            _give_it_every_user(child.pid)
        output, errors = child.communicate(stdin)
    if child.returncode:
        said = "\n".join((output + errors).splitlines()[-20:])
        raise BrokenRig(f"`{' '.join(map(str, command)):.200}` failed on the host:\n{said}")
    return output


def run_in(root: Path, script: str, system: System) -> None:
    """Runs a script inside a guest's root, offline.

    With no /proc or /sys, and a /run of its own, nothing in it reaches the host's systemd or udev.
    """
    environment = "env", "--ignore-environment", "PATH=/usr/sbin:/usr/bin:/bin", f"QEMU_CPU={system.cpu}"
    run("unshare", "--net", "chroot", root, *environment, "SYSTEMD_OFFLINE=1", "sh", "-ec", script, able_to_run=system)


def _give_it_every_user(pid: int) -> None:
    """Maps every user into a process's namespace. It has stopped itself, since only a process outside may do this."""
    if os.waitid(os.P_PID, pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT).si_code == os.CLD_STOPPED:  # type: ignore[union-attr]
        for ids in ("uid_map", "gid_map"):
            Path(f"/proc/{pid}/{ids}").write_text("0 0 65536")
        os.kill(pid, signal.SIGCONT)
