"""Each thing that goes wrong at a table, and each way out of it."""

import pytest

from controller.game import events
from controller.game.cards import DECK
from controller.game.refusal import NeedsApproval
from controller.game.terms import Spot, Wager
from hil.staff import DEALER, SUPERVISOR
from tests.support import refused

DEAL = "As 9c Ks 9d Qs Js Ts 2h 3d"  # seat 1 has a royal on the flop
QUIET = "Ad Js 2d 9c Qd 8d 3d 5s Jc"
VOID = events.Void(reason="Misdeal")


def needs_a_supervisor(table, command):
    with refused("supervisor", NeedsApproval):
        table.do(command)
    table.approve(command)


def test_an_unread_card_keeps_its_place_and_is_keyed_at_showdown(table):
    table.start(1, also=["jackpot"])
    table.deal(DEAL.replace("Ks", "??").replace("2h", "??"))
    table.go_to("showdown")
    assert (table.view.prompt.text, table.seat(1).hand.cards) == ("2 cards to key in", ["As", "??"])
    needs_a_supervisor(table, events.KeyCards(board="?? ?? ?? 2h ??", seats={1: "?? Ks"}))
    assert (table.hold, table.seat(1).result) == ("H9", None)
    table.confirm_cards()
    table.key_what_is_asked()
    assert (table.seat(1).result.award, table.seat(1).remarks) == ("mega", ["Award rests on a keyed card"])
    table.approve(events.VerifyAward())
    table.next()
    assert table.history[0].awards[0].rests_on_keyed_card


def test_an_unread_burn_or_mucked_card_need_not_be_keyed(open_table):
    table = open_table(deal={"burn_before": ["flop"]})
    table.start(1)
    table.deal("?? Js 2d 9c ?? Qd 8d 3d 5s Jc")
    table.fold(1)
    table.finish()
    assert (table.history[0].status, table.history[0].burns) == ("settled", "??")


def test_unread_cards_may_be_settled_by_eye_instead(table):
    table.start(1)
    table.deal(QUIET.replace("Js", "??"))
    table.go_to("showdown")
    needs_a_supervisor(table, events.SettleByEye())
    table.next()
    assert (table.history[0].status, table.history[0].result) == ("by_eye", None)


def interrupt_by_unplugging(table, unseen):
    table.rig.set_working("reader", False)
    table.deal(unseen)
    table.rig.set_working("reader", True)


def interrupt_by_restarting(table, _):
    table.rig.restart()


def interrupt_by_noise(table, _):
    table.rig.send_from_reader(b"[Manual Burn C\xff\x13rd:KS>\r\n")


@pytest.mark.parametrize("interrupt", [interrupt_by_unplugging, interrupt_by_restarting, interrupt_by_noise])
def test_after_a_break_in_reading_the_dealer_confirms_how_many_are_out(table, interrupt):
    table.start(1)
    table.deal("As 9c")
    interrupt(table, "Ks")
    table.deal("9d")
    assert (table.view.phase, table.hold, table.ways_out) == ("dealing", "H2", ["confirm_count", "void"])
    with refused("The reader saw 3"):
        table.do(events.ConfirmCount(count=2))
    table.do(events.ConfirmCount(count=4))
    table.deal("Qs Js Ts 2h 3d")
    table.go_to("showdown")
    assert (table.seat(1).hand.cards, table.view.felt.dealer.cards) == (["As", "??"], ["9c", "9d"])


@pytest.mark.parametrize(
    ("count", "seat_1", "dealer"), [(2, ["As", "Ks"], ["9c", "9d"]), (3, ["As", "??"], ["??", "Ks"])]
)
def test_a_card_read_between_two_breaks_has_a_place_only_if_none_was_missed(table, count, seat_1, dealer):
    table.start(1)
    table.deal("As")
    table.rig.restart()
    table.deal("9c")
    table.rig.restart()
    table.do(events.ConfirmCount(count=count))
    table.deal(" ".join(DEAL.split()[2 : 11 - count]))
    table.go_to("showdown")
    assert (table.seat(1).hand.cards, table.view.felt.dealer.cards) == (seat_1, dealer)


