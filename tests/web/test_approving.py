"""Nobody acts in another's name, and an approver sees all that they sign, on the smallest screen."""

import pytest
from playwright.sync_api import expect

from controller.game import events
from hil.staff import DEALER, RELIEF
from tests.support import eventually, uth
from tests.web.support import CLIPPED, Display, busiest_showdown

FRENCH = {"display": {"language": "fr"}, "currency": {"code": "EUR", "locale": "fr_FR"}}
OFF_THE_SCREEN = """() => [...document.querySelectorAll("#sheet *")]
    .filter((each) => each.checkVisibility() && !each.children.length)
    .map((each) => [each.innerText, each.getBoundingClientRect()])
    .filter(([, { right, bottom }]) => right > innerWidth + 1 || bottom > innerHeight + 1)
    .map(([text]) => text)"""

pytestmark = pytest.mark.slow
in_each_language = pytest.mark.parametrize("language", [{}, FRENCH], ids=["English", "French"])


def is_in_sight(page):
    assert (page.evaluate(OFF_THE_SCREEN), page.evaluate(CLIPPED)) == ([], [])


def test_a_fold_that_waited_for_a_sign_in_is_not_carried_out_in_the_relief_s_name(dealing):
    table, display = dealing()
    table.start(1)
    table.go_to("river", play=False)
    display.says("Turn and river")
    display.keys("1")
    display.asks("Seat 1")
    assert uth("staff", "disable", DEALER.id, "--data", table.rig.data).returncode == 0
    display.keys("3")
    display.choose("Sign in", "12E1212E")
    display.approve("Demo relief takes over")
    display.says("Another dealer pressed that")
    assert (table.view.dealer, table.seat(1).choice) == (RELIEF, "check")


def test_a_screen_without_the_dealer_s_sign_in_says_so_and_takes_the_whole_id(run_table, page):
    (table := run_table()).open()
    page.goto(table.rig.address)
    expect(page.locator("#identity")).to_contain_text("Demo dealer: sign in here")
    (display := Display(page)).keys("11E111")
    expect(page.locator("#sheet output")).to_have_text(["11", "•••"])
    display.keys("1E")
    expect(page.locator("#identity p")).to_have_text("Round 1 · Demo dealer")


def test_a_seat_s_digit_does_not_answer_a_hold_however_late_it_comes(dealing, page):
    table, display = dealing()
    table.bet(1)
    table.deal("Ad")
    display.says("A card came during betting")
    for keys in ("2", "7.2", "1."):
        display.keys(keys)
        display.says("press the point twice")
    assert table.hold == "H1"
    display.answer("2")
    display.says("Place your bets")


@pytest.mark.parametrize("play", ["4", "40", "40.00"])
def test_the_play_is_keyed_as_antes_or_as_its_amount(dealing, play):
    table, display = dealing()
    table.start(1)
    table.go_to("flop")
    display.says("Turn the flop")
    display.keys("1")
    display.choose("Seat 1", "4")
    display.choose("amounts", f"10E{play}E")
    eventually(lambda: (table.seat(1).stakes.ante, table.seat(1).stakes.play) == (1000, 4000))


def test_keying_an_unread_card_that_makes_a_royal_shows_the_money(dealing, page):
    table, display = dealing()
    table.start(1, also=["trips"])
    table.do(events.KeyStakes(seat=1, ante=2000, trips=500))
    table.deal("?? 9c Ks 9d Qs Js Ts 2h 3d")
    table.go_to("showdown")
    display.says("1 card to key in")
    display.answer("1")
    display.choose("Key the cards", "101E")
    display.asks("check every card")
    expect(page.locator(".correction")).to_contain_text("Pay $10,000.00")
    is_in_sight(page)


@in_each_language
def test_the_sheet_for_seven_wins_shows_each_seat_s_cards_and_amounts(dealing, page, language):
    table, display = dealing(table={"seats": 7}, procedures={"verify_awards_from": 1}, **language)
    busiest_showdown(table)
    display.says(table.view.prompt.text)
    display.answer("1")
    expect(page.locator(".wins .win")).to_have_count(7)
    expect(page.locator(".wins .win").first).to_contain_text("Mega")
    expect(page.locator(".wins .card")).to_have_count(14)
    is_in_sight(page)


@in_each_language
@pytest.mark.parametrize("seats", [2, 7])
def test_a_correction_of_every_seat_is_in_sight_with_its_total(dealing, page, language, seats):
    table, display = dealing(table={"seats": 7, "rules": "side-bets"}, **language)
    holes = ["Kh Kc", "Jh Jd", "Th Td", "9h 9d", "8h 8d", "6h 6d", "5h 5d"][:seats]
    sides = ["trips", "pairs", "bad_beat", "jackpot"]
    table.start(
        *range(1, seats + 1), also=sides, board="Qs Qd 3c 2d 7h", dealer="As Ac", seats=dict(enumerate(holes, 1))
    )
    table.go_to("showdown")
    for seat in range(1, seats + 1):
        table.key_amounts(seat, {"ante": 10_000, "play": 40_000, "trips": 2500, "pairs": 2500, "bad_beat": 2500})
    display.says(table.view.prompt.text)
    display.keys("9")
    display.keys("6")
    expect(page.locator(".picker")).to_be_visible()
    is_in_sight(page)
    display.keys("+++++304+408E")
    expect(page.locator(".correction p.total")).to_be_visible()
    is_in_sight(page)


@in_each_language
def test_the_longest_amounts_form_is_in_sight_with_its_error(dealing, page, language):
    table, display = dealing(table={"rules": "side-bets"}, **language)
    table.start(1, also=["trips", "pairs", "bad_beat", "jackpot"])
    table.go_to("flop")
    display.says(table.view.prompt.text)
    display.keys("1")
    display.keys("4")
    display.keys("10E35EEEE")
    expect(page.locator("#sheet .error")).to_contain_text("4x")
    is_in_sight(page)


@in_each_language
def test_every_card_of_seven_seats_is_in_sight_to_be_confirmed(dealing, page, language):
    table, display = dealing(table={"seats": 7}, **language)
    table.start(*range(1, 8))
    table.deal("?? 2s 3s 4s 5s 6s 7s 8s 9h Th Jh Qh Kh Ah 2d 3d 4c 6c 8c Td Qd")
    table.go_to("showdown")
    display.says(table.view.prompt.text)
    display.answer("1")
    display.keys("101E")
    expect(page.locator(".correction .keyed").first.locator(".card")).to_have_count(21)
    is_in_sight(page)
