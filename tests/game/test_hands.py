from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise
from math import comb, prod
from random import Random

import pytest

from controller.game.cards import DECK, RANKS, Card, parse_cards
from controller.game.hands import evaluate


@pytest.mark.parametrize(
    ("cards", "name", "best_five"),
    [
        ("Ts Js Qs Ks As 9s 2d", "Royal flush", "As Ks Qs Js Ts"),
        ("Ah 2h 3h 4h 5h 6d Kh", "Straight flush, five high", "5h 4h 3h 2h Ah"),
        ("6s 6h 6d 6c Ks Kd Ah", "Four of a kind, sixes, ace kicker", "6s 6h 6d 6c Ah"),
        ("4s 4h 4d 9s 9h 9d Ac", "Full house, nines full of fours", "9s 9h 9d 4s 4h"),
        ("2d 5d 7d 9d Jd Qd Ts", "Flush, queen high", "Qd Jd 9d 7d 5d"),
        ("As 2d 3c 4h 5s Kd Qc", "Straight, five high", "5s 4h 3c 2d As"),
        ("8s 8d 8c Kh 2s 4d Jc", "Three of a kind, eights, king kicker", "8s 8d 8c Kh Jc"),
        ("Ks Kd 9c 9h 3s 3d Ac", "Two pair, kings and nines, ace kicker", "Ks Kd 9c 9h Ac"),
        ("Ks Kd 9c 9h 3s 3d 2c", "Two pair, kings and nines, three kicker", "Ks Kd 9c 9h 3s"),
        ("Qs Qd 2c 5h 7s 9d Jc", "Pair of queens, jack kicker", "Qs Qd Jc 9d 7s"),
        ("Qs Kd Ac 2h 3s 8d 9c", "Ace high, king kicker", "Ac Kd Qs 9c 8d"),
    ],
)
def test_a_hand_is_named_as_a_dealer_says_it(cards, name, best_five):
    hand = evaluate(parse_cards(cards))
    assert (hand.name, " ".join(hand.best_five)) == (name, best_five)


@pytest.mark.parametrize(
    ("cards", "fault"),
    [("As As Kd Qc Jh", "twice"), ("As Kd Qc Jh", "not 4"), ("As Kd Qc Jh 2s 3s 4s 5s", "not 8")],
)
def test_an_impossible_hand_is_refused(cards, fault):
    with pytest.raises(ValueError, match=fault):
        evaluate(parse_cards(cards))


def varied_hands(count):
    """Short decks make the rare categories common."""
    random = Random(5)
    decks = [
        DECK,
        DECK[:26],
        [card for card in DECK if card[0] in "A2345"],
        [card for card in DECK if card.rank > 8],
    ]
    return [random.sample(random.choice(decks), 7) for _ in range(count)]


def assert_same_order(hands, judge):
    ranked = sorted(((evaluate(cards), judge(cards)) for cards in hands), key=lambda pair: pair[0])
    for (lower, theirs), (higher, their_next) in pairwise(ranked):
        assert theirs == their_next if lower == higher else theirs < their_next


@pytest.mark.slow
def test_the_order_agrees_with_phevaluator():
    phevaluator = pytest.importorskip("phevaluator", reason="phevaluator has no wheel for this processor")
    assert_same_order(varied_hands(40_000), lambda cards: -phevaluator.evaluate_cards(*map(str, cards)))


@pytest.mark.slow
def test_the_order_and_the_best_five_agree_with_pokerkit():
    from pokerkit import StandardHighHand

    def judge(cards):
        best = StandardHighHand.from_game("".join(cards))
        assert StandardHighHand("".join(evaluate(cards).best_five)) == best
        return best

    assert_same_order(varied_hands(2_000), judge)


@pytest.mark.slow
def test_all_seven_card_hands_fall_into_the_known_counts():
    """One hand stands for all that differ from it only by suits, and is counted that many times."""
    found, flushes = Counter(), Counter()
    for size in (5, 6, 7):
        for suited in combinations(RANKS, size):
            for rest in combinations_with_replacement(RANKS, 7 - size):
                ways = 4 * prod(comb(3, times) for times in Counter(rest).values())
                cards = [rank + "s" for rank in suited] + [rank + suit for rank, suit in zip(rest, "hd", strict=False)]
                found[evaluate(map(Card, cards)).category] += ways
                flushes["".join(sorted(suited + rest))] += ways
    for ranks in combinations_with_replacement(RANKS, 7):
        if ways := prod(comb(4, times) for times in Counter(ranks).values()):
            cards = [rank + suit for rank, suit in zip(ranks, "shdcshd", strict=True)]
            found[evaluate(map(Card, cards)).category] += ways - flushes["".join(sorted(ranks))]
    assert found == {
        "royal_flush": 4_324,
        "straight_flush": 37_260,
        "four_of_a_kind": 224_848,
        "full_house": 3_473_184,
        "flush": 4_047_644,
        "straight": 6_180_020,
        "three_of_a_kind": 6_461_620,
        "two_pair": 31_433_400,
        "pair": 58_627_800,
        "high_card": 23_294_460,
    }
