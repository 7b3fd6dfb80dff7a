"""Rules that are approved at the server, and reach each table through its dealer."""

import pytest

from controller.game import events
from controller.ops import backup, restoring
from controller.pit.reports import closing
from hil.staff import DEALER, SECOND_SUPERVISOR, SUPERVISOR, demo_pin
from tests.fleet.support import FULL_HOUSE, LOSING, ROYAL, approve, confirm_felt, house_rules, sign
from tests.jackpot.links import Ledger, settles
from tests.pit.support import Console, sheet
from tests.support import refused, uth

MAIN = {"link": {"rules": "main"}}
DEARER = {"jackpot": {"stake": 1000, "awards": {"full_house": 8}}}


def hears(table):
    table.rig.tell_the_pit()
    return table.view.new_rules


def flagged(server, *tables):
    return [(item.table, item.text) for item in Console(*tables, site=server.settings.site).items("rules")]


def full_house_pays(table):
    table.start(1, also=["trips"], **FULL_HOUSE)
    table.go_to("showdown")
    odds = table.calls(1)["trips"]
    table.finish()
    return odds


def test_a_table_changes_between_rounds_once_its_dealer_confirms_and_keeps_its_copy(server, linked, tmp_path):
    table = linked("A", server, **MAIN)
    table.start(1, also=["trips"], **FULL_HOUSE)
    approve(server, house_rules(tmp_path, trips={"full_house": 7}))
    assert hears(table) is None
    table.finish()
    offer = table.view.new_rules
    assert (offer.approved_by, [(each.what, each.was, each.now) for each in offer.changes]) == (
        SECOND_SUPERVISOR,
        [("Trips: Full house", "8:1", "7:1")],
    )
    assert full_house_pays(table) == "8:1"
    confirm_felt(table)
    assert (full_house_pays(table), hears(table)) == ("7:1", None)
    assert "the approved rules" in uth("verify", "--data", table.rig.data).stdout
    server.kill()
    table.rig.restart()
    assert (full_house_pays(table), table.history[-1].rules) == ("7:1", "main")
    assert "The rules changed" not in table.notices


@pytest.mark.slow
def test_a_dealer_confirms_only_the_rules_that_they_saw(server, linked, tmp_path):
    table = linked("A", server, **MAIN)
    approve(server, house_rules(tmp_path, trips={"full_house": 7}))
    seen = hears(table)
    assert "Trips: Full house: 7:1 becomes 8:1" in approve(server, house_rules(tmp_path))
    assert hears(table).approved_at > seen.approved_at
    with refused("moved on"):
        table.do(events.ConfirmFelt(approved_at=seen.approved_at))
    assert sign(server, "withdraw", "main").returncode == 0
    assert hears(table) is None


@pytest.mark.slow
def test_the_pit_flags_rules_that_nobody_approved_and_an_earlier_version(server, linked, tmp_path):
    generous = house_rules(tmp_path, "generous", trips={"three_of_a_kind": 4, "straight": 5})
    follower, own = linked("A", server, **MAIN), linked("B", server, table={"rules": str(generous)})
    approve(server, house_rules(tmp_path))
    hears(follower)
    confirm_felt(follower)
    assert flagged(server, follower, own) == [("B", "Nobody has approved this table's rules")]
    refusal = sign(server, "approve", generous)
    assert (refusal.returncode, "Trips favours the player" in refusal.stderr) == (1, True)
    approve(server, generous, "--despite-warnings")
    approve(server, house_rules(tmp_path, trips={"full_house": 7}))
    assert flagged(server, follower, own) == [("A", "This table is still on the earlier main rules")]
    assert uth("rules", "list", "--config", server.config).stdout.count("Demo ") == 3


@pytest.mark.slow
def test_only_a_supervisor_approves_and_a_change_of_jackpot_must_be_meant(server, tmp_path):
    as_dealer = ("--config", server.config, "--by", DEALER.id, "--reason", "Mine")
    assert "not a supervisor" in uth("rules", "approve", "standard", *as_dealer, stdin=demo_pin(DEALER)).stderr
    assert "--change-jackpot" in sign(server, "approve", house_rules(tmp_path, **DEARER)).stderr
    assert "change-pools" in sign(server, "approve", "one-meter", "--change-jackpot", "--despite-warnings").stderr
    assert "No rule set is approved" in uth("rules", "list", "--config", server.config).stdout


