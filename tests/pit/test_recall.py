from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from pydantic_core import to_json

from controller.game import events
from controller.game.terms import Spot, Wager
from controller.pit import payouts, search
from controller.problem import Problem
from controller.protocol.dossier import MOST_MOMENTS
from controller.protocol.pit import Amendment
from controller.table.wiring import READER
from drivers.reports import Packet
from hil.staff import DEALER, RELIEF, SECOND_SUPERVISOR, SUPERVISOR
from tests.pit.support import MAJOR, Console
from tests.support import load_dumps, refused, uth, virtual_table

KICKER = {"board": "Qd 8d 3d 5s Jc", "dealer": "Qs 9c", "seats": {1: "Ad 2d", 3: "Qh 7c"}}


def play(table, *seats, **more):
    table.start(*seats, **more)
    table.finish()


def test_a_round_is_told_event_by_event(table):
    table.bet(1, "trips")
    table.start(3, **KICKER)
    table.deal()
    table.play(1)
    table.next()
    table.place(3, "trips")
    table.approve(events.SetSpot(seat=3, wager="trips", chip=True))
    table.next()
    table.fold(3)
    table.next()
    table.next()
    moments = Console(table).recall(1).moments
    first = next(position for position, moment in enumerate(moments) if moment["kind"] == "chip")
    assert [moment["text"] for moment in moments[first:]] == [
        "Seat 1: Ante, Blind, Trips placed.",
        "Seat 3: Ante, Blind placed.",
        "No more bets",
        *("Ad to seat 1", "Qh to seat 3", "Qs to dealer", "2d to seat 1", "7c to seat 3", "9c to dealer"),
        *("Qd to flop, left", "8d to flop, middle", "3d to flop, right", "5s to turn", "Jc to river"),
        "Seat 1: Play placed.",
        "Pre-flop closed; seat 1 played",
        "Seat 3: Trips placed.",
        "Seat 3: Trips chip added after its lock",
        "Seat 3 Trips set to a chip",
        "Flop closed",
        "Seat 3: Ante, Blind lifted.",
        "River closed; seat 3 folded. Showdown",
        "Round closed",
    ]
    assert [(each["exception"], each["by"], each["approved_by"]) for each in moments if each["exception"]] == [
        ("late_chip", None, None),
        ("correction", DEALER, SUPERVISOR),
    ]


def test_times_are_in_the_pits_zone(open_table):
    play(table := open_table(pit={"time_zone": "America/Los_Angeles"}), 1)
    assert Console(table).recall(1).locked_at == "2029-12-31T16:00:00.500-08:00"


def test_chips_left_on_the_felt_open_the_next_timeline(table):
    table.start(2)
    table.go_to("showdown")
    table.lift(2, "play")
    table.next()
    play(table)
    assert Console(table).timeline(2)[:2] == ["Left from the last round. Seat 2: Ante, Blind on.", "No more bets"]


def test_a_corrected_card_is_told_as_it_was_read_and_as_it_was_keyed(table):
    table.start(1, 3, **KICKER)
    table.go_to("showdown")
    table.approve(events.KeyCards(seats={3: "?? Kc"}))
    table.next()
    timeline = Console(table).timeline(1)
    assert "7c to seat 3" in timeline
    assert timeline[-2] == "Cards keyed: seat 3, from 7c to Kc. As keyed: seat 3 (unchanged) Kc"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "board", "dealer", "cards", "wager", "reason"),
    [
        ("standard", "Qd 8d 3d 5s Jc", "Qs 9c", "Qh 7c", "ante", "On the fourth card, 8 loses to the dealer's 9."),
        ("standard", "Qd 8d 3d 5s Jc", "Qs 9c", "Ad 2d", "blind", "The Blind pays for a flush."),
        ("standard", "Qd 8d 3d 5s Jc", "Qs 9c", "Qh Jh", "blind", "the Blind pays nothing for two pair."),
        ("standard", "Qd 8d 3d 5s Jc", "Qs 9c", "Qh 9h", "play", "Suits never count."),
        ("standard", "Qd 8d 3d 5s Jc", "As 2c", "Kh 2h", "ante", "The dealer has no pair, so the Ante pushes."),
        ("standard", "Qd 8d 3d 5s Jc", "As 2c", "Kh 2h", "play", "On the first card, K loses to the dealer's A."),
        ("multi-box", "Qd 8d 3d 5s Jc", "As 2c", "Kh 2h", "blind", "so only the Ante is in action."),
        ("multi-box", "Qd 8d 3d 5s Jc", "As 2c", "Qh 2h", "play", "so only the Ante is in action."),
        ("standard", "Qd 8d 3d 5s Jc", "Ad Kd", "Qh Qc", "trips", "three of a kind, whatever the dealer holds."),
        ("standard", "Qd 8d 3d 5s Jc", "Ad Kd", "Qh 2c", "trips", "A pair is not on the Trips paytable."),
    ],
)
def test_each_wager_has_its_reason(open_table, rules, board, dealer, cards, wager, reason):
    play(table := open_table(table={"rules": rules}), 1, also=["trips"], board=board, dealer=dealer, seats={1: cards})
    (box,) = Console(table).recall(1).versions[0].boxes
    assert next(line.reason for line in box.wagers if line.wager == wager).endswith(reason)


