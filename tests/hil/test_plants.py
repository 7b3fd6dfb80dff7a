"""The rig can fail. Each fault is planted in a copy of the product, and must be caught."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from hil.rigs.process import UTH
from hil.rigs.virtual import VirtualRig
from hil.scenario import file, runner
from hil.soak.session import soak
from tests.hil import pit_faults as faults
from tests.support import ROOT, uth

pytestmark = pytest.mark.slow

# The file, what it says, what is planted, and the scenario and the step that catch it.
PLANTS = {
    "Blind paid on a tie": (
        "game/settlement.py", "if hand > dealer and hand", "if hand >= dealer and hand",
        "rules-standard-tie", "expect seat 1 ante push, blind push, play push, trips pay 4:1",
    ),
    "Ante lost to a dealer with no pair": (
        "game/settlement.py", "            ante = _PUSH", "            pass",
        "rules-standard-no-pair", "expect seat 1 ante push, blind push, play pay 1:1",
    ),
    "kickers ignored": (
        "game/hands.py", "Hand((level, *ranks),", "Hand((level, *ranks[:2]),",
        "rules-standard-kicker", "expect seat 1 ante take, blind take, play take",
    ),
    "turn and river swapped": (
        "game/round/deal.py", "self.spread[3:])\n", "self.spread[:2:-1])\n",
        "award-major", "expect award 1 major +25",
    ),
    "a burn forgotten": (
        "game/round/deal.py", "return burn + [", "return [",
        "order-by-street", "expect phase flop",
    ),
    "a win rounded up": (
        "game/money.py", '"down": math.floor', '"down": math.ceil',
        "rules-standard-win", "expect net 1 ante 505, blind 757, play 2020, trips 700",
    ),
    "no debounce": (
        "table/sensors.py", "dwell_ms / 1000", "0",
        "fault-passing-hand", 'expect never "after its lock"',
    ),
    "no hold-off on NEXT": (
        "table/table.py", "self._last_next = now", "pass",
        "fault-double-press", "expect phase flop",
    ),
    "a doubled contribution": (
        "jackpot/pool_history.py", "meter(name), stakes *", "meter(name), 2 * stakes *",
        "betting-reopened", "expect meter mega +50",
    ),
    "a pool not reseeded": (
        "jackpot/pool_history.py", "if is_open and awards.parts:", "if False:",
        "award-mega", "expect meter mega 5000000",
    ),
    "the board shown early": (
        "game/view/door.py", "range(board_showing(round_))", "range(5)",
        "rules-standard-win", "expect hidden",
    ),
    "a duplicate let through": (
        "game/play/holds.py", "if read and read in", "if False and read in",
        "wrong-duplicate", "expect hold H3",
    ),
    "a gap not held": (
        "game/play/devices.py", "if not (state.setup.reader_", "if False and (state.setup.reader_",
        "wrong-link-drops", "expect hold H2",
    ),
    "a lost board read as empty": (
        "game/play/devices.py", "sensors.lost.update", "sensors.chips.difference_update",
        "unplug-sensors", 'refused "sensor offline" next',
    ),
    "a lamp that stays dark": (
        "table/wiring.py", "self.seat in lamps.jackpot", "False",
        "unplug-lamps", "expect lamps 1",
    ),
}  # fmt: skip


# The same for the pit's soak, with the directed fault that shows it, and what the judge then says.
PIT_PLANTS = {
    "a fixed award without its stake": (
        "game/settlement.py", "award_gain + seat.jackpot", "award_gain",
        faults.a_fixed_award, "is handed over for",
    ),
    "a flipped balance believed": (
        "jackpot/ledger_store.py", " and checksum(*rows[0][:2]) == rows[0][2]", "",
        # The pools' history is a second guard: it stops the hit from being priced on that balance.
        faults.a_meter_flipped_upwards, "never comes to rest",
    ),
    "a flipped checkpoint believed": (
        "journal/reader.py", " and digest == [checkpoint_hash(made_at.hash, body)]", "",
        faults.a_card_flipped_in_a_checkpoint, "cards other than",
    ),
    "a restored ledger that stays open": (
        "jackpot/recovery.py", "[member.id for member in keyed or members]", "[]",
        faults.a_restore_while_the_winners_table_is_off, "paid twice",
    ),
    "a clone's wagers left out": (
        "jackpot/delivery.py",
        "receipt = Booking(",
        "receipt = Receipt(id=message.id) if is_fork else Booking(",
        faults.a_table_and_its_clone_both_deal, "has stakes of",
    ),
    "a gap in the messages skipped": (
        "server/jackpot_endpoint.py", "not delivery.holds(ledger, theirs.after)", "False",
        faults.an_old_image_of_the_server, "has stakes of",
    ),
    "a copy's messages refused for good": (
        "jackpot/delivery.py",
        "    if not is_fork:",
        "    from controller.problem import Problem\n    if is_fork:\n        raise Problem('Differs.')\n    else:",
        faults.a_table_and_its_clone_both_deal, "never comes to rest",
    ),
    "a round known by its number": (
        "game/play/betting.py", "{state.run}-", "{state.setup.table}-",
        faults.two_hits_under_one_round_number, "and its pool gives",
    ),
    "a rise booked as paid": (
        "game/round/awards.py", "if seat in self.signed_amounts:", "if False:",
        faults.a_price_that_comes_after_the_signature, "which was handed",
    ),
    "a later hit that is not priced again": (
        "jackpot/repricing.py", "if price != was.prices.get(number):", "if number not in was.prices:",
        faults.an_earlier_hit_is_voided, "differ on the worth",
    ),
    "an account that starts from the last version": (
        "pit/accounts.py", "since = as_settled(rounds[0])", "since = as_settled(rounds[-2:][0])",
        faults.a_round_is_amended_twice, "to move, and has",
    ),
    "a message that jams the outbox": (
        "jackpot/booking.py",
        "        standing = self._standing_hit()",
        "        from controller.problem import Problem\n"
        "        if self._change.amount == 0:\n            raise Problem('No amount.')\n"
        "        standing = self._standing_hit()",
        faults.an_award_of_envy_alone, "never comes to rest",
    ),
}  # fmt: skip


def planted(folder, name):
    path, said, plant, *_ = (PLANTS | PIT_PLANTS)[name]
    shutil.copytree(ROOT / "controller", folder / "controller")
    source = folder / "controller" / path
    assert source.read_text().count(said) == 1
    source.write_text(source.read_text().replace(said, plant))
    return {"PYTHONPATH": str(folder)}


@pytest.mark.parametrize("name", PLANTS)
def test_a_scenario_catches_it_at_the_step_that_it_breaks(tmp_path, name):
    *_, scenario, step = PLANTS[name]
    assert runner.run(VirtualRig, list(file.find([scenario])), lambda _: None).count("passed") == 1
    command = [*UTH, "hil", "run", "--rig", "virtual", scenario]
    done = subprocess.run(command, env=os.environ | planted(tmp_path, name), capture_output=True, text=True)
    assert (done.returncode, re.findall(r"scenario:\d+: (.*)", done.stdout)) == (1, [step]), done.stdout
    assert "the table to follow" not in done.stdout


@pytest.mark.parametrize(
    ("name", "finding"),
    [
        ("turn and river swapped", "wrong result"),
        ("a doubled contribution", "meters"),
        ("kickers ignored", "wrong result"),
    ],
)
def test_the_soak_catches_it_and_its_seed_replays_it(tmp_path, name, finding):
    environment = os.environ | planted(tmp_path, name)

    def run(*flags):
        return subprocess.run([*UTH, "hil", "soak", *flags], env=environment, capture_output=True, text=True).stderr

    failure = run("--seed", "5", "--rounds", "2500", "--jobs", "1")
    assert finding in failure
    assert run(*failure.rpartition("uth hil soak")[2].split()) == failure


def test_the_product_as_it_is_passes_the_soak_the_same_way_each_time():
    assert soak(7, 40) == soak(7, 40) != soak(8, 40)
    done = uth("hil", "soak", "--rounds", 400, "--jobs", 1)
    assert (done.returncode, "crash after the journal commits" in done.stdout) == (0, True), done.stderr


@pytest.mark.parametrize("name", PIT_PLANTS)
def test_the_pits_judge_catches_it(tmp_path, name):
    *_, story, finding = PIT_PLANTS[name]
    command = [sys.executable, "-Pm", faults.__name__, story.__name__]
    sound, done = (
        subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True)
        for path in (str(ROOT), f"{planted(tmp_path, name)['PYTHONPATH']}:{ROOT}")
    )
    assert sound.returncode == 0, sound.stderr
    assert (done.returncode, finding in done.stderr.partition("\n")[0]) == (1, True), done.stderr


def test_the_product_as_it_is_passes_the_pits_soak_the_same_way_each_time():
    one, other = (uth("hil", "soak", "--pit", "--rounds", 250) for _ in range(2))
    assert (one.returncode, "had a bit flipped" in one.stdout, one.stdout) == (0, True, other.stdout), one.stderr
