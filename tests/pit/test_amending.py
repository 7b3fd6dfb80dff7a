"""Amending from the console: the preview, the signatures, and money that moves only when it is recorded."""

from contextlib import ExitStack
from datetime import timedelta

import pytest

from controller.game import events
from controller.game.refusal import NotPermitted
from controller.jackpot.accounts import WINNINGS
from controller.jackpot.schema import LEDGER
from controller.ops import restoring
from controller.pit import payouts
from controller.pit.preview import preview
from controller.problem import Problem
from controller.upkeep.checkup import check_up
from hil.staff import SECOND_SUPERVISOR, SUPERVISOR
from tests.books.support import FULL_HOUSE, MEGA, NOTHING, QUADS, LinkedPit, call, deal, show
from tests.jackpot.links import Ledger
from tests.pit.support import UTC_DAYS, Console, sheet
from tests.support import refused

KINGS = [events.KeyCards(seats={2: "Kh 4h"}), events.KeyStakes(seat=2, ante=1000, play=4000, trips=500)]
VOID = events.Void(reason="Misdeal")
SECOND_SIGNATURES = {"verify_awards_from": 1_000_000, "second_signature_above": 1_000_000}


def hole(cards):
    return events.KeyCards(seats={1: cards})


@pytest.fixture
def console(open_table):
    console = Console(open_table(pit=UTC_DAYS, procedures=SECOND_SIGNATURES))
    yield console
    assert check_up(console.hear().site).is_clean


@pytest.fixture
def table(console):
    return console.tables[0]


def lose_with_a_jack(table):
    table.start(2, also=["trips"], board="Kd 7d 3c 9s 2c", dealer="Qs Qc", seats={2: "Jh 4h"})
    table.finish()


def paid_out(console):
    return round(100 * Ledger(console.pit.site.database(LEDGER)).balance(WINNINGS)) // 100


def pay_twice_signed(table):
    show(table, MEGA)
    table.verify()
    table.finish()


def test_the_preview_and_the_record_both_say_what_the_player_is_owed(table, console):
    lose_with_a_jack(table)
    shown = preview(console.pit, *console.amendment(1, *KINGS), SUPERVISOR)
    assert [(each.was, each.now) for each in shown.cards] == [("Jh", "Kh")]
    assert ([(each.seat, each.to_move) for each in shown.differences], len(table.history)) == ([(2, 11_000)], 1)
    console.amend(1, *KINGS)
    assert console.recall(1).differences == shown.differences
    assert [item.detail for item in console.items("difference")] == ["Seat 2: pay $110.00."]
    console.record(2, 11_000)
    assert (console.accounts(), console.items("difference")) == ({}, [])
    with refused("recorded already", Problem):
        console.record(2, 11_000)


@pytest.mark.slow
@pytest.mark.parametrize(("paid", "left"), [(0, {}), (11_000, {2: -11_000}), (4000, {2: -4000})])
def test_a_second_amendment_counts_from_what_was_really_paid(table, console, paid, left):
    lose_with_a_jack(table)
    console.amend(1, *KINGS)
    if paid:
        console.record(2, paid)
    console.amend(1, events.KeyCards(seats={2: "Jh 4h"}))
    assert console.accounts() == left


def test_more_than_is_due_is_refused_and_a_player_who_has_gone_is_written_off(table, console):
    lose_with_a_jack(table)
    console.amend(1, *KINGS)
    for wrong in (11_001, -1):
        with refused("110.00 is to be paid", Problem):
            console.record(2, wrong)
    console.record(2, 0, is_all=True)
    assert console.items("difference") == []


def test_an_award_from_the_console_is_owed_until_the_pit_pays_it(table, console):
    deal(table, NOTHING)
    console.amend(1, hole(QUADS))
    (item,) = console.items("hit")
    assert (item.hit.owed, item.hit.is_for_the_pit_to_pay, paid_out(console)) == (25_500, True, 0)
    assert check_up(console.pit.site).is_clean
    payouts.pay_rest(console.pit, item.hit.id, SUPERVISOR, "Paid at the table")
    assert (console.items("hit"), paid_out(console)) == ([], 25_500)


