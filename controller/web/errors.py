"""Every error leaves as {"error": "the cause"}, with a `code` that a program can act on. A refusal has its `phrase`."""

from fastapi import FastAPI, Request
from pydantic import ValidationError
from pydantic_core import from_json, to_jsonable_python
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse

from controller.game.refusal import NeedsApproval, NotPermitted, Refused
from controller.language import ENGLISH, Language, speaking
from controller.problem import Problem
from controller.protocol.jackpot import UnknownKey
from controller.staff.roster import BadCredentials, MustChooseAPin
from controller.storage.database import StoreFailure
from controller.table.requests import Stale
from controller.validation import ModelT, explain, explain_a_form


class BadRequest(Problem):
    pass


class NotSignedIn(Refused):
    pass


_ANSWERS: dict[type[Problem], tuple[int, str]] = {
    BadRequest: (422, "bad_request"),
    NotSignedIn: (401, "sign_in"),
    MustChooseAPin: (403, "choose_a_pin"),
    BadCredentials: (403, "bad_credentials"),
    NeedsApproval: (403, "needs_approval"),
    NotPermitted: (403, "not_permitted"),
    UnknownKey: (401, "unknown_key"),
    StoreFailure: (503, "unavailable"),
    Stale: (409, "stale"),
    Refused: (409, "refused"),
    Problem: (409, "refused"),
}


async def body_of(request: Request, model: type[ModelT]) -> ModelT:
    body = await request.body()
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        is_json = error.errors()[0]["type"] != "json_invalid"
        raise BadRequest(explain_a_form(error, from_json(body) if is_json else None)) from None


def query_of(request: Request, model: type[ModelT]) -> ModelT:
    """Reads a request's query. A field that was left empty is not asked for."""
    try:
        return model.model_validate({name: value for name, value in request.query_params.items() if value.strip()})
    except ValidationError as error:
        raise BadRequest(" ".join(explain(error))) from None


def answer_errors(app: FastAPI, language: Language) -> None:
    """Gives an app its answers to errors. `language` is the display's. The console is in English."""

    @app.exception_handler(Problem)
    async def problem(request: Request, error: Problem) -> JSONResponse:
        status, code = next(answer for kind, answer in _ANSWERS.items() if isinstance(error, kind))
        why = {"phrase": error.why} if isinstance(error, Refused) else {}
        preview = {"correction": error.preview} if isinstance(error, NeedsApproval) and error.preview else {}
        with speaking(language if request.url.path.startswith("/api/") else ENGLISH):
            return JSONResponse(to_jsonable_python({"error": str(error), "code": code, **why, **preview}), status)

    @app.exception_handler(ClientDisconnect)
    async def dropped(_: Request, __: ClientDisconnect) -> JSONResponse:
        return JSONResponse({"error": "The request ended before its body did.", "code": "bad_request"}, 400)

    @app.exception_handler(HTTPException)
    async def no_such_route(_: Request, error: HTTPException) -> JSONResponse:
        return JSONResponse({"error": error.detail, "code": "bad_request"}, error.status_code, error.headers)
