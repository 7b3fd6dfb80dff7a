"""A correction shows what was, what is, and the money to move."""

import pytest

from controller.game import events
from controller.game.refusal import NeedsApproval
from hil.staff import SECOND_SUPERVISOR
from tests.jackpot.links import Ledger
from tests.support import refused, uth

JACK_HIGH = {"board": "Kd 7d 3c 9s 2c", "dealer": "Qs Qc", "seats": {2: "Jh 4h"}}
KINGS = events.KeyCards(seats={2: "Kh 4h"})
AMOUNTS = events.KeyStakes(seat=2, ante=1000, play=4000, trips=500)
AMEND = events.Amend(round=1, reason="Misread card")


def lines(correction):
    return [
        (line.name, line.was, line.now, line.move)
        for seat in correction.seats
        for line in (*seat.lines, seat.total)
        if line
    ]


def preview(table, command):
    with pytest.raises(NeedsApproval) as asked:
        table.do(command)
    return asked.value.preview


def lose_with_a_jack(table, *keyed):
    table.start(2, also=["trips"], **JACK_HIGH)
    table.go_to("showdown")
    for amounts in keyed:
        table.do(amounts)
    table.finish()


def test_the_approver_sees_each_card_and_the_money_before_anything_changes(table):
    lose_with_a_jack(table, AMOUNTS)
    table.approve(AMEND)
    before, shown = table.view, preview(table, KINGS)
    assert [(each.place, each.was, each.now) for each in shown.cards] == [("Seat 2", "Jh", "Kh")]
    assert lines(shown) == [
        ("Ante", "lost $10.00", "won $10.00", "$20.00 more"),
        ("Blind", "lost $10.00", "pushed", "$10.00 more"),
        ("Play", "lost $40.00", "won $40.00", "$80.00 more"),
        ("In all", "", "", "$110.00 more"),
    ]
    assert table.view == before
    table.approve(KINGS)
    assert table.view.felt.correction == shown


def test_the_record_keeps_the_old_card_and_the_money(table):
    lose_with_a_jack(table, AMOUNTS)
    table.approve(AMEND)
    table.approve(KINGS)
    table.next()
    assert "Round 1 was amended. Seat 2: $110.00 more. Move no money: the pit settles this round." in table.notices
    assert table.history[-1].correction.seats[0].move == 11_000
    told = uth("history", "--data", table.rig.data, "--round", 1).stdout
    assert "Cards keyed: seat 2, from Jh to Kh" in told
    assert "$110.00 more" in told.lower(), told
    table.start(1)
    assert table.notices == ""


def test_without_amounts_the_change_is_given_wager_by_wager_and_has_no_total(table):
    lose_with_a_jack(table)
    table.approve(AMEND)
    table.approve(KINGS)
    assert [(name, move) for name, _, _, move in lines(table.view.felt.correction)] == [
        ("Ante", "2× the wager more"),
        ("Blind", "1× the wager more"),
        ("Play", "2× the wager more"),
    ]
    table.approve(AMOUNTS)
    assert lines(table.view.felt.correction)[-1] == ("In all", "", "", "$110.00 more")


def test_a_void_of_a_paid_round_takes_back_what_was_won(table):
    table.start(1, also=["jackpot"], board="Qs Js Ts 2h 3d", dealer="9c 9d", seats={1: "As Ks"})
    table.go_to("showdown")
    table.do(events.KeyStakes(seat=1, ante=500, play=2000))
    table.verify()
    award = table.seat(1).award_amount
    table.finish()
    table.approve(AMEND)
    void = events.Void(reason="Misdeal")
    shown = preview(table, void)
    assert ("Award", f"won ${award / 100:,.2f}", "none", f"${award / 100:,.2f} less") in lines(shown)
    table.approve(void, SECOND_SUPERVISOR)
    handed_over, stake = award + 500 + 250_000 + 2000, table.history[0].round.seats[0].jackpot
    assert f"had been settled. Seat 1: ${(handed_over - stake) / 100:,.2f} less." in table.notices
    assert "Return every wager" not in table.notices


