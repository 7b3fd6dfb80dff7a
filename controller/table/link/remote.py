"""A jackpot controller across the network, with any number of instances to fail over between."""

import math
import re
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import httpx

from controller.house.toml_file import read_text
from controller.problem import Problem
from controller.protocol import EXCHANGE, ROUND_HASHES, SCHEMA, STREAM, UPDATES
from controller.protocol.jackpot import Batch, MeterBoard, Reply, TurnedAway, Unreachable
from controller.protocol.pit import PitReply, PitUpdate, RoundHashes, RoundHashQuery, all_round_hashes
from controller.table.link import causes
from controller.table.link.settings import LinkSettings
from controller.validation import MachineModel, ModelT, known_keys_of

TIMEOUT_SECONDS = 2.5
CALL_IN_SECONDS = 60
MOST_ANSWER_BYTES = 4 * 2**20

_HEADERS = {"Content-Type": "application/json", "Accept-Encoding": "identity"}


class Instances:
    """A server's instances. Each is tried in turn, and the one that last answered comes first."""

    def __init__(self, settings: LinkSettings, folder: Path) -> None:
        self._key_file = folder / settings.key_file
        self._ca_file = settings.ca_file and folder / settings.ca_file
        self.urls = list(settings.urls)
        self._credentials = self._read_credentials()
        self.http = client_with(*self._credentials)

    def close(self) -> None:
        self.http.close()

    def post(self, route: str, body: MachineModel, answer: type[ModelT]) -> ModelT:
        """Makes one call, to the first instance that answers. Raises Unreachable."""
        self._take_up_new_credentials()
        cause = causes.NO_ANSWER
        for url in list(self.urls):
            try:
                return ask(self.http, url + route, body, answer)
            except TurnedAway:
                raise
            except Unreachable as failure:
                cause = str(failure) if cause == causes.NO_ANSWER else cause
            self.urls = [*(other for other in self.urls if other != url), url]
        raise Unreachable(cause)

    def probe(self, url: str) -> datetime | None:
        """Finds when an instance's certificate expires, and tells the instance nothing. Raises Unreachable."""
        try:
            with self.http.stream("GET", url + SCHEMA) as response:
                tls = response.extensions["network_stream"].get_extra_info("ssl_object")
                expiry = tls and datetime.fromtimestamp(ssl.cert_time_to_seconds(tls.getpeercert()["notAfter"]), UTC)
                if not response.is_success:
                    raise Unreachable(causes.of_an_answer(response.status_code, b"".join(_bounded(response))))
                return expiry or None
        except (httpx.HTTPError, OSError) as error:
            raise Unreachable(causes.of_a_failure(error) or causes.NO_ANSWER) from None

    def _read_credentials(self) -> tuple[str, bytes | None]:
        if not re.fullmatch(r"[!-~]+", key := read_text(self._key_file).strip()):
            raise Problem(f"link.key_file ({self._key_file}) holds no key. Save in it what `uth jackpot key` prints.")
        try:
            return key, self._ca_file.read_bytes() if self._ca_file else None
        except OSError as error:
            raise Problem(f"link.ca_file ({self._ca_file}) cannot be read: {error.strerror}. Check the path.") from None

    def _take_up_new_credentials(self) -> None:
        """Reads the key and the CA again, so that new ones need no restart.

        While a file is half written, the old serve.
        """
        with suppress(Problem):
            if (credentials := self._read_credentials()) != self._credentials:
                outdated = self.http
                self.http = client_with(*credentials)
                self._credentials = credentials
                outdated.close()


def ask(http: httpx.Client, url: str, body: MachineModel, answer: type[ModelT]) -> ModelT:
    """Makes one call to one instance. Raises Unreachable, which is TurnedAway if no other would answer differently."""
    try:
        with http.stream("POST", url, content=body.model_dump_json(), headers=_HEADERS) as response:
            status = response.status_code
            content = b"".join(_bounded(response))
    except (httpx.HTTPError, OSError) as error:
        raise Unreachable(causes.of_a_failure(error) or causes.NO_ANSWER) from None
    with suppress(ValueError):
        if httpx.codes.is_success(status):
            return known_keys_of(answer, content)
    if refusal := causes.refusal_in(status, content):
        raise TurnedAway(refusal)
    raise Unreachable(causes.of_an_answer(status, content))


