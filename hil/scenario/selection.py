"""Which scenarios are run, and how often."""

from dataclasses import replace

from controller.problem import Problem
from hil.scenario.file import Scenario


def named(scenarios: list[Scenario], starts: list[str]) -> list[Scenario]:
    """The scenarios whose names start so, or all of them if no start is given."""
    for start in starts:
        if not any(each.name.startswith(start) for each in scenarios):
            raise Problem(f"No scenario of this table starts with {start!r:.60}. See `uth hil list --config FILE`.")
    return [each for each in scenarios if each.name.startswith(tuple(starts) or "")]


def chosen(scenarios: list[Scenario], tags: list[str], without: list[str]) -> list[Scenario]:
    """The scenarios with any of `tags`, if some are given, and none of `without`."""
    known = {tag for each in scenarios for tag in each.tags}
    wanted, unwanted = ({tag.strip().lower() for tag in given} for given in (tags, without))
    if unknown := (wanted | unwanted) - known:
        raise Problem(f"No scenario here has the tag {min(unknown)!r:.50}. Name one of {', '.join(sorted(known))}.")
    if not (kept := [each for each in scenarios if each.tags & (wanted or known) and not each.tags & unwanted]):
        raise Problem("Those tags leave no scenario to run. `uth hil list` shows the tags of each.")
    return kept


def repeated(scenarios: list[Scenario], times: int) -> list[Scenario]:
    """The whole list of scenarios, so many times over."""
    if times == 1:
        return scenarios
    return [replace(each, name=f"{each.name} #{turn}") for turn in range(1, times + 1) for each in scenarios]
