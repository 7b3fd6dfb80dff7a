"""Real daemons in this process, for a visitor or the robot: one lone table, or a linked pit."""

import asyncio
import socket
import threading
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import tomli_w

from controller.game import events
from controller.house.rule_file import SHIPPED, load_rules
from controller.jackpot.admin import LedgerAdmin
from controller.jackpot.keys import issue_key
from controller.jackpot.ledger_store import open_ledger
from controller.jackpot.signed_orders import Signature
from controller.journal.schema import JOURNAL
from controller.problem import Problem
from controller.server.settings import load_server_settings
from controller.staff.schema import STAFF
from hil.crew import Crew, Robot
from hil.felt.saved import SavedFelt
from hil.rigs.in_process import InProcessRig
from hil.rigs.rig import TableSpec, merged
from hil.rigs.simulated_table import example_pools
from hil.staff import DEALER, SUPERVISOR, demo_pin, hire_demo_staff


@dataclass(frozen=True)
class Plan:
    """`changes` go into each table's file. With more than one table, `port` is the jackpot server's."""

    scratch: Path
    data: Path
    tables: int
    port: int
    seed: int | None
    changes: Mapping[str, Mapping[str, Any]]

    @property
    def server_file(self) -> Path:
        return self.scratch / "jackpot.toml"


@dataclass(frozen=True)
class DemoTable:
    rig: InProcessRig
    crew: Crew
    seed: int | None

    def keep(self, ports: list[int]) -> None:
        """From now on the felt is saved before the table hears of any change to it."""
        self.rig.before_a_change = lambda: SavedFelt.of(self.crew, ports).write(self.rig.data)
        self.rig.before_a_change()


@asynccontextmanager
async def _pit(plan: Plan) -> AsyncIterator[tuple[list[DemoTable], str | None]]:
    """The tables, not yet running, and the address of their jackpot server if they have one."""
    async with AsyncExitStack() as stack:
        if plan.tables == 1:
            yield [_table(stack, plan, 0, plan.data, {"web": {"port": plan.port or _earlier_port(plan.data, 0)}})], None
            return
        from controller.web.link_api import serving_link

        rules = plan.changes["table"]["rules"]
        server = {"mode": "test", "data": str(plan.data.absolute() / "jackpot")}
        server["rules"] = rules if rules in SHIPPED else str(Path(rules).absolute())
        _refuse_real_staff(plan.data / "jackpot", "jackpot.db")
        pools = example_pools(load_rules(server["rules"]))
        web = {"port": plan.port or _earlier_port(plan.data / "table-1", 1)}
        plan.server_file.write_text(tomli_w.dumps({"server": server, "pools": pools, "web": web}), "utf-8")
        settings = load_server_settings(plan.server_file)
        service, (address,) = await stack.enter_async_context(serving_link(settings))
        hire_demo_staff(service.roster)
        with open_ledger(service.controller.database) as ledger, suppress(Problem):  # An earlier demo may have.
            admin = LedgerAdmin(ledger, Signature(by=SUPERVISOR, reason="The demo's"), lambda _: True)
            admin.approve_rules(settings.rules, settings.rules)
        tables = []
        for number in range(1, plan.tables + 1):
            with open_ledger(service.controller.database) as ledger:
                (key_file := plan.scratch / f"key-{number}").write_text(issue_key(ledger, f"Demo {number}"))
            link = {"urls": [address], "key_file": str(key_file)}
            data = plan.data / f"table-{number}"
            own = {"table": {"id": f"Demo {number}"}, "link": link, "web": {"port": _earlier_port(data, 0)}}
            tables.append(_table(stack, plan, number, data, own))
        yield tables, address


def _earlier_port(data: Path, position: int) -> int:
    """The one that this demo had before, or 0 for any if that is taken."""
    with suppress(IndexError, OSError, OverflowError):
        socket.create_server(("127.0.0.1", port := SavedFelt.read(data).ports[position])).close()
        return port
    return 0


def _refuse_real_staff(data: Path, marked_store: str) -> None:
    # A live store refuses a test table by itself. This covers a live folder that has not been started yet.
    if STAFF.exists_in(data) and not (data / marked_store).exists():
        raise Problem(f"{data} holds a real staff list. Give the demo a folder of its own.")


