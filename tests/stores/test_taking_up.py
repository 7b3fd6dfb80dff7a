"""A release starts on the events of another, which may have drawn other conclusions from them."""

import pytest

from controller.game import events
from controller.game.refusal import Refused
from controller.game.wording import Refusal
from controller.journal import reader, replay
from controller.table import recorder
from hil import invariants
from tests.books.support import MEGA, close, show
from tests.jackpot.links import Ledger

TAKEN_UP = "was open when the software changed"


@pytest.fixture
def upgrade(monkeypatch):
    """Restarts a table as another release, whose game refuses those kinds of stored event."""

    def restart(table, refusing=()):
        step = replay.step

        def stricter_step(state, entry):
            if isinstance(entry.event, refusing):
                raise Refused(Refusal.SIGN_IN())
            return step(state, entry)

        for module in (reader, recorder, invariants):
            monkeypatch.setattr(module, "software_fingerprint", lambda: "0123456789abcdef")
        with monkeypatch.context() as patch:
            patch.setattr(replay, "step", stricter_step)
            table.rig.restart()

    return restart


def test_the_same_release_takes_up_its_own_round_without_an_alert(table):
    show(table)
    table.rig.restart()
    assert (table.view.phase, TAKEN_UP in table.notices) == ("showdown", False)


def test_between_rounds_there_is_nothing_to_take_up(upgrade, table):
    show(table)
    close(table)
    table.bet(1)
    upgrade(table)
    assert ("software" in table.notices, TAKEN_UP in table.notices) == (True, False)


def test_a_signature_that_is_now_refused_is_asked_for_again_and_the_hit_is_paid_once(upgrade, table):
    show(table, MEGA)
    table.verify()
    upgrade(table, refusing=events.VerifyAward)
    assert (table.hold, TAKEN_UP in table.notices) == ("H11", True)
    close(table)
    ledger = Ledger(table.rig.jackpot.controller.database)
    assert [(hit.status, hit.paid) for hit in ledger.hits] == [("paid", 5_000_050)]
