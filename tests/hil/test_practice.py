"""Practice: what it deals, and that its marks are the independent judge's."""

from collections import Counter
from random import Random

import pytest

from controller.game.settlement import settle
from controller.game.shapes import DealtRound
from controller.house.currency import Currency
from controller.house.rule_file import load_rules, rules_from
from hil import judge
from hil.practice import kinds, order
from hil.practice.order import Attempt
from hil.practice.serving import Practice, Progress
from hil.practice.showdown import Showdown
from tests.support import slow

CAPPED = rules_from({"based_on": "standard", "cap": 500_000})


@pytest.fixture(scope="module")
def practice():
    return Practice.under(CAPPED, Currency())


def showdown(practice, **written):
    return Showdown(practice.setup, DealtRound.model_validate(written))


def rights(dealt):
    return {each.question: each.right for each in dealt.mark(["?"] * len(dealt.calls))}


def test_each_call_of_a_worked_showdown_is_marked_in_money(practice):
    flush = {"seat": 1, "cards": "Ad 2d", "ante": 1500, "play": 6000, "trips": 500, "jackpot": 500, "street": "preflop"}
    folded = {"seat": 2, "cards": "5h 5c", "ante": 500, "play": 0, "trips": 1000, "street": "river"}
    dealt = showdown(practice, board="Qd 8d 3d 5s Jc", dealer="Ks 9c", seats=[flush, folded])
    assert rights(dealt) == {
        "Does the dealer qualify?": "NO PAIR",
        "Seat 2: Trips, $10.00": "PAY $30.00",
        "Seat 1: its hand": "WINS",
        "Seat 1: Play, $60.00": "PAY $60.00",
        "Seat 1: Ante, $15.00": "PUSH",
        "Seat 1: Blind, $15.00": "PAY $22.50",
        "Seat 1: Trips, $5.00": "PAY $35.00",
        "Seat 1: Jackpot, $5.00": "NO WIN",
    }
    marks = dealt.mark(["no", 3000, "win", 6000, 1500, 2200, 3500, "lose"])
    assert [(each.said, each.reason) for each in marks if not each.is_right] == [
        ("PAY $15.00", "The dealer has no pair, so the Ante pushes."),
        ("PAY $22.00", "A flush beats the dealer's high card. The Blind pays for a flush. The odds are 3:2."),
    ]
    question = dealt.felt("stakes")
    assert (question.dealer_result, [seat.result or seat.award for seat in question.seats]) == (None, [None, None])


@pytest.mark.parametrize(
    ("board", "cards", "right"),
    [
        ("Qs Js 2h Ts 3d", "As Ks", "Major pool"),
        ("Qs Js 2h 3d Ts", "As Ks", "Minor pool"),
        ("Qs Qh 2h 2d 3d", "Qd 9s", "PAY $55.00"),
    ],
)
def test_the_jackpot_is_called_by_its_pool_or_by_what_is_handed_over(practice, board, cards, right):
    seat = {"seat": 1, "cards": cards, "ante": 500, "play": 500, "jackpot": 500}
    assert rights(showdown(practice, board=board, dealer="7c 4d", seats=[seat]))["Seat 1: Jackpot, $5.00"] == right


def test_a_test_has_every_kind_twice_whatever_is_answered_and_the_judge_agrees(practice):
    def dealt(is_right):
        progresses = (Progress(seed=7, is_a_test=True, so_far=[Attempt("kicker", is_right)] * n) for n in range(20))
        return [(kind, each.dealt) for kind, each in map(practice.next_after, progresses)]

    test = dealt(True)
    assert test == dealt(False)
    assert Counter(kind for kind, _ in test) == dict.fromkeys(kinds.KINDS, 2)
    for _, written in test:
        as_json = (each.model_dump(mode="json") for each in (written, settle(CAPPED, written)))
        assert judge.miscall(judge.described(CAPPED), *as_json) is None


@pytest.mark.parametrize(
    ("rules", "lacking"),
    [
        slow("multi-box", {"cap", "pool"}),
        slow("standard", {"cap"}),
        slow("side-bets", {"cap"}),
        slow("one-meter", {"cap"}),
    ],
)
def test_a_kind_that_the_rules_cannot_give_is_left_out(rules, lacking):
    assert kinds.KINDS.keys() - kinds.kinds_under(load_rules(rules)) == lacking


def test_a_counterfeited_pair_and_a_wheel_are_what_dealers_call_so():
    def hands(kind):
        dealt = kinds.deal(CAPPED, kinds.KINDS[kind], Random(3))
        return [
            (seat.cards, result.best_five)
            for seat, result in zip(dealt.seats, settle(CAPPED, dealt).seats, strict=True)
        ]

    assert any(one[0] == other[0] and not {one, other} <= set(five) for (one, other), five in hands("counterfeit"))
    assert any("".join(card[0] for card in five) == "5432A" for _, five in hands("wheel"))


@pytest.mark.parametrize(("missed", "least", "most"), [({"wheel"}, 20, 34), (set(), 10, 10), (set(kinds.KINDS), 2, 25)])
def test_a_kind_that_is_missed_comes_back_sooner_and_none_is_starved(missed, least, most):
    so_far = []
    for _ in range(100):
        kind = order.in_practice(list(kinds.KINDS), 1, so_far)
        so_far.append(Attempt(kind, kind not in missed))
    counts = Counter(kind for kind, _ in so_far)
    assert (least <= counts["wheel"] <= most, len(counts)) == (True, len(kinds.KINDS))