def test_a_break_in_reading_holds_nothing_once_every_card_is_out(table):
    table.start(1)
    table.deal()
    interrupt_by_unplugging(table, "")
    assert table.hold is None


def test_a_count_cannot_be_confirmed_while_more_cards_could_pass_unseen(table):
    table.start(1)
    table.rig.set_working("reader", False)
    assert table.ways_out == ["confirm_count", "void", "retire_reader"]
    with refused("still offline"):
        table.do(events.ConfirmCount(count=3))
    table.do(events.ConfirmCount(count=9))
    assert (table.view.phase, table.hold) == ("preflop", None)


def test_when_the_felt_is_dealt_but_the_reader_is_short_every_card_is_unread(table):
    table.start(1)
    table.deal(QUIET.removeprefix("Ad"))
    table.do(events.ReaderShort())
    table.go_to("showdown")
    assert table.view.prompt.text == "9 cards to key in"


def test_without_a_reader_the_dealer_settles_by_eye_and_keys_only_a_claim(table):
    table.rig.set_working("reader", False)
    with refused("Reconnect the reader"):
        table.start(1, 2, also=["jackpot"])
    needs_a_supervisor(table, events.RetireReader())
    table.next()
    table.go_to("showdown")
    assert (table.view.prompt.text, table.view.prompt.next) == ("Settle by eye", "Close the round")
    table.approve(events.KeyCards(board="Kh Qh Jh 4c 4d", dealer="8s 2c", seats={2: "Ks Kd"}))
    assert (table.seat(1).result, table.calls(2)["jackpot"]) == (None, "10:1")
    table.finish()
    (record,) = table.history
    assert (record.result, [(each.seat, each.amount) for each in record.awards]) == (None, [(2, 5000)])
    table.rig.set_working("reader", True)
    table.do(events.RestoreReader())
    table.start(1)
    assert table.view.cards_owed == 9


def test_a_duplicate_holds_without_naming_the_card_and_may_be_ruled_a_double_read(table):
    table.start(1)
    table.deal("Ad Js Js 2d 9c")
    assert (table.hold, table.ways_out) == ("H3", ["rule_double_read", "void"])
    assert '"Js"' not in table.rig.table.screen.model_dump_json()
    needs_a_supervisor(table, events.RuleDoubleRead())
    table.deal("Qd 8d 3d 5s Jc")
    table.go_to("showdown")
    assert table.seat(1).hand.cards == ["Ad", "2d"]


def test_voiding_for_a_duplicate_takes_the_deck_out(table):
    table.start(1)
    table.deal("Ad Js Ad")
    needs_a_supervisor(table, VOID)
    with refused("Take this deck out"):
        table.next()
    table.do(events.ChangeDeck())
    table.next()
    assert table.view.phase == "dealing"


def test_a_card_when_none_is_owed_is_discarded_by_a_supervisor(table):
    table.start(1)
    table.deal(f"{QUIET} 7h 6h")
    assert (table.hold, table.ways_out) == ("H4", ["discard_extra", "void"])
    needs_a_supervisor(table, events.DiscardExtra())
    table.finish()
    assert table.history[0].status == "settled"


def test_a_card_during_betting_may_lock_the_bets_as_they_stood(table):
    table.bet(1)
    table.deal("Ad Js")
    table.place(1, "trips")
    table.bet(2)
    assert (table.hold, table.ways_out) == ("H1", ["lock_at_first_card", "drop_cards"])
    table.do(events.LockAtFirstCard())
    assert "Seat 1: Trips chip added" in table.notices
    table.deal("2d 9c Qd 8d 3d 5s Jc")
    table.finish()
    assert [(seat.seat, seat.cards, seat.trips) for seat in table.history[0].round.seats] == [(1, ("Ad", "2d"), 0)]


def test_bets_that_were_wrong_at_that_card_take_a_supervisor(table):
    table.place(1, "ante")
    table.deal("Ad")
    with refused("Ante without a Blind"):
        table.do(events.LockAtFirstCard())
    needs_a_supervisor(table, events.SetSpot(seat=1, wager="blind", chip=True))
    table.do(events.LockAtFirstCard())
    assert table.view.cards_owed == 8


