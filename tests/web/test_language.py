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
from controller.pit import payouts
from hil.staff import SECOND_SUPERVISOR, SUPERVISOR
from tests.books.support import MEGA, show
from tests.pit.support import Console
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
            display.answer(keys) if table.hold else display.keys(keys)
            expect(page.locator("#sheet")).to_be_visible()
            is_all_french_and_whole(page)
            display.keys("*")

    look("0", "04", "9", "1", "15", "18")
    table.deal("Ad")
    table.rig.wait(lambda view: view.prompt.hold)
    look()
    table.do(events.DropCards())
    busiest_showdown(table)
    for seat in range(1, 8):
        table.approve(events.KeyStakes(seat=seat, ante=125_050, play=500_200, trips=10_000))
    look("9", "98", "96")
    table.verify()
    look("14", "16")
    table.finish()
    look("8", "99")
    table.approve(events.Amend(round=1, reason="Misread card"), SECOND_SUPERVISOR)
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
@pytest.mark.parametrize("rules", ["standard", "one-meter", "side-bets", "six-card", "multi-box"])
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


OVERLAPS = """() => {
    const boxes = [...document.querySelectorAll("h1, h2, p, li, td, th")].filter((each) => each.innerText.trim())
        .map((each) => {
            const range = new Range();
            range.selectNodeContents(each);
            return [each, range.getBoundingClientRect()];
        });
    const meet = (one, other) => Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1
        && Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 4;
    return boxes.flatMap(([first, one], at) => boxes.slice(at + 1)
        .filter(([second, other]) => !first.contains(second) && meet(one, other))
        .map(([second]) => [first.innerText, second.innerText]));
}"""


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["standard", "side-bets"])
def test_no_two_texts_of_the_placard_overlap(run_table, page, rules):
    page.goto(f"{run_table(table={'rules': rules}, **FRENCH).rig.address}/placard")
    for media in ("screen", "print"):
        page.emulate_media(media=media)
        assert page.evaluate(OVERLAPS) == []


@pytest.mark.slow
def test_an_open_meter_page_takes_a_new_language_and_the_house_s_name_for_a_pool(run_table, page):
    table = run_table(table={"rules": "one-meter"})
    page.goto(f"{table.rig.address}/meter")
    expect(page.locator("body")).to_contain_text("Royal flush")
    table.rig.kill()
    with table.rig.config.open("a") as file:
        file.write('\n[display]\nlanguage = "fr"\nnames.main = "Cagnotte"\n')
    table.rig.start()
    expect(page.locator("body")).to_contain_text("Cagnotte")
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    is_all_french_and_whole(page, {"cagnotte", "simulated"})


@pytest.mark.slow
def test_the_meter_page_posts_what_the_display_handed_over(run_table, page):
    (table := run_table(table={"rules": "one-meter"}, procedures={"verify_awards_from": 1})).open()
    table.start(1, also=["jackpot"], board="Qs Js 7s 2h 3d", dealer="9c 9d", seats={1: "As 4s"})
    table.go_to("showdown")
    table.verify()
    assert table.seat(1).award_amount == 4000
    table.finish()
    page.goto(f"{table.rig.address}/meter")
    expect(page.locator("#winners")).to_contain_text("$40")


@pytest.mark.slow
def test_a_fault_s_notice_and_the_player_s_slip_are_in_french(dealing, page, open_table):
    table, _ = dealing(**FRENCH)
    table.rig.set_working("lamps", False)
    expect(page.locator(".notices")).to_contain_text("Débranché")
    is_all_french_and_whole(page, {"lamps"})
    show(table := open_table(**FRENCH), MEGA)
    table.verify()
    slip = payouts.print_slip((console := Console(table)).pit, console.items("hit")[0].hit.id, SUPERVISOR)
    french = words_of(" ".join(text for message in catalogue("fr") for text in texts(message.string)))
    assert words_of(re.sub("[0-9a-f]{16}", "", slip)) - french - NAMES == set()
