"""The installed table on QEMU's Raspberry Pi 3, whose header the host drives through the chip's own registers."""

from pathlib import Path
from typing import Any

from controller.table.wiring import Lamp, inputs_of, lamps_of
from hil.rigs.kernel.machine import Channel, Machine
from hil.rigs.kernel.rig import KernelRig
from hil.rigs.kernel.systems import PI_3, System
from hil.rigs.kernel.table import ALERT_LAMP, HEADER, table_file
from hil.rigs.rig import Device, Need, TableSpec

_SET, _CLEAR, _LEVELS = 0x3F20001C, 0x3F200028, 0x3F200034
_SEATS = {
    "1": {"ante": 5, "blind": 6, "play": 13, "jackpot": 26},
    "2": {"ante": 12, "blind": 16, "play": 20, "jackpot": 25},
}
# Debian's kernel has no /dev/gpiomem, so RPi.GPIO has to map the registers through /dev/mem.
_LET_THE_TABLE_MAP_MEMORY = """
chmod 666 /dev/mem
cat > /etc/systemd/system/uth-table.service.d/memory.conf <<END
[Service]
DeviceAllow=/dev/mem rw
CapabilityBoundingSet=CAP_SYS_RAWIO
AmbientCapabilities=CAP_SYS_RAWIO
END
systemctl daemon-reload
"""


class Pi(Machine):
    """An emulated Pi 3. Its agent is on the second UART, and its network and its reader are on its one USB port."""

    _kernel_options = "iomem=relaxed systemd.setenv=RIG_AGENT_UART=/dev/ttyS1"

    def __init__(self, system: System, folder: Path, port: int) -> None:
        self._registers = Channel("registers", folder / "console.log")
        super().__init__(system, folder, port)

    def drive(self, pin: int, is_high: bool) -> None:
        self._registers.say(f"writel {_SET if is_high else _CLEAR:#x} {1 << pin:#x}")

    def is_high(self, pin: int) -> bool:
        _, levels = self._registers.say(f"readl {_LEVELS:#x}").split()
        return bool(int(levels, 16) >> pin & 1)

    @property
    def _channels(self) -> list[Channel]:
        return [*super()._channels, self._registers]

    def _hardware(self, system: System) -> list[str]:
        return [
            *("-dtb", "pi.dtb", "-drive", "file=root.img,format=raw,if=sd,cache=unsafe"),
            # Linux calls the card eth0 only if its address is not a locally made one.
            *("-device", "usb-net,netdev=net,mac=50:54:00:12:34:56", "-serial", "chardev:agent"),
            *("-chardev", self._registers.chardev),
            *("-object", "qtest,id=qtest,chardev=registers,log=none"),
        ]


class PiRig(KernelRig):
    """A table of two seats, with every spot and lamp on the header. `driver` is `gpiod` or `rpi-gpio`."""

    cannot = frozenset({Need.UNPLUG_SENSORS, Need.UNPLUG_LAMPS})
    _kind_of_machine = Pi

    def __init__(self, driver: str) -> None:
        super().__init__(PI_3)
        self.driver = driver

    @property
    def _pi(self) -> Pi:
        assert isinstance(self.guest, Pi)
        return self.guest

    def lit(self) -> set[Lamp]:
        return {lamp for lamp, pin in lamps_of(self.file.outputs[ALERT_LAMP]) if self._pi.is_high(pin)}

    def _set_up(self, spec: TableSpec) -> None:
        if self.driver == "rpi-gpio":
            self.guest.shell(_LET_THE_TABLE_MAP_MEMORY)
        super()._set_up(spec)

    def _table_file(self, spec: TableSpec) -> dict[str, Any]:
        content = table_file(spec, self.system)
        content["table"]["seats"] = len(_SEATS)
        content["inputs"] = {HEADER: {"driver": self.driver, "next": 4, "seats": _SEATS}}
        content["outputs"] = {ALERT_LAMP: {"driver": self.driver, "alert": 17, "jackpot": {"1": 27, "2": 22}}}
        return content

    def _send_levels(self) -> None:
        for wired, pin in inputs_of(self.file.inputs[HEADER]):
            self._pi.drive(pin, is_high=wired not in self.covered)

    def _plug_device(self, device: Device, plugged_in: bool) -> None:
        if device not in ("sensors", "lamps"):
            super()._plug_device(device, plugged_in)
