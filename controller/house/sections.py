"""Sections that a table's file and a jackpot server's have in common."""

import ipaddress
import re
from contextlib import suppress
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StrictBool, model_validator

from controller.house.calendar import Calendar
from controller.validation import AnyCase, Label, Model, PathText, Whole


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


class Web(Model):
    host: Label = "127.0.0.1"
    port: Annotated[Whole, Field(ge=0, le=65535)] = 8080
    other_names: tuple[str, ...] = ()


class SecureWeb(Web):
    port: Annotated[Whole, Field(ge=0, le=65535)] = 8443
    certificate: PathText | None = None
    private_key: PathText | None = None

    @property
    def address(self) -> str:
        """As another machine reaches it."""
        name = self.other_names[0] if self.other_names else self.host
        return f"{'https' if self.certificate else 'http'}://{f'[{name}]' if ':' in name else name}:{self.port}"

    @model_validator(mode="after")
    def _encrypted_beyond_loopback(self) -> Self:
        if not (self.certificate or is_loopback(self.host)):
            raise ValueError("anything beyond this machine needs TLS. Give certificate and private_key.")
        return self


class ConsoleWeb(SecureWeb):
    port: Annotated[Whole, Field(ge=0, le=65535)] = 8444


class PitSettings(Calendar):
    two_to_lower: StrictBool = True
    web: ConsoleWeb | None = None


class DiskSection(Model):
    warn_below_mb: Annotated[Whole, Field(ge=0, le=10**9)] = 1000


def _a_place_elsewhere(text: str) -> str:
    if not re.match(r"/|\w[\w.@-]*:(?![:]|//)", text):
        raise ValueError('write a full path, such as "/mnt/backups", or a place for ssh, such as "uth@nas:table-1".')
    return text


class BackupSection(Model):
    """The [backup] section. `copy_to` is a folder on another disk, or `host:folder`."""

    folder: PathText | None = None
    copy_to: Annotated[PathText, AfterValidator(_a_place_elsewhere)] | None = None
    warn_after_hours: Annotated[Whole, Field(ge=0, le=10_000)] = 48


class Log(Model):
    level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = "info"
