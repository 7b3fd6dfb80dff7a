import csv
import io
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from random import Random

import pytest

from controller.game import events
from controller.game.cards import DECK, Card
from controller.game.shapes import DealtRound, DealtSeat
from controller.game.terms import Person, Role
from controller.house.calendar import Calendar
from controller.jackpot import sums
from controller.jackpot.schema import LEDGER
from controller.pit import reports
from controller.pit.event_feed import events_after
from controller.pit.hand_index import index_hands
from controller.pit.pit import Pit
from controller.pit.reports import hands
from controller.pit.reports.spreadsheet import as_csv
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.server.jackpot_endpoint import JackpotEndpoint
from controller.server.settings import server_settings_from
from controller.storage.site import Site
from controller.upkeep.checkup import check_up
from controller.validation import checked
from hil.benchmarks.busy_pit import BusyPit
from hil.staff import RELIEF, SECOND_SUPERVISOR, SUPERVISOR
from tests.jackpot.links import Ledger, link_section, with_approved_rules
from tests.pit.support import FIRST_DAY, MAJOR, UTC_DAYS, Console, sheet, sign_in
from tests.support import refused, uth, virtual_table


@pytest.mark.slow
@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Europe/London", "Australia/Lord_Howe", "America/Havana"])
@pytest.mark.parametrize("hour", [0, 1, 2, 6, 23])
def test_shifts_and_days_meet_exactly_through_a_year_of_clock_changes(zone, hour):
    calendar = Calendar(time_zone=zone, day_starts_at=hour, shifts={f"s{n}": (hour + n) % 24 for n in (0, 1, 2, 9)})
    days = [date(2030, 1, 1) + timedelta(days=n) for n in range(365)]
    shifts = [calendar.period(day, shift) for day in days for shift in calendar.shift_starts]
    assert all(one.start <= one.end == other.start for one, other in pairwise(shifts))
    whole = [calendar.period(day) for day in days]
    assert [(each.start, each.end) for each in whole] == [
        (a.start, b.end) for a, b in zip(shifts[::4], shifts[3::4], strict=True)
    ]
    assert len({each.end - each.start for each in whole}) == 3
    assert all(
        calendar.day_of(at) == each.day for each in whole for at in (each.start, each.end - timedelta(seconds=1))
    )


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"time_zone": "Las Vegas"}, "not a time zone"),
        ({"time_zone": "../etc/passwd"}, "not a time zone"),
        ({"shifts": {"early": 7}}, "must start with the gaming day"),
        ({"shifts": {"early": 6, "late": 6}}, "same hour"),
    ],
)
def test_a_calendar_that_cannot_be_is_refused(settings, why):
    with refused(why, Problem):
        checked(Calendar, settings)


def test_rounds_through_the_hour_that_repeats_are_each_counted_once(open_table):
    table = open_table(pit={"time_zone": "America/New_York", "day_starts_at": 1})
    table.rig.clock.boot = datetime(2030, 11, 3, 4, 10, tzinfo=UTC)
    for _ in range(6):
        table.start(1)
        table.finish()
        table.rig.pass_time(1800)
    console = Console(table)
    counts = [sheet(reports.report(console.hear(), date(2030, 11, day), None), "play")[0]["Rounds"] for day in (2, 3)]
    assert counts == [2, 4]
    assert [
        each.at[11:16] + each.at[-6:] for each in console.find(since="2030-11-03T01:00", until="2030-11-03T01:59")
    ] == [*("01:40-05:00", "01:10-05:00", "01:40-04:00", "01:10-04:00")]


