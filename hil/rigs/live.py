"""What the rigs on a real clock share: they work a daemon through its own routes, as a screen would."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import httpx
from pydantic import TypeAdapter

from controller.game.events import Command
from controller.game.refusal import Refused
from controller.game.terms import Person
from controller.game.view import Felt, View
from controller.game.wording import Phrase
from controller.table.requests import Screen
from hil.rigs.readers import Reader
from hil.rigs.rig import BrokenRig, Need, Rig
from hil.staff import DEALER, demo_pin


class LiveRig(Rig):
    """A rig on a real clock.

    `address` and `reader` are set by `set_up`. `boot_patience` is how long the table may take over a start, and
    `boot_pause` the wait between looks at it.
    """

    address: str
    reader: Reader
    boot_patience: float = 60
    boot_pause = 0.05

    def __init__(self) -> None:
        super().__init__()
        self._tokens: dict[str, str] = {}
        self._screen: Screen | None = None
        self._redrawn = threading.Condition()
        self._gone = threading.Event()
        self._gone.set()

    def connect(self) -> None:
        """Follows a daemon that is starting, once any earlier one has ended. Nothing is done to one that is live."""
        self._wait_until_gone()
        self.refuse_a_live_table(self.boot_patience)
        self._screen = None
        self._gone = threading.Event()
        threading.Thread(target=self._follow, args=[self._gone], daemon=True).start()

    def refuse_a_live_table(self, patience: float) -> None:
        deadline = time.monotonic() + patience
        first = None
        while not first:
            with suppress(httpx.HTTPError):
                first = self.http.get(f"{self.address}/api/screen", timeout=2).raise_for_status().json()
            if not first and time.monotonic() > deadline:
                raise TimeoutError("The table did not start.")
            time.sleep(0 if first else self.boot_pause)
        if not first["view"]["simulated"]:
            raise BrokenRig(f"The table at {self.address} is marked live. A rig drives only a test table.")

    def wait_for_start(self) -> None:
        if self._gone.is_set():
            self.connect()
            self._wait_for(lambda screen: self._has_found_devices(screen.view), self.boot_patience)
        super().wait_for_start()

    def upset(self, how: Need) -> None:
        self._upset(how)
        self._wait_until_gone()

    def _upset(self, how: Need) -> None:
        super().upset(how)

    def _wait_until_gone(self) -> None:
        """Waits until the last screen of a daemon that has ended has been seen."""
        self._gone.wait(self.patience)
        self._gone.set()

    @property
    def screen(self) -> Screen:
        return self._wait_for(lambda _: True, self.patience)

    @property
    def seconds(self) -> float:
        return time.monotonic()

    def pass_time(self, seconds: float) -> None:
        time.sleep(seconds)

    def wait(self, until: Callable[[View], object]) -> None:
        self._wait_for(lambda screen: until(screen.view), self.patience)

    def authorization(self, person: Person, afresh: bool = False) -> dict[str, str]:
        if afresh or person.id not in self._tokens:
            answer = self.http.post("/api/session", json={"id": person.id, "pin": demo_pin(person)})
            self._tokens[person.id] = answer.raise_for_status().json()["token"]
        return {"Authorization": f"Bearer {self._tokens[person.id]}"}

    def command(self, command: Command, by: Person, approved_by: Person | None = None, step: int | None = None) -> None:
        approval = approved_by and {"id": approved_by.id, "pin": demo_pin(approved_by)}
        order = {"command": command.model_dump(mode="json"), "step": step, "approval": approval}
        answer = self.http.post("/api/commands", json=order, headers=self.authorization(by))
        if answer.status_code == httpx.codes.UNAUTHORIZED:
            answer = self.http.post("/api/commands", json=order, headers=self.authorization(by, afresh=True))
        if answer.is_error:
            raise Refused(Phrase.model_validate(answer.json().get("phrase") or answer.json()["error"]))
        self._wait_for(lambda screen: screen.revision >= answer.json()["revision"], self.patience)

    def draw(self, cards: Iterable[str | None]) -> None:
        self.reader.draw(cards)

    def send_from_reader(self, data: bytes) -> None:
        self.reader.send(data)

    def closed_round(self, number: int) -> Felt:
        answer = self.http.get(f"/api/rounds/{number}", headers=self.authorization(self.view.dealer or DEALER))
        return TypeAdapter(Felt).validate_json(answer.content)

    def settled_meters(self) -> dict[str, int]:
        self.wait(lambda _: "\nuth_unsent_messages 0.0" in self.http.get("/metrics").text)
        return Screen.model_validate_json(self.http.get("/api/screen").content).view.meters

    def versions(self) -> dict[str, str]:
        (info,) = (line for line in self.http.get("/metrics").text.splitlines() if line.startswith("uth_info"))
        _, fingerprint, _, version, _ = info.split('"')
        return {"uth-table": version, "software fingerprint": fingerprint}

    def _reach(self, address: str) -> None:
        self._gone.set()
        self.address = address
        self._tokens = {}
        client = httpx.Client(base_url=address, trust_env=False, timeout=max(self.patience, 30))
        self.http = self._held.enter_context(client)

    def _wait_for(self, until: Callable[[Screen], object], patience: float) -> Screen:
        """Waits for a screen that satisfies `until`, which is asked again now and then, since it may look at more than
        the screen.
        """
        deadline = time.monotonic() + patience
        while True:
            is_gone = self._gone.is_set()
            screen = self._screen
            if screen and until(screen):
                return screen
            if is_gone or time.monotonic() > deadline:
                stuck = screen and not is_gone and f"The table stays at: {screen.view.prompt.text}"
                raise TimeoutError(stuck or "The table does not answer.")
            with self._redrawn:
                self._redrawn.wait(0.02 if self._screen is screen else 0)

    def _frames(self) -> Iterator[str | bytes]:
        with self.http.stream("GET", "/api/stream") as stream:
            yield from (line.removeprefix("data: ") for line in stream.iter_lines() if line.startswith("data: "))

    def _follow(self, gone: threading.Event) -> None:
        with suppress(httpx.TransportError, RuntimeError, OSError):
            for frame in self._frames():
                if gone is self._gone:
                    self._show(Screen.model_validate_json(frame))
        gone.set()

    def _show(self, screen: Screen) -> None:
        with self._redrawn:
            self.shown.append(screen)
            self._screen = screen
            self._redrawn.notify_all()
