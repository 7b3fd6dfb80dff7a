"""A newcomer's first minute with `uth demo`, in real Chromium."""

import re
import signal
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from hil.felt.saved import SavedFelt
from tests.support import UTH, eventually


@contextmanager
def demo(*flags, stop=signal.SIGINT):
    with subprocess.Popen([UTH, "demo", "--seed", "1", *flags], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.send_signal(stop)
    assert process.returncode == (0 if stop == signal.SIGINT else -stop)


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
    press_next(felt, "Turn and river")
    press_next(felt, "Key the amounts at seat 1")
    expect(display.locator("footer")).not_to_have_attribute("aria-busy", "true")
    display.locator("#ways button").first.click()
    expect(display.locator("#sheet")).to_be_visible()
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
    felt.keyboard.press("NumpadEnter")
    expect(display.locator("#prompt")).to_contain_text("Deal to seat 1")


@pytest.mark.slow
def test_the_felt_and_the_placard_fit_a_phone(felt):
    felt.set_viewport_size({"width": 390, "height": 800})
    smallest = """Math.min(...[...document.querySelectorAll("button, td, p")].filter((each) => each.offsetWidth)
        .map((each) => parseFloat(getComputedStyle(each).fontSize)))"""
    expect(felt.frame_locator("iframe").locator("#prompt")).to_contain_text("Place your bets")
    for address in (felt.url, felt.url.replace("/felt", "/placard")):
        if felt.url != address:
            felt.goto(address)
        expect(felt.locator("body")).to_contain_text("Ante")
        assert felt.evaluate("document.documentElement.scrollWidth") <= 390
        assert felt.evaluate(smallest) >= 12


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
