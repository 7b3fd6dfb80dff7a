"""A pit boss runs the pit without a shell."""

import io
import subprocess
import zipfile
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from controller.game.terms import Role
from controller.house.rule_file import as_written, load_rules
from controller.pit import house_rules, pools, second_signatures
from controller.pit.pit import Host
from controller.problem import Problem
from controller.server.records_request import RecordsRequest, records_as_zip
from controller.staff import orders
from controller.staff.lockouts import KeyedAt
from controller.staff.orders import StaffOrders
from controller.staff.roster import BadCredentials, MustChooseAPin, Roster
from controller.upkeep import verifying
from controller.upkeep.checkup import check_up
from hil.staff import AUDITOR, DEALER, SECOND_SUPERVISOR, SUPERVISOR, TECHNICIAN, demo_pin, hire_demo_staff
from tests.books.support import call
from tests.fleet.support import confirm_felt
from tests.fleet.support import house_rules as rule_file
from tests.jackpot.links import link_section, staffed
from tests.pit.support import Console, console_headers, press, sign_in
from tests.support import eventually, refused, uth
from tests.web.support import Display

STANDARD = load_rules("standard")
SIDEWAYS = "() => document.documentElement.scrollWidth > innerWidth"


@pytest.fixture
def roster(table):
    with closing((staff := Roster.at(table.rig.data)).database):
        hire_demo_staff(staff)
        yield staff


@pytest.fixture
def console(table, roster):
    console = Console(table)
    console.pit = replace(console.pit, clock=table.rig.clock)
    return console


def by(roster, supervisor):
    return StaffOrders(replace(roster, by=supervisor, reason="Agreed"), supervisor)


def answer(console, roster, how, supervisor):
    (item,) = console.items("signature")
    return how(console.pit, by(roster, supervisor), item.waiting.name)


@pytest.mark.parametrize(
    "change",
    [
        orders.Hiring(type="add", id="77", name="Sam", role=Role.SUPERVISOR),
        orders.NewRole(type="role", id=DEALER.id, role=Role.SUPERVISOR),
        orders.OnePerson(type="reset_pin", id=SECOND_SUPERVISOR.id),
    ],
)
def test_nobody_can_become_their_own_second_signer(console, roster, change):
    before = roster.for_tables()
    assert (by(roster, SUPERVISOR).give(change).secret, roster.for_tables()) == (None, before)
    with refused("another supervisor must", Problem):
        answer(console, roster, second_signatures.sign, SUPERVISOR)
    pin = answer(console, roster, second_signatures.sign, SECOND_SUPERVISOR).secret
    with pytest.raises(MustChooseAPin):
        roster.authenticate(change.id, pin)
    roster.choose_pin(change.id, pin, "8642", KeyedAt.CONSOLE)
    assert (roster.authenticate(change.id, "8642").role, console.items("signature")) == (Role.SUPERVISOR, [])
    with pytest.raises(BadCredentials, match="Wrong"):
        roster.choose_pin(change.id, pin, "1357", KeyedAt.CONSOLE)


def test_one_supervisor_cannot_bring_back_another_or_change_their_own_standing(roster):
    own = by(roster, SUPERVISOR)
    for kind in ("disable", "enable"):
        own.give(orders.OnePerson(type=kind, id=SECOND_SUPERVISOR.id))
    assert not roster.may_sign(SECOND_SUPERVISOR)
    with refused("Another supervisor must", Problem):
        own.give(orders.OnePerson(type="reset_pin", id=SUPERVISOR.id))


@pytest.mark.parametrize(("supervisor", "word"), [(SUPERVISOR, "Withdrawn"), (SECOND_SUPERVISOR, "Refused")])
def test_a_cut_of_the_seed_shows_on_now_until_it_is_withdrawn_or_refused(table, roster, supervisor, word):
    console = Console(table)
    pools.change(console.pit, pools.PoolOrder(pool="mega", settings={"seed": 100}), SUPERVISOR, "Too dear")
    assert [item.text for item in console.items("signature")] == ["Mega: seed from $50,000.00 to $1.00"]
    answer(console, roster, second_signatures.drop, supervisor)
    assert console.items("signature") == []
    assert f"{word}: Mega: seed" in uth("jackpot", "log", "--data", table.rig.data).stdout


def test_the_second_signer_of_an_adjustment_sees_the_meter_as_it_now_stands(table, roster):
    console = Console(table)
    pools.change(console.pit, pools.PoolOrder(pool="mega", amount=-10_000), SUPERVISOR, "Keyed twice")
    pools.change(console.pit, pools.PoolOrder(pool="mega", amount=500), SUPERVISOR, "A stake that was lost")
    (item,) = console.items("signature")
    assert item.waiting.changes == ["The meter: $50,005.00 becomes $49,905.00"]
    answer(console, roster, second_signatures.sign, SECOND_SUPERVISOR)
    assert pools.look(console.pit)["figures"].meters["mega"] == 4_990_500


