"""A corrected round is paid as if it had been dealt so. Each of these once paid wrong."""

from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from controller.game import events
from controller.jackpot import sums
from controller.jackpot.rebuild import check_ledger, rebuild
from controller.storage.database import Damaged
from hil.staff import SECOND_SUPERVISOR
from tests.books.support import BOARD, FULL_HOUSE, MEGA, QUADS, call, deal
from tests.books.timed_pit import NOTHING, ROYAL, STRAIGHT_FLUSH, Hand, TimedPit, chip, close
from tests.jackpot.links import Ledger
from tests.pit.support import UTC_DAYS
from tests.support import load_dumps, refused, rule_file, uth, virtual_table

A_ROYAL, BESIDE_A_MISSED_CHIP = Hand((ROYAL,)), Hand((ROYAL, STRAIGHT_FLUSH))
A_ROYAL_WITH_NO_CHIP = Hand((ROYAL,), frozenset())
VOID = events.Void(reason="Misdeal")


@pytest.fixture
def open_pit(tmp_path):
    with ExitStack() as stack:

        def opened(rules="standard"):
            pit = TimedPit(tmp_path, stack, rules)
            stack.callback(lambda: pit.ledger.read(lambda ledger: check_ledger(ledger.sql)))
            return pit

        yield opened


def balances_of(ledger):
    return {account: micros for account, micros in ledger.read(lambda each: each.head.balances).items() if micros}


def test_a_wager_that_is_taken_off_and_put_back_moves_nothing(open_pit):
    (pit := open_pit()).order("adjust", "mega", 20_000_000)
    pit.deal("A", A_ROYAL)
    pit.deal("A", A_ROYAL)
    before = balances_of(pit.ledger)
    pit.amend("A", 1, chip(1, False), chip(1))
    assert pit.worths == {("A", 1, 1): 25_000_050, ("A", 2, 1): 5_000_050}
    assert (pit.to_move, balances_of(pit.ledger)) == ((0, 0), before)


def test_a_chip_that_is_added_at_showdown_keeps_its_round_ahead_of_a_later_hit(open_pit):
    (pit := open_pit("one-meter")).order("adjust", "main", 7_000_000)
    a, b = pit.show("A", BESIDE_A_MISSED_CHIP), pit.show("B", A_ROYAL)
    a.approve(chip(2))
    # A tenth of $80,000.30 and the royal's envy, then the rest and the straight flush's envy.
    assert (a.seat(2).award_amount, a.seat(1).award_amount) == (800_003 + 100_000, 7_200_027 + 30_000)
    close(a)
    close(b)
    assert (pit.worths["B", 1, 1], pit.to_move) == (1_000_015, (0, 0))


def test_a_chip_that_is_added_by_amendment_keeps_its_round_behind_an_earlier_hit(open_pit):
    (pit := open_pit("one-meter")).order("adjust", "main", 7_000_000)
    pit.deal("A", A_ROYAL)
    pit.deal("B", BESIDE_A_MISSED_CHIP)
    pit.amend("B", 1, chip(2))
    assert pit.worths == {("A", 1, 1): 8_000_015, ("B", 1, 2): 100_003, ("B", 1, 1): 900_027}
    assert pit.to_move == (100_003 + 100_000, 1_000_015 - 930_027)


@pytest.mark.parametrize("order", ["resend first", "change first"])
@pytest.mark.parametrize("royal", ["before the change", "after the change"])
def test_a_change_of_pools_that_a_restore_lost_goes_back_where_it_was(open_pit, royal, order):
    pit = open_pit()
    made, three_pools = pit.back_up(), pit.server.settings
    pit.deal("A", A_ROYAL if royal == "before the change" else Hand((NOTHING,)))
    pit.change_pools("one-meter")
    pit.restart_tables("one-meter")
    if royal == "after the change":
        pit.deal("A", A_ROYAL)
    before, pit.server.settings = (pit.pool_balances, pit.worths), three_pools
    pit.restore(made)
    if order == "change first":
        pit.change_pools("one-meter")
    call(*[*pit.tables.values()] * 2)
    if order == "resend first":
        pit.change_pools("one-meter")
    assert (pit.pool_balances, pit.worths, pit.to_move) == (*before, (0, 0))


def test_a_round_that_was_locked_before_its_pool_closed_keeps_its_price_through_a_slip_of_the_finger(open_pit):
    (pit := open_pit()).order("adjust", "mega", 20_000_000)
    table = pit.lock("A", A_ROYAL)
    pit.change_pools("one-meter")
    table.go_to("showdown")
    for cards in ("Ah Ks", ROYAL):
        table.approve(events.KeyCards(seats={1: cards}))
    assert table.seat(1).award_amount == 25_000_050


def test_a_cap_holds_when_an_earlier_hit_is_voided(open_pit):
    (pit := open_pit()).order("set_pool", "mega", {"cap": 10_000_000})
    pit.order("adjust", "mega", 8_000_000)
    pit.deal("A", A_ROYAL)
    pit.deal("B", A_ROYAL)
    pit.amend("A", 1, VOID)
    assert (pit.worths, pit.to_move) == ({("B", 1, 1): 10_000_000}, (10_000_000 - 8_000_100, 10_000_000))


