"""The dealer display, in real Chromium."""

import http.server
import os
import re
import signal
import threading

import pytest
from playwright.sync_api import expect

from controller.game import events
from tests.support import eventually
from tests.web.support import Display, busiest_showdown


@pytest.mark.slow
def test_a_shift_from_the_keypad_alone(run_table, page):
    table, display = run_table(), Display(page)
    page.goto(table.rig.address)
    display.says("Sign in")
    display.keys("E11E9999E")
    display.asks("Wrong id or PIN")
    display.keys("11E1111E")
    display.says("The table is closed")
    display.keys("E")
    display.says("Place your bets")
    table.bet(2, "trips")
    display.says("1 box")
    display.keys("EE")
    display.says("Deal to seat 2")
    table.deal("Ad Js ?? 9c Qd 8d 3d 5s Jc")
    display.says("Pre-flop")
    display.keys("2")
    display.asks("Seat 2")
    display.keys("1")
    expect(display.seat(2)).to_contain_text("PLAY")
    display.keys("24")
    display.asks("amounts")
    display.keys("5.05E2E1E")
    display.asks("Play pre-flop must be 3x or 4x")
    display.keys("E4EE")
    expect(display.seat(2)).to_contain_text("$20.20")
    for prompt in ("Turn the flop", "Turn and river", "1 card to key in"):
        display.keys("E")
        display.says(prompt)
    display.answer("1")
    display.asks("Key the cards")
    display.keys("302E")
    display.approve("check every card against the felt")
    expect(display.seat(2)).to_contain_text("BlindPAY 3:2$7.57")
    table.clear()
    display.keys("E")
    display.says("Place your bets")
    display.keys("8")
    expect(page.locator("#sheet")).to_contain_text("Flush")
    display.keys("*0")
    display.touch("Close the table")
    display.says("The table is closed")


@pytest.mark.slow
def test_the_busiest_showdown_fits_the_screen(dealing):
    table, display = dealing(table={"seats": 7}, currency={"code": "CHF"})
    busiest_showdown(table)
    table.approve(events.KeyCards(board="?? ?? ?? ?? 6h"))
    for seat in range(1, 8):
        table.approve(events.KeyStakes(seat=seat, ante=12_550, play=50_200, trips=10_000))
        expect(display.seat(seat)).to_contain_text("Outside the limits")
        display.says("Do not clear the cards")
    expect(display.seat(1)).to_contain_text("62,750")
    table.approve(events.VerifyAward())
    table.next()
    display.says("Check the bets")
    display.keys("8")
    display.asks("Last round")


@pytest.mark.slow
def test_each_way_out_of_trouble_by_touch(dealing):
    table, display = dealing()
    table.bet(1)
    table.deal("Ad")
    display.says("A card came during betting")
    display.touch("Lock the bets")
    display.says("Deal to yourself")
    table.deal("Ad")
    display.says("The same card came twice")
    display.touch("It was read twice")
    display.approve("It was read twice")
    table.rig.set_working("reader", False)
    display.says("Cards may have passed unseen")
    table.rig.set_working("reader", True)
    table.rig.wait_for_start()
    display.touch("Key how many")
    display.keys("2E")
    display.says("7 cards to go")
    display.touch("Problem")
    display.touch("Misdeal")
    display.touch("The cards jammed")
    display.says("The cards jammed during the deal")
    display.touch("Void the round")
    display.touch("The cards jammed")
    display.approve("void round 1")
    expect(display.page.locator(".notices")).to_contain_text("Round 1 is void. Return every wager.")
    table.rig.set_working("sensors", False)
    display.says("sensor offline")
    display.seat(1).tap()
    display.touch("Set a spot")
    display.touch("Every spot is as shown")
    display.says("1 box")


@pytest.mark.slow
def test_the_placard_follows_a_change_of_limits(dealing):
    table, display = dealing(table={"rules": "three-pool"})
    placard = display.page.context.new_page()
    placard.goto(f"{table.rig.address}/placard")
    expect(placard.locator("body")).to_contain_text(re.compile(r"SIMULATED.*\$5\.00 – \$100\.00.*Flush7:2", re.DOTALL))
    display.touch("Table")
    display.touch("Change the limits")
    display.keys("10E250EEE")
    display.approve("Ante $10–$250")
    expect(placard.locator("body")).to_contain_text("$10.00 – $250.00")


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_it_says_plainly_when_it_has_lost_the_daemon_and_then_carries_on(dealing, how):
    table, display = dealing()
    table.bet(1)
    os.kill(table.rig.process.pid, how)
    expect(display.page.get_by_text("No connection to the table")).to_be_visible()
    table.rig.kill()
    table.rig.start()
    table.rig.wait_for_start()
    expect(display.page.get_by_text("No connection to the table")).to_be_hidden()
    display.says("1 box")
    display.keys("E")
    display.says("Deal to seat 1")


@pytest.mark.slow
def test_another_site_in_the_same_browser_can_neither_read_nor_drive_the_table(dealing):
    table, display = dealing()
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        other = display.page.context.new_page()
        other.goto(f"http://127.0.0.1:{site.server_port}")
        site.shutdown()
    attempts = """async (table) => {
        const body = JSON.stringify({command: {type: "close_table"}});
        const frame = Object.assign(document.createElement("iframe"), {src: table});
        await new Promise((done) => document.body.append(Object.assign(frame, {onload: done})));
        const tries = await Promise.allSettled([
            fetch(`${table}/api/screen`),
            fetch(`${table}/api/commands`, {method: "POST", body, mode: "no-cors", credentials: "include"}),
            new Promise((onmessage, onerror) => Object.assign(
                new EventSource(`${table}/api/stream`), {onmessage, onerror})),
        ]);
        return [localStorage.length, ...tries.map(({status}) => status)];
    }"""
    assert other.evaluate(attempts, table.rig.address) == [0, "rejected", "rejected", "rejected"]
    assert other.frames[1].locator("footer").count() == 0
    assert table.view.phase == "betting"


@pytest.mark.slow
def test_a_technician_tests_the_table_in_service_mode(dealing):
    table, display = dealing(table={"seats": 7})
    display.touch("Table")
    display.touch("Service mode")
    display.asks("For a technician")
    display.keys("31E3131E")
    display.says("SERVICE MODE")
    table.place(3, "trips")
    table.deal("Ad")
    expect(display.seat(3)).to_contain_text("TripsON1")
    expect(display.page.get_by_label("A of diamonds")).to_be_visible()
    display.keys("5")
    eventually(lambda: table.rig.lamps.driven_high == {5})
    display.says("SERVICE MODE")
    display.keys("E")
    display.says("The table is closed")
    display.keys("E")
    display.says("Change the deck")


@pytest.mark.slow
def test_amounts_and_calls_keep_to_their_places_at_seven_seats(dealing, page):
    table, display = dealing(table={"seats": 7})
    table.bet(1, "trips")
    table.do(events.KeyStakes(seat=1, ante=125_050, trips=125_050))
    expect(display.seat(1)).to_contain_text("1,250.50")
    display.says("1 box")
    busiest_showdown(table)
    display.says("Do not clear the cards")
    gaps = """[...document.querySelectorAll(".verdict")].map(({children: [name, call]}) =>
        [name, call].map((each) => {
            const range = new Range();
            range.selectNodeContents(each);
            return range.getBoundingClientRect();
        }))
        .map(([name, call]) => Math.max(call.left - name.right, call.top - name.top))"""
    assert min(page.evaluate(gaps)) >= 3