def test_the_second_signs_only_for_what_was_shown(table, roster):
    console = Console(table)
    for seed in (100, 6_000_000):
        pools.change(console.pit, pools.PoolOrder(pool="mega", settings={"seed": seed}), SUPERVISOR, "A wish")
    with refused("has itself changed", Problem):
        answer(console, roster, second_signatures.sign, SECOND_SUPERVISOR)
    assert pools.look(console.pit)["pools"][0].settings.seed == 6_000_000


def test_a_trial_shows_the_change_and_makes_none(table, console):
    before = pools.look(console.pit)
    shown = pools.compare(pools.try_out(console.pit, pools.PoolOrder(pool="mega", amount=-1_000_000), SUPERVISOR))
    assert (shown["takes_two"], shown["before"], shown["after"].meters["mega"]) == (True, before["figures"], 4_000_000)
    # A royal on the flop, with both hole cards, comes once in 649,740 hands.
    assert shown["before"].returned - shown["after"].returned == pytest.approx(1_000_000 / 500 / 649_740)
    assert (pools.look(console.pit), console.items("signature")) == (before, [])


def hear(console):
    """The table asks its pit for rules and orders, and takes them."""
    (table,) = console.tables
    table.rig.pit_uplink.call()
    call(table)


def approve(console, **changes):
    rules = load_rules("standard").model_validate(as_written(STANDARD) | changes)
    assert house_rules.approve(console.pit, rules, STANDARD, SUPERVISOR, "New felt")


def test_a_lone_table_keeps_approved_rules_until_its_own_file_changes(table, console, tmp_path):
    jackpot = as_written(STANDARD)["jackpot"]
    approve(console, jackpot=jackpot | {"awards": jackpot["awards"] | {"full_house": 11}})
    hear(console)
    confirm_felt(table)
    table.rig.restart()
    call(table)
    assert (table.rig.table.state.setup.rules.jackpot.awards["full_house"], table.view.has_jackpot, table.notices) == (
        11,
        True,
        "",
    )
    table.rig.restart(table={"data": str(table.rig.data), "rules": str(rule_file(tmp_path, "standard", cap=900_000))})
    hear(console)
    rules = table.rig.table.state.setup.rules
    assert (rules.cap, rules.jackpot, table.view.new_rules) == (900_000, STANDARD.jackpot, None)
    assert "jackpot" not in table.notices.lower()


def review(console, **draft):
    return house_rules.review_draft(
        console.hear(), house_rules.RulesDraft(**draft), STANDARD, datetime.now(UTC), Host()
    )


def test_a_review_says_that_no_table_follows_the_name_and_an_upload_reads_no_other_file(console):
    found = review(console, name="main", text='\ufeffbased_on = "standard"\r\ncap = "9,000.00"')
    assert (found.rules.cap, "No table follows rules called main" in found.remarks[0]) == (900_000, True)
    with refused("can be based only on", Problem):
        review(console, name="main", text='based_on = "/etc/uth-table/table.toml"')


def test_a_review_says_when_a_second_supervisor_must_sign(console):
    def takes_two(odds):
        found = review(console, name="standard", text=f'based_on = "standard"\ntrips.full_house = {odds}')
        return any("a second supervisor must sign" in remark for remark in found.remarks)

    assert takes_two(7)
    assert not takes_two(9)


def test_limits_that_are_posted_in_a_round_hold_from_the_next(table, console):
    table.start(1)
    limits = STANDARD.limits.model_copy(update={"ante_min": 2500})
    house_rules.post_limits(console.hear(), console.actions(), None, limits, "Saturday", datetime.now(UTC), Host())
    console.hear()
    assert table.view.limits.ante_min == 500
    table.finish()
    hear(console)
    assert table.view.limits.ante_min == 2500


@pytest.mark.slow
def test_the_odds_of_a_config_are_at_the_ledger_s_settings(serve):
    server = staffed(serve())
    order = ("set", "mega", "--seed", "75,000.00", "--by", SUPERVISOR.id, "--reason", "More", "--config", server.config)
    assert uth("jackpot", *order, stdin=demo_pin(SUPERVISOR)).returncode == 0
    assert "seed $75,000.00" in uth("odds", "--config", server.config).stdout


READS = ["staff", "pools", "rules", "records"]
WRITES = ["change_staff", "change_pool", "approve_rules", "withdraw_rules", "post_limits", "sign", "drop"]