@pytest.mark.slow
def test_locked_wagers_settle_under_their_own_rows_and_a_table_on_the_old_ones_takes_no_more(server, linked, tmp_path):
    old, new = linked("A", server, **MAIN), linked("B", server, **MAIN)
    old.start(1, also=["jackpot"], **FULL_HOUSE)
    approve(server, house_rules(tmp_path, **DEARER), "--change-jackpot")
    settles(old, lambda: "No new jackpot wagers" in old.notices)
    old.go_to("showdown")
    assert old.seat(1).award_amount == 5500
    old.finish()
    old.start(1, also=["jackpot"], **FULL_HOUSE)
    assert (old.view.lamps.jackpot, "Hand back the jackpot chip" in old.notices) == ([], True)
    old.finish()
    hears(new)
    confirm_felt(new)
    settles(new, lambda: not new.notices)
    new.start(1, also=["jackpot"], **FULL_HOUSE)
    new.go_to("showdown")
    assert new.seat(1).award_amount == 9000
    new.finish()
    server.stop()
    server.start()
    ledger = Ledger.of(server)
    assert (-ledger.balance("players:stakes"), ledger.balance("players:winnings")) == (1500, 14_500)
    assert ledger.read(lambda stored: stored.head.terms.stake) == 1000
    Console(old, new, site=server.settings.site).hear()
    assert uth("jackpot", "audit", "--config", server.config).returncode == 0


@pytest.mark.slow
def test_a_table_on_the_old_rows_is_not_cut_off_so_its_pool_is_priced_by_the_ledger(server, linked, tmp_path):
    first, second = linked("A", server), linked("B", server)
    for table in (first, second):
        table.start(1, also=["jackpot"], **ROYAL)
    approve(server, house_rules(tmp_path, **DEARER), "--change-jackpot")
    for table in (first, second):
        settles(table, lambda table=table: table.notices)
        table.go_to("showdown")
    assert (first.seat(1).award_amount, second.seat(1).award_amount) == (5_000_100, 5_000_000)


@pytest.mark.slow
def test_wagers_that_were_taken_before_a_table_heard_of_new_rows_are_still_booked(server, linked, tmp_path):
    table = linked("A", server)
    server.stop()
    approve(server, house_rules(tmp_path, **DEARER), "--change-jackpot")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table.rig, "_is_time_to_call", lambda: False)
        table.start(1, 2, also=["jackpot"], **LOSING)
    server.start()
    settles(table, lambda: Ledger.of(server).balance("players:stakes") == -1000)


@pytest.mark.slow
def test_a_restored_server_does_not_ask_a_table_to_go_back(server, linked, tmp_path):
    table, data = linked("A", server, **MAIN), server.settings.site.folder
    approve(server, house_rules(tmp_path))
    made = backup.back_up(data, tmp_path / "backups", keep=1)
    approve(server, dearer := house_rules(tmp_path, **DEARER), "--change-jackpot")
    hears(table)
    confirm_felt(table)
    settles(table, lambda: not table.notices)
    table.start(1, also=["jackpot"], **LOSING)
    table.finish()
    server.kill()
    restoring.restore(made, data, replace=True)
    server.start()
    settles(table, lambda: "another stake" in table.notices)
    assert (hears(table), Ledger.of(server).balance("players:stakes")) == (None, -1000)
    assert flagged(server, table) == [("A", "Nobody has approved this table's rules")]
    approve(server, dearer, "--change-jackpot")
    settles(table, lambda: not table.notices)
    assert (hears(table), flagged(server, table)) == (None, [])


@pytest.mark.slow
def test_rules_with_other_spots_wait_for_a_technician(server, linked, tmp_path):
    table = linked("A", server, **MAIN)
    approve(server, house_rules(tmp_path, based_on="side-bets"), "--despite-warnings")
    assert hears(table) is None
    faults = Console(table, site=server.settings.site)
    faults.hear()
    assert "other spots than this table" in faults.items("fault")[0].detail


@pytest.mark.slow
def test_a_days_chips_are_counted_at_that_days_stake(server, linked, tmp_path):
    table = linked("A", server)
    table.start(1, 2, also=["jackpot"], **LOSING)
    table.finish()
    approve(server, house_rules(tmp_path, **DEARER), "--change-jackpot")
    pit = Console(table, site=server.settings.site)
    day = pit.pit.calendar.day_of(table.rig.clock.now())
    closing.record_count(pit.hear(), day, {"A": 2}, SUPERVISOR, "Counted")
    assert [(row["Counted"], row["Variance"]) for row in sheet(pit.report(day), "count")] == [(1000, 0)]
