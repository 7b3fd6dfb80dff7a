"""`uth run` or `uth jackpot serve` in a process of its own, for which this stands in as systemd."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import Popen
from typing import Any

UTH = (sys.executable, "-P", "-c", "from controller.cli.main import main; main()")
_WATCHDOG_SECONDS, _LOOK_SECONDS, _MOST_LOOKS = 3, 0.2, 300


def run_uth(arguments: Sequence[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*UTH, *arguments], capture_output=True, text=True)


def start_uth(arguments: Sequence[str], environment: Mapping[str, str], launcher: Sequence[str]) -> Popen[str]:
    """Starts it through `launcher`, if there is one, with its log on a pipe."""
    return Popen([*launcher, *UTH, *arguments], stderr=subprocess.PIPE, text=True, env=environment)


def audit(data: Path) -> str | None:
    """What `uth verify` or `uth jackpot audit` finds wrong."""
    for command in (["verify"], ["jackpot", "audit"]):
        if (done := run_uth([*command, "--data", str(data)])).returncode:
            return done.stdout + done.stderr
    return None


class UthProcess:
    """One such process.

    `port` is held between starts, so that no other program takes it. `lines` is the log since the last start.
    """

    def __init__(self, folder: Path, *arguments: str, launcher: Sequence[str] = ()) -> None:
        self._arguments = arguments
        self._launcher = launcher
        self._notices = folder / "notify"
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reserved.bind(("127.0.0.1", 0))
        self.port: int = self._reserved.getsockname()[1]
        self.lines: list[str] = []
        self._child: Popen[str] | None = None

    @property
    def pid(self) -> int:
        return self._child.pid if self._child else 0

    @property
    def logged(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.lines.copy()]

    def start(self) -> None:
        """Starts it, and returns once it says that it is ready."""
        self._notices.unlink(missing_ok=True)
        self.systemd = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.systemd.bind(str(self._notices))
        self.systemd.settimeout(_LOOK_SECONDS)
        environment = os.environ | {"NOTIFY_SOCKET": str(self._notices)}
        self.lines = []
        self._child = child = start_uth(self._arguments, environment, self._launcher)
        self._logger = threading.Thread(target=self.lines.extend, args=[child.stderr], daemon=True)
        self._logger.start()
        for _ in range(_MOST_LOOKS):
            with suppress(TimeoutError):
                if self.systemd.recv(64) == b"READY=1":
                    return
            if child.poll() is not None:
                break
        self.kill()
        raise TimeoutError(f"It did not start. {''.join(self.lines[-1:])}")

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int | None:
        """Stops it, and gives its exit status once it and its workers have all ended."""
        if not self._child:
            return None
        with self.systemd:
            self._child.send_signal(how)
            status = self._child.wait()
        self._logger.join()  # The workers write to the same log, so it ends with the last of them.
        return status

    def kill(self) -> None:
        """Kills it and its workers, as systemd would. Left alone, they would go on opening files in its data folder."""
        is_running = self._child and self._child.poll() is None
        for pid in [self.pid, *_children_of(self.pid)] if is_running else ():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.stop(signal.SIGKILL)

    def hang(self, patience: float) -> None:
        """Freezes it, and returns when systemd's watchdog would end it."""
        self.systemd.settimeout(patience)
        try:
            while self.systemd.recv(64) != b"WATCHDOG=1":
                pass
        except TimeoutError:
            raise TimeoutError("The table does not feed its watchdog, so systemd would kill it while well.") from None
        os.kill(self.pid, signal.SIGSTOP)
        self.systemd.settimeout(_WATCHDOG_SECONDS)
        with suppress(TimeoutError):
            while True:
                self.systemd.recv(64)

    def close(self) -> None:
        self.kill()
        self._reserved.close()


def _children_of(pid: int) -> list[int]:
    children: list[int] = []
    for thread in Path(f"/proc/{pid}/task").glob("*"):
        with suppress(FileNotFoundError, ProcessLookupError):
            children += map(int, (thread / "children").read_text().split())
    return children
