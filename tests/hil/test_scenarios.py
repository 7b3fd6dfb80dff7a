from xml.etree import ElementTree

import pytest

from controller.game import events
from controller.problem import Problem
from hil.crashes import check_came_back
from hil.invariants import Violation
from hil.rigs.rig import BrokenRig
from hil.rigs.sim import SimRig
from hil.rigs.virtual import VirtualRig
from hil.scenario import file, reporting, runner
from hil.scenario.words import VERBS
from tests.support import ROOT, refused, slow, uth

FAMILIES = sorted({name.partition("-")[0] for name in file.SHIPPED})
AT_THE_WIRE = [name for name in file.SHIPPED if name.startswith(("reader-", "unplug-"))]
AT_THE_WIRE += ["fault-hang", "fault-split-bytes", "wrong-full-disk"]
SHORT = 'bet 1 trips\nnext\nexpect says "Deal to seat 1"\n'


def written(folder, text, name="own"):
    (path := folder / f"{name}.scenario").write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def wrong_on(rig, names):
    done = runner.run(rig, list(file.find(names)), lambda _: None)
    return {each.scenario.name: list(reporting.account(each)) for each in done.results if each.verdict != "passed"}


@pytest.mark.parametrize("family", [slow(each) if each in ("fault", "unplug", "wrong") else each for each in FAMILIES])
def test_the_shipped_scenarios_pass_on_virtual_time(family):
    beyond = [each.name for each in file.find([family]) if runner.why_not(VirtualRig(), each)]
    assert set(beyond) <= {*AT_THE_WIRE, "fault-power-cut"}
    assert wrong_on(VirtualRig, [family]).keys() == set(beyond), wrong_on(VirtualRig, [family])


@pytest.mark.slow
def test_those_about_devices_and_the_process_pass_at_the_wire():
    assert wrong_on(SimRig, AT_THE_WIRE) == {}


def test_the_manual_has_every_step():
    manual = (ROOT / "docs/scenarios.md").read_text()
    assert [verb for verb in VERBS if f"`{verb}" not in manual] == []


@pytest.mark.slow
def test_a_failure_shows_its_step_and_a_skip_its_reason_in_each_report(tmp_path):
    written(tmp_path, SHORT, "good")
    written(tmp_path, 'bet 1\nrefused "<b>never</b>" next\n', "bad")
    written(tmp_path, "cut power\nexpect hold none\n", "beyond")
    done = uth("hil", "run", tmp_path, "--junit", tmp_path / "r.xml", "--html", tmp_path / "r.html")
    assert done.returncode == 1
    for line in ("bad.scenario:2: refused", "Expected: a refusal", "Seen:     it was accepted", "cannot cut the power"):
        assert line in done.stdout
    suite = ElementTree.parse(tmp_path / "r.xml").find("testsuite")
    assert {case.get("name"): [each.tag for each in case][:1] for case in suite.iter("testcase")} == {
        "bad": ["failure"],
        "beyond": ["skipped"],
        "good": [],
    }
    assert {"uth-table", "software fingerprint", "Python"} <= {each.get("name") for each in suite.iter("property")}
    page = (tmp_path / "r.html").read_text()
    assert ("&lt;b&gt;never" in page, "<b>never" in page, "Place your bets" in page) == (True, False, True)


def test_tags_choose_scenarios_and_each_is_repeated(tmp_path):
    for name, tags in {"a-one": "Smoke, slow  # why", "b-two": "smoke", "c-three": "other", "d-four": "other"}.items():
        written(tmp_path, f"tags {tags}\n{SHORT}", name)
    choice = ("--tag", "smoke", "--tag", "c", "--without", "slow")
    done = uth("hil", "run", tmp_path, "--rig", "virtual", *choice, "--repeat", 2, "--junit", tmp_path / "r.xml")
    names = [case.get("name") for case in ElementTree.parse(tmp_path / "r.xml").iter("testcase")]
    assert (done.returncode, names) == (0, ["b-two #1", "c-three #1", "b-two #2", "c-three #2"])
    assert "Name one of a, b, c, d, other, slow, smoke." in uth("hil", "run", tmp_path, "--tag", "smok").stderr
    assert "leave no scenario" in uth("hil", "run", tmp_path, "--tag", "slow", "--without", "smoke").stderr


def test_a_broken_rig_is_no_failure_of_the_table(tmp_path):
    class LooseWire(VirtualRig):
        def set_working(self, part, working):
            raise BrokenRig("The relay does not answer.")

    scenarios = [file.load(written(tmp_path, text)) for text in ("unplug lamps\nexpect hold none", SHORT)]
    done = runner.run(LooseWire, scenarios, lambda _: None)
    assert [(each.verdict, each.reason) for each in done.results] == [
        ("broken", "The relay does not answer."),
        ("passed", ""),
    ]
    assert ElementTree.fromstring(reporting.as_junit(done)).find("testsuite").get("errors") == "1"


