from itertools import product

import pytest

from controller.game import events
from controller.game.rules import Limits
from tests.support import refused, rule_file

CARDS = "2s 3s 4s 5s 6s 7s 8s 9s Ts Js Qs Ks As"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("order", "seat_1", "dealer", "board", "burns"),
    [
        ({}, "2s 5s", "4s 7s", "8s 9s Ts Js Qs", ""),
        ({"hands": "packets"}, "2s 3s", "6s 7s", "8s 9s Ts Js Qs", ""),
        (
            {"hands": "packets", "board": "first", "spread": [5, 4, 3, 2, 1]},
            "7s 8s",
            "Js Qs",
            "6s 5s 4s 3s 2s",
            "",
        ),
        ({"burn_before": ["flop"]}, "2s 5s", "4s 7s", "9s Ts Js Qs Ks", "8s"),
        (
            {"board": "by_street", "burn_before": ["flop", "turn"], "spread": [3, 2, 1, 5, 4]},
            "2s 5s",
            "4s 7s",
            "Js Ts 9s As Ks",
            "8s Qs",
        ),
    ],
)
def test_each_card_lands_where_the_dealing_order_says(open_table, order, seat_1, dealer, board, burns):
    table = open_table(deal=order)
    table.start(1, 4)
    table.play(1)
    table.play(4)
    table.deal(" ".join(CARDS.split()[: 11 + len(burns.split())]))
    table.finish()
    record = table.history[0].model_dump(mode="json")
    dealt = record["round"]
    assert (dealt["seats"][0]["cards"], dealt["dealer"], dealt["board"], record["burns"]) == (
        seat_1,
        dealer,
        board,
        burns,
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hands", "board", "burns"),
    list(product(["singly", "packets"], ["first", "after_hands", "by_street"], [[], ["flop", "turn"]])),
)
def test_the_turn_decides_the_pool_in_every_order(open_table, hands, board, burns):
    table = open_table(deal={"hands": hands, "board": board, "burn_before": burns, "spread": [3, 2, 1, 5, 4]})
    table.start(2, 3, also=["jackpot"], board="Qs Js 2h Ts 3d", seats={3: "As Ks"})
    table.go_to("showdown")
    assert table.seat(3).result.award == "major"


def test_street_by_street_a_draw_closes_the_street(open_table):
    table = open_table(deal={"board": "by_street", "burn_before": ["flop"]})
    table.start(1, 2)
    table.deal()
    table.play(1)
    table.draw()
    assert (table.view.phase, table.view.cards_owed, table.seat(1).provisional) == ("flop", 3, False)
    with refused("3 more to deal"):
        table.next()


def test_the_whole_board_is_dealt_even_when_every_box_has_folded(open_table):
    table = open_table(deal={"board": "by_street"})
    table.start(1)
    table.deal()
    table.fold(1)
    table.finish()
    assert None not in table.history[0].round.board


def test_a_house_may_show_the_board_but_then_cannot_reopen(open_table):
    table = open_table(procedures={"show_board": True})
    table.start(1, board="Qd 8d 3d 5s Jc")
    table.deal()
    assert table.view.felt.board.cards == ["XX"] * 5
    table.next()
    assert (table.view.felt.board.cards, table.view.felt.dealer.cards) == (
        ["Qd", "8d", "3d", "XX", "XX"],
        ["XX", "XX"],
    )
    with refused("not possible now"):
        table.do(events.Reopen())


@pytest.fixture
def multi_box(open_table):
    return open_table(table={"rules": "multi-box", "seats": 7})


def test_an_unseen_box_plays_before_the_deal_and_cannot_fold(multi_box):
    table = multi_box
    table.bet(2, "play")
    table.do(events.KeyStakes(seat=2, ante=500, play=500))
    table.start(1, board="Kc 9d 6h 4s 2c", dealer="As Jd", seats={1: "Qs 3d", 2: "Kd 3h"})
    table.deal()
    assert table.seat(2).remarks == ["Unseen"]
    with refused("already decided"):
        table.do(events.SetChoice(seat=2, choice="fold"))
    table.fold(2)
    table.go_to("showdown")
    assert table.calls(1) == {"ante": "lose", "blind": "push", "play": "push"}
    assert (table.seat(2).street, table.seat(2).result.net["ante"]) == ("before_deal", 500)


