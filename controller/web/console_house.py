"""The console's routes for running the house: staff, pools, rules, second signatures and records."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse

from controller.game.rules import Rules
from controller.game.terms import Role
from controller.house.fingerprints import rules_fingerprint
from controller.odds.summary import Summary, counted_odds
from controller.pit import house_rules, pools, second_signatures
from controller.pit.actions import ConsoleActions
from controller.pit.pit import Host, Pit
from controller.problem import Problem
from controller.server.records_request import RecordsRequest, records_as_zip
from controller.staff import feed_keys
from controller.staff.orders import StaffOrders
from controller.web import console_requests as asks
from controller.web.api import as_json
from controller.web.console_access import READERS, ConsoleAccess
from controller.web.errors import body_of, query_of
from controller.web.guard import require_privacy
from controller.web.worker_pool import LongJobs

_NOT_YET = 202


class HouseRoutes:
    """Those routes. `of_the_file` is the rules that the settings file names."""

    def __init__(self, pit: Pit, access: ConsoleAccess, of_the_file: Rules, host: Callable[[], Host]) -> None:
        self._pit = pit
        self._access = access
        self._of_the_file = of_the_file
        self._host = host
        self._jobs = LongJobs()
        self.router = router = APIRouter(prefix="/pit/api", dependencies=[Depends(require_privacy)])
        for reader in (self.staff, self.pools, self.rules, self.records):
            router.get(f"/{reader.__name__}")(reader)
        of_rules = (self.review_rules, self.approve_rules, self.withdraw_rules, self.post_limits)
        for action in (self.change_staff, self.try_pool, self.change_pool, *of_rules, self.sign, self.drop):
            router.post(f"/{action.__name__}")(action)

    async def staff(self, request: Request) -> Response:
        await self._access.signed_in(request, *READERS)
        roster = self._access.roster
        members, keys = await asyncio.to_thread(lambda: (roster.members(), feed_keys.holders(roster)))
        return as_json({"members": members, "feed_keys": keys})

    async def change_staff(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.ChangingStaff)
        return as_json(await asyncio.to_thread(self._staff_orders(actions, asked.reason).give, asked.change))

    async def pools(self, request: Request) -> Response:
        await self._access.signed_in(request, *READERS)
        return as_json(await self._access.workers.run(pools.look, self._pit))

    async def try_pool(self, request: Request) -> Response:
        supervisor = await self._access.signed_in(request, Role.SUPERVISOR)
        order = await body_of(request, pools.PoolOrder)
        trial = await asyncio.to_thread(pools.try_out, self._pit, order, supervisor)
        return as_json(await self._access.workers.run(pools.compare, trial))

    async def change_pool(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.ChangingAPool)
        return _said(await asyncio.to_thread(pools.change, self._pit, asked.change, actions.supervisor, asked.reason))

    async def rules(self, request: Request) -> Response:
        await self._access.signed_in(request, *READERS)
        return as_json(await self._access.workers.run(house_rules.look, self._pit, self._of_the_file, *self._now))

    async def review_rules(self, request: Request) -> Response:
        """Says what approving some rules would change. Ask again until it has `counted`."""
        await self._access.signed_in(request, Role.SUPERVISOR)
        review, counted = await self._review(await body_of(request, house_rules.RulesDraft))
        return as_json({"review": review, "counted": counted})

    async def approve_rules(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.ApprovingRules)
        review, counted = await self._review(asked.rules)
        if review.needs_a_count and not counted:
            raise Problem("These rules may pay more than the standard ones, so wait for the odds of the main game.")
        if (review.warnings or (counted and counted.warnings)) and not asked.despite_warnings:
            raise Problem("Nothing was approved. Check each warning against the felt, and tick that you have.")
        if review.changes_the_jackpot and not asked.change_jackpot:
            raise Problem("Nothing was approved. These rules change the jackpot, so tick that you mean to.")
        approving = (self._pit, review.rules, self._of_the_file, actions.supervisor, asked.reason)
        return _said(await asyncio.to_thread(house_rules.approve, *approving))

    async def withdraw_rules(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.WithdrawingRules)
        return _said(
            await asyncio.to_thread(house_rules.withdraw, self._pit, asked.name, actions.supervisor, asked.reason)
        )

    async def post_limits(self, request: Request) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.PostingLimits)
        posting = (self._pit, actions, asked.table, asked.limits, asked.reason, *self._now)
        said = await asyncio.to_thread(house_rules.post_limits, *posting)
        self._access.on_an_order()
        return _said(said)

    async def sign(self, request: Request) -> Response:
        return await self._answer(request, second_signatures.sign)

    async def drop(self, request: Request) -> Response:
        return await self._answer(request, second_signatures.drop)

    async def records(self, request: Request) -> Response:
        """Gives a regulator's download. Ask again while it answers 202, with the share that is `done`."""
        person = await self._access.signed_in(request, *READERS)
        asked = query_of(request, asks.Days)
        self._pit.calendar.span(asked.day, None, asked.until)
        name = ("records", person.id, asked)
        wanted = RecordsRequest(asked.day, asked.until, self._of_the_file, self._host().checkup)
        if not (made := self._jobs.result(name, records_as_zip, self._pit, wanted)):
            return JSONResponse({"done": self._jobs.done(name)}, _NOT_YET)
        self._jobs.forget(name)
        return Response(made, media_type="application/zip")

    @property
    def _now(self) -> tuple[datetime, Host]:
        return datetime.now(UTC), Host(table=self._host().table)

    def _staff_orders(self, actions: ConsoleActions, reason: str) -> StaffOrders:
        return StaffOrders(replace(self._access.roster, by=actions.supervisor, reason=reason), actions.supervisor)

    async def _review(self, draft: house_rules.RulesDraft) -> tuple[house_rules.Review, Summary | None]:
        reviewing = (self._pit, draft, self._of_the_file, *self._now)
        review = await self._access.workers.run(house_rules.review_draft, *reviewing)
        return review, self._jobs.result(rules_fingerprint(review.rules), counted_odds, review.rules)

    async def _answer(self, request: Request, answer: Callable[[Pit, StaffOrders, str], object]) -> Response:
        actions, asked = await self._access.with_a_pin(request, asks.Answering)
        return as_json(
            await asyncio.to_thread(answer, self._pit, self._staff_orders(actions, asked.reason), asked.proposal)
        )


def _said(done: str | None) -> Response:
    return as_json({"said": f"{done}." if done else "Signed. It waits on Now for a second supervisor."})
