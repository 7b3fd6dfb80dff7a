import pytest

from controller.game import events
from controller.storage.site import Site
from hil.crew import Robot
from hil.rigs.virtual import VirtualRig
from hil.scenario import file, reporting, runner
from hil.scenario.replay import scenario_of
from tests.pit.support import MAJOR
from tests.support import rule_file, uth


def replay_all(table, folder):
    texts = ["\n".join(scenario_of(Site(table.rig.data), None, record.number)) for record in table.history]
    for number, text in enumerate(texts):
        (folder / f"{number:02}.scenario").write_text(text)
    done = runner.run(VirtualRig, list(file.find([str(folder)])), lambda _: None)
    assert ["\n".join(reporting.account(each)) for each in done.results if each.verdict != "passed"] == []
    return ["event for event" in text for text in texts]


@pytest.mark.slow
def test_ordinary_and_troubled_rounds_replay(table, tmp_path):
    Robot(table, 1).play_round()
    table.clear()

    table.start(2, also=["jackpot"], **MAJOR)
    table.draw(2)
    table.rig.set_working("reader", False)
    table.draw(1)
    table.rig.set_working("reader", True)
    table.do(events.ConfirmCount(count=3))
    table.place(2, "trips")
    table.go_to("showdown")
    table.approve(events.KeyCards(seats={2: "As Ks"}))
    table.confirm_cards()
    table.verify()
    table.finish()

    table.start(1)
    table.deal("2c 3d 2c")
    table.approve(events.Void(reason='The "same" card; twice # it\'s odd'))
    table.do(events.ChangeDeck())

    table.start(1, 3)
    table.go_to("flop")
    table.rig.restart()
    table.finish()

    table.start(4)
    table.finish()
    table.approve(events.Amend(round=5, reason="Dispute"))
    table.approve(events.CorrectChoice(seat=4, choice="fold", street="flop"))
    table.next()

    table.approve(events.RetireReader())
    for _ in range(2):
        table.start(1)
        table.finish()

    table.do(events.RestoreReader())
    table.start(1)
    table.draw(3)
    table.rig.restart()
    table.approve(events.Void(reason="Lost count"))
    assert replay_all(table, tmp_path) == [True, True, True, False, False, True, False, False]


def test_a_round_carries_its_own_rules_and_order(open_table, tmp_path):
    rules = rule_file(tmp_path, "multi-box", cap=20_000, blind={"straight": "none"})
    table = open_table(table={"rules": rules, "seats": 7}, deal={"board": "by_street", "burn_before": ["flop"]})
    for _ in range(3):
        Robot(table, 2).play_round()
    table.approve(events.Amend(round=3, reason="To be dealt as it stands"))
    table.approve(events.KeyCards(dealer=" ".join(reversed(table.view.felt.dealer.cards))))
    table.next()
    assert replay_all(table, tmp_path) == [True, True, False]


def test_a_replay_names_no_card_of_the_next_deal_and_no_open_round(table):
    table.start(1, board="2c 3c 4d 9h Js", dealer="Kd Kc", seats={1: "Qd Qc"})
    table.go_to("showdown")
    table.deal("7h")
    table.next()
    written = uth("hil", "replay", "--data", table.rig.data, "--round", 1).stdout
    assert ("Qd Kd Qc Kc" in written, "7h" in written) == (True, False)
    assert "not been closed" in uth("hil", "replay", "--data", table.rig.data, "--round", 2).stderr
