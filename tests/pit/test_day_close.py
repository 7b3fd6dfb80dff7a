"""A day's jackpot money, against a count of chips in and money out that shares nothing with the ledger."""

from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from random import Random

import pytest

from controller.game import events
from controller.house.calendar import Calendar
from controller.house.rule_file import load_rules
from controller.jackpot.pools import with_examples
from controller.odds.progressive import jackpot_odds
from controller.pit import payouts
from controller.pit.reports import closing
from controller.problem import Problem
from hil.staff import SUPERVISOR
from tests.books.support import FULL_HOUSE, MEGA, NOTHING, QUADS, LinkedPit, call, close, deal, show
from tests.pit.support import FIRST_DAY, UTC_DAYS, Console, sheet
from tests.support import refused

# With no stakes keyed, what an amendment does to an award is settled by itself.
NO_AMOUNTS_ASKED = {"verify_awards_from": 10**9}
VOID = events.Void(reason="Misdeal")
STAKE = 500


class Cage:
    """Counts what crosses the felt, as the dealer's display calls it."""

    def __init__(self):
        self.chips, self.money_out = Counter(), Counter()
        self.awards = defaultdict(int)

    def deal(self, table, hole, at_showdown=lambda: None):
        show(table, hole)
        self.chips[table.view.table] += 1
        at_showdown()
        if table.view.phase == "showdown":
            table.verify()
            self.money_out[table.view.table] += table.seat(1).award_amount or 0
            close(table)
        else:
            self.chips[table.view.table] -= 1
            table.clear()


def sign_off(console, day=FIRST_DAY):
    closing.sign_off(console.pit, day, console.report(day).closing.fingerprint, SUPERVISOR, "Reconciled")


@pytest.mark.slow
def test_four_tables_close_to_the_cent_through_voids_rejections_amendments_a_restore_and_an_outage(tmp_path):
    with ExitStack() as stack:
        pit, cage, random = LinkedPit(tmp_path, stack, *"ABCD"), Cage(), Random(1)
        a, b, c, d = tables = [pit.table(name, procedures=NO_AMOUNTS_ASKED) for name in "ABCD"]
        console = Console(*tables, site=pit.site)
        console.pit = replace(console.pit, calendar=Calendar(**UTC_DAYS))

        def play(rounds):
            for table in tables * rounds:
                cage.deal(table, random.choice([NOTHING] * 5 + [FULL_HOUSE, QUADS]))

        def cut_the_cable():
            d.cable.is_cut = True
            call(d)

        cage.deal(a, QUADS)
        cage.deal(b, NOTHING)
        play(5)
        made = pit.back_up()
        cage.deal(a, MEGA, lambda: a.approve(VOID))
        cage.deal(b, MEGA, lambda: b.approve(events.KeyCards(seats={1: NOTHING})))
        cage.deal(c, MEGA)
        play(3)
        pit.restore(made)
        call(*tables * 3)
        play(3)
        show(d, NOTHING)
        cage.chips["D"] += 1
        close(d)
        d.start(1, also=["jackpot"], board="Qs Js Ts 2h 2d", dealer="7c 4d", seats={1: MEGA})
        cage.chips["D"] += 1
        cut_the_cable()
        d.go_to("showdown")
        d.verify()
        cage.money_out["D"] += d.seat(1).award_amount
        close(d)
        d.cable.is_cut = False
        call(d)
        console.amend(1, VOID, table="A")
        cage.chips["A"] -= 1
        (due,) = console.items("recovery")
        payouts.recover(console.pit, due.recovery.hit, 20_000, True, SUPERVISOR, "All that he had")
        cage.money_out["A"] -= 20_000
        console.amend(1, events.KeyCards(seats={1: FULL_HOUSE}), table="B")
        for item in console.items("hit"):
            cage.money_out[item.table] += payouts.pay_rest(console.pit, item.hit.id, SUPERVISOR, "Paid")
        play(3)

        closing.record_count(console.pit, FIRST_DAY, dict(cage.chips), SUPERVISOR, "Counted")
        sign_off(console)
        report = console.report()
        assert [(row["Table"], row["Variance"]) for row in sheet(report, "count")] == [(name, 0) for name in "ABCD"]
        held = {name: cage.chips[name] * STAKE - cage.money_out[name] for name in "ABCD"}
        assert {row["Table"]: row["Hold"] for row in sheet(report, "hold")} == held | {"All tables": sum(held.values())}
        awards = [row for row in sheet(report, "awards") if row["Table"] == "All tables"]
        assert [row["Award"] for row in awards] == ["Four of a kind", "Full house", "Mega"]
        assert sum(row["Paid"] - row["Recovered"] for row in awards) == cage.money_out.total()
        assert (sum(row["Still owed"] for row in awards), sheet(report, "adjustments"), report.is_balanced) == (
            0,
            [],
            True,
        )
        assert pit.audit(*tables).differences == []


@pytest.fixture
def console(open_table):
    return Console(open_table(pit=UTC_DAYS))


@pytest.fixture
def table(console):
    return console.tables[0]


def today(console):
    """A lone table's ledger keeps the machine's time, while the table's is virtual."""
    now = datetime.now(UTC).date()
    return console.report(now - timedelta(days=1), now + timedelta(days=1))


