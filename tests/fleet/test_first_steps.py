"""The slips that a technician makes while linking a first table."""

import pytest
import tomli_w

from controller.pit.schema import ARCHIVE
from hil.rigs.rig import merged
from hil.rigs.simulated_table import simulated_table
from tests.jackpot.links import link_section
from tests.support import uth


def table_file(folder, **changes):
    (path := folder / "table.toml").write_text(tomli_w.dumps(simulated_table(folder, folder / "data", **changes)))
    return path


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "key", "finding"),
    [
        ({}, None, "ok    Link:            The server accepts table Demo"),
        ({}, "wrong", "FAIL  Link:            This table's key is unknown"),
        ({}, "", "holds no key"),
        ({"table": {"id": "Other"}}, None, "Check table.id"),
        (
            {"currency": {"code": "EUR"}},
            None,
            "FAIL  Link:            The link refuses this table. Its currency is EUR",
        ),
        ({"link": {"rules": "standrad"}}, None, "no approved rules called standrad"),
    ],
)
def test_the_doctor_finds_what_the_server_would_refuse(serve, short_path, changes, key, finding):
    link = link_section(short_path, "Demo", server := serve())
    if key is not None:
        (short_path / link["key_file"]).write_text(key)
    assert finding in uth("doctor", "--config", table_file(short_path, **merged({"link": link}, changes))).stdout
    with server.settings.site.reading(ARCHIVE) as sql:
        assert sql.execute("SELECT * FROM tables").fetchall() == []


def test_a_command_takes_the_file_that_it_can_and_names_the_one_that_it_needs(serve, run_table):
    table, server = run_table(), serve()
    assert "Demo dealer" in uth("staff", "list", "--config", table.rig.config).stdout
    assert "The chain is whole" in uth("verify", "--config", table.rig.config).stdout
    assert uth("verify", "--data", server.settings.site.folder).returncode == 0
    assert "No rule set is approved" in uth("rules", "list", "--config", table.rig.config).stdout
    assert "for `uth jackpot serve`" in uth("run", "--config", server.config).stderr


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        ({"web": {"port": 8080}, "pit": {"web": {"port": 8080}}}, "the same as web.port"),
        ({"table": {"data": "~/data"}}, "not as a home folder"),
    ],
)
def test_a_setting_that_cannot_be_meant_is_warned_of(tmp_path, changes, warning):
    assert warning in uth("check", table_file(tmp_path, **changes)).stdout