def _table(stack: AsyncExitStack, plan: Plan, number: int, data: Path, own: Mapping[str, Any]) -> DemoTable:
    _refuse_real_staff(data, JOURNAL.filename)
    rig, seed = stack.enter_context(closing(InProcessRig())), None if plan.seed is None else plan.seed + number
    rig.set_up(TableSpec(merged(merged(plan.changes, own), {"table": {"data": str(data)}})))
    return DemoTable(rig, Crew(rig, seed), seed)


async def host_visitors(plan: Plan) -> None:
    from controller.web.server import serving, stop_signal, table_fronts
    from hil.felt.routes import add_felt
    from hil.felt.visitor import Gesture, Visitor

    stop, addresses = stop_signal(), []
    async with _pit(plan) as (tables, server), AsyncExitStack() as stack:
        for table in tables:
            daemon, visitor = table.rig.daemon, Visitor(table.crew, table.seed)
            fronts = table_fronts(daemon)
            if not server:
                hire_demo_staff(daemon.roster)
            add_felt(fronts[0].app, visitor, daemon.roster)
            SavedFelt.read(table.rig.data).put_back(table.crew)
            addresses += await stack.enter_async_context(serving(daemon, fronts))
            table.keep([urlsplit(address).port or 0 for address in (addresses[-1], server) if address])
            stack.push_async_callback(asyncio.to_thread, visitor.stop_the_robot)
            await asyncio.to_thread(_open, table)
            table.rig.patience = 2  # A visitor may move a chip that the robot is waiting for.
            if table is not tables[0]:
                visitor.perform(Gesture(do="robot_on"))
        while not tables[0].rig.daemon.roster.members():
            await asyncio.sleep(0.1)
        _announce(plan, addresses, server)
        await stop.wait()


def _announce(plan: Plan, addresses: list[str], server: str | None) -> None:
    print(f"Virtual felt:    {addresses[0]}/felt")
    print(f"Dealer display:  {addresses[0]}/")
    print(f"Pit console:     {server or addresses[0]}/pit")
    print(f"Jackpot meter:   {server or addresses[0]}/meter")
    for number, address in enumerate(addresses[1:], start=2):
        print(f"Table {number}, robot:  {address}/felt")
    print(f"For commands:    {f'--config {plan.server_file}' if server else f'--data {plan.data}'}")
    print(f"Dealer {DEALER.id}, PIN {demo_pin(DEALER)}. Supervisor {SUPERVISOR.id}, PIN {demo_pin(SUPERVISOR)}.")
    print("Ctrl+C stops the demo.", flush=True)


async def deal_rounds(plan: Plan, rounds: int) -> dict[Path, int]:
    """Returns each table's data folder, with the number of the first round dealt there."""
    interrupted = threading.Event()

    def deal(table: DemoTable) -> int:
        _open(table)
        _abandon_earlier_round(crew := table.crew)
        first, robot = crew.view.felt.number, Robot(crew, table.seed)
        while crew.view.felt.number < first + rounds and not interrupted.is_set():
            robot.move()
        return first

    async with _pit(plan) as (tables, _), AsyncExitStack() as stack:
        for table in tables:
            await stack.enter_async_context(table.rig.daemon.running())
        dealers = stack.enter_context(ThreadPoolExecutor(len(tables)))
        dealing = [asyncio.get_running_loop().run_in_executor(dealers, deal, table) for table in tables]
        try:
            firsts = await asyncio.shield(asyncio.gather(*dealing))
        finally:
            interrupted.set()
            await asyncio.wait(dealing)
    return {table.rig.data: first for table, first in zip(tables, firsts, strict=True)}


def _open(table: DemoTable) -> None:
    table.rig.wait_for_start()
    table.crew.open()


def _abandon_earlier_round(crew: Crew) -> None:
    if crew.view.felt.version > 1:
        crew.next()
    crew.abandon_round("Left open by an earlier demo")
    if any(way.type == "change_deck" for way in crew.view.prompt.ways_out):
        crew.do(events.ChangeDeck())