def test_a_pool_is_recalled_with_its_amount(table):
    table.start(2, also=["jackpot"], **MAJOR)
    table.go_to("showdown")
    table.approve(events.VerifyAward())
    table.next()
    line = Console(table).recall(1).versions[0].boxes[0].wagers[-1]
    assert (line.wager, line.net) == (Wager.JACKPOT, 500_025 - 500)
    assert line.reason == "A royal flush that was complete with the turn wins the Major pool."
    assert "$5,000.25" in payouts.slip_of(Console(table).pit, Console(table).recall(1).hits_with_slips[2])


@pytest.fixture
def three_rounds(table):
    play(table, 1, 3, **KICKER)
    table.rig.pass_time(600)
    table.do(events.TakeTable(), by=RELIEF)
    play(table, 3, board="Qd 8d 3d 5s Jc", dealer="Ad 2d", seats={3: "Js Jh"})
    table.rig.pass_time(600)
    table.start(2)
    table.approve(events.Void(reason="Misdeal"))
    return Console(table)


def test_rounds_are_found_by_table_time_dealer_seat_and_hand(three_rounds):
    for query, numbers in [
        ({}, [3, 2, 1]),
        ({"table": "Demo"}, [3, 2, 1]),
        ({"table": "%"}, []),
        ({"number": 2}, [2]),
        ({"since": "2030-01-01T00:10", "until": "2030-01-01T00:10"}, [2]),
        ({"dealer": DEALER.id}, [1]),
        ({"dealer": "' OR 1=1 --"}, []),
        ({"seat": 3}, [2, 1]),
        ({"hand": "flush"}, [2, 1]),
        ({"hand": "flush", "seat": 0}, [2]),
        ({"hand": "flush", "seat": 3}, []),
        ({"cards": "AD, 2♦"}, [2, 1]),
        ({"cards": "ad qd", "seat": 1}, [1]),
        ({"exceptional": True}, [3]),
    ]:
        assert [found.number for found in three_rounds.find(**query)] == numbers, query


def test_pages_follow_one_another(three_rounds, monkeypatch):
    monkeypatch.setattr(search, "PAGE", 2)
    first = search.search(three_rounds.hear(), search.Query())
    rest = search.search(three_rounds.pit, search.Query(after=first.next))
    assert ([each.number for each in first.rounds + rest.rounds], rest.next) == ([3, 2, 1], None)


def amend(console, *corrections, number=1, supervisor=SUPERVISOR):
    shown = console.recall(number)
    closed_at = shown.versions[-1].record.closed_at
    order = Amendment(round=number, closed_at=closed_at, reason="Seen on video", corrections=list(corrections))
    with closing((actions := console.actions(supervisor)).archive):
        name = actions.amend(shown.id, order)
        console.hear()
        return actions.outcome(name)


def test_an_amendment_waits_for_the_round_in_play_and_keeps_both_versions(table):
    play(table, 1, 3, **KICKER)
    table.start(2)
    console = Console(table)
    assert amend(console, events.KeyCards(seats={3: "Qh Ac"})).is_open
    with refused("already waiting", Problem):
        amend(console, events.Void(reason="No"))
    assert table.view.felt.number == 2
    table.finish()
    was, now = console.recall(1).versions
    assert [version.boxes[1].wagers[0].outcome for version in (was, now)] == ["lose", "win"]
    assert [(note.by, note.approved_by) for note in now.record.notes][:2] == [(None, SUPERVISOR)] * 2
    assert console.timeline(1)[-1] == "Amendment closed"
    assert (table.view.felt.number, table.history[0].version, len(console.find())) == (3, 2, 2)


def test_an_amendment_that_voids_gives_back_the_contributions(table):
    play(table, 1, also=["jackpot"], **KICKER)
    assert amend(Console(table), events.Void(reason="Wrong deck")).refusal is None
    assert (table.history[0].status, table.view.meters["mega"]) == ("void", 5_000_000)


