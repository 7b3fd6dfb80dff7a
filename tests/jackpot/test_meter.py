"""The meter page in real Chromium, and the LED sign on a pty."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from controller.house.currency import Currency
from drivers.alpha_sign import STALE, write_string
from drivers.sim.alpha_sign import SimulatedSign
from tests.jackpot.links import Caller, remote
from tests.support import eventually

WATCH = """() => {
    window.shown = [];
    const mega = document.querySelector("#pool-mega output");
    const note = () => shown.push(Number(mega.textContent.replace(/\\D/g, "")));
    new MutationObserver(note).observe(mega, {childList: true});
}"""


@pytest.mark.slow
def test_the_meter_counts_up_behind_the_ledger_celebrates_a_verified_hit_and_says_when_it_is_stale(
    serve, page, tmp_path
):
    server = serve(currency={"code": "EUR", "locale": "de_DE"})
    page.goto(server.address)
    expect(page.locator("#pool-mega output")).to_have_text("50.000,00 €")
    expect(page.locator("body")).to_contain_text("Royal flush on the board3000:1")
    expect(page.get_by_text("SIMULATED")).to_be_visible()
    expect(page.get_by_text("NOT CURRENT")).to_be_hidden()
    page.evaluate(WATCH)
    with remote(tmp_path, "<b>7", server) as link:
        table = Caller(link, server.settings.terms, "<b>7")
        table.wager(1, 2, 3, 4)
        expect(page.locator("#pool-mega output")).to_have_text("50.002,00 €")
        shown = page.evaluate("shown")
        assert (shown == sorted(shown), max(shown), len(set(shown)) > 1) == (True, 5_000_200, True)
        table.hit(4)
        expect(page.locator("#pool-mega output")).to_have_text("50.000,00 €")
        expect(page.locator("#celebration")).to_be_hidden()
        table.verify(4)
    expect(page.locator("#celebration")).to_have_text("Mega jackpot50.002,00 €Table <b>7")
    expect(page.locator("#winners")).to_contain_text("Table <b>7 · Mega")
    server.kill()
    expect(page.get_by_text("NOT CURRENT")).to_be_visible()
    server.start()
    expect(page.get_by_text("NOT CURRENT")).to_be_hidden()


@pytest.mark.slow
def test_a_tables_meter_and_sign_go_stale_with_its_controller(run_table, page, short_path):
    with closing(SimulatedSign(short_path / "sign")) as sign:
        table = run_table(sign={"port": str(sign.path)})
        page.goto(f"{table.rig.address}/meter")
        expect(page.locator("#pool-minor output")).to_have_text("$1,500.00")
        eventually(lambda: sign.pages[-1] == "SIMULATED MINOR $1,500.00")
        table.rig.set_working("jackpot", False)
        expect(page.get_by_text("NOT CURRENT")).to_be_visible()
        eventually(lambda: sign.pages == list(STALE))


@pytest.mark.slow
def test_a_sign_shows_the_meters_after_a_replug_and_then_the_winner(serve, short_path):
    with closing(SimulatedSign(short_path / "sign")) as sign:
        server = serve(sign={"port": str(sign.path)})
        sign.unplug()
        eventually(lambda: "device_offline" in "".join(server.lines))
        sign.plug_in()
        with remote(short_path, "A", server) as link:
            table = Caller(link, server.settings.terms)
            table.wager(1)
            eventually(lambda: sign.pages[0] == "SIMULATED MEGA $50,000.50")
            table.hit_and_pay(1)
        eventually(
            lambda: (
                [page.removeprefix("SIMULATED ") for page in sign.pages] == ["MEGA JACKPOT!", "$50,000.50", "TABLE A"]
            )
        )


def test_the_signs_bytes():
    assert write_string("1", "$12,345.67") == b"\0\0\0\0\0\x01Z00\x02G1$12,345.67\x030267\x04"
    assert write_string("1", "é\x04" + "x" * 200)[12:-6] == b"??" + b"x" * 123


@pytest.mark.parametrize(
    ("code", "locale", "shown"), [("EUR", "de_DE", "EUR 12,345.67"), ("JPY", "ja_JP", "JPY 1,234,567")]
)
def test_a_sign_spells_out_a_symbol_that_it_lacks(code, locale, shown):
    assert Currency(code=code, locale=locale).format_in_ascii(1_234_567) == shown
