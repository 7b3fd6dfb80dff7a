import json
from fractions import Fraction
from itertools import combinations
from math import ceil, comb
from random import Random

import numpy as np
import pytest
import tomli_w

from controller.game.cards import DECK, parse_cards
from controller.game.hands import CHANCES, Category, category_of, evaluate, strength
from controller.game.settlement import settle
from controller.game.shapes import DealtRound, DealtSeat
from controller.house.rule_file import load_rules
from controller.jackpot.pools import Pool, with_examples
from controller.odds import deals, kinds, showdowns
from controller.odds.best_play import best_play
from controller.odds.figures import main_game, percent
from controller.odds.payoffs import Showdown, payoffs
from controller.odds.progressive import jackpot_odds
from controller.odds.side_wagers import quick_edge
from hil.rigs.simulated_table import simulated_table
from tests.game.test_hands import varied_hands
from tests.game.test_side_wagers import house, side
from tests.odds.count_deals import counted
from tests.support import rule_file, uth


def trips_edge(rules, stake):
    return quick_edge(rules, rules.side_wagers["trips"], stake)


def at_the_seeds(rules, meters=None):
    return jackpot_odds(rules, with_examples(rules.jackpot, {}), meters or {})


def test_the_standard_game_has_the_published_figures_to_the_last_digit():
    figures = json.loads(uth("odds", "--rules", "standard", "--json").stdout)
    assert figures["exact"]["house_edge"] == "50643648973/2317817502000"
    assert (
        f"{figures['house_edge']:.5%} {figures['average_wager']:.4f} {figures['trips_edge']:.4%}"
        == "2.18497% 4.1522 3.4979%"
    )
    assert {size: f"{chance:.3%}" for size, chance in figures["decisions"].items()} == {
        "4x": "37.707%",
        "3x": "0.000%",
        "2x": "21.285%",
        "1x": "21.822%",
        "fold": "19.186%",
    }
    assert figures["unseen_box_edge"] is None
    assert figures["warnings"] == []


@pytest.mark.parametrize(("pays", "edge"), [((9, 7, 4), "0.9018%"), ((8, 6, 5), "1.9040%"), ((8, 7, 4), "3.4979%")])
def test_trips_has_the_published_edges(pays, edge):
    rules = house(trips=dict(zip(("full_house", "flush", "straight"), pays, strict=True)))
    assert percent(trips_edge(rules, 100)) == edge


def test_rounding_makes_trips_depend_on_its_stake():
    rules = load_rules("three-pool")
    assert trips_edge(rules, 1) - trips_edge(rules, 2) == CHANCES[Category.FLUSH] / 2


@pytest.mark.parametrize(("odds_are", "returned"), [("to", "44.58%"), ("for", "41.79%")])
def test_the_jackpot_has_the_published_frequencies_and_returns(odds_are, returned):
    jackpot = at_the_seeds(house(jackpot={"odds_are": odds_are}))
    assert [1 / each.chance for each in jackpot.rows[:4]] == [649_740, 129_948, 46_410, 649_740]
    assert percent(jackpot.fixed_return, 2) == returned


def test_a_break_even_meter_is_the_least_that_returns_the_stake():
    rules = load_rules("standard")
    meter = at_the_seeds(rules).pools["major"].break_even
    below, at = (at_the_seeds(rules, {"major": each}).return_at_meters for each in (meter - 1, meter))
    assert below < 1 <= at


def test_the_margin_pays_for_contributions_and_seeds_and_a_cap_limits_both():
    rules, free = load_rules("standard"), Pool(seed=0, contribution="0%")
    for minor, cost in [({}, Fraction(1, 10) + Fraction(1, 100)), ({"cap": 464_100}, Fraction(2, 100))]:
        pools = {"mega": free, "major": free, "minor": Pool(seed=232_050, contribution="10%", **minor)}
        jackpot = jackpot_odds(rules, pools, {})
        assert jackpot.margin == 1 - jackpot.fixed_return - cost


def test_strength_is_that_of_the_best_five_and_takes_only_seven_different_cards():
    hands = varied_hands(20_000)
    assert [(strength(cards).to_bytes(6), category_of(strength(cards))) for cards in hands] == [
        (bytes((hand := evaluate(cards)).strength), hand.category) for cards in hands
    ]
    for wrong in (DECK[:6], DECK[:8], [*DECK[:6], DECK[0]], [DECK[9]] * 7, [*DECK[:6], "1x"]):
        with pytest.raises(ValueError, match=r"seven cards|twice"):
            strength(wrong)