@pytest.mark.slow
def test_each_route_admits_only_its_roles_and_each_change_takes_the_pin(run_table):
    table = run_table()
    http, change = table.rig.http, {"change": {"type": "disable", "id": DEALER.id}, "reason": "Left"}
    roles = [
        {},
        table.rig.authorization(DEALER),
        *(console_headers(http, each) for each in (TECHNICIAN, AUDITOR, SUPERVISOR)),
    ]
    for route in READS:
        admitted = 422 if route == "records" else 200
        assert [http.get(f"/pit/api/{route}", headers=each).status_code for each in roles] == [
            401,
            401,
            403,
            admitted,
            admitted,
        ]
    for route in [*WRITES, "try_pool", "review_rules"]:
        answers = [http.post(f"/pit/api/{route}", json={}, headers=each) for each in roles]
        assert [each.status_code for each in answers] == [401, 401, 403, 403, 422]
        assert all(f"{field}: missing" in answers[-1].text for field in ("pin", "reason")) == (route in WRITES)
    assert http.post("/pit/api/change_staff", json=change | {"pin": "0000"}, headers=roles[-1]).status_code == 403


def sign(page, action, supervisor=SUPERVISOR):
    """Returns any secret that is then shown."""
    page.locator("dialog").get_by_label("Reason").fill("The house's wish")
    page.locator("dialog").get_by_label("Your PIN").fill(demo_pin(supervisor))
    look(page)
    press(page, action)
    expect(page.locator("dialog").get_by_role("button", name="Done")).to_be_visible()
    secret = "".join(page.locator(".secret").all_inner_texts())
    look(page)
    press(page, "Done")
    return secret


def look(page):
    assert not page.evaluate(SIDEWAYS)


def open_tab(page, name, text):
    page.get_by_role("link", name=name).first.click()
    expect(page.locator("main")).to_contain_text(text)
    look(page)


@pytest.mark.slow
@pytest.mark.parametrize("is_linked", [False, True], ids=["lone", "linked"])
def test_a_pit_hires_a_dealer_changes_a_paytable_and_a_seed_and_hands_over_its_records(
    run_table, serve, short_path, browser, page, is_linked
):
    server = staffed(serve()) if is_linked else None
    table = run_table(**{"link": link_section(short_path, "Demo", server, rules="standard")} if server else {})
    address = server.address if server else table.rig.address
    phone, other = (browser.new_page(viewport={"width": 390, "height": 780}) for _ in range(2))
    sign_in(phone, address)

    open_tab(phone, "Staff", "Demo dealer")
    press(phone, "Add a person")
    phone.get_by_label("Name", exact=True).fill("Ana <b>Ruiz")
    phone.get_by_label("Staff id").fill("55")
    once = sign(phone, "Add")
    eventually(
        lambda: table.rig.http.post("/api/session", json={"id": "55", "pin": once}).json()["code"] == "choose_a_pin"
    )
    page.goto(table.rig.address)
    (display := Display(page)).says("staff id")
    display.keys(f"55E{once}E")
    display.asks("Choose your PIN")
    display.keys("5555E5555E")
    display.says("The table is closed")
    display.keys("E")
    display.says("Place your bets")
    table.bet(1, "jackpot")
    display.says("1 box")
    display.keys("E")
    display.says("Deal to seat 1")
    table.deal("4c 9c 8d 9d Qs Js 7h 2h 3d")
    table.play(1)
    for prompt in ("Pre-flop", "Turn the flop", "Turn and river", "Pay and take"):
        display.says(prompt)
        display.keys("E")
    display.says("bets")
    table.clear()

    open_tab(phone, "Rules", "Demo: confirmed")
    press(phone, "Edit")
    phone.locator("summary", has_text="Trips").click()
    phone.get_by_label("Trips: Full house").fill("7")
    look(phone)
    press(phone, "Show what changes")
    expect(phone.locator("dialog")).to_contain_text("The main game gives the house 2.1850%", timeout=120_000)
    expect(phone.locator(".comparison")).to_contain_text("Trips: Full house8:17:1")
    sign(phone, "Approve")
    sign_in(other, address, SECOND_SUPERVISOR)
    expect(other.locator(".item.signature")).to_contain_text("8:1 becomes 7:1")
    look(other)
    other.locator(".item.signature").get_by_role("button", name="Sign").click()
    sign(other, "Sign", SECOND_SUPERVISOR)
    expect(phone.locator("main")).to_contain_text("Demo: yet to confirm")
    display.says("Place your bets")
    expect(page.locator(".notices")).to_contain_text("rules")
    display.keys("+")
    display.asks("Does the felt match")
    display.keys("1")
    expect(phone.locator("main")).to_contain_text("Demo: confirmed")

    open_tab(phone, "Pools", "$50,000.50")
    phone.get_by_label("Major").get_by_role("button", name="Change the settings").click()
    phone.get_by_label("Seed").fill("7,500.00")
    press(phone, "Show what changes")
    expect(phone.locator("dialog")).to_contain_text("seed from $5,000.00 to $7,500.00")
    sign(phone, "Sign")
    expect(phone.get_by_label("Major")).to_contain_text("Seed$7,500.00")

    open_tab(phone, "Reports", "as of")
    press(phone, "Records for a regulator")
    phone.get_by_label("First gaming day").fill(f"{datetime.now(UTC) - timedelta(days=30):%Y-%m-%d}")
    look(phone)
    with phone.expect_download(timeout=120_000) as download:
        press(phone, "Download")
    with zipfile.ZipFile(download.value.path()) as records:
        records.extractall(folder := short_path / "records")
    assert subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=folder).returncode == 0
    assert ["seed $7,500.00" in odds.read_text() for odds in folder.glob("rules/*-odds.txt")] == [True, True]
    staff = (folder / "sheets/staff.csv").read_text()
    assert f"Reason: The house's wish,{SUPERVISOR}" in staff.replace('"', "")
    assert "chose a new PIN.,Ana <b>Ruiz (55)" in staff
    assert "Ana <b>Ruiz (55),1," in (folder / "sheets/dealers.csv").read_text()
    assert "both ways: 1." in (folder / "audit.txt").read_text()
    assert "FAILED" not in (folder / "verify.txt").read_text()


