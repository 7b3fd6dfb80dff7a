"""A key does what the dealer meant, or nothing, audibly. Typed work is never lost without a word."""

import re

import pytest
from playwright.sync_api import expect

from controller.game import events
from hil.staff import DEALER
from tests.support import eventually, uth
from tests.web.support import Display

SLOW_SAVES = """{
    const fetch = window.fetch;
    window.fetch = async (path, options) => {
        if (path === "/api/commands") await new Promise((saved) => setTimeout(saved, 300));
        return fetch(path, options);
    };
}"""


@pytest.mark.slow
def test_a_hold_is_not_answered_by_the_rest_of_an_amount(dealing):
    table, display = dealing()
    table.bet(1)
    display.says("1 box")
    display.keys("1")
    display.choose("Seat 1", "4")
    display.choose("amounts", "1")
    table.deal("Ad")
    expect(display.page.locator("#overtaken")).to_contain_text("A card came during betting")
    display.keys("2E22")
    expect(display.page.locator("#sheet")).to_be_hidden()
    display.ready()
    assert (table.hold, table.seat(1).stakes.ante) == ("H1", 1200)
    display.answer("2")
    display.says("Place your bets")


@pytest.mark.slow
def test_two_seats_amounts_typed_ahead_of_slow_saves_all_arrive(dealing, page):
    page.add_init_script(SLOW_SAVES)
    table, display = dealing()
    table.start(1, 2, 3)
    table.deal()
    display.says("Pre-flop")
    display.keys("1431E2421E3415E")
    eventually(lambda: [table.seat(seat).stakes.ante for seat in (1, 2, 3)] == [3100, 2100, 1500])
    assert {table.seat(seat).choice for seat in (1, 2, 3)} == {"check"}


@pytest.mark.slow
def test_a_key_that_means_nothing_takes_the_rest_of_its_run_with_it(dealing):
    table, display = dealing()
    table.start(1)
    table.deal()
    display.says("Pre-flop")
    display.keys(".11")
    expect(display.page.get_by_text("Keys ignored")).to_be_visible()
    display.ready()
    assert (table.seat(1).choice, display.page.locator("#sheet").is_visible()) == ("check", False)


def test_the_digits_that_the_prompt_asks_for_sign_in(run_table, page):
    table, display = run_table(), Display(page)
    page.goto(table.rig.address)
    display.says("staff id")
    display.keys("11E1111E")
    eventually(lambda: table.view.dealer == DEALER)


@pytest.mark.slow
def test_the_fifth_wrong_pin_says_that_the_id_is_locked(run_table, page):
    display = Display(page)
    page.goto(run_table().rig.address)
    display.says("staff id")
    for answer in [*["Wrong id or PIN"] * 4, "locked"]:
        with page.expect_response("**/api/session"):
            display.keys("11E9999E")
        display.asks(answer)


@pytest.mark.slow
def test_back_on_an_approval_keeps_the_cards_and_the_approver_sees_them(dealing):
    table, display = dealing()
    table.start(1, board="Kd 7d 3c 9s 2c", dealer="Qs Qc", seats={1: "Jh 4h"})
    table.go_to("showdown")
    table.do(events.KeyStakes(seat=1, ante=1000, play=4000))
    display.says("Pay and take")
    display.keys("9")
    display.choose("problem", "6")
    display.choose("Key the cards", "--21")
    expect(display.page.locator(".typed output")).to_have_text("21·")
    display.keys("3E")
    display.asks("Supervisor")
    expect(display.page.locator(".correction")).to_contain_text(re.compile(r"Seat 1J→K.*In allPay \$110\.00"))
    display.keys("*")
    display.asks("Key the cards")
    expect(display.page.locator(".slots .changed")).to_have_count(1)
    display.keys("E")
    display.approve("check these cards")
    eventually(lambda: table.seat(1).hand.cards == ["Kh", "4h"])


@pytest.mark.slow
def test_amounts_outlive_an_empty_last_round_a_lifted_chip_and_a_sign_in(dealing):
    table, display = dealing()
    table.start(1)
    table.finish()
    table.bet(1)
    display.says("1 box")
    display.keys("1")
    display.choose("Seat 1", "4")
    display.choose("amounts", "25/")
    expect(display.page.locator("#sheet")).to_contain_text("Last round had no amounts")
    assert uth("staff", "pin", DEALER.id, "--data", table.rig.data, stdin="9753\n9753\n").returncode == 0
    display.keys("E")
    display.choose("Sign in", "11E9753E")
    eventually(lambda: table.seat(1).stakes.ante == 2500)
    table.lift(1, "ante")
    table.place(1, "ante")
    expect(display.seat(1)).to_contain_text("key the amounts again")
    display.keys("1")
    display.choose("Seat 1", "4")
    display.choose("amounts", "E")
    eventually(lambda: table.seat(1).stakes.ante == 2500)


@pytest.mark.slow
def test_an_amount_that_the_daemon_cannot_take_is_refused_in_a_dealer_s_words(dealing):
    table, display = dealing()
    table.bet(1)
    display.says("1 box")
    display.page.route(
        "**/api/commands", lambda route: route.continue_(post_data='{"command": {"type": "key_stakes"}}')
    )
    display.keys("1")
    display.choose("Seat 1", "4")
    display.choose("amounts", "5E")
    display.asks("That cannot be keyed here")


@pytest.mark.slow
def test_a_new_deck_is_acknowledged(dealing):
    _, display = dealing()
    display.keys("0")
    display.choose("Table", "3")
    display.says("The new deck is on the record")


@pytest.mark.slow
def test_the_seat_is_empty_clears_a_latched_jackpot_wager(dealing):
    table, display = dealing()
    table.start(1, also=["jackpot"])
    table.do(events.Reopen())
    table.clear()
    expect(display.seat(1)).to_contain_text("Ante")
    display.keys("1")
    display.choose("Seat 1", "5")
    display.touch("The seat is empty")
    display.approve("Seat 1, Jackpot")
    eventually(lambda: table.view.lamps.jackpot == [])
