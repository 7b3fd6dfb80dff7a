"""Debian's kernel, the few modules that the guest uses, and gpio-sim, which Debian does not build."""

import re
import shutil
from pathlib import Path

from hil.rigs.kernel.host import run
from hil.rigs.rig import BrokenRig

_FOR_THE_ROOT_DISK = ("virtio_pci", "virtio_blk", "crc32c_generic", "ext4")
_FOR_THE_RIG = ("virtio_console", "virtio_net", "autofs4", "gpio-sim", "dummy_hcd", "usb_f_hid", "xhci_pci")
_FOR_THE_DEVICES = ("ftdi_sio", "cdc_acm", "usbhid", "hid_generic", "iowarrior")
_GPIO_SIM_SOURCES = ("drivers/gpio/gpio-sim.c", "drivers/gpio/gpiolib.h", "kernel/irq/irq_sim.c")

_INIT = """#!/busybox sh
for module in {modules}; do /busybox insmod /$module; done
/busybox mkdir -p /dev /root
/busybox mount -t devtmpfs none /dev
/busybox mount -t ext4 -o noatime /dev/vda /root
exec /busybox switch_root /root /sbin/init
"""


def add_kernel(root: Path, boot: Path, scratch: Path) -> None:
    """Puts the modules in `root`, and `vmlinuz` and `initrd` in `boot`."""
    release = _unpack(scratch)
    _build_gpio_sim(scratch, release)
    run("depmod", "--basedir", scratch, release)
    modules = root / "lib/modules" / release
    modules.mkdir(parents=True)
    wanted = _files_of(scratch, release, *_FOR_THE_ROOT_DISK, *_FOR_THE_RIG, *_FOR_THE_DEVICES)
    for file in (*wanted, *(scratch / "lib/modules" / release).glob("modules.*")):
        shutil.copy(file, modules)
    run("depmod", "--basedir", root, release)
    shutil.copy(scratch / f"boot/vmlinuz-{release}", boot / "vmlinuz")
    _pack_initrd(boot / "initrd", root / "bin/busybox", _files_of(scratch, release, *_FOR_THE_ROOT_DISK), scratch)


def _unpack(scratch: Path) -> str:
    found = re.search(r"Depends: linux-image-((\d+\.\d+)\S+)-amd64", run("apt-cache", "depends", "linux-image-amd64"))
    if not found:
        raise BrokenRig("apt knows of no kernel. Run: sudo apt-get update")
    abi, series = found.groups()
    packages = f"image-{abi}-amd64", f"headers-{abi}-amd64", f"headers-{abi}-common", f"kbuild-{series}"
    run("apt-get", "download", *(f"linux-{each}" for each in (*packages, f"source-{series}")), cwd=scratch)
    for package in scratch.glob("*.deb"):
        run("dpkg-deb", "--extract", package, scratch)
    return f"{abi}-amd64"


def _build_gpio_sim(scratch: Path, release: str) -> None:
    folder, sources = scratch / "lib/modules" / release / "extra", scratch / "usr/src"
    folder.mkdir()
    (archive,) = sources.glob("linux-source-*.tar.xz")
    members = (f"{archive.name.removesuffix('.tar.xz')}/{path}" for path in _GPIO_SIM_SOURCES)
    run("tar", "--extract", "--occurrence", "--strip-components=3", "--file", archive, *members, cwd=folder)
    # irq_sim is written to be built in, and calls what a module may not.
    irq_sim = folder / "irq_sim.c"
    body = irq_sim.read_text().replace("handle_simple_irq(irq_to_desc(irqnum))", "generic_handle_irq(irqnum)")
    irq_sim.write_text(f'#include <linux/module.h>\n{body}\nMODULE_LICENSE("GPL");\n')
    (folder / "Kbuild").write_text("obj-m := gpio-sim.o irq_sim.o\n")
    headers, common = sources / f"linux-headers-{release}", next(sources.glob("linux-headers-*-common"))
    (headers / "Makefile").write_text(f"include {common}/Makefile\n")
    run("make", "-C", headers, f"M={folder}", "modules")


def _files_of(base: Path, release: str, *modules: str) -> list[Path]:
    """With what they depend on, in the order of loading. Nothing is loaded."""
    listing = run("modprobe", "--show-depends", "--dirname", base, "--set-version", release, "--all", *modules)
    return [Path(file) for file in dict.fromkeys(re.findall(r"^insmod (.+\.ko)", listing, re.MULTILINE))]


def _pack_initrd(initrd: Path, busybox: Path, modules: list[Path], scratch: Path) -> None:
    (folder := scratch / "initrd").mkdir()
    for file in (busybox, *modules):
        shutil.copy(file, folder)
    (folder / "init").write_text(_INIT.format(modules=" ".join(module.name for module in modules)))
    (folder / "init").chmod(0o755)
    names = "\n".join(file.name for file in folder.iterdir())
    run("cpio", "--create", "--format=newc", "--file", initrd, cwd=folder, stdin=names)
