"""A table and a server whose files set only what they must are as safe as the shipped ones."""

from datetime import timedelta

import pytest
import tomli_w

from controller.game import events
from controller.game.play.holds import Hold
from controller.game.refusal import NeedsApproval
from controller.game.rules.comparing import pays_less
from controller.game.rules.printed import changes_between
from controller.house.rule_file import load_rules
from controller.jackpot.admin import LedgerAdmin
from controller.jackpot.signed_orders import Signature
from controller.server.settings import load_server_settings
from controller.staff.roster import Roster
from controller.staff.schema import STAFF
from controller.table.settings import load_settings
from hil.staff import SECOND_SUPERVISOR, SUPERVISOR, demo_pin, hire_demo_staff
from tests.books.support import BOARD, MEGA, NOTHING
from tests.fleet.support import house_rules
from tests.jackpot.links import Ledger, open_ledger
from tests.support import ROOT, refused, uth

BARE_SERVER = {"server": {"rules": "standard", "data": "data"}}
BARE_TABLE = {
    "table": {"id": "A", "seats": 1, "rules": "standard", "data": "data"},
    "reader": {"driver": "beetek", "port": "/dev/ttyUSB0"},
    "inputs": {
        "Spots": {"driver": "gpiod", "seats": {"1": {"ante": 5, "blind": 6, "play": 12, "trips": 13, "jackpot": 16}}}
    },
}
EUROS = {"currency": {"code": "EUR"}}
POOLS = {"pools": {name: {"seed": 1_000_000, "contribution": "5%"} for name in ("mega", "major", "minor")}}
STRAIGHT_FLUSH = "9s 8s"


def written(folder, content):
    (path := folder / "settings.toml").write_text(tomli_w.dumps(content))
    return path


def standard_rows():
    return load_rules("standard").jackpot.rows


@pytest.fixture
def ledger(table):
    return Ledger(table.rig.jackpot.controller.database, table.rig.clock)


def test_bare_files_have_every_control_that_the_shipped_ones_have(tmp_path):
    def controls(ledger):
        return ledger.pools, ledger.tax, ledger.two_to_lower

    bare, shipped = (
        load_settings(path) for path in (written(tmp_path, BARE_TABLE), ROOT / "config/tables/reference.toml")
    )
    assert (controls(bare.ledger), bare.procedures, bare.file.timing) == (
        controls(shipped.ledger),
        shipped.procedures,
        shipped.file.timing,
    )
    servers = [load_server_settings(path) for path in (written(tmp_path, BARE_SERVER), ROOT / "config/jackpot.toml")]
    assert [controls(each.ledger) for each in servers] == [controls(bare.ledger)] * 2
    assert (bare.ledger.two_to_lower, bare.ledger.tax.amount, servers[0].file.web.host) == (True, 200_000, "127.0.0.1")


@pytest.mark.parametrize("bare", [BARE_TABLE, BARE_SERVER])
def test_outside_dollars_a_new_live_ledger_must_name_its_pools_and_has_no_tax_flag(tmp_path, bare):
    done = uth("check", written(tmp_path, bare | EUROS))
    assert (done.returncode, "the default seeds are in dollars" in done.stderr) == (1, True)
    load = load_settings if bare is BARE_TABLE else load_server_settings
    ledger = load(written(tmp_path, bare | EUROS | POOLS)).ledger
    assert (ledger.why_not_open(), ledger.tax) == (None, None)
    assert load(written(tmp_path, bare | EUROS | POOLS | {"tax": {"amount": 5}})).ledger.tax.amount == 5


def test_outside_dollars_the_thresholds_go_by_the_least_ante(tmp_path):
    rules = house_rules(tmp_path, limits={"ante_min": 1000, "ante_max": 50_000})
    table = BARE_TABLE | {"table": BARE_TABLE["table"] | {"rules": rules.name}, "currency": {"code": "JPY"}}
    procedures = load_settings(written(tmp_path, table)).procedures
    assert (procedures.verify_awards_from, procedures.second_signature_above) == (200_000, 20_000_000)


def test_the_least_royal_pays_more_than_a_straight_flush(table):
    table.start(1, 2, also=["jackpot"], board="Qs Js 2h 3d Ts", dealer="7c 4d", seats={1: MEGA, 2: STRAIGHT_FLUSH})
    table.go_to("showdown")
    assert [(table.seat(seat).award, table.seat(seat).award_amount) for seat in (1, 2)] == [
        ("minor", 150_030),
        ("straight_flush", 125_500),
    ]


def test_one_supervisor_cannot_lower_a_meter_and_a_signature_lapses_after_a_day(table, ledger):
    def lower(supervisor):
        with ledger.admin(supervisor) as admin:
            return admin.adjust("mega", -4_999_900)

    assert lower(SUPERVISOR) is None
    table.rig.pass_time(timedelta(days=1).total_seconds())
    assert (lower(SECOND_SUPERVISOR), ledger.balance("meter:mega")) == (None, 5_000_000)
    assert lower(SUPERVISOR)
    assert ledger.balance("meter:mega") == 100