def test_a_box_keeps_what_it_was_paid_when_another_round_turns_out_to_have_won_first(open_pit):
    (pit := open_pit()).order("adjust", "mega", 20_000_000)
    pit.deal("A", Hand((NOTHING,)))
    pit.deal("B", A_ROYAL)
    pit.amend("A", 1, events.KeyCards(seats={1: ROYAL}))
    (later,) = [hit for hit in pit.ledger.hits if hit.table == "B"]
    assert (later.paid, later.house_funded, pit.to_move) == (25_000_100, 20_000_050, (25_000_050, 0))


def test_it_still_keeps_it_when_its_own_round_is_then_corrected_upwards(open_pit):
    (pit := open_pit("one-meter")).order("adjust", "main", 20_000_000)
    pit.deal("A", Hand((NOTHING,)))
    pit.deal("B", Hand((STRAIGHT_FLUSH, ROYAL)))
    pit.amend("A", 1, events.KeyCards(seats={1: ROYAL}))
    pit.amend("B", 1, chip(2))
    shares = [(hit.owed, hit.to_recover) for hit in pit.ledger.hits if (hit.table, hit.seat) == ("B", 1)]
    assert shares == [(0, 0)] * len(shares)


def test_a_hit_that_falls_with_a_chip_of_its_own_round_has_the_excess_to_recover(open_pit):
    (pit := open_pit()).deal("A", Hand((ROYAL, NOTHING), frozenset({1, 2})))
    pit.amend("A", 1, chip(2, False))
    assert pit.to_move == (0, 50)
    pit.amend("A", 1, chip(2))
    assert pit.to_move == (0, 0)


def test_a_round_with_no_chip_comes_after_what_its_table_had_yet_to_send(open_pit):
    (pit := open_pit()).order("adjust", "mega", 20_000_000)
    pit.pay_with_the_link_down("A", A_ROYAL)
    pit.deal("B", Hand((NOTHING,)))
    pit.deal("A", A_ROYAL_WITH_NO_CHIP)
    pit.reconnect("A")
    pit.amend("A", 2, chip(1))
    assert pit.worths == {("A", 1, 1): 25_000_100, ("A", 2, 1): 5_000_050}


def test_and_not_after_what_another_table_sent_late(open_pit):
    (pit := open_pit()).order("adjust", "mega", 20_000_000)
    pit.pay_with_the_link_down("B", Hand((QUADS,)))
    pit.deal("A", A_ROYAL_WITH_NO_CHIP)
    pit.deal("A", A_ROYAL)
    pit.reconnect("B")
    pit.amend("A", 1, chip(1))
    assert pit.worths == {("A", 1, 1): 25_000_100, ("A", 2, 1): 5_000_050}


def test_it_keeps_its_place_when_the_table_that_hit_before_it_is_written_off_and_returns(open_pit):
    (pit := open_pit()).order("adjust", "mega", 20_000_000)
    made = pit.back_up()
    pit.deal("B", A_ROYAL)
    pit.deal("A", A_ROYAL_WITH_NO_CHIP)
    pit.amend("A", 1, chip(1))
    before, pit.tables["B"].cable.is_cut = pit.worths, True
    pit.restore_and_resend(made)
    pit.write_off("B")
    pit.reconnect("B")
    assert (pit.worths, pit.to_move) == (before, (5_000_050, 0))


def test_a_hit_on_a_closed_pool_stays_won_when_a_lost_change_is_made_again(open_pit):
    (pit := open_pit()).order("adjust", "mega", 20_000_000)
    made, three_pools = pit.back_up(), pit.server.settings
    table = pit.lock("A", A_ROYAL)
    pit.change_pools("one-meter")
    table.go_to("showdown")
    close(table)
    before, pit.server.settings = (pit.pool_balances, pit.worths), three_pools
    pit.restore_and_resend(made)
    pit.change_pools("one-meter")
    assert (pit.pool_balances, pit.worths) == before


def test_so_does_a_hit_on_the_new_pool_that_the_ledger_had_never_heard_of(open_pit):
    pit = open_pit()
    made, three_pools = pit.back_up(), pit.server.settings
    pit.change_pools("one-meter")
    pit.restart_tables("one-meter")
    pit.pay_with_the_link_down("A", A_ROYAL)
    pit.server.settings, pit.tables["A"].cable.is_cut = three_pools, False
    pit.restore_and_resend(made)
    pit.change_pools("one-meter")
    assert (pit.worths, pit.ledger.balance("meter:main")) == ({("A", 1, 1): 5_650_015}, 1_000_000)