def amend_at_the_table(table, *corrections):
    table.approve(events.Amend(round=1, reason="Dispute"))
    for correction in corrections:
        table.approve(correction)
    table.next()
    return table.notices


@pytest.mark.slow
@pytest.mark.parametrize("paid_by_the_pit", [0, 25_500])
@pytest.mark.parametrize(("holes", "worth"), [([FULL_HOUSE], 5500), ([FULL_HOUSE, QUADS], 25_500)])
def test_the_dealer_moves_nothing_for_a_second_amendment(table, console, paid_by_the_pit, holes, worth):
    deal(table, NOTHING)
    console.amend(1, hole(QUADS))
    (item,) = console.items("hit")
    if paid_by_the_pit:
        payouts.pay_rest(console.pit, item.hit.id, SUPERVISOR, "Paid")
    told = amend_at_the_table(table, *map(hole, holes))
    assert ("pay $" in told, "take $" in told, paid_out(console)) == (False, False, paid_by_the_pit)
    owed = sum(each.hit.owed for each in console.items("hit"))
    assert paid_by_the_pit + owed - sum(each.recovery.amount for each in console.items("recovery")) == worth


def test_nor_is_the_dealer_told_to_take_back_what_was_never_paid(table, console):
    lose_with_a_jack(table)
    console.amend(1, *KINGS)
    console.hear()
    assert "Move no money" in amend_at_the_table(table, events.KeyCards(seats={2: "Jh 4h"}))
    assert console.accounts() == {}


def test_an_award_that_comes_back_after_a_recovery_has_its_own_amount_and_an_original_slip(table, console):
    deal(table, QUADS)
    assert "$255.00 less" in amend_at_the_table(table, hole(NOTHING))
    payouts.recover(console.pit, console.items("recovery")[0].recovery.hit, 25_500, False, SUPERVISOR, "Given back")
    amend_at_the_table(table, hole(FULL_HOUSE))
    (item,) = console.items("hit")
    slip = payouts.print_slip(console.pit, item.hit.id, SUPERVISOR)
    assert (item.hit.amount, item.hit.owed, "NOT VERIFIED" in slip, "COPY" in slip) == (5500, 5500, False, False)


def test_a_restore_revives_no_withdrawn_amendment_and_doubts_what_may_have_moved(tmp_path):
    with ExitStack() as stack:
        pit = LinkedPit(tmp_path, stack, "A")
        console = Console(table := pit.table("A"), site=pit.site)
        lose_with_a_jack(table)
        console.amend(1, *KINGS)
        console.hear()
        table.start(1)
        order = console.amend(1, VOID)
        made = pit.back_up()
        console.actions().withdraw(order)
        console.record(2, 11_000)
        table.finish()
        pit.server.switch_off()
        restoring.restore(made, pit.server.data, replace=True, at=table.rig.clock.now() + timedelta(hours=1))
        pit.server.switch_on()
        call(table, table)
        assert "may have moved already" in console.items("difference")[0].detail
        assert table.history[0].status == "settled"


@pytest.mark.slow
@pytest.mark.parametrize("recovered", [0, 20_000, 25_500])
def test_a_recovery_counts_once_recorded_and_is_owed_again_if_the_award_comes_back(table, console, recovered):
    deal(table, QUADS)
    console.amend(1, hole(NOTHING))
    (item,) = console.items("recovery")
    assert (item.recovery.amount, paid_out(console)) == (25_500, 25_500)
    if recovered:
        payouts.recover(console.pit, item.recovery.hit, recovered, False, SUPERVISOR, "Given back")
    assert [each.recovery.amount for each in console.items("recovery")] == [25_500 - recovered] * (recovered < 25_500)
    console.amend(1, hole(QUADS))
    assert (sum(console.accounts().values()), console.items("recovery")) == (recovered, [])
    (row,) = sheet(console.report(), "hold")
    assert row["Hold"] == 500 - 25_500