@pytest.mark.parametrize(
    "text",
    [
        SHORT.replace("\n", "\r\n").encode("utf-8-sig"),
        SHORT.replace("\n", "\r"),
        "BET 1, Trips  # a side wager\n\n\tNext \nExpect  says “Deal to seat 1”",
        SHORT.replace("bet 1", "bet\N{NO-BREAK SPACE}1"),
    ],
)
def test_a_file_as_people_save_it_means_the_same(tmp_path, text):
    clean, saved = (file.load(written(tmp_path, each)) for each in (SHORT, text))
    assert [step.call for step in saved.steps] == [step.call for step in clean.steps]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("bett 1", ":1: no step starts with 'bett 1'. Did you mean bet?"),
        ("expect bord As", "Did you mean expect board"),
        ("bet", "write: bet SEAT"),
        ("next 2", "write: next"),
        ("\nbet 9", ":2: '9' is not allowed"),
        ("deal As Xx", "not a card"),
        ("key viod reason=x", "must be one of"),
        ("key void", "reason: missing"),
        ('expect says "open', "No closing quotation"),
        ("expect seat 1 ante wins", "not a call"),
        ('refused "x" bet', "write: bet SEAT"),
        ("bet 1", "expects nothing"),
        ("tags <b>\nexpect hold none", ":1: a tag is up to 40 letters"),
        ("expect seat 1 ante take, ante push", "named twice"),
        ('expect says ""', "not allowed"),
        ("expect hold H99", "not a hold"),
        ("shuffler jams\nexpect hold H6", ":1: this step needs the line"),
        ('table table.mode = "live"\nexpect hold none', "the rest is the rig's"),
        ('table reader.port = "/dev/x"\nexpect hold none', "the rest is the rig's"),
        ("table deal.board = first\nexpect hold none", "line 1"),
        ('rules trips.flush = "lots"\nexpect hold none', "not odds"),
        (SHORT.encode("utf-16"), "not UTF-8"),
        ("next\n" * 5001, "more than 5000 steps"),
        ("#" * 300_000, "larger than"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_mistake_is_named_before_anything_runs(tmp_path, text, why):
    with refused(None, Problem) as refusal:
        file.load(written(tmp_path, text))
    assert why in str(refusal.value)


def test_the_first_ten_mistaken_steps_are_named_at_once(tmp_path):
    with refused(None, Problem) as refusal:
        file.load(written(tmp_path, "bett 1\nnext\n" * 30))
    lines = [int(mistake.split(":")[1]) for mistake in str(refusal.value).splitlines()]
    assert lines == [1, 3, 5, 7, 9, 11, 13, 15, 17, 19]


def test_one_scenario_leaves_nothing_for_the_next(tmp_path):
    limits = "limits.ante_min=2500 limits.ante_max=5000 limits.trips_min=100 limits.trips_max=200"
    untidy = f'approve set_limits {limits}\nbet 2 jackpot\nnext\nunplug lamps\nsend "[Game]<Ca"\nexpect phase dealing'
    clean = 'bet 1\nkey key_stakes seat=1 ante=500\ngo to showdown\nexpect never "limits"\nexpect meter mega +0'
    done = runner.run(VirtualRig, [file.load(written(tmp_path, text)) for text in (untidy, clean)], lambda _: None)
    assert [each.verdict for each in done.results] == ["passed", "passed"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        'send "[Game]<Card:4S>"\nexpect hold none',
        "bet 1\ngo to showdown\nexpect net 1 trips 0",
        "verify\nexpect hold none",
        "bet 1 jackpot\nnext\nexpect rise mega 48.5",
        "bet 1 jackpot\nnext\nexpect rise mega 50 5000049",
        "expect rise main 0",
        "bet 1 jackpot\nnext\nexpect left mega 100% 5000000",
        "bet 1 jackpot\nnext\nnote meters\ndeal As 9c Ks 9d Qs Js Ts 2h 3d\ngo to showdown\nexpect share 1 mega 99%",
        "amend oops\nexpect hold none",
    ],
)
def test_what_is_not_so_does_not_pass(tmp_path, text):
    assert runner.run(VirtualRig, [file.load(written(tmp_path, text))], lambda _: None).count("failed") == 1


@pytest.mark.slow
def test_nothing_that_was_shown_is_lost_to_kill_9():
    done = uth("hil", "crash", "--count", 5)
    assert (done.returncode, done.stdout[:28]) == (0, "Nothing was lost in 5 kills:"), done.stderr
    assert uth("hil", "crash", "--power").returncode == 3


def test_a_stack_that_has_been_played_does_not_come_back_when_the_next_deal_is_dropped(table):
    table.start(1, seats={1: "As Ks"})
    table.finish()
    table.deck.gather(table.view)
    assert table.deck.stack == {}


def test_after_a_crash_a_gain_may_have_become_known_but_may_not_have_changed(table):
    table.start(1, board="Qd 8d 3d 5s Jc", dealer="Qs 9c", seats={1: "Ad 2d"})
    table.go_to("showdown")
    unkeyed = table.view
    table.key_amounts(1, {"ante": 500, "play": 2000})
    keyed = table.view
    check_came_back(unkeyed, keyed)
    table.key_amounts(1, {"ante": 1000, "play": 4000})
    with pytest.raises(Violation, match="came back changed"):
        check_came_back(keyed, table.view)
    table.approve(events.KeyCards(seats={1: "Ah 2d"}))
    with pytest.raises(Violation, match="came back changed"):
        check_came_back(unkeyed, table.view)
