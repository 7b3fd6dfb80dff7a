"""The books hold what was shown, signed and handed over."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from controller.game import events
from controller.problem import Problem
from controller.staff.roster import Roster
from controller.staff.schema import STAFF
from controller.table.requests import Stale
from hil.soak.session import soak
from hil.staff import DEALER, SUPERVISOR, demo_staff, hire_demo_staff
from tests.books.support import FULL_HOUSE, MEGA, QUADS, call, close, deal, show
from tests.jackpot.links import Caller, Ledger
from tests.pit.support import Console
from tests.support import load_dumps, refused, rule_file, uth, virtual_table

HAND = ["--board", "Qs Js Ts 2h 2d", "--dealer", "7c 4d", "--cards", FULL_HOUSE, "--play", "4x"]
SIGNED = ["--by", SUPERVISOR.id, "--reason", "Ordered"]


def ledger_of(table):
    return Ledger(table.rig.jackpot.controller.database)


@pytest.mark.parametrize(
    ("odds_are", "gain", "handed", "printed"), [("to", 5000, 5500, "$55.00"), ("for", 4500, 5000, "$50.00")]
)
def test_a_fixed_award_brings_back_the_chip_that_was_collected(open_table, tmp_path, odds_are, gain, handed, printed):
    table = open_table(table={"rules": (rules := rule_file(tmp_path, jackpot={"odds_are": odds_are}))})
    show(table, FULL_HOUSE)
    assert (table.seat(1).award_amount, table.seat(1).result.net["jackpot"]) == (handed, gain)
    close(table)
    (award,), (hit,) = table.history[0].awards, ledger_of(table).hits
    assert (award.amount, award.handed_over, ledger_of(table).balance("players:winnings")) == (gain, handed, handed)
    assert f"Amount     {printed}" in uth("jackpot", "slip", hit.id, "--data", table.rig.data).stdout
    (seat,) = json.loads(uth("settle", "--rules", rules, *HAND, "--jackpot", 500, "--json").stdout)["seats"]
    assert (seat["net"]["jackpot"], seat["handed_over"]) == (gain, handed)


def test_an_award_that_an_earlier_release_paid_stays_as_it_was_paid(tmp_path):
    load_dumps(Path(__file__).parent / "paid_without_its_stake", tmp_path)
    with closing((table := virtual_table(tmp_path, table={"seats": 2})).rig):
        table.approve(events.Amend(round=1, reason="Amounts"))
        table.approve(events.KeyStakes(seat=1, ante=500, play=2000))
        assert table.seat(1).award_amount == 5000
        assert [(hit.amount, hit.paid) for hit in ledger_of(table).hits] == [(5000, 5000)]
        table.approve(events.KeyCards(seats={1: QUADS}))
        table.next()
        assert [(hit.amount, hit.paid, hit.owed) for hit in ledger_of(table).hits][1:] == [(25_500, 5000, 20_500)]
        table.rig.tell_the_pit()
    assert [uth(*command, "--data", tmp_path).returncode for command in (["verify"], ["jackpot", "audit"])] == [0, 0]


def test_a_rise_after_the_signature_is_owed_and_stays_in_sight_until_it_is_paid(pit):
    table = pit.table("A")
    table.start(1, also=["jackpot"], board="Qs Js Ts 2h 2d", seats={1: MEGA})
    table.cable.is_cut = True
    table.go_to("showdown")
    table.approve(events.VerifyAward())
    with pit.ledger.admin() as admin:
        admin.adjust("mega", 100_000)
    table.cable.is_cut = False
    call(table)
    assert (table.seat(1).award_amount, "The pit pays the rest" in table.notices) == (5_000_000, True)
    close(table)
    (hit,) = pit.ledger.hits
    assert (hit.paid, hit.owed, table.history[0].awards[0].handed_over) == (5_000_000, 100_050, 5_000_000)
    item = Console(table, site=pit.site).now().items[0]
    assert (item.hit.owed, item.hit.is_for_the_pit_to_pay) == (100_050, True)
    with refused("is now owed", Problem), pit.ledger.admin() as admin:
        admin.boxes.pay_rest(hit.id, shown=100_000)
    with pit.ledger.admin() as admin:
        assert admin.boxes.pay_rest(hit.id, shown=100_050) == 100_050


def test_nobody_signs_for_an_amount_that_has_changed_since_they_looked(pit):
    table = pit.table("A")
    table.start(1, also=["jackpot"], board="Qs Js Ts 2h 2d", seats={1: MEGA})
    table.cable.is_cut = True
    table.go_to("showdown")
    looked_at, table.cable.is_cut = table.view.step, False
    call(table)
    with refused("moved on", Stale):
        table.rig.command(events.VerifyAward(), DEALER, SUPERVISOR, looked_at)
    close(table)
    assert [(hit.paid, hit.owed) for hit in pit.ledger.hits] == [(5_000_050, 0)]


def test_an_amendment_needs_no_link_and_counts_what_the_pit_has_paid(pit):
    table = pit.table("A")
    table.start(1, also=["jackpot"], board="Qs Js 2h 2d Ts", dealer="7c 4d", seats={1: MEGA})
    table.cable.is_cut = True
    table.go_to("showdown")
    close(table)
    table.cable.is_cut = False
    call(table)
    table.cable.is_cut = True
    with pit.ledger.admin() as admin:
        assert admin.boxes.pay_rest(pit.ledger.hits[0].id) == 15
    table.approve(events.Amend(round=1, reason="The turn was the ten"))
    table.approve(events.KeyCards(board="Qs Js 2h Ts 2d"))
    close(table)
    table.cable.is_cut = False
    call(table)
    assert [(hit.paid, hit.owed) for hit in pit.ledger.hits] == [(0, 0), (150_015, 350_010)]


def test_a_win_that_rounds_to_nothing_returns_the_stake_and_jams_nothing(open_table, tmp_path):
    jackpot = {"stake": 100, "awards": {"full_house": "9:2"}}
    table = open_table(table={"rules": rule_file(tmp_path, rounding={"unit": 500}, jackpot=jackpot)})
    deal(table, FULL_HOUSE, QUADS)
    assert ([hit.paid for hit in ledger_of(table).hits], table.notices) == ([100, 5100], "")


def test_a_message_that_cannot_be_booked_is_refused_with_an_alert_and_the_rest_go_on(table):
    deal(table)
    caller = Caller(table.rig.jackpot, table.rig.settings.terms)
    reply = caller.send(caller.message("claim", 9, award="full_house"), caller.message("wager", 10, amount=500))
    assert ([each.refused for each in reply.receipts], reply.board.meters["mega"]) == ([True, False], 5_000_100)
    assert (
        "refused the claim: it names no award, or neither an amount nor a pool" in Console(table).now().items[0].detail
    )
    caller.tell("refund", 10, amount=500)


@pytest.mark.parametrize("amount", ["5,000", "50.", "5_000", "5e3", "$50"])
def test_an_amount_that_could_be_misread_is_refused_by_every_command(table, amount):
    (table.rig.data / STAFF.filename).write_bytes(demo_staff())
    commands = [
        ["jackpot", "adjust", "mega", "--amount", amount, "--data", table.rig.data, *SIGNED],
        ["jackpot", "confirm", 1, "--paid", amount, "--data", table.rig.data, *SIGNED],
        ["jackpot", "set", "mega", "--seed", amount, "--data", table.rig.data, *SIGNED],
        ["odds", "--mega", amount],
        *(["settle", *HAND, flag, amount] for flag in ("--ante", "--play")),
    ]
    for command in commands if amount == "5,000" else commands[:1]:
        done = uth(*command, stdin="2121")
        assert (done.returncode, f"'{amount}'" in done.stderr) == (1, True), command


def test_each_order_says_in_money_what_it_did(table):
    hire_demo_staff(Roster.at(table.rig.data))

    def order(*arguments):
        done = uth("jackpot", *arguments, "--data", table.rig.data, *SIGNED, stdin="2121")
        return (done.stdout + done.stderr).strip()

    assert order("adjust", "mega", "--amount", 5000) == "Mega adjusted by $50.00, from $50,000.00 to $50,050.00."
    assert order("set", "minor", "--seed", 200_000) == "Minor: seed from $1,500.00 to $2,000.00."
    assert order("set", "minor", "--seed", "2,500.00") == "Minor: seed from $2,000.00 to $2,500.00."


def test_cards_after_a_doubled_misread_are_not_trusted_when_the_last_record_is_damaged(table):
    table.start(1)
    table.deal("As 7c Ks 4d Qs Js ?? ?? 2h")
    table.rig.send_from_reader(b"[Game]<Card:2[>\r\n")
    assert table.hold is None
    table.go_to("showdown")
    assert (table.hold, table.view.has_cards_to_confirm, table.seat(1).result) == ("H9", True, None)


def test_the_seed_that_found_that_passes():
    assert soak(777037, 23).failure is None
