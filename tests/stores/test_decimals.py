"""An amount means the same whichever Babel is installed."""

import json
from contextlib import closing

import pytest

from controller.game import events
from controller.house.currency import Currency
from controller.jackpot.ledger_store import writing_ledger
from controller.problem import Problem
from controller.storage.site import Site
from tests.books.support import FULL_HOUSE, QUADS, deal
from tests.support import refused, uth, virtual_table


@pytest.mark.parametrize(
    ("settings", "printed"),
    [
        ({"code": "HUF"}, "HUF1,234.56"),
        ({"code": "HUF", "decimals": 0}, "HUF123,456"),
        ({"code": "IQD"}, "IQD123.456"),
        ({"code": "JPY"}, "¥123,456"),
        ({"code": "EUR", "locale": "de_DE"}, "1.234,56\xa0€"),
        ({"code": "DEM"}, "DEM1,234.56"),
    ],
)
def test_new_data_takes_the_standards_unless_the_file_says(settings, printed):
    assert Currency(**settings).format(123_456) == printed


def test_every_sentence_and_record_has_the_houses(open_table):
    table = open_table(currency={"code": "HUF", "decimals": 0})
    deal(table, FULL_HOUSE)
    table.approve(events.Amend(round=1, reason="Video"))
    table.approve(events.KeyCards(seats={1: QUADS}))
    table.key_what_is_asked()
    table.next()
    assert "HUF23,500" in table.notices
    assert "HUF25,500 handed over" in uth("history", "--data", table.rig.data).stdout
    assert json.loads(uth("history", "--data", table.rig.data, "--json").stdout)["decimals"] == 0


def test_data_keeps_its_decimals(table):
    with refused("with 2 decimals, not 0", Problem):
        table.rig.restart(currency={"decimals": 0})
    table.rig.restart(currency={})


UNSAID = [("HUF", "0 decimals or 2"), ("ALL", "Set currency.decimals = 0")]


@pytest.mark.parametrize(("code", "why"), UNSAID)
def test_a_journal_that_does_not_say_waits_for_the_file_to(tmp_path, code, why):
    with closing((table := virtual_table(tmp_path, currency={"code": code})).rig):
        with writing_ledger(Site(tmp_path)) as ledger:
            ledger.head.currency = Currency(code=code)
        with table.rig.journal.transaction():
            table.rig.journal.change_identity(decimals=None)
        with refused(why, Problem):
            table.rig.restart(currency={"code": code})
        table.rig.restart(currency={"code": code, "decimals": 0})
        assert table.rig.journal.identity.decimals == 0


@pytest.mark.parametrize(("code", "why"), UNSAID)
def test_so_does_a_ledger_and_the_upgrade_stops(serve, code, why):
    (server := serve(currency={"code": code})).kill()
    with writing_ledger(server.settings.site) as ledger:
        ledger.head.currency = Currency(code=code)
    done = uth("prepare-upgrade", "--config", server.config)
    assert (done.returncode, why in done.stderr) == (1, True)
    server.config.write_text(server.config.read_text().replace("[currency]", "[currency]\ndecimals = 0"))
    server.start()
    assert f"{code}5,000,000" in uth("jackpot", "status", "--config", server.config).stdout


def test_a_table_with_other_decimals_is_refused_by_the_link(serve, linked):
    assert "Its currency has 0 decimals, and the ledger's 2" in linked("A", serve(), currency={"decimals": 0}).notices
