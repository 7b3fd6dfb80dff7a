"""A jackpot server in a process of its own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from controller.jackpot.keys import issue_key
from controller.jackpot.ledger_store import writing_ledger
from controller.server.settings import load_server_settings
from hil.rigs.process import UthProcess
from hil.rigs.rig import merged


class ServerProcess(UthProcess):
    """A server in test mode. `sections` are added to its file."""

    def __init__(self, folder: Path, database: str | None = None, **sections: Mapping[str, Any]) -> None:
        folder.mkdir()
        self.config = folder / "jackpot.toml"
        super().__init__(folder, "jackpot", "serve", "--config", str(self.config))
        store = {"database": database} if database else {"data": "data"}
        own = merged({"server": {"mode": "test", "rules": "standard", **store}}, sections)
        self.config.write_text(tomli_w.dumps(merged(own, {"web": {"port": self.port}})), "utf-8")
        self.settings = load_server_settings(self.config)
        self.address = f"{'https' if self.settings.file.web.certificate else 'http'}://127.0.0.1:{self.port}"
        self.start()

    def keys_for(self, *tables: str) -> list[str]:
        with writing_ledger(self.settings.site) as ledger:
            return [issue_key(ledger, table) for table in tables]