def test_a_card_during_betting_may_be_dropped(table):
    table.deal("Ad Js")
    table.do(events.DropCards())
    table.start(1)
    table.deal(QUIET)
    assert (table.view.phase, table.hold) == ("preflop", None)


@pytest.mark.parametrize("what", ["wrong_hand", "wrong_deck", "jam"])
def test_a_misdeal_is_void_and_every_wager_goes_back(table, what):
    table.start(1, 3, also=["jackpot"])
    table.draw(3)
    table.do(events.ReportMisdeal(what=what))
    assert table.ways_out[0] == "void"
    needs_a_supervisor(table, VOID)
    assert "Return every wager, and the jackpot stake of seats 1 and 3" in table.notices
    assert table.view.meters == {"mega": 5_000_000, "major": 500_000, "minor": 150_000}
    assert (table.history[0].status, table.history[0].result) == ("void", None)


def test_an_exposed_card_is_recorded_against_the_dealer(table):
    table.start(1)
    table.deal()
    table.do(events.ReportExposed())
    assert (table.hold, table.ways_out) == ("H5", ["play_on", "void"])
    needs_a_supervisor(table, events.PlayOn())
    table.finish()
    report, ruling = table.history[0].notes
    assert (report.text, ruling.approved_by) == (f"A card was exposed by {DEALER}", SUPERVISOR)


def test_the_felt_outranks_the_reader(table):
    table.start(1)
    table.deal(QUIET)
    table.go_to("showdown")
    with refused("Qd would be on the table twice"):
        table.approve(events.KeyCards(dealer="Qd ??"))
    needs_a_supervisor(table, events.KeyCards(dealer="Ad 2d", seats={1: "Js 9c"}))
    assert table.calls(1) == {"ante": "lose", "blind": "lose", "play": "lose"}


def test_a_corrected_card_takes_a_jackpot_hit_back(table):
    table.start(1, also=["jackpot"])
    table.deal(DEAL)
    table.go_to("showdown")
    assert (table.seat(1).award_amount, table.view.meters["mega"]) == (5_000_050, 5_000_000)
    table.approve(events.KeyCards(board="Qs Js 2h Ts 3d"))
    assert (table.seat(1).award_amount, table.view.meters["mega"], table.view.meters["major"]) == (
        500_025,
        5_000_050,
        500_000,
    )


def test_a_large_award_keeps_the_cards_on_the_felt_until_they_are_checked(table):
    table.start(1, also=["jackpot"])
    table.deal(DEAL)
    table.go_to("showdown")
    assert table.view.prompt.text == "Jackpot! Do not clear the cards"
    with refused("on hold"):
        table.next()
    needs_a_supervisor(table, events.VerifyAward())
    table.next()
    assert table.history[0].awards[0].amount == 5_000_050


def test_a_chip_added_after_its_lock_raises_an_alert_and_changes_nothing(table):
    table.start(1)
    table.deal()
    table.place(1, "trips")
    assert ("Seat 1: Trips chip added" in table.notices, table.view.lamps.alert) == (True, True)
    table.go_to("showdown")
    assert "trips" not in table.calls(1)
    needs_a_supervisor(table, events.SetSpot(seat=1, wager="trips", chip=True))
    assert "trips" in table.calls(1)


def test_a_brief_lift_is_ignored_and_a_long_one_is_not(table):
    table.start(1)
    table.go_to("flop")
    table.lift(1, "play")
    table.rig.pass_time(1)
    table.play(1)
    table.rig.pass_time(10)
    assert table.notices == ""
    table.lift(1, "play")
    table.rig.pass_time(3)
    assert ("Seat 1: Play chip lifted" in table.notices, table.seat(1).choice) == (True, "play")
    table.do(events.ClearAlerts())
    table.rig.pass_time(10)
    assert table.notices == ""


