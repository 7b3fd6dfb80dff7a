"""A Debian system with no table yet, and all that the installer would fetch."""

import sys
import tomllib
from pathlib import Path

from hil.rigs.kernel.host import CHECKOUT, SUITE, run
from hil.rigs.rig import BrokenRig

_PACKAGES = "systemd-sysv,udev,kmod,tzdata,busybox-static,python3-venv,libusb-1.0-0"
_EXTRAS = ("gpiod", "odds", "usb", "rpi-lgpio")
_PLATFORMS = ("manylinux2014_x86_64", *(f"manylinux_2_{glibc}_x86_64" for glibc in range(17, 37)))
_WHEELHOUSE = "opt/wheelhouse"


def requirements() -> list[str]:
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    optional = [each for extra in _EXTRAS for each in project["project"]["optional-dependencies"][extra]]
    return [*project["build-system"]["requires"], *project["project"]["dependencies"], *optional]


def bootstrap(root: Path) -> None:
    run(
        "mmdebstrap",
        "--variant=apt",
        f"--include={_PACKAGES}",
        *(f"--dpkgopt=path-exclude=/usr/share/{folder}/*" for folder in ("doc", "locale", "man")),
        *(f"--aptopt={option}" for option in _how_the_host_fetches()),
        SUITE,
        root,
        *_sources_of_the_host(),
    )
    (root / "etc/apt/sources.list").write_text("")
    (root / "etc/hostname").write_text("guest\n")
    (root / "etc/resolv.conf").write_text("")
    (root / "etc/pip.conf").write_text(f"[global]\nno-index = yes\nfind-links = /{_WHEELHOUSE}\n")
    run(
        *(sys.executable, "-m", "pip", "download", "--only-binary=:all:", "--python-version=3.11"),
        *(f"--platform={platform}" for platform in _PLATFORMS),
        f"--dest={root / _WHEELHOUSE}",
        *requirements(),
    )


def _sources_of_the_host() -> list[str]:
    wanted = "Created-By: Packages", "Origin: Debian", "Component: main"
    sources = run("apt-get", "indextargets", "--format", "deb $(REPO_URI) $(RELEASE) main", *wanted).splitlines()
    if not sources:
        raise BrokenRig("apt knows of no Debian archive. Run: sudo apt-get update")
    return list(dict.fromkeys(sources))


def _how_the_host_fetches() -> list[str]:
    wanted = ("Acquire::http", "Acquire::Check-")
    return [option for option in run("apt-config", "dump").splitlines() if option.startswith(wanted)]