@pytest.mark.slow
@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_the_meter_reading_balances_and_each_day_opens_where_the_last_closed(serve, short_path, request, store):
    server = serve(request.getfixturevalue("postgres").new_database() if store == "postgres" else None, pit=UTC_DAYS)
    with_approved_rules(server)
    table = virtual_table(short_path / "a", table={"id": "A"}, link=link_section(short_path, "A", server))
    ledger, tomorrow = Ledger.of(server), datetime.now(UTC) + timedelta(days=2)
    with closing(table.rig), closing(ledger.database):
        table.start(2, 3, also=["jackpot"], **MAJOR)
        table.go_to("showdown")
        table.approve(events.VerifyAward())
        table.finish()
        table.start(1, also=["jackpot"])
        table.approve(events.Void(reason="Misdeal"))
        for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
            with ledger.admin(supervisor) as admin:
                sums.sum_up(admin.ledger.sql)
                admin.ledger.at = tomorrow
                admin.adjust("minor", -2500)
        console = Console(table, site=server.settings.site)
        console.pit = replace(console.pit, calendar=Calendar(**UTC_DAYS))
        days = [reports.report(console.hear(), tomorrow.date() - timedelta(days=back), None) for back in (3, 2, 1, 0)]
        assert [found.number for found in console.find(seat=2, hand="royal_flush", cards="As", table="A")] == [1]
        assert console.recall(1).versions[0].boxes[0].wagers[-1].net == 500_050 - 500
        assert console.now().items == []
    readings = [sheet(day, "meters") for day in days]
    for day, next_day in pairwise(readings):
        assert [row["Closing"] for row in day] == [row["Opening"] for row in next_day]
    major = {name: sum(day[1][name] for day in readings) for name in ("Contributions", "Hits", "Seeds", "Adjustments")}
    assert major == {"Contributions": 50, "Hits": -500_050, "Seeds": 1_000_000, "Adjustments": 0}
    assert list(readings[-1][2].values()) == ["Minor", 150_030, 0, 0, 0, -2500, 0, 0, 147_530]
    assert all(day.is_balanced for day in days)
    assert [point.meters["minor"] for point in days[-1].chart] == [150_030, 147_530]
    assert [(hit["Amount"], hit["Status"]) for day in days for hit in sheet(day, "hits")] == [(500_050, "paid")]


def test_fractions_of_a_cent_still_add_up(open_table):
    pools = {"minor": {"seed": 1000, "contribution": "0.33%", "cap": 1002}}
    table = open_table(pools=pools, pit=UTC_DAYS)
    table.start(1, 2, 3, also=["jackpot"])
    pit = Console(table).hear()
    _, opening, *moved, closing_ = sheet(reports.report(pit, datetime.now(UTC).date(), None), "meters")[2].values()
    assert opening + sum(moved) == closing_ == table.view.meters["minor"] == 1002


def test_a_meter_that_was_changed_behind_the_books_does_not_balance(tmp_path):
    with closing((table := virtual_table(tmp_path)).rig):
        table.start(1, also=["jackpot"])
    assert "Every meter balances." in uth("report", "--data", tmp_path).stdout
    with closing(Site(tmp_path).database(LEDGER)) as ledger:
        Ledger(ledger).nudge("meter:mega", 10**12)
    done = uth("report", "--data", tmp_path)
    assert (done.returncode, "The Mega meter does not balance" in done.stdout) == (1, True)


def test_exceptions_are_counted_against_the_dealer_of_the_round(open_table):
    table = open_table(pit=UTC_DAYS)
    table.start(1)
    table.place(1, "trips")
    table.do(events.ReportExposed())
    table.approve(events.PlayOn())
    table.approve(events.SetSpot(seat=1, wager="trips", chip=True))
    table.finish()
    table.do(events.TakeTable(), by=RELIEF)
    table.start(1)
    table.deal("As ?? Kd 2c 3c 4c 9h Th Jd")
    table.go_to("showdown")
    table.approve(events.KeyCards(dealer="7s 2c", board="3c 4c 9h Th Jd", seats={1: "As Kd"}))
    table.finish()
    table.start(1, 2, 3, also=["trips"])
    table.approve(events.Void(reason="Misdeal"))
    table.approve(events.Amend(round=1, reason="Dispute"))
    table.approve(events.KeyStakes(seat=1, ante=500))
    table.next()
    report = reports.report(Console(table).hear(), FIRST_DAY, "day")
    assert [list(row.values())[:-1] for row in sheet(report, "dealers")] == [
        ["Demo dealer (11)", 1, 0, 2, 0, 1, 1, 400],
        ["Demo relief (12)", 2, 1, 0, 1, 0, 0, 100],
    ]
    (play,) = sheet(report, "play")
    assert (play["Boxes"], play["Occupancy"], play["With Trips"], play["With jackpot"]) == (5, 5 / 18, 4 / 5, 0)
    assert sum(row["Dealer"] for row in sheet(report, "hands")) == 1
    assert sheet(reports.report(Console(table).pit, FIRST_DAY, "SWING"), "dealers") == []