@pytest.fixture(scope="module")
def strengths():
    return kinds.Strengths()


@pytest.mark.slow
def test_counting_by_kind_gives_the_known_number_of_each_hand(strengths):
    found = np.zeros(len(Category), np.int64)
    for sort, times in ((kinds.BY_RANK, 1), (kinds.BY_SUIT, 4)):
        boards = sort.sets(5)
        for first in range(0, len(boards.keys), 2000):
            some = boards[first : first + 2000]
            keys = some.keys[:, None] + sort.pair_keys
            deals = times * sort.ways(some.counts)[:, None] * sort.ways_to_draw_two(sort.copies - some.counts)
            np.add.at(found, strengths.categories[strengths.of(keys)], deals)
            if sort is kinds.BY_SUIT:
                np.subtract.at(found, strengths.categories[strengths.of(kinds.ranks_only(keys))], deals)
    assert [Fraction(int(count), int(found.sum())) for count in found] == list(CHANCES.values())


AWKWARD = {
    "standard": {},
    "only the Ante, capped": {"no_pair": "ante_only", "cap": 2300},
    "Trips folds, rounded": {"trips_live_after_fold": False, "rounding": {"unit": 100}, "blind": {"pair": "1:3"}},
}


@pytest.mark.slow
@pytest.mark.parametrize("changes", AWKWARD.values(), ids=AWKWARD)
def test_a_river_is_worth_what_settling_each_of_the_dealers_990_hands_gives(strengths, changes):
    rules, random = house(**changes), Random(4)
    table = np.array(payoffs(rules, {"ante": 505, "trips": 130}))
    chosen = ["2s 3h 9d Jc Kd 4h 7c", "2s 5s 9s Jc Kd As 7s", "2s 5s 9s Js Ks 3s 2h", "7s 7h 7d 2s 9s 3c 4c"]
    for cards in [*map(parse_cards, chosen), *(random.sample(DECK, 7) for _ in range(2))]:
        board, hole, multiple = cards[:5], cards[5:], random.randrange(5)
        suit = max("shdc", key=[card.suit for card in board].count)
        sort = kinds.BY_SUIT if sum(card.suit == suit for card in board) >= 3 else kinds.BY_RANK
        own = np.array([card.rank - 2 + 13 * (sort is kinds.BY_SUIT and card.suit == suit) for card in cards])
        one = kinds.Sets(sort.keys[own[:5]].sum(keepdims=True), np.bincount(own[:5], minlength=len(sort.keys))[None])
        faring, pair = showdowns.showdowns(sort, one, strengths), list(sort.pair_keys).index(sort.keys[own[5:]].sum())
        counted = sum(
            table[multiple, n, faring.categories[0, pair]] * each[0, pair] for n, each in enumerate(faring.counts)
        )
        seat = DealtSeat(seat=1, cards=tuple(hole), ante=505, play=505 * multiple, trips=130)
        rounds = (
            DealtRound(board=tuple(board), dealer=each, seats=[seat])
            for each in combinations(set(DECK) - set(cards), 2)
        )
        assert counted == sum(sum(settle(rules, each).seats[0].net.values()) for each in rounds)


@pytest.mark.slow
def test_a_box_that_cannot_see_its_cards_wins_as_often_as_it_loses():
    even_money = [[[-order.value[0] * size] * len(Category) for order in Showdown] for size in range(5)]
    assert set(best_play(even_money).gain_unseen.values()) == {0}


@pytest.mark.slow
def test_trips_that_dies_with_a_fold_costs_a_little_more_than_its_paytable_says():
    rules = house(trips_live_after_fold=False)
    assert (
        0
        < main_game(rules, {"ante": 500, "trips": 100}).side_edges["trips"] - trips_edge(rules, 100)
        < Fraction(1, 100)
    )


@pytest.mark.slow
def test_the_sheet_of_a_house_that_gives_money_away_says_so(tmp_path):
    rules = rule_file(
        tmp_path, boxes_per_player=2, blind={"straight": "2:1"}, jackpot={"awards": {"full_house": "30:1"}}
    )
    sheet = " ".join(uth("odds", "--rules", rules, "--mega", 123_456_700).stdout.split())
    for line in ("WARNING: The main game favours the player", "The jackpot loses the house", "$1,234,567.00", "at 1x"):
        assert line in sheet


