"""Real daemons in this process, for a visitor or the robot: one lone table, or a linked pit."""

import asyncio
import shlex
import threading
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from controller.game import events
from controller.game.refusal import Refused
from controller.jackpot.admin import LedgerAdmin
from controller.jackpot.keys import issue_key
from controller.jackpot.ledger_store import open_ledger
from controller.jackpot.rule_sets import approvals_of
from controller.jackpot.schema import LEDGER
from controller.jackpot.signed_orders import Signature
from controller.journal.schema import JOURNAL
from controller.problem import Problem
from controller.server.settings import load_server_settings
from controller.staff.schema import STAFF
from controller.storage.database import Damaged
from hil.crew import Crew, Robot
from hil.felt.files import KEY_FILE, TABLE_FILE, DemoFiles, is_the_demos, write
from hil.rigs.in_process import InProcessRig
from hil.rigs.rig import Sections, TableSpec, merged
from hil.staff import DEALER, SECOND_SUPERVISOR, SUPERVISOR, demo_pin, hire_demo_staff

if TYPE_CHECKING:
    from controller.server.jackpot_server import JackpotServer


@dataclass(frozen=True)
class Plan:
    """What a demo is to run.

    With more than one table, `port` is the jackpot server's. `timing` is for this run only.
    """

    files: DemoFiles
    tables: int
    port: int | None
    seed: int | None
    timing: Mapping[str, int]


@dataclass(frozen=True)
class DemoTable:
    rig: InProcessRig
    crew: Crew
    seed: int | None


@asynccontextmanager
async def _pit(plan: Plan) -> AsyncIterator[tuple[list[DemoTable], str | None]]:
    """The tables, not yet running, and the address of their jackpot server if they have one."""
    files = plan.files
    async with AsyncExitStack() as stack:
        if plan.tables == 1:
            _refuse_a_real_one(files.folder, JOURNAL.filename, files.folder / TABLE_FILE)
            table = _table(stack, plan, 0, files.of_a_lone_table(plan.port))
            with suppress(Damaged):
                hire_demo_staff(table.rig.daemon.roster)
            yield [table], None
            return
        from controller.web.link_api import serving_link

        _refuse_a_real_one(files.server_data, LEDGER.filename, files.server_file)
        files.write_the_servers(plan.port)
        service, (address, *_) = await stack.enter_async_context(serving_link(load_server_settings(files.server_file)))
        _set_the_server_up(service, plan)
        tables = []
        for number in range(1, plan.tables + 1):
            _refuse_a_real_one(files.data_of(number), JOURNAL.filename, files.data_of(number) / TABLE_FILE)
            tables.append(_table(stack, plan, number, files.of_a_linked_table(number, address)))
        yield tables, address


def _set_the_server_up(service: "JackpotServer", plan: Plan) -> None:
    """Does whatever of a server's setting up has never been done, and leaves what a visitor has changed since."""
    with suppress(Damaged):
        hire_demo_staff(service.roster)
    rules = service.settings.rules
    with suppress(Damaged), open_ledger(service.controller.database) as ledger:
        for number in range(1, plan.tables + 1):
            key_file = plan.files.data_of(number) / KEY_FILE
            if not (key_file.exists() and ledger.member(f"Demo {number}")):
                key_file.parent.mkdir(mode=0o700, exist_ok=True)
                key_file.write_text(issue_key(ledger, f"Demo {number}"))
        if not (approvals_of(ledger, rules.name) or ledger.history.suspension):
            signature = Signature(by=SUPERVISOR, reason="The demo's first rules")
            LedgerAdmin(ledger, signature, lambda _: True).approve_rules(rules, rules)


def _refuse_a_real_one(data: Path, marked_store: str, config: Path) -> None:
    # A live store refuses a test table by itself. This covers a live folder that has not been started yet.
    if STAFF.exists_in(data) and not (data / marked_store).exists() and not is_the_demos(config):
        raise Problem(f"{data} holds a real staff list. Give the demo a folder of its own.")
    if config.exists() and not is_the_demos(config):
        raise Problem(f"{config} is not the demo's. Give the demo a folder of its own.")


