"""The systems that a guest can be."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class System:
    """One kind of guest. `name` is its rig's. `slowness` multiplies every patience."""

    name: str
    suite: str
    architecture: str
    processor: str
    python: str
    machine: str
    cpu: str
    console: str
    qemu_package: str
    slowness: int
    gpio_library: str | None = None
    """The one that the installer adds beside gpiod."""
    has_a_kiosk: bool = False

    @property
    def is_a_pi(self) -> bool:
        return self.machine == "raspi3b"

    @property
    def qemu(self) -> str:
        return f"qemu-system-{self.processor}"


DEBIAN_12 = System(
    name="kernel",
    suite="bookworm",
    architecture="amd64",
    processor="x86_64",
    python="3.11",
    machine="pc",
    # lgpio needs instructions that QEMU's default processor lacks.
    cpu="Nehalem",
    console="ttyS0",
    qemu_package="qemu-system-x86",
    gpio_library="rpi-lgpio",
    slowness=1,
)
# The Debian of Raspberry Pi OS. lgpio has no wheel for its Python.
DEBIAN_13_ON_ARM = System(
    name="arm",
    suite="trixie",
    architecture="arm64",
    processor="aarch64",
    python="3.13",
    machine="virt",
    # A Pi 4's. QEMU's default has pointer authentication, which makes Debian 13 several times slower to emulate.
    cpu="cortex-a72",
    console="ttyAMA0",
    qemu_package="qemu-system-arm",
    slowness=2,
)
PI_3 = replace(
    DEBIAN_13_ON_ARM,
    name="pi",
    suite="bookworm",
    python="3.11",
    machine="raspi3b",
    cpu="cortex-a53",
    slowness=3,
    gpio_library="rpi-gpio",
)
WITH_A_KIOSK = replace(DEBIAN_12, name="kiosk", has_a_kiosk=True)
SYSTEMS = {system.name: system for system in (DEBIAN_12, DEBIAN_13_ON_ARM)}
