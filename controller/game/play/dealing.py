"""Cards from the reader, and every way in which they can fail to match the felt.

A read first joins `Deal.waiting`. It moves on to the felt at once unless something holds it, and then the
reads behind it keep their order until a person has decided.
"""

from collections.abc import Sequence
from dataclasses import replace

from controller.game import events
from controller.game.cards import DECK
from controller.game.events import Stamp
from controller.game.play import betting, felt, streets
from controller.game.play.holds import Hold, blocks_next_read
from controller.game.refusal import Refused
from controller.game.round import Round
from controller.game.round.deal import GAP, Count, Deal, Read
from controller.game.round.phases import FACE_DOWN, Phase
from controller.game.state import State
from controller.game.terms import Choice
from controller.game.wording import Noted, Phrase, Refusal

_MOST_READS = 2 * len(DECK)


def card_read(state: State, event: events.CardRead, _: Stamp) -> None:
    round_ = state.live_round
    if round_.phase is Phase.SERVICE:
        state.service.cards = [*state.service.cards, event.card][-_MOST_READS:]
        return
    if round_.phase is Phase.CLOSED or state.reader_out_of_service:
        return
    if round_.phase in (Phase.BETTING, Phase.SHOWDOWN) and not (round_.deal.waiting or round_.deal.stub):
        round_.chips.at_first_card = felt.chips(replace(state, round=round_))
    if round_.phase is Phase.SHOWDOWN:
        round_.deal.stub = [*round_.deal.stub, event.card][:_MOST_READS]
    else:
        round_.deal.waiting = [*round_.deal.waiting, event.card][:_MOST_READS]


def reader_garbled(state: State, _: events.ReaderGarbled, __: Stamp) -> None:
    note_gap(state.live_round)


def note_gap(round_: Round) -> None:
    """Notes that the reader was not listening, so that cards may have passed unseen."""
    deal = round_.deal
    if (deal.undealt or deal.waiting) and deal.waiting[-1:] != [GAP]:
        deal.waiting.append(GAP)


def _note_a_fault(round_: Round) -> None:
    """Notes a fault in reading. It shows only at showdown, since it may be a misread, which tells of a worn card."""
    round_.deal.had_a_fault |= not round_.setup.reader_resends


def place_waiting_cards(state: State) -> None:
    """Moves reads on to the felt, oldest first, until one is held."""
    round_ = state.round
    deal = state.round.deal
    if deal.by_eye and round_.phase in FACE_DOWN:
        deal.cards |= dict.fromkeys(deal.undealt)
    round_.decisions.unclear_at_a_draw = []
    while deal.waiting and not blocks_next_read(round_):
        if deal.waiting[0] != GAP and not round_.owed:
            _close_by_draw(state)
        elif (read := deal.waiting.pop(0)) != GAP:
            deal.place(read)
            if not read:
                _note_a_fault(round_)
            _open_preflop(round_)
    _open_preflop(round_)
    if not deal.waiting:
        round_.decisions.played_in_a_hold = set()


def _close_by_draw(state: State) -> None:
    """Closes a street because a card was drawn, on the same terms as NEXT."""
    round_ = state.round
    if unclear := felt.unclear_seats(state):
        round_.decisions.unclear_at_a_draw = unclear
        return
    streets.close(state)
    round_.decisions.opened_by_draw.add(round_.phase)
    for seat in round_.decisions.played_in_a_hold:
        if round_.boxes[seat].choice is Choice.PLAY:
            round_.decisions.may_have_played(seat, round_.street)


def _open_preflop(round_: Round) -> None:
    if round_.phase is Phase.DEALING and not round_.owed:
        round_.phase = Phase.PREFLOP


def _new_cards_in(reads: Sequence[Read], deal: Deal) -> int:
    """How many cards those reads add. One that was read twice counts once, or it would hide one that was missed."""
    return reads.count(None) + len(set(reads) - {GAP, None, *deal.taken_from_the_deck})


def lock_at_first_card(state: State, _: events.LockAtFirstCard, stamp: Stamp) -> Phrase:
    if felt.betting_faults(state) and (why := betting.why_not_lock(state)):
        raise Refused(Refusal.BAD_BETS_AT_FIRST_CARD(why=why))
    betting.lock(state, stamp)
    return Noted.LOCKED_AT_FIRST_CARD()


def drop_cards(state: State, _: events.DropCards, __: Stamp) -> Phrase:
    state.round.deal.waiting = []
    state.round.chips.at_first_card = None
    return Noted.CARDS_DROPPED()


def confirm_count(state: State, event: events.ConfirmCount, _: Stamp) -> Phrase:
    """Takes the dealer's count of the cards that are out. Those that the reader missed become unread."""
    deal = state.round.deal
    seen = len(deal.cards) + _new_cards_in(deal.waiting, deal)
    if (missed := event.count - seen) < 0:
        raise Refused(Refusal.COUNT_TOO_LOW(count=seen))
    if event.count > max(seen, len(deal.plan)):
        raise Refused(Refusal.COUNT_TOO_HIGH(count=len(deal.plan)))
    if state.is_down("reader") and event.count < len(deal.plan):
        raise Refused(Refusal.STILL_OFFLINE())

    _note_a_fault(state.round)
    deal.last_count = Count(
        placed=len(deal.cards), waiting=tuple(deal.waiting), phase=state.round.phase, out=event.count
    )
    last_gap = max(position for position, read in enumerate(deal.waiting) if read == GAP)
    between = [read for read in deal.waiting[:last_gap] if read != GAP]
    # With cards read between two gaps, nobody knows on which side of them the missed ones fell.
    unplaced = [None] * (missed + _new_cards_in(between, deal)) if missed else between
    deal.waiting = [*unplaced, *deal.waiting[last_gap + 1 :]]
    return Noted.COUNT_CONFIRMED(count=event.count, missed=missed)


def reader_short(state: State, _: events.ReaderShort, __: Stamp) -> Phrase:
    deal = state.round.deal
    deal.cards = dict.fromkeys([*deal.cards, *state.round.owed])
    deal.last_count = None
    _note_a_fault(state.round)
    return Noted.READER_SHORT()


def rule_double_read(state: State, _: events.RuleDoubleRead, __: Stamp) -> Phrase:
    del state.round.deal.waiting[0]
    _note_a_fault(state.round)
    return Noted.DOUBLE_READ()


def discard_extra(state: State, _: events.DiscardExtra, __: Stamp) -> Phrase:
    round_ = state.round
    while round_.deal.waiting and blocks_next_read(round_) is not Hold.DUPLICATE:
        if (read := round_.deal.waiting.pop(0)) != GAP:
            round_.deal.discarded.append(read)
    _note_a_fault(round_)
    return Noted.EXTRA_DISCARDED()


def settle_by_eye(state: State, _: events.SettleByEye, __: Stamp) -> Phrase:
    state.round.deal.by_eye = True
    return Noted.BY_EYE()


def retire_reader(state: State, _: events.RetireReader, __: Stamp) -> Phrase:
    round_ = state.round
    if round_.deal.waiting and blocks_next_read(round_) is not Hold.COUNT:
        raise Refused(Refusal.CARD_ON_HOLD())
    state.reader_out_of_service = True
    if round_.phase in FACE_DOWN:
        round_.deal.by_eye = True
        round_.deal.waiting = []
    return Noted.READER_RETIRED()


def restore_reader(state: State, _: events.RestoreReader, __: Stamp) -> Phrase:
    state.reader_out_of_service = False
    return Noted.READER_RESTORED()
