"""Devices at a whole table."""

from random import Random

import pytest

from controller.game import events
from controller.game.refusal import NotPermitted
from controller.game.terms import Spot, Wager
from controller.pit.event_feed import events_after
from controller.table.counters import SILENT_ROUNDS, SensorCounter
from controller.table.wiring import READER
from drivers.reports import Levels, Packet
from hil.invariants import check_table
from hil.rigs.simulated_table import SENSORS
from hil.staff import DEALER, TECHNICIAN
from tests.pit.support import Console
from tests.support import eventually, refused


@pytest.mark.parametrize("reader", [{"driver": "codes", "codes": "barcode"}, {"driver": "shuffler"}])
def test_a_round_through_each_reader_lights_its_lamps(run_table, reader):
    table = run_table(reader=reader)
    table.open()
    table.start(2, also=["jackpot"], seats={2: "Ad 2d"})
    eventually(lambda: table.rig.lamps.driven_high == {2})
    table.finish()
    eventually(lambda: table.rig.lamps.driven_high == set())
    assert table.history[0].round.seats[0].cards == ("Ad", "2d")


@pytest.mark.slow
def test_a_shuffler_loses_and_doubles_no_card_across_noise_an_unplug_and_a_kill(run_table):
    table, random = run_table(reader={"driver": "shuffler"}), Random(2)
    shuffler = table.rig.reader

    def noise(data):
        at = random.randrange(len(data) + 1)
        return random.choice([data, data, data, data * 2, b"", data[:at] + b"\x7f" + data[at + 1 :]]) if data else data

    eventually(lambda: not shuffler.unacknowledged)
    table.open()
    table.start(1, 2, 3, 4, 5, 6)
    cards = table.deck.draw(table.view, 19)
    shuffler.noise = noise
    for card in cards[:18]:
        shuffler.draw([card])
    for out, mishap in ((4, "unplug"), (8, "kill"), (12, "kill")):
        table.rig.wait(lambda view, out=out: view.cards_out >= out)
        (shuffler.unplug if mishap == "unplug" else table.rig.kill)()
        (shuffler.plug_in if mishap == "unplug" else table.rig.start)()
        table.rig.wait_for_start()
    shuffler.draw(cards[18:])
    eventually(lambda: not shuffler.unacknowledged)
    table.rig.wait(lambda view: view.phase == "preflop")
    assert (table.hold, check_table(table.rig.data).round.deal.in_order) == (None, cards)


@pytest.fixture
def shuffled(open_table):
    table = open_table(reader={"driver": "shuffler"})
    table.rig.report(READER, Packet("A", 1))
    return table


def test_a_packet_that_comes_again_after_a_restart_counts_once(shuffled):
    shuffled.start(1)
    for _ in range(2):
        shuffled.rig.report(READER, packet := Packet("A", 2, ("As", "Kd")))
        assert packet.stored.is_set()
        shuffled.rig.restart()
    assert (shuffled.view.cards_out, shuffled.hold) == (2, None)


def test_a_packet_that_could_not_be_stored_is_not_acknowledged(shuffled):
    shuffled.rig.set_working("journal", False)
    shuffled.rig.report(READER, packet := Packet("A", 2, ("As",)))
    shuffled.rig.set_working("journal", True)
    assert not packet.stored.is_set()


@pytest.mark.parametrize(
    ("packet", "hold"),
    [
        (Packet("B", 1), "H2"),
        (Packet("A", 3), "H2"),
        (Packet("A", 2, mishap="jam"), "H6"),
        (Packet("A", 2, deck_count=51), "H7"),
    ],
)
def test_a_reboot_a_skipped_number_a_jam_or_a_short_deck_holds_the_deal(shuffled, packet, hold):
    shuffled.start(1)
    shuffled.rig.report(READER, packet)
    assert shuffled.hold == hold


def test_a_short_deck_between_rounds_is_taken_out_and_an_open_door_is_the_pits_business(shuffled):
    shuffled.rig.report(READER, Packet("A", 2, deck_count=51))
    with refused("Take this deck out"):
        shuffled.start(1)
    shuffled.do(events.ChangeDeck())
    shuffled.next()
    shuffled.rig.report(READER, Packet("A", 3, mishap="door"))
    assert "door was opened during round 1" in shuffled.notices


def test_a_shuffler_that_counts_saves_the_dealer_counting_the_stub(shuffled):
    for number in range(2, 9):
        shuffled.rig.report(READER, Packet("A", number, deck_count=52))
        shuffled.start(1)
        shuffled.go_to("showdown")
        assert shuffled.notices == ""
        shuffled.finish()


def test_service_mode_is_for_technicians_between_rounds(table):
    with refused("technician or a supervisor", NotPermitted):
        table.do(events.EnterService(), by=DEALER)
    table.start(1)
    with refused("not possible now"):
        table.do(events.EnterService(), by=TECHNICIAN)


def test_service_mode_tests_lamps_and_reader_and_touches_no_account(table):
    meters = table.view.meters
    table.do(events.EnterService(), by=TECHNICIAN)
    table.bet(1, "jackpot")
    table.hold_button(True)
    table.deal("As ??")
    table.do(events.LightLamps(jackpot=[3], alert=True), by=TECHNICIAN)
    assert (table.view.service_cards, table.view.lamps.jackpot, table.view.lamps.alert) == (["As", "??"], [3], True)
    table.do(events.LeaveService(), by=DEALER)
    assert (table.view.phase, table.view.lamps.jackpot, table.view.meters, table.history) == ("closed", [], meters, [])
    table.open()
    assert table.view.prompt.text == "Change the deck"


def test_counters_point_out_a_chattering_sensor_and_a_bad_link(table, logs):
    for flip in range(70):
        table.rig.cover([Spot(2, Wager.PLAY)] * (flip % 2))
        table.rig.pass_time(0.05)
    table.rig.set_working("reader", False)
    counters = table.rig.table.devices.counters
    assert [(each.sensor, each.changes, each.verdict) for each in counters.sensors if each.verdict] == [
        ("seat 2 Play", 69, "chattering")
    ]
    assert (counters.links[0].drops, [line["event"] for line in logs].count("sensor_chattering")) == (1, 1)


def test_a_sensor_is_silent_after_a_hundred_rounds_without_a_change():
    counter = SensorCounter(last_change_in_round=1, active=False)
    counter.note(True, 0, round_number=5)
    assert [counter.verdict(5 + rounds) for rounds in (SILENT_ROUNDS - 1, SILENT_ROUNDS)] == [None, "silent"]


def test_a_shuffler_that_is_only_offline_is_not_short(shuffled):
    shuffled.start(1)
    shuffled.rig.set_working("reader", False)
    with refused("not possible now"):
        shuffled.do(events.ReaderShort())


def test_each_start_and_each_opening_of_the_cabinet_is_an_alert_on_the_record_and_in_the_feed(table):
    def door(is_shut):
        table.rig.report(SENSORS, Levels(frozenset([60] * is_shut)))

    inputs = table.rig.settings.file.model_dump(mode="json", exclude_none=True)["inputs"]
    table.rig.restart(inputs={SENSORS: inputs[SENSORS] | {"door": 60}})
    door(is_shut=True)
    table.rig.pass_time(60)
    for is_shut in (False, True, False, True):
        door(is_shut)
    found = events_after(Console(table).hear(), None, None)[0]
    said = [each["data"]["text"] for each in found if each["type"] == "uth.alert.raised.v1"]
    assert said == ["The table was started.", *["The cabinet was opened."] * 2]
    assert [item.times for item in Console(table).items("alert")] == [2, 1]
