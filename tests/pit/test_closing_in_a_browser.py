"""Amending, settling and closing the day on a phone, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from controller.game import events
from hil.staff import AUDITOR, SECOND_SUPERVISOR, SUPERVISOR, demo_pin
from tests.books.support import MEGA, NOTHING, deal, show
from tests.pit.support import press, sign_in

OUT_OF_SIGHT = """[...document.querySelectorAll("main :is(button, td, h3, p)")]
    .filter((each) => each.offsetWidth && each.getBoundingClientRect().right > innerWidth)
    .map((each) => each.innerText)"""


@pytest.fixture
def phone(page):
    page.set_viewport_size({"width": 390, "height": 844})
    return page


def sign(page, action, by=SUPERVISOR, **fields):
    for label, text in fields.items():
        page.locator("dialog").get_by_label(label).fill(text)
    page.get_by_label("Your PIN").fill(demo_pin(by))
    press(page, action)
    expect(page.locator("dialog")).to_be_hidden()


@pytest.mark.slow
def test_the_preview_is_what_is_signed_and_the_difference_is_recorded(phone, run_table):
    (table := run_table()).open()
    table.start(2, also=["trips"], board="Kd 7d 3c 9s 2c", dealer="Qs Qc", seats={2: "Jh 4h"})
    table.finish()
    sign_in(phone, table.rig.address)
    expect(phone.locator(".table")).to_contain_text("1 in the last hour")
    phone.goto(f"{table.rig.address}/pit#round?id=1")
    press(phone, "Amend")
    phone.locator("summary").click()
    for label, text in {"Cards": "Kh 4h", "Ante": "10", "Play": "30", "Trips": "5", "Reason": "Video"}.items():
        phone.get_by_label(label, exact=True).fill(text)
    phone.get_by_label("Had Trips").uncheck()
    press(phone, "Show what changes")
    expect(phone.get_by_text('tick "Had Trips"')).to_be_visible()
    phone.get_by_label("Had Trips").check()
    press(phone, "Show what changes")
    expect(phone.locator(".preview .title b")).to_have_text("Pay $90.00")
    phone.get_by_label("Play", exact=True).fill("40")
    expect(phone.get_by_label("Your PIN")).to_have_count(0)
    press(phone, "Show what changes")
    expect(phone.locator(".preview .title b")).to_have_text("Pay $110.00")
    sign(phone, "Amend the round")
    expect(phone.locator(".differences .title b")).to_have_text("Pay $110.00")
    assert phone.locator("b.net").count() == 0
    press(phone, "Record it")
    sign(phone, "Record it", Reason="Paid at the table")
    expect(phone.locator(".differences")).to_contain_text("Nothing more to move")


@pytest.mark.slow
def test_the_form_sends_only_what_was_changed_and_a_lost_answer_records_nothing_twice(phone, run_table):
    (table := run_table()).open()
    table.start(1, 2, board="Kd 7d 3c 9s 2c", dealer="Qs Qc", seats={1: "8c 5h", 2: "Kh 4h"})
    table.finish()
    sign_in(phone, table.rig.address)
    expect(phone.locator(".table")).to_contain_text("1 in the last hour")

    def without_streets(route):
        recalled = route.fetch().json()
        for seat in recalled["versions"][-1]["record"]["round"]["seats"]:
            seat["street"] = None
        route.fulfill(json=recalled)

    phone.route("**/api/round?*", without_streets)
    phone.goto(f"{table.rig.address}/pit#round?id=1")
    press(phone, "Amend")
    phone.locator("summary").last.click()
    phone.get_by_label("Cards", exact=True).last.fill("Jh 4h")
    phone.get_by_label("Reason").fill("Video")
    with phone.expect_request("**/preview") as asked:
        press(phone, "Show what changes")
    assert [each["type"] for each in asked.value.post_data_json["amendment"]["corrections"]] == ["key_cards"]
    sign(phone, "Amend the round")
    press(phone, "Key the stakes")
    sign(phone, "Key the stakes", Ante="10", Play="40", Reason="Video")
    expect(phone.locator(".differences .title b")).to_have_text("Take $110.00")

    phone.route("**/moved", lambda route: (route.fetch(), route.abort()), times=1)
    press(phone, "Record it")
    for label, text in {"Taken from the player": "30", "Reason": "Part", "Your PIN": demo_pin(SUPERVISOR)}.items():
        phone.get_by_label(label).fill(text)
    press(phone, "Record it")
    expect(phone.locator("dialog")).to_contain_text("No answer")
    sign(phone, "Record it")
    expect(phone.locator(".differences .title b")).to_have_text("Take $80.00")
    assert phone.evaluate(OUT_OF_SIGHT) == []
    press(phone, "Reverse")
    sign(phone, "Reverse it", Reason="Wrong seat")
    expect(phone.locator(".differences .title b")).to_have_text("Take $110.00")
    phone.unroute_all(behavior="ignoreErrors")


@pytest.mark.slow
def test_two_reverse_a_hit_and_one_closes_the_day(phone, run_table):
    (table := run_table(procedures={"verify_awards_from": 10**9, "second_signature_above": 1_000_000})).open()
    show(table, MEGA)
    table.verify()
    table.finish()
    table.do(events.CallSupervisor())
    sign_in(phone, table.rig.address)
    expect(phone.locator(".table")).to_contain_text("1 in the last hour")
    assert phone.locator(".item.call").bounding_box()["width"] > 350
    assert phone.evaluate(OUT_OF_SIGHT) == []
    phone.get_by_role("link", name="Recall").click()
    phone.locator(".found a").click()
    press(phone, "Amend")
    phone.get_by_label("Void the whole round").check()
    phone.get_by_label("Reason").fill("Marked cards")
    press(phone, "Show what changes")
    expect(phone.locator(".preview")).to_contain_text("$50,000.50 less")
    sign(phone, "Amend the round")
    press(phone, "Sign out")
    sign_in(phone, table.rig.address, SECOND_SUPERVISOR)
    press(phone, "Open the round")
    press(phone, "Sign as the second")
    expect(phone.locator("dialog")).to_contain_text("$50,000.50 less")
    sign(phone, "Sign as the second", SECOND_SUPERVISOR)
    phone.get_by_role("link", name="Now").click()
    expect(phone.locator(".item.recovery")).to_be_visible()
    phone.get_by_role("link", name="Reports").click()
    press(phone, "Sign the day off")
    expect(phone.locator("dialog")).to_contain_text("Still open at table Demo, round 1: Recover $50,000.50")
    press(phone, "Cancel")
    phone.get_by_role("link", name="Now").click()
    phone.locator(".item.recovery").get_by_role("button", name="Record it").click()
    phone.get_by_role("textbox").first.fill("$50,000.50")
    sign(phone, "Record it", SECOND_SUPERVISOR, Reason="The cheque was stopped")
    expect(phone.locator(".item.recovery")).to_have_count(0)

    phone.clock.install()
    phone.get_by_role("link", name="Reports").click()
    expect(phone.locator("main")).to_contain_text("as of")
    deal(table, NOTHING, NOTHING)
    phone.clock.fast_forward(11_000)
    expect(phone.locator(".of-stakes")).to_contain_text("Collected$10.00")
    press(phone, "Key the count")
    sign(phone, "Record the count", SECOND_SUPERVISOR, Demo="1")
    expect(phone.locator(".of-count")).to_contain_text("Variance−$5.00")
    press(phone, "Sign the day off")
    expect(phone.locator("dialog")).to_contain_text("The count at table Demo is $5.00 short.")
    sign(phone, "Sign the day off", SECOND_SUPERVISOR)
    expect(phone.locator(".closing")).to_contain_text(f"Signed off by {SECOND_SUPERVISOR}")
    assert phone.evaluate(OUT_OF_SIGHT) == []


@pytest.mark.slow
def test_an_auditor_reads_and_is_offered_no_action(phone, run_table):
    (table := run_table()).open()
    deal(table, NOTHING)
    sign_in(phone, table.rig.address, AUDITOR)
    expect(phone.locator(".table")).to_contain_text("1 in the last hour")
    for place, shown in {"round?id=1": ".box", "reports": ".of-staff td"}.items():
        phone.goto(f"{table.rig.address}/pit#{place}")
        expect(phone.locator(shown).first).to_be_visible()
        offered = set(phone.locator("main button").all_inner_texts())
        assert not offered & {"Amend", "Key the count", "Sign the day off"}


@pytest.mark.slow
def test_the_meter_page_is_legible_on_a_phone(phone, run_table):
    phone.goto(f"{run_table().rig.address}/meter")
    expect(phone.locator("main")).to_contain_text("$50,000.00")
    sizes = """[...document.querySelectorAll("h2, h3, small, p")]
        .map((each) => parseFloat(getComputedStyle(each).fontSize))"""
    assert (min(phone.evaluate(sizes)) >= 12, phone.evaluate("document.documentElement.scrollWidth")) == (True, 390)


@pytest.mark.slow
def test_a_long_report_is_waited_for(phone, run_table):
    sign_in(phone, (table := run_table()).rig.address)
    expect(phone.locator(".table")).to_be_visible()
    phone.clock.install()
    held = []
    phone.route("**/api/report?*", lambda route: held.append(route))
    with phone.expect_request("**/api/report?*"):
        phone.goto(f"{table.rig.address}/pit#reports?day=2030-01-01&until=2030-12-31")
    expect(phone.locator("progress")).to_be_visible()
    phone.clock.fast_forward(60_000)
    held[0].continue_()
    expect(phone.locator("main")).to_contain_text("as of")
