"""What a table or a server needs of its machine, checked one thing at a time."""

import os
import shutil
import ssl
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any, Literal, NamedTuple

import httpx

from controller.game.terms import Role
from controller.house.certificates import expiry_warning, served_by
from controller.house.sections import Web
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.ops import ports
from controller.ops.probe import probing, sign_fault
from controller.ops.raspberry_pi import serial_console_clash
from controller.ops.running_table import view_of
from controller.ops.second_place import SecondPlace
from controller.ops.setting_up.devices import serial_ports
from controller.problem import Problem
from controller.protocol.jackpot import Unreachable
from controller.protocol.pit import BACKUP, CERTIFICATE, SECOND_PLACE, UNREADABLE, PitUpdate, RulesWanted
from controller.server.settings import ServerSettings
from controller.sign import SIGN
from controller.staff.roster import Roster
from controller.staff.schema import STAFF
from controller.storage.disk import InUse, sole_writer
from controller.table.link.opening import refuse_pools_of_its_own
from controller.table.link.remote import RemotePit
from controller.table.settings import Settings
from controller.table.watch import EARLIEST_PLAUSIBLE, clock_warning, earliest_time
from controller.table.wiring import READER
from controller.upkeep.stores import damage_at, stores_at
from drivers import gpiod_lines, usb_device
from drivers.device import DeviceError
from drivers.keyboard_reader import WITHOUT_ITS_RULE, KeyboardReader, keyboards
from drivers.serial_port import SerialSettings

LEAST_FREE_BYTES = 500 * 2**20
TABLE_UNIT, SERVER_UNIT = "uth-table.service", "uth-jackpot.service"

_PACKAGES = {
    "rpi-gpio": ("RPi.GPIO", "rpi-lgpio"),
    "gpiod": ("gpiod",),
    **dict.fromkeys(("iowarrior56", "hid", "pacdrive"), ("pyusb",)),
}
_EXTRAS = {"RPi.GPIO": "rpi-gpio (rpi-lgpio on a Pi 5)", "gpiod": "gpiod", "pyusb": "usb"}


class Finding(NamedTuple):
    verdict: Literal["ok", "warn", "FAIL"]
    subject: str
    text: str


def examine(settings: Settings | ServerSettings) -> Iterator[Finding]:
    checks: dict[str, Callable[[Any], Iterator[Finding]]] = {"Data folder": _data_folder, "Stores": _stores}
    checks |= {"Staff": _staff, "Clock": _clock, "Programs": _programs, BACKUP: _backups}
    checks |= {SECOND_PLACE: _second_place, CERTIFICATE: _certificates}
    if isinstance(settings, Settings):
        checks = {"Libraries": _libraries, **checks, "Link": _link, "Ports": _ports, "Devices": _devices}
    else:
        checks[SIGN] = _servers_sign
    for subject, check in checks.items():
        try:
            yield from check(settings)
        except (Problem, OSError) as problem:
            yield Finding("FAIL", subject, str(problem))


def _servers_sign(settings: ServerSettings) -> Iterator[Finding]:
    """Checks a server's sign. A port that is held, as it is by a running server, is left alone."""
    if not (sign := settings.file.sign):
        yield Finding("ok", "Devices", "This server has no sign.")
        return
    yield from _sandbox(SIGN, sign, SERVER_UNIT)
    if holders := ", ".join(map(str, ports.programs_on(sign.device_file))):
        yield Finding("warn", SIGN, f"{sign.port} is open in {holders}. Only the server should have it.")
    else:
        yield _sign(sign)


