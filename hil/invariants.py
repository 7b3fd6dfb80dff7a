"""What must be true of any table's data, whatever it has been through."""

import sqlite3
from pathlib import Path

from controller.game import events
from controller.game.money import MICRO
from controller.game.round.phases import IN_A_ROUND, Phase
from controller.game.state import State
from controller.game.step import step
from controller.game.terms import Choice, Role, Wager
from controller.game.view import View
from controller.house.fingerprints import software_fingerprint
from controller.jackpot import rebuild
from controller.jackpot.accounts import STAKES
from controller.jackpot.schema import LEDGER
from controller.journal.chain import check_chain, rows
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.storage.sql import Database, SqliteDatabase
from hil import judge


class Violation(Exception):
    pass


def _require(truth: object, what: str) -> None:
    if not truth:
        raise Violation(what)


def progress_of(view: View) -> tuple[int, int, int]:
    """The round, the step and the cards out. No crash may set it back."""
    return view.felt.number, view.step, view.cards_out


def check_table(data: Path, is_lone: bool = True) -> State | None:
    """Replays the journal, checking every step, and returns the state that it ends in."""
    with JOURNAL.reading(data) as db:
        journal = JournalReader(db)
        check_chain(db)
        state = _replay_checking_each_step(db)
        closed = [journal.versions(number)[-1] for number in journal.closed_numbers()]
        all_sent = not journal.count_unsent()
    for each in closed:
        record = each.record.model_dump(mode="json")
        wrong = record["result"] and judge.miscall(judge.described(each.round.rules), record["round"], record["result"])
        _require(not wrong, f"round {record['number']}: {wrong}")
    if state and all_sent and is_lone:
        check_ledger(SqliteDatabase(LEDGER, data), stakes_taken(data, state))
    return state


def _replay_checking_each_step(db: sqlite3.Connection) -> State | None:
    """Plays the events that this software stored. Another release's are passed over, up to the snapshot after them."""
    state = None
    is_ours = False
    for row in rows(db, "WHERE kind IN ('event', 'state') ORDER BY seq"):
        if row.kind == "state":
            state = state if is_ours else row.read_state()
            continue
        entry = row.read(events.Entry)
        if isinstance(start := entry.event, events.Started):
            state = state or State.new(start.setup)
            is_ours = start.software_fingerprint == software_fingerprint()
        if state and is_ours:
            before = state
            state = step(state, entry).state
            check_step(before, entry, state)
    return state


def stakes_taken(data: Path, state: State) -> int:
    with JOURNAL.reading(data) as db:
        journal = JournalReader(db)
        rounds = {number: journal.versions(number)[-1].round for number in journal.closed_numbers()}
    rounds |= {each.number: each for each in (state.set_aside, state.round) if each}
    return sum(len(each.posted.wagers) * each.rules.jackpot.stake for each in rounds.values())


def check_step(before: State, entry: events.Entry, after: State) -> None:
    """Checks one step of a round.

    No wager changes after its lock without a named supervisor, save by a reopening, which is on the record.
    """
    was = before.round
    now = after.round
    approver = entry.stamp.approved_by
    if approver:
        _require(
            approver.role is Role.SUPERVISOR and approver != entry.stamp.by,
            "an approval is not a supervisor's",
        )
    if approver or was.number != now.number:
        return
    _require(was.jackpot_seats <= now.jackpot_seats, "a latched jackpot wager vanished")
    if isinstance(entry.event, events.Reopen):
        _require(len(now.notes) > len(was.notes), "a reopening is not on the record")
        _require(now.phase is not Phase.BETTING or not was.deal.cards, "betting reopened with a card out")
    elif was.phase in IN_A_ROUND:
        _require(was.boxes.keys() == now.boxes.keys(), "a box came or went after the lock")
        for seat, box in was.boxes.items():
            _require(
                was.wagers_of(seat) - {Wager.PLAY} == now.wagers_of(seat) - {Wager.PLAY},
                "a locked wager changed",
            )
            _require(box.choice is Choice.CHECK or box == now.boxes[seat], "a decision changed after its street")


def check_ledger(database: Database, staked: int) -> None:
    with database.reading() as sql:
        ledger = rebuild.check_ledger(sql)
        _require(-ledger.balance(STAKES) == staked * MICRO, "the ledger's stakes differ from the tables'")
