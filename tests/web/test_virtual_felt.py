"""A newcomer's first minute with `uth demo`, in real Chromium."""

import re
import signal
import tomllib

import pytest
from playwright.sync_api import expect

from hil.felt.saved import SavedFelt
from hil.staff import RELIEF, SECOND_SUPERVISOR, SUPERVISOR, demo_pin
from tests.pit.support import sign_in
from tests.support import eventually, uth
from tests.web.support import SMALLEST_TEXT, demo


@pytest.fixture
def felt(page):
    with demo() as address:
        page.set_viewport_size({"width": 1366, "height": 768})
        page.goto(address)
        yield page


def press_next(felt, until):
    # The table ignores a second press within its hold-off, so press as a person would: until it takes.
    for _ in range(20):
        felt.get_by_role("button", name="NEXT button").click()
        try:
            return expect(felt.frame_locator("iframe").locator("#prompt")).to_contain_text(until, timeout=2500)
        except AssertionError:
            continue
    raise AssertionError(until)


@pytest.mark.slow
def test_a_newcomer_deals_a_royal_on_the_virtual_felt(felt):
    display = felt.frame_locator("iframe")

    expect(display.get_by_text("SIMULATED")).to_be_visible()
    felt.get_by_label("Bet at seat 1").click()
    felt.get_by_label("Seat 1 Jackpot").click()
    felt.get_by_role("button", name="Stack the deck").click()
    expect(felt.locator("#guide")).to_contain_text("stacked")
    expect(display.locator("#prompt")).to_contain_text("1 jackpot wager")
    press_next(felt, "Deal to seat 1")
    expect(felt.locator("#guide")).to_contain_text("ollect")
    felt.get_by_role("button", name="Draw all").click()
    expect(display.get_by_label("face down")).to_have_count(9)
    felt.get_by_label("Seat 1 Play").click()
    expect(display.get_by_label("Seat 1")).to_contain_text("PLAY 3–4×")
    press_next(felt, "Turn the flop")
    felt.get_by_label("Seat 1 Jackpot").click()
    expect(felt.locator("#guide")).to_contain_text("Every box has decided")
    press_next(felt, "Turn and river")
    press_next(felt, "Key the amounts at seat 1")
    expect(display.locator("footer")).not_to_have_attribute("aria-busy", "true")
    display.locator("#ways button").first.click()
    expect(display.locator("#sheet")).to_contain_text("This win needs every amount")
    expect(display.locator("#sheet")).not_to_have_attribute("aria-busy", "true")
    felt.keyboard.type("5\n4\n")
    expect(display.locator("#prompt")).to_contain_text("Jackpot!")
    expect(display.get_by_label("Seat 1")).to_contain_text(re.compile(r"Royal flush.*PAY 500:1.*PAY MEGA\$50,000\.50"))
    expect(display.locator("footer")).not_to_have_attribute("aria-busy", "true")
    display.get_by_role("button", name="Cards checked").click()
    expect(display.locator("#sheet")).to_be_visible()
    expect(display.locator("#sheet")).not_to_have_attribute("aria-busy", "true")
    felt.keyboard.type("21\n2121\n")
    expect(display.locator("#prompt")).to_contain_text("Pay and take")
    felt.get_by_role("button", name="Clear all chips").click()
    press_next(felt, "Place your bets")
    felt.get_by_role("button", name="Let the robot play").click()
    expect(display.locator("#prompt")).to_contain_text("Pre-flop")


@pytest.mark.slow
def test_the_keypad_reaches_the_display_after_a_click_on_the_felt(felt):
    display = felt.frame_locator("iframe")
    felt.get_by_label("Bet at seat 1").click()
    expect(display.locator("#prompt")).to_contain_text("1 box")
    expect(display.locator("footer")).not_to_have_attribute("aria-busy", "true")
    felt.keyboard.press("1")
    display.get_by_role("button", name="Amounts").click()
    expect(display.locator(".field.current")).to_be_visible()
    felt.get_by_label("Seat 2 Trips").click()
    felt.keyboard.type("7.50")
    expect(display.locator(".field.current output")).to_have_text("7.50")
    felt.keyboard.press("NumpadEnter")
    expect(display.get_by_label("Seat 1")).to_contain_text("$7.50")
    expect(felt.locator("#guide")).to_contain_text("NEXT would be refused")
    felt.get_by_label("Seat 2 Trips").focus()
    for is_on in ("false", "true", "false"):
        felt.keyboard.press("Enter")
        expect(felt.get_by_label("Seat 2 Trips")).to_have_attribute("aria-pressed", is_on)
    expect(display.locator("#prompt")).to_contain_text("1 box")
    felt.locator("#guide").click()
    expect(display.locator("footer")).not_to_have_attribute("aria-busy", "true")
    felt.keyboard.press("NumpadEnter")
    expect(display.locator("#prompt")).to_contain_text("Deal to seat 1")


@pytest.mark.slow
def test_the_felt_and_the_placard_fit_a_phone(felt):
    felt.set_viewport_size({"width": 390, "height": 800})
    expect(felt.frame_locator("iframe").locator("#prompt")).to_contain_text("Place your bets")
    assert felt.frames[1].evaluate(SMALLEST_TEXT) >= 12
    expect(felt.locator("#guide")).to_be_in_viewport()
    for address in (felt.url, felt.url.replace("/felt", "/placard")):
        if felt.url != address:
            felt.goto(address)
        expect(felt.locator("body")).to_contain_text("Ante")
        assert felt.evaluate("document.documentElement.scrollWidth") <= 390
        assert felt.evaluate(SMALLEST_TEXT) >= 12


