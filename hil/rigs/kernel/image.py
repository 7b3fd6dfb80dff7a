"""The guest's disk, built in two cached layers: Debian, and on it an offline release of the checkout, installed."""

import fcntl
import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from hil.rigs.kernel import debian, linux
from hil.rigs.kernel.host import CHECKOUT, check_host, run, run_in
from hil.rigs.kernel.systems import System
from hil.rigs.rig import BrokenRig

SOURCE = "/usr/src/uth-table"

_HERE = Path(__file__).parent
_PRODUCT = ("controller", "drivers", "hil", "config", "systemd", "scripts/release", "pyproject.toml")
_IDLE_CHORES = ("apt-daily.timer", "apt-daily-upgrade.timer", "dpkg-db-backup.timer", "e2scrub_all.timer")
_UNUSED = ("e2scrub_reap.service", "fstrim.timer", "getty.target", "systemd-binfmt.service")


def install_command(system: System, source: str = SOURCE) -> str:
    kiosk = "" if system.has_a_kiosk else " --no-kiosk"
    gpio = f" --gpio {system.gpio_library}" if system.gpio_library else ""
    return f"{source}/systemd/install.sh --server{kiosk}{gpio}"


def lay_out_machine(system: System, folder: Path) -> None:
    """Gives `folder` the files that it boots from, a `root.img` and an empty `data.img`, all its own."""
    check_host(system)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "uth-table" / system.name
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        recipe = _digest([Path(debian.__file__), Path(linux.__file__)], *debian.requirements(system))
        base = _cached(cache, "debian", recipe, partial(_build_debian, system))
        product = _digest(_product_files(), recipe)
        table = _cached(cache, "table", product, partial(_build_table, system, base))
        run("cp", "--sparse=always", *(base / "boot").iterdir(), table / "root.img", folder)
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
    """A layer's folder, built if the cache lacks it. Only the newest build of each layer is kept."""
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


def _build_debian(system: System, layer: Path, scratch: Path) -> None:
    debian.bootstrap(system, layer / "root")
    (boot := layer / "boot").mkdir()
    add_kernel = linux.add_pi_kernel if system.is_a_pi else linux.add_kernel
    add_kernel(system, layer / "root", boot, scratch)


def _build_table(system: System, base: Path, layer: Path, scratch: Path) -> None:
    root = scratch / "root"
    run("cp", "--archive", base / "root", root)
    (source := root / SOURCE.lstrip("/")).mkdir()
    target = f"--processor={system.processor}", f"--python={system.python}"
    release = run(sys.executable, CHECKOUT / "scripts/release", f"--to={scratch}", *target).strip()
    run("tar", "--extract", "--strip-components=1", "--file", release, cwd=source)
    run_in(root, install_command(system), system)
    shutil.copytree(_HERE / "guest", root / "opt/uth-rig/guest")
    shutil.copytree(_HERE / "units", root / "etc/systemd/system", dirs_exist_ok=True)
    if not system.is_a_pi:
        (root / "etc/fstab").write_text("/dev/vdb /var/lib/uth-table ext4 noatime\n")
    run_in(
        root, f"systemctl enable rig-agent rig-web.socket; systemctl mask {' '.join(_IDLE_CHORES + _UNUSED)}", system
    )
    run("mke2fs", "-q", "-t", "ext4", "-d", root, layer / "root.img", "4G")  # An SD card's size is a power of two.
