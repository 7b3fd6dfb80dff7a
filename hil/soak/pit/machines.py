"""The pit's computers, and the network between them. Each runs the product's own code."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from typing import TypeVar

from controller.clock import Clock
from controller.game.terms import Person
from controller.house.rule_file import load_rules
from controller.pit.archive import keep_calendar
from controller.pit.pit import Pit
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.protocol.jackpot import Batch, Reply, TurnedAway, Unreachable
from controller.protocol.pit import PitReply, PitUpdate
from controller.server.jackpot_server import JackpotServer
from controller.server.pit_endpoint import PitEndpoint
from controller.server.settings import server_settings_from
from controller.staff.roster import Roster
from controller.staff.schema import STAFF
from controller.table.daemon import Daemon
from controller.table.wiring import READER
from drivers.reports import Packet
from hil.rigs.rig import TableSpec, merged
from hil.rigs.simulated_table import example_pools
from hil.rigs.virtual import VirtualRig
from hil.rigs.virtual_time import VirtualLoop
from hil.staff import demo_staff

AnswerT = TypeVar("AnswerT")

_MISHAPS = ("request lost", "answer lost", "call doubled", "call late")
_A_CALL_GOES_WRONG, _A_LATE_CALL_ARRIVES = 0.06, 0.02
# Long enough for the loop to take an input, and too short for a call.
_AT_ONCE = 1e-5


class ServerMachine:
    def __init__(self, data: Path, rules: str, clock: Clock) -> None:
        self.name = "the server"
        self.data = data
        self._clock = clock
        self.use_rules(rules)
        if not STAFF.exists_in(data):
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
            (data / STAFF.filename).write_bytes(demo_staff())
        self.service: JackpotServer | None = None
        self.archive = self.settings.database(ARCHIVE)
        self.pit = Pit(self.settings.site, self.settings.file.pit, is_lone=False, clock=clock)

    def use_rules(self, rules: str) -> None:
        self.rules = rules
        server = {"mode": "test", "rules": rules, "data": str(self.data)}
        self.settings = server_settings_from({"server": server, "pools": example_pools(load_rules(rules))})

    @property
    def is_on(self) -> bool:
        return bool(self.service)

    def switch_on(self) -> None:
        self.service = JackpotServer(self.settings, self._clock)
        keep_calendar(self.archive, self.settings.file.pit)

    def switch_off(self, cleanly: bool = False) -> None:
        if service := self.service:
            for database in (service.controller.database, service.roster.database, self.archive):
                database.close()
        self.service = None

    def exchange(self, batch: Batch, key: str) -> Reply:
        return self._running().answer(batch, key)

    def send(self, update: PitUpdate, key: str) -> PitReply:
        return PitEndpoint(self.archive, self._clock).send_linked(self._running().controller, update, key)

    def _running(self) -> JackpotServer:
        if not self.service:
            raise Unreachable("The server is off.")
        return self.service


class Network:
    """A network that loses, doubles and delays calls until it `is_calm`.

    `overhear` gets each batch that is answered.
    """

    def __init__(
        self,
        server: ServerMachine,
        random: Random,
        faults: Counter[str],
        overhear: Callable[[Batch, Reply], None],
    ) -> None:
        self.server = server
        self.overhear = overhear
        self._random = random
        self._faults = faults
        self.is_calm = False
        self._late: list[Callable[[], object]] = []

    def carry(self, call: Callable[[], AnswerT]) -> AnswerT:
        is_upset = not self.is_calm and self._random.random() < _A_CALL_GOES_WRONG
        mishap = self._random.choice(_MISHAPS) if is_upset else None
        self._faults.update([mishap] if mishap else [])
        if self._late and not self.is_calm and self._random.random() < _A_LATE_CALL_ARRIVES:
            with suppress(Problem):
                self._late.pop(0)()
        if mishap == "call late":
            self._late.append(call)
        try:
            if mishap in ("answer lost", "call doubled"):
                call()
            if mishap in (None, "call doubled"):
                return call()
        except TurnedAway:
            raise
        except Problem as problem:
            raise Unreachable(str(problem)) from None
        raise Unreachable("The call timed out.")


class NetworkCable:
    """One machine's way to the server, for both of its channels."""

    def __init__(self, network: Network, key: str) -> None:
        self._network = network
        self.key = key
        self.is_cut = False

    def exchange(self, batch: Batch) -> Reply:
        reply = self._carry(lambda: self._network.server.exchange(batch, self.key))
        self._network.overhear(batch, reply)
        return reply

    def send(self, update: PitUpdate) -> PitReply:
        return self._carry(lambda: self._network.server.send(update, self.key))

    def close(self) -> None:
        pass

    def _carry(self, call: Callable[[], AnswerT]) -> AnswerT:
        if self.is_cut:
            raise Unreachable("The cable is cut.")
        return self._network.carry(call)


class _WithoutSignIns(Roster):
    """Stands in for a table's sessions. The soak's dealers give their commands straight to the table, and have none."""

    def may_deal(self, person: Person) -> bool:
        return True


class TableMachine(VirtualRig):
    """The virtual rig, on which the daemon's own tasks decide when to store, to call the ledger and to file."""

    def __init__(self, name: str, loop: VirtualLoop, cable: NetworkCable, spec: TableSpec) -> None:
        super().__init__(lambda _: cable, lambda *_: cable)
        self.name = name
        self.cable = cable
        self._loop = loop
        self.clock = loop.clock
        self._task: asyncio.Task[None] | None = None
        self._spec = spec
        self._lay_out(spec)

    @property
    def rules(self) -> str:
        return str(self._spec.sections["table"]["rules"])

    def use_rules(self, rules: str) -> None:
        """Switches the table off, and gives it the felt for those rules."""
        self.switch_off(cleanly=True)
        self._spec = TableSpec(merged(self._spec.sections, {"table": {"rules": rules}}))
        self._lay_out(self._spec)
        self.covered = frozenset(each for each in self.covered if each[1] in self.settings.rules.wagers)

    @property
    def is_on(self) -> bool:
        return bool(self._task)

    @property
    def has_run(self) -> bool:
        return hasattr(self, "table")

    def switch_on(self) -> None:
        self.restart()

    def switch_off(self, cleanly: bool = False) -> None:
        task = self._task
        self._task = None
        if task:
            if cleanly:
                self._stopping.set()
            else:
                task.cancel()
            with suppress(asyncio.CancelledError):
                self._loop.run_until_complete(task)
        self._stores.close()

    def draw(self, cards: Iterable[str | None]) -> None:
        """Sends cards as one packet from a shuffler, which has no faults here."""
        session, number = self.table.state.last_packet or ("", 0)
        self.report(READER, Packet(session, number + 1, tuple(cards)))

    def pass_time(self, seconds: float) -> None:
        self._loop.run_for(seconds + _AT_ONCE)
        if self._task and self._task.done():
            self._task.result()

    def _start(self) -> None:
        self._stores.enter_context(closing((roster := _WithoutSignIns.at(self.data)).database))
        self._daemon = Daemon(self.settings, self.journal, self.jackpot, self.pit, roster, self.clock)
        self.table = self._daemon.table
        self.pit_uplink = self._daemon.pit_uplink
        self._stopping = asyncio.Event()
        self._task = self._loop.create_task(self._live())

    async def _live(self) -> None:
        async with self._daemon.scheduling():
            await self._stopping.wait()

    def _advance(self) -> None:
        self._daemon.wake()
        self.pass_time(0)
