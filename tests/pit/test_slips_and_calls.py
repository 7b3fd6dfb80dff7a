"""A slip cannot be paid twice or too soon, and every call is heard and kept."""

from datetime import datetime

from controller.game import events
from controller.pit import payouts
from hil.staff import DEALER, SUPERVISOR
from tests.pit.support import UTC_DAYS, Console, sheet
from tests.support import uth

MARKS = ("PREVIEW", "NOT VERIFIED", "PAID", "COPY")


def marks(slip):
    return [mark for mark in MARKS if mark in slip]


def test_only_one_slip_is_an_order_to_pay(open_table):
    console = Console(table := open_table(pit={"time_zone": "Asia/Tokyo"}))
    table.start(1, also=["jackpot"], board="As Ks Qs Js Ts", dealer="7c 4d", seats={1: "2c 3d"})
    table.go_to("showdown")
    hit = console.items("hit")[0].hit.id

    def printed():
        return marks(payouts.print_slip(console.pit, hit, SUPERVISOR))

    assert printed() == ["NOT VERIFIED"]
    table.verify()
    assert marks(payouts.slip_of(console.pit, hit)) == ["PREVIEW"]
    assert [printed(), printed()] == [[], ["COPY"]]
    table.finish()
    slip = uth("jackpot", "slip", hit, "--data", table.rig.data).stdout
    assert (marks(slip), "2030-01-01 09:00" in slip) == (["PAID", "COPY"], True)
    assert "2030-01-01 09:00" in uth("jackpot", "hits", "--data", table.rig.data).stdout
    assert uth("jackpot", "log", "--data", table.rig.data).stdout.count(f"slip of hit {hit} was printed") == 4


def test_each_call_is_new_outlives_a_restart_and_is_in_the_report(open_table):
    console = Console(table := open_table(pit=UTC_DAYS))
    table.do(events.CallSupervisor())
    console.actions().acknowledge(console.items("call")[0], "On my way")
    table.rig.pass_time(60)
    table.rig.restart()
    assert [bool(item.acknowledged) for item in console.items("call")] == [True]
    table.do(events.CallSupervisor())
    assert [bool(item.acknowledged) for item in console.items("call")] == [False, True]
    table.do(events.ClearAlerts())
    table.rig.pass_time(60)
    table.do(events.CallSupervisor())
    table.do(events.ClearAlerts())
    calls = sheet(console.report(), "calls")
    assert [(row["Acknowledged by"], row["Cleared by"]) for row in calls] == [
        (str(SUPERVISOR), str(DEALER)),
        *[(None, str(DEALER))] * 2,
    ]
    assert console.now().items == []


def test_an_alert_that_was_cleared_at_the_table_needs_no_clearing_again(open_table):
    console = Console(table := open_table(pit=UTC_DAYS))
    table.start(1)
    table.place(1, "trips")
    assert len(console.items("alert")) == 1
    table.do(events.ClearAlerts())
    assert console.items("alert") == []
    (row,) = sheet(console.report(), "acknowledged")
    assert (row["Acknowledged by"], row["Remark"]) == (str(DEALER), "Cleared at the table")


def test_a_search_by_cards_shows_the_hand_that_has_them(table):
    table.start(1, 3, seats={3: "Qh 7c"})
    table.finish()
    assert [found.matched for found in Console(table).find(cards="7c")] == [3]


def test_two_calls_before_an_acknowledgement_each_keep_their_own_wait(table):
    console = Console(table)
    table.do(events.CallSupervisor())
    (first,) = console.items("call")
    table.rig.pass_time(120)
    table.do(events.CallSupervisor())
    waits = [datetime.fromisoformat(item.at) - datetime.fromisoformat(first.at) for item in console.items("call")]
    assert sorted(wait.seconds // 60 for wait in waits) == [0, 2]
