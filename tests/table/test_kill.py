"""The real `uth run`, killed without warning."""

import threading
from contextlib import suppress

import httpx
import pytest

from controller.game import events
from controller.game.refusal import Refused
from hil.crew import Robot
from hil.invariants import check_table
from tests.support import eventually, uth


def test_a_daemon_killed_in_each_phase_comes_back_in_that_phase(run_table):
    table, survived = run_table(), []

    def crash():
        before = table.view
        table.rig.kill()
        table.rig.start()
        table.rig.wait_for_start()
        table.rig.wait(lambda view: view.meters == before.meters)
        assert (table.view.phase, table.view.felt, table.view.dealer) == (
            before.phase,
            before.felt,
            before.dealer,
        )
        survived.append((table.view.phase, table.hold))

    crash()
    table.open()
    table.bet(1, "jackpot")
    table.do(events.KeyStakes(seat=1, ante=500))
    crash()
    table.start(2, board="Qs Js Ts 2h 3d", dealer="9c 9d", seats={1: "As Ks"})
    table.rig.wait(lambda view: view.meters["mega"] == 5_000_050)
    table.draw(4)
    crash()
    table.do(events.ConfirmCount(count=4))
    for phase in ("preflop", "flop", "river"):
        table.go_to(phase)
        crash()
    table.next()
    table.confirm_cards()
    table.key_what_is_asked()
    table.rig.wait(lambda view: view.felt.seats[0].award_amount)
    crash()
    table.approve(events.VerifyAward())
    table.next()

    assert survived == [
        ("closed", None),
        ("betting", None),
        ("dealing", "H2"),
        ("preflop", None),
        ("flop", None),
        ("river", None),
        ("showdown", "H11"),
    ]
    (record,) = table.history
    assert (record.result.seats[0].net["blind"], record.awards[0].amount) == (250_000, 5_000_050)
    check_table(table.rig.data)


@pytest.mark.slow
def test_killed_at_full_speed_it_keeps_every_round_that_it_showed(run_table):
    table = run_table()
    robot = Robot(table, seed=3)

    def play():
        with suppress(httpx.TransportError, TimeoutError, Refused):
            while True:
                robot.move()

    for goal in (3, 6, 9):
        player = threading.Thread(target=play)
        player.start()
        eventually(lambda goal=goal: table.view.felt.number >= goal)
        table.rig.kill()
        player.join()
        shown = table.view
        table.rig.start()
        table.rig.wait_for_start()
        assert table.view.step >= shown.step
        assert len(table.history) >= shown.last_closed
        if table.view.phase != "betting":
            table.approve(events.Void(reason="Power cut"))
        elif table.hold:
            table.do(events.DropCards())
    check_table(table.rig.data)


def test_a_second_daemon_on_the_same_data_refuses_to_start(run_table):
    second = uth("run", "--config", run_table().rig.config)
    assert (second.returncode, "is in use by a running uth" in second.stderr) == (1, True)


def test_it_stops_cleanly_when_told_to(run_table):
    table = run_table()
    assert (table.rig.process.stop(), table.rig.process.logged[-1]["event"]) == (0, "table_stopped")
