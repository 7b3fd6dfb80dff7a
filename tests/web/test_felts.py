"""The pages follow the rule file, at the largest felt that one can describe."""

import pytest
from playwright.sync_api import expect

from controller.house.rule_file import as_written, load_rules
from hil.crew.crew import side_wagers
from hil.staff import DEALER
from tests.game.test_side_wagers import side
from tests.pit.support import sign_in
from tests.support import rule_file
from tests.web.support import Display

SEATS = range(1, 8)
CLIPPED = """selector => [...document.querySelectorAll(selector)]
    .filter((each) => each.scrollHeight > each.clientHeight + 1 || each.scrollWidth > each.clientWidth + 1)
    .map((each) => each.textContent)"""


def largest_felt(folder):
    wagers = as_written(load_rules("side-bets"))["side"] | {"six_card": side("extra", extra_cards=5)}
    rows = as_written(load_rules("one-meter"))["jackpot"]["rows"]
    hands = {"grand": "royal_flush", "silver": "straight_flush", "bronze": "four_of_a_kind", "mini": "flush"}
    rows += [{"hand": hand, "pool": pool} for pool, hand in hands.items()]
    return rule_file(folder, "one-meter", side=wagers, jackpot={"rows": rows})


@pytest.fixture
def table(run_table, tmp_path):
    table = run_table(table={"rules": largest_felt(tmp_path), "seats": 7})
    table.open()
    return table


def deal_to_every_spot(table):
    cards = {"board": "Qs Js Ts 2h 2d", "dealer": "Ac Kd", "seats": {1: "As Ks", 2: "9s 8s", 3: "Qh Qd"}}
    table.start(*SEATS, also=[*side_wagers(table.view), "jackpot"], **cards)
    table.go_to("preflop")
    for seat in SEATS:
        table.play(seat)
        table.key_amounts(seat, {"ante": 10_000, "play": 40_000} | dict.fromkeys(side_wagers(table.view), 2550))


@pytest.mark.slow
def test_seven_seats_with_every_spot_fit_the_display_and_the_console_recalls_them(table, page):
    page.goto(table.rig.address)
    deal_to_every_spot(table)
    expect(page.locator(".spot.chip")).to_have_count(56)
    assert page.evaluate(CLIPPED, "body, header, .seat, .spot") == []
    table.go_to("showdown")
    expect(page.get_by_label("Seat 4").locator(".verdict").last).to_have_text("EnvyPAY$1,300")
    assert page.evaluate(CLIPPED, "body, header, .seat, .verdict") == []
    table.verify()
    table.finish()
    sign_in(page, table.rig.address).get_by_role("link", name="Recall").click()
    page.locator(".found a").click()
    expect(page.locator(".box").nth(1)).to_contain_text("10% of the Main pool")
    expect(page.locator("main")).to_contain_text("Extra")
    page.get_by_role("button", name="Large win slip, seat 1").click()
    expect(page.locator(".slip")).to_contain_text("Trips, $25.50 at 50:1")


@pytest.mark.slow
def test_a_side_wagers_amount_is_keyed_by_its_name(table, page):
    token = table.rig.authorization(DEALER)["Authorization"].removeprefix("Bearer ")
    page.add_init_script(f"localStorage.setItem('uth-token', '{token}')")
    page.goto(table.rig.address)
    table.bet(1, "pairs")
    expect(page.locator(".spot.chip")).to_have_count(3)
    Display(page).keys("145E2E")
    table.rig.wait(lambda view: view.felt.seats[0].stakes.amounts == {"ante": 500, "pairs": 200})


@pytest.mark.slow
@pytest.mark.parametrize(("path", "words"), [("/placard", "Ultimate Pairs"), ("/meter", "10% of Main pool")])
def test_the_players_pages_post_every_wager_and_pool(table, page, path, words):
    page.goto(table.rig.address + path)
    expect(page.locator("body")).to_contain_text(words)
    expect(page.locator("body")).to_contain_text("Bronze")
    page.evaluate("document.fonts.ready")
    assert page.evaluate(CLIPPED, "html, section") == []