def test_chips_move_freely_on_a_folded_box_and_at_showdown(table):
    table.start(1, 2, also=["trips"])
    table.deal()
    table.fold(1)
    table.go_to("flop")
    table.lift(1, "trips")
    table.rig.pass_time(10)
    table.go_to("showdown")
    table.clear()
    table.rig.pass_time(10)
    assert table.notices == ""


def test_a_supervisor_corrects_a_decision(table):
    table.start(1)
    table.deal(QUIET)
    table.fold(1)
    table.go_to("showdown")
    needs_a_supervisor(table, events.CorrectChoice(seat=1, choice="play", street="flop"))
    assert table.calls(1) == {"ante": "1:1", "blind": "3:2", "play": "1:1"}


def test_the_dealer_sets_a_spot_that_missed_a_chip_for_one_round(table):
    table.place(1, "ante")
    table.do(events.SetSpot(seat=1, wager="blind", chip=True))
    table.next()
    table.go_to("showdown")
    table.lift(1, "play")
    table.next()
    assert table.seat(1).fault == "Ante without a Blind"


def test_a_stuck_spot_or_a_whole_seat_is_put_out_of_service(table):
    table.place(2, "play")
    table.bet(3)
    table.do(events.SetService(seat=2, wager="play", in_service=False))
    table.do(events.SetService(seat=3, in_service=False))
    table.rig.restart()
    table.start(2)
    table.go_to("flop", play=False)
    assert (table.seat(2).choice, table.seat(3).hand) == ("check", None)


def test_a_seat_put_out_of_service_during_a_round_has_not_folded(table):
    table.start(1)
    table.deal()
    table.do(events.SetService(seat=1, in_service=False))
    table.rig.pass_time(10)
    assert (table.seat(1).choice, table.notices) == ("check", "")


def test_a_lost_board_is_never_read_as_all_chips_lifted(table):
    table.start(1)
    table.deal()
    table.rig.set_working("sensors", False)
    table.rig.cover([])
    table.rig.pass_time(10)
    table.next()
    assert (table.seat(1).choice, table.seat(1).spots["ante"].sensor) == ("check", "lost")
    table.rig.cover([Spot(1, wager) for wager in (Wager.ANTE, Wager.BLIND, Wager.PLAY)])
    table.rig.set_working("sensors", True)
    table.rig.pass_time(1)
    assert (table.seat(1).choice, table.notices) == ("play", "")


def test_bets_last_seen_by_a_lost_board_must_be_set_by_key(table):
    table.bet(1)
    table.rig.set_working("sensors", False)
    with refused("Seat 1: sensor offline"):
        table.next()
    for wager in ("ante", "blind"):
        table.do(events.SetSpot(seat=1, wager=wager, chip=True))
    table.next()
    assert table.view.phase == "dealing"


@pytest.mark.slow
def test_without_the_jackpot_controller_no_new_wager_is_taken_and_the_game_goes_on(table):
    table.rig.set_working("jackpot", False)
    table.start(1, also=["jackpot"])
    assert "No new jackpot wagers" in table.notices
    assert "Hand back the jackpot chip at seat 1" in table.notices
    table.finish()
    assert table.history[0].round.seats[0].jackpot == 0


def test_a_wager_taken_before_the_controller_failed_stays_good(table):
    table.start(1, also=["jackpot"])
    table.rig.set_working("jackpot", False)
    table.deal(DEAL)
    table.go_to("showdown")
    table.approve(events.VerifyAward())
    table.next()
    assert table.history[0].awards[0].amount is None
    table.rig.set_working("jackpot", True)
    table.rig.pass_time(1)
    assert table.history[0].awards[0].amount == 5_000_050


def test_when_the_journal_fails_nothing_is_shown_that_was_not_stored(table):
    table.start(1)
    table.deal("As 9c")
    table.rig.set_working("journal", False)
    table.rig.draw(["Ks"])
    assert (table.hold, table.view.cards_out, table.view.actions) == ("H12", 2, [])
    with refused("cannot store"):
        table.do(events.CallSupervisor())
    table.rig.cover([*table.rig.covered, Spot(1, Wager.PLAY)])
    table.rig.set_working("journal", True)
    table.rig.pass_time(2)
    assert (table.hold, table.seat(1).choice) == ("H2", "play")


