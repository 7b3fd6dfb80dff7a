"""The practice page's routes. They keep nothing: a showdown follows from its seed and those before it."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Annotated

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import Field, StrictBool

from controller.game.money import MAX_AWARD
from controller.game.round.deal import DealOrder
from controller.game.round.setup import Procedures, Setup
from controller.game.rules import Rules
from controller.game.rules.printed import figures
from controller.house.currency import Currency
from controller.house.display import DisplaySection
from controller.house.fingerprints import rules_fingerprint
from controller.house.sections import Web
from controller.language import gettext, speaking
from controller.problem import Problem
from controller.validation import Label, Model, Whole, checked
from controller.web.api import as_json
from controller.web.errors import BadRequest, body_of
from controller.web.server import Front, pages_app, serving, stop_signal
from hil.practice import kinds, order
from hil.practice.showdown import Showdown

_STATIC = Path(__file__).parent / "static"
_MOST_BYTES = 64 * 1024
_MOST_SEED = 999_999_999
_Seed = Annotated[Whole, Field(ge=0, le=_MOST_SEED)]


class Progress(Model):
    """The showdowns that have been called so far."""

    seed: _Seed
    is_a_test: StrictBool
    so_far: Annotated[list[order.Attempt], Field(max_length=2000)]


class Called(Progress):
    answers: Annotated[list[Annotated[int, Field(strict=True, ge=0, le=MAX_AWARD)] | Label], Field(max_length=100)]


@dataclass(frozen=True)
class Practice:
    setup: Setup
    kinds: list[str]

    @classmethod
    def under(cls, rules: Rules, currency: Currency) -> "Practice":
        setup = Setup(
            table="Practice",
            mode="test",
            seats=kinds.BOXES,
            currency=currency.code,
            decimals=currency.digits,
            rules=rules,
            deal=DealOrder(),
            procedures=Procedures(),
            reader_resends=False,
        )
        return cls(setup, kinds.kinds_under(rules))

    def next_after(self, progress: Progress) -> tuple[str, Showdown]:
        """The name of the next showdown's kind, and the showdown."""
        seed = progress.seed
        number = len(progress.so_far)
        if progress.is_a_test:
            kind = order.in_a_test(self.kinds, seed, number)
        else:
            kind = order.in_practice(self.kinds, seed, progress.so_far)
        random = Random(f"{seed}/{progress.is_a_test}/{number}")
        return kind, Showdown(self.setup, kinds.deal(self.setup.rules, kinds.KINDS[kind], random))


def practice_app(rules: Rules, currency: Currency, display: DisplaySection, seed: int | None, web: Web) -> FastAPI:
    practice = Practice.under(rules, currency)
    language = display.with_money_of(currency)
    app = pages_app(display, currency, web, _MOST_BYTES)
    app.mount("/practice/static", StaticFiles(directory=_STATIC))

    @app.get("/")
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "practice.html")

    @app.get("/practice/house")
    def house() -> Response:
        with speaking(language):
            names = {name: gettext(kinds.KINDS[name].name) for name in practice.kinds}
            paytables = list(figures(rules, currency.format))
        return as_json(
            {
                "paytables": paytables,
                "rules": f"{rules.name} ({rules_fingerprint(rules):.12})",
                "has_jackpot": rules.jackpot.offered,
                "money": currency.for_pages,
                "kinds": names,
                "test_length": order.TEST_LENGTH,
                "seed": secrets.randbelow(1_000_000) if seed is None else seed % (_MOST_SEED + 1),
            }
        )

    @app.post("/practice/showdown")
    async def showdown(request: Request) -> Response:
        _, dealt = practice.next_after(await body_of(request, Progress))
        with speaking(language):
            return as_json({"felt": dealt.felt("stakes"), "calls": dealt.calls})

    @app.post("/practice/marks")
    async def marks(request: Request) -> Response:
        kind, dealt = practice.next_after(called := await body_of(request, Called))
        with speaking(language):
            if len(called.answers) != len(dealt.calls):
                raise BadRequest(f"That showdown has {len(dealt.calls)} calls.")
            return as_json({"kind": kind, "felt": dealt.felt("results"), "marks": dealt.mark(called.answers)})

    return app


class _NoProgram:
    """Stands in for a daemon, since nothing runs behind these pages."""

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        yield

    def stop(self) -> None:
        pass


def serve_practice(
    rules: Rules, currency: Currency, display: DisplaySection, seed: int | None, host: str, port: int
) -> None:
    if host in ("0.0.0.0", "::"):
        raise Problem("--host: give the address by which the phone reaches this machine, such as 192.168.1.20.")
    web = checked(Web, {"host": host, "port": port})

    async def serve() -> None:
        stop = stop_signal()
        async with serving(_NoProgram(), [Front(practice_app(rules, currency, display, seed, web), web)]) as addresses:
            print(f"Practice:  {addresses[0]}/", "Ctrl+C stops it.", sep="\n", flush=True)
            await stop.wait()

    asyncio.run(serve())
