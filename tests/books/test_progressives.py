"""Shares, envy, large side wins and a change of pools, judged by chips in and money out."""

import pytest
import tomli_w

from controller.game import events
from controller.game.play.holds import Hold
from controller.jackpot.schema import LEDGER
from controller.storage.site import Site
from controller.upkeep.checkup import audit_at
from hil.rigs.simulated_table import simulated_table
from hil.staff import SECOND_SUPERVISOR, SUPERVISOR, demo_pin, demo_staff
from tests.books.support import BOARD, MEGA, deal
from tests.jackpot.links import Ledger
from tests.pit.support import Console
from tests.support import refused, rule_file, uth

MAIN = {"main": {"seed": 1_000_000, "contribution": "20%"}}
ROYAL, TENTH, NOTHING = "As Ks", "9s 8s", "3c 5d"


@pytest.fixture
def one_meter(open_table):
    return open_table(table={"rules": "one-meter"}, pools=MAIN)


def ledger_of(table):
    return Ledger(Site(table.rig.data).database(LEDGER))


def show(table, *holes):
    seats = dict(enumerate(holes, start=1))
    table.start(*seats, also=["jackpot"], seats=seats, **BOARD)
    table.go_to("showdown")
    return [table.seat(seat).award_amount for seat in seats]


def pay(table):
    table.verify()
    table.finish()


def is_in_order(table):
    table.rig.tell_the_pit()
    return not audit_at(Site(table.rig.data)).differences


def test_a_share_leaves_the_rest_on_the_meter_and_the_house_pays_the_envy(open_table):
    table = open_table(table={"rules": "one-meter"}, pools=MAIN)
    with ledger_of(table).admin() as admin:
        admin.adjust("main", 1_000_000)
    assert show(table, TENTH, NOTHING) == [200_004, 30_000]
    pay(table)
    assert table.view.meters == {"main": 1_800_036}
    assert [(hit.award, hit.paid, hit.house_funded) for hit in sorted(ledger_of(table).hits, key=lambda h: h.seat)] == [
        ("straight_flush", 200_004, 0),
        ("envy", 30_000, 30_000),
    ]
    assert is_in_order(table)


def test_envy_waits_for_the_signature_of_its_hand(one_meter):
    show(one_meter, TENTH, NOTHING)
    assert one_meter.view.prompt.detail.startswith("Straight flush at seat 1.")
    with refused("on hold"):
        one_meter.next()


def test_voiding_a_round_of_two_winners_puts_everything_back(one_meter):
    before = ledger_of(one_meter).read(lambda ledger: dict(ledger.head.balances))
    assert show(one_meter, ROYAL, TENTH, NOTHING) == [930_054, 200_006, 130_000]
    one_meter.approve(events.Void(reason="Misdeal"))
    after = ledger_of(one_meter).read(lambda ledger: dict(ledger.head.balances))
    assert {name: micros for name, micros in after.items() if micros} == {k: v for k, v in before.items() if v}


def test_a_corrected_card_takes_its_envy_with_it_and_prices_the_other_winner_again(one_meter):
    show(one_meter, ROYAL, TENTH, NOTHING)
    one_meter.approve(events.KeyCards(seats={2: "9h 3d"}))
    assert [one_meter.seat(seat).award_amount for seat in (1, 2, 3)] == [1_000_060, 100_000, 100_000]
    pay(one_meter)
    assert (sum(hit.paid for hit in ledger_of(one_meter).hits), one_meter.view.meters) == (
        1_200_060,
        {"main": 1_000_000},
    )
    assert is_in_order(one_meter)