@pytest.mark.slow
def test_what_changes_after_the_sign_off_is_an_adjustment_to_that_day(open_table):
    console = Console(table := open_table(pit=UTC_DAYS, procedures=NO_AMOUNTS_ASKED))
    deal(table, QUADS, NOTHING, NOTHING)
    closing.record_count(console.hear(), FIRST_DAY, {"Demo": 2}, SUPERVISOR, "Counted")
    assert sheet(console.report(), "count")[0]["Variance"] == -STAKE
    with refused("changed since they were shown", Problem):
        closing.sign_off(console.pit, FIRST_DAY, "other", SUPERVISOR, "Blind")
    sign_off(console)
    with refused("signed that day off already", Problem):
        sign_off(console)
    table.rig.pass_time(24 * 3600)
    console.amend(1, events.KeyCards(seats={1: NOTHING}))
    payouts.recover(console.pit, console.items("recovery")[0].recovery.hit, 25_500, False, SUPERVISOR, "Given back")
    assert {row["Figure"]: row["Adjustment"] for row in sheet(console.report(), "adjustments")} == {
        "Won": -25_500,
        "Recovered": 25_500,
        "House funded": -25_500,
        "Hold": 25_500,
    }


@pytest.mark.slow
def test_a_range_is_the_sum_of_its_days_and_the_hold_stands_beside_the_odds(table, console):
    for holes in ([NOTHING], [FULL_HOUSE, NOTHING], [NOTHING] * 3):
        deal(table, *holes)
        table.rig.pass_time(24 * 3600)
        table.open()
    days = [FIRST_DAY + timedelta(days=count) for count in range(3)]
    assert [sheet(console.report(day), "stakes")[0]["Wagers"] for day in days] == [1, 2, 3]
    whole = console.report(days[0], days[2])
    assert list(sheet(whole, "stakes")[0].values()) == ["Demo", 6, 3000, 0, 0, 3000, 540, 87]
    rules, (hold,) = load_rules("standard"), sheet(whole, "hold")
    assert hold["Hold"] == 3000 - 5500
    assert hold["Expected"] == float(jackpot_odds(rules, with_examples(rules.jackpot, {}), {}).margin)


def test_envy_has_a_row_of_its_own(open_table):
    console = Console(table := open_table(pit=UTC_DAYS, table={"rules": "one-meter"}))
    table.start(1, 2, also=["jackpot"], board="Qs Js Ts 2h 2d", dealer="7c 4d", seats={1: MEGA, 2: NOTHING})
    table.go_to("showdown")
    table.verify()
    shown = [table.seat(seat).award_amount for seat in (1, 2)]
    table.finish()
    assert [(row["Award"], row["Paid"]) for row in sheet(console.report(), "awards")] == [
        ("Envy", shown[1]),
        ("Royal flush", shown[0]),
    ]


def test_a_mega_that_is_rejected_unpaid_is_as_if_it_had_never_been_claimed(table, console):
    show(table, MEGA)
    table.approve(events.KeyCards(seats={1: NOTHING}))
    close(table)
    report = today(console)
    mega, reserve = sheet(report, "meters")[0], sheet(report, "reserves")[0]
    assert (mega["Hits"], mega["Seeds"], mega["Closing"]) == (0, 5_000_000, 5_000_050)
    assert (reserve["Seeds"], reserve["Closing"], reserve["Seeds the house advanced"]) == (0, 7, 5_000_000)
    assert sheet(console.report(), "awards") == []


def test_the_house_funds_a_paid_hit_that_is_rejected_and_the_chart_has_its_peak(table, console):
    deal(table, NOTHING, MEGA)
    assert max(point.meters["mega"] for point in today(console).chart) == 5_000_100
    console.amend(2, VOID)
    assert [(row["Status"], row["House funded"]) for row in sheet(today(console), "hits")] == [("rejected", 5_000_100)]
    assert sheet(console.report(), "hold")[0]["House funded"] == 5_000_100


def test_a_round_that_is_voided_the_next_day_is_an_adjustment_to_its_own(table, console):
    deal(table, NOTHING, NOTHING)
    sign_off(console)
    table.rig.pass_time(24 * 3600)
    console.amend(1, VOID)
    adjustments = {row["Figure"]: row["Adjustment"] for row in sheet(console.report(), "adjustments")}
    assert adjustments == {"Refunded": STAKE, "Collected": -STAKE, "Hold": -STAKE}
    assert sheet(console.report(FIRST_DAY + timedelta(days=1)), "stakes") == []


def test_a_meter_that_is_adjusted_after_an_early_sign_off_is_listed_and_a_day_to_come_cannot_be_closed(open_table):
    console = Console(table := open_table(pit=UTC_DAYS))
    console.pit = replace(console.pit, clock=table.rig.clock)
    deal(table, NOTHING)
    sign_off(console)
    with payouts.signed(console.pit, SUPERVISOR, "Promotion") as admin:
        admin.adjust("minor", 50_000)
    listed = [(row["Figure"], row["As signed"], row["Now"]) for row in sheet(console.report(), "adjustments")]
    assert listed == [("Minor meter: adjustments", 0, 50_000)]
    assert console.report(date(2999, 1, 1)).closing is None
