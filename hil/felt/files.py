"""The demo's table and server files. They are real ones, and what a visitor changes in them is kept."""

import socket
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from controller.house.rule_file import load_rules, shipped
from controller.house.toml_file import read_text, read_toml
from controller.storage.disk import write_whole
from hil.rigs.rig import Sections, merged
from hil.rigs.simulated_table import example_pools

TABLE_FILE, SERVER_FILE, KEY_FILE = "table.toml", "jackpot.toml", "link.key"
_HEADING = "# `uth demo` keeps what you change here, but for the devices, the folders and the link.\n\n"
# The simulated devices are somewhere new at each start.
_DEVICES = ("reader", "inputs", "outputs")
_THE_SERVERS_TOO = ("currency", "display")


@dataclass(frozen=True)
class DemoFiles:
    """The files in a demo's folder.

    A lone table's data is in `folder` itself. A pit has a folder in it for each table, and one for the server.
    `changes` are the sections that flags have given, which outrank the files.
    """

    folder: Path
    changes: Sections

    @property
    def server_file(self) -> Path:
        return self.folder / SERVER_FILE

    @property
    def server_data(self) -> Path:
        return self.folder / "jackpot"

    @property
    def tables_so_far(self) -> int:
        """How many tables the last demo in this folder had."""
        return max(1, len(list(self.folder.glob("table-*"))))

    def data_of(self, number: int) -> Path:
        return self.folder / f"table-{number}"

    def write_the_servers(self, port: int | None) -> None:
        kept = _kept(self.server_file)
        rules = self.changes.get("table", {}).get("rules") or kept.get("server", {}).get("rules", "standard")
        own: Sections = {
            "server": {"mode": "test", "rules": _wherever_run(rules), "data": str(self.server_data)},
            "web": {"port": _port(kept, port)},
            **{name: self.changes.get(name, {}) for name in _THE_SERVERS_TOO},
        }
        write(self.server_file, _with_pools(merged(merged(self._backups, kept), own), rules))

    def of_a_lone_table(self, port: int | None) -> dict[str, Any]:
        sections = self._of_a_table(self.folder, {}, port)
        return _with_pools(sections, sections["table"]["rules"])

    def of_a_linked_table(self, number: int, address: str) -> dict[str, Any]:
        """A linked table's sections. One that is new to the pit is set up as its first table is."""
        data = self.data_of(number)
        server = read_toml(self.server_file)
        first = {name: keys for name, keys in _kept(self.data_of(1) / TABLE_FILE).items() if name != "web"}
        like_the_pit = merged({"table": {"rules": server["server"]["rules"]}}, first)
        sections = self._of_a_table(data, like_the_pit, None)
        link = {
            "urls": [address],
            "key_file": str(data / KEY_FILE),
            "rules": load_rules(sections["table"]["rules"]).name,
        }
        shared = {name: server.get(name, {}) for name in _THE_SERVERS_TOO}
        return merged(merged(shared, sections), {"table": {"id": f"Demo {number}"}, "link": link})

    def _of_a_table(self, data: Path, if_new: Sections, port: int | None) -> dict[str, Any]:
        kept = _kept(data / TABLE_FILE)
        sections = merged(merged(self._backups, kept or if_new), self.changes)
        rules = sections.get("table", {}).get("rules", "standard")
        if kept and "rules" not in self.changes.get("table", {}) and not shipped(rules):
            rules = str(data / rules)
        own: Sections = {
            "table": {"rules": _wherever_run(rules), "data": str(data)},
            "web": {"port": _port(kept, port)},
        }
        return merged(sections, own)

    @property
    def _backups(self) -> Sections:
        return {"backup": {"folder": str(self.folder / "backups"), "warn_after_hours": 0}}


def write(path: Path, content: Mapping[str, Any]) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_whole(path, _HEADING + tomli_w.dumps({name: keys for name, keys in content.items() if keys}))


def is_the_demos(path: Path) -> bool:
    """Whether a settings file is there, and is one that the demo wrote."""
    return path.exists() and _HEADING.strip() in read_text(path)


def _kept(path: Path) -> dict[str, Any]:
    content = read_toml(path) if path.exists() else {}
    return {name: keys for name, keys in content.items() if name not in _DEVICES and isinstance(keys, dict)}


def _wherever_run(rules: str) -> str:
    return rules if shipped(rules) else str(Path(rules).absolute())


def _with_pools(sections: dict[str, Any], rules: str) -> dict[str, Any]:
    """Those sections with the pools of those rules and no others. A pool with no values gets examples."""
    loaded = load_rules(rules)
    given = {name: pool for name, pool in sections.get("pools", {}).items() if name in loaded.jackpot.pools}
    return sections | {"pools": example_pools(loaded) | given}


def _port(kept: Sections, asked: int | None) -> int:
    """The port that was asked for, or else the last one if it is free, or else any."""
    with suppress(OSError, OverflowError, TypeError):
        return asked or _free(kept.get("web", {}).get("port", 0))
    return _free(0)


def _free(port: int) -> int:
    with socket.create_server(("127.0.0.1", port)) as probe:
        return int(probe.getsockname()[1])