def test_a_pool_that_has_closed_and_opened_again_is_won_as_it_stood_in_its_round(open_pit):
    (pit := open_pit()).order("adjust", "mega", 20_000_000)
    table = pit.lock("A", Hand((QUADS,)))
    pit.change_pools("one-meter")
    table.finish()
    pit.change_pools("standard", main="mega")
    pit.amend("A", 1, events.KeyCards(seats={1: ROYAL}))
    assert pit.worths == {("A", 1, 1): 25_000_050}


def test_a_stake_that_has_rotted_prices_nothing_and_a_rebuild_mends_it(open_pit):
    (pit := open_pit()).deal("A", Hand((NOTHING,)))
    with pit.ledger.database.writing() as sql:
        sql.execute("UPDATE stakes SET amount = amount + 4")
    with refused("history of the ledger's pools is damaged", Damaged):
        pit.order("adjust", "mega", 1)
    with refused("pools are not what its entries give", Damaged):
        pit.ledger.read(lambda ledger: check_ledger(ledger.sql))
    with pit.ledger.database.writing() as sql:
        rebuild(sql)
    pit.deal("A", A_ROYAL)
    assert pit.worths == {("A", 2, 1): 5_000_100}


@pytest.fixture(params=["format_1", "format_2", "format_3"])
def upgraded(request, tmp_path):
    """A table whose round 1 was paid a Mega before the upgrade."""
    load_dumps(Path(__file__).parents[1] / "stores" / request.param, tmp_path)
    with closing((table := virtual_table(tmp_path, table={"seats": 2})).rig):
        table.finish()
        table.ledger = Ledger(table.rig.jackpot.controller.database)
        yield table
        table.rig.tell_the_pit()
    assert uth("jackpot", "audit", "--data", tmp_path).returncode == 0


def test_a_round_from_before_the_upgrade_is_corrected_and_corrected_back(upgraded):
    deal(upgraded, MEGA)
    before = balances_of(upgraded.ledger)
    upgraded.approve(events.Amend(round=1, reason="Video"), SECOND_SUPERVISOR)
    upgraded.approve(chip(1, False))
    upgraded.approve(chip(1))
    close(upgraded)
    assert balances_of(upgraded.ledger) == before


def test_a_hit_from_before_the_upgrade_that_is_voided_goes_back_into_the_history(upgraded):
    upgraded.approve(events.Amend(round=1, reason="Video"), SECOND_SUPERVISOR)
    upgraded.approve(VOID)
    assert upgraded.view.meters == {"mega": 5_000_050, "major": 500_025, "minor": 100_015}
    assert [hit.to_recover for hit in upgraded.ledger.hits] == [5_000_050]


def test_hits_that_are_found_in_rounds_from_before_the_upgrade_and_taken_back_create_no_money(upgraded):
    before, (dealt,) = balances_of(upgraded.ledger), upgraded.history[1].round.seats
    for board, hole in ((BOARD["board"], MEGA), (upgraded.history[1].round.board, dealt.cards)):
        upgraded.approve(events.Amend(round=2, reason="Video"), SECOND_SUPERVISOR)
        upgraded.approve(events.KeyCards(board=board, dealer="7c 4d", seats={2: hole}))
        close(upgraded)
        assert upgraded.view.meters["mega"] >= 5_000_000
    after = balances_of(upgraded.ledger)
    assert [after[account] - before[account] for account in ("meter:mega", "reserve:mega", "house:seeds")] == [0] * 3


def test_an_award_stays_on_its_day_when_its_round_is_amended(open_table):
    table = open_table(pit=UTC_DAYS)
    table.rig.jump_clock(24 * 3600 - 30)
    table.start(1, also=["jackpot"], seats={1: FULL_HOUSE}, **BOARD)
    table.rig.pass_time(60)
    table.finish()
    table.approve(events.Amend(round=1, reason="Video"))
    table.approve(events.KeyCards(seats={1: QUADS}))
    table.key_what_is_asked()
    table.next()
    ledger = Ledger(table.rig.jackpot.controller.database)
    days = [("2030-01-01", "2030-01-02"), ("2030-01-02", "2030-01-03")]
    before, after = ledger.read(lambda each: [sums.awards.between(each.sql, *day) for day in days])
    assert (before, sum(row.sums.paid for row in after), sum(row.sums.owed for row in after)) == ([], 5500, 20_000)


def test_a_side_wager_may_be_called_award(open_table, tmp_path):
    wager = {"name": "Award", "cards": "seven", "min": 100, "max": 10_000, "pays": {"four_of_a_kind": 20}}
    table = open_table(table={"rules": rule_file(tmp_path, side={"award": wager})})
    table.start(1, also=["jackpot", "award"], seats={1: FULL_HOUSE}, **BOARD)
    table.go_to("showdown")
    table.key_amounts(1, {"ante": 500, "play": 2000, "award": 500})
    table.finish()
    table.approve(events.Amend(round=1, reason="Video"))
    table.approve(events.KeyCards(seats={1: QUADS}))
    table.next()
    # The Blind goes from 3:1 to 10:1, the side wager from lost to 20:1, and the jackpot from $55 to $255.
    assert table.history[0].correction.seats[0].move == 3500 + 10_500 + 20_000
