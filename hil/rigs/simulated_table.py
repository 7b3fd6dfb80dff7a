"""The table of the rigs that need no hardware: its file, its pins, and how its stores are made to fail."""

import sqlite3
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import tomli_w

from controller.game.rules import Rules
from controller.house.rule_file import load_rules
from controller.jackpot.pools import EXAMPLE, without_settings
from controller.jackpot.schema import LEDGER
from controller.journal.schema import JOURNAL
from controller.table.settings import TableFile
from controller.table.wiring import Input, inputs_of
from hil.rigs.rig import Part, Sections, TableSpec, merged

SENSORS, LAMPS = "Sensors", "Lamps"


def pins_of(inputs: Collection[Input], file: TableFile) -> frozenset[int]:
    return frozenset(pin for wired, pin in inputs_of(file.inputs[SENSORS]) if wired in inputs)


def example_pools(rules: Rules) -> dict[str, Any]:
    """A section for the pools that have no settings by default."""
    return {name: EXAMPLE.model_dump(exclude_none=True) for name in without_settings(rules.jackpot, {})}


def simulated_table(
    wires: Path, data: Path, rules: Rules | None = None, **changes: Mapping[str, Any]
) -> dict[str, Any]:
    """The content of a table file, with a pin for each spot. `changes` are merged in, section by section."""
    rules = rules or load_rules(changes.get("table", {}).get("rules", "standard"))
    seats = range(1, changes.get("table", {}).get("seats", 6) + 1)
    pins = count()
    board = {
        "driver": "simulated",
        "path": str(wires / "sensors"),
        "active": "high",
        "debounce_ms": 0,
        "next": next(pins),
        "seats": {str(seat): {str(wager): next(pins) for wager in rules.wagers} for seat in seats},
    }
    lamps = {"driver": "simulated", "path": str(wires / "lamps"), "alert": 0, "jackpot": {str(n): n for n in seats}}
    sections: Sections = {
        "table": {"id": "Demo", "mode": "test", "seats": len(seats), "rules": "standard", "data": str(data)},
        "reader": {"driver": "beetek", "port": str(wires / "shoe")},
        "inputs": {SENSORS: board},
        "outputs": {LAMPS: lamps},
        "web": {"port": 0},
        "disk": {"warn_below_mb": 10},
    }
    pools = {} if "link" in changes else example_pools(rules)
    return merged({**sections, "pools": pools} if pools else sections, changes)


def lay_out(spec: TableSpec, folder: Path) -> dict[str, Any]:
    """Writes a table's rule file and any code file, and gives the content of its table file."""
    (rule_file := folder / "rules.toml").write_text(tomli_w.dumps(spec.rules or {}), "utf-8")
    sections = spec.with_rules_in(rule_file)
    if spec.codes:
        (code_file := folder / "codes.toml").write_text(tomli_w.dumps(spec.codes), "utf-8")
        sections = merged(sections, {"reader": {"codes": str(code_file)}})
    return simulated_table(folder, folder / "data", spec.loaded_rules, **sections)


class StoreLocks(dict[Part, sqlite3.Connection]):
    """Makes a store fail for real: another connection takes its write lock."""

    def set_working(self, data: Path, part: Part, working: bool) -> None:
        if working:
            self.pop(part).close()
        else:
            path = data / (JOURNAL if part == "journal" else LEDGER).filename
            self[part] = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self[part].execute("BEGIN IMMEDIATE")

    def close(self) -> None:
        for lock in self.values():
            lock.close()
