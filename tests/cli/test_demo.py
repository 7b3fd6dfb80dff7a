import json
import os
import subprocess
import sys
import sysconfig

import pytest

from controller.house.rule_file import load_rules
from controller.journal.writer import Journal
from controller.staff.roster import Roster
from controller.table.settings import settings_from
from hil import judge
from hil.invariants import check_table
from hil.rigs.simulated_table import simulated_table
from hil.staff import DEALER
from tests.support import ROOT, slow, uth


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize(
    ("rounds", "rules", "deal"),
    [
        slow(60, "standard", "after-hands"),
        slow(25, "multi-box", "by-street"),
        slow(25, "three-pool", "board-first"),
        (25, "one-meter", "after-hands"),
        slow(25, "side-bets", "after-hands"),
        slow(25, "six-card", "by-street"),
    ],
)
def test_every_round_that_the_robot_deals_agrees_with_the_judge_and_with_settle(tmp_path, rounds, rules, deal):
    printed = uth(
        "demo",
        "--rounds",
        rounds,
        "--seed",
        7,
        "--rules",
        rules,
        "--deal",
        deal,
        "--data",
        tmp_path,
        "--json",
    ).stdout
    dealt = lines(printed)
    settled = uth("settle", "--rules", rules, "--json", stdin="\n".join(json.dumps(each["round"]) for each in dealt))
    assert (len(dealt), lines(settled.stdout)) == (rounds, [each["result"] for each in dealt])
    house = judge.described(load_rules(rules))
    assert [judge.miscall(house, each["round"], each["result"]) for each in dealt] == [None] * rounds
    assert uth("history", "--data", tmp_path, "--json", "--verify").stdout == printed
    seats = [seat for each in dealt for seat in each["round"]["seats"]]
    assert None not in [amount for seat in seats for amount in seat.values()]
    assert {seat["street"] for seat in seats} == {
        "preflop",
        "flop",
        "river",
        *["before_deal"] * (rules == "multi-box"),
    }
    check_table(tmp_path)


@pytest.mark.slow
def test_a_seed_repeats_and_a_second_run_carries_on(tmp_path):
    first, second = (
        lines(uth("demo", "--rounds", 3, "--seed", 1, "--data", tmp_path, "--json").stdout) for _ in range(2)
    )
    assert [each["round"] for each in first] == [each["round"] for each in second]
    assert [each["number"] for each in second] == [4, 5, 6]
    for_a_person = uth("history", "--data", tmp_path).stdout
    assert (for_a_person.count("SIMULATED"), first[0]["result"]["dealer"]["name"] in for_a_person) == (
        6,
        True,
    )


def test_the_demo_never_adds_its_staff_to_a_real_table(tmp_path):
    Roster.at(tmp_path).add(DEALER, "9753")
    assert "real staff list" in uth("demo", "--data", tmp_path).stderr
    setup = settings_from(simulated_table(tmp_path, tmp_path)).setup
    Journal(tmp_path, setup.model_copy(update={"mode": "live"})).close()
    assert "made with mode = 'live'" in uth("demo", "--data", tmp_path).stderr
    assert len(Roster.at(tmp_path).members()) == 1


@pytest.mark.slow
def test_the_wheel_works_away_from_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT],
        check=True,
        capture_output=True,
    )
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site]
    subprocess.run([*pip, *tmp_path.glob("*.whl")], check=True, capture_output=True)
    # -S keeps the editable install out, and leaves its dependencies to PYTHONPATH.
    done = subprocess.run(
        [sys.executable, "-S", site / "bin/uth", "demo", "--rounds", "1", "--rules", "multi-box", "--json"],
        env=os.environ | {"PYTHONPATH": f"{site}:{sysconfig.get_path('purelib')}"},
        cwd=tmp_path,
        capture_output=True,
    )
    assert lines(done.stdout)[0]["status"] == "settled"
    for folder in (
        "controller/web/static",
        "controller/web/templates",
        "controller/config/tables",
        "hil/felt/static",
    ):
        assert {path.name for path in (site / folder).rglob("*")} == {path.name for path in (ROOT / folder).rglob("*")}
