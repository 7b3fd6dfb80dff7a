"""Sections that a table's file and a jackpot server's have in common."""

from typing import Annotated, Literal

from pydantic import Field

from controller.validation import AnyCase, Label, Model, Whole


class Web(Model):
    host: Label = "127.0.0.1"
    port: Annotated[Whole, Field(ge=0, le=65535)] = 8080
    other_names: tuple[str, ...] = ()


class Log(Model):
    level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = "info"