def client_with(key: str, authorities: bytes | None) -> httpx.Client:
    try:
        pem = None if authorities is None else authorities.decode("ascii", "ignore") or "empty"
        return httpx.Client(
            headers={"Authorization": f"Bearer {key}", **_HEADERS},
            limits=httpx.Limits(keepalive_expiry=100),
            verify=ssl.create_default_context(cadata=pem),
            timeout=TIMEOUT_SECONDS,
            trust_env=False,
        )
    except (OSError, ValueError) as error:
        raise Problem(f"link.ca_file cannot be used: {error}. Check the file.") from None


def _bounded(response: httpx.Response) -> Iterator[bytes]:
    """An answer's bytes, cut off by size and by time. Whatever is at that address may never stop sending."""
    deadline = time.monotonic() + 2 * TIMEOUT_SECONDS
    for chunk in response.iter_raw():
        if response.num_bytes_downloaded > MOST_ANSWER_BYTES or time.monotonic() > deadline:
            raise httpx.ReadTimeout("The answer does not end.")
        yield chunk


class RemotePit(Instances):
    """The pit channel, on a connection of its own so that no wager waits behind a dossier."""

    def send(self, update: PitUpdate) -> PitReply:
        return self.post(UPDATES, update, PitReply)

    def seals(self, table: str) -> RoundHashes:
        return all_round_hashes(
            lambda after: self.post(ROUND_HASHES, RoundHashQuery(table=table, after=after), RoundHashes)
        )


class RemoteJackpot(Instances):
    """The jackpot channel.

    An idle table does not poll. It follows the board's stream, and calls in when that says so or goes quiet.
    """

    def __init__(self, settings: LinkSettings, folder: Path) -> None:
        super().__init__(settings, folder)
        self._last: tuple[object, Reply, float] | None = None
        self._heard: tuple[MeterBoard | None, float] = (None, -math.inf)
        self._closed = threading.Event()
        threading.Thread(target=self._follow, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        super().close()

    def exchange(self, batch: Batch) -> Reply:
        if not batch.messages and (known := self._without_calling(batch)):
            return known
        self._last = None
        reply = self.post(EXCHANGE, batch, Reply)
        if _leaves_nothing_to_send(batch, reply):
            self._last = _outline(batch), reply, time.monotonic()
        return reply

    def _without_calling(self, batch: Batch) -> Reply | None:
        """The last reply with the newest board, if nothing has happened that a call would show."""
        last = self._last
        (board, heard_at) = self._heard
        now = time.monotonic()
        if not (last and board) or now - heard_at > TIMEOUT_SECONDS:
            return None
        outline, reply, called_at = last
        if board.generation != reply.board.generation or now - called_at > CALL_IN_SECONDS:
            return None
        if outline != _outline(batch) or (reply.staff and reply.staff.digest != batch.staff_digest):
            return None
        latest = max(reply.board, board, key=lambda each: each.version)
        return reply.model_copy(update={"receipts": [], "board": latest, "staff": None})

    def _follow(self) -> None:
        while not self._closed.is_set():
            # RuntimeError is httpx's word for a client that another thread has just closed.
            with (
                suppress(httpx.HTTPError, OSError, ValueError, RuntimeError),
                self.http.stream("GET", self.urls[0] + STREAM) as stream,
            ):
                for line in stream.iter_lines():
                    if line.startswith("data: "):
                        self._heard = known_keys_of(MeterBoard, line[6:]), time.monotonic()
                    elif line == "event: alive":
                        self._heard = self._heard[0], time.monotonic()
            # The server may come back with an older ledger, which only a call can show.
            self._last = None
            self._heard = (None, -math.inf)
            self._closed.wait(0.5)


def _outline(batch: Batch) -> object:
    """What the ledger knows of a table once it has taken that batch. While this stays the same, no call is needed."""
    newest = batch.messages[-1].digest if batch.messages else batch.history.after
    return batch.epoch, newest, batch.history.must_reconcile, batch.history.paying


def _leaves_nothing_to_send(batch: Batch, reply: Reply) -> bool:
    return batch.history.is_complete and not (reply.history.lacks_earlier or reply.history.is_suspended)