@pytest.mark.parametrize("leave", [events.CancelAmendment(), None])
def test_opening_the_wrong_round_leaves_no_new_version(table, leave):
    lose_with_a_jack(table)
    table.approve(AMEND)
    table.do(leave) if leave else table.next()
    assert (table.view.phase, table.view.felt.number, [each.version for each in table.history]) == ("betting", 2, [1])


def test_throwing_a_correction_away_takes_a_supervisor(table):
    lose_with_a_jack(table)
    table.approve(AMEND)
    table.approve(KINGS)
    with refused("supervisor", NeedsApproval):
        table.do(events.CancelAmendment())
    table.approve(events.CancelAmendment())
    assert [(each.version, each.round.seats[0].cards) for each in table.history] == [(1, ("Jh", "4h"))]


def test_a_win_that_an_amendment_gives_tells_the_dealer_to_move_no_money(table):
    table.start(1, also=["jackpot"], board="Qs Js Ts 2h 3d", dealer="9c 9d", seats={1: "As Kd"})
    table.finish()
    table.approve(AMEND)
    table.approve(events.KeyCards(seats={1: "As Ks"}))
    table.approve(events.KeyStakes(seat=1, ante=500, play=2000))
    assert (table.hold, table.view.prompt.text) == ("H11", "Amendment: move no money")


def test_the_ledger_hears_nothing_of_an_amendment_that_is_cancelled(table):
    table.start(1, also=["jackpot"], board="Qs Js Ts 2h 3d", dealer="9c 9d", seats={1: "As Kd"})
    table.finish()
    ledger = Ledger(table.rig.jackpot.controller.database)
    postings = ledger.read(lambda each: each.head.version)
    table.approve(AMEND)
    table.approve(events.KeyCards(seats={1: "As Ks"}))
    table.verify()
    table.approve(events.SetSpot(seat=1, wager="jackpot", chip=False))
    table.approve(events.CancelAmendment())
    assert (ledger.read(lambda each: each.head.version), len(table.history)) == (postings, 1)


def test_a_keyed_play_that_the_corrected_street_does_not_allow_is_keyed_again(table):
    table.start(2, **JACK_HIGH)
    table.go_to("showdown")
    table.approve(events.CorrectChoice(seat=2, choice="play", street="river"))
    table.do(events.KeyStakes(seat=2, ante=1000, play=1000))
    table.finish()
    table.approve(AMEND)
    table.approve(events.CorrectChoice(seat=2, choice="play", street="preflop"))
    assert (table.view.prompt.next, lines(table.view.felt.correction)[0][3]) == (None, "Not known yet")
    with refused("must now be 3x or 4x"):
        table.next()
    table.approve(events.KeyStakes(seat=2, ante=1000, play=4000))
    table.next()
    assert table.history[0].correction.seats[0].move == -3000


def test_a_card_drawn_in_an_amendment_locks_nothing_of_the_old_round(table):
    table.do(events.SetSpot(seat=1, wager="jackpot", chip=True))
    table.start(1)
    table.finish()
    table.bet(1)
    table.approve(AMEND)
    table.deal("2h")
    assert "A card came during the amendment" in table.notices
    table.next()
    assert table.hold == "H1"
    table.do(events.LockAtFirstCard())
    assert (table.view.lamps.jackpot, table.seat(1).spots["jackpot"].wagered) == ([], False)


def test_keying_an_unread_card_shows_the_card_and_no_money_to_move(table):
    table.start(2)
    table.deal("?? Qs 4h Qc Kd 7d 3c 9s 2c")
    table.go_to("showdown")
    shown = preview(table, KINGS)
    assert ([(each.was, each.now) for each in shown.cards], shown.seats, shown.caution) == ([("??", "Kh")], [], "")
