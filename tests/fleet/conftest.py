from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.fleet.support import Authority
from tests.jackpot.links import staffed
from tests.support import needs


@pytest.fixture
def server(serve):
    return staffed(serve())


@pytest.fixture
def authority(short_path):
    return Authority(short_path / "ca")


@pytest.fixture
def other_disk():
    needs("rsync", "--version", package="rsync")
    with TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)
