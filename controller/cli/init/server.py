"""The questions about a server, and the certificate that their answers give."""

import ipaddress
import re
from contextlib import suppress
from pathlib import Path

from controller.cli.init.flags import Flags
from controller.cli.init.house import House
from controller.cli.questions import Questions
from controller.house.certificates import HOUSE_CA
from controller.house.sections import is_loopback
from controller.ops.service_user import save
from controller.ops.setting_up.authority import new_authority_and_certificate
from controller.ops.setting_up.files import Sections
from controller.problem import Problem

CA_KEY, _CERTIFICATE, _KEY = "house-ca.key", "jackpot.pem", "jackpot.key"
FILES = (HOUSE_CA, CA_KEY, _CERTIFICATE, _KEY)


def server_sections(questions: Questions, flags: Flags, house: House, data: Path) -> Sections:
    question = "The host names or addresses by which tables will reach this server. It will listen for them"
    names = questions.ask("--name", flags.name, question, _names)
    has_tablets = questions.confirm(
        "--tablets", flags.tablets, "Serve the console, the metrics and the feed to other machines?", default=False
    )
    web = {"host": _host_for(names), "port": flags.port, "other_names": names}
    web |= {"certificate": _CERTIFICATE, "private_key": _KEY}
    return {
        "server": {"mode": house.mode, "rules": house.rules_named, "data": str(data)},
        **house.sections,
        "web": web,
        "pit.web": web | {"port": flags.port + 1} if has_tablets else {},
    }


def save_certificates(folder: Path, names: list[str], data: Path) -> None:
    authority, server = new_authority_and_certificate(names)
    save(folder / HOUSE_CA, authority.certificate)
    save(folder / CA_KEY, authority.private_key, 0o600)
    save(folder / _CERTIFICATE, server.certificate)
    save(folder / _KEY, server.private_key, 0o640, for_the_owner_of=data)


def _names(answer: str) -> list[str]:
    return [_name(each) for each in re.split(r"[\s,]+", answer.lower().strip(", "))]


def _name(name: str) -> str:
    with suppress(ValueError):
        return str(ipaddress.ip_address(name))
    if not re.fullmatch(r"(?:[a-z0-9][a-z0-9-]{0,62}\.){0,8}[a-z][a-z0-9-]{0,62}", name):
        raise Problem(
            f"{name!r:.60} is not a host name or an address. Write one such as jackpot-1.example, with no port."
        )
    return name


def _host_for(names: list[str]) -> str:
    if all(map(is_loopback, names)):
        return "127.0.0.1" if names[0] == "localhost" else names[0]
    return "::" if ":" in names[0] else "0.0.0.0"
