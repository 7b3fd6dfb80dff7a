"""Runs `uth` in a process of its own, forked from one that has already loaded the program."""

import multiprocessing
import os
import signal
import sys
import threading
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

from controller.cli.main import main
from hil.rigs.process import start_uth

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "tests.preloaded"])
# Starting one process collects the exit status of any other, and each status can be read only once.
_STATUSES = threading.Lock()


def _surroundings(environment):
    """What a forked process cannot change: which copy of the program it runs, and the network that it is on."""
    return environment.get("PYTHONPATH"), Path("/proc/thread-self/ns/net").readlink()


_SURROUNDINGS = _surroundings(os.environ)


class ForkedUth:
    """As much of `subprocess.Popen` as the rigs use. `streams` has the files for its descriptors 0, 1 and 2."""

    def __init__(self, arguments, environment, streams):
        with ExitStack() as stack, _STATUSES:
            # A Connection is how multiprocessing hands a descriptor to its child.
            descriptors = [stack.enter_context(Connection(os.dup(stream.fileno()))) for stream in streams]
            self._child = _FORKS.Process(target=_run, args=(arguments, dict(environment), descriptors))
            self._child.start()
        self.pid = self._child.pid

    def poll(self):
        with _STATUSES:
            return self._child.exitcode

    def wait(self, timeout=None):
        wait([self._child.sentinel], timeout)
        return self.poll()

    def send_signal(self, how):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, how)


def run_forked(arguments, stdin=b""):
    with TemporaryDirectory() as folder, ExitStack() as stack:
        given, out, err = (Path(folder) / name for name in ("in", "out", "err"))
        given.write_bytes(stdin)
        streams = [stack.enter_context(file) for file in (given.open("rb"), out.open("wb"), err.open("wb"))]
        child = ForkedUth(arguments, os.environ, streams)
        status = child.wait(300)
        child.send_signal(signal.SIGKILL)
        return CompletedProcess(arguments, status, out.read_bytes().decode(), err.read_bytes().decode())


def start_forked(arguments, environment, launcher):
    """Stands in for `start_uth`. A launcher, or other surroundings, still need a cold start."""
    if launcher or _surroundings(environment) != _SURROUNDINGS:
        return start_uth(arguments, environment, launcher)
    reading, writing = os.pipe()
    with Path(os.devnull).open("r+b") as nothing, os.fdopen(writing, "wb") as log:
        child = ForkedUth(arguments, environment, [nothing, nothing, log])
    child.stderr = os.fdopen(reading)
    return child


def _run(arguments, environment, descriptors):
    os.environ.clear()
    os.environ.update(environment)
    for number, descriptor in enumerate(descriptors):
        with descriptor:
            os.dup2(descriptor.fileno(), number)
    sys.argv, sys.stdin = ["uth", *arguments], os.fdopen(0)
    main()
