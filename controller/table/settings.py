"""The table file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from controller.game.round.deal import DealOrder
from controller.game.round.setup import Mode, Procedures, Setup
from controller.game.rules import Rules
from controller.game.terms import Seat
from controller.house import code_file
from controller.house.certificates import Certificate, served_by
from controller.house.currency import DOLLARS, Currency
from controller.house.display import DisplaySection
from controller.house.fingerprints import rules_fingerprint
from controller.house.rule_file import HouseMoney, load_rules
from controller.house.sections import BackupSection, DiskSection, Log, PitSettings, Web
from controller.house.tax import Tax, check_tax
from controller.house.toml_file import read_toml
from controller.house.written_money import settings_in_minor_units
from controller.jackpot.pools import Pools, pools_for
from controller.jackpot.settings import LedgerSettings
from controller.language import Language
from controller.problem import Problem
from controller.protocol.jackpot import SharedRules
from controller.storage.site import Site
from controller.table.link.settings import LinkSettings
from controller.table.wiring import (
    AnyBoard,
    AnyLamps,
    AnyReader,
    boards_by_section,
    check_ports,
    check_wiring,
    spots_on,
)
from controller.upkeep.watch import UpkeepWatch
from controller.validation import AnyCase, Label, Model, PathText, Whole, checked
from drivers.code_reader import Codes
from drivers.keyboard_reader import KeyboardReader
from drivers.serial_port import SerialSettings
from drivers.shuffler import Shuffler

Milliseconds = Annotated[Whole, Field(ge=0, le=10_000)]
THE_SERVERS = {"pools", "tax", "pit"}
_THRESHOLDS_IN_ANTES = {"verify_awards_from": 200, "second_signature_above": 20_000}


class Identity(Model):
    id: Label
    mode: Annotated[Mode, AnyCase] = "live"
    seats: Seat
    rules: PathText
    data: PathText


class Timing(Model):
    dwell_ms: Milliseconds = 250
    hold_off_ms: Milliseconds = 700
    brief_lift_ms: Milliseconds = 2000
    sign_in_hours: Annotated[float, Field(strict=True, ge=0, le=1000)] = 12

    def has_timed_out(self, seconds_signed_in: float) -> bool:
        return 0 < self.sign_in_hours * 3600 < seconds_signed_in


class Slips(Model):
    # With the length as a count in the pattern, its compiled form would take 12 MB.
    printer: Annotated[str, Field(pattern=r"^\w[\w.@-]*$", max_length=127)] | None = None


class TableFile(Model):
    table: Identity
    currency: Currency = Currency()
    display: DisplaySection = DisplaySection()
    deal: DealOrder = DealOrder()
    procedures: Procedures = Procedures()
    timing: Timing = Timing()
    pools: Pools = Field(default_factory=dict)
    tax: Tax | None = None
    link: LinkSettings | None = None
    sign: SerialSettings | None = None
    web: Web = Web()
    pit: PitSettings = PitSettings()
    disk: DiskSection = DiskSection()
    backup: BackupSection = BackupSection()
    slips: Slips = Slips()
    log: Log = Log()
    reader: AnyReader
    inputs: dict[Label, AnyBoard]
    outputs: dict[Label, AnyLamps] = Field(default_factory=dict)

    @classmethod
    def _acceptable_keys(cls, given: dict[str, Any]) -> list[str]:
        clashing = set[str]()
        if "link" in given:
            clashing = THE_SERVERS
        elif given.keys() & THE_SERVERS:
            clashing = {"link"}
        return [key for key in super()._acceptable_keys(given) if key not in clashing]

    @property
    def serial_ports(self) -> dict[str, SerialSettings]:
        """Each device that is on a serial port, by its section."""
        devices = {"reader": self.reader, "sign": self.sign, **boards_by_section(self.inputs, self.outputs)}
        return {section: each for section, each in devices.items() if isinstance(each, SerialSettings)}

    @model_validator(mode="after")
    def _wired_soundly(self) -> Self:
        check_tax(self.tax, self.currency)
        check_wiring(self.inputs, self.outputs, self.table.seats, self.table.mode)
        check_ports(self.serial_ports)
        if isinstance(self.reader, KeyboardReader) and self.reader.port and self.table.mode != "test":
            raise ValueError("reader.port: a keyboard reader is found by its vendor and product. Remove the port.")
        if self.link and (own := self.model_fields_set & THE_SERVERS):
            raise ValueError(f"{min(own)}: on a link this is the server's to set. Remove the section.")
        return self


@dataclass(frozen=True)
class Settings:
    """A table file, with all that it names. A linked table has no `pools` of its own."""

    file: TableFile
    rules: Rules
    folder: Path
    pools: Pools

    @property
    def data(self) -> Path:
        return self.folder / self.file.table.data

    @property
    def site(self) -> Site:
        return Site(self.data)

    @property
    def rule_set(self) -> str | None:
        """The approved set that takes the place of `rules`, once the dealer has confirmed it."""
        return self.file.link.rules if self.file.link else self.rules.name

    @property
    def is_guarded(self) -> bool:
        """Whether each start is an alert. A cabinet may have been opened while its table was off."""
        return self.file.table.mode == "live" or any(board.door is not None for board in self.file.inputs.values())

    @property
    def lone_rules(self) -> str | None:
        """The fingerprint of a lone table's rules. A change of it ends whatever was approved before."""
        return None if self.file.link else rules_fingerprint(self.rules)

    @property
    def certificates(self) -> list[Certificate]:
        link = self.file.link
        trusted = Certificate("link.ca_file", self.folder / link.ca_file) if link and link.ca_file else None
        return list(filter(None, [trusted, served_by("pit.web", self.file.pit.web, self.folder)]))

    @property
    def backups(self) -> Path:
        return self.folder / (self.file.backup.folder or "/var/backups/uth-table")

    @property
    def upkeep(self) -> UpkeepWatch:
        file = self.file
        return UpkeepWatch(
            self.data, file.disk, self.backups, file.backup, self.certificates, file.table.mode == "live"
        )

    @property
    def language(self) -> Language:
        return self.file.display.with_money_of(self.file.currency)

    @property
    def terms(self) -> SharedRules:
        return SharedRules.of(self.file.table.mode, self.file.currency.code, self.rules.jackpot)

    @property
    def ledger(self) -> LedgerSettings:
        return LedgerSettings.of(self.file, self.terms, self.rules.jackpot, self.pools, self.lone_rules)

    @property
    def procedures(self) -> Procedures:
        """The file's procedures.

        The default thresholds are dollars, so in another currency they go by the least Ante.
        """
        procedures = self.file.procedures
        least_ante = self.rules.limits.ante_min
        if self.file.currency.code == DOLLARS:
            return procedures
        unset = _THRESHOLDS_IN_ANTES.keys() - procedures.model_fields_set
        return procedures.model_copy(update={name: _THRESHOLDS_IN_ANTES[name] * least_ante for name in unset})

    @property
    def setup(self) -> Setup:
        file = self.file
        return Setup(
            table=file.table.id,
            mode=file.table.mode,
            seats=file.table.seats,
            currency=file.currency.code,
            decimals=file.currency.digits,
            rules=self.rules,
            deal=file.deal,
            procedures=self.procedures,
            reader_resends=isinstance(file.reader, Shuffler),
        )


