"""How a table reaches its jackpot server."""

from typing import Annotated

from pydantic import AfterValidator, Field

from controller.house.sections import is_loopback
from controller.validation import Label, Model, PathText


def sound_address(text: str) -> str:
    import httpx  # A lone table never needs it.

    try:
        (url := httpx.URL(text)).raw_host.decode().encode("idna")
    except (httpx.InvalidURL, UnicodeError):
        url = httpx.URL()
    if not url.host or url.scheme not in ("http", "https"):
        raise ValueError(f'{text!r:.60} is not an address. Write one such as "https://jackpot.example:8443".')
    if url.scheme == "http" and not is_loopback(url.host):
        raise ValueError("anything beyond this machine needs TLS. Begin the address with https://, not http://.")
    return text.rstrip("/")


class LinkSettings(Model):
    """The `[link]` section of a table file."""

    urls: Annotated[list[Annotated[str, AfterValidator(sound_address)]], Field(min_length=1, max_length=8)]
    key_file: PathText
    ca_file: PathText | None = None
    rules: Label | None = None


class Membership(Model):
    """How a table reaches its link. Its journal keeps a copy."""

    table: str
    link: LinkSettings
    folder: str