def _version(package: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(package)
    return None


def _libraries(settings: Settings) -> Iterator[Finding]:
    drivers: set[str] = {board.driver for board in settings.file.inputs.values()}
    drivers |= {board.driver for board in settings.file.outputs.values()}
    for choices in sorted({("pyserial",), *(_PACKAGES[driver] for driver in drivers if driver in _PACKAGES)}):
        found = [f"{package} {version}" for package in choices if (version := _version(package))]
        if not found:
            yield Finding("FAIL", "Libraries", f"{choices[0]} is missing. Install the extra {_EXTRAS[choices[0]]}.")
        elif len(found) > 1:
            yield Finding("FAIL", "Libraries", f"{' and '.join(found)} clash. Remove both, then install one.")
        elif found[0].startswith("rpi-lgpio") and _version("lgpio") == "0.0.0.2":
            yield Finding("FAIL", "Libraries", "lgpio 0.0.0.2 is an empty release. Install lgpio 0.2 or later.")
        else:
            yield Finding("ok", "Libraries", found[0])


def _data_folder(settings: Settings | ServerSettings) -> Iterator[Finding]:
    if not (data := settings.site.folder):
        return
    nearest = next(folder for folder in (data, *data.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise Problem(f"This user cannot write in {nearest}. Run as the service's user, or change its owner.")
    if exposed := [path for path in data.glob("*.db*") if path.stat().st_mode & 0o077]:
        yield Finding("FAIL", "Permissions", f"Other users can read {exposed[0]}. Run chmod 600 on it.")
    else:
        yield Finding("ok", "Permissions", f"{data} is writable, and its stores are private.")
    free = shutil.disk_usage(nearest).free
    if free < LEAST_FREE_BYTES:
        yield Finding("FAIL", "Disk", f"Only {free // 2**20} MiB are free. Move old backups off this disk.")
    elif _output("stat", "--file-system", "--format=%T", str(nearest)) in ("tmpfs", "ramfs"):
        yield Finding("FAIL", "Disk", f"{nearest} is in memory, and a power cut would erase it. Use a disk.")
    else:
        yield Finding("ok", "Disk", f"{free / 2**30:.1f} GiB free.")


def _stores(settings: Settings | ServerSettings) -> Iterator[Finding]:
    damage = dict(damage_at(site := settings.site))
    for store in dict.fromkeys([*stores_at(site), *damage]):
        if store in damage:
            yield Finding("FAIL", "Stores", str(damage[store]))
        else:
            yield Finding("ok", "Stores", f"{store.filename} is sound.")


def _staff(settings: Settings | ServerSettings) -> Iterator[Finding]:
    if isinstance(settings, Settings) and settings.file.link:
        return
    with closing(settings.site.database(STAFF)) as database:
        roles = [member.person.role for member in Roster(database).members() if member.active]
    for role in (Role.DEALER, Role.SUPERVISOR):
        if role not in roles:
            raise Problem(f"There is no {role}. Add one with `uth staff add`.")
    yield Finding("ok", "Staff", f"{len(roles)} people.")


def _backups(settings: Settings | ServerSettings) -> Iterator[Finding]:
    upkeep = settings.upkeep.look()
    if warning := upkeep.warnings.get(BACKUP):
        yield Finding("warn", BACKUP, warning)
    elif upkeep.backed_up_at:
        yield Finding("ok", BACKUP, f"The last was made on {upkeep.backed_up_at:%Y-%m-%d at %H:%M} UTC.")
    if warning := upkeep.warnings.get(SECOND_PLACE):
        yield Finding("warn", SECOND_PLACE, warning)


def _second_place(settings: Settings | ServerSettings) -> Iterator[Finding]:
    """Asks the place itself, since a machine that has never run has no failed copy to warn of."""
    if address := settings.file.backup.copy_to:
        SecondPlace(address).latest(settings.site.folder or settings.backups)
        yield Finding("ok", SECOND_PLACE, f"{address} can be reached.")


def _programs(settings: Settings | ServerSettings) -> Iterator[Finding]:
    place = settings.file.backup.copy_to
    printer = settings.file.slips.printer if isinstance(settings, Settings) else None
    needed = {
        ("rsync", "rsync"): place,
        ("ssh", "openssh-client"): place and not place.startswith("/"),
        ("pg_dump", "postgresql-client"): not settings.site.folder,
        ("lp", "cups"): printer,
    }
    for program, package in (each for each, is_needed in needed.items() if is_needed):
        if shutil.which(program):
            yield Finding("ok", "Programs", f"{program} is installed.")
        else:
            yield Finding("FAIL", "Programs", f"{program} is not installed: sudo apt-get install {package}")
    if printer and shutil.which("lp") and not _output("lpstat", "-v", printer):
        yield Finding("FAIL", "Printer", f"CUPS has no printer called {printer}. `lpstat -v` lists those that it has.")


def _certificates(settings: Settings | ServerSettings) -> Iterator[Finding]:
    now = datetime.now(UTC)
    for certificate in settings.certificates:
        starts_at, expires_at = certificate.validity()
        if warning := certificate.warning(now) or certificate.strictness_warning():
            yield Finding("warn" if starts_at <= now < expires_at else "FAIL", CERTIFICATE, warning)
        else:
            yield Finding("ok", CERTIFICATE, f"{certificate.setting} is valid until {expires_at:%Y-%m-%d}.")
    for section, web in (("web", settings.file.web), ("pit.web", settings.file.pit.web)):
        own = served_by(section, web, settings.folder)
        if web and own and (served := _served_at(web)) and not own.is_the_one_in(served):
            yield Finding("FAIL", CERTIFICATE, f"Port {web.port} serves another certificate than {own.setting}.")


def _served_at(web: Web) -> str | None:
    """The certificate that a port serves, or None while nothing listens there."""
    with suppress(OSError):
        return ssl.get_server_certificate((web.host, web.port), timeout=5)
    return None


def _clock(settings: Settings | ServerSettings) -> Iterator[Finding]:
    now = datetime.now(UTC)
    earliest = EARLIEST_PLAUSIBLE
    if isinstance(settings, Settings) and JOURNAL.exists_in(settings.data):
        with JOURNAL.reading(settings.data) as db:
            earliest = earliest_time(JournalReader(db).recover(), JournalReader(db).last_event())
    if clock_warning(now, earliest):
        raise Problem(f"It says {now:%Y-%m-%d %H:%M} UTC, before {earliest:%Y-%m-%d %H:%M}. Set it, or turn on NTP.")
    if _output("timedatectl", "show", "--property=NTPSynchronized", "--value") == "yes":
        yield Finding("ok", "Clock", "Set by NTP.")
    else:
        yield Finding(
            "warn", "Clock", f"{now:%Y-%m-%d %H:%M} UTC, not set by NTP. Turn NTP on, or fit a battery clock."
        )


def _link(settings: Settings) -> Iterator[Finding]:
    if not (link := settings.file.link):
        return
    refuse_pools_of_its_own(settings)
    with closing(RemotePit(link, settings.folder)) as pit:
        findings = [_instance(pit, url) for url in link.urls]
        yield from findings
        if any(finding.verdict != "FAIL" for finding in findings):
            yield _admission(pit, settings)


def _instance(pit: RemotePit, url: str) -> Finding:
    try:
        expires_at = pit.probe(url)
    except Unreachable as cause:
        return Finding("FAIL", "Link", f"{url}: {cause}")
    warning = expires_at and expiry_warning(f"The certificate of {url}", expires_at, datetime.now(UTC))
    return Finding("warn", "Link", warning) if warning else Finding("ok", "Link", f"{url} answers.")


def _admission(pit: RemotePit, settings: Settings) -> Finding:
    """Checks that the server accepts this table, with an update that has no journal and no status, and so stores
    nothing.
    """
    table = settings.file.table.id
    wanted = settings.rule_set
    update = PitUpdate(
        table=table,
        terms=settings.terms,
        at=datetime.now(UTC),
        origin=UNREADABLE,
        epoch=UNREADABLE,
        wants=RulesWanted(name=wanted, after=None) if wanted else None,
    )
    if pit.send(update).rules or not wanted:
        return Finding("ok", "Link", f"The server accepts table {table} and its key.")
    return Finding("warn", "Link", f"The server has no approved rules called {wanted}. Check link.rules.")


def _ports(settings: Settings) -> Iterator[Finding]:
    if clash := serial_console_clash(settings.file):
        yield Finding("FAIL", "Ports", clash)
    for section, port in settings.file.serial_ports.items():
        name = {"reader": READER, "sign": SIGN}.get(section) or section.partition(".")[2]
        yield from _sandbox(name, port, TABLE_UNIT)
        yield from _other_programs(name, port, settings.data)
    reader = settings.file.reader
    if isinstance(reader, KeyboardReader) and not all(each.is_kept_from_the_kiosk for each in reader.attached):
        yield Finding(
            "FAIL", READER, f"While the table is down, it would type cards into the display. {WITHOUT_ITS_RULE}"
        )
    if os.geteuid():
        yield Finding("ok", "Ports", "Only this user's programs were looked at. As root, the doctor sees them all.")


def _sandbox(name: str, port: SerialSettings, unit: str) -> Iterator[Finding]:
    if line := ports.missing_allowance(port.device_file, unit):
        remedy = f"Run `sudo systemctl edit {unit}`, and add `{line}` under [Service]."
        yield Finding("FAIL", name, f"The service's sandbox refuses {port.port}. {remedy}")


def _other_programs(name: str, port: SerialSettings, data: Path) -> Iterator[Finding]:
    """Finds any other program on a port. The table itself is known by its lock on the data folder."""
    for program in ports.programs_on(port.device_file):
        if os.path.realpath(data) not in program.open_files:
            yield Finding("FAIL", name, f"{program} has {port.port} open, and can take what it carries. Stop it.")


def _sign(sign: SerialSettings) -> Finding:
    if fault := sign_fault(sign):
        return Finding("FAIL", SIGN, fault)
    return Finding("ok", SIGN, "Its port works. A sign never answers, so look: it should say NOT CURRENT.")


def _devices(settings: Settings) -> Iterator[Finding]:
    with ExitStack() as stack:
        try:
            if settings.data.exists():
                stack.enter_context(sole_writer(settings.data))
        except InUse:
            yield from _as_the_daemon_sees_them(settings)
            return
        for name, fault in stack.enter_context(probing(settings.file)).wait_for_devices().items():
            yield Finding("FAIL", name, fault) if fault else Finding("ok", name, "Answers.")
        if settings.file.sign:
            yield _sign(settings.file.sign)


def _as_the_daemon_sees_them(settings: Settings) -> Iterator[Finding]:
    """Asks the running table about its devices, since opening a port beside it could swallow a card."""
    with httpx.Client(trust_env=False) as http:
        notices = view_of(settings, http)["notices"]
    faults = [Finding("FAIL", "Devices", notice["text"]) for notice in notices if notice["kind"] == "fault"]
    yield from faults or [Finding("ok", "Devices", "The running table has them all.")]


def _output(*command: str) -> str:
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.run(command, capture_output=True, text=True, timeout=5, check=False).stdout.strip()
    return ""


def attached() -> Iterator[str]:
    for port, description in serial_ports():
        yield f"Serial  {port}  {description}"
    with suppress(DeviceError):
        for device in (each for each in usb_device.attached() if each.port_numbers):  # A root hub has none.
            yield f"USB     {device.idVendor:04x}:{device.idProduct:04x} on port {usb_device.port_of(device)}"
    for keyboard in dict.fromkeys((each.vendor, each.product, each.name) for each in keyboards()):
        yield "Keys    {:04x}:{:04x}  {}".format(*keyboard)
    with suppress(DeviceError):
        for label, path in gpiod_lines.chips().items():
            yield f"GPIO    {label} at {path}"
