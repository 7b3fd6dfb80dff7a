"""Every box here stakes Ante 1000, Play 2000, Trips 200 and the jackpot, unless it says otherwise."""

import pytest

from controller.game.rules.legality import IllegalRound
from controller.game.settlement import settle
from controller.game.shapes import DealtRound
from controller.house.rule_file import load_rules
from tests.support import rule_file

DRY = "Kc 9d 6h 4s 2c"
FLUSH = ("Qd 8d 3d 5s Jc", "Js 9c", "Ad 2d")
ROYAL = ("Kh Qh Jh 4c 4d", "9s 2c", "Ah Th")


def settled(board, dealer, cards, rules="standard", **stakes):
    house = load_rules(rules)
    seat = {
        "seat": 1,
        "cards": cards,
        "ante": 1000,
        "play": 2000,
        "trips": 200,
        "jackpot": 500 * house.jackpot.offered,
    }
    return settle(house, DealtRound(board=board, dealer=dealer, seats=[seat | stakes])).seats[0]


def net(*hand, **options):
    """Ante, Blind, Play, Trips, jackpot."""
    return tuple(settled(*hand, **options).net.values())


@pytest.mark.parametrize(
    ("dealer", "cards", "standard", "multi_box"),
    [
        pytest.param("9s 3d", "Kd 3h", (1000, 0, 2000), (1000, 0, 2000), id="beats a pair"),
        pytest.param("Kd 3h", "9s 3d", (-1000, -1000, -2000), (-1000, -1000, -2000), id="loses to a pair"),
        pytest.param("Qs 3d", "As 3h", (0, 0, 2000), (1000, 0, 0), id="beats no pair"),
        pytest.param("As Jd", "Ad Th", (0, -1000, -2000), (-1000, 0, 0), id="loses to no pair on the kicker"),
        pytest.param("As Jd", "Ad Js", (0, 0, 0), (0, 0, 0), id="ties no pair"),
        pytest.param("Ks Jd", "Kd Js", (0, 0, 0), (0, 0, 0), id="ties a pair"),
        pytest.param("As Jd", "5s 3h", (0, 1000, 2000), (1000, 1000, 0), id="a straight against no pair"),
    ],
)
def test_the_main_wagers(dealer, cards, standard, multi_box):
    assert net(DRY, dealer, cards)[:3] == standard
    assert net(DRY, dealer, cards, rules="multi-box")[:3] == multi_box


@pytest.mark.parametrize(
    ("board", "cards", "blind", "trips", "jackpot"),
    [
        ("Kh Qh Jh 4c 4d", "Th 9h", 50_000, 8000, 125_000),
        ("Kh Qh Jh 4c 4d", "4s 4h", 10_000, 6000, 25_000),
        ("Kh Qh Jh 4c 4d", "Ks Kd", 3000, 1600, 5000),
        ("Kh Qh Jh 4c 4d", "7h 3h", 1500, 1400, -500),
        ("Kh Qh Jh 4c 4d", "As Td", 1000, 800, -500),
        ("Kh Qh Jh 4c 4d", "4s 7d", 0, 600, -500),
        ("Kh Qh Jh 4c 4d", "Ks 7d", 0, -200, -500),
    ],
)
def test_each_row_of_the_paytables(board, cards, blind, trips, jackpot):
    assert net(board, "8s 2c", cards) == (1000, blind, 2000, trips, jackpot)


@pytest.mark.parametrize(
    ("board", "cards", "award"),
    [
        ("Kh Qh Jh 4c 4d", "Ah Th", "mega"),
        ("Kh 4c Qh Jh 4d", "Ah Th", "major"),
        ("Kh Th Qh Jh 4d", "Ah 3c", "major"),
        ("Kh 4c Qh 4d Jh", "Ah Th", "minor"),
        ("9h Kh Th Qh Jh", "Ah 3c", "minor"),
    ],
)
def test_the_card_that_completes_a_royal_picks_the_pool(board, cards, award):
    result = settled(board, "8s 2c", cards)
    assert (result.award, result.net["jackpot"], result.net["blind"]) == (award, None, 500_000)


def test_a_royal_on_the_board_ties_and_touches_no_pool():
    hand = ("Ah Kh Qh Jh Th", "8s 2c", "9h 3c")
    assert (settled(*hand).award, net(*hand)) == ("community_royal", (0, 0, 0, 10_000, 1_500_000))


