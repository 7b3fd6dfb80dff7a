"""`uth check`"""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from controller.game.rules import Rules
from controller.game.terms import Wager, spoken
from controller.house.currency import Currency
from controller.house.rule_file import load_rules, rule_warnings, shipped
from controller.house.sections import is_loopback
from controller.house.toml_file import read_toml
from controller.jackpot.pools import with_examples
from controller.jackpot.schema import LEDGER
from controller.odds.summary import quick_odds
from controller.ops.raspberry_pi import serial_console_caution, serial_console_clash
from controller.ops.settings_files import settings_in
from controller.problem import Problem
from controller.server.settings import ServerSettings
from controller.table.settings import Settings
from controller.table.wiring import unwired
from drivers.keyboard_reader import KeyboardReader


def check(
    file: Annotated[str, typer.Argument(help="A table, server or rule file, or a shipped rule set's name.")],
) -> None:
    """Check a table or rule file, give its quick odds, and warn of what looks like a misprint."""
    content = {} if shipped(file) else read_toml(Path(file))
    if not (content or shipped(file)):
        raise Problem(f"{file} holds no settings. Check that it is the right file, and that it was saved.")
    settings = settings_in(Path(file)) if content.keys() & {"server", "table", "reader", "inputs"} else None
    if settings and _opens_a_ledger(settings) and (reason := settings.ledger.why_not_open()):
        raise Problem(f"{file}: {reason}")
    rules, currency = (settings.rules, settings.file.currency) if settings else (load_rules(file), Currency())
    pools, given = (settings.pools, settings.file.pools) if settings else (with_examples(rules.jackpot, {}), {})
    summary = f"the {rules.name} rules"
    warnings = rule_warnings(rules)
    if isinstance(settings, Settings):
        if clash := serial_console_clash(settings.file):
            raise Problem(f"{file}: {clash}")
        table = settings.file.table
        summary = f"a {table.mode} table of {table.seats} seats, under the {rules.name} rules"
        warnings += _table_warnings(settings)
    elif settings:
        summary = f"a {settings.terms.mode} jackpot server"
    warnings += [*_machine_warnings(settings), *_certificate_warnings(settings)] if settings else ()
    odds = quick_odds(rules, pools, given, currency)
    later = "".join(f", and {wager.name}" for wager in rules.side.values() if wager.needs_the_showdown)
    print(*_amounts(rules, currency, settings), *odds.figures, f"`uth odds` works out the main game{later}.", sep="\n")
    for warning in [*warnings, *odds.warnings]:
        print(f"Warning: {warning}")
    print(f"{file} is valid: {summary}.")


def _has_a_ledger(settings: Settings | ServerSettings) -> bool:
    return isinstance(settings, ServerSettings) or not settings.file.link


def _opens_a_ledger(settings: Settings | ServerSettings) -> bool:
    return _has_a_ledger(settings) and not settings.site.may_have(LEDGER)


def _amounts(rules: Rules, currency: Currency, settings: Settings | ServerSettings | None) -> Iterator[str]:
    """Every limit, stake and threshold as money, so that one in the wrong unit stands out."""
    money = currency.format
    for wager, (least, most) in rules.ranges.items():
        yield f"{spoken(wager)}: from {money(least)} to {money(most)}."
    if rules.jackpot.offered:
        envy = "".join(f" Envy for {row.hand_in_words}: {money(row.envy)}." for row in rules.jackpot.rows if row.envy)
        yield f"Jackpot: a stake of {money(rules.jackpot.stake)}.{envy}"
    cap = f"capped at {money(rules.cap)}" if rules.cap else "not capped"
    yield f"Wins are rounded to {money(rules.rounding.unit)}, and {cap}."
    if isinstance(settings, Settings):
        least = settings.procedures.verify_awards_from
        second = settings.procedures.second_signature_above
        yield f"A supervisor checks a win of {money(least)} or more, and two check one above {money(second)}."
    if settings and _has_a_ledger(settings) and (tax := settings.ledger.tax):
        yield f"A slip is flagged for tax from {money(tax.amount)}, if that is {tax.multiple} times its stake."


def _machine_warnings(settings: Settings | ServerSettings) -> Iterator[str]:
    file = settings.file
    if file.pit.web and file.pit.web.port == file.web.port != 0:
        yield "pit.web.port: it is the same as web.port. Give each its own."
    if _has_a_ledger(settings) and (doubt := settings.ledger.doubt_of_the_zone):
        yield doubt
    for folder in filter(None, (settings.site.folder, settings.backups)):
        if "~" in folder.parts:
            yield f"{folder}: a ~ is taken as a folder's name, and not as a home folder. Write the full path."


def _certificate_warnings(settings: Settings | ServerSettings) -> Iterator[str]:
    for certificate in settings.certificates:
        if warning := certificate.warning(datetime.now(UTC)) or certificate.strictness_warning():
            yield warning


def _table_warnings(settings: Settings) -> Iterator[str]:
    file = settings.file
    rules = settings.rules
    side_wagers = (*rules.side_names, Wager.JACKPOT) if rules.jackpot.offered else rules.side_names
    if missing := unwired(file.inputs, file.table.seats, *side_wagers):
        yield f"inputs: no pin for {', '.join(map(str, missing))}. The dealer must set those spots by key."
    for section, serial in file.serial_ports.items():
        if serial.port.startswith(("/dev/ttyUSB", "/dev/ttyACM")):
            yield f"{section}.port: that name can change at a replug. Use the one in /dev/serial/by-id."
    if isinstance(file.reader, KeyboardReader) and not file.reader.vendor:
        yield "reader.vendor: no reader has the id 0x0000. Put in the two ids that `uth doctor` lists."
    if caution := serial_console_caution(file):
        yield caution
    if not is_loopback(file.web.host):
        yield "web.host: the display is served beyond this machine without encryption, and PINs travel with it."
    if file.procedures.show_board:
        yield "procedures.show_board: one NEXT too many will show board cards early."
