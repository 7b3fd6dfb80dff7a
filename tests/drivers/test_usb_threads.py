import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

from drivers.usb_device import attached


def test_two_boards_never_start_libusb_at_once(monkeypatch):
    both_inside, met = threading.Barrier(2), []

    def start_libusb():
        with suppress(threading.BrokenBarrierError):
            met.append(both_inside.wait(timeout=0.3))
        return SimpleNamespace(enumerate_devices=list)

    monkeypatch.setattr("usb.backend.libusb1.get_backend", start_libusb)
    with ThreadPoolExecutor(2) as boards:
        assert [search.result() for search in [boards.submit(attached), boards.submit(attached)]] == [[], []]
    assert not met