def load_table_file(path: Path) -> TableFile:
    """The table file alone, without the files that it names."""
    return checked(TableFile, settings_in_minor_units(_read(path), path), path)


def load_settings(path: Path) -> Settings:
    return settings_from(_read(path), path)


def _read(path: Path) -> dict[str, Any]:
    if "server" in (content := read_toml(path)) and "table" not in content:
        raise Problem(f"{path} is a jackpot server's file, for `uth jackpot serve`. This command needs a table's.")
    return content


def settings_from(content: object, path: Path | None = None) -> Settings:
    """Checks a table file's content. Rules, codes and data are found relative to the table file, if there is one."""
    file = checked(TableFile, settings_in_minor_units(content, path), path)
    folder = path.parent if path else Path()
    if isinstance(file.reader, Codes):
        codes = code_file.read_codes(code_file.find(file.reader.codes, folder))
        file = file.model_copy(update={"reader": file.reader.knowing(codes)})
    rules = load_rules(file.table.rules, path, HouseMoney(file.currency, file.table.mode == "live"))
    for name, board in file.inputs.items():
        if stray := [spot for spot in spots_on(board) if spot.wager not in rules.wagers]:
            key = f"{f'{path}: ' if path else ''}inputs.{name}.seats.{stray[0].seat}.{stray[0].wager}"
            raise Problem(f"{key}: the {rules.name} rules have no such spot. Theirs are {', '.join(rules.wagers)}.")
    return Settings(file, rules, folder.absolute(), {} if file.link else pools_for(rules.jackpot, file.pools, path))
