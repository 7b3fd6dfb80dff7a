import pytest

from controller.game import events
from controller.game.refusal import NeedsApproval, NotPermitted
from controller.journal.history import recall, versions_of
from hil.staff import DEALER, RELIEF, SECOND_SUPERVISOR, SUPERVISOR, TECHNICIAN
from tests.support import refused

VOID = events.Void(reason="Misdeal")
AMEND = events.Amend(round=1, reason="Surveillance review")


def test_a_closed_table_takes_no_bets_and_no_cards(table):
    table.do(events.CloseTable())
    table.bet(1)
    table.deal("As")
    with refused("not possible now"):
        table.next()
    table.open()
    table.next()
    assert table.view.cards_out == 0


@pytest.mark.parametrize("command", [events.CloseTable(), events.LeaveTable(), AMEND])
def test_some_things_wait_for_the_round_to_end(table, command):
    table.start(1)
    table.finish()
    table.start(1)
    with refused("not possible now"):
        table.approve(command)


def test_relief_happens_between_rounds_and_each_round_names_its_dealer(table):
    table.start(1)
    with refused("supervisor", NeedsApproval):
        table.do(events.TakeTable(), by=RELIEF)
    table.finish()
    table.do(events.TakeTable(), by=RELIEF)
    with refused("not this table's dealer", NotPermitted):
        table.do(events.CallSupervisor(), by=DEALER)
    table.start(1)
    table.finish()
    assert [record.dealt_by for record in table.history] == [DEALER, RELIEF]


def test_a_supervisor_can_replace_a_dealer_who_cannot_finish(table):
    table.start(1)
    table.rig.command(events.TakeTable(), RELIEF, SUPERVISOR)
    table.finish()
    assert table.history[0].notes[0].text == f"{DEALER} was relieved during the round"


def test_the_button_does_nothing_with_nobody_signed_in(table):
    table.do(events.LeaveTable())
    table.bet(1)
    table.hold_button(True)
    assert (table.view.phase, table.rig.table.screen.refusal.text) == (
        "betting",
        "Nobody is dealing. Sign in first.",
    )


def test_a_technician_neither_deals_nor_approves(table):
    with refused("technician", NotPermitted):
        table.do(events.TakeTable(), by=TECHNICIAN)
    table.start(1)
    for approver in (TECHNICIAN, RELIEF):
        with refused("not a supervisor", NotPermitted):
            table.approve(VOID, approver)


def test_a_supervisor_who_deals_needs_another_to_approve(table):
    table.do(events.TakeTable(), by=SUPERVISOR)
    table.start(1)
    with refused("their own", NotPermitted):
        table.approve(VOID, SUPERVISOR)
    table.approve(VOID, SECOND_SUPERVISOR)
    assert table.view.dealer == SUPERVISOR


def test_a_call_lights_the_lamp_until_a_supervisor_acts(table):
    table.start(1)
    table.do(events.CallSupervisor())
    assert table.view.lamps.alert
    table.approve(VOID)
    assert not table.view.lamps.alert


def test_the_last_round_shows_no_mucked_hand_and_a_void_shows_nothing(table):
    table.start(1, 2, seats={1: "Ad 2d"})
    table.deal()
    table.fold(2)
    table.finish()
    table.start(1)
    table.deal()
    table.approve(VOID)
    played, void = recall(table.rig.data, 1), recall(table.rig.data, 2)
    assert [seat.hand.cards for seat in played.seats[:2]] == [["Ad", "2d"], ["XX", "XX"]]
    assert (void.void, void.dealer.cards, void.seats[0].hand.cards) == ("Misdeal", ["XX", "XX"], ["XX", "XX"])


@pytest.fixture
def closed(table):
    """Round 1 is closed: seat 1 had a flush, where one more card would have made a royal."""
    table.start(1, also=["jackpot"], board="Qs Js Ts 2h 3d", dealer="9c 9d", seats={1: "As 4s"})
    table.finish()
    return table


def test_an_amendment_keeps_both_versions_and_history_shows_the_one_in_force(closed):
    table = closed
    table.bet(4)
    table.approve(AMEND)
    with refused("supervisor", NeedsApproval):
        table.do(events.KeyStakes(seat=1, ante=500))
    table.approve(events.KeyCards(seats={1: "?? Ks"}))
    table.rig.restart()
    table.verify()
    table.next()
    assert [each.result.seats[0].hand for each in versions_of(table.rig.data, 1)] == [
        "flush",
        "royal_flush",
    ]
    assert [(each.version, each.awards[0].amount) for each in table.history] == [(2, 5_000_050)]
    assert (table.view.felt.number, table.view.prompt.next) == (2, "No more bets")


def test_a_closed_round_can_be_voided_once(closed):
    closed.approve(AMEND)
    closed.approve(VOID)
    assert (closed.history[0].status, closed.view.meters["mega"]) == ("void", 5_000_000)
    with refused("is void"):
        closed.approve(AMEND)


def test_only_a_closed_round_can_be_amended(table):
    with refused("Round 1 has not been closed"):
        table.approve(AMEND)


def test_a_supervisor_cannot_amend_a_round_that_they_dealt(table):
    table.do(events.TakeTable(), by=SUPERVISOR)
    table.start(1)
    table.finish()
    table.do(events.TakeTable(), by=DEALER)
    with refused("their own", NotPermitted):
        table.approve(AMEND, SUPERVISOR)