def test_a_screen_that_was_drawn_for_a_commit_that_then_fails_is_never_shown(table):
    table.start(1)
    table.deal("As 9c")
    # A deferred foreign key lets every write through, and fails the commit itself.
    table.rig.journal.read.db.executescript(
        "PRAGMA foreign_keys = ON; CREATE TEMP TABLE nobody (id INTEGER PRIMARY KEY);"
        "CREATE TEMP TABLE orphans (id REFERENCES nobody DEFERRABLE INITIALLY DEFERRED);"
        "CREATE TEMP TRIGGER orphan AFTER INSERT ON entries BEGIN INSERT INTO orphans VALUES (1); END"
    )
    table.rig.draw(["Ks"])
    assert (table.hold, max(screen.view.cards_out for screen in table.rig.shown)) == ("H12", 2)
    table.rig.restart()


@pytest.mark.parametrize("cards", ["As 2s 3s 4s 5s 6s 7s 8s 9s", "4c 3c 2c Ac Kh Qh Jh Th 9h"])
def test_a_deck_in_factory_order_alerts_the_pit_once_the_round_is_over(table, cards):
    table.start(1)
    table.deal(cards)
    table.go_to("showdown")
    assert table.notices == ""
    table.next()
    assert "factory order" in table.notices
    needs_a_supervisor(table, events.ClearAlerts())
    assert table.notices == ""


def test_a_repeated_deck_alerts_the_pit(table):
    for _ in range(2):
        assert table.notices == ""
        table.start(1)
        table.deal(QUIET)
        table.finish()
        table.rig.restart()
    assert "Round 2 repeated the cards of round 1" in table.notices


def test_the_stub_is_due_every_fifth_showdown_until_it_is_counted(table):
    prompted = []
    for number in range(1, 8):
        table.start(1)
        table.go_to("showdown")
        prompted.append("it should hold 43" in table.notices)
        if number == 6:
            table.do(events.CountStub())
        table.finish()
    assert prompted == [False, False, False, False, True, True, False]


@pytest.mark.parametrize(
    ("left_out", "extra", "verdict"),
    [
        ([], [], "Pay and take"),
        (["7h"], [], "Missing from the deck: 7h"),
        (["7h"], [None], "Pay and take"),
        ([], ["Ad"], "The stub holds a card that was also dealt"),
    ],
)
def test_running_the_stub_through_the_reader_names_a_missing_card(table, left_out, extra, verdict):
    table.start(1)
    table.deal(QUIET)
    table.go_to("showdown")
    stub = [card for card in DECK if card not in QUIET.split() + left_out]
    table.rig.draw(stub[:10])
    with refused("Run the rest of the stub"):
        table.do(events.CheckStub())
    table.rig.draw(stub[10:] + extra)
    table.do(events.CheckStub())
    assert table.view.prompt.text == verdict


def test_the_deck_is_due_after_eight_hours_whatever_the_wall_clock_does(table):
    table.rig.pass_time(7 * 3600)
    table.start(1)
    table.rig.clock.boot = table.rig.clock.boot.replace(year=1999)
    table.rig.restart()
    table.do(events.ConfirmCount(count=0))
    table.go_to("showdown")
    assert table.notices == ""
    table.finish()
    table.rig.pass_time(3600)
    table.start(1)
    table.go_to("showdown")
    assert table.notices == "The deck is due for a change."
    table.do(events.ChangeDeck())
    assert table.notices == ""


def test_a_jackpot_claim_needs_no_card_of_the_dealers(table):
    table.start(1, also=["jackpot"])
    table.deal(DEAL.replace("9c", "??"))
    table.go_to("showdown")
    table.approve(events.SettleByEye())
    assert (table.hold, table.seat(1).award, table.seat(1).result) == ("H11", "mega", None)
    table.approve(events.VerifyAward())
    table.next()
    assert table.history[0].awards[0].amount == 5_000_050


