from concurrent.futures import ThreadPoolExecutor

import pytest

from controller.game.terms import Role
from controller.staff.roster import LOCKOUT_SECONDS, BadCredentials, Roster
from controller.staff.schema import STAFF
from controller.storage.sql import SqliteDatabase
from hil.staff import DEALER

PIN = "80417"


@pytest.fixture
def clock():
    return [1_000_000.0]


@pytest.fixture
def roster(tmp_path, clock):
    roster = Roster(SqliteDatabase(STAFF, tmp_path), now=lambda: clock[0])
    roster.add(DEALER, PIN)
    return roster


def answer(roster, pin, staff_id=DEALER.id):
    try:
        return roster.authenticate(staff_id, pin)
    except BadCredentials as error:
        return str(error)


def test_neither_a_pin_nor_a_token_is_stored(roster, tmp_path):
    token = roster.start_session(answer(roster, PIN))
    stored = (tmp_path / "staff.db").read_bytes()
    assert (PIN.encode() in stored, token.encode() in stored, b"$argon2id$" in stored) == (False, False, True)
    assert roster.holder_of(token) == DEALER


def test_an_unknown_id_is_refused_like_a_wrong_pin(roster):
    assert answer(roster, PIN, "99") == answer(roster, "0000") == "Wrong id or PIN."


def test_five_wrong_pins_lock_an_id_for_a_while(roster, clock):
    for _ in range(4):
        answer(roster, "0000")
    assert answer(roster, PIN) == DEALER
    for _ in range(5):
        answer(roster, "0000")
    assert "locked" in answer(roster, PIN)
    clock[0] += LOCKOUT_SECONDS
    assert answer(roster, PIN) == DEALER


def test_guesses_in_parallel_get_five_tries_too(roster):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda guess: answer(roster, f"{guess:04}"), range(12)))
    assert answers.count("Wrong id or PIN.") == 4
    roster.unlock(DEALER.id)
    assert answer(roster, PIN) == DEALER


@pytest.mark.parametrize(
    ("change", "value"),
    [(Roster.set_pin, "Badge0099"), (Roster.set_active, False), (Roster.set_role, Role.TECHNICIAN)],
)
def test_a_change_to_a_person_signs_them_out(roster, change, value):
    token = roster.start_session(DEALER)
    change(roster, DEALER.id, value)
    with pytest.raises(BadCredentials):
        roster.holder_of(token)
