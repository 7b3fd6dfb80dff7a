"""New rules and a slip on the dealer's display, and the fleet on the console, in Chromium."""

import os

import pytest
from playwright.sync_api import expect

from controller.game import events
from controller.house.fingerprints import release_version
from hil.staff import DEALER, TECHNICIAN
from tests.fleet.support import ROYAL, approve, house_rules
from tests.jackpot.links import Ledger, link_section
from tests.pit.support import sign_in
from tests.support import eventually
from tests.web.support import open_display


@pytest.fixture
def join(server, run_table, tmp_path):
    def joined(name, link=(), **changes):
        own = {"id": name, **changes.pop("table", {})}
        table = run_table(table=own, link=link_section(tmp_path, name, server, **dict(link)), **changes)
        eventually(lambda: table.rig.http.post("/api/session", json={"id": DEALER.id, "pin": "1111"}).is_success)
        return table

    return joined


@pytest.mark.slow
def test_a_dealer_sees_what_changes_and_confirms_by_keypad(server, join, page, tmp_path):
    display = open_display(table := join("A", link={"rules": "main"}), page)
    changes = {"trips": {"full_house": 7}, "limits": {"ante_min": 1000}, "fold": "river_only"}
    approve(server, house_rules(tmp_path, **changes))
    expect(page.locator(".notice")).to_contain_text("New rules have been approved")
    display.keys("+")
    display.asks("Does the felt match the new rules?")
    expect(page.get_by_role("row", name="Trips: Full house")).to_contain_text("8:17:1")
    expect(page.get_by_role("row", name="Rules of play")).to_contain_text("fold on the river only")
    display.keys("1")
    display.says("The new rules are in force")
    assert (table.view.rules, table.view.limits.ante_min) == ("main", 1000)


@pytest.mark.slow
def test_a_slip_is_printed_at_the_table_while_the_link_is_down(server, join, page, tmp_path, monkeypatch):
    (tmp_path / "lp").write_text(f'#!/bin/sh\ncat >> "{tmp_path}/$2.paper"\n')
    (tmp_path / "lp").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    display = open_display(table := join("A", slips={"printer": "pit-1"}), page)
    table.start(1, also=["jackpot"], **ROYAL)
    table.rig.settled_meters()
    server.kill()
    table.go_to("showdown")
    table.rig.wait(lambda view: view.felt.seats[0].award_amount)
    assert "print_slips" not in [action.type for action in table.view.actions]
    table.approve(events.VerifyAward())
    expect(page.locator(".notices")).to_contain_text("print the slip here")
    display.keys("+")
    display.choose("Notices", "1")
    display.asks("It has gone to the printer")
    original = (tmp_path / "pit-1.paper").read_text()
    assert ("$50,000.00" in original, "As Ks" in original, "COPY" in original) == (True, True, False)
    table.do(events.PrintSlips())
    assert (tmp_path / "pit-1.paper").read_text().count("COPY") == 1
    table.finish()
    server.start()
    (hit,) = eventually(lambda: Ledger.of(server).hits)
    assert hit.uid in original
    assert "was printed at the table" in table.history[0].notes[-1].text


@pytest.mark.slow
def test_a_technician_sees_the_fleet_with_whatever_differs_first(server, join, page, tmp_path):
    approve(server, "standard")
    join("A")
    join("B", table={"rules": str(house_rules(tmp_path, "own"))}, backup={"folder": str(tmp_path)})
    join("C").rig.set_working("lamps", False)
    server.keys_for("D")
    sign_in(page, server.address, TECHNICIAN).get_by_role("link", name="Fleet").wait_for()
    expect(page.locator(".item.rules")).to_contain_text("Nobody has approved")
    page.get_by_role("link", name="Fleet").click()
    rows = page.locator("tbody tr")
    expect(rows.locator("td:first-child")).to_have_text(
        ["MachineB", "MachineC", "MachineDNever heard from", "MachineJackpot server", "MachineA"]
    )
    expect(rows.first.locator(".odd")).to_contain_text(["not approved", "None"])
    expect(rows.nth(1).locator(".odd")).to_contain_text("Fault: Lamps")
    expect(rows.last).to_contain_text(release_version())
    expect(rows.last).to_contain_text("0 misread of 0 cards")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