@pytest.mark.slow
def test_a_demo_that_is_killed_comes_back_with_its_address_chips_and_deck(page, tmp_path):
    display = page.frame_locator("iframe")
    page.set_viewport_size({"width": 1366, "height": 768})
    with demo("--data", tmp_path, stop=signal.SIGKILL) as address:
        page.goto(address)
        page.get_by_label("Bet at seat 1").click()
        press_next(page, "Deal to seat 1")
        for out in range(1, 5):
            page.get_by_role("button", name="Draw one").click()
            expect(display.get_by_label("face down")).to_have_count(out)
        eventually(lambda: len(SavedFelt.read(tmp_path).drawn) == 4)
    with demo("--data", tmp_path) as again:
        assert again == address
        page.goto(address)
        expect(display.locator("#prompt")).to_contain_text("H2")
        expect(display.locator("footer")).not_to_have_attribute("aria-busy", "true")
        display.get_by_role("button", name="Key how many").click()
        page.keyboard.type("4\n")
        expect(display.locator("#prompt")).to_contain_text("5 cards to go")
        page.get_by_role("button", name="Draw all").click()
        expect(display.locator("#prompt")).to_contain_text("Pre-flop")
        expect(display.get_by_label("Seat 1")).to_contain_text("CHECK")


def choose(display, name):
    expect(display.locator("footer")).not_to_have_attribute("aria-busy", "true")
    display.get_by_role("button", name=name).click()


@pytest.mark.slow
def test_a_stack_outlasts_a_restart_an_empty_seat_and_dropped_cards(page, tmp_path):
    display = page.frame_locator("iframe")
    page.set_viewport_size({"width": 1366, "height": 768})
    with demo("--data", tmp_path, "--seats", "3", "--rules", "multi-box") as address:
        page.goto(address)
        page.get_by_label("Seat", exact=True).select_option("2")
        page.get_by_role("button", name="Stack the deck").click()
        expect(page.locator("#guide")).to_contain_text("in which seat 2 has a bet")
        page.goto("about:blank")
    with demo("--data", tmp_path) as address:
        page.goto(address)
        expect(page.locator(".box")).to_have_count(3)
        for seat in (1, 2):
            page.get_by_label(f"Bet at seat {seat}").click()
            expect(page.locator("#guide")).to_contain_text("Add a side wager if you like")
            expect(display.locator("#prompt")).to_contain_text(f"{seat} box")
            page.get_by_role("button", name="Draw one").click()
            expect(display.locator("#prompt")).to_contain_text("H1")
            choose(display, "Drop the cards")
            expect(display.locator("#prompt")).to_contain_text("Place your bets")
            expect(page.locator("#guide")).to_contain_text("in which seat 2 has a bet")
        press_next(page, "Deal to seat 1")
        page.get_by_role("button", name="Draw all").click()
        expect(page.locator(".box").nth(1).get_by_label("A of spades")).to_be_visible()
        page.get_by_label("Seat 1 Play").click()
        expect(display.get_by_label("Seat 1")).to_contain_text("PLAY")
        page.get_by_label("Seat 2 Play").click()
        expect(display.get_by_label("Seat 2")).to_contain_text("PLAY")
        for until in ("Turn the flop", "Turn and river", "Key the amounts"):
            press_next(page, until)
        expect(display.get_by_label("Seat 2")).to_contain_text("Royal flush")


@pytest.mark.slow
def test_a_pit_takes_approved_rules_and_comes_back_from_a_restore_of_its_server(page, tmp_path):
    config, display = tmp_path / "jackpot.toml", page.frame_locator("iframe")
    (rules := tmp_path / "standard.toml").write_text('based_on = "standard"\ntrips.full_house = 9')
    page.set_viewport_size({"width": 1366, "height": 768})
    with demo("--tables", "3", "--data", tmp_path) as address:
        page.goto(address)
        backup = uth("backup", "--config", config).stdout.strip()
        signed = ("--config", config, "--by", SUPERVISOR.id, "--reason", "New felt")
        assert uth("rules", "approve", rules, *signed, stdin=demo_pin(SUPERVISOR)).returncode == 0
        choose(display, re.compile("rules"))
        expect(display.locator("#sheet")).to_contain_text("9:1")
    assert "Give --config" in uth("restore", backup, "--data", tmp_path).stderr
    with demo("--data", tmp_path):
        assert len(uth("rules", "list", "--config", config).stdout.splitlines()) == 3
    assert "The pools are suspended" in uth("restore", backup, "--config", config, "--replace").stdout
    with demo("--data", tmp_path) as address:
        sign_in(page, f"http://127.0.0.1:{tomllib.loads(config.read_text())['web']['port']}", SECOND_SUPERVISOR)
        expect(page.get_by_text("The pools reopened")).to_be_visible()
        page.goto(address)
        expect(display.locator("#meters")).to_contain_text("Mega")


@pytest.mark.slow
def test_a_demo_in_french_starts_in_a_round_whose_dealer_was_disabled(page, tmp_path):
    display = page.frame_locator("iframe")
    with demo("--data", tmp_path, "--language", "fr", "--currency", "EUR") as address:
        page.goto(address)
        page.locator("button.quick").first.click()
        expect(page.locator("button.suggested")).to_be_visible()
        page.locator("button.suggested").click()
        expect(display.locator(".card.coming")).to_be_visible()
        for person in ("11", RELIEF.id):
            assert uth("staff", "disable", person, "--config", tmp_path / "table.toml").returncode == 0
    with demo("--data", tmp_path) as address:
        page.goto(address)
        expect(page.locator("#guide")).to_contain_text("Identifiez-vous")
        expect(display.locator("#meters")).to_contain_text("50 000,00 €")
    assert "The robot cannot go on" in uth("demo", "--data", tmp_path, "--rounds", 1).stderr