def test_a_first_signer_who_has_since_been_disabled_does_not_count(table, ledger):
    hire_demo_staff(roster := Roster.at(table.rig.data))
    for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
        with open_ledger(ledger.database) as opened:
            admin = LedgerAdmin(opened, Signature(by=supervisor, reason="Cut"), roster.may_sign)
            assert admin.adjust("mega", -100) is None
        roster.set_active(SUPERVISOR.id, False)
    roster.database.close()


@pytest.mark.parametrize(
    ("changes", "is_less"),
    [
        ({"trips": {"full_house": 7}}, True),
        ({"blind": {"royal_flush": 400}}, True),
        ({"cap": 100_000}, True),
        ({"trips": {"full_house": 9}}, False),
        ({"limits": {"ante_min": 1000}}, False),
    ],
)
def test_rules_that_pay_less_are_told_from_those_that_do_not(tmp_path, changes, is_less):
    assert pays_less(load_rules("standard"), load_rules(str(house_rules(tmp_path, **changes)))) is is_less


def with_rows(rows):
    rules = load_rules("standard")
    return rules.model_copy(update={"jackpot": rules.jackpot.model_copy(update={"rows": tuple(rows)})})


def test_one_supervisor_cannot_approve_a_smaller_share_of_a_pool(ledger):
    first, *others = standard_rows()
    cut = with_rows([first.model_copy(update={"share": first.share / 100}), *others])
    answers = []
    for supervisor in (SUPERVISOR, SUPERVISOR, SECOND_SUPERVISOR):
        with ledger.admin(supervisor) as admin:
            answers.append(bool(admin.approve_rules(cut, load_rules("standard"))))
    assert answers == [False, False, True]


def test_the_dealer_is_told_of_reordered_rows():
    first, second, *others = standard_rows()
    changes = changes_between(load_rules("standard"), with_rows([second, first, *others]), str)
    assert [change.what for change in changes] == ["Order of the jackpot's rows"]


@pytest.mark.slow
def test_rules_that_give_the_player_the_main_game_are_not_approved(serve, tmp_path):
    server = serve()
    hire_demo_staff(roster := Roster(server.settings.site.database(STAFF)))
    roster.database.close()
    signature = ("--config", server.config, "--by", SUPERVISOR.id, "--reason", "New felt")
    done = uth(
        "rules", "approve", house_rules(tmp_path, blind={"flush": "3:1"}), *signature, stdin=demo_pin(SUPERVISOR)
    )
    assert ("1.6" in done.stdout, "Nothing was approved" in done.stderr) == (True, True)


def test_a_large_blind_waits_for_its_amount_and_then_for_a_supervisor(table):
    table.start(1, seats={1: MEGA}, **BOARD)
    table.go_to("showdown", keying=False)
    assert table.hold == Hold.AMOUNTS
    table.key_amounts(1, {"ante": 10_000, "play": 40_000})
    assert (table.hold, table.seat(1).large_wins) == (Hold.AWARD, {"blind": 5_000_000})
    with refused("on hold"):
        table.next()
    table.verify()
    table.finish()
    assert [(win.gains, win.signers) for win in table.history[0].large_wins] == [({"blind": 5_000_000}, (SUPERVISOR,))]


def test_so_does_a_trips_whose_stake_is_not_keyed(table):
    table.start(1, also=["trips"], seats={1: STRAIGHT_FLUSH}, **BOARD)
    table.go_to("showdown", keying=False)
    table.do(events.KeyStakes(seat=1, ante=500, play=2000))
    assert table.hold == Hold.AMOUNTS


@pytest.mark.parametrize("is_signed", [False, True])
@pytest.mark.parametrize("trips", [None, 1900])
def test_a_dealer_alone_cannot_key_a_large_win_away(table, is_signed, trips):
    table.start(1, also=["trips"], seats={1: MEGA}, **BOARD)
    table.go_to("showdown", keying=False)
    table.do(events.KeyStakes(seat=1, ante=100, play=400, trips=2500))
    if is_signed:
        table.verify()
    with refused("supervisor", NeedsApproval):
        table.do(events.KeyStakes(seat=1, ante=100, play=400, trips=trips))
    assert table.seat(1).large_wins == {"trips": 125_000}


def test_an_ordinary_win_needs_neither(table):
    table.start(1, also=["trips"], seats={1: NOTHING}, **BOARD)
    table.go_to("showdown", keying=False)
    assert (table.hold, table.view.prompt.text) == (None, "Pay and take")


def test_keying_a_card_leaves_the_signatures_of_other_seats(table):
    table.start(1, 2, also=["jackpot"], seats={1: MEGA, 2: NOTHING}, **BOARD)
    table.go_to("showdown")
    table.verify()
    table.approve(events.KeyCards(seats={2: "3h 5d"}))
    assert (table.hold, table.seat(1).signatures) == (None, 1)