def test_pace_leaves_out_the_time_that_a_table_stood_empty(open_table):
    table = open_table(pit=UTC_DAYS)
    for wait in (3600, 20, 20):
        table.rig.pass_time(wait)
        table.start(1)
        table.rig.pass_time(46)
        table.finish()
    (play,) = sheet(reports.report(Console(table).hear(), FIRST_DAY, None), "play")
    assert play["Rounds an hour"] == pytest.approx(30, abs=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("typed", ["=1+1", "+SUM(A1)", "-2+3", "@cmd", 'x;=HYPERLINK("y")'])
def test_what_people_typed_stays_text_in_a_spreadsheet(open_table, typed):
    table = open_table(pit=UTC_DAYS, table={"id": typed})
    table.do(events.TakeTable(), by=Person(id="13", name=typed, role=Role.DEALER))
    table.start(1)
    table.approve(events.Void(reason=typed))
    written = as_csv(reports.report(Console(table).hear(), FIRST_DAY, None)).decode("utf-8-sig")
    cells = [part for row in csv.reader(io.StringIO(written)) for cell in row for part in cell.split(";")]
    assert sum(typed[-3:] in cell for cell in cells) == 5
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []


def test_the_command_reports_from_a_journal_that_was_never_filed(tmp_path):
    with closing((table := virtual_table(tmp_path, pit=UTC_DAYS | {"shifts": {"night": 0}})).rig):
        table.start(1, 2, also=["trips"])
        table.finish()
    done = uth("report", "--data", tmp_path, "--day", FIRST_DAY, "--shift", "night", "--sheet", "play", "--csv")
    (row,) = csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff")))
    assert (row["Table"], row["Rounds"], row["Occupancy"], row["With Trips"]) == ("Demo", "1", "33.3%", "100.0%")
    assert "Demo dealer (11)" in uth("report", "--data", tmp_path, "--day", FIRST_DAY).stdout
    for flags, why in [(["--day", "1/2/30"], "not a day"), (["--shift", "day"], "The shifts are night")]:
        assert why in uth("report", "--data", tmp_path, *flags).stderr
    assert "holds no jackpot ledger" in uth("report", "--data", tmp_path / "typo").stderr
    assert not Site(tmp_path / "typo").location.exists()


def deal(random, boxes=6, rig=lambda cards: cards):
    cards = rig(random.sample(DECK, 52))
    seats = [
        DealtSeat(seat=n, cards=tuple(cards[5 + 2 * n : 7 + 2 * n]), ante=None, play=None) for n in range(1, boxes + 1)
    ]
    return boxes, index_hands(DealtRound(board=tuple(cards[:5]), dealer=tuple(cards[5:7]), seats=seats))


@pytest.fixture(scope="module")
def fair_rounds():
    random = Random(1)
    return [deal(random, random.randint(1, 7)) for _ in range(12_000)]


@pytest.mark.slow
def test_a_fair_deck_raises_no_alarm_at_any_size(fair_rounds):
    random = Random(2)
    for size in [1, 5, 30, 200, 1000] * 40 + [len(fair_rounds)]:
        assert (
            frequencies_of((f"T{n % 6}", *each) for n, each in enumerate(random.sample(fair_rounds, size))).warnings
            == []
        )


@pytest.mark.slow
def test_one_board_that_gives_every_box_four_of_a_kind_raises_no_alarm(fair_rounds):
    quads = deal(Random(1), 7, lambda cards: sorted(cards, key=lambda card: card.rank != 9))
    assert quads[1] == "7" * 8
    assert frequencies_of(("T", *each) for each in [quads, *fair_rounds[:40]]).warnings == []


def test_a_seat_that_is_slipped_aces_is_flagged(fair_rounds):
    def aces_to_seat_3(cards):
        rest = [card for card in cards if card not in ("As", "Ah", "Ad")]
        return [Card("Ad"), *rest[:10], Card("As"), Card("Ah"), *rest[10:]]

    random = Random(3)
    rigged = [("Bent", *(deal(random, rig=aces_to_seat_3) if n % 5 == 0 else deal(random))) for n in range(400)]
    found = frequencies_of([*rigged, *(("Fair", *each) for each in fair_rounds[:2000])])
    assert [text.partition(" of a kind")[0] for text in found.warnings] == [
        "At table Bent, seat 3 had three",
        "At table Bent, seat 3 had four",
    ]
    assert [row[0] for row in found.rows if row[-1]] == ["Four of a kind", "Three of a kind"]


@pytest.mark.slow
def test_a_house_with_decimal_commas_downloads_a_csv_that_sums(run_table, page):
    (table := run_table(currency={"code": "EUR", "locale": "fr_FR"})).open()
    table.start(1, also=["jackpot"], board="Qs Js 7h 2h 3d", dealer="9c 9d", seats={1: "4c 8d"})
    table.finish()
    sign_in(page, table.rig.address).get_by_role("link", name="Reports").click()
    sheets = []
    for numbers in ("1234,50", "1234.50"):
        page.get_by_label("Numbers in a CSV").select_option(label=numbers)
        with page.expect_download() as download:
            page.locator(".of-stakes").get_by_role("button", name="CSV").click()
        sheets.append(download.value.path().read_text("utf-8-sig").splitlines()[1])
    assert [sheet[:11] for sheet in sheets] == ["Demo;1;5,00", "Demo,1,5.00"]


def test_each_dealer_has_their_rounds_an_hour(open_table):
    table = open_table(pit=UTC_DAYS)
    for _ in range(3):
        table.start(1)
        table.rig.pass_time(90)
        table.finish()
    report = Console(table).report()
    (dealer,), (play,) = sheet(report, "dealers"), sheet(report, "play")
    assert dealer["Rounds an hour"] == play["Rounds an hour"] == pytest.approx(40, abs=1)


def frequencies_of(rounds):
    (counts := hands.HandCounts()).add(rounds)
    return hands.frequencies(counts)


@pytest.mark.slow
def test_a_day_s_report_and_an_empty_poll_take_no_more_steps_after_a_long_history(tmp_path, monkeypatch):
    settings = server_settings_from({"server": {"mode": "test", "rules": "standard", "data": str(tmp_path)}})
    with closing(settings.database(LEDGER)) as database:
        JackpotEndpoint(database).start(settings.ledger)
    (busy := BusyPit(settings.site, datetime(2026, 3, 1, 6, tzinfo=UTC), rounds_a_day=12)).play_a_day()
    pit = Pit(settings.site, Calendar(time_zone="UTC"), is_lone=False, currency=settings.file.currency)

    def steps_of(job):
        """Of SQLite's own machine, which are the same however fast this one is."""
        steps, connect = [], sqlite3.connect

        def counting(*arguments, **options):
            (db := connect(*arguments, **options)).set_progress_handler(lambda: steps.append(1), 10)
            return db

        with monkeypatch.context() as patch:
            patch.setattr(sqlite3, "connect", counting)
            job()
        return len(steps)

    def costs():
        day, (found, cursor) = busy.first.date() + timedelta(days=busy.days - 1), events_after(pit, None, "Dormant")
        assert found == []
        return steps_of(lambda: reports.report(pit, day, None)), steps_of(lambda: events_after(pit, cursor, "Dormant"))

    busy.play_a_day()
    early = costs()
    # To the same day of the next month, since a report adds up the earlier days of its own.
    for _ in range(31):
        busy.play_a_day()
    assert all(0 < late < 1.2 * was for was, late in zip(early, costs(), strict=True))


def test_the_daily_check_finds_a_search_s_index_that_is_not_its_round_s(open_table):
    console = Console(table := open_table())
    table.start(1)
    table.finish()
    assert check_up(console.hear().site).is_clean
    with console.pit.site.writing(ARCHIVE) as sql:
        sql.execute("UPDATE rounds SET card_set = card_set + 1")
    assert "archive is damaged" in check_up(console.pit.site).damage[0]
