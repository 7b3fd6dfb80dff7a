"""Side wagers and progressives that exist only as rule files, against the independent judge."""

import re
from itertools import combinations
from random import Random

import pytest

from controller.game.cards import DECK
from controller.game.rules.hole_ranges import parse_row
from controller.game.rules.progressive import pool_parts
from controller.game.settlement import settle
from controller.game.shapes import DealtRound
from controller.house.fingerprints import rules_fingerprint
from controller.house.rule_file import load_rules, rules_from
from controller.problem import Problem
from hil import judge
from tests.support import ROOT

LADDER = {"pair": "1:2", "two_pair": 2, "three_of_a_kind": 5, "straight": 9, "flush": 12, "full_house": 40}


def side(cards, pays=LADDER, **more):
    return {"name": "New", "cards": cards, "min": 100, "max": 5000, "pays": pays, **more}


def house(based_on="standard", **changes):
    return rules_from({"based_on": based_on, **changes})


def settled(rules, board, dealer, *seats):
    boxes = [{"seat": n, "ante": 500, "play": 500, **seat} for n, seat in enumerate(seats, start=1)]
    return settle(rules, DealtRound.model_validate({"board": board, "dealer": dealer, "seats": boxes})).seats


HOUSES = {
    "side-bets": {"based_on": "side-bets"},
    "one-meter": {"based_on": "one-meter"},
    "six-card": {"based_on": "six-card"},
    "rows that push": {
        "cap": 3000,
        "side": {
            "three": side("extra", {**LADDER, "pair": "push"}, extra_cards=3, live_after_fold=False),
            "low": side("hole", {"22+": 4, "A2+": "push"}),
        },
    },
    "five extra cards": {"side": {"five": side("extra", extra_cards=5, only_if_won=True)}},
    "the streets": {"side": {"a": side("flop"), "b": side("turn", live_after_fold=False), "c": side("board")}},
    "if won, and capped": {
        "cap": 3000,
        "side": {"z": side("seven", only_if_won=True), "y": side("beaten", only_if_won=True)},
    },
    "ranges": {"side": {"duel": side("hole", {"22+ vs A2+ K2+": 30, "A2s-A9s, 54s-T9s": 4, "AhKd": 90, "T2+": 2})}},
    "envy that dies with a fold": {
        "jackpot": {
            "live_after_fold": False,
            "rows": [
                {"hand": "flush", "pool": "top", "uses_hole_card": True, "envy": 700},
                {"hand": "two_pair", "cards": "board", "pays": "7:2"},
                {"hand": "two_pair", "cards": "turn", "pays": 2, "envy": 50},
            ],
        }
    },
}


@pytest.mark.parametrize("changes", HOUSES.values(), ids=HOUSES)
def test_a_felt_that_is_only_a_rule_file_settles_as_the_judge_does(changes):
    rules, random, wins = house(**changes), Random(1), set()
    for _ in range(150):
        deck = tuple(random.sample(DECK, 26))
        seats = [
            {"seat": n + 1, "cards": deck[7 + 2 * n : 9 + 2 * n], "ante": 505, "play": random.choice((0, 505))}
            | {name: random.choice((0, 125)) for name in rules.side_names}
            | {"jackpot": random.choice((0, rules.jackpot.stake))}
            for n in range(7)
        ]
        extra = deck[21:][: rules.extra_cards_for(name for seat in seats for name in seat if seat[name])] or None
        dealt = DealtRound.model_validate({"board": deck[:5], "dealer": deck[5:7], "extra": extra, "seats": seats})
        result = settle(rules, dealt)
        assert not judge.miscall(judge.described(rules), dealt.model_dump(mode="json"), result.model_dump(mode="json"))
        wins |= {wager for seat in result.seats for wager, net in seat.net.items() if net and net > 0}
    assert wins >= {*rules.side_names, "jackpot"}


@pytest.mark.parametrize(
    ("row", "count"),
    [("AA", 6), ("AKs AQs", 8), ("AK", 16), ("22-KK", 72), ("TT+", 30), ("A2o-A5o", 48), ("KTs+", 12), ("AhAd", 1)],
)
def test_a_range_holds_the_hands_that_a_player_means(row, count):
    own, _ = parse_row(row)
    assert own == {frozenset(hole) for hole in combinations(DECK, 2) if judge.fits(row, hole, [])}
    assert len(own) == count


@pytest.mark.parametrize("row", ["AAs", "AhAh", "A", "AKs-22", "AKs-AQo", "1x", "AA vs"])
def test_a_row_that_is_no_range_is_refused(row):
    with pytest.raises(Problem, match="is not two hole cards"):
        house(side={"new": side("hole", {row: 2})})


