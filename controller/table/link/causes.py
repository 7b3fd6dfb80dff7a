"""Why a call to the jackpot server failed, in words for the display, the console and the doctor."""

import socket
import ssl
from contextlib import suppress
from typing import Annotated

from pydantic import Field

from controller.language import N_
from controller.validation import Model, known_keys_of

NO_ANSWER = N_("The jackpot server does not answer. Check it, and the network.")

# OpenSSL's X509_V_ERR codes.
_NOT_YET_VALID, _EXPIRED, _WRONG_HOST_NAME, _WRONG_ADDRESS = 9, 10, 62, 64
_WRONG_NAME = "The server's certificate is for another name. Check link.urls, or issue it for this name."
_OF_A_CERTIFICATE = {
    _NOT_YET_VALID: "The server's certificate is not yet valid by this table's clock. Check the clock.",
    _EXPIRED: "The server's certificate, or its CA's, has expired by this table's clock. Renew it.",
    _WRONG_HOST_NAME: _WRONG_NAME,
    _WRONG_ADDRESS: _WRONG_NAME,
}
# Every instance has the same ledger, so no other would answer these differently.
_FINAL = {(401, "unknown_key"), (403, "bad_credentials"), (409, "refused")}


class _ServerError(Model):
    error: Annotated[str, Field(min_length=1)]
    code: str = ""


def refusal_in(status: int, content: bytes) -> str | None:
    """The server's own refusal in an answer, if it is one that no other instance would differ on."""
    said = _error_in(content)
    return f"{said.error:.300}" if said and (status, said.code) in _FINAL else None


def of_an_answer(status: int, content: bytes) -> str:
    """The cause of an answer that was not a reply."""
    if said := _error_in(content):
        return f"At the jackpot server: {said.error:.300}"
    return f"Something other than the jackpot server answers, with HTTP {status}. Check link.urls and any proxy."


def of_a_failure(error: BaseException | None) -> str | None:
    """The cause of a call that got no answer, or None where nothing more is known."""
    match error:
        case None | ssl.SSLEOFError() | ssl.SSLWantReadError() | ssl.SSLZeroReturnError() | TimeoutError():
            return None
        case ssl.SSLCertVerificationError():
            unacceptable = f"The server's CA is not accepted ({error.verify_message}). Check link.ca_file."
            return _OF_A_CERTIFICATE.get(error.verify_code, unacceptable)
        case ssl.SSLError():
            return "The server's address does not speak TLS. Check the port in link.urls."
        case socket.gaierror():
            return "The jackpot server's name cannot be looked up. Check link.urls and DNS."
        case _:
            return of_a_failure(error.__cause__ or error.__context__)


def _error_in(content: bytes) -> _ServerError | None:
    with suppress(ValueError):
        return known_keys_of(_ServerError, content)
    return None
