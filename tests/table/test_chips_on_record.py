"""The record tells the truth about chips, and no mistake with them is a dead end."""

import pytest

from controller.game import events
from controller.game.terms import Spot
from hil.staff import DEALER
from tests.support import refused


def notes(table):
    return [note.text for note in table.history[-1].notes]


@pytest.mark.parametrize(("is_removed", "fate"), [(True, "came off"), (False, "came off at the showdown")])
def test_a_late_chip_s_fate_who_cleared_it_and_any_call_are_noted(table, is_removed, fate):
    table.start(1)
    table.deal()
    table.place(1, "trips")
    if is_removed:
        table.lift(1, "trips")
    else:
        table.do(events.CallSupervisor())
    table.do(events.ClearAlerts())
    table.finish()
    assert f"Seat 1: the late Trips chip {fate}" in notes(table)
    assert ("A supervisor was called" in notes(table)) != is_removed
    assert [note.by for note in table.history[0].notes if note.text.startswith("Cleared at the table")] == [DEALER]


@pytest.mark.parametrize(("amounts", "is_noted"), [([999_900, 500], False), ([500, 999_900], True)])
def test_only_an_amount_that_stood_is_noted_as_outside_the_limits(table, amounts, is_noted):
    table.bet(1)
    for ante in amounts:
        table.do(events.KeyStakes(seat=1, ante=ante))
    table.next()
    table.finish()
    assert any("outside the limits" in note for note in notes(table)) == is_noted


def test_an_amount_dropped_by_a_lifted_chip_is_said_and_kept_for_the_form(table):
    table.bet(1)
    table.do(events.KeyStakes(seat=1, ante=2500))
    table.lift(1, "ante")
    table.place(1, "ante")
    seat = table.seat(1)
    assert (seat.stakes.ante, seat.dropped_stakes.ante) == (None, 2500)
    assert seat.remarks == ["A chip moved: key the amounts again"]


def test_a_play_chip_that_came_unwatched_is_not_put_on_one_street(table):
    table.start(1)
    table.deal()
    table.do(events.KeyStakes(seat=1, ante=500))
    table.rig.set_working("sensors", False)
    table.next()
    table.play(1)
    table.rig.set_working("sensors", True)
    table.finish()
    assert "Seat 1 played pre-flop or on the flop: the table could not see which" in notes(table)
    assert table.history[0].round.seats[0].play is None


def test_a_draw_does_not_lock_a_lone_play_chip(open_table):
    table = open_table(deal={"board": "by_street"})
    table.start(1)
    table.deal()
    table.move_chips(place=[Spot(1, "play")], lift=[Spot(1, "ante"), Spot(1, "blind")])
    table.deal("2h")
    assert (table.hold, table.view.phase) == ("H13", "preflop")
    table.do(events.SetChoice(seat=1, choice="fold"))
    assert (table.hold, table.view.phase, table.seat(1).choice) == (None, "flop", "fold")


@pytest.mark.parametrize(("street", "play"), [("flop", 1000), ("river", 500), ("preflop", None)])
def test_a_play_with_one_possible_amount_has_it(table, street, play):
    table.start(1)
    table.do(events.KeyStakes(seat=1, ante=500))
    table.go_to(street, play=False)
    table.play(1)
    assert table.seat(1).stakes.play == play
    table.finish()
    assert table.history[0].round.seats[0].play == play


def test_a_jackpot_seat_that_is_left_after_going_back_to_betting_can_be_emptied(table):
    table.bet(2)
    table.start(1, also=["jackpot"])
    table.do(events.Reopen())
    table.lift(1, "ante", "blind", "jackpot")
    table.approve(events.SetSpot(seat=1, wager="jackpot", chip=False))
    table.next()
    assert (table.view.phase, table.view.lamps.jackpot, table.view.meters["mega"]) == ("dealing", [], 5_000_000)


def test_a_blind_that_is_added_under_h1_lets_the_bets_lock(table):
    table.place(1, "ante")
    table.deal("2h")
    with refused("Blind"):
        table.do(events.LockAtFirstCard())
    table.place(1, "blind")
    table.bet(2)
    table.do(events.LockAtFirstCard())
    table.finish()
    assert [seat.seat for seat in table.history[0].round.seats] == [1]
    assert "Seat 1: the bet was put right after the first card" in notes(table)


def test_a_count_cannot_pass_the_deal_and_can_be_keyed_again(table):
    table.start(1)
    table.draw(3)
    table.rig.send_from_reader(b"\xff\r\n")
    assert table.hold == "H2"
    with refused("9 cards"):
        table.do(events.ConfirmCount(count=11))
    table.do(events.ConfirmCount(count=9))
    assert table.view.phase == "preflop"
    table.do(events.Reopen())
    assert table.hold == "H2"
    table.do(events.ConfirmCount(count=3))
    assert (table.view.phase, table.view.cards_owed) == ("dealing", 6)


def test_a_late_chip_that_comes_off_after_going_back_a_step_came_off(table):
    table.start(1)
    table.place(1, "trips")
    table.do(events.Reopen())
    table.lift(1, "trips")
    table.next()
    table.finish()
    assert [note for note in notes(table) if "the late Trips" in note] == ["Seat 1: the late Trips chip came off"]


def test_a_late_chip_that_is_still_there_at_the_close_was_left_on(table):
    table.start(1)
    table.deal()
    table.place(1, "trips")
    table.go_to("showdown")
    table.next()
    assert "Seat 1: the late Trips chip was left on" in notes(table)


def test_a_late_chip_on_a_spot_that_goes_out_of_service_is_not_said_to_have_come_off(table):
    table.start(1)
    table.deal()
    table.place(1, "trips")
    table.approve(events.SetService(seat=1, wager="trips", in_service=False))
    table.finish()
    assert notes(table)[-1] == "Seat 1: the table could not see what became of the Trips chip"