@pytest.mark.parametrize(
    ("correction", "why"),
    [
        (events.KeyCards(seats={1: "Qs 2d"}), "twice"),
        (events.KeyCards(board="Kd Qd Jd Td 4c"), "at the table"),
        (events.CorrectChoice(seat=5, choice="fold", street="river"), "no hand"),
    ],
)
def test_an_amendment_is_made_whole_or_not_at_all(table, correction, why):
    play(table, 1, 3, also=["jackpot"], **KICKER)
    before = table.rig.table.state
    assert why in amend(Console(table), events.SetSpot(seat=3, wager="trips", chip=True), correction).refusal
    assert (table.rig.table.state, table.history[0].version, table.view.meters["mega"]) == (before, 1, 5_000_100)
    assert why in Console(table).recall(1).amendments[0].refusal


def test_nobody_amends_a_round_that_they_dealt(table):
    table.do(events.TakeTable(), by=SUPERVISOR)
    play(table, 1)
    assert "their own round" in amend(Console(table), events.Void(reason="Mine")).refusal
    assert amend(Console(table), events.Void(reason="Theirs"), supervisor=SECOND_SUPERVISOR).refusal is None


def test_an_order_that_is_delivered_twice_is_obeyed_once(table):
    play(table, 1)
    table.start(2)
    console = Console(table)
    amend(console, events.SetSpot(seat=1, wager="trips", chip=True))
    table.finish()
    table.rig.restart()
    shown = console.recall(1)
    assert (len(shown.versions), shown.amendments) == (2, [])


@pytest.mark.slow
def test_a_chattering_sensor_cannot_crowd_out_the_cards(table):
    for _ in range(MOST_MOMENTS):
        table.place(5, "trips")
        table.lift(5, "trips")
        table.rig.pass_time(30)  # Any faster, and the sensor would be ignored.
    play(table, 1)
    shown = Console(table).recall(1)
    assert (len(shown.moments), sum(moment["kind"] == "card" for moment in shown.moments)) == (MOST_MOMENTS, 9)
    assert shown.moments_left_out > MOST_MOMENTS


def test_rounds_stored_in_format_1_reach_the_console(tmp_path):
    load_dumps(Path(__file__).parents[1] / "stores/format_1", tmp_path)
    table = virtual_table(tmp_path, table={"seats": 2})
    with closing(table.rig):
        console = Console(table)
        assert {"Seat 1: Ante, Blind, Trips, Jackpot placed.", "As came out", "NEXT"} <= set(console.timeline(1))
        assert console.recall(1).versions[0].boxes[0].wagers[-1].net == 5_000_050 - 500
        alerts = [item.text[:21] for item in console.now(datetime.now(UTC)).items]
        assert alerts == ["The software changed,", "Round 2 was open when"]


def test_a_street_that_was_reopened_is_told_as_it_closed_each_time(table):
    table.start(1)
    table.go_to("flop", play=False)
    table.do(events.Reopen())
    table.finish()
    closes = [text for text in Console(table).timeline(1) if text.startswith("Pre-flop")]
    assert closes == ["Pre-flop closed", "Pre-flop closed; seat 1 played"]


def test_a_packet_that_was_sent_again_is_told_once(table):
    table.start(1)
    for _ in range(2):
        table.rig.report(READER, Packet("S", 1, ("As", "Kd")))
    table.approve(events.Void(reason="Enough"))
    assert sum("As" in text for text in Console(table).timeline(1)) == 1


@pytest.mark.slow
def test_a_pool_paid_while_cut_off_is_recalled_at_what_the_dealer_was_told(table):
    table.start(2, also=["jackpot"], **MAJOR)
    table.rig.set_working("jackpot", False)
    table.go_to("showdown")
    table.approve(events.VerifyAward())
    table.next()
    assert Console(table).recall(1).versions[0].boxes[0].wagers[-1].net == 500_000 - 500


@pytest.mark.slow
def test_a_board_that_flaps_cannot_make_a_filing_too_large_to_send(table):
    for _ in range(200):
        table.move_chips(place=[Spot(seat, wager) for seat in range(1, 7) for wager in table.rig.settings.rules.wagers])
        table.clear()
        table.rig.pass_time(30)
    play(table, 1)
    assert len(to_json(Console(table).recall(1))) < 200_000


def test_a_cancelled_amendment_is_noted_on_its_own_round_with_its_supervisor(table):
    play(table, 1, 3, **KICKER)
    table.approve(events.Amend(round=1, reason="Video"))
    table.do(events.CancelAmendment())
    play(table, 1, 3, **KICKER)
    (note,) = Console(table).recall(1).later_notes
    assert ("cancelled" in note, str(SUPERVISOR) in note, table.history[1].notes) == (True, True, [])


def test_history_s_net_for_a_pool_leaves_the_stake_out_of_the_gain(table):
    table.start(1, also=["jackpot"], board="Qs Js Ts 2h 3d", dealer="9c 9d", seats={1: "As Ks"})
    table.go_to("showdown")
    table.verify()
    table.finish()
    assert "+$49,995.50" in uth("history", "--data", table.rig.data).stdout
