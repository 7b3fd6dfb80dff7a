"""The guest's disk, built in two cached layers: Debian, and on it the checkout as its own installer installs it."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from hil.rigs.kernel import debian, linux
from hil.rigs.kernel.host import CHECKOUT, check_host, run
from hil.rigs.rig import BrokenRig

SOURCE = "/usr/src/uth-table"
INSTALL = f"{SOURCE}/systemd/install.sh --no-kiosk --gpio rpi-lgpio"

_HERE = Path(__file__).parent
_PRODUCT = ("controller", "drivers", "hil", "config", "systemd", "pyproject.toml", "README.md")
_IDLE_CHORES = ("apt-daily.timer", "apt-daily-upgrade.timer", "dpkg-db-backup.timer", "e2scrub_all.timer")
_UNUSED = ("e2scrub_reap.service", "fstrim.timer", "getty.target", "systemd-binfmt.service")


def lay_out_machine(folder: Path) -> None:
    """Gives `folder` a `vmlinuz`, an `initrd`, a `root.img` and an empty `data.img`, all its own."""
    check_host()
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "uth-table"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        recipe = _digest([Path(debian.__file__), Path(linux.__file__)], *debian.requirements())
        system = _cached(cache, "debian", recipe, _build_debian)
        product = _digest(_product_files(), recipe)
        table = _cached(cache, "table", product, partial(_build_table, system))
        run("cp", "--sparse=always", system / "vmlinuz", system / "initrd", table / "root.img", folder)
    run("mke2fs", "-q", "-t", "ext4", "-b", "4096", "-m", "0", folder / "data.img", "256M")


def _product_files() -> list[Path]:
    paths = (path for name in _PRODUCT for path in (CHECKOUT / name, *(CHECKOUT / name).rglob("*")))
    return sorted(path for path in paths if path.is_file() and "__pycache__" not in path.parts)


def _digest(files: Iterable[Path], *words: str) -> str:
    digest = hashlib.sha256(repr(words).encode())
    for file in files:
        digest.update(file.name.encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()[:16]


def _cached(cache: Path, layer: str, key: str, build: Callable[[Path, Path], None]) -> Path:
    """Only the newest build of each layer is kept."""
    if (folder := cache / f"{layer}-{key}").exists():
        return folder
    if os.geteuid():
        raise BrokenRig("The kernel rig builds its guest in a chroot, which needs root. Run it with sudo.")
    for stale in cache.glob(f"{layer}-*"):
        shutil.rmtree(stale)
    with TemporaryDirectory(prefix=f"{layer}-draft-", dir=cache) as scratch:
        (draft := Path(scratch) / "draft").mkdir()
        build(draft, Path(scratch))
        return draft.rename(folder)


def _build_debian(layer: Path, scratch: Path) -> None:
    debian.bootstrap(layer / "root")
    linux.add_kernel(layer / "root", layer, scratch)


def _build_table(system: Path, layer: Path, scratch: Path) -> None:
    root = scratch / "root"
    run("cp", "--archive", system / "root", root)
    (source := root / SOURCE.lstrip("/")).mkdir()
    run("cp", "--recursive", *_PRODUCT, source, cwd=CHECKOUT)
    _in_chroot(root, INSTALL)
    shutil.copytree(_HERE / "guest", root / "opt/uth-rig/guest")
    shutil.copytree(_HERE / "units", root / "etc/systemd/system", dirs_exist_ok=True)
    (root / "etc/fstab").write_text("/dev/vdb /var/lib/uth-table ext4 noatime\n")
    _in_chroot(root, f"systemctl enable rig-agent rig-web.socket; systemctl mask {' '.join(_IDLE_CHORES + _UNUSED)}")
    run("mke2fs", "-q", "-t", "ext4", "-d", root, layer / "root.img", "1G")


def _in_chroot(root: Path, script: str) -> None:
    """Offline. With no /proc or /sys, and a /run of its own, nothing in it reaches the host's systemd or udev."""
    environment = "env", "--ignore-environment", "PATH=/usr/sbin:/usr/bin", "SYSTEMD_OFFLINE=1"
    run("unshare", "--net", "chroot", root, *environment, "sh", "-ec", script)