def test_a_deal_begun_before_the_last_round_was_closed_is_asked_about(table):
    table.start(1)
    table.go_to("showdown")
    table.lift(1, "play")
    table.deal("Ad Js")
    table.next()
    assert table.hold == "H1"
    table.do(events.LockAtFirstCard())
    assert table.view.cards_out == 2


def test_a_whole_stub_counts_without_a_further_press(table):
    table.start(1)
    table.go_to("showdown")
    table.rig.draw(table.deck.left)
    table.next()
    assert (table.hold, table.rig.table.state.deck.rounds_since_count) == (None, 0)


def test_a_duplicate_cannot_be_dodged_by_giving_up_the_reader(table):
    table.start(1)
    table.deal("Ad Ad")
    with refused("First decide"):
        table.approve(events.RetireReader())


def test_without_a_reader_only_a_supervisor_can_say_that_no_card_is_out(table):
    table.approve(events.RetireReader())
    table.start(1)
    needs_a_supervisor(table, events.Reopen())
    assert table.view.phase == "betting"


def test_a_second_step_back_takes_a_supervisor_and_their_ruling_stands(table):
    table.start(1)
    table.go_to("river", play=False)
    table.approve(events.CorrectChoice(seat=1, choice="fold", street="flop"))
    table.do(events.Reopen())
    assert not table.seat(1).provisional
    needs_a_supervisor(table, events.Reopen())


def test_an_amount_is_the_dealers_to_retype_only_until_the_round_moves_on(table):
    table.start(1)
    table.go_to("river")
    table.do(events.KeyStakes(seat=1, ante=50))
    table.do(events.KeyStakes(seat=1, ante=500))
    table.next()
    table.do(events.KeyStakes(seat=1, ante=500, play=2000))
    needs_a_supervisor(table, events.KeyStakes(seat=1, ante=5000, play=20_000))


@pytest.mark.parametrize("choice", ["play", "fold"])
def test_a_chip_that_comes_and_goes_leaves_a_keyed_decision_standing(table, choice):
    table.start(1)
    table.deal()
    table.do(events.SetChoice(seat=1, choice=choice))
    table.play(1)
    table.lift(1, "play")
    assert table.seat(1).choice == choice


def test_a_double_read_behind_a_gap_does_not_hide_a_missed_card(table):
    table.start(1)
    table.rig.send_from_reader(b"\xff\r\n")
    table.deal("3d 4h 4h")
    table.do(events.ConfirmCount(count=3))
    table.approve(events.RuleDoubleRead())
    table.deal("5s 6c 7d 8h Js Ac")
    table.go_to("showdown")
    assert (table.seat(1).hand.cards, table.view.felt.dealer.cards) == (["??", "4h"], ["3d", "5s"])


def test_a_priced_pool_keeps_its_amount_while_its_verification_is_unanswered(table):
    table.start(1, also=["jackpot"], board="Qs Js Ts 2h 3d", seats={1: "As Ks"})
    table.go_to("showdown")
    table.rig.set_working("jackpot", False)
    table.approve(events.VerifyAward())
    table.next()
    assert table.history[0].awards[0].amount == 5_000_050
    table.rig.set_working("jackpot", True)


def test_a_lost_record_that_a_second_fault_makes_up_for_settles_nothing_until_every_card_is_confirmed(table):
    table.start(1)
    table.deal("As 9c 9d Qs ?? ?? Ts 2h 3d")
    table.go_to("showdown")
    table.approve(events.KeyCards(board="Js Qs ?? ?? ??", dealer="?? 9h"))
    assert (table.hold, table.view.prompt.text, table.seat(1).result) == ("H9", "Check every card", None)
    table.approve(events.KeyCards(board="Qs Js Ts 2h 3d", dealer="9c 9d", seats={1: "As Ks"}))
    assert table.seat(1).result.hand == "royal_flush"


def test_a_small_award_that_is_settled_by_eye_on_unconfirmed_cards_needs_a_supervisor(table):
    table.start(1, also=["jackpot"])
    table.deal("Qh ?? Qd 9d Qs 2s 2h 7c 3d")
    table.go_to("showdown")
    table.approve(events.SettleByEye())
    assert (table.hold, table.seat(1).award) == ("H11", "full_house")
