"""`uth init`"""

import inspect
import tomllib
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any

from controller.cli.check import check
from controller.cli.init import server
from controller.cli.init.flags import Flags
from controller.cli.init.house import ask_about_the_house, ask_for_the_staff
from controller.cli.init.table import TableQuestions
from controller.cli.options import SERVER_FILE, TABLE_FILE
from controller.cli.questions import Questions
from controller.game.terms import Person
from controller.jackpot.schema import LEDGER
from controller.journal.schema import JOURNAL
from controller.ops.doctor import attached
from controller.ops.programs import run_program
from controller.ops.service_user import as_owner_of, require_writable, save
from controller.ops.setting_up import files
from controller.problem import Problem
from controller.staff.roster import Roster
from controller.table.settings import settings_from
from drivers.keyboard_reader import KeyboardReader

_EXAMPLES = Path(__file__).parents[2] / "config"
_READERS_RULE = Path("/etc/udev/rules.d/71-uth-reader.rules")


def init(**given: Any) -> None:
    """Write a new table's or server's file, and add its first staff. Whatever has no flag is asked for."""
    flags = Flags(**given)
    config = (flags.config or (SERVER_FILE if flags.server else TABLE_FILE)).absolute()
    data = (flags.data or Path("/var/lib/uth-jackpot" if flags.server else "/var/lib/uth-table")).absolute()
    require_writable(config.parent)
    in_the_way = _in_the_way(config, data, flags)
    print("Attached:", *(list(attached()) or ["nothing"]), sep="\n  ", flush=True)
    questions = Questions(takes_defaults=flags.yes)
    house = ask_about_the_house(questions, flags)
    staff = ask_for_the_staff(questions, flags)
    if flags.server:
        sections = server.server_sections(questions, flags, house, data)
        _set_aside(in_the_way)
        server.save_certificates(config.parent, sections["web"]["other_names"], data)
        save(config, files.server_file(sections), 0o640, for_the_owner_of=data)
    else:
        text = files.table_file(TableQuestions(questions, flags, house, config.parent).sections(data))
        _set_aside(in_the_way)
        save(config, text)
        _keep_the_reader_from_the_kiosk(config, text)
    _hire(staff, data)
    check(str(config))
    if flags.server:
        print(f"Move {config.parent / server.CA_KEY} off this machine, and keep it to renew the certificate with.")


# Typer reads a command's flags from its signature.
init.__signature__ = inspect.signature(Flags)  # type: ignore[attr-defined]
init.__annotations__ = Flags.__annotations__


def _in_the_way(config: Path, data: Path, flags: Flags) -> list[Path]:
    """The files that would be written over, but for the installer's example. Refuses a machine that has run."""
    if any(store.is_or_was_in(data) for store in (JOURNAL, LEDGER)):
        raise Problem(f"{data} has rounds or pools already, so this machine is set up. Edit {config} to change it.")
    examples = [path.read_bytes() for path in _EXAMPLES.rglob("*.toml")]
    written = [config, *(config.parent / name for name in server.FILES if flags.server)]
    found = [path for path in written if path.exists() and path.read_bytes() not in examples]
    if found and not flags.replace:
        raise Problem(f"{found[0]} exists. Add --replace to set it aside and start again.")
    return found


def _set_aside(paths: list[Path]) -> None:
    for path in paths:
        kept = next(name for number in count(1) if not (name := path.with_name(f"{path.name}.old{number}")).exists())
        path.rename(kept)
        print(f"{path} is now {kept.name}.")


def _keep_the_reader_from_the_kiosk(config: Path, text: str) -> None:
    """Installs a keyboard reader's udev rule, as the installer does for the installed table's file."""
    reader = settings_from(tomllib.loads(text), config).file.reader
    if config == TABLE_FILE and isinstance(reader, KeyboardReader):
        save(_READERS_RULE, reader.udev_rule)
        # udev is not running while a card's image is being prepared.
        if Path("/run/udev/control").exists():
            run_program("udevadm", "control", "--reload", package="udev")
            run_program("udevadm", "trigger", "--subsystem-match=input", package="udev")


def _hire(staff: dict[Person, str], data: Path) -> None:
    with as_owner_of(data), closing((roster := Roster.at(data)).database):
        known = {member.person.id: member.person for member in roster.members()}
        for person, pin in staff.items():
            if person.id in known:
                print(f"Staff id {person.id} is {known[person.id].name}'s already, and was left as it is.")
            else:
                roster.add(person, pin)
