import gc
import os
import shutil
import tempfile
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path

import pytest
import structlog
from hypothesis import HealthCheck, Phase, settings

from hil.invariants import check_table
from hil.rigs import process
from hil.rigs.postgres import Postgres, find_postgres
from hil.rigs.server import ServerProcess
from tests.forked import run_forked, start_forked
from tests.jackpot.links import link_section
from tests.support import running_table, virtual_table

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


# Hundreds of processes are started, and each would compile the whole program.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_xdist_auto_num_workers():
    """Many tests spend half their time waiting for another process."""
    return os.cpu_count() + 1


def pytest_collection_finish():
    """The collector would otherwise walk every loaded module, again and again."""
    gc.freeze()


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Count a skipped test as a failure.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped, which --no-skips forbids: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True, scope="session")
def warm_starts():
    """A cold start takes over a second. Pass a rig `launcher=COLD` where it is the thing that is tested."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(process, "start_uth", start_forked)
        patch.setattr(process, "run_uth", run_forked)
        yield


@pytest.fixture(autouse=True)
def logs():
    with structlog.testing.capture_logs() as lines:
        yield lines


@pytest.fixture
def open_table(tmp_path):
    """Opens tables on a virtual clock. Whatever a test does to one, its journal and ledger must then be sound."""
    numbers = count()
    with ExitStack() as stack:

        def opened(**changes):
            table = virtual_table(tmp_path / f"table{next(numbers)}", **changes)
            stack.enter_context(closing(table.rig))
            stack.callback(lambda: _is_sound(table))
            return table

        yield opened


def _is_sound(table):
    assert check_table(table.rig.data) == table.rig.table.state


@pytest.fixture
def table(open_table):
    return open_table()


@pytest.fixture
def short_path():
    """For sockets, whose paths have a limit of about 100 bytes."""
    with tempfile.TemporaryDirectory(prefix="uth-") as folder:
        yield Path(folder)


@pytest.fixture
def run_table():
    """Starts `uth run` in a process of its own."""
    with ExitStack() as stack:
        yield lambda **changes: stack.enter_context(running_table(**changes))


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs Chromium: sudo apt-get install chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1024, "height": 600}, has_touch=True)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    context.close()
    assert not errors


@pytest.fixture(scope="session")
def postgres():
    if not find_postgres():
        pytest.skip("needs PostgreSQL: sudo apt-get install postgresql")
    with closing(Postgres()) as cluster:
        yield cluster


@pytest.fixture
def serve(short_path):
    """Starts `uth jackpot serve`, on SQLite unless it is given a database."""
    numbers = count()
    with ExitStack() as stack:

        def started(database=None, **sections):
            folder = short_path / f"server{next(numbers)}"
            return stack.enter_context(closing(ServerProcess(folder, database, **sections)))

        yield started


@pytest.fixture
def linked(tmp_path):
    tables = []

    def opened(name, *servers, data=None, **changes):
        link = link_section(tmp_path, name, *servers, **changes.pop("link", {}))
        own = {"table": {"id": name, **changes.pop("table", {})}, "link": link}
        tables.append(virtual_table(data or tmp_path / name, **own, **changes))
        return tables[-1]

    yield opened
    for table in tables:
        table.rig.close()
