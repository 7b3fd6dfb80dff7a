"""Reading a scenario's file."""

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from controller.game.terms import MAX_SEATS
from controller.house.rule_file import SHIPPED as SHIPPED_RULES
from controller.house.rule_file import rules_from
from controller.house.toml_file import parse_toml, read_text
from controller.problem import Problem
from controller.table.settings import settings_from
from hil.rigs.rig import QUICK, Need, TableSpec, merged
from hil.rigs.simulated_table import lay_out
from hil.scenario import actions, expectations
from hil.scenario.words import Call, understand

__all__ = ["SHIPPED", "Scenario", "ScenarioStep", "actions", "expectations", "find", "load", "steps_of"]

SHIPPED = {path.stem: path for path in sorted((Path(__file__).parents[1] / "scenarios").glob("*.scenario"))}
MOST_STEPS = 5000

_MOST_MISTAKES = 10
_STRAIGHT_QUOTES = str.maketrans("“”", '""')
_SETTABLE = {"table": {"rules", "seats"}, "reader": {"driver", "codes"}}
_SECTIONS = ("table", "reader", "deal", "procedures", "timing", "pools")


@dataclass(frozen=True)
class ScenarioStep:
    line: int
    text: str
    call: Call


@dataclass(frozen=True)
class Scenario:
    """One scenario. `why_not` is the reason that no rig can run it, if there is one."""

    name: str
    path: Path
    spec: TableSpec
    steps: list[ScenarioStep]
    title: str
    tags: frozenset[str]
    why_not: str | None = None

    @property
    def needs(self) -> list[Need]:
        return [need for need in Need if any(need in step.call.needs for step in self.steps)]

    @property
    def seats(self) -> int:
        return max((seat for step in self.steps for seat in step.call.seats), default=1)


def find(names: list[str]) -> Iterator[Scenario]:
    """The scenarios that those names stand for, or with no names all that are shipped.

    Each name is a file, a folder of them, or the start of the names of shipped ones.
    """
    for name in names or [""]:
        if name and (path := Path(name)).is_dir():
            paths = sorted(path.glob("*.scenario"))
        elif name in SHIPPED or not (name and path.exists()):
            paths = [SHIPPED[name]] if name in SHIPPED else [SHIPPED[each] for each in SHIPPED if each.startswith(name)]
        else:
            paths = [path]
        if not paths:
            raise Problem(
                f"{name:.200} is no file, no folder of *.scenario, and no shipped scenario. See `uth hil list`."
            )
        yield from map(load, paths)


def load(path: Path) -> Scenario:
    lines = [line.strip() for line in read_text(path).translate(_STRAIGHT_QUOTES).split("\n")]
    settings: dict[str, list[str]] = {"table": [""] * len(lines), "rules": [""] * len(lines)}
    step_lines = [""] * len(lines)
    tags = {path.stem.partition("-")[0].lower()}
    for number, line in enumerate(lines, start=1):
        first, *rest = line.split(maxsplit=1) or [""]
        if first.lower() in settings:
            settings[first.lower()][number - 1] = "".join(rest)
        elif first.lower() == "tags":
            tags |= _tags(path, number, "".join(rest))
        else:
            step_lines[number - 1] = line
    if sum(1 for line in step_lines if line and not line.startswith("#")) > MOST_STEPS:
        raise Problem(f"{path}: more than {MOST_STEPS} steps. Split it.")
    steps = steps_of(path, step_lines)
    if not any(step.text.lower().startswith(("expect", "refused")) for step in steps):
        raise Problem(f"{path}: it expects nothing, so it could never fail. Add an `expect` step.")
    sections, rules = (parse_toml("\n".join(each), path) for each in settings.values())
    spec = _checked(TableSpec(sections, _based(rules)), path)
    shuffling = next((step for step in steps if step.call.act is actions.shuffler), None)
    if shuffling and sections.get("reader", {}).get("driver") != "shuffler":
        raise Problem(f'{path}:{shuffling.line}: this step needs the line: table reader.driver = "shuffler"')
    wagers = spec.loaded_rules.wagers
    for step in steps:
        if stray := step.call.wagers - set(wagers):
            raise Problem(f"{path}:{step.line}: these rules have no {min(stray)} wager. Name {', '.join(wagers)}.")
    title = lines[0].lstrip("# ") if lines[0].startswith("#") else ""
    return Scenario(path.stem, path, spec, steps, title, frozenset(tags))


def steps_of(path: Path, lines: Iterable[str]) -> list[ScenarioStep]:
    """The steps on those lines. Raises a Problem that lists the lines that are not understood."""
    steps = []
    mistakes = []
    for number, line in enumerate(lines, start=1):
        try:
            if words := shlex.split(line, comments=True):
                steps.append(ScenarioStep(number, line, understand(words)))
        except ValueError as error:
            mistakes.append(f"{path}:{number}: {error}")
        if len(mistakes) == _MOST_MISTAKES:
            break
    if mistakes:
        raise Problem("\n".join(mistakes))
    return steps


def _tags(path: Path, number: int, text: str) -> set[str]:
    tags = set(text.partition("#")[0].lower().replace(",", " ").split())
    if not tags or not all(re.fullmatch(r"[\w-]{1,40}", tag) for tag in tags):
        raise Problem(f"{path}:{number}: a tag is up to 40 letters, digits and hyphens. Write: tags smoke night-shift")
    return tags


def _based(rules: dict[str, object]) -> dict[str, object] | None:
    """A scenario's rules, as a rule file's content.

    A few lines change the standard rules. A whole set, known by its name, stands alone.
    """
    return ({} if "name" in rules else {"based_on": "standard"}) | rules if rules else None


def _checked(spec: TableSpec, path: Path) -> TableSpec:
    for name, keys in spec.sections.items():
        if name not in _SECTIONS or not isinstance(keys, dict) or keys.keys() - _SETTABLE.get(name, keys.keys()):
            allowed = "table.rules, table.seats, reader.driver, reader.codes, deal, procedures, timing or pools"
            raise Problem(f"{path}: table {name:.40}: the rest is the rig's. After `table`, name {allowed}.")
    if str(spec.sections.get("table", {}).get("rules", "standard")) not in SHIPPED_RULES:
        raise Problem(f"{path}: table.rules: name one of {', '.join(SHIPPED_RULES)}, or write `rules` lines.")
    if spec.rules:
        rules_from(spec.rules, path)
    seats = spec.sections.get("table", {}).get("seats", 1)
    if not (isinstance(seats, int) and 1 <= seats <= MAX_SEATS):
        raise Problem(f"{path}: table.seats: give a number from 1 to {MAX_SEATS}.")
    with TemporaryDirectory() as folder:
        settings_from(lay_out(spec, Path(folder)), path)
    return TableSpec(merged(QUICK.sections, spec.sections), spec.rules)
