"""From the floor to the bench: a closed round as a scenario.

Where it can, the scenario repeats the journal event for event, holds and corrections included. That needs a round
that depends on nothing before it, so the events are first tried on an empty table. Any other is dealt as it now stands,
and so is one from a server, which has no events.
"""

import json
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from controller.game import events
from controller.game.cards import write_cards
from controller.game.events import Entry
from controller.game.play.holds import hold_on
from controller.game.refusal import Refused
from controller.game.results.outcome import dealt_round
from controller.game.results.record import Record
from controller.game.round import Round
from controller.game.round.phases import Phase
from controller.game.rules.progressive import ENVY
from controller.game.state import State
from controller.game.step import step
from controller.game.terms import Choice, Spot, Street, Wager
from controller.house.rule_file import as_written
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.ops.closed_rounds import ClosedRounds, journal_at
from controller.pit.filed_rounds import as_played, numbered
from controller.pit.schema import ARCHIVE
from controller.storage.site import Site
from controller.table.wiring import READER
from controller.validation import Model
from hil.scenario.expectations import calls_of

# They follow from the rest, or depend on who and when.
_LEFT_OUT = ("chip_moved", "deck_suspect", "clear_alerts", "answer_alert", "take_table", "open_table")
_NOT_REPEATED = ("recall", "close_table", "leave_table", "enter_service", "reconcile", "set_limits")


def scenario_of(site: Site, table: str | None, number: int) -> Iterator[str]:
    record = ClosedRounds(site, table).versions_of(number)[-1]
    exact = None
    if data := journal_at(site):
        with JOURNAL.reading(data) as db:
            journal = JournalReader(db)
            round_ = journal.versions(number)[-1].round
            since = journal.first_close(number - 1)
            earlier = journal.last_event(before=since)
            entries = journal.events_between(since, journal.first_close(number))
        exact = _event_for_event(
            round_, earlier, [each for own, each in entries if own == number or not _is_keyed(each)]
        )
    else:
        with site.reading(ARCHIVE) as sql:
            round_ = as_played(numbered(sql, table, number).versions[-1])
    how = "event for event" if exact else "as it now stands, without the irregularities on its way"
    yield f"# Round {number} of table {record.table}, closed {record.closed_at:%Y-%m-%d %H:%M:%S} UTC, {how}."
    yield from _settings(round_)
    yield ""
    *steps, closing = exact or _as_it_stands(round_, record)
    yield from (*steps, *_expectations(round_, record), closing)
    yield f"expect record {'void' if record.status == 'void' else 'closed'}"


def _is_keyed(entry: Entry) -> bool:
    return bool(entry.stamp.by or entry.stamp.approved_by)


def _settings(round_: Round) -> Iterator[str]:
    setup = round_.setup
    yield f"table table.seats = {setup.seats}"
    for name, section in (("deal", setup.deal), ("procedures", setup.procedures)):
        yield from _lines("table", {name: section.model_dump(mode="json", exclude_defaults=True)})
    yield from _lines("rules", as_written(setup.rules))


def _lines(kind: str, content: Mapping[str, Any]) -> Iterator[str]:
    return (f"{kind} {key} = {_toml(value)}" for key, value in content.items() if value != {} or kind == "rules")


def _toml_key(key: str) -> str:
    return key if key.isidentifier() and key.isascii() else _toml(key)


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_toml_key(key)} = {_toml(each)}' for key, each in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)


def _key(command: Model, is_approved: bool) -> str:
    fields = command.model_dump(mode="json")
    kind = fields.pop("type")
    words = [
        f"{name}={shlex.quote(value if isinstance(value, str) else json.dumps(value))}"
        for name, value in fields.items()
        if value not in (None, {}) or name == "chip"
    ]
    return " ".join(["approve" if is_approved else "key", kind, *words])


def _chips(verb: str, spots: list[Spot]) -> Iterator[str]:
    for seat in sorted({spot.seat for spot in spots}):
        yield f"{verb} {seat} {' '.join(sorted(spot.wager for spot in spots if spot.seat == seat))}"


