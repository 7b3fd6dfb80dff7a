"""Ranking seven cards, beside the public evaluators that are installed. Each is given cards in its own form."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from random import Random
from typing import Any

from controller.game.cards import DECK, Card
from controller.game.hands import evaluate, strength

OURS, FULL = "uth-table", "uth-table, with the best five"

Contender = tuple[Callable[..., object], list[tuple[Any, ...]]]


def _others(hands: list[list[Card]]) -> Iterator[tuple[str, Contender]]:
    with suppress(ImportError):
        treys = import_module("treys")
        dealt = ([treys.Card.new(card) for card in hand] for hand in hands)
        yield "treys", (treys.Evaluator().evaluate, [(cards[:2], cards[2:]) for cards in dealt])
    with suppress(ImportError):
        other = import_module("phevaluator")
        yield (
            "phevaluator",
            (other.evaluate_cards, [tuple(other.Card(str(card)).id_ for card in hand) for hand in hands]),
        )
    with suppress(ImportError):
        eval7 = import_module("eval7")
        yield "eval7", (eval7.evaluate, [([eval7.Card(str(card)) for card in hand],) for hand in hands])


def _rate(rank: Callable[..., object], calls: list[tuple[Any, ...]]) -> float:
    began = time.perf_counter()
    for arguments in calls:
        rank(*arguments)
    return len(calls) / (time.perf_counter() - began)


def hands_a_second(count: int) -> dict[str, float]:
    """Each evaluator's speed, as the best of three passes over the same random hands. None remembers a hand."""
    random = Random(1)
    hands = [random.sample(DECK, 7) for _ in range(count)]
    calls: list[tuple[Any, ...]] = [(hand,) for hand in hands]
    contenders = {OURS: (strength, calls), FULL: (evaluate, calls), **dict(_others(hands))}
    return {name: max(_rate(*each) for _ in range(3)) for name, each in contenders.items()}