def test_there_is_no_award_without_a_jackpot_wager():
    assert (settled(*ROYAL, jackpot=0).award, net(*ROYAL, jackpot=0)[4]) == (None, 0)


def test_side_wagers_pay_on_a_losing_hand():
    assert net("7s 7d Qc 3h 2d", "Qs Qd", "3s 3d") == (-1000, -1000, -2000, 1600, 5000)


def test_three_pool_pays_seven_to_two_on_a_flush():
    assert net(*FLUSH, rules="three-pool")[3] == 700


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, (-1000, -1000, 0, 1600, 5000)),
        ({"trips_live_after_fold": False}, (-1000, -1000, 0, -200, 5000)),
        ({"jackpot": {"live_after_fold": False}}, (-1000, -1000, 0, 1600, -500)),
        ({"jackpot": {"odds_are": "for"}}, (-1000, -1000, 0, 1600, 4500)),
        (
            {"jackpot": {"awards": {"full_house": "none"}}, "trips": {"full_house": "9 to 1"}},
            (-1000, -1000, 0, 1800, -500),
        ),
    ],
)
def test_a_folded_full_house_under_each_option(tmp_path, changes, expected):
    assert net("7s 7d Qc 3h 2d", "As Kd", "3s 3d", rules=rule_file(tmp_path, **changes), play=0) == expected


def test_a_stake_that_was_not_keyed_has_odds_but_no_net():
    result = settled(*FLUSH, ante=None, play=None)
    assert tuple(result.net.values()) == (None, None, None, 1400, -500)
    assert (result.wagers["blind"].outcome, result.wagers["blind"].odds) == ("win", "3:2")


def test_a_mucked_hand_need_not_be_known():
    result = settled(DRY, "As Jd", "?? ??", play=0, trips=0, jackpot=0)
    assert (result.hand, tuple(result.net.values())) == (None, (-1000, -1000, 0, 0, 0))


def test_a_wager_outside_the_limits_is_paid_in_full_and_flagged():
    result = settled(*FLUSH, ante=20_000, play=40_000, trips=50)
    assert (result.net["blind"], result.net["trips"], result.outside_limits) == (
        30_000,
        350,
        ["ante", "trips"],
    )


def test_the_cap_cuts_the_long_odds_and_leaves_the_jackpot_alone(tmp_path):
    result = settled("Kh Qh Jh 4c 4d", "8s 2c", "Th 9h", rules=rule_file(tmp_path, cap=20_000))
    assert (tuple(result.net.values()), result.withheld_by_cap) == ((1000, 9000, 2000, 8000, 125_000), 41_000)


def test_a_loss_makes_no_room_under_the_cap(tmp_path):
    assert net("7s 7d Qc 3h 2d", "Qs Qd", "3s 3d", rules=rule_file(tmp_path, cap=1000))[:4] == (
        -1000,
        -1000,
        -2000,
        1000,
    )


@pytest.mark.parametrize(("hand", "needs_amounts", "trips"), [(ROYAL, True, None), (FLUSH, False, 1400)])
def test_no_amount_is_given_while_an_unkeyed_win_might_reach_the_cap(tmp_path, hand, needs_amounts, trips):
    result = settled(*hand, rules=rule_file(tmp_path, cap=100_000), ante=None, play=None)
    assert (result.needs_amounts, result.net["trips"]) == (needs_amounts, trips)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"cards": "Kc 3h"}, "Kc is dealt twice"),
        ({"cards": "?? 3h"}, "unread card"),
        ({"dealer": "?? Jd"}, "unread card"),
        ({"play": 5000}, "1x or 2x or 3x or 4x"),
        ({"play": 1500}, "1x or 2x or 3x or 4x"),
        ({"street": "preflop"}, "pre-flop must be 3x or 4x"),
        ({"street": "before_deal"}, "no unseen boxes"),
        ({"jackpot": 100}, "fixed at 500"),
        ({"jackpot": 500, "rules": "multi-box"}, "no jackpot wager"),
        ({"play": 0, "street": "flop", "rules": "multi-box"}, "no fold on the flop"),
    ],
)
def test_a_round_that_could_not_be_dealt_is_refused(changes, fault):
    with pytest.raises(IllegalRound, match=fault):
        settled(**{"board": DRY, "dealer": "As Jd", "cards": "Kd 3h"} | changes)
