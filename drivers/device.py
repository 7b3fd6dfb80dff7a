"""The interface of a driver, and the thread that keeps one connected."""

import threading
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from itertools import takewhile
from typing import Protocol

from drivers.reports import Offline, Online, Report

IDLE_SECONDS = 0.1
RETRY_SECONDS = 0.5

Reports = Generator[Report | None, None, None]


class DeviceError(Exception):
    """A device is missing or has failed. The message says what is wrong and what to do about it."""


class Device(Protocol):
    def watch(self) -> Reports:
        """Connect, yield Online, then yield what happens, and None after each IDLE_SECONDS of nothing.

        Raises DeviceError when the device is missing or goes away, having let go of it.
        """
        ...


def keep_connected(device: Device, post: Callable[[Report], None], stop: threading.Event) -> None:
    """Watches a device, and tries it again when it fails. Each change between Online and Offline is posted once."""
    status: Online | Offline | None = None
    while not stop.is_set():
        with closing(_until_it_fails(device)) as reports:
            for report in takewhile(lambda _: not stop.is_set(), reports):
                if report and report != status:
                    post(report)
                status = report if isinstance(report, Online | Offline) else status
        stop.wait(RETRY_SECONDS)


def _until_it_fails(device: Device) -> Reports:
    try:
        yield from device.watch()
    except DeviceError as error:
        yield Offline(str(error))
    except Exception as error:
        # Only the type is passed on: the text of an error from a decoder might hold a card.
        yield Offline(f"The driver failed with {type(error).__name__}. Call a technician.")


@contextmanager
def watching(devices: Mapping[str, Device], post: Callable[[str, Report], None]) -> Iterator[None]:
    """Keeps each device connected, in a thread of its own, until the block ends."""
    stop = threading.Event()
    threads = [
        threading.Thread(target=keep_connected, args=(device, partial(post, name), stop), name=name, daemon=True)
        for name, device in devices.items()
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(2)
