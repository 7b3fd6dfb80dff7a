from contextlib import closing
from datetime import UTC, datetime, timedelta

from controller.game import events
from controller.pit import now, payouts
from controller.pit.pit import Host
from controller.problem import Problem
from controller.protocol.pit import Verification
from controller.table import recorder
from hil import invariants
from hil.staff import DEALER, SECOND_SUPERVISOR, SUPERVISOR
from tests.jackpot.links import link_section
from tests.pit.support import MAJOR, Console
from tests.support import refused, rule_file, virtual_table


def needs(console):
    return [(item.kind, item.acknowledged and item.acknowledged.by) for item in console.now().items]


def acknowledge(console, item, remark=""):
    with closing((actions := console.actions()).archive):
        actions.acknowledge(item, remark)


def test_a_table_shows_its_dealer_phase_seats_and_devices(table):
    table.start(2, 5)
    table.go_to("flop")
    table.rig.set_working("reader", False)
    (shown,) = Console(table).now().tables
    assert (shown.status.dealer, shown.status.phase, shown.status.occupied) == (DEALER, "flop", [2, 5])
    assert [name for name, works in shown.status.devices.items() if not works] == ["Card reader"]


def test_an_alert_outlives_its_round_until_it_is_acknowledged_by_name(table):
    table.start(1)
    for _ in range(2):
        table.place(1, "trips")
        table.lift(1, "trips")
    table.finish()
    console = Console(table)
    (item,) = console.now().items
    assert (item.text, item.times) == ("Seat 1: Trips chip added after its lock. The wager stands as locked.", 2)
    acknowledge(console, item, "Handed back")
    assert needs(console) == []
    assert {(each.acknowledged.by, each.acknowledged.remark) for each in console.recall(1).alerts} == {
        (str(SUPERVISOR), "Handed back")
    }
    with refused("already", Problem):
        acknowledge(console, item)


def test_acknowledging_an_alert_clears_it_at_the_table_but_not_a_call(table):
    table.start(1)
    table.place(1, "trips")
    table.do(events.CallSupervisor())
    console = Console(table)
    acknowledge(console, console.now().items[1])
    assert (needs(console), table.notices) == ([("call", None)], "A supervisor has been called.")


def test_a_hold_stays_with_its_name_until_it_ends_and_the_next_is_new(table):
    table.start(1)
    table.do(events.ReportExposed())
    console = Console(table)
    acknowledge(console, console.now().items[0])
    assert needs(console) == [("hold", str(SUPERVISOR))]
    table.approve(events.PlayOn())
    table.rig.pass_time(1)
    table.do(events.ReportExposed())
    assert needs(console) == [("hold", None)]


def test_a_large_hit_takes_two_supervisors_and_a_stale_look_signs_nothing(open_table):
    table = open_table(procedures={"second_signature_above": 1000})
    table.start(2, also=["jackpot"], **MAJOR)
    table.go_to("showdown")
    console = Console(table)

    def sign(supervisor, step):
        with closing((actions := console.actions(supervisor)).archive):
            order = actions.verify("Demo", Verification(round=1, step=step))
            console.hear()
            return actions.outcome(order).refusal

    first = console.now().items[0].hit.step
    assert sign(SUPERVISOR, first) is None
    assert "moved on" in sign(SECOND_SUPERVISOR, first)
    (item,) = console.now().items
    assert item.detail == "A second supervisor checks the cards."
    assert "second supervisor" in sign(SUPERVISOR, item.hit.step)
    assert sign(SECOND_SUPERVISOR, item.hit.step) is None
    table.next()
    assert (needs(console), console.now().winners[0].amount) == ([], 500_025)


def test_a_change_of_rules_or_software_is_an_alert_and_a_plain_restart_is_not(monkeypatch, table, tmp_path):
    table.rig.restart()
    assert needs(Console(table)) == []
    table.rig.restart(table={"rules": rule_file(tmp_path, trips={"flush": "6:1"})})
    for module in (recorder, invariants):
        monkeypatch.setattr(module, "software_fingerprint", lambda: "0123456789abcdef")
    table.rig.restart()
    software, rules = (item.text for item in Console(table).now().items)
    assert (software, rules[:22]) == ("The software changed, to 0123456789ab.", "The rules changed, to ")
    assert software in table.notices


def test_a_linked_table_that_goes_silent_shows_as_such_and_its_rounds_stay(serve, short_path):
    server = serve()
    server.keys_for("Unborn")
    changes = {"table": {"id": "A", "rules": "multi-box"}, "link": link_section(short_path, "A", server)}
    table = virtual_table(short_path / "a", **changes)
    with closing(table.rig):
        table.start(1)
        table.finish()
        pit = Console(table, site=server.settings.site).hear()
    assert [each.state for each in now.look(pit, datetime.now(UTC), Host()).tables] == ["running", "never_heard"]
    later = now.look(pit, datetime.now(UTC) + timedelta(minutes=1), Host())
    assert (later.tables[0].state, [item.kind for item in later.items]) == ("silent", ["silent"])
    assert later.tables[0].skew > 0
    console = Console(table, site=server.settings.site)
    console.tables = ()
    assert console.recall(1).versions[0].record.rules == "multi-box"


def test_the_pit_cannot_pay_an_award_that_its_table_is_about_to(table):
    table.start(1, also=["jackpot"], board="Qs Js Ts 2h 3d", dealer="7c 7d", seats={1: "As Ks"})
    table.go_to("showdown")
    table.approve(events.VerifyAward())
    item = (console := Console(table)).now().items[0]
    assert not item.hit.is_for_the_pit_to_pay
    with refused("still for its table", Problem):
        payouts.pay_rest(console.pit, item.hit.id, SUPERVISOR, "Owed")


def test_a_late_acknowledgement_does_not_clear_the_next_rounds_alert(table):
    table.start(1)
    table.place(1, "trips")
    console = Console(table)
    acknowledge(console, console.now().items[0])
    table.finish()
    table.start(1)
    table.place(1, "trips")
    assert (needs(console), "added after its lock" in table.notices) == ([("alert", None)], True)
