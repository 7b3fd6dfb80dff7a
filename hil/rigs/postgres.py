"""A private PostgreSQL cluster, from the distribution's own package, that listens on a Unix socket only."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

from controller.problem import Problem


def find_postgres() -> Path | None:
    """The folder of PostgreSQL's programs. Debian keeps them off the PATH."""
    on_path = shutil.which("pg_ctl")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    return found[-1].resolve().parent if found else None


class Postgres:
    def __init__(self) -> None:
        if not (programs := find_postgres()):
            raise Problem("PostgreSQL is not installed: sudo apt-get install postgresql")
        self._programs = programs
        self._folder = Path(tempfile.mkdtemp(prefix="uth-pg-"))
        self._user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "--pgdata=data", "--auth=trust", "--username=uth", "--encoding=UTF8", "--no-sync")
        self.start()

    def start(self) -> None:
        options = f"-c listen_addresses='' -k {self._folder}"
        self._run("pg_ctl", "start", "--pgdata=data", "--log=log", "--wait", f"--options={options}")

    def crash(self) -> None:
        """Stops it with no checkpoint, so that the next start must recover from the write-ahead log."""
        self._run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate")

    def new_database(self) -> str:
        name = f"uth_{uuid.uuid4().hex}"
        self._run("createdb", f"--host={self._folder}", "--username=uth", name)
        return f"postgresql://uth@/{name}?host={self._folder}"

    def close(self) -> None:
        try:
            self.crash()
        finally:
            shutil.rmtree(self._folder)

    def _run(self, program: str, *arguments: str) -> None:
        command = [str(self._programs / program), *arguments]
        environment = os.environ | {"HOME": str(self._folder)}
        subprocess.run(command, cwd=self._folder, user=self._user, env=environment, check=True, capture_output=True)
