"""The three laws of a pool's history, on seeded pits with shares, caps, envy, settings and a change of pools.

Each pit is also held to `worked_out`, which shares no code with the ledger.
"""

from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from random import Random

import pytest

from controller.house.rule_file import load_rules
from controller.jackpot.pools import with_examples
from controller.jackpot.rebuild import check_ledger
from hil import judge
from hil.pool_model import PoolModel
from tests.books.timed_pit import FLOP, NOTHING, NOTHING_EITHER, QUADS, ROYAL, STRAIGHT_FLUSH, TURN, Hand, TimedPit
from tests.books.timed_pit import corrections as corrections_between
from tests.support import slow

SEEDS = [0, *map(slow, range(1, 12))]
ROUNDS = 5


def any_hand(random):
    holes = random.sample([ROYAL, STRAIGHT_FLUSH, random.choice([QUADS, NOTHING_EITHER]), NOTHING], 3)
    wagers = random.sample([1, 2, 3], random.choice([0, 1, 2, 3, 3]))
    return Hand(tuple(holes), frozenset(wagers), random.choice([FLOP, FLOP, TURN]))


def any_story(random):
    """The first rules, and each thing that happens. Caps are near the seeds, and one story in three changes pools."""
    first = rules = random.choice(["standard", "standard", "one-meter"])
    steps = []
    for number in range(ROUNDS):
        name, pool = random.choice(list(with_examples(load_rules(rules).jackpot, {}).items()))
        if not number:
            steps.append(("set_pool", name, {"cap": pool.seed + random.choice([70, 2_000_000])}))
        if random.random() < 0.5:
            steps.append(("adjust", name, random.randrange(1, 3_000_000)))
        if random.random() < 0.2:
            steps.append(("set_pool", name, {"contribution": f"{number + 11}.0033%"}))
        if rules == "standard" and number == 3 and random.random() < 0.5:
            steps.append(("change_pools", rules := "one-meter"))
        steps.append(("deal", random.choice("AB"), any_hand(random)))
    return first, steps


def played(folder, stack, rules, steps):
    pit = TimedPit(folder, stack, rules)
    stack.callback(lambda: pit.ledger.read(lambda ledger: check_ledger(ledger.sql)))
    for what, *details in steps:
        if what == "deal":
            pit.deal(*details)
        elif what == "change_pools":
            pit.change_pools(*details)
            pit.restart_tables(*details)
        else:
            pit.order(what, *details)
    return pit


def worked_out(rules, steps):
    """The meters and the worths that the rules of the game give for a pit that dealt exactly this."""
    pools, worths, numbers = PoolModel(with_examples(load_rules(rules).jackpot, {})), {}, Counter()
    for what, name, *details in steps:
        if what == "change_pools":
            pools.change_pools(with_examples(load_rules(rules := name).jackpot, {}))
        elif what == "deal":
            numbers[name] += 1
            prices = deal_into(pools, judge.described(load_rules(rules)), details[0])
            worths |= {(name, numbers[name], seat): price for seat, price in prices.items()}
        else:
            getattr(pools, what)(name, *details)
    return pools.meters, worths


def deal_into(pools, rules, hand):
    wagers, prices = () if hand.is_void else hand.wagers, {}
    rows = {seat: judge.row_of(rules, hand.holes[seat - 1].split(), hand.board.split()) for seat in wagers}
    winners = {seat: row for seat, row in rows.items() if row}
    pools.stake(len(wagers) * rules["jackpot"]["stake"])
    for name in {row["pool"] for row in winners.values() if "pool" in row}:
        prices |= (own := judge.from_a_pool(name, pools.meters[name], winners))
        pools.pay(name, sum(own.values()))
    return prices


def as_it_stands(pit):
    return pit.ledger.read(lambda ledger: ledger.meters), pit.worths


def a_correction(random, steps, may_void):
    """Which step is corrected, its round's table and number, and the round as it was and as it becomes."""
    index = random.choice([index for index, step in enumerate(steps) if step[0] == "deal"][:-1])
    _, table, was = steps[index]
    now = replace(was, is_void=True) if may_void and random.random() < 0.2 else any_hand(random)
    return index, table, sum(step[:2] == ("deal", table) for step in steps[: index + 1]), was, now


@pytest.mark.parametrize("seed", SEEDS)
def test_correcting_a_round_and_correcting_it_back_moves_no_money(tmp_path, seed):
    rules, steps = any_story(random := Random(seed))
    with ExitStack() as stack:
        pit = played(tmp_path, stack, rules, steps)
        before = pit.pool_balances, pit.worths
        _, table, number, was, now = a_correction(random, steps, may_void=False)
        others = [hit for hit in pit.ledger.hits if (hit.table, hit.round) != (table, number)]
        for one, other in ((was, now), (now, was)):
            pit.amend(table, number, *corrections_between(one, other))
        assert (pit.pool_balances, pit.worths) == before
        after = {hit.id: (hit.amount, hit.paid) for hit in pit.ledger.hits}
        assert [after[hit.id] for hit in others] == [(hit.amount, hit.paid) for hit in others]
        assert as_it_stands(pit) == worked_out(rules, steps)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_corrected_pit_is_the_pit_that_dealt_it_so(tmp_path, seed):
    rules, steps = any_story(random := Random(100 + seed))
    with ExitStack() as stack:
        corrected = played(tmp_path / "corrected", stack, rules, steps)
        for may_void in (False, False, True):
            index, table, number, was, now = a_correction(random, steps, may_void)
            corrected.amend(table, number, *corrections_between(was, now))
            steps[index] = ("deal", table, now)
            assert as_it_stands(corrected) == worked_out(rules, steps)
        dealt = played(tmp_path / "dealt", stack, rules, steps)
        assert (corrected.pool_balances, corrected.worths) == (dealt.pool_balances, dealt.worths)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_restore_changes_no_meter_and_no_worth_whichever_table_is_first(tmp_path, seed):
    rules, steps = any_story(random := Random(200 + seed))
    with ExitStack() as stack:
        pit = played(tmp_path, stack, rules, steps)
        # No table can resend a supervisor's order, so the backup has them all.
        made = pit.back_up()
        for table in random.choices("AB", k=3):
            steps.append(("deal", table, any_hand(random)))
            pit.deal(*steps[-1][1:])
        index, table, number, was, now = a_correction(random, steps, may_void=True)
        pit.amend(table, number, *corrections_between(was, now))
        steps[index], before = ("deal", table, now), (pit.pool_balances, pit.worths)
        for order in ("AB", "BA"):
            pit.restore_and_resend(made, order)
            assert (pit.pool_balances, pit.worths) == before
        assert as_it_stands(pit) == worked_out(rules, steps)
