"""All the cases for one table, as scenarios."""

from dataclasses import dataclass
from pathlib import Path

from hil.acceptance import faults, felt, paytables
from hil.acceptance.case import Case
from hil.acceptance.house import HouseTable
from hil.acceptance.round import Round
from hil.scenario.file import Scenario, steps_of

_NO_DEAL = "No deal was found that reaches this row. Check that it can be won."


@dataclass(frozen=True)
class GeneratedScenario(Scenario):
    round: Round | None = None


def scenarios_for(table: HouseTable) -> list[Scenario]:
    return [_scenario(table, case) for part in (felt, paytables, faults) for case in part.cases(table)]


def _scenario(table: HouseTable, case: Case) -> Scenario:
    path = Path(case.name)
    tags = frozenset({case.name.partition("-")[0], *case.tags})
    steps = steps_of(path, case.steps)
    why_not = None if case.steps else _NO_DEAL
    return GeneratedScenario(case.name, path, table.spec, steps, case.title, tags, why_not, case.round)
