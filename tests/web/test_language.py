"""The display, the placard and the meter page in French."""

import re
import runpy
from functools import cache

import pytest
from babel.messages.pofile import read_po
from playwright.sync_api import expect

from controller.game import events
from controller.house.display import CATALOGUES
from controller.house.rule_file import load_rules
from tests.support import ROOT
from tests.web.support import CLIPPED, busiest_showdown

FRENCH = {"display": {"language": "fr"}, "currency": {"code": "EUR", "locale": "fr_FR"}}
# The game's own names, which French tables keep, and those that the rig and the rule files make up.
NAMES = {"ultimate", "texas", "trips", "mega", "major", "minor", "demo", "dealer", "supervisor", "standard"}


def texts(strings):
    return [strings] if isinstance(strings, str) else list(strings)


@cache
def catalogue(language):
    with (CATALOGUES / f"{language}.po").open("rb") as file:
        return [message for message in read_po(file) if message.id]


def words_of(text):
    return set(re.findall(r"[^\W\d_]{3,}", text.lower()))


def is_all_french_and_whole(page, names=frozenset()):
    french = words_of(" ".join(text for message in catalogue("fr") for text in texts(message.string)))
    shown = page.evaluate("[...document.body.querySelectorAll('*')].flatMap((each) => [...each.childNodes])"
                          ".filter((node) => node.nodeType === 3).map((node) => node.data).join(' ')")  # fmt: skip
    assert words_of(shown) - french - NAMES - names == set()
    assert page.evaluate(CLIPPED) == []


@pytest.mark.slow
@pytest.mark.parametrize("language", [path.stem for path in CATALOGUES.glob("*.po")])
def test_a_catalogue_has_every_string_with_its_own_blanks(language):
    source = runpy.run_path(str(ROOT / "scripts/words"))["template"]()
    assert {message.id for message in catalogue(language)} == {message.id for message in source if message.id}
    for message in catalogue(language):
        blanks = {name.lower() for name in re.findall(r"\{(\w+)", texts(message.id)[-1])}
        assert all(texts(message.string)), message.id
        assert {name.lower() for name in re.findall(r"\{(\w+)", texts(message.string)[-1])} == blanks, message.id


@pytest.mark.slow
def test_each_phase_menu_and_form_is_in_french_and_fits(dealing, page):
    table, display = dealing(table={"seats": 7}, **FRENCH)

    def look(*menus):
        display.says(table.view.prompt.text)
        is_all_french_and_whole(page)
        for keys in menus:
            display.keys(keys)
            expect(page.locator("#sheet")).to_be_visible()
            is_all_french_and_whole(page)
            display.keys("*")

    look("0", "04", "9", "1", "15", "18")
    table.deal("Ad")
    look()
    table.do(events.DropCards())
    busiest_showdown(table)
    for seat in range(1, 8):
        table.do(events.KeyStakes(seat=seat, ante=125_050, play=500_200, trips=10_000))
    look("9", "98", "96")
    table.verify()
    look("14", "16")
    table.finish()
    look("8", "99")
    table.approve(events.Amend(round=1, reason="Misread card"))
    table.approve(events.KeyCards(dealer="Ad Kh"))
    look()
    table.approve(events.Void(reason="Misdeal"))
    table.start(1)
    table.draw(2)
    look()
    table.rig.send_from_reader(b"\xff\r\n")
    table.rig.wait(lambda view: view.prompt.hold)
    look("1")
    table.do(events.ConfirmCount(count=2))
    table.deal()
    for _ in range(3):
        look()
        table.next()
    look()


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["standard", "one-meter", "side-bets", "multi-box"])
def test_so_are_the_placard_and_the_meter_page(run_table, page, rules):
    table = run_table(table={"rules": rules}, **FRENCH)
    side = load_rules(rules).side
    names = words_of(
        " ".join([rules, *table.view.meters, *side, *(row for each in side.values() for row in each.pays)])
    )
    for route in ("placard", "meter"):
        page.goto(f"{table.rig.address}/{route}")
        expect(page.locator("body")).to_contain_text("€")
        is_all_french_and_whole(page, names)
