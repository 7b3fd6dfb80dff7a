"""The file of a jackpot server."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from controller.game.round.setup import Mode
from controller.game.rules import Rules
from controller.house.certificates import Certificate, served_by
from controller.house.currency import Currency
from controller.house.display import DisplaySection
from controller.house.rule_file import HouseMoney, load_rules
from controller.house.sections import BackupSection, DiskSection, Log, PitSettings, SecureWeb
from controller.house.tax import Tax, check_tax
from controller.house.toml_file import read_toml
from controller.house.written_money import settings_in_minor_units
from controller.jackpot.pools import Pools, pools_for
from controller.jackpot.settings import LedgerSettings
from controller.problem import Problem
from controller.protocol.jackpot import SharedRules
from controller.storage.database import Store
from controller.storage.postgres import PROMPT_SECONDS, files_named_in
from controller.storage.site import Site
from controller.storage.sql import Database
from controller.upkeep.watch import UpkeepWatch
from controller.validation import AnyCase, Model, PathText, checked
from drivers.serial_port import SerialSettings


class ServerSection(Model):
    mode: Annotated[Mode, AnyCase] = "live"
    rules: PathText
    data: PathText | None = None
    database: PathText | None = None

    @model_validator(mode="after")
    def _one_store(self) -> Self:
        if bool(self.data) == bool(self.database):
            raise ValueError("give either data, a folder for SQLite, or database, a PostgreSQL address.")
        return self


class ServerFile(Model):
    server: ServerSection
    currency: Currency = Currency()
    display: DisplaySection = DisplaySection()
    pools: Pools = Field(default_factory=dict)
    tax: Tax | None = None
    web: SecureWeb = SecureWeb()
    pit: PitSettings = PitSettings()
    disk: DiskSection = DiskSection()
    backup: BackupSection = BackupSection()
    log: Log = Log()
    sign: SerialSettings | None = None

    @model_validator(mode="after")
    def _tax_is_in_its_currency(self) -> Self:
        check_tax(self.tax, self.currency)
        return self


@dataclass(frozen=True)
class ServerSettings:
    file: ServerFile
    rules: Rules
    terms: SharedRules
    folder: Path
    pools: Pools

    @property
    def site(self) -> Site:
        return Site(self.file.server.database or self.folder / (self.file.server.data or ""))

    @property
    def certificates(self) -> list[Certificate]:
        served = [served_by("web", self.file.web, self.folder), served_by("pit.web", self.file.pit.web, self.folder)]
        named = files_named_in(self.file.server.database) if self.file.server.database else {}
        return [*filter(None, served), *(Certificate(key, path) for key, path in named.items() if key.endswith("cert"))]

    @property
    def backups(self) -> Path:
        return self.folder / (self.file.backup.folder or "/var/backups/uth-jackpot")

    @property
    def upkeep(self) -> UpkeepWatch:
        file = self.file
        is_live = self.file.server.mode == "live"
        return UpkeepWatch(self.site.folder, file.disk, self.backups, file.backup, self.certificates, is_live)

    @property
    def ledger(self) -> LedgerSettings:
        return LedgerSettings.of(self.file, self.terms, self.rules.jackpot, self.pools)

    def database(self, store: Store) -> Database:
        """A store for serving tables, which must not wait long for a database that has stalled."""
        return Site(self.site.location, PROMPT_SECONDS).database(store)


def server_settings_from(content: object, path: Path | None = None) -> ServerSettings:
    file = checked(ServerFile, settings_in_minor_units(content, path), path)
    rules = load_rules(file.server.rules, path, HouseMoney(file.currency, file.server.mode == "live"))
    terms = SharedRules.of(file.server.mode, file.currency.code, rules.jackpot)
    return ServerSettings(
        file, rules, terms, (path.parent if path else Path()).absolute(), pools_for(rules.jackpot, file.pools, path)
    )


def load_server_settings(path: Path) -> ServerSettings:
    if "table" in (content := read_toml(path)) and "server" not in content:
        raise Problem(f"{path} is a table's file. This command needs the jackpot server's.")
    return server_settings_from(content, path)
