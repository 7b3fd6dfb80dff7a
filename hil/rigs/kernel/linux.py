"""Debian's kernel, the few modules that the guest uses, and those that the rig builds for itself."""

import lzma
import re
import shutil
from pathlib import Path

from hil.rigs.kernel.debian import mmdebstrap
from hil.rigs.kernel.host import run, run_in
from hil.rigs.kernel.systems import System

_FOR_THE_ROOT_DISK = ("virtio_pci", "virtio_blk", "crc32c_generic", "ext4")
_FOR_THE_RIG = ("virtio_console", "virtio_net", "autofs4", "gpio-sim", "dummy_hcd", "usb_f_hid", "xhci_pci")
_FOR_THE_DEVICES = ("ftdi_sio", "cdc_acm", "usbhid", "hid_generic", "evdev", "iowarrior")
_FOR_THE_KIOSK = ("virtio-gpu",)
_FOR_A_PIS_CARD = ("bcm2835_dma", "bcm2835", "mmc_block", "crc32c_generic", "ext4")
_FOR_A_PIS_USB = ("phy_generic", "dwc2", "cdc_ether", "ftdi_sio", "autofs4")
_BUILD_TOOLS = "linux-source,make,base-files,coreutils,dash,diffutils,findutils,grep,mawk,sed"
_SOURCES = (
    "drivers/gpio/gpio-sim.c",
    "drivers/gpio/gpiolib.h",
    "kernel/irq/irq_sim.c",
    "drivers/usb/gadget/udc/dummy_hcd.c",
)

_INIT = """#!/busybox sh
for module in {modules}; do /busybox insmod /$module; done
/busybox mkdir -p /dev /root
/busybox mount -t devtmpfs none /dev
until [ -b {disk} ]; do /busybox sleep 0.1; done
/busybox mount -t ext4 -o noatime {disk} /root
exec /busybox switch_root /root /sbin/init
"""


def add_kernel(system: System, root: Path, boot: Path, scratch: Path) -> None:
    """Puts the modules in `root`, and `vmlinuz` and `initrd` in `boot`."""
    guests = system.architecture
    hosts = run("dpkg", "--print-architecture").strip()
    builder = scratch / "builder"
    kernel = f"linux-image-{guests},linux-headers-{guests}"
    if guests == hosts:
        mmdebstrap(system, builder, "extract", f"{kernel},{_BUILD_TOOLS}", hosts)
    else:
        # The guest's headers depend on its own compiler, which would have to be emulated, so they are fetched apart.
        cross_tools = f"linux-headers-{hosts},gcc-{system.processor}-linux-gnu,{_BUILD_TOOLS}"
        mmdebstrap(system, builder, "extract", cross_tools, hosts)
        mmdebstrap(system, foreign := scratch / "foreign", "extract", kernel, guests)
        for folder in ("boot", "usr/src", "usr/lib/modules"):
            for path in (foreign / folder).glob(f"*-{guests}"):
                path.rename(builder / folder / path.name)
    (vmlinuz,) = builder.glob(f"boot/vmlinuz-*-{guests}")
    release = vmlinuz.name.removeprefix("vmlinuz-")
    _build_modules(system, builder, release)
    others = (*_FOR_THE_RIG, *_FOR_THE_DEVICES, *(_FOR_THE_KIOSK if system.has_a_kiosk else ()))
    _add_modules(builder, release, root, *_FOR_THE_ROOT_DISK, *others)
    shutil.copy(vmlinuz, boot / "vmlinuz")
    _pack_initrd(boot / "initrd", root, _files_of(builder, release, *_FOR_THE_ROOT_DISK), "/dev/vda", scratch)


