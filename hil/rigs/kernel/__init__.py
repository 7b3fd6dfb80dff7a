"""The `kernel` rig: the installed table under systemd, in a QEMU guest whose kernel has its devices."""

from hil.rigs.kernel.rig import KernelRig

__all__ = ["KernelRig"]