def test_a_fold_counts_on_the_river_only(multi_box):
    table = multi_box
    table.start(1)
    table.deal()
    with refused("river only"):
        table.do(events.SetChoice(seat=1, choice="fold"))
    assert table.seat(1).remarks == []
    table.fold(1)
    assert table.seat(1).remarks == ["No fold before the river"]
    table.go_to("river", play=False)
    assert table.seat(1).remarks == []
    table.go_to("showdown", play=False)
    assert (table.seat(1).choice, table.seat(1).street) == ("fold", "river")


@pytest.mark.parametrize(
    ("unseen", "reason"),
    [([], "Seat 3: an extra box"), ([2], "Seat 3: an extra box"), ([1, 2, 3], "Seat 1: one box must")],
)
def test_a_player_sees_exactly_one_of_their_boxes(multi_box, unseen, reason):
    multi_box.do(events.TieBoxes(seats=[1, 2, 3]))
    for seat in unseen:
        multi_box.play(seat)
    with refused(reason):
        multi_box.start(1, 2, 3)


def test_a_player_has_six_boxes_at_most_and_keeps_them_until_untied(multi_box):
    table = multi_box
    with refused("6 boxes at most"):
        table.do(events.TieBoxes(seats=[1, 2, 3, 4, 5, 6, 7]))
    table.do(events.TieBoxes(seats=[1, 2, 3]))
    table.play(2)
    table.start(1, 2)
    table.finish()
    assert (table.history[0].players, table.seat(3).player) == ([(1, 2)], (1, 2, 3))
    table.do(events.TieBoxes(seats=[2]))
    assert (table.seat(2).player, table.seat(3).player) == ((), (1, 3))


def test_rules_without_a_jackpot_ignore_its_sensors(multi_box):
    multi_box.start(1, also=["jackpot"])
    multi_box.go_to("showdown")
    assert (multi_box.view.meters, multi_box.notices, "jackpot" in multi_box.calls(1)) == ({}, "", False)


def test_the_dealer_is_asked_for_amounts_where_a_win_might_reach_the_cap(open_table, tmp_path):
    table = open_table(table={"rules": rule_file(tmp_path, cap=100_000)})
    table.start(1, 2, board="Kh Qh Jh 4c 4d", dealer="8s 2c", seats={1: "Th 9h", 2: "Ks 3d"})
    table.go_to("showdown", keying=False)
    assert (table.view.prompt.text, table.ways_out) == ("Key the amounts at seat 1", ["key_stakes"])
    table.do(events.KeyStakes(seat=1, ante=2500, play=10_000))
    assert (table.hold, table.seat(1).result.net["blind"], table.seat(1).remarks) == (
        None,
        87_500,
        ["Capped"],
    )


def test_a_supervisor_changes_the_limits_between_rounds_and_they_outlast_a_restart(table):
    limits = Limits(ante_min=1000, ante_max=5000, trips_min=500, trips_max=2500)
    table.approve(events.SetLimits(limits=limits))
    table.rig.restart()
    table.start(1)
    table.do(events.KeyStakes(seat=1, ante=500))
    assert (table.view.limits, table.seat(1).remarks) == (limits, ["Outside the limits"])
    with refused("not possible now"):
        table.approve(events.SetLimits(limits=limits))


def test_a_round_keeps_the_rules_that_it_was_dealt_under(table):
    flush = {"board": "Qd 8d 3d 5s Jc", "seats": {1: "Ad 2d"}}
    table.start(1, also=["trips"], **flush)
    table.deal()
    table.rig.restart(table={"rules": "three-pool"})
    table.finish()
    table.start(1, also=["trips"], **flush)
    table.finish()
    assert [(each.rules, each.result.seats[0].wagers["trips"].odds) for each in table.history] == [
        ("standard", "7:1"),
        ("three-pool", "7:2"),
    ]


def test_hands_dealt_to_empty_seats_never_show_as_the_board(open_table):
    table = open_table(deal={"board": "by_street", "burn_before": ["flop"]}, procedures={"show_board": True})
    table.start(1)
    table.deal("2c 7d 9h Kh 3c 8d Th As")
    assert table.view.felt.board.cards == ["XX", "XX", "XX", "", ""]