def test_bad_beat_pays_on_whichever_hand_lost_even_after_a_fold_and_never_on_a_tie():
    boxes = [{"cards": cards, "bad_beat": 100} for cards in ("9h 9d", "Kh 3c", "Ah Ad")]
    boxes[2]["play"] = 0
    seats = settled(load_rules("side-bets"), "9c Ks Kd 9s 2h", "Kc 3d", *boxes)
    assert [seat.net["bad_beat"] for seat in seats] == [5000, -100, -100]


def test_the_cap_is_used_up_by_trips_then_the_others_by_name_then_the_blind():
    rules = house(cap=2600, side={"b": side("seven"), "a": side("seven")})
    (seat,) = settled(rules, "9h 7h 2h Kc 3d", "Ks 4c", {"cards": "Ah 5h", "trips": 100, "a": 100, "b": 100})
    assert seat.net == {"ante": 500, "play": 500, "trips": 700, "a": 900, "b": 0, "blind": 0, "jackpot": 0}


def test_shares_are_priced_from_the_dealers_right_and_whole_pools_split_what_is_left():
    royal, tenth, *_ = load_rules("one-meter").jackpot.rows
    parts = pool_parts({1: royal, 2: tenth, 4: royal, 5: tenth})
    assert {seat: part.price(1_000_009) for seat, part in parts.items()} == {
        5: 100_000,
        2: 90_000,
        1: 405_004,
        4: 405_004,
    }
    assert parts[1].left_of(1_000_009) == 1


def test_a_royal_is_no_straight_flush_and_envy_goes_only_to_other_live_wagers():
    boxes = [{"cards": "As Ks", "jackpot": 100}, {"cards": "3c 5d", "jackpot": 100}, {"cards": "3h 5h"}]
    seats = settled(load_rules("one-meter"), "Qs Js Ts 2h 2d", "7c 4d", *boxes)
    assert [(seat.award, seat.envy, seat.net["jackpot"]) for seat in seats] == [
        ("royal_flush", 0, None),
        (None, 100_000, -100),
        (None, 0, 0),
    ]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"side": {name: side("flop") for name in "abcd"}}, "room for 3"),
        ({"side": {"play": side("flop")}}, "means something else"),
        ({"side": {"new": side("flop", {"AA": 3})}}, "is not a hand"),
        ({"side": {"new": side("extra")}}, "goes with extra_cards"),
        ({"side": {"new": side("flop", extra_cards=4)}}, "goes with extra_cards"),
        ({"side": {"new": side("extra", extra_cards=6)}}, "5"),
        ({"jackpot": {"rows": [{"hand": "flush", "cards": "extra", "pool": "p"}]}}, "cards"),
        ({"blind": {"straight": "push"}}, "blind.straight"),
        ({"jackpot": {"rows": [{"hand": "flush", "pays": 3}]}}, "name 0 pools"),
        ({"jackpot": {"rows": [{"hand": "flush", "cards": "board", "pool": "p", "envy": 1}]}}, "neither envy"),
        ({"jackpot": {"rows": [{"hand": "flush", "pool": "p", "share": "101%"}]}}, "at most 100%"),
        ({"based_on": "one-meter", "jackpot": {"awards": {"full_house": 3}}}, "would change nothing"),
    ],
)
def test_a_felt_that_cannot_be_paid_is_refused_in_words(changes, cause):
    with pytest.raises(Problem, match=cause):
        house(**changes)


def test_the_rule_sets_of_the_last_release_keep_their_fingerprints():
    fingerprints = {name: rules_fingerprint(load_rules(name))[:12] for name in ("standard", "three-pool", "multi-box")}
    assert fingerprints == {"standard": "4622bd7dcb43", "three-pool": "c776336f09f1", "multi-box": "66dd8a9e50fc"}


def test_only_the_published_shapes_and_the_stored_formats_name_a_side_wager_or_a_pool():
    sources = [path for folder in ("controller", "drivers", "hil") for path in (ROOT / folder).rglob("*")]
    code = [path for path in sources if path.suffix in (".py", ".js", ".css", ".html")]
    naming = {str(path.relative_to(ROOT)) for path in code if re.search(r"(?i)trips\b|\bmega\b", path.read_text())}
    assert naming == {
        *(f"controller/game/{name}.py" for name in ("rules/__init__", "rules/jackpot", "shapes")),  # Keys.
        "controller/web/static/pit/rule_fields.js",  # The same keys.
        *(f"controller/cli/{name}.py" for name in ("odds", "settle")),  # Flags.
        *(f"controller/odds/{name}.py" for name in ("figures", "sheet")),  # The key `trips_edge`.
        *(f"controller/{name}.py" for name in ("pit/schema", "server/pit_endpoint")),  # A column.
        *(f"controller/pit/reports/{name}.py" for name in ("play", "played")),  # The same column.
        *(f"controller/{name}.py" for name in ("formats/journal", "formats/ledger", "journal/schema")),
    }
