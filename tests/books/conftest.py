from contextlib import ExitStack

import pytest

from tests.books.support import LinkedPit


@pytest.fixture
def pit(tmp_path):
    with ExitStack() as stack:
        yield LinkedPit(tmp_path, stack, "A", "B")
