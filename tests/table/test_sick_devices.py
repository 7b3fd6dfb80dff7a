"""What a faulty device, clock or staff list may cost a table, and who is told."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import groupby
from random import Random

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from controller.game import events
from controller.game.terms import Spot, Wager
from controller.sign import STEADY_SECONDS, SignStatus
from controller.table.counters import FILENAME
from controller.table.fault_rates import CARDS, CHANGES, DAMAGED_RECORDS, DROPS, QUIET_SECONDS
from controller.table.wiring import READER
from drivers.reports import Offline, Online, Packet
from drivers.sim.alpha_sign import SimulatedSign
from hil.rigs.simulated_table import SENSORS
from hil.rigs.virtual_time import VirtualClock
from hil.staff import TECHNICIAN
from tests.support import eventually, refused, virtual_table

TRIPS = Spot(2, "trips")


def entries(table):
    return table.rig.journal.read.db.execute("SELECT count(*) FROM entries").fetchone()[0]


def told_to_the_pit(table):
    return " ".join(f"{each.name}: {each.detail}" for each in table.rig.pit_uplink.status().concerns)


def flap(table, wired, times):
    for _ in range(times):
        table.rig.cover(table.rig.covered ^ {wired})
        table.rig.pass_time(0.3)


def send_noise(table, seconds):
    random = Random(1)
    for _ in range(10 * seconds):
        table.rig.send_from_reader(random.randbytes(96))
        table.rig.pass_time(0.1)


@pytest.mark.slow
def test_noise_is_named_and_costs_two_entries_however_long_it_lasts(table):
    before = entries(table)
    send_noise(table, seconds=60)
    assert entries(table) - before == 2
    assert all("Card reader: It sends noise" in told for told in (table.notices, told_to_the_pit(table)))
    table.rig.pass_time(QUIET_SECONDS + 2)
    table.rig.pass_time(QUIET_SECONDS)
    assert table.notices == ""
    table.start(1)
    table.finish()


def test_a_card_that_passes_an_ignored_reader_is_counted_by_the_dealer(table):
    table.start(1)
    table.deal("As Kd")
    table.rig.send_from_reader(b"\xff\r\n" * DAMAGED_RECORDS.most)
    table.rig.draw(["Qh"])
    table.rig.pass_time(QUIET_SECONDS)
    assert (table.hold, table.view.cards_out) == ("H2", 2)
    table.do(events.ConfirmCount(count=3))
    assert table.rig.table.state.round.deal.in_order == ["As", "Kd", None]


def test_noise_just_after_a_count_holds_the_deal_again(table):
    table.start(1)
    for _ in range(2):
        table.rig.send_from_reader(b"\xff\r\n" * 2)
        assert table.hold == "H2"
        table.do(events.ConfirmCount(count=0))


def test_a_reader_that_sends_cards_without_end_is_ignored(table):
    table.rig.draw(["As"] * CARDS.most)
    before = entries(table)
    table.rig.draw(["As"] * 100)
    assert (entries(table), "cards without end" in table.notices) == (before, True)


@pytest.mark.slow
@pytest.mark.parametrize("part", ["reader", "sensors", "lamps"])
def test_a_device_that_keeps_dropping_out_is_left_out_until_it_stays(table, part):
    def drop_out(times):
        for works in [False, True] * times:
            table.rig.set_working(part, works)
            table.rig.pass_time(0.3)

    table.bet(1)
    drop_out(DROPS.most)
    before = entries(table)
    drop_out(50)
    assert (entries(table), "keeps dropping out" in table.notices) == (before, True)
    table.rig.pass_time(QUIET_SECONDS + 1)
    assert table.notices == ""
    table.next()
    assert table.view.phase == "dealing"


def test_a_packet_that_comes_for_ever_is_answered_each_time_and_stored_once(open_table):
    table = open_table(reader={"driver": "shuffler"})
    table.rig.report(READER, Packet("A", 1, ("As",)))
    before, again = entries(table), [Packet("A", 1, ("As",)) for _ in range(5)]
    table.rig.report(READER, *again)
    assert (entries(table), table.rig.table.devices.counters.links[0].cards) == (before, 1)
    assert all(packet.stored.is_set() for packet in again)


@pytest.mark.slow
def test_a_flapping_spot_is_named_and_then_costs_no_entry_and_no_wait(table):
    flap(table, TRIPS, CHANGES.most)
    before = entries(table)
    flap(table, TRIPS, 100)
    assert entries(table) == before
    assert all("Seat 2 Trips: the sensor keeps changing" in told for told in (table.notices, told_to_the_pit(table)))
    assert [wager for wager, spot in table.seat(2).spots.items() if spot.sensor == "lost"] == ["trips"]
    table.rig.cover({TRIPS})
    asked_at = table.rig.seconds
    table.rig.command(events.CallSupervisor(), table.view.dealer)
    assert table.rig.seconds == asked_at


def test_a_flapping_spot_is_never_taken_for_a_wager_and_is_believed_again_once_still(table):
    table.bet(2)
    flap(table, TRIPS, CHANGES.most)
    with refused("sensor offline"):
        table.next()
    table.rig.pass_time(QUIET_SECONDS + 1)
    assert (table.notices, table.seat(2).spots["trips"].chip) == ("", False)
    table.next()


@pytest.mark.slow
def test_a_flapping_spot_is_still_named_after_the_journal_has_failed_and_its_board_has_been_replugged(table):
    flap(table, TRIPS, CHANGES.most)
    for part in ("journal", "sensors"):
        table.rig.set_working(part, False)
        table.rig.cover({Spot(1, Wager.ANTE)})
        table.rig.pass_time(1)
        table.rig.set_working(part, True)
        table.rig.pass_time(2)
    assert ("keeps changing" in table.notices, table.seat(2).spots["trips"].sensor) == (True, "lost")
    assert SENSORS not in table.notices


def test_a_flapping_next_button_is_ignored(table):
    flap(table, "NEXT", CHANGES.most)
    table.bet(1)
    flap(table, "NEXT", 10)
    assert (table.view.phase, "The NEXT button keeps changing" in table.notices) == ("betting", True)


@pytest.mark.slow
def test_chips_that_bounce_through_many_rounds_are_never_taken_for_a_fault(table):
    for _ in range(4):
        for _ in range(20):
            for _ in range(4):
                table.rig.cover(table.rig.covered ^ {TRIPS})
                table.rig.pass_time(0.01)
            table.rig.pass_time(0.3)
        assert "keeps changing" not in table.notices
        table.start(1)
        table.finish()


def misreads(table):
    return table.rig.table.devices.public_counts.links[READER].misreads


def test_a_misread_is_counted_in_public_only_when_no_card_is_in_play(table):
    table.start(1)
    table.deal("?? Kd")
    assert misreads(table) == 0
    table.do(events.ReportExposed())
    table.approve(events.Void(reason="Misdeal"))
    assert misreads(table) == 1
    table.deal("??")
    assert (table.hold, misreads(table)) == ("H1", 1)


def test_nor_while_a_reader_that_is_out_of_service_may_have_seen_the_next_deal(table):
    table.approve(events.RetireReader())
    table.rig.draw([None])
    assert misreads(table) == 0


def counters(table):
    families = text_string_to_metric_families(table.rig.http.get("/metrics").text)
    samples = [each for family in families if family.type == "counter" for each in family.samples]
    return {(each.name, each.labels.get("sensor") or each.labels.get("device")): each.value for each in samples}


@pytest.mark.slow
def test_counters_reach_the_metrics_and_outlive_a_restart(run_table):
    table = run_table()
    table.open()
    table.bet(1)
    table.rig.send_from_reader(b"\xff\r\n")
    table.rig.set_working("lamps", False)
    wanted = {
        ("uth_sensor_changes_total", "seat 1 Ante"): 1,
        ("uth_reader_damaged_total", None): 1,
        ("uth_device_drops_total", "Lamps"): 1,
    }
    eventually(lambda: wanted.items() <= counters(table).items())
    assert table.rig.process.stop() == 0
    table.rig.start()
    assert wanted.items() <= counters(table).items()


def test_damaged_counters_stop_no_table(table, logs):
    (table.rig.data / FILENAME).write_bytes(b'{"links": \xff')
    table.rig.restart()
    assert (misreads(table), "counters_unreadable" in [line["event"] for line in logs]) == (0, True)


def clock_notice(table):
    table.rig.table.check_the_clock()
    table.rig.pass_time(1)
    return table.notices


@pytest.fixture
def started_in_the_past(table):
    table.rig.jump_clock(-timedelta(days=400).total_seconds())
    table.rig.restart()
    return table


def test_a_clock_that_starts_behind_the_journal_is_named_at_every_start_until_it_is_set(started_in_the_past):
    table = started_in_the_past
    for _ in range(2):
        assert "Clock: It is behind 2030-01-01 00:00 UTC" in clock_notice(table)
        assert "records are misdated" in told_to_the_pit(table)
        table.rig.restart()
    table.rig.jump_clock(timedelta(days=400).total_seconds())
    assert clock_notice(table) == ""


def test_a_technician_vouches_for_a_clock_that_was_once_ahead(started_in_the_past):
    table = started_in_the_past
    assert clock_notice(table)
    table.do(events.EnterService(), by=TECHNICIAN)
    assert clock_notice(table) == ""
    table.do(events.LeaveService())
    table.rig.restart()
    assert clock_notice(table) == ""


def health(http):
    return " ".join(http.get("/health").json()["problems"])


@pytest.mark.slow
def test_a_daemon_that_starts_in_the_past_is_not_healthy(tmp_path, run_table):
    earlier = virtual_table(tmp_path / "data")
    with closing(earlier.rig):
        earlier.rig.clock.boot = datetime.now(UTC) + timedelta(days=400)
        earlier.bet(1)
    rig = run_table().rig
    rig.kill()
    rig.config.write_text(rig.config.read_text().replace(str(rig.data), str(tmp_path / "data")))
    rig.start()
    eventually(lambda: "Clock: It is behind" in health(rig.http))


@pytest.mark.slow
def test_a_damaged_staff_list_is_named_at_once_and_until_it_is_mended(run_table):
    table = run_table()
    sound = (staff := table.rig.data / "staff.db").read_bytes()
    staff.write_bytes(b"\xff" * len(sound))
    eventually(lambda: "staff.db is damaged" in health(table.rig.http) and "staff.db is damaged" in table.notices)
    assert "checkup_failed" not in table.rig.log()
    staff.write_bytes(sound)
    eventually(lambda: health(table.rig.http) == "")


@pytest.mark.slow
def test_a_missing_sign_is_named_to_the_dealer_and_holds_nothing_up(run_table, short_path):
    with closing(SimulatedSign(short_path / "sign")) as sign:
        table = run_table(sign={"port": str(sign.path)})
        table.open()
        sign.unplug()
        eventually(lambda: "LED sign: " in table.notices and "LED sign: " in health(table.rig.http))
        table.start(1)
        table.finish()


def test_a_sign_that_keeps_dropping_out_is_news_only_now_and_then():
    clock, faults = VirtualClock(), []
    status = SignStatus(clock.monotonic)
    for clock.seconds in range(2 * STEADY_SECONDS):
        status.hear("Sign", Online() if clock.seconds % 2 else Offline("Unplugged."))
        faults.append(status.fault)
    assert [fault for fault, _ in groupby(faults)] == ["Unplugged.", None]


def test_a_servers_health_names_its_sign_and_its_damaged_staff_list(serve, short_path):
    server = serve(sign={"port": str(short_path / "sign")})
    with httpx.Client(base_url=server.address, trust_env=False) as http:
        eventually(lambda: "LED sign: " in health(http))
        (ledger,) = short_path.rglob("jackpot.db")
        ledger.with_name("staff.db").write_bytes(b"\xff" * 4096)
        assert "staff.db is damaged" in health(http)
