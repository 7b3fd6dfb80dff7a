"""The questions that a table and a server share: money, rules, the gaming day, backups and staff."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from controller.cli.init.flags import Flags
from controller.cli.ledgers import ask_pin
from controller.cli.options import by_name
from controller.cli.questions import Questions
from controller.game.round.setup import Mode
from controller.game.rules import Rules
from controller.game.terms import Person, Role, spoken
from controller.house.calendar import Calendar
from controller.house.currency import DOLLARS, Currency
from controller.house.display import DisplaySection
from controller.house.rule_file import SHIPPED, HouseMoney, load_rules, shipped
from controller.house.sections import BackupSection
from controller.house.written_money import as_written, minor_units
from controller.jackpot.pools import Pool, with_examples, within_the_stake, without_settings
from controller.ops.setting_up.files import Sections
from controller.problem import Problem
from controller.staff.roster import check_id, check_new_pin
from controller.validation import Model, checked, checked_label

NONE = "none"


@dataclass(frozen=True)
class House:
    """The answers about the house. `rules_named` is how the settings file names the rules."""

    mode: Mode
    rules: Rules
    rules_named: str
    sections: Sections


def ask_about_the_house(questions: Questions, flags: Flags) -> House:
    ask = questions.ask
    mode = _mode(flags)
    code = ask("--currency", flags.currency, "Currency", partial(value_of, Currency, "code"), DOLLARS)
    locale = ask("--locale", flags.locale, "How amounts are printed", partial(value_of, Currency, "locale"), "en_US")
    language = ask(
        "--language", flags.language, "Language of the screens", partial(value_of, DisplaySection, "language"), "en"
    )
    currency = Currency(code=code, locale=locale)
    question = f"The rules on the printed felt: {', '.join(SHIPPED)}, or a file"
    named, rules = ask("--rules", flags.rules, question, partial(_rules, HouseMoney(currency, mode == "live")))
    zone = ask("--time-zone", flags.time_zone, "Time zone", partial(value_of, Calendar, "time_zone"), _usual_zone())
    pools = _ask_for_the_pools(questions, flags, rules, currency) if rules.jackpot.offered else {}
    question = "The second place for backups: a folder on another disk, user@host:folder, or none"
    place = ask("--copy-to", flags.copy_to, question, _second_place)
    sections: Sections = {
        "currency": {"code": code, "locale": locale},
        "display": {"language": language},
        "pools": pools,
        "pit": {"time_zone": zone},
        "backup": {"copy_to": place} if place else {},
    }
    return House(mode, rules, named, sections)


def value_of(model: type[Model], key: str, answer: object) -> Any:
    """An answer, checked as that key of a settings file would be."""
    return checked(model, {key: answer}).model_dump(mode="json")[key]


def _mode(flags: Flags) -> Mode:
    return "test" if flags.test else "live"


def _rules(money: HouseMoney, answer: str) -> tuple[str, Rules]:
    named = answer.lower() if shipped(answer) else str(Path(answer).absolute())
    return named, load_rules(answer, money=money)


def _usual_zone() -> str | None:
    """The machine's, unless that is only what a new machine starts with."""
    zone = str(Calendar().zone)
    return zone if "/" in zone and zone not in ("Europe/London", "Etc/UTC") else None


def _second_place(answer: str) -> str | None:
    return None if answer.lower() == NONE else str(value_of(BackupSection, "copy_to", answer))


def _ask_for_the_pools(questions: Questions, flags: Flags, rules: Rules, currency: Currency) -> dict[str, Any]:
    usual = with_examples(rules.jackpot, {})
    written = {}
    pools = {}
    given = {key: by_name(f"--{key}", getattr(flags, key), usual) for key in ("seed", "contribution", "reserve")}
    for name, pool in usual.items():
        has_a_usual_seed = currency.code == DOLLARS and name not in without_settings(rules.jackpot, {})
        default = as_written(pool.seed, currency) if has_a_usual_seed else None
        question = f"{spoken(name)}: its seed, as in {as_written(1000 * 10**currency.digits, currency)}"
        seed = questions.ask("--seed", given["seed"].get(name), question, partial(_seed, currency), default)
        rates = {}
        for key, what in (
            ("contribution", "its meter's share of each stake"),
            ("reserve", "the share for its reserve"),
        ):
            read = partial(_rate, pool, key)
            rate = pool.model_dump()[key]
            rates[key] = questions.ask(f"--{key}", given[key].get(name), f"{spoken(name)}: {what}", read, rate)
        pools[name] = checked(Pool, {"seed": seed, **rates})
        written[name] = {"seed": as_written(seed, currency), **rates}
    within_the_stake(pools)
    return written


def _seed(currency: Currency, answer: str) -> int:
    """Reads a seed, and refuses bare digits. In a file those are minor units, and 50000 typed here may mean either."""
    if currency.digits and answer.isdecimal():
        raise ValueError(
            f"Write it with its decimals, as in {as_written(int(answer) * 10**currency.digits, currency)}."
        )
    return checked(Pool, {"seed": minor_units(answer, currency), "contribution": "0%"}).seed


def _rate(pool: Pool, key: str, answer: str) -> str:
    return str(checked(Pool, pool.model_dump() | {key: answer}).model_dump()[key])


def ask_for_the_staff(questions: Questions, flags: Flags) -> dict[Person, str]:
    """Asks for each person, with a PIN."""
    staff: dict[Person, str] = {}
    given = iter([*flags.staff, NONE] if flags.staff else [])
    while True:
        roles = {person.role for person in staff}
        lacking = next((role for role in (Role.SUPERVISOR, Role.DEALER) if role not in roles), None)
        question = f"Staff: an id, a role and a name, as in 201 {lacking or 'dealer'} Ann Lee. Or none"
        read = partial(_person, {person.id for person in staff})
        if not (person := questions.ask("--staff", next(given, None), question, read, None if lacking else NONE)):
            return staff
        staff[person] = _ask_for_a_pin(person)


def _person(taken: set[str], answer: str) -> Person | None:
    if answer.lower() == NONE:
        return None
    staff_id, role, name = [*re.split(r"[\s,]+", answer, maxsplit=2), "", ""][:3]
    check_id(staff_id)
    if role.lower() not in list(Role) or not name:
        raise Problem(f"Write an id, then one of {', '.join(Role)}, and then a name.")
    if staff_id in taken:
        raise Problem(f"Staff id {staff_id} is taken.")
    return Person(id=staff_id, name=checked_label("name", name), role=Role(role.lower()))


def _ask_for_a_pin(person: Person) -> str:
    while True:
        print(f"{person} chooses a PIN.", flush=True)
        pin = ask_pin(twice=True)
        try:
            return check_new_pin(pin)
        except Problem as mistake:
            if not pin:
                raise
            print(mistake)
