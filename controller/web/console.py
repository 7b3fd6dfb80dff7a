"""The pit console's routes. They are the same on a lone table and on a jackpot server."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Any

from fastapi import APIRouter, Depends, Request, Response
from starlette.responses import FileResponse

from controller.game.refusal import NotPermitted
from controller.game.terms import Role
from controller.game.wording import Refusal
from controller.jackpot.box_accounts import Entry
from controller.pit import fleet, now, payouts, recall, reports, search, settling
from controller.pit.pit import Host, Pit
from controller.pit.preview import preview
from controller.pit.reports import closing
from controller.pit.reports.spreadsheet import as_csv
from controller.problem import Problem
from controller.staff.lockouts import KeyedAt
from controller.web import console_requests as asks
from controller.web.api import Credentials, NewPin, Session, as_json, bearer
from controller.web.console_access import READERS, ConsoleAccess
from controller.web.errors import body_of, query_of
from controller.web.guard import require_privacy
from controller.web.pages import STATIC


class Console:
    """The routes that watch the tables and settle their rounds."""

    def __init__(self, pit: Pit, access: ConsoleAccess, host: Callable[[], Host]) -> None:
        self._pit = pit
        self._access = access
        self._host = host
        self.router = router = APIRouter(prefix="/pit", dependencies=[Depends(require_privacy)])
        router.get("")(self.page)
        router.post("/api/session")(self.sign_in)
        router.post("/api/pin")(self.choose_pin)
        readers = (self.session, self.now, self.fleet, self.dealers, self.rounds, self.round, self.order, self.slip)
        for reader in (*readers, self.report, self.csv):
            router.get(f"/api/{reader.__name__}")(reader)
        to_tables = (self.acknowledge, self.verify, self.preview, self.amend, self.countersign, self.withdraw)
        to_the_ledger = (self.pay, self.confirm, self.recover, self.write_off, self.print_slip)
        to_a_box = (self.moved, self.stakes, self.reverse)
        for action in (self.sign_out, *to_tables, *to_the_ledger, *to_a_box, self.count, self.sign_off):
            router.post(f"/api/{action.__name__}")(action)

    async def page(self) -> FileResponse:
        return FileResponse(STATIC / "pit/pit.html")

    async def sign_in(self, request: Request) -> Response:
        credentials = await body_of(request, Credentials)
        if (person := await self._access.pins.for_a_sign_in(credentials.id, credentials.pin)).role is Role.DEALER:
            raise NotPermitted(Refusal.NOT_FOR_A_DEALER())
        token = await asyncio.to_thread(self._access.sessions.start, person, datetime.now(UTC))
        return as_json(Session(token=token, person=person))

    async def choose_pin(self, request: Request) -> Response:
        asked = await body_of(request, NewPin)
        roster = self._access.roster
        await self._access.pins.in_line(partial(roster.choose_pin, asked.id, asked.pin, asked.new_pin, KeyedAt.CONSOLE))
        return as_json({})

    async def session(self, request: Request) -> Response:
        return as_json(await self._access.signed_in(request))

    async def sign_out(self, request: Request) -> Response:
        await self._access.signed_in(request)
        await asyncio.to_thread(self._access.sessions.end, bearer(request))
        return as_json({})

    async def now(self, request: Request) -> Response:
        await self._access.signed_in(request)
        return await self._worked_out(now.look, datetime.now(UTC), self._host())

    async def fleet(self, request: Request) -> Response:
        await self._access.signed_in(request)
        return await self._worked_out(fleet.look, datetime.now(UTC), self._host())

    async def dealers(self, request: Request) -> Response:
        await self._access.signed_in(request, *READERS)
        return await self._worked_out(search.dealers)

    async def rounds(self, request: Request) -> Response:
        await self._access.signed_in(request, *READERS)
        return await self._worked_out(search.search, query_of(request, search.Query))

    async def round(self, request: Request) -> Response:
        await self._access.signed_in(request, *READERS)
        return await self._worked_out(recall.recall, query_of(request, asks.Numbered).id)

    async def slip(self, request: Request) -> Response:
        await self._access.signed_in(request, *READERS)
        return await self._worked_out(payouts.slip_of, query_of(request, asks.Numbered).id)

    async def report(self, request: Request) -> Response:
        await self._access.signed_in(request, *READERS)
        asked = query_of(request, asks.Period)
        return await self._worked_out(reports.report, asked.day, asked.shift, asked.until)

    async def csv(self, request: Request) -> Response:
        await self._access.signed_in(request, *READERS)
        return Response(
            await self._access.workers.run(_csv, self._pit, query_of(request, asks.Period)), media_type="text/csv"
        )

    async def order(self, request: Request) -> Response:
        actions = await self._access.actions(request)
        return as_json(await asyncio.to_thread(actions.outcome, query_of(request, asks.OrderId).id))

    async def acknowledge(self, request: Request) -> Response:
        actions = await self._access.actions(request)
        asked = await body_of(request, asks.Acknowledging)
        standing = await self._access.workers.run(now.look, self._pit, datetime.now(UTC), self._host())
        if not (item := next((item for item in standing.items if item.subject == asked.subject), None)):
            raise Problem("That has ended, happened again, or been acknowledged. Look again.")
        return await self._ordered(actions.acknowledge, item, asked.remark)

    async def verify(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.Verifying)
        return await self._ordered(actions.verify, asked.table, asked.verification)

    async def preview(self, request: Request) -> Response:
        actions = await self._access.actions(request)
        asked = await body_of(request, asks.Previewing)
        return as_json(await asyncio.to_thread(preview, self._pit, asked.id, asked.amendment, actions.supervisor))

    async def amend(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.Amending)
        tried = await asyncio.to_thread(preview, self._pit, asked.id, asked.amendment, actions.supervisor)
        return await self._ordered(actions.amend, asked.id, asked.amendment, tried.needs_a_second)

    async def countersign(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.Countersigning)
        return await self._ordered(actions.countersign, asked.id, self._access.roster.may_sign)

    async def withdraw(self, request: Request) -> Response:
        actions = await self._access.actions(request)
        asked = await body_of(request, asks.OrderId)
        return await self._ordered(actions.withdraw, asked.id)

    async def pay(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.Paying)
        return await self._entered(
            payouts.pay_rest, asked.id, actions.supervisor, asked.reason, asked.amount, asked.entry
        )

    async def confirm(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.Confirming)
        return await self._entered(payouts.confirm, asked.id, asked.paid, actions.supervisor, asked.reason, asked.entry)

    async def recover(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.Recovering)
        return await self._entered(
            payouts.recover, asked.id, asked.amount, asked.is_all, actions.supervisor, asked.reason, asked.entry
        )

    async def moved(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.Moving)
        entry = Entry(id=asked.entry, seat=asked.seat, version=asked.version, amount=asked.amount, is_all=asked.is_all)
        return await self._entered(settling.record_move, asked.id, entry, actions.supervisor, asked.reason)

    async def stakes(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.KeyingStakes)
        entry = Entry(id=asked.entry, seat=asked.seat, version=asked.version, stakes=asked.stakes)
        return await self._entered(settling.key_stakes, asked.id, entry, actions.supervisor, asked.reason)

    async def reverse(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.Reversing)
        return await self._entered(
            settling.reverse, asked.id, asked.seat, asked.number, actions.supervisor, asked.reason
        )

    async def write_off(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.WritingOff)
        return await self._entered(payouts.write_off, asked.table, actions.supervisor, asked.reason)

    async def print_slip(self, request: Request) -> Response:
        actions = await self._access.actions(request)
        asked = await body_of(request, asks.Printing)
        if asked.seat:
            return await self._entered(payouts.print_win_slip, asked.id, asked.seat, actions.supervisor)
        return await self._entered(payouts.print_slip, asked.id, actions.supervisor)

    async def count(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.Counting)
        return await self._entered(closing.record_count, asked.day, asked.chips, actions.supervisor, asked.reason)

    async def sign_off(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.SigningOff)
        return await self._entered(closing.sign_off, asked.day, asked.fingerprint, actions.supervisor, asked.reason)

    async def _worked_out(self, job: Callable[..., object], *arguments: object) -> Response:
        return Response(await self._access.workers.json(job, self._pit, *arguments), media_type="application/json")

    async def _ordered(self, action: Callable[..., str | None], *arguments: Any) -> Response:
        order = await asyncio.to_thread(action, *arguments)
        self._access.on_an_order()
        return as_json({"id": order})

    async def _entered(self, entry: Callable[..., object], *arguments: object) -> Response:
        return as_json(await asyncio.to_thread(entry, self._pit, *arguments))


def _csv(pit: Pit, asked: asks.Period) -> bytes:
    return as_csv(reports.report(pit, asked.day, asked.shift, asked.until), asked.sheet, asked.decimal == "comma")
