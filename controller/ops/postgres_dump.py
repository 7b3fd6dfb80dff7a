"""Copies of a PostgreSQL database, made by its own tools."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from controller.ops.programs import run_program
from controller.problem import Problem
from controller.storage.postgres import CONNECTING, parts_of

DUMP = "database.dump"


def dump(url: str, folder: Path) -> None:
    (folder / DUMP).touch(mode=0o600)
    _run("pg_dump", url, "--format=custom", f"--file={folder / DUMP}")


@contextmanager
def scratch_database(url: str, backup: Path) -> Iterator[str]:
    """The address of a new database beside that one, which holds the backup's dump until the block ends."""
    import psycopg

    name = f"uth_trial_{uuid.uuid4().hex}"
    try:
        with psycopg.connect(url, autocommit=True, **CONNECTING) as db:
            db.execute(f"CREATE DATABASE {name}")
            # A standby may not have it yet, and libpq tries no further host after such a refusal.
            primary = {"host": db.info.host, "hostaddr": db.info.hostaddr, "port": str(db.info.port)}
            copy = psycopg.conninfo.make_conninfo(url, dbname=name, **primary)
            try:
                _run("pg_restore", copy, "--no-owner", "--exit-on-error", backup / DUMP)
                yield copy
            finally:
                db.execute(f"DROP DATABASE {name} WITH (FORCE)")
    except psycopg.Error as error:
        cause = str(error).strip().splitlines()[0]
        raise Problem(f"A copy of the database cannot be made: {cause}. Its role needs CREATEDB.") from None


def _run(program: str, url: str, *arguments: str | Path) -> None:
    parts = parts_of(url) | CONNECTING
    secrets = {"PGPASSWORD": parts.pop("password")} if "password" in parts else {}
    from psycopg.conninfo import make_conninfo

    address = f"--dbname={make_conninfo('', **parts)}"
    run_program(program, address, "--no-password", *arguments, package="postgresql-client", secrets=secrets)