def add_pi_kernel(system: System, root: Path, boot: Path, scratch: Path) -> None:
    """Does what `add_kernel` does, with a device tree too. A Pi has pins of its own, so no module is built for it."""
    mmdebstrap(system, fetched := scratch / "kernel", "extract", "linux-image-arm64", system.architecture)
    (vmlinuz,) = fetched.glob("boot/vmlinuz-*")
    release = vmlinuz.name.removeprefix("vmlinuz-")
    _add_modules(fetched, release, root, *_FOR_A_PIS_CARD, *_FOR_A_PIS_USB)
    shutil.copy(vmlinuz, boot / "vmlinuz")
    _pack_initrd(boot / "initrd", root, _files_of(fetched, release, *_FOR_A_PIS_CARD), "/dev/mmcblk?", scratch)
    shutil.copy(fetched / f"usr/lib/linux-image-{release}/broadcom/bcm2837-rpi-3-b.dtb", tree := boot / "pi.dtb")
    # A Pi's firmware adds the revision, by which RPi.GPIO knows the board. QEMU has no Bluetooth on the first UART.
    run("fdtput", "--auto-path", "--type=x", tree, "/system", "linux,revision", "a02082")
    run("fdtput", "--remove", tree, "/soc/serial@7e201000/bluetooth")


def _add_modules(fetched: Path, release: str, root: Path, *names: str) -> None:
    run("depmod", "--basedir", fetched, release)
    (modules := root / "lib/modules" / release).mkdir(parents=True)
    for file in (*_files_of(fetched, release, *names), *(fetched / "lib/modules" / release).glob("modules.*")):
        shutil.copy(file, modules)
    run("depmod", "--basedir", root, release)


def _build_modules(system: System, builder: Path, release: str) -> None:
    (folder := builder / (inside := f"lib/modules/{release}/updates")).mkdir()
    (archive,) = builder.glob("usr/src/linux-source-*.tar.xz")
    members = (f"{archive.name.removesuffix('.tar.xz')}/{path}" for path in _SOURCES)
    run("tar", "--extract", "--occurrence", "--transform=s,.*/,,", "--file", archive, *members, cwd=folder)
    # irq_sim is written to be built in, and calls what a module may not.
    irq_sim = folder / "irq_sim.c"
    body = irq_sim.read_text().replace("handle_simple_irq(irq_to_desc(irqnum))", "generic_handle_irq(irqnum)")
    irq_sim.write_text(f'#include <linux/module.h>\n{body}\nMODULE_LICENSE("GPL");\n')
    # Linux 6.12 runs the bus every 125,000 ns, which leaves an emulated processor no time for the table.
    bus = folder / "dummy_hcd.c"
    bus.write_text(re.sub(r"\b125000\b", "8000000", bus.read_text()))
    (folder / "Kbuild").write_text("obj-m := gpio-sim.o irq_sim.o dummy_hcd.o\n")
    build = f"make -j2 -C /usr/src/linux-headers-{release} M=/{inside} CONFIG_DEBUG_INFO_BTF_MODULES= modules"
    run_in(builder, f"ln -s mawk /usr/bin/awk; {build}", system)


def _files_of(base: Path, release: str, *modules: str) -> list[Path]:
    """The files of those modules and of what they depend on, in the order of loading. Nothing is loaded."""
    listing = run("modprobe", "--show-depends", "--dirname", base, "--set-version", release, "--all", *modules)
    return [Path(file) for file in dict.fromkeys(re.findall(r"^insmod (.+\.ko\S*)", listing, re.MULTILINE))]


def _pack_initrd(initrd: Path, root: Path, modules: list[Path], disk: str, scratch: Path) -> None:
    (folder := scratch / "initrd").mkdir()
    shutil.copy(root / "bin/busybox", folder)
    names = [module.name.removesuffix(".xz") for module in modules]
    for module, name in zip(modules, names, strict=True):
        (folder / name).write_bytes((lzma.decompress if module.suffix == ".xz" else bytes)(module.read_bytes()))
    (folder / "init").write_text(_INIT.format(modules=" ".join(names), disk=disk))
    (folder / "init").chmod(0o755)
    listing = "\n".join(file.name for file in folder.iterdir())
    run("cpio", "--create", "--format=newc", "--file", initrd, cwd=folder, stdin=listing)
