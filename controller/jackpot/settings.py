"""The file of a jackpot server."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from controller.game.setup import Mode
from controller.house.currency import Currency
from controller.house.rule_file import load_rules
from controller.house.service_file import Log, Web
from controller.house.toml_file import read_toml
from controller.jackpot.pools import Pools, Tax
from controller.link.messages import Terms
from controller.link.remote import is_loopback
from controller.problem import Problem
from controller.storage.database import Store
from controller.storage.postgres import PostgresDatabase
from controller.storage.sql import Database, SqliteDatabase
from controller.validation import AnyCase, Model, PathText, Whole, checked
from drivers.serial_port import SerialSettings


class Server(Model):
    mode: Annotated[Mode, AnyCase] = "live"
    rules: PathText
    data: PathText | None = None
    database: PathText | None = None

    @model_validator(mode="after")
    def _one_store(self) -> Self:
        if bool(self.data) == bool(self.database):
            raise ValueError("give either data, a folder for SQLite, or database, a PostgreSQL address.")
        return self


class SecureWeb(Web):
    port: Annotated[Whole, Field(ge=0, le=65535)] = 8443
    certificate: PathText | None = None
    private_key: PathText | None = None

    @model_validator(mode="after")
    def _encrypted_beyond_loopback(self) -> Self:
        if not (self.certificate or is_loopback(self.host)):
            raise ValueError("anything beyond this machine needs TLS. Give certificate and private_key.")
        return self


class ServerFile(Model):
    server: Server
    currency: Currency = Currency()
    pools: Pools = Pools()
    tax: Tax = Tax()
    web: SecureWeb = SecureWeb()
    log: Log = Log()
    sign: SerialSettings | None = None


@dataclass(frozen=True)
class ServerSettings:
    file: ServerFile
    terms: Terms
    folder: Path

    def database(self, store: Store) -> Database:
        server = self.file.server
        if server.database:
            return PostgresDatabase(store, server.database)
        return SqliteDatabase(store, self.folder / (server.data or ""))


def server_settings_from(content: object, path: Path | None = None) -> ServerSettings:
    file = checked(ServerFile, content, path)
    rules = load_rules(file.server.rules, path)
    if not rules.jackpot.offered:
        where = f"{path}: server.rules: " if path else ""
        raise Problem(f"{where}The {rules.name} rules have no jackpot to link. Name rules that have one.")
    terms = Terms.of(file.server.mode, file.currency.code, rules.jackpot)
    return ServerSettings(file, terms, (path.parent if path else Path()).absolute())


def load_server_settings(path: Path) -> ServerSettings:
    return server_settings_from(read_toml(path), path)
