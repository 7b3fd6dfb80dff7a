"""PostgreSQL and its tools, as they really behave."""

import socket
from contextlib import closing

import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from controller.jackpot.schema import LEDGER
from controller.ops import postgres_dump
from controller.ops.doctor import examine
from controller.ops.settings_files import settings_in
from controller.problem import Problem
from controller.storage.site import Site
from tests.support import uth

pytestmark = pytest.mark.slow


@pytest.fixture
def database(postgres):
    with closing(Site(postgres.new_database()).database(LEDGER)) as opened:
        yield opened


def test_only_a_writer_may_not_sit_idle_for_long(database):
    query = "SHOW idle_in_transaction_session_timeout"
    with database.reading() as reader, database.writing() as writer:
        assert [each.execute(query).fetchone()[0] for each in (reader, writer)] == ["30min", "5s"]


def test_a_refusal_undoes_its_work_and_keeps_the_connection(database):
    def refuse():
        with database.writing() as sql:
            backends.append(sql.execute("SELECT pg_backend_pid()").fetchone())
            sql.execute("INSERT INTO stakes VALUES (1, 1)")
            raise Problem("Refused.")

    backends = []
    for _ in range(2):
        with pytest.raises(Problem, match="Refused"):
            refuse()
    with database.reading() as sql:
        assert (backends[0] == backends[1], sql.execute("SELECT count(*) FROM stakes").fetchone()[0]) == (True, 0)


def test_a_dump_passes_over_a_first_host_that_is_silent(postgres, tmp_path):
    parts = conninfo_to_dict(postgres.new_database())
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hosts = {"host": f"127.0.0.1,{parts['host']}", "port": f"{silent.getsockname()[1]},5432"}
        postgres_dump.dump(make_conninfo(**parts | hosts), tmp_path)
    assert (tmp_path / postgres_dump.DUMP).read_bytes().startswith(b"PGDMP")


def test_the_doctor_looks_for_pg_dump(serve, postgres, monkeypatch, tmp_path):
    config = serve(postgres.new_database()).config
    assert "pg_dump is installed" in uth("doctor", "--config", config).stdout
    monkeypatch.setenv("PATH", str(tmp_path))
    assert any("pg_dump is not installed" in finding.text for finding in examine(settings_in(config)))
