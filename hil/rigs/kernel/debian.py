"""A Debian system with no table yet, and all that an earlier release's installer would fetch."""

import sys
import tomllib
from pathlib import Path

from hil.rigs.kernel.host import CHECKOUT, run
from hil.rigs.kernel.systems import System
from hil.rigs.rig import BrokenRig

_PACKAGES = "systemd-sysv,udev,kmod,tzdata,busybox-static,passwd,python3-venv,libusb-1.0-0"
_TO_COMPILE_RPI_GPIO = "gcc,python3-dev"
_FOR_THE_KIOSK = "cage,chromium,curl,xwayland,dbus,libpam-systemd,polkitd"
_EXTRAS = ("gpiod", "odds", "usb", "postgres")
_GLIBCS = range(17, 37)
_WHEELHOUSE = "opt/wheelhouse"


def requirements(system: System) -> list[str]:
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    extras = (*_EXTRAS, "rpi-lgpio") if system.gpio_library == "rpi-lgpio" else _EXTRAS
    optional = [each for extra in extras for each in project["project"]["optional-dependencies"][extra]]
    return [*project["build-system"]["requires"], *project["project"]["dependencies"], *optional]


def mmdebstrap(system: System, root: Path, variant: str, packages: str, architecture: str) -> None:
    run(
        *("mmdebstrap", f"--variant={variant}", f"--include={packages}"),
        f"--architectures={architecture}",
        "--skip=check/qemu",
        *(f"--dpkgopt=path-exclude=/usr/share/{folder}/*" for folder in ("doc", "locale", "man")),
        *(f"--aptopt={option}" for option in _how_the_host_fetches()),
        *(system.suite, root, f"deb {_mirror_of_the_host()} {system.suite} main"),
        able_to_run=system,
    )


def bootstrap(system: System, root: Path) -> None:
    packages = [_PACKAGES]
    if system.gpio_library == "rpi-gpio":
        packages.append(_TO_COMPILE_RPI_GPIO)
    if system.has_a_kiosk:
        packages.append(_FOR_THE_KIOSK)
    mmdebstrap(system, root, "apt", ",".join(packages), system.architecture)
    (root / "etc/apt/sources.list").write_text("")
    (root / "etc/hostname").write_text("guest\n")
    (root / "etc/resolv.conf").write_text("")
    (root / "etc/pip.conf").write_text(f"[global]\nno-index = yes\nfind-links = /{_WHEELHOUSE}\n")
    tags = ("manylinux2014", *(f"manylinux_2_{glibc}" for glibc in _GLIBCS))
    run(
        *(sys.executable, "-m", "pip", "download", "--only-binary=:all:", f"--python-version={system.python}"),
        *(f"--platform={tag}_{system.processor}" for tag in tags),
        f"--dest={root / _WHEELHOUSE}",
        *requirements(system),
    )


def _mirror_of_the_host() -> str:
    wanted = "Created-By: Packages", "Label: Debian", "Component: main"
    if not (mirrors := run("apt-get", "indextargets", "--format", "$(REPO_URI)", *wanted).split()):
        raise BrokenRig("apt knows of no Debian archive. Run: sudo apt-get update")
    return mirrors[0]


def _how_the_host_fetches() -> list[str]:
    wanted = ("Acquire::http", "Acquire::Check-")
    return [option for option in run("apt-config", "dump").splitlines() if option.startswith(wanted)]
