"""The real daemon with a bench at the far end of its wires."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from controller.game import events
from controller.game.holds import Hold
from controller.game.state import IN_A_ROUND
from controller.journal.schema import JOURNAL
from controller.problem import Problem
from controller.staff.roster import STAFF
from controller.table.daemon import Daemon, open_daemon
from controller.table.settings import Settings
from hil.bench import DEALER, SUPERVISOR, demo_pin, hire_demo_staff
from hil.crew import Crew
from hil.loop_bench import LoopBench
from hil.robot import Robot


@contextmanager
def _demo_table(settings: Settings, wires: Path) -> Iterator[tuple[Daemon, LoopBench]]:
    # A live journal refuses a test table by itself. This covers a live table that has not been started yet.
    if STAFF.exists_in(settings.data) and not JOURNAL.exists_in(settings.data):
        raise Problem(f"{settings.data} holds a real staff list. Give the demo a folder of its own.")
    with open_daemon(settings) as daemon, closing(LoopBench(wires, daemon)) as bench:
        yield daemon, bench


async def host_visitors(settings: Settings, wires: Path, seed: int | None) -> None:
    from controller.web.server import address_of, build_app, listen, serving, stop_signal
    from hil.felt.routes import add_felt
    from hil.felt.visitor import Visitor

    stop = stop_signal()
    with listen(settings.file.web) as listener, _demo_table(settings, wires) as (daemon, bench):
        hire_demo_staff(settings.data)
        crew, app, address = Crew(bench, settings.file.deal, seed), build_app(daemon), address_of(listener)
        visitor = Visitor(crew, seed)
        add_felt(app, visitor, daemon.roster)
        async with serving(daemon, app, listener):
            await asyncio.to_thread(bench.wait_for_devices)
            await asyncio.to_thread(crew.open)
            bench.patience = 2  # A visitor may move a chip that the robot is waiting for.
            print(f"Virtual felt:    {address}/felt")
            print(f"Dealer display:  {address}/")
            print(
                f"Dealer {DEALER.id}, PIN {demo_pin(DEALER)}. Supervisor {SUPERVISOR.id}, PIN {demo_pin(SUPERVISOR)}."
            )
            print("Ctrl+C stops the demo.", flush=True)
            await stop.wait()
            await asyncio.to_thread(visitor.stop_the_robot)


async def deal_rounds(settings: Settings, wires: Path, seed: int | None, rounds: int) -> int:
    """Returns the number of the first round dealt."""
    interrupted = threading.Event()

    def deal(bench: LoopBench) -> int:
        bench.wait_for_devices()
        crew = Crew(bench, settings.file.deal, seed)
        crew.open()
        _abandon_earlier_round(crew)
        first, robot = crew.view.felt.number, Robot(crew, seed)
        while crew.view.felt.number < first + rounds and not interrupted.is_set():
            robot.move()
        return first

    with _demo_table(settings, wires) as (daemon, bench):
        async with daemon.running():
            dealing = asyncio.ensure_future(asyncio.to_thread(deal, bench))
            try:
                return await asyncio.shield(dealing)
            finally:
                interrupted.set()
                await asyncio.wait([dealing])


def _abandon_earlier_round(crew: Crew) -> None:
    if crew.view.felt.version > 1:
        crew.next()
    if crew.view.prompt.hold == Hold.EARLY_CARD:
        crew.do(events.DropCards())
    if crew.view.phase in IN_A_ROUND:
        crew.approve(events.Void(reason="Left open by an earlier demo"))
    if any(way.type == "change_deck" for way in crew.view.prompt.ways_out):
        crew.do(events.ChangeDeck())