@pytest.mark.slow
def test_the_command_gives_the_same_records_and_anyone_changes_their_own_pin_at_the_console(run_table, page, tmp_path):
    table = run_table()
    page.goto(f"{table.rig.address}/pit")
    press(page, "Change my PIN")
    for label, text in {
        "Staff id": DEALER.id,
        "The PIN that you have": demo_pin(DEALER),
        "New PIN": "9753",
        "New PIN again": "9753",
    }.items():
        page.locator("dialog").get_by_label(label, exact=True).fill(text)
    press(page, "Change it")
    expect(page.locator("dialog")).to_contain_text("Your PIN is changed")
    assert table.rig.http.post("/api/session", json={"id": DEALER.id, "pin": "9753"}).is_success
    done = uth(
        "records", "--config", table.rig.config, "--day", "yesterday", "--until", "today", "--to", tmp_path / "all.zip"
    )
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(tmp_path / "all.zip") as records:
        assert b"chose a new PIN" in records.read("sheets/staff.csv")
        assert b"The chain is whole" in records.read("verify.txt")


@pytest.mark.slow
def test_a_lone_table_s_download_rests_on_the_daily_check_and_replays_no_round(table, console, monkeypatch):
    table.start(1)
    table.finish()
    pit = console.hear()
    today = pit.calendar.day_of(table.history[0].closed_at)
    asked = RecordsRequest(today, None, STANDARD, check_up(pit.site))
    monkeypatch.setattr(verifying, "verify", lambda *_: pytest.fail("The whole journal was replayed."))
    with zipfile.ZipFile(io.BytesIO(records_as_zip(pit, asked, lambda _: None))) as records:
        assert b"No round was replayed" in records.read("verify.txt")
        assert b"Every store is sound" in records.read("audit.txt")


def with_trips_at(odds, **changes):
    written = as_written(STANDARD)
    return STANDARD.model_validate(written | {"trips": written["trips"] | {"full_house": odds}} | changes)


def test_nobody_signs_second_for_a_cut_that_was_not_shown(table, roster):
    console, blind = Console(table), as_written(STANDARD)["blind"] | {"royal_flush": 1000}
    assert house_rules.approve(console.pit, with_trips_at(7), STANDARD, SUPERVISOR, "A cut") is None
    assert house_rules.approve(console.pit, with_trips_at(8, blind=blind), STANDARD, SECOND_SUPERVISOR, "A rise")
    with pytest.raises(Problem, match="has itself changed"):
        answer(console, roster, second_signatures.sign, SECOND_SUPERVISOR)


def test_rules_are_compared_with_the_file_once_that_has_ended_their_approval(table, console, tmp_path):
    earlier = with_trips_at(8, limits=as_written(STANDARD)["limits"] | {"ante_min": 1000})
    assert house_rules.approve(console.pit, earlier, STANDARD, SUPERVISOR, "New limits")
    (file := tmp_path / "standard.toml").write_text('based_on="standard"\nname="standard"\n[trips]\nfull_house=9\n')
    table.rig.restart(table={"data": str(table.rig.data), "rules": str(file)})
    assert house_rules.approve(console.pit, earlier, with_trips_at(9), SUPERVISOR, "Alone") is None
