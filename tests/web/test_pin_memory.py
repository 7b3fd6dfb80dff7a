import pytest

from hil.benchmarks.idle import resident_bytes
from hil.staff import DEMO_STAFF
from tests.support import COLD


@pytest.mark.slow
def test_checking_pins_leaves_none_of_their_memory_behind(run_table):
    rig = run_table(launcher=COLD).rig
    before = resident_bytes(rig.process.pid)
    for person in DEMO_STAFF:
        rig.authorization(person, afresh=True)
    assert resident_bytes(rig.process.pid) - before < 15e6
