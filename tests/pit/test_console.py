"""The console in a real Chromium."""

import csv
import re

import httpx
import pytest
from playwright.sync_api import expect

from controller.game import events
from controller.game.terms import Person, Role
from controller.ops import backup, restoring
from controller.staff.roster import Roster
from hil.staff import SECOND_SUPERVISOR, SUPERVISOR, TECHNICIAN, demo_pin
from tests.jackpot.links import Ledger, link_section, staffed, with_approved_rules
from tests.pit.support import MAJOR, press, sign_in
from tests.support import uth

KICKER = {"board": "Qd 8d 3d 5s Jc", "dealer": "Qs 9c", "seats": {3: "Qh 7c"}}

OVERFLOWING = """[...document.querySelectorAll("header, nav, nav a")]
    .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.innerText)"""


def pages_printed(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf()))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["lone", "linked", "linked on PostgreSQL"])
def test_a_supervisors_day(page, run_table, serve, short_path, request, kind):
    database = request.getfixturevalue("postgres").new_database() if "PostgreSQL" in kind else None
    server = with_approved_rules(staffed(serve(database))) if kind != "lone" else None
    table = run_table(**({"link": link_section(short_path, "Demo", server)} if server else {}))
    table.open()
    page.set_viewport_size({"width": 1180, "height": 820})
    sign_in(page, (server or table.rig).address)
    expect(page.get_by_text("Nothing needs you.")).to_be_visible()

    table.start(3, **KICKER)
    table.go_to("flop")
    table.place(3, "trips")
    expect(page.locator(".item.alert")).to_contain_text("Seat 3: Trips chip added after its lock")
    expect(page.locator(".table")).to_contain_text("Flop")
    assert page.locator(".card").count() == 0
    press(page, "Acknowledge")
    page.get_by_label("What you found").fill("Chip handed back")
    press(page, "Acknowledge")
    expect(page.get_by_text("Nothing needs you.")).to_be_visible()
    table.rig.wait(lambda view: not view.notices)
    table.finish()

    table.start(2, also=["jackpot"], **MAJOR)
    table.go_to("showdown")
    expect(page.locator(".item.hit")).to_contain_text("Major at seat 2$5,000.25")
    press(page, "Check the cards")
    for pin in ("0000", demo_pin(SUPERVISOR)):
        page.get_by_label("Your PIN").fill(pin)
        press(page, "The cards match")
        expect(page.get_by_text("Wrong id or PIN")).to_have_count(int(pin == "0000"))
    expect(page.locator(".item.hit")).to_contain_text("Checked by Demo supervisor (21)")
    expect(page.locator("dialog")).to_be_hidden()
    press(page, "Slip")
    expect(page.locator(".slip")).to_contain_text("$5,000.25")
    press(page, "Close")
    table.rig.wait(lambda view: not view.prompt.hold)
    table.finish()
    expect(page.get_by_text("Nothing needs you.")).to_be_visible()
    expect(page.locator(".table")).to_contain_text("2 in the last hour")

    page.get_by_role("link", name="Recall").click()
    page.get_by_label("Seat").select_option("3")
    page.get_by_label("Cards").fill("qh 7C")
    press(page, "Search")
    expect(page.locator(".found a")).to_have_count(1)
    page.locator(".found a").click()
    expect(page.locator(".box")).to_contain_text("On the fourth card, 8 loses to the dealer's 9.")
    expect(page.locator(".notice")).to_contain_text("Chip handed back")
    page.get_by_text("No more bets").click()
    expect(page.locator(".felt .chip")).to_have_count(2)
    press(page, "Forward")
    expect(page.locator(".caption")).to_have_text(re.compile(r"\d\d:\d\d:\d\d\.\dQh to seat 3"))
    expect(page.locator(".felt").get_by_role("img")).to_have_count(1)
    press(page, "Amend")
    page.locator("summary").click()
    page.get_by_label("Cards").fill("Qh Ac")
    page.get_by_label("Reason").fill("The video shows an ace")
    press(page, "Show what changes")
    page.get_by_label("Your PIN").fill(demo_pin(SUPERVISOR))
    press(page, "Amend the round")
    expect(page.locator(".box")).to_contain_text("Was TAKE")
    assert table.history[0].result.seats[0].wagers["ante"].outcome == "win"

    if server:
        table.rig.kill()
    page.get_by_role("link", name="Reports").click()
    expect(page.get_by_text("Every meter balances.")).to_be_visible()
    expect(page.locator(".chart svg")).to_have_count(3)
    with page.expect_download() as download:
        press(page, "Export CSV")
    rows = list(csv.reader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert ["Major", "0.00", "0.25", "-5000.25", "10000.00", "0.00", "0.00", "0.00", "5000.00"] in rows
    assert ["Demo dealer (11)", "2", "0", "1", "1", "1", "0", "150.00"] in [row[:-1] for row in rows]
    assert any(row[-2:] == ["paid", "Demo supervisor (21)"] for row in rows)
    press(page, "Sign out")
    expect(page.get_by_label("Staff id")).to_be_visible()


@pytest.mark.slow
def test_a_full_and_troubled_round_prints_on_one_page_fits_a_phone_and_keeps_markup_as_text(page, run_table):
    markup = "<img src=x onerror=alert(1)>"
    table = run_table(table={"seats": 7, "id": markup})
    Roster.at(table.rig.data).add(dealer := Person(id="13", name=markup, role=Role.DEALER), "1313")
    table.do(events.TakeTable(), by=dealer)
    table.open()
    for _ in range(40):
        table.place(1, "trips")
        table.lift(1, "trips")
    table.start(*range(1, 8), also=["trips", "jackpot"], board="Qd 8d 3d 5s Jc")
    table.go_to("showdown")
    for seat in range(1, 8):
        table.do(events.KeyStakes(seat=seat, ante=2500, play=10_000, trips=500))
    table.finish()
    table.approve(events.Amend(round=1, reason=markup))
    table.approve(events.KeyStakes(seat=1, ante=2500, play=10_000, trips=1000))
    table.next()
    page.set_viewport_size({"width": 360, "height": 740})
    sign_in(page, table.rig.address)
    expect(page.locator(".table")).to_contain_text("1 in the last hour")
    for place, shown in {
        "now": ".table",
        "recall": ".found a",
        "reports": ".of-exceptions td",
        "round?id=1": ".versions",
    }.items():
        page.goto(f"{table.rig.address}/pit#{place}")
        expect(page.locator(shown).first).to_be_visible()
        expect(page.locator("main")).to_contain_text(markup)
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, place
    assert pages_printed(page) == 1


@pytest.mark.slow
def test_a_technician_sees_the_tables_only_and_a_lost_server_is_said_so(page, run_table):
    table = run_table()
    table.rig.set_working("reader", False)
    sign_in(page, table.rig.address, TECHNICIAN)
    expect(page.locator(".table")).to_contain_text("Fault: Card reader")
    expect(page.locator("nav a")).to_have_text([re.compile("Now"), "Fleet"])
    expect(page.get_by_role("button", name="Acknowledge")).to_have_count(0)
    table.rig.kill()
    expect(page.locator("#lost")).to_contain_text("No connection")


@pytest.mark.slow
def test_the_pit_pays_a_hit_whose_table_was_replaced(page, run_table, serve, short_path):
    server = staffed(serve())
    link = link_section(short_path, "Demo", server)
    table = run_table(link=link)
    table.open()
    table.start(2, also=["jackpot"], **MAJOR)
    table.go_to("showdown")
    table.rig.wait(lambda view: view.felt.seats[1].award_amount)
    table.rig.kill()
    table.rig.data.rename(short_path / "dead")
    table.rig.start()
    sign_in(page, server.address)
    press(page, "Pay $5,000.25")
    page.get_by_label("Reason").fill("The Pi died at the showdown")
    page.get_by_label("Your PIN").fill(demo_pin(SUPERVISOR))
    press(page, "Record as paid")
    expect(page.locator(".winners")).to_contain_text("Major $5,000.25")
    assert [hit.status for hit in Ledger.of(server).hits] == ["paid"]


@pytest.mark.slow
def test_a_pit_boss_reopens_the_pools_and_confirms_a_hit_after_a_restore(page, run_table, serve, short_path):
    server = staffed(serve())
    server.keys_for("Dead")
    table, data = run_table(link=link_section(short_path, "Demo", server)), server.settings.site.folder
    table.open()
    table.start(2, also=["jackpot"], **MAJOR)
    table.rig.wait(lambda view: view.meters["major"] == 500_025)
    made = backup.back_up(data, short_path / "backups", keep=1)
    server.kill()
    table.go_to("showdown")
    table.rig.wait(lambda view: view.felt.seats[1].award_amount)
    table.approve(events.VerifyAward())
    table.next()
    restoring.restore(made, data, replace=True)
    server.start()
    table.rig.wait(lambda view: "pools are suspended" in table.notices)
    assert httpx.get(f"{server.address}/health", trust_env=False).json()["status"] == "degraded"

    sign_in(page, server.address)
    expect(page.locator(".item.awaited")).to_have_count(1)
    press(page, "Write off")
    page.get_by_label("Reason").fill("Its card is dead")
    page.get_by_label("Your PIN").fill(demo_pin(SUPERVISOR))
    page.locator("dialog").get_by_role("button", name="Sign").click()
    expect(page.locator(".item.signature")).to_contain_text(f"{SUPERVISOR} has signed")
    signed = ["--by", SECOND_SUPERVISOR.id, "--reason", "Agreed", "--config", server.config]
    assert "The pools are open, at Mega $50,000.50" in uth("jackpot", "write-off", "Dead", *signed, stdin="2222").stdout
    table.rig.wait(lambda view: "No new jackpot wagers" not in table.notices)

    expect(page.locator(".item.ledger")).to_contain_text("The pools reopened")
    expect(page.locator(".item.hit")).to_contain_text("may lack a payment")
    assert page.get_by_role("button", name="Pay").count() == 0
    press(page, "Confirm")
    page.get_by_label("Reason").fill("The cage's slips")
    for typed in ("0,10", "0.10"):
        page.get_by_label("Already paid").fill(typed)
        page.get_by_label("Your PIN").fill(demo_pin(SUPERVISOR))
        press(page, "Confirm")
        expect(page.get_by_text("is not an amount")).to_have_count(int("," in typed))
    expect(page.get_by_role("button", name="Pay $0.15")).to_be_visible()
    expect(page.locator(".checkup")).to_have_text(
        re.compile(r"^(The daily check has not finished yet|Daily check [^.]*)\.$")
    )


@pytest.mark.slow
def test_the_tabs_keep_clear_of_each_other_from_a_phone_to_a_tablet_on_its_side(run_table, page):
    sign_in(page, run_table().rig.address)
    expect(page.get_by_role("link", name="Fleet")).to_be_visible()
    for width in (360, 705, 768, 820, 1024, 1089, 1180):
        page.set_viewport_size({"width": width, "height": 820})
        assert page.evaluate(OVERFLOWING) == [], width
