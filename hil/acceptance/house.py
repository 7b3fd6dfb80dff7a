"""What is taken from a house's table file. Its data folder, link, sign and ports are left behind."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from controller.house.rule_file import as_written
from controller.house.toml_file import read_toml
from controller.jackpot.pools import Pools, with_examples
from controller.problem import Problem
from controller.table.settings import Settings, TableFile, load_settings
from controller.table.wiring import Wired, wired_to
from hil import judge
from hil.rigs.readers import codes_of
from hil.rigs.rig import TableSpec


@dataclass(frozen=True)
class HouseTable:
    path: Path
    settings: Settings
    fingerprint: str

    @classmethod
    def load(cls, path: Path) -> "HouseTable":
        return cls(path, load_settings(path), hashlib.sha256(path.read_bytes()).hexdigest())

    @property
    def file(self) -> TableFile:
        return self.settings.file

    @property
    def seats(self) -> range:
        return range(1, self.file.table.seats + 1)

    @cached_property
    def rules(self) -> dict[str, Any]:
        """The table's rules, as the judge reads them."""
        return judge.described(self.settings.rules)

    @cached_property
    def pools(self) -> Pools:
        """The table's pools. A linked table's server is never asked, so defaults and examples stand in for its own."""
        return with_examples(self.settings.rules.jackpot, self.file.pools)

    @cached_property
    def wired(self) -> set[Wired]:
        boards = (*self.file.inputs.values(), *self.file.outputs.values())
        return {wired for board in boards for wired, _ in wired_to(board)}

    @cached_property
    def spec(self) -> TableSpec:
        file = self.file
        codes = codes_of(self.settings)
        reader = file.reader.model_dump(mode="json", exclude_none=True, exclude={"port", "baud", "framing"})
        sections = {
            "table": {"seats": file.table.seats},
            "reader": reader | ({"codes": "barcode"} if codes else {}),
            "pools": self._pools_as_written,
            **file.model_dump(mode="json", exclude_none=True, include={"currency", "deal", "procedures", "timing"}),
        }
        return TableSpec(sections, as_written(self.settings.rules), codes or None)

    def bench_copy(self, data: Path) -> dict[str, Any]:
        """The content of a file for a bench: this table in test mode, with other data, no link and no sign."""
        if (self.settings.folder / data).resolve() == self.settings.data.resolve():
            raise Problem(f"--data: {data} is this table's own data folder. Name another.")
        beyond_the_table = ("link", "sign", "backup", "slips")
        content = {name: section for name, section in read_toml(self.path).items() if name not in beyond_the_table}
        table = content["table"] | {"mode": "test", "data": str(data)}
        return content | {"table": table, "pools": self._pools_as_written}

    @property
    def _pools_as_written(self) -> dict[str, Any]:
        return {str(name): pool.model_dump(exclude_none=True) for name, pool in self.pools.items()}
