"""Throws anything at a table, in any phase."""

import pickle
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from controller.game import events as e
from controller.game.cards import DECK
from controller.game.moves import MOVES
from controller.game.refusal import Refused
from controller.game.round.phases import IN_A_ROUND
from controller.game.rules import Limits
from controller.game.terms import Choice, Spot, Street
from controller.table.wiring import READER
from drivers.reports import Packet
from hil.invariants import check_table
from hil.staff import DEALER, DEMO_STAFF, SECOND_SUPERVISOR, SUPERVISOR
from tests.support import rule_file, slow, virtual_table

seats = st.integers(1, 4)  # The table has three.
wagers = st.sampled_from(["ante", "blind", "play", "trips", "jackpot"])
amounts = st.sampled_from([None, 500, 1000, 2000, 50_000])
cards = st.sampled_from([*DECK[8:13], *DECK[20:30], None])
hole = st.tuples(cards, cards)
ARGUMENTS = {
    e.SetChoice: {"seat": seats, "choice": st.sampled_from(Choice)},
    e.KeyStakes: {"seat": seats, "ante": amounts, "play": amounts, "trips": amounts},
    e.SetSpot: {"seat": seats, "wager": wagers, "chip": st.sampled_from([True, False, None])},
    e.SetService: {"seat": seats, "wager": st.none() | wagers, "in_service": st.booleans()},
    e.TieBoxes: {"seats": st.lists(seats, min_size=1, max_size=3)},
    e.CorrectChoice: {
        "seat": seats,
        "choice": st.sampled_from(Choice),
        "street": st.sampled_from([None, *Street]),
    },
    e.KeyCards: {
        "board": st.tuples(*[cards] * 5),
        "dealer": hole,
        "seats": st.dictionaries(seats, hole, max_size=2),
    },
    e.ConfirmCount: {"count": st.integers(0, 16)},
    e.ReportMisdeal: {"what": st.sampled_from(["wrong_hand", "wrong_deck", "jam"])},
    e.Void: {"reason": st.just("Misdeal")},
    e.SetLimits: {"limits": st.just(Limits(ante_min=100, ante_max=900, trips_min=100, trips_max=900))},
    e.LightLamps: {"jackpot": st.lists(seats, max_size=2), "alert": st.booleans()},
    e.ConfirmFelt: {"approved_at": st.just(datetime(2030, 1, 1, tzinfo=UTC))},
    e.Reconcile: {"lost_stakes": st.just(0)},
    e.Amend: {"round": st.integers(1, 2), "reason": st.just("Review")},
}
KINDS = [e.Amend if kind is e.Recall else kind for kind, move in MOVES.items() if move.label]
COMMANDS = {kind.model_fields["type"].default: st.builds(kind, **ARGUMENTS.get(kind, {})) for kind in KINDS}
HOUSES = [
    {},
    {"based_on": "multi-box"},
    {"cap": 20_000, "trips_live_after_fold": False, "jackpot": {"live_after_fold": False}},
]
ORDERS = [{}, {"board": "by_street", "burn_before": ["flop", "turn"]}, {"board": "first", "hands": "packets"}]


