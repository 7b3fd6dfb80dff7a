"""The routes that a screen uses."""

import asyncio
import re
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import Field, StrictInt
from pydantic_core import to_json
from starlette.responses import StreamingResponse

from controller.game import events
from controller.game.play.shift import is_between_rounds
from controller.game.refusal import Refused
from controller.game.terms import Person
from controller.game.wording import Refusal
from controller.journal.history import recall
from controller.language import speaking
from controller.slips.at_the_table import slips_of
from controller.slips.paper import send_to_printer
from controller.staff.lockouts import KeyedAt
from controller.staff.roster import BadCredentials
from controller.table import requests
from controller.table.daemon import Daemon
from controller.table.pins import choose_pin
from controller.validation import Model
from controller.web.errors import BadRequest, NotSignedIn, body_of
from controller.web.pin_checks import PinChecks
from controller.web.streams import event_stream


class Credentials(Model):
    id: Annotated[str, Field(max_length=64)]
    pin: Annotated[str, Field(max_length=64, repr=False)]


class Session(Model):
    token: str
    person: Person


class NewPin(Credentials):
    new_pin: Annotated[str, Field(max_length=64, repr=False)]


class CommandRequest(Model):
    command: events.Command
    step: StrictInt | None = None
    round: StrictInt | None = None
    approval: Credentials | None = None
    pressed_by: Annotated[str, Field(max_length=64)] | None = None
    """The id of the dealer whom the screen named when this was chosen. Nobody else's sign-in can carry it out."""


class Done(Model):
    revision: int


class Printed(Done):
    slips: list[str]
    is_on_paper: bool


def as_json(content: object) -> Response:
    return Response(to_json(content), media_type="application/json")


def bearer(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ")


class Api:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self._pins = PinChecks(daemon.roster, KeyedAt.MACHINE, KeyedAt.MACHINE)
        self.router = APIRouter(prefix="/api")
        self.router.get("/screen")(self.screen)
        self.router.get("/stream")(self.stream)
        self.router.get("/counters")(self.counters)
        self.router.post("/heartbeat")(self.heartbeat)
        self.router.get("/kiosk")(self.kiosk)
        self.router.post("/session")(self.sign_in)
        self.router.get("/session")(self.whoami)
        self.router.post("/pin")(self.choose_pin)
        self.router.post("/commands")(self.command)
        self.router.get("/rounds/{number}")(self.closed_round)

    async def screen(self) -> Response:
        return as_json(self._daemon.screen)

    async def counters(self) -> Response:
        return as_json(self._daemon.counters)

    async def stream(self) -> StreamingResponse:
        return event_stream(self._daemon.screens)

    async def heartbeat(self, request: Request) -> Response:
        self._daemon.pit_uplink.displays.hear(is_kiosk="kiosk" in request.query_params)
        return as_json({})

    async def kiosk(self) -> Response:
        return as_json(self._daemon.pit_uplink.displays.kiosk_silence)

    async def sign_in(self, request: Request) -> Response:
        credentials = await body_of(request, Credentials)
        person = await self._pins.for_a_sign_in(credentials.id, credentials.pin)
        token = await asyncio.to_thread(self._daemon.roster.start_session, person)
        return as_json(Session(token=token, person=person))

    async def choose_pin(self, request: Request) -> Response:
        asked = await body_of(request, NewPin)
        await self._pins.in_line(partial(choose_pin, self._daemon, asked.id, asked.pin, asked.new_pin))
        return as_json({})

    async def whoami(self, request: Request) -> Response:
        return as_json(await self._signed_in(request))

    async def command(self, request: Request) -> Response:
        by = await self._signed_in(request)
        order = await body_of(request, CommandRequest)
        if order.pressed_by not in (None, by.id):
            raise Refused(Refusal.PRESSED_BY_ANOTHER())
        if isinstance(order.command, events.Next) and order.step is None:
            raise BadRequest("step: missing. NEXT must name the step that it ends, so that a repeat is harmless.")
        approved_by = await self._pins.for_an_approval(given.id, given.pin) if (given := order.approval) else None
        dealing = self._daemon.screen.view.dealer
        await self._daemon.ask(requests.Request(order.command, by, approved_by, order.step, order.round))
        if isinstance(order.command, events.PrintSlips):
            return as_json(await self._print_slips())
        now_dealing = self._daemon.screen.view.dealer
        if dealing and (now_dealing is None or now_dealing.id != dealing.id):
            await asyncio.to_thread(self._daemon.roster.end_sessions, dealing.id)
        return as_json(Done(revision=self._daemon.screen.revision))

    async def closed_round(self, number: str, request: Request) -> Response:
        await self._signed_in(request)
        if not re.fullmatch("[0-9]{1,12}", number):
            raise BadRequest("A round is named by its number, of 12 digits at most.")
        with speaking(self._daemon.settings.language):
            return as_json(await asyncio.to_thread(recall, self._daemon.settings.data, int(number)))

    async def _print_slips(self) -> Printed:
        table = self._daemon.table
        file = self._daemon.settings.file
        revision = self._daemon.screen.revision
        with table.journal.reading() as journal, speaking(self._daemon.settings.language):
            slips = slips_of(table.state, journal, file.currency)
        printer = file.slips.printer
        is_on_paper = bool(printer and slips and await asyncio.to_thread(send_to_printer, printer, slips))
        return Printed(revision=revision, slips=slips, is_on_paper=is_on_paper)

    async def _signed_in(self, request: Request) -> Person:
        daemon = self._daemon
        token = bearer(request)
        try:
            person = await asyncio.to_thread(daemon.roster.holder_of, token)
        except BadCredentials as error:
            raise NotSignedIn(error.why) from None
        is_mid_round = daemon.table.state.dealer == person and not is_between_rounds(daemon.table.state)
        if daemon.settings.file.timing.has_timed_out(daemon.roster.age_of(token)) and not is_mid_round:
            raise NotSignedIn(Refusal.SIGN_IN())
        return person
