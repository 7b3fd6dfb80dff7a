"""Money as people write it, and mistakes as people read them."""

import os

import pytest

from controller.house.currency import Currency
from controller.house.fingerprints import rules_fingerprint
from controller.house.rule_file import HouseMoney, load_rules
from controller.house.written_money import minor_units
from controller.problem import Problem
from controller.table.settings import load_settings
from hil.rigs.rig import merged
from tests.books.test_safe_defaults import BARE_TABLE, EUROS, POOLS, written
from tests.fleet.support import house_rules
from tests.forked import ForkedUth
from tests.pit.support import console_headers
from tests.support import uth


@pytest.mark.parametrize(
    ("code", "text", "amount"),
    [
        *(("USD", text, 125_000) for text in ("1,250.00", "1250.00", "1250.0", "1.250,00", "1 250,00", "125000")),
        ("USD", "-0.30", -30),
        ("CHF", "1'250.50", 125_050),
        *(("JPY", text, 1250) for text in ("1,250", "1.250", "1250", "1,250.00")),
        ("KWD", "1.250", 1250),
        ("KWD", "1,250.5", 1_250_500),
    ],
)
def test_it_is_read_in_the_house_s_currency(code, text, amount):
    assert minor_units(text, Currency(code=code)) == amount


@pytest.mark.parametrize(
    ("code", "text", "why"),
    [
        *(("USD", text, "two ways") for text in ("1,250", "1.250", "1,250,000", "1 250")),
        ("KWD", "1,250", "two ways"),
        *(
            ("USD", text, "not an amount")
            for text in ("$5.00", "5.", "12,34.00", "1.250.00", "", "1e3", "\N{ARABIC-INDIC DIGIT FIVE}")
        ),
        ("USD", 5.0, 'Write it as "5.00"'),
        *(("USD", text, "more decimals") for text in ("5.0001", "50,0000")),
        *(("JPY", text, "more decimals") for text in ("1,250.000", "0.500")),
        ("JPY", "5.50", "more decimals"),
    ],
)
def test_what_could_be_read_two_ways_is_refused(code, text, why):
    with pytest.raises(ValueError, match=why):
        minor_units(text, Currency(code=code))


def test_a_rule_file_keeps_its_fingerprint_either_way_and_a_shipped_one_in_any_currency(tmp_path):
    def fingerprint(cap, least):
        return rules_fingerprint(load_rules(str(house_rules(tmp_path, cap=cap, limits={"ante_min": least}))))

    assert fingerprint("50,000.00", "10.00") == fingerprint(5_000_000, 1000)
    assert load_rules("side-bets", money=HouseMoney(Currency(code="JPY"), is_live=True)) == load_rules("side-bets")


@pytest.mark.parametrize(
    ("changes", "key"), [({"limits": {"ante_min": 5}}, "ante_min"), ({"jackpot": {"stake": 2}}, "stake")]
)
def test_a_live_table_refuses_a_bare_amount_of_a_few_cents(tmp_path, changes, key):
    file = merged(BARE_TABLE, {"table": {"rules": house_rules(tmp_path, **changes).name}, **EUROS, **POOLS})
    with pytest.raises(Problem, match=rf'{key}: \d is in minor units, so it is €0.0\d. Write "\d.00", or "0.0\d" if'):
        load_settings(written(tmp_path, file))
    assert load_settings(written(tmp_path, merged(file, {"table": {"mode": "test"}})))
    house_rules(tmp_path, limits={"ante_min": "0.05"}, jackpot={"stake": "0.02"})
    assert load_settings(written(tmp_path, file)).rules.jackpot.stake == 2


def test_check_prints_every_amount_as_money(tmp_path):
    pools = {"pools": {name: {"seed": "12,500.00", "contribution": "5%"} for name in POOLS["pools"]}}
    own = {"procedures": {"verify_awards_from": "750.00"}, "tax": {"amount": "1,500.00"}}
    said = uth("check", written(tmp_path, BARE_TABLE | EUROS | pools | own)).stdout
    amounts = ("from €5.00 to €100.00", "a stake of €5.00", "seed €12,500.00", "a win of €750.00", "from €1,500.00")
    assert [amount for amount in amounts if amount not in said] == []


@pytest.mark.parametrize(("cap", "is_doubted"), [(50000, True), ("50,000.00", False)])
def test_a_cap_that_would_cut_common_wins_is_warned_of(tmp_path, cap, is_doubted):
    assert ("Warning: cap:" in uth("check", house_rules(tmp_path, cap=cap)).stdout) is is_doubted


def test_a_flag_takes_it_too():
    hand = ("settle", "--board", "Qd 8d 3d 5s Jc", "--dealer", "Js 9c", "--cards", "Ad 2d", "--json")
    assert (
        uth(*hand, "--ante", "5.00", "--play", "20.00").stdout == uth(*hand, "--ante", 500, "--play", 2000).stdout != ""
    )
    assert "two ways" in uth(*hand, "--ante", "1,000", "--play", "4x").stderr


def test_a_mistake_is_named_by_the_keys_that_were_written(tmp_path):
    side = {"six": {"name": "Six", "cards": "eleven", "min": 100, "max": 200, "pays": {"flush": 3}}}
    (line,) = uth("check", house_rules(tmp_path, based_on="Standard", side=side)).stderr.splitlines()
    assert "toml: side.six.cards: 'eleven'" in line
    said = [
        uth("check", written(tmp_path, merged(BARE_TABLE, {"reader": {"driver": "codes", **codes}}))).stderr
        for codes in ({}, {"codes": "ours.toml"})
    ]
    assert ("reader.codes: missing" in said[0], "uth learn" in said[1]) == (True, True)


@pytest.mark.slow
def test_so_is_one_in_a_form(run_table):
    http = run_table().rig.http
    amendment = {"round": 1, "closed_at": "2030-01-01T00:00:00Z", "reason": "Video"}
    amendment["corrections"] = [{"type": "key_cards", "seats": {"3": "Zz 4h"}}]
    answer = http.post("/pit/api/preview", json={"id": 1, "amendment": amendment}, headers=console_headers(http))
    assert answer.json()["error"].startswith("seat 3: ")


def test_a_person_who_adjusts_a_meter_by_bare_digits_is_asked_what_is_meant(table, tmp_path):
    order = ["jackpot", "adjust", "minor", "--amount", "500", "--by", "21", "--reason", "Promotion"]
    near, far = os.openpty()
    with os.fdopen(near, "wb", 0) as keyboard, os.fdopen(far) as terminal, (tmp_path / "shown").open("w") as screen:
        keyboard.write(b"no\n")
        status = ForkedUth([*order, "--data", str(table.rig.data)], os.environ, [terminal, screen, screen]).wait(60)
    shown = (tmp_path / "shown").read_text()
    assert (status, "so it is $5.00" in shown, "Nothing was changed" in shown) == (1, True, True)
