import json

import pytest

from hil.benchmarks import amending, console
from tests.support import uth


@pytest.mark.slow
def test_it_measures_every_target_and_its_baseline(short_path):
    """How fast is for the machine to say. What is checked here is the same on any."""
    done = uth("bench", "--quick", "--json", "--scratch", short_path)
    figures = {each["what"]: each for each in map(json.loads, done.stdout.splitlines())}
    assert (done.returncode, sum(each["limit"] is not None for each in figures.values())) == (0, 16)
    card, bare = (figures[f"{what}, median"]["value"] for what in ("Card to display", "Bare loop"))
    ratio = figures["Card to display, median over the bare loop's"]
    assert (ratio["value"], ratio["limit"]) == (card / bare, 2)
    assert figures["Idle: written to disk"]["value"] == 0
    assert list(short_path.iterdir()) == []


def test_it_refuses_a_history_that_the_disk_cannot_hold(tmp_path):
    assert "GB free" in uth("bench", "--scratch", tmp_path / "none").stderr


@pytest.mark.slow
def test_the_console_answers_every_question_of_its_benchmark(capsys):
    console.benchmark(days=3, booked_days=2, rounds_a_day=24)
    assert capsys.readouterr().out.splitlines()[-1].startswith("  A regulator's download")


def test_the_benchmark_of_an_old_amendment_runs(capsys):
    amending.benchmark(days=2)
    assert capsys.readouterr().out.splitlines()[-1].startswith("A round from 11,520 rounds ago")