def _event_for_event(round_: Round, earlier: Entry | None, entries: list[Entry]) -> list[str] | None:
    state = State(round_.setup, Round(round_.number, round_.setup, Phase.BETTING), dealer=round_.dealer)
    state.sensors.chips = set(earlier.mark.chips_left) if earlier and earlier.mark else set()
    state.players = list(round_.players)
    lines = [_key(events.TieBoxes(seats=list(tied)), False) for tied in round_.players]
    lines += _chips("place", list(state.sensors.chips))
    for entry in entries:
        if _is_left_out(state, entry.event):
            continue
        try:
            outcome = step(state, entry)
        except Refused:
            return None
        if (said := _in_words(state, entry)) is None:
            return None
        lines += said
        if outcome.closed:
            return lines if dealt_round(outcome.closed) == dealt_round(round_) and round_.version == 1 else None
        was = hold_on(state.round)
        hold = hold_on(outcome.state.round)
        if hold != was and "H11" not in (was, hold):
            lines.append(f"expect hold {hold or 'none'}")
        state = outcome.state
    return None


def _is_left_out(state: State, event: events.Event) -> bool:
    if isinstance(event, events.DeviceBack):
        return event.device not in state.faults
    return event.type in _LEFT_OUT or (state.round.phase is Phase.BETTING and event.type in ("started", "device_lost"))


def _in_words(state: State, entry: Entry) -> list[str] | None:
    """The steps that repeat an entry, or None if it cannot be repeated.

    A card at showdown may be of the next deal, so it is never written.
    """
    event = entry.event
    chips = state.sensors.chips
    is_showdown = state.round.phase is Phase.SHOWDOWN
    match event:
        case events.Sensed():
            return [*_chips("lift", list(chips & set(event.empty))), *_chips("place", list(set(event.covered) - chips))]
        case events.CardRead() if not (is_showdown or state.reader_out_of_service):
            return [f"deal {write_cards([event.card])}"]
        case events.Priced():
            return []
        case events.ReaderGarbled():
            return [r'send "\xff\r\n"']
        case events.DeviceLost() | events.DeviceBack() if event.device == READER:
            return ["unplug reader" if isinstance(event, events.DeviceLost) else "replug reader"]
        case events.Next():
            return ["next"]
        case events.VerifyAward():
            return ["verify"]
    is_repeatable = _is_keyed(entry) and event.type not in _NOT_REPEATED
    return [_key(event, bool(entry.stamp.approved_by))] if is_repeatable else None


def _as_it_stands(round_: Round, record: Record) -> Iterator[str]:
    boxes = round_.boxes.values()
    out = round_.deal.cards
    cards = [(place, out[place]) for place in round_.planned if place in out]
    for box in boxes:
        early = {Wager.PLAY} if box.street is Street.BEFORE_DEAL else set()
        yield from _chips(
            "place", [Spot(box.seat, wager) for wager in round_.wagers_of(box.seat) - {Wager.PLAY} | early]
        )
    yield "next"
    for street in (Street.PREFLOP, Street.FLOP, Street.RIVER):
        if due := [card for place, card in cards if round_.setup.deal.due_by(place) is street]:
            yield f"deal {write_cards(due)}"
        if round_.void_reason:
            continue
        yield from (
            f"{'play' if box.choice is Choice.PLAY else 'fold'} {box.seat}" for box in boxes if box.street is street
        )
        yield "next"
    if round_.void_reason:
        yield _key(events.Void(reason=round_.void_reason), True)
        return
    for seat, amounts in round_.stakes.amounts.items():
        if amounts:
            yield _key(events.KeyStakes.model_validate({"seat": seat, **amounts}), False)
    if record.status == "by_eye":
        yield _key(events.SettleByEye(), True)
    if record.awards or record.large_wins:
        yield "verify"
    yield "next"


def _expectations(round_: Round, record: Record) -> Iterator[str]:
    from_pools = [claim.award for claim in round_.awards.claims.values() if claim.part]
    for award in record.awards:
        is_fixed = award.award != ENVY and award.award not in from_pools
        yield f"expect award {award.seat} {award.award}{f' {award.amount}' if is_fixed else ''}"
    if not record.result:
        return
    yield from (f"expect board {write_cards(record.round.board)}", f"expect dealer {write_cards(record.round.dealer)}")
    for seat in record.result.seats:
        yield f"expect seat {seat.seat} {calls_of(seat)}"
        if gains := [f"{wager} {seat.net[wager]}" for wager in seat.wagers if seat.net[wager] is not None]:
            yield f"expect net {seat.seat} {', '.join(gains)}"
