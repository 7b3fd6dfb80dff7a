"""Does the host's bidding: a line of JSON calls a method of Agent, and a line of JSON answers."""

import base64
import json
import os
import select
import signal
import socket
import sqlite3
import subprocess
import traceback
import tty
from pathlib import Path

from . import data, jumpers
from .gadgets import EncoderGadget, IoWarriorGadget, PacDriveGadget
from .gpio import LINES, Chip

PORT = "/dev/virtio-ports/agent"
_MODULES = "modprobe dummy_hcd num=3 is_high_speed=0; modprobe --all gpio-sim usb_f_hid"


class Agent:
    def __init__(self) -> None:
        self._lock: sqlite3.Connection | None = None

    def let_the_boot_go_on(self) -> None:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.sendto(b"READY=1", os.environ.pop("NOTIFY_SOCKET"))

    def shell(self, script: str) -> tuple[int, str]:
        done = subprocess.run(["sh", "-ec", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        return done.returncode, done.stdout.decode(errors="replace")

    def put(self, path: str, content: str) -> None:
        Path(path).write_bytes(base64.b64decode(content))

    def lock(self, store: str | None) -> None:
        if self._lock:
            self._lock.close()
        self._lock = data.connect(store) if store else None
        if self._lock:
            self._lock.execute("BEGIN IMMEDIATE")

    def fill_disk(self, journal: str) -> None:
        data.fill(journal)

    def make_room(self) -> None:
        data.make_room()

    def copy_of(self, store: str) -> str:
        return base64.b64encode(data.copy_of(store)).decode()

    def signal_daemon(self, name: str, seconds: float) -> bool:
        """Sends the daemon a signal, and says whether it ended within that long."""
        pid = int(subprocess.check_output(["systemctl", "show", "--value", "--property=MainPID", "uth-table"]))
        daemon = os.pidfd_open(pid)
        try:
            signal.pidfd_send_signal(daemon, signal.Signals[name])
            return bool(select.select([daemon], [], [], seconds)[0])
        finally:
            os.close(daemon)


class AgentWithDevices(Agent):
    """An agent that also makes the simulated devices, for a guest that has no pins of its own."""

    def __init__(self) -> None:
        super().__init__()
        subprocess.run(["sh", "-ec", _MODULES], check=True)
        self._header = Chip("pinctrl-bcm2711")
        self._sensors = IoWarriorGadget(port=0)
        self._lamps = PacDriveGadget(port=1)
        self._encoder = EncoderGadget(port=2)

    def set_levels(self, header: list[tuple[int, bool]], grounded_on_usb: list[int]) -> None:
        self._sensors.ground(grounded_on_usb)
        for line, high in header:
            self._header.drive(line, high)

    def press_on_the_encoder(self, bits: list[int]) -> None:
        self._encoder.press(bits)

    def outputs(self) -> tuple[list[int], list[int]]:
        """The header's high lines, and the PacDrive's lit lamps."""
        return [line for line in range(LINES) if self._header.is_high(line)], self._lamps.lit

    def plug(self, device: str, plugged_in: bool) -> None:
        {"sensors": self._sensors, "lamps": self._lamps, "encoder": self._encoder}[device].plug(plugged_in)

    def wire_up_a_bench(self, inputs: list[tuple[int, int]], lamps: list[tuple[int, int]]) -> None:
        jumpers.wire_up(self._header, inputs, lamps)


def main() -> None:
    uart = os.environ.get("RIG_AGENT_UART")
    agent = Agent() if uart else AgentWithDevices()
    port = os.open(uart or PORT, os.O_RDWR | os.O_NOCTTY)
    if uart:
        tty.setraw(port)
    with os.fdopen(port, "rb") as calls, os.fdopen(os.dup(port), "wb") as answers:
        answers.write(b"{}\n")
        answers.flush()
        for line in calls:
            method, arguments = json.loads(line)
            try:
                answer = {"return": getattr(agent, method)(*arguments)}
            except Exception:
                answer = {"error": traceback.format_exc()}
            answers.write(json.dumps(answer).encode() + b"\n")
            answers.flush()


if __name__ == "__main__":
    main()