def test_a_hit_that_two_signed_for_takes_two_to_reverse(table, console):
    pay_twice_signed(table)
    order = console.amend(1, VOID)
    assert [item.text for item in console.items("amendment")] == ["An amendment waits for a second supervisor"]
    assert table.history[0].status == "settled"
    with refused("neither ordered", Problem):
        console.actions().countersign(order, lambda _: True)
    console.actions(SECOND_SUPERVISOR).countersign(order, lambda _: True)
    assert console.accounts() == {1: -(5_000_050 - 500) - 500 * (1 + 500 + 4)}
    assert {note.approved_by for note in table.history[0].notes[-2:]} == {SUPERVISOR, SECOND_SUPERVISOR}


def test_so_it_does_at_the_table_and_for_an_order_that_skips_the_console_s_check(table, console):
    pay_twice_signed(table)
    console.actions().amend(*console.amendment(1, VOID))
    assert "two must take it back" in console.items("alert")[0].text
    table.approve(events.Amend(round=1, reason="Dispute"))
    table.approve(events.KeyStakes(seat=1, ante=500))
    for reversal in (VOID, hole(NOTHING), events.SetSpot(seat=1, wager="jackpot", chip=False)):
        with refused("two must take it back", NotPermitted):
            table.approve(reversal)
    table.approve(VOID, SECOND_SUPERVISOR)
    assert table.history[0].status == "void"


def test_a_waiting_amendment_is_on_now_and_can_be_withdrawn(table, console):
    lose_with_a_jack(table)
    table.start(1)
    order = console.amend(1, VOID)
    assert [(item.round, item.text) for item in console.items("amendment")] == [(1, "An amendment waits for its table")]
    console.actions(SECOND_SUPERVISOR).withdraw(order)
    table.finish()
    assert (console.now().items, table.history[0].status) == ([], "settled")
    assert console.recall(1).amendments[0].refusal == f"It was withdrawn by {SECOND_SUPERVISOR}."


def test_a_withdrawal_that_comes_too_late_is_said(table, console):
    lose_with_a_jack(table)
    order = console.amend(1, VOID)
    table.rig.pit_uplink.call()
    table.rig.pass_time(0.1)
    console.actions().withdraw(order)
    assert "before its withdrawal reached the table" in console.items("alert")[0].text


def test_the_preview_refuses_what_the_table_would(table, console):
    deal(table, NOTHING)
    with refused("Amend it at the table"):
        preview(console.pit, *console.amendment(1, hole(MEGA)), SUPERVISOR)
    console.actions().amend(*console.amendment(1, hole(MEGA)))
    assert "Amend it at the table" in console.items("alert")[0].text


def test_the_preview_goes_by_the_procedures_of_the_round_s_own_table(open_table, tmp_path):
    console = Console(table := open_table(procedures={"verify_awards_from": 10_000}))
    deal(table, NOTHING)
    with refused("Amend it at the table"):
        preview(console.pit, *console.amendment(1, hole(QUADS)), SUPERVISOR)


def test_a_play_that_the_corrected_street_does_not_allow_is_refused_and_not_dropped(table, console):
    lose_with_a_jack(table)
    river = events.CorrectChoice(seat=2, choice="play", street="river")
    console.amend(1, river, events.KeyStakes(seat=2, ante=1000, play=1000))
    with refused("must now be 3x or 4x"):
        console.amend(1, events.CorrectChoice(seat=2, choice="play", street="preflop"))


def test_a_wager_that_is_added_by_an_amendment_needs_its_extra_cards_keyed(open_table):
    console = Console(table := open_table(pit=UTC_DAYS, table={"rules": "six-card"}))
    lose_with_a_jack(table)
    added = [events.SetSpot(seat=2, wager="six_card", chip=True), events.KeyStakes(seat=2, ante=500, six_card=200)]
    with refused("never read", Problem):
        console.amend(1, *added)
    with refused("has 4 extra cards", Problem):
        console.amend(1, *added, events.KeyCards(extra="Js Jd 5c"))
    with refused("twice", Problem):
        console.amend(1, *added, events.KeyCards(extra="Js Jd 5c Kd"))
    console.amend(1, *added, events.KeyCards(extra="Js Jd 5c 6c"))
    assert console.recall(1).versions[-1].record.result.seats[0].net["six_card"] == 1000
    console.amend(1, events.KeyCards(extra="?? ?? 4c ??"))
    assert console.recall(1).versions[-1].record.result.seats[0].net["six_card"] == 5000
    assert check_up(console.hear().site).is_clean