@pytest.mark.slow
def test_with_the_link_down_shares_are_priced_on_the_meter_at_the_lock(one_meter):
    one_meter.start(1, 2, also=["jackpot"], seats={1: ROYAL, 2: TENTH}, **BOARD)
    one_meter.rig.set_working("jackpot", False)
    one_meter.go_to("showdown")
    assert [one_meter.seat(seat).award_amount for seat in (1, 2)] == [930_000, 200_000]
    pay(one_meter)
    one_meter.rig.set_working("jackpot", True)
    one_meter.rig.pass_time(1)
    assert sorted((hit.paid, hit.owed) for hit in ledger_of(one_meter).hits) == [(200_000, 4), (930_000, 36)]


def test_a_large_side_win_needs_its_amount_then_signatures_and_has_a_slip(open_table):
    table = open_table(table={"rules": "side-bets"})
    table.start(1, also=["bad_beat"], board="Qs Js Ts 2h 2d", dealer=ROYAL, seats={1: TENTH})
    table.go_to("showdown", keying=False)
    assert table.hold == Hold.AMOUNTS
    table.key_amounts(1, {"bad_beat": 2500})
    assert (table.seat(1).result.net["bad_beat"], table.hold) == (18_750_000, Hold.AWARD)
    table.approve(events.VerifyAward())
    assert table.hold == Hold.AWARD
    table.approve(events.VerifyAward(), SECOND_SUPERVISOR)
    table.finish()
    (version,) = Console(table).recall(1).versions
    assert all(text in version.slips[1] for text in ("$187,500.00", "7500:1", SUPERVISOR.name, SECOND_SUPERVISOR.name))
    assert version.boxes[0].wagers[-1].reason == "Bad Beat pays for a straight flush as the beaten hand."
    assert "$187,500.00" in uth("history", "--data", table.rig.data, "--round", 1, "--slips").stdout


def test_a_signature_for_one_amount_does_not_cover_another(open_table):
    table = open_table(table={"rules": "side-bets"})
    table.start(1, also=["bad_beat"], board="9c Ks Kd 9s 2h", dealer="Kh Kc", seats={1: "9h 9d"})
    table.go_to("showdown", keying=False)
    table.key_amounts(1, {"bad_beat": 500})
    table.verify()
    table.approve(events.KeyStakes(seat=1, bad_beat=2500))
    assert table.hold == Hold.AWARD


def test_two_supervisors_pour_three_pools_into_one_and_no_cent_is_lost(table, tmp_path):
    deal(table, "8h 3d", MEGA)
    data, held = table.rig.data, sum(table.view.meters.values())
    (data / "staff.db").write_bytes(demo_staff())
    content = simulated_table(tmp_path, data, table={"rules": "one-meter"}, pools=MAIN)
    (config := tmp_path / "new.toml").write_text(tomli_w.dumps(content))

    def sign(person):
        flags = ["--config", config, "--by", person.id, "--reason", "New felt"]
        return uth("jackpot", "change-pools", *flags, stdin=demo_pin(person) + "\n")

    for _ in range(2):
        sign(SUPERVISOR)
        assert list(ledger_of(table).read(lambda ledger: ledger.head.pools)) == ["mega", "major", "minor"]
    assert sign(SECOND_SUPERVISOR).returncode == 0
    table.rig.restart(table={"rules": "one-meter"}, pools=MAIN)
    assert table.view.meters == {"main": held}
    assert show(table, ROYAL) == [held + 20]
    pay(table)
    assert is_in_order(table)


def test_a_house_file_may_start_from_another_of_its_own(tmp_path):
    rule_file(tmp_path, "side-bets", side={"pairs": {"max": 500}})
    (vip := tmp_path / "vip.toml").write_text('based_on = "house.toml"\n[side.pairs.pays]\nAA = "51 for 1"\n')
    flags = ["--board", "9h 7d 4c 3s 2h", "--dealer", "Qs Qd", "--cards", "As Ad", "--ante", 500, "--play", 2000]
    said = " ".join(uth("settle", "--rules", vip, *flags, "--side", "pairs=600").stdout.split())
    assert "Pairs $6.00 PAY 50:1 +$300.00 outside the limits" in said
