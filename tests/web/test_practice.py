"""`uth demo --practice`, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.support import SMALLEST_TEXT, demo


def call_a_showdown(page):
    """Takes the first choice of every call, and pays 7.50 where it may."""
    heading = page.locator("h1").inner_text()
    while page.locator("h1").inner_text() == heading and page.locator("form.call-form").count():
        asked = page.locator("form.call-form").element_handle()
        if page.locator("form.call-form input").count():
            page.locator("form.call-form input").fill("7,50")
            page.keyboard.press("Enter")
        else:
            page.locator("form.call-form .row button").first.click()
        page.wait_for_function("(form) => !form.isConnected", arg=asked)


@pytest.mark.slow
def test_a_wrong_call_is_shown_with_the_best_five_and_the_reason(page):
    page.set_viewport_size({"width": 390, "height": 800})
    with demo("--practice") as address:
        page.goto(address)
        page.get_by_role("button", name="Practise").click()
        expect(page.get_by_text("Does the dealer qualify?")).to_be_visible()
        expect(page.locator(".five, .verdict, .qualifies")).to_have_count(0)
        assert (page.evaluate("document.documentElement.scrollWidth"), page.evaluate(SMALLEST_TEXT) >= 12) == (
            390,
            True,
        )
        page.get_by_role("button", name="QUALIFIES").dblclick()
        page.get_by_role("button", name="Back").click()
        expect(page.get_by_text("Does the dealer qualify?")).to_be_visible()
        call_a_showdown(page)
        expect(page.locator("h2[role=status]")).to_contain_text("Wrong calls")
        expect(page.locator(".miss").first).to_be_in_viewport(ratio=1)
        expect(page.locator(".miss").last).to_contain_text(re.compile(r"PAY \$7\.50 .*(dealer|paytable|pays)", re.S))
        expect(page.locator(".house .five .card")).to_have_count(5)
        page.reload()
        expect(page.locator("h1")).to_have_text("Showdown 2")
        assert page.request.get(f"{address}api/screen").status == 404


@pytest.mark.slow
def test_a_test_in_french_gives_one_page_to_print(page):
    with demo("--practice", "--language", "fr", "--currency", "EUR", "--rules", "side-bets") as address:
        page.goto(address)
        page.get_by_label("Votre nom").fill("<b>Zoé</b>")
        page.get_by_role("button", name="Passer le test").click()
        for number in range(1, 21):
            expect(page.locator("h1")).to_contain_text(f"{number} sur 20")
            call_a_showdown(page)
        expect(page.locator("h2").first).to_contain_text("<b>Zoé</b>")
        expect(page.locator("tbody tr")).to_have_count(9)
        expect(page.locator("tfoot")).to_contain_text(re.compile(r"0 / 20\d+\s%\d+,\d"))
        expect(page.locator(".miss").first).to_contain_text(re.compile("croupier|donneur"))
        assert not re.search(r"\b(the|pays|beats|with)\b", page.locator("body").inner_text())
        assert page.pdf().count(b"/Type /Page\n") == 1
