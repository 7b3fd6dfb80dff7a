"""The interface of a driver, and the thread that keeps one connected."""

import threading
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Protocol

from drivers.reports import Offline, Online, Report

IDLE_SECONDS = 0.1
RETRY_SECONDS = 0.5

Reports = Generator[Report | None, None, None]


class DeviceError(Exception):
    """The message says what is wrong and what to do about it."""


class Device(Protocol):
    def watch(self) -> Reports:
        """Connect, yield Online, then yield what happens, and None after each IDLE_SECONDS of nothing.

        Raises DeviceError when the device is missing or goes away, having let go of it.
        """
        ...


def keep_connected(device: Device, post: Callable[[Report], None], stop: threading.Event) -> None:
    told: Offline | None = None
    while not stop.is_set():
        try:
            with closing(device.watch()) as reports:
                for report in reports:
                    if stop.is_set():
                        return
                    told = None if isinstance(report, Online) else told
                    if report:
                        post(report)
        except Exception as error:
            offline = _explain(error)
            if offline != told:
                post(told := offline)
        stop.wait(RETRY_SECONDS)


def _explain(error: Exception) -> Offline:
    if isinstance(error, DeviceError):
        return Offline(str(error))
    # Only the type is passed on: the text of an error from a decoder might hold a card.
    return Offline(f"The driver failed with {type(error).__name__}. Call a technician.")
