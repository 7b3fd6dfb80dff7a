"""Only someone who may deal can deal."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from controller.game import events
from controller.game.terms import Role
from controller.staff.lockouts import KeyedAt
from controller.staff.roster import BadCredentials, Roster
from controller.web.pin_checks import PinChecks
from hil.staff import DEALER, RELIEF, SUPERVISOR, demo_pin
from tests.support import eventually, uth

HOUR = 3600


def press_the_button(table):
    table.hold_button(True)
    table.hold_button(False)


@pytest.mark.slow
@pytest.mark.parametrize("change", [["disable", DEALER.id], ["role", DEALER.id, Role.TECHNICIAN]])
def test_after_a_change_of_staff_the_button_asks_for_a_sign_in_and_the_round_waits_for_a_relief(run_table, change):
    table = run_table()
    table.open()
    table.start(1)
    table.deal()
    assert uth("staff", *change, "--data", table.rig.data).returncode == 0
    press_the_button(table)
    table.rig.wait(lambda view: view.dealer is None)
    assert (table.view.phase, "Sign in" in table.view.prompt.text) == ("preflop", True)
    table.rig.command(events.TakeTable(), RELIEF, SUPERVISOR)
    table.finish()
    (record,) = table.history
    assert (record.status, "may no longer deal" in record.notes[0].text) == ("settled", True)


def test_the_time_limit_waits_for_the_round_to_end(open_table):
    table = open_table(timing={"sign_in_hours": 1, "hold_off_ms": 0})
    table.start(1)
    table.deal()
    table.rig.pass_time(2 * HOUR)
    press_the_button(table)
    assert (table.view.phase, table.view.dealer) == ("flop", DEALER)
    table.finish()
    table.bet(1)
    press_the_button(table)
    assert (table.view.phase, table.view.dealer) == ("betting", None)


def test_a_screen_s_session_has_the_same_limit(run_table):
    table = run_table(timing={"sign_in_hours": 1})
    now = Roster.at(table.rig.data)
    with closing(now.database):
        fresh, old = (
            Roster(now.database, lambda age=age: now.now() - age).start_session(DEALER) for age in (0, 2 * HOUR)
        )
    answers = [table.rig.http.get("/api/session", headers={"Authorization": f"Bearer {each}"}) for each in (fresh, old)]
    assert [answer.status_code for answer in answers] == [200, 401]


def test_an_approval_does_not_wait_behind_sign_ins(tmp_path):
    roster, let_go = Roster.at(tmp_path), threading.Event()
    roster.add(SUPERVISOR, demo_pin(SUPERVISOR))

    class HeldUp:
        def authenticate(self, staff_id, pin, keyed_at):
            if staff_id != SUPERVISOR.id:
                eventually(let_go.is_set)
                return None
            return roster.authenticate(staff_id, pin, keyed_at)

    async def approve_in_a_flood():
        checks = PinChecks(HeldUp(), KeyedAt.MACHINE, KeyedAt.MACHINE)
        flood = [asyncio.create_task(checks.for_a_sign_in("99", "0000")) for _ in range(200)]
        await asyncio.sleep(0)
        approver = await checks.for_an_approval(SUPERVISOR.id, demo_pin(SUPERVISOR))
        waiting = sum(not each.done() for each in flood)
        let_go.set()
        await asyncio.gather(*flood)
        return approver, waiting

    # Playwright may already have a loop running in this thread.
    with closing(roster.database), ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, approve_in_a_flood()).result() == (SUPERVISOR, 200)


def test_a_new_pin_signs_the_dealer_out_for_the_button_too(run_table):
    table = run_table()
    table.open()
    table.start(1)
    table.deal()
    assert uth("staff", "pin", DEALER.id, "--data", table.rig.data, stdin="9753\n9753\n").returncode == 0
    press_the_button(table)
    table.rig.wait(lambda view: view.dealer is None)
    assert table.view.phase == "preflop"


def test_a_dealer_who_is_no_longer_on_the_link_s_list_may_not_deal(tmp_path):
    with (
        closing((roster := Roster.at(tmp_path / "table")).database),
        closing((link := Roster.at(tmp_path / "link")).database),
    ):
        roster.add(DEALER, demo_pin(DEALER))
        roster.start_session(DEALER)
        assert roster.may_deal(DEALER)
        link.add(SUPERVISOR, demo_pin(SUPERVISOR))
        roster.cache(link.for_tables())
        assert not roster.may_deal(DEALER)


def test_wrong_pins_at_the_console_lock_nobody_out_of_a_table_and_do_not_show_who_exists(tmp_path):
    def answers(staff_id):
        for _ in range(6):
            with pytest.raises(BadCredentials) as refusal:
                roster.authenticate(staff_id, "0000", KeyedAt.CONSOLE)
            yield str(refusal.value)

    with closing((roster := Roster.at(tmp_path)).database):
        roster.add(SUPERVISOR, demo_pin(SUPERVISOR))
        said = list(answers(SUPERVISOR.id))
        assert (said, "locked" in said[-1]) == (list(answers("77")), True)
        for place in (KeyedAt.MACHINE, KeyedAt.CONSOLE_SESSION):
            assert roster.authenticate(SUPERVISOR.id, demo_pin(SUPERVISOR), place) == SUPERVISOR
