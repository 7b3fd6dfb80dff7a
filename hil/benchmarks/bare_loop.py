"""The least that any table could do with a card: read it from a pty, commit one row, and write to a socket."""

import multiprocessing
import os
import socket
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from drivers.sim.readers import SimulatedShoe
from hil.benchmarks.stream import Stream


def _serve(folder: Path, listener: socket.socket) -> None:
    db = sqlite3.connect(folder / "bare.db", isolation_level=None)
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE cards (body BLOB)")
    port = os.open(folder / "bare-shoe", os.O_RDONLY | os.O_NOCTTY)
    (display, _) = listener.accept()
    display.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    while record := os.read(port, 256):
        db.execute("INSERT INTO cards VALUES (?)", (record,))
        display.sendall(b"data: card\n\n")


@contextmanager
def bare_loop(folder: Path) -> Iterator[Callable[[], float]]:
    """Gives a function that puts one card through it, and says how many seconds that took."""
    with closing(SimulatedShoe(folder / "bare-shoe")) as shoe, socket.create_server(("127.0.0.1", 0)) as listener:
        loop = multiprocessing.get_context("spawn").Process(target=_serve, args=(folder, listener), daemon=True)
        loop.start()
        with closing(Stream(f"http://127.0.0.1:{listener.getsockname()[1]}")) as stream:

            def time_a_card() -> float:
                began = time.perf_counter()
                shoe.draw(["As"])
                stream.next_frame()
                return stream.heard_at - began

            try:
                time_a_card()
                yield time_a_card
            finally:
                loop.kill()
                loop.join()