def test_check_gives_the_quick_figures_and_their_warnings(tmp_path):
    assert "Trips gives the house 3.4979%" in uth("check", "standard").stdout
    said = uth("check", rule_file(tmp_path, trips={"flush": "9:1", "full_house": "9:1"}, jackpot={"stake": 5})).stdout
    assert all(f"Warning: {text}" in said for text in ("Trips favours the player", "The jackpot loses the house"))


@pytest.mark.slow
def test_the_second_felts_side_wagers_have_the_figures_that_were_counted_apart():
    figures = json.loads(uth("odds", "--rules", "side-bets", "--json").stdout)
    edges = {name: f"{edge:.4%}" for name, edge in figures["side_edges"].items()}
    assert edges == {"trips": "3.4979%", "pairs": "4.5249%", "bad_beat": "14.7868%"}


def test_six_card_bonus_has_the_figure_that_was_counted_apart():
    rules = load_rules("six-card")
    assert quick_edge(rules, rules.side["six_card"], 100) == Fraction(15306, 149695)


def test_a_row_that_pushes_gives_back_its_chance():
    losing, pushing = (house(side={"new": side("hole", {"AA": 30} | row)}) for row in ({}, {"KK": "push"}))
    edges = [quick_edge(rules, rules.side["new"], 100) for rules in (losing, pushing)]
    assert edges[0] - edges[1] == Fraction(6, 1326)


def test_the_one_meter_progressive_has_the_figure_that_was_counted_apart():
    jackpot = at_the_seeds(load_rules("one-meter"))
    assert percent(jackpot.fixed_return) == "53.0569%"
    lacking, drawn = 1 - jackpot.fixed_return, Fraction(4 + Fraction(36, 10), comb(52, 5))
    assert jackpot.pools["main"].break_even == ceil(100 * lacking / drawn)


@pytest.mark.slow
def test_the_classes_of_deals_are_as_a_fresh_count_gives_them():
    assert counted() == deals.FILE.read_text()


KINDS = {
    "hole": side("hole", {"22+": 4, "A2s+ vs 22+": 40}),
    "flop": side("flop"),
    "turn": side("turn"),
    "board": side("board"),
}


def returns_when_settled(rules, name, rounds):
    random = Random(7)
    for _ in range(rounds):
        deck = tuple(random.sample(DECK, 9))
        seat = {"seat": 1, "cards": deck[7:], "ante": 500, "play": 500, name: 100}
        dealt = DealtRound.model_validate({"board": deck[:5], "dealer": deck[5:7], "seats": [seat]})
        yield settle(rules, dealt).seats[0].net[name] / 100


def is_within_four_errors(edge, gains):
    gains = np.array(list(gains))
    return abs(gains.mean() + float(edge)) < 4 * gains.std() / len(gains) ** 0.5


@pytest.mark.slow
@pytest.mark.parametrize("wager", KINDS.values(), ids=KINDS)
def test_an_edge_agrees_with_rounds_that_are_really_settled(wager):
    rules = house(side={"new": wager})
    assert is_within_four_errors(quick_edge(rules, rules.side["new"], 100), returns_when_settled(rules, "new", 3000))


@pytest.mark.slow
def test_edges_that_need_the_showdown_agree_with_rounds_that_are_really_settled():
    won = {"only_if_won": True}
    rules = house(side={"a": side("beaten"), "b": side("seven", **won), "c": side("hole", {"22+ A2+": 3}, **won)})
    edges = main_game(rules, {}).side_edges
    assert all(is_within_four_errors(edges[name], returns_when_settled(rules, name, 3000)) for name in "abc")


def test_check_lists_every_pool_and_warns_of_a_royal_that_can_win_less_than_a_worse_hand(tmp_path):
    content = simulated_table(tmp_path, tmp_path, pools={"mega": {"seed": 0, "contribution": "10%"}})
    (config := tmp_path / "table.toml").write_text(tomli_w.dumps(content))
    said = " ".join(uth("check", config).stdout.split())
    assert "The Major pool has seed $5,000.00, contribution 5%, reserve 0.75%, cap none, by default." in said
    assert "royal flush on the flop wins $0.00, less than straight flush" in said
