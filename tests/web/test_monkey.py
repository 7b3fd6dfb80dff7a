"""Types at random across holds, slow saves and reconnections, and checks each command against what was in sight."""

import re
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from controller.game import events
from controller.game.refusal import Refused
from tests.support import ROOT, eventually

KEYS = [*"1234567890", "Enter", "Multiply", "Add", "Subtract", "Divide", "Decimal"]
HABITS = [["Enter"], ["1"], ["2"], [*"11"], [*"22"], [*"1412", "Enter"], [*"2421", "Enter", "Enter"], [*"1511"]]
HABITS += [["Decimal", "Decimal", digit] for digit in "1122"]
GLANCE_MS = 500


def upset(table, random):
    """Something happens on the felt that the typist is not looking at."""
    with suppress(Refused, TimeoutError):
        if table.view.phase in ("closed", "service") or not table.view.dealer:
            table.open()
        elif table.hold or (table.view.phase != "betting" and random.random() < 0.3):
            table.abandon_round("Misdeal")
        elif table.view.cards_owed and random.random() < 0.8:
            table.deal()
        elif table.view.phase == "betting":
            table.bet(1)
            table.bet(2)
            table.rig.draw(["Ad"])
        else:
            table.do(events.ReportExposed())


def type_at_random(table, page, seed, runs):
    random = Random(seed)
    for _ in range(runs):
        page.evaluate(f"window.saveMs = {random.choice([0, 0, 300, 900])}")
        run = random.choice(HABITS) if random.random() < 0.8 else random.choices(KEYS, k=4)
        upset_at = random.randrange(len(run) + 1)
        for position, key in enumerate(run):
            if position == upset_at:
                upset(table, random)
                if random.random() < 0.7:
                    eventually(lambda: page.evaluate("window.holdShown") == table.hold)
            page.keyboard.press(f"Numpad{key}")
            page.clock.run_for(random.choice([30, 250]))
        # More than three seconds of the page's time with no sign of life make it reconnect.
        page.clock.run_for(random.choice([100, 1300, 1300, 1300, 3500]))
        if random.random() < 0.6 and page.locator("#sheet").is_visible():
            page.keyboard.press("NumpadMultiply")
            page.clock.run_for(1300)
        page.locator("#lost").wait_for(state="hidden")
    return page.evaluate("window.noted")


def unoffered(noted):
    keys = []
    for each in noted:
        if "key" in each:
            keys.append(each)
        elif each.get("wasTaken") and (why := _why_unoffered(each, keys)):
            yield each["command"], why


def _why_unoffered(order, keys):
    command, view = order["command"], order["view"]
    prompt, kind = view["prompt"], command["type"]
    ways, menus = ([each["type"] for each in actions] for actions in (prompt["ways_out"], view["actions"]))
    if order["wasLost"]:
        return "the table was out of sight"
    if kind not in [*ways, *menus, "take_table", *["next"] * bool(prompt["next"])]:
        return "it was in no menu"
    if "seat" in command and not re.search(rf"[Ss]eat {command['seat']}\b", order["lastSheet"]):
        return "another seat's sheet was open"
    if prompt["hold"] and kind in ways and kind not in menus:
        digit = str(ways.index(kind) + 1)
        presses = [key for key in keys if (key["key"], key["step"]) == (digit, view["step"]) and key["hold"]]
        if not any(press["holdFor"] >= GLANCE_MS for press in presses):
            return "no key was pressed with the hold in sight"
    return None


@pytest.fixture
def watched_table(dealing, page):
    def open_display():
        page.clock.install()
        page.add_init_script(path=Path(__file__).with_name("onlooker.js"))
        table, _ = dealing()
        return table

    return open_display


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_no_command_comes_that_the_screen_did_not_offer(watched_table, page, seed):
    (table := watched_table()).rig.patience = 2
    # The keys race the felt, so it varies how soon they have reached enough.
    for spell, runs in enumerate([100, *[25] * 12]):
        noted = type_at_random(table, page, seed + 100 * spell, runs)
        assert list(unoffered(noted)) == []
        taken = [each for each in noted if each.get("wasTaken")]
        kinds = {each["command"]["type"] for each in taken}
        if len(kinds) >= 3 and any(each["view"]["prompt"]["hold"] for each in taken):
            return
    pytest.fail(f"The typist reached only {kinds}.")


@pytest.mark.slow
def test_a_keypad_that_never_goes_deaf_is_caught(watched_table, page):
    source = (ROOT / "controller/web/static/keypad.js").read_text()
    planted = source.replace("() => waking !== null", "() => false")
    page.route("**/keypad.js*", lambda route: route.fulfill(body=planted, content_type="text/javascript"))
    table = watched_table()
    # With the page's clock stopped, the key comes at the instant of the hold, however slow the machine is.
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.clock.run_for(1000)
    page.locator("#lost").wait_for(state="hidden")
    table.rig.draw(["Ad"])
    page.locator("#prompt .code", has_text="H1").wait_for()
    for key in ("Decimal", "Decimal", "2"):
        page.keyboard.press(f"Numpad{key}")
    found = eventually(lambda: page.clock.run_for(1) or list(unoffered(page.evaluate("window.noted"))))
    assert [why for _, why in found] == ["no key was pressed with the hold in sight"]