class AnyTable(RuleBasedStateMachine):
    table = None

    @initialize(
        house=st.sampled_from(HOUSES),
        order=st.sampled_from(ORDERS),
        show_board=st.booleans(),
        moves=st.integers(0, 12),
    )
    def open(self, house, order, show_board, moves):
        self.folder = tempfile.TemporaryDirectory()
        folder = Path(self.folder.name)
        self.table = virtual_table(
            folder / "data",
            table={"seats": 3, "rules": rule_file(folder, **house)},
            deal=order,
            procedures={"show_board": show_board},
        )
        self.rig = self.table.rig
        for _ in range(moves):
            self.play_properly()

    @rule()
    def play_properly(self):
        table = self.table
        with suppress(Refused, TimeoutError):
            if table.view.phase == "betting":
                table.clear()
                table.start(1, 2, also=["trips", "jackpot"], board="Qs Js Ts", seats={1: "As Ks"})
            elif table.view.cards_owed:
                table.deal()
            elif table.hold == "H11":
                table.approve(e.VerifyAward())
            else:
                table.play(1 + (table.view.phase == "river"))
                table.next()

    @rule(data=st.data())
    def do_something_on_the_screen(self, data):
        view = self.table.view
        if offered := view.prompt.ways_out or view.actions:
            self.attempt(
                data.draw(COMMANDS[data.draw(st.sampled_from(offered)).type]),
                view.dealer or DEALER,
                SUPERVISOR,
            )

    @rule(data=st.data(), approved_by=st.sampled_from([None, SUPERVISOR]))
    def do_something_from_a_menu(self, data, approved_by):
        view = self.table.view
        if view.actions:
            self.attempt(
                data.draw(COMMANDS[data.draw(st.sampled_from(view.actions)).type]),
                view.dealer or DEALER,
                approved_by,
            )

    @rule(
        command=st.one_of(*COMMANDS.values()),
        by=st.sampled_from(DEMO_STAFF),
        approved_by=st.sampled_from([None, *DEMO_STAFF]),
    )
    def attempt(self, command, by, approved_by):
        self.rig.pass_time(3)
        before = self.rig.table.state
        snapshot, stored = pickle.dumps(before), self.stored()
        try:
            self.rig.command(command, by, approved_by)
        except Refused:
            assert (self.rig.table.state, self.stored()) == (pickle.loads(snapshot), stored)
        assert before == pickle.loads(snapshot)

    @rule(
        toggled=st.sets(st.builds(Spot, st.integers(1, 3), wagers) | st.just("NEXT"), max_size=4),
        seconds=st.sampled_from([0.1, 1, 5]),
    )
    def move_chips(self, toggled, seconds):
        self.rig.cover(self.rig.covered ^ toggled)
        self.rig.pass_time(seconds)

    @rule(drawn=st.lists(cards, min_size=1, max_size=5))
    def draw(self, drawn):
        self.rig.draw(drawn)

    @rule(part=st.sampled_from(["reader", "sensors"] * 4 + ["jackpot", "journal"]))
    def fail_or_mend(self, part):
        if part in ("reader", "sensors"):
            self.rig.set_working(part, part in self.rig.broken)
        else:
            self.rig.set_working(part, False)
            self.rig.draw([None])
            self.rig.set_working(part, True)
            self.rig.pass_time(2)

    @rule(
        number=st.integers(1, 3),
        drawn=st.tuples(cards),
        count=st.sampled_from([None, 51, 52]),
        mishap=st.sampled_from([None, "jam", "door"]),
    )
    def hear_a_shuffler(self, number, drawn, count, mishap):
        self.rig.report(READER, Packet("A", number, drawn, count, mishap))

    @rule()
    def restart(self):
        self.rig.pass_time(3)
        before = self.rig.table.state
        assert self.rig.journal.read.recover() == before
        self.rig.restart()
        after = self.rig.table.state.round
        assert (after.phase, after.boxes, after.deal.cards) == (
            before.round.phase,
            before.round.boxes,
            before.round.deal.cards,
        )

    @invariant()
    def a_hold_has_a_way_out(self):
        assert not self.table or self.table.hold is None or self.table.ways_out

    def stored(self):
        return self.rig.journal.read.db.execute("SELECT max(seq) FROM entries").fetchone()

    def teardown(self):
        if self.table:
            try:
                self.get_back_to_betting()
                assert check_table(self.rig.data) == self.rig.table.state
            finally:
                self.rig.close()
                self.folder.cleanup()

    def get_back_to_betting(self):
        """And then deal a clean round, to show that it is a table that works."""
        table = self.table
        for part in list(self.rig.broken):
            self.rig.set_working(part, True)
        self.rig.cover([])
        self.rig.pass_time(3)
        if table.view.phase == "service":
            table.do(e.LeaveService())
        table.open()
        if table.view.phase in IN_A_ROUND:
            self.approved(e.Void(reason="Ruling"))
        table.open()
        for command in (e.DropCards(), e.ChangeDeck(), e.RestoreReader()):
            with suppress(Refused):
                table.do(command)
        for seat in (1, 2, 3):
            table.do(e.SetService(seat=seat, in_service=True))
            for wager in self.rig.settings.rules.wagers:
                self.approved(e.SetSpot(seat=seat, wager=wager, chip=seat == 1 and wager in ("ante", "blind")))
        table.next()
        table.deal("Ad Js 2d 9c Qd 8d 3d 5s Jc 7h 6h"[: 3 * len(self.rig.table.state.round.deal.plan)])
        assert table.hold is None

    def approved(self, command):
        state = self.rig.table.state
        free = [each for each in (SUPERVISOR, SECOND_SUPERVISOR) if each not in (state.dealer, state.round.dealer)]
        if not free:
            self.rig.command(e.TakeTable(), DEALER, state.dealer)
        self.table.approve(command, free[0] if free else state.dealer)


@pytest.mark.parametrize("examples", [3, slow(80)])
def test_no_sequence_of_events_crashes_or_traps_a_table(examples):
    run_state_machine_as_test(AnyTable, settings=settings(max_examples=examples, stateful_step_count=40))
