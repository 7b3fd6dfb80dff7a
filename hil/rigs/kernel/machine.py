"""One QEMU guest from power-on to power-off: its monitor, its agent and its USB serial adapter."""

import base64
import json
import shutil
import socket
import subprocess
import threading
from itertools import count
from pathlib import Path
from typing import Any

from hil.rigs.kernel.host import search_path
from hil.rigs.kernel.systems import System
from hil.rigs.rig import BrokenRig

ADAPTER = "/dev/serial/by-id/usb-QEMU_QEMU_USB_SERIAL_reader-if00-port0"
PATIENCE_SECONDS = 1200

# On a busy host the timer ticks too late for Linux's check of it, which may then end the boot.
_KERNEL_OPTIONS = (
    "quiet panic=-1 mitigations=off net.ifnames=0 tsc=reliable no_timer_check cryptomgr.notests rw "
    "systemd.default_timeout_start_sec=600 systemd.default_device_timeout_sec=600"
)


class Channel:
    """A channel for lines of JSON, over a socket whose other end QEMU inherits."""

    def __init__(self, name: str, console: Path) -> None:
        self._name = name
        self._console = console
        self.near, self.far = socket.socketpair()
        self.near.settimeout(PATIENCE_SECONDS)
        self._lines = self.near.makefile("rb")
        self._one_at_a_time = threading.Lock()

    @property
    def chardev(self) -> str:
        return f"socket,id={self._name},fd={self.far.fileno()}"

    def ask(self, question: object, passing: socket.socket | None = None) -> Any:
        line = json.dumps(question).encode() + b"\n"
        with self._one_at_a_time:
            try:
                if passing:
                    socket.send_fds(self.near, [line], [passing.fileno()])
                else:
                    self.near.sendall(line)
            except OSError as error:
                raise self._lost(error) from None
            while "event" in (answer := self.hear()):
                pass
        if "error" in answer:
            raise BrokenRig(f"The guest's {self._name} refused {question!s:.100}: {answer['error']}")
        return answer["return"]

    def say(self, line: str) -> str:
        """Sends a line and gives the answer, on a channel that speaks in words and not in JSON."""
        with self._one_at_a_time:
            self.near.sendall(f"{line}\n".encode())
            return self._lines.readline().decode()

    def hear(self) -> Any:
        try:
            return json.loads(self._lines.readline())
        except (OSError, ValueError) as error:
            raise self._lost(error) from None

    def wait_for_a_greeting(self) -> None:
        """Waits for the first line. A UART may send a stray byte before it, as its driver starts."""
        try:
            while not (line := self._lines.readline()).endswith(b"{}\n"):
                if not line:
                    raise OSError("it has ended")
        except OSError as error:
            raise self._lost(error) from None

    def close(self) -> None:
        self._lines.close()
        self.near.close()

    def _lost(self, error: Exception) -> BrokenRig:
        last_words = "\n".join(self._console.read_text(errors="replace").splitlines()[-25:])
        return BrokenRig(f"The guest's {self._name} does not answer ({error}). Its console ends:\n{last_words}")


class Machine:
    """A running guest.

    `folder` is as `lay_out_machine` leaves it. The table answers at `port`, on the host's loopback.
    """

    _kernel_options = "modules_load=virtio_net"

    def __init__(self, system: System, folder: Path, port: int) -> None:
        console = folder / "console.log"
        self._monitor = Channel("monitor", console)
        self._agent = Channel("agent", console)
        self._adapter: socket.socket | None = None
        self._cables = (f"cable{number}" for number in count())
        kernel_options = f"console={system.console} {_KERNEL_OPTIONS} {self._kernel_options}"
        options = [
            # With a thread for each processor, QEMU 7.2 can go on running code that the other processor has rewritten.
            # Linux rewrites its own code as it boots, and then hangs now and then with nothing on its console.
            *("-accel", "tcg,thread=single"),
            *("-machine", system.machine, "-cpu", system.cpu, "-m", "1024"),
            *("-nodefaults", "-no-reboot", "-display", "none", "-serial", "stdio"),
            *("-kernel", "vmlinuz", "-initrd", "initrd", "-append", kernel_options),
            *("-netdev", f"user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:{port}-:80"),
            *("-chardev", self._monitor.chardev, "-mon", "monitor,mode=control", "-chardev", self._agent.chardev),
            *self._hardware(system),
        ]
        with console.open("ab") as log:
            self._qemu = subprocess.Popen(
                [shutil.which(system.qemu, path=search_path()) or system.qemu, *options],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[channel.far.fileno() for channel in self._channels],
            )
        for channel in self._channels:
            channel.far.close()

    @property
    def _channels(self) -> list[Channel]:
        return [self._monitor, self._agent]

    def _hardware(self, system: System) -> list[str]:
        """QEMU's options for the disks, the network card, the USB bus and the agent's port."""
        return [
            *("-device", "virtio-net,netdev=net,romfile=", "-device", "qemu-xhci"),
            # What the guest has written is in the host's cache, which outlives QEMU, so a flush need not wait.
            *("-drive", "file=root.img,format=raw,if=virtio,cache=unsafe"),
            *("-drive", "file=data.img,format=raw,if=virtio,cache=unsafe"),
            *("-device", "virtio-serial", "-device", "virtserialport,chardev=agent,name=agent"),
            *(("-device", "virtio-gpu-pci,romfile=,xres=1024,yres=600") if system.has_a_kiosk else ()),
        ]

    def wait_for_agent(self) -> None:
        self._monitor.hear()
        self._order("qmp_capabilities")
        self._agent.wait_for_a_greeting()

    def call(self, method: str, *arguments: object) -> Any:
        """Calls a method of the guest's Agent."""
        return self._agent.ask((method, arguments))

    def shell(self, script: str) -> str:
        status, said = self.call("shell", script)
        if status:
            raise BrokenRig(f"`{script}` failed in the guest:\n{said}")
        return str(said)

    def put(self, path: str, content: bytes) -> None:
        self.call("put", path, base64.b64encode(content).decode())

    def plug_in_adapter(self) -> int:
        """Plugs the USB serial adapter in, and returns the far end of its line."""
        (self._adapter, far) = socket.socketpair()
        cable = next(self._cables)
        with far:
            self._monitor.ask({"execute": "getfd", "arguments": {"fdname": cable}}, passing=far)
        line = {"addr": {"type": "fd", "data": {"str": cable}}, "server": False}
        self._order("chardev-add", id=cable, backend={"type": "socket", "data": line})
        self._order("device_add", driver="usb-serial", id="adapter", chardev=cable, serial="reader")
        return self._adapter.fileno()

    def unplug_adapter(self) -> None:
        if self._adapter:
            self._order("device_del", id="adapter")
            self._adapter.close()
            self._adapter = None

    def plug_in_keyboard(self, is_plugged_in: bool) -> None:
        if is_plugged_in:
            self._order("device_add", driver="usb-kbd", id="keyboard")
        else:
            self._order("device_del", id="keyboard")

    def press(self, *keys: str) -> None:
        """Presses keys one after another, by QEMU's names for them."""
        for key in keys:
            self._order("send-key", **{"keys": [{"type": "qcode", "data": key}], "hold-time": 5})

    def cut_power(self) -> None:
        self._qemu.kill()
        self._qemu.wait()
        for channel in self._channels:
            channel.close()
        if self._adapter:
            self._adapter.close()

    def _order(self, command: str, **arguments: object) -> None:
        self._monitor.ask({"execute": command, "arguments": arguments})
