"""`uth jackpot serve` in a process of its own."""

import json
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from controller.jackpot.keys import issue_key
from controller.jackpot.ledger_store import open_ledger
from controller.jackpot.schema import LEDGER
from controller.problem import Problem
from controller.server.settings import load_server_settings


class ServerProcess:
    """`sections` are added to its file. Their values are written as JSON, so they cannot be nested."""

    def __init__(self, folder: Path, database: str | None = None, **sections: Mapping[str, Any]) -> None:
        folder.mkdir()
        self.config, self.log = folder / "jackpot.toml", folder / "log"
        store = {"database": database} if database else {"data": "data"}
        self._sections = {"server": {"mode": "test", "rules": "standard", **store}, **sections}
        self.port = 0
        self.start()
        self.settings = load_server_settings(self.config)

    def start(self) -> None:
        """On the same port as before, if it has run before."""
        sections = self._sections | {"web": {**self._sections.get("web", {}), "port": self.port}}
        lines = [
            f"{name}.{key} = {json.dumps(value)}" for name, keys in sections.items() for key, value in keys.items()
        ]
        self.config.write_text("\n".join(lines))
        with self.log.open("w") as log:
            command = [str(Path(sys.executable).with_name("uth")), "jackpot", "serve", "--config", str(self.config)]
            self.process = subprocess.Popen(command, stderr=log)
        while not (started := [line for line in self.log.read_text().splitlines(True) if "jackpot_started" in line]):
            if self.process.poll() is not None:
                raise Problem(self.log.read_text())
            time.sleep(0.02)
        self.address: str = json.loads(started[0])["address"]
        self.port = int(self.address.rpartition(":")[2])

    def close(self) -> None:
        """Without warning."""
        self.process.kill()
        self.process.wait()

    def keys_for(self, *tables: str) -> list[str]:
        with closing(self.settings.database(LEDGER)) as database, open_ledger(database) as ledger:
            return [issue_key(ledger, table) for table in tables]
