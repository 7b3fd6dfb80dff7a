import pytest

from controller.game import events
from controller.game.refusal import NeedsApproval
from controller.game.terms import Spot, Wager
from controller.table.requests import Stale
from hil.staff import DEALER
from tests.support import refused

FLUSH = {"board": "Qd 8d 3d 5s Jc", "dealer": "Js 9c", "seats": {1: "Ad 2d"}}


def test_an_ordinary_round_takes_five_presses_and_no_typing(table):
    table.bet(1, "trips")
    table.bet(3)
    table.bet(6)
    table.next()
    table.deal("Ad 7c 4h Js  2d 2c Th 9c  Qd 8d 3d 5s Jc")
    table.play(1)
    table.next()
    table.play(6)
    table.next()
    table.fold(3)
    table.next()
    assert table.view.felt.dealer_result.name == "Pair of jacks, queen kicker"
    assert table.seat(1).result.name == "Flush, ace high"
    assert table.calls(1) == {"ante": "1:1", "blind": "3:2", "play": "1:1", "trips": "7:1"}
    assert table.calls(3) == {"ante": "lose", "blind": "lose"}
    assert table.calls(6) == {"ante": "lose", "blind": "lose", "play": "lose"}
    table.next()
    (record,) = table.history
    assert [(seat.street, seat.ante, seat.play) for seat in record.round.seats] == [
        ("preflop", None, None),
        ("river", None, 0),
        ("flop", None, None),
    ]
    assert (record.dealt_by, record.notes) == (DEALER, [])


@pytest.mark.parametrize("seats", [1, 7])
def test_a_full_table_of_any_size(open_table, seats):
    table = open_table(table={"seats": seats})
    table.start(*range(1, seats + 1))
    assert table.view.cards_owed == 2 * seats + 7
    table.finish()
    assert len(table.history[0].result.seats) == seats


@pytest.mark.parametrize(
    ("chips", "reason"),
    [
        ([], "No seat has an Ante"),
        (["ante"], "Seat 2: Ante without a Blind"),
        (["blind"], "Seat 2: Blind without an Ante"),
        (["trips"], "Seat 2: Trips without an Ante"),
        (["jackpot"], "Seat 2: Jackpot without an Ante"),
        (["ante", "blind", "play"], "Seat 2: Play chip before the deal"),
    ],
)
def test_no_more_bets_is_refused_with_the_seat_and_the_reason(table, chips, reason):
    table.place(2, *chips)
    assert table.view.prompt.next is None
    with refused(reason):
        table.next()


def test_jackpot_wagers_latch_light_their_lamps_and_outlast_a_reopening(table):
    table.start(1, 2, also=["jackpot"])
    assert "Collect 2 jackpot chips" in table.view.prompt.detail
    table.clear(Wager.JACKPOT)
    table.rig.pass_time(10)
    assert (table.view.lamps.jackpot, table.notices) == ([1, 2], "")
    table.do(events.Reopen())
    table.bet(3, "jackpot")
    table.next()
    assert (table.view.lamps.jackpot, table.view.meters["mega"]) == ([1, 2, 3], 5_000_150)


def test_only_a_supervisor_gives_a_latched_jackpot_wager_back(table):
    table.start(1, also=["jackpot"])
    table.do(events.Reopen())
    give_back = events.SetSpot(seat=1, wager="jackpot", chip=False)
    with refused("supervisor", NeedsApproval):
        table.do(give_back)
    table.approve(give_back)
    assert (table.view.lamps.jackpot, table.view.meters["mega"]) == ([], 5_000_000)


def test_the_display_shows_where_the_next_card_goes(table):
    table.start(2, 5)
    prompts = []
    while table.view.cards_owed:
        with refused("more to deal"):
            table.next()
        prompts.append(table.view.prompt.text)
        table.draw()
    assert prompts[:4] == ["Deal to seat 2", "Deal to seat 5", "Deal to yourself", "Deal to seat 2"]
    assert prompts[-2:] == ["Deal the board: turn", "Deal the board: river"]


def test_betting_cannot_reopen_once_a_card_is_out(table):
    table.start(1)
    table.draw()
    with refused("not possible now"):
        table.do(events.Reopen())


def test_a_decision_is_provisional_until_its_street_closes(table):
    table.start(1)
    table.deal()
    table.fold(1)
    assert (table.seat(1).choice, table.seat(1).provisional) == ("fold", True)
    table.bet(1, "play")
    table.lift(1, "play")
    table.next()
    assert (table.seat(1).choice, table.notices) == ("check", "")


def test_the_dealer_sets_a_box_by_key_and_the_player_may_still_act(table):
    table.start(1, 2)
    table.deal()
    table.do(events.SetChoice(seat=1, choice="play"))
    table.do(events.SetChoice(seat=2, choice="check"))
    table.play(2)
    table.next()
    table.rig.pass_time(10)
    assert (table.seat(1).choice, table.seat(2).choice, table.notices) == ("play", "play", "")
    with refused("already decided"):
        table.do(events.SetChoice(seat=1, choice="fold"))


def test_chips_that_say_play_and_fold_at_once_are_not_guessed_at(table):
    table.start(1)
    table.deal()
    table.play(1)
    table.fold(1)
    with refused("Seat 1: a Play chip, but no Ante or Blind"):
        table.next()


