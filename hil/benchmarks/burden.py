"""A bad day for a table: nine more screens, one of them stalled, a report running, and no jackpot controller."""

import multiprocessing
import select
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, timedelta
from multiprocessing.synchronize import Event

import httpx

from hil.benchmarks.stream import Stream
from hil.rigs.sim import SimRig
from hil.staff import SUPERVISOR, demo_pin

_SCREENS_THAT_KEEP_UP = 8


def _watch(address: str, begun: Event) -> None:
    screens = [Stream(address).socket for _ in range(_SCREENS_THAT_KEEP_UP)]
    begun.set()
    while True:
        for screen in select.select(screens, [], [])[0]:
            screen.recv(1 << 16)


def _ask_for_reports(address: str, begun: Event) -> None:
    with httpx.Client(base_url=f"{address}/pit/api/", trust_env=False, timeout=120) as http:
        token = http.post("session", json={"id": SUPERVISOR.id, "pin": demo_pin(SUPERVISOR)}).json()["token"]
        http.headers["Authorization"] = f"Bearer {token}"
        yesterday = date.fromisoformat(http.get("now").json()["day"]) - timedelta(days=1)
        while True:
            http.get("report", params={"day": str(yesterday)}).raise_for_status()
            begun.set()


@contextmanager
def burdened(rig: SimRig) -> Iterator[None]:
    spawning = multiprocessing.get_context("spawn")
    address = rig.address
    jobs = {job: spawning.Event() for job in (_watch, _ask_for_reports)}
    others = [spawning.Process(target=job, args=(address, begun), daemon=True) for job, begun in jobs.items()]
    with closing(Stream(address, receive_buffer=1024)):
        try:
            for process in others:
                process.start()
            if not all(begun.wait(120) for begun in jobs.values()):
                raise TimeoutError("The screens or the report did not start.")
            rig.set_working("jackpot", False)
            rig.wait(lambda view: any(notice.kind == "fault" for notice in view.notices))
            yield
            if not all(process.is_alive() for process in others):
                raise RuntimeError("The screens or the report stopped before the end.")
        finally:
            for process in others:
                process.kill()
            rig.set_working("jackpot", True)