def _table(stack: AsyncExitStack, plan: Plan, number: int, sections: Sections) -> DemoTable:
    rig = stack.enter_context(closing(InProcessRig()))
    seed = None if plan.seed is None else plan.seed + number
    rig.set_up(TableSpec(merged(sections, {"timing": plan.timing})))
    write(rig.data / TABLE_FILE, {**rig.content, "timing": sections.get("timing", {})})
    return DemoTable(rig, Crew(rig, seed), seed)


async def host_visitors(plan: Plan) -> None:
    from controller.web.server import serving, stop_signal, table_fronts
    from hil.felt.routes import add_felt
    from hil.felt.visitor import Gesture, Visitor

    stop = stop_signal()
    addresses = []
    visitors = []
    async with _pit(plan) as (tables, server), AsyncExitStack() as stack:
        for table in tables:
            daemon = table.rig.daemon
            visitor = Visitor(table.rig, table.crew, table.seed)
            fronts = table_fronts(daemon)
            add_felt(fronts[0].app, visitor, daemon.roster)
            addresses.append((await stack.enter_async_context(serving(daemon, fronts)))[0])
            stack.push_async_callback(asyncio.to_thread, visitor.stop_the_robot)
            visitors.append(visitor)
        await asyncio.gather(*(asyncio.to_thread(_open_if_it_can_be, table) for table in tables))
        for visitor in visitors[1:]:
            visitor.perform(Gesture(do="robot_on"))
        _announce(plan, addresses, server)
        await stop.wait()


def _open_if_it_can_be(table: DemoTable) -> None:
    """Tries to open a table. Whatever prevents it is on its display, and is the visitor's to put right."""
    with suppress(Problem, TimeoutError):
        _open(table)
    table.rig.patience = 2  # A visitor may move a chip that the robot is waiting for.


def _announce(plan: Plan, addresses: list[str], server: str | None) -> None:
    print(f"Virtual felt:    {addresses[0]}/felt")
    print(f"Dealer display:  {addresses[0]}/")
    print(f"Pit console:     {server or addresses[0]}/pit")
    print(f"Jackpot meter:   {server or addresses[0]}/meter")
    for number, address in enumerate(addresses[1:], start=2):
        print(f"Table {number}, robot:  {address}/felt")
    config = plan.files.server_file if server else plan.files.folder / TABLE_FILE
    print(f"For commands:    --config {shlex.quote(str(config))}")
    print(f"Dealer {DEALER.id}, PIN {demo_pin(DEALER)}.", end=" ")
    print(" ".join(f"Supervisor {each.id}, PIN {demo_pin(each)}." for each in (SUPERVISOR, SECOND_SUPERVISOR)))
    print("Ctrl+C stops the demo.", flush=True)


async def deal_rounds(plan: Plan, rounds: int) -> dict[Path, int]:
    """Has the robot deal so many rounds. Returns each table's data folder, with the first round dealt there."""
    interrupted = threading.Event()

    def deal(table: DemoTable) -> int:
        crew = table.crew
        _open(table)
        _abandon_earlier_round(crew)
        first = crew.view.felt.number
        robot = Robot(crew, table.seed)
        while crew.view.felt.number < first + rounds and not interrupted.is_set():
            robot.move()
        return first

    async with _pit(plan) as (tables, _), AsyncExitStack() as stack:
        for table in tables:
            await stack.enter_async_context(table.rig.daemon.running())
        dealers = stack.enter_context(ThreadPoolExecutor(len(tables)))
        dealing = [asyncio.get_running_loop().run_in_executor(dealers, deal, table) for table in tables]
        try:
            await asyncio.wait(dealing, return_when=asyncio.FIRST_EXCEPTION)
        finally:
            interrupted.set()
            await asyncio.wait(dealing)
    try:
        return {table.rig.data: first.result() for table, first in zip(tables, dealing, strict=True)}
    except (Refused, TimeoutError) as hindrance:
        raise Problem(f"The robot cannot go on. {hindrance} Leave out --rounds, and see to it yourself.") from None


def _open(table: DemoTable) -> None:
    table.rig.wait_for_start()
    table.crew.open(table.rig.dealer_on_call)


def _abandon_earlier_round(crew: Crew) -> None:
    if crew.view.felt.version > 1:
        crew.next()
    crew.abandon_round("Left open by an earlier demo")
    if any(way.type == "change_deck" for way in crew.view.prompt.ways_out):
        crew.do(events.ChangeDeck())