def test_a_fold_with_a_side_wager_says_tuck_the_cards_and_is_still_paid(table):
    table.bet(2)
    table.start(1, also=["trips"], **FLUSH)
    table.deal()
    table.fold(1)
    table.fold(2)
    assert (table.seat(1).remarks, table.seat(2).remarks) == (["Tuck the cards"], [])
    table.go_to("showdown")
    assert table.calls(1) == {"ante": "lose", "blind": "lose", "trips": "7:1"}
    assert (table.seat(2).hand.cards, table.seat(2).result.name) == (["XX", "XX"], None)


def test_a_street_closed_by_mistake_is_reopened_on_the_record(table):
    table.start(1, 2)
    table.deal()
    table.do(events.SetChoice(seat=2, choice="fold"))
    table.next()
    table.do(events.Reopen())
    table.play(1)
    table.finish()
    (record,) = table.history
    assert [(seat.street, seat.folded) for seat in record.round.seats] == [
        ("preflop", False),
        ("preflop", True),
    ]
    assert "Decisions pre-flop reopened. They stood: seat 1 check, seat 2 fold" in [note.text for note in record.notes]


def test_showdown_cannot_be_reopened_since_the_cards_have_been_shown(table):
    table.start(1)
    table.go_to("showdown")
    with refused("not possible now"):
        table.do(events.Reopen())


def test_closing_the_river_on_an_undecided_box_asks_first(table):
    table.start(1, 2)
    table.go_to("river", play=False)
    table.play(1)
    table.next()
    assert (table.view.prompt.text, table.ways_out) == (
        "No decision at seat 2",
        ["fold_undecided", "keep_waiting"],
    )
    with refused("on hold"):
        table.next()
    table.do(events.KeepWaiting())
    table.next()
    table.do(events.FoldUndecided())
    assert (table.view.phase, table.seat(1).choice, table.seat(2).choice) == ("showdown", "play", "fold")


def test_chips_left_on_the_spots_are_the_next_bets_but_their_amounts_are_not(table):
    table.start(1, **FLUSH)
    table.go_to("showdown")
    table.do(events.KeyStakes(seat=1, ante=505, play=2020))
    assert table.seat(1).result.net["blind"] == 757
    table.lift(1, "play")
    table.next()
    assert (table.view.prompt.next, table.seat(1).stakes.ante) == ("No more bets", None)


def test_a_keyed_play_must_fit_its_street(table):
    table.start(1)
    table.deal()
    with refused("no Play wager"):
        table.do(events.KeyStakes(seat=1, ante=500, play=2000))
    table.play(1)
    with refused("pre-flop must be 3x or 4x"):
        table.do(events.KeyStakes(seat=1, ante=500, play=1000))
    table.do(events.KeyStakes(seat=1, ante=500, play=2000))
    table.lift(1, "play")
    table.next()
    table.finish()
    seat = table.history[0].round.seats[0]
    assert (seat.ante, seat.street, seat.play) == (500, "flop", 1000)


def test_a_hand_passing_over_a_sensor_is_no_chip(table):
    table.start(1)
    table.deal()
    chips = table.rig.covered
    table.rig.cover({*chips, Spot(1, Wager.PLAY)})
    table.rig.pass_time(0.1)
    table.hold_button(True)
    table.rig.pass_time(0.1)
    table.rig.cover(chips)
    table.rig.pass_time(1)
    assert (table.view.phase, table.seat(1).choice) == ("flop", "check")


def test_a_chip_put_down_just_before_next_counts_and_one_just_after_does_not(table):
    table.start(1, 2)
    table.deal()
    for arrival in (Spot(1, Wager.PLAY), "NEXT", Spot(2, Wager.PLAY)):
        table.rig.cover({*table.rig.covered, arrival})
        table.rig.pass_time(0.05)
    table.rig.pass_time(1)
    assert [(seat.street, seat.provisional) for seat in table.view.felt.seats[:2]] == [
        ("preflop", False),
        ("flop", True),
    ]


def test_a_double_press_is_one_step(open_table):
    table = open_table(timing={})
    table.start(1)
    table.deal()
    table.rig.pass_time(1)
    for _ in range(2):
        table.hold_button(True)
        table.rig.pass_time(0.1)
        table.hold_button(False)
        table.rig.pass_time(0.1)
    assert (table.view.phase, table.rig.table.screen.refusal) == ("flop", None)


def test_the_same_press_from_two_screens_is_one_step(table):
    table.start(1)
    table.deal()
    seen = table.view.step
    table.rig.command(events.Next(), DEALER, step=seen)
    table.rig.pass_time(60)
    with refused("moved on", Stale):
        table.rig.command(events.Next(), DEALER, step=seen)


def test_a_button_that_is_down_at_boot_was_not_pressed(table):
    table.start(1)
    table.deal()
    table.hold_button(True)
    table.rig.restart()
    assert table.view.phase == "flop"


def test_a_refused_button_says_why_on_the_screen(table):
    table.place(4, "ante")
    table.hold_button(True)
    assert table.rig.table.screen.refusal.text == "Seat 4: Ante without a Blind."


def test_a_side_wager_that_wins_on_other_cards_names_its_hand(open_table):
    table = open_table(table={"rules": "six-card"})
    cards = {"board": "As Jd Jh 5s 2c", "dealer": "Js 9c", "extra": "Ac Kd Kh 3c", "seats": {1: "4s Ks", 2: "8d 7c"}}
    table.start(1, 2, also=["six_card"], **cards)
    table.go_to("showdown")
    assert [table.seat(seat).remarks for seat in (1, 2)] == [["Six card: three of a kind"], []]
