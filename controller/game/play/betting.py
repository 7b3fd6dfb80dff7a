"""No more bets."""

from controller.game import events
from controller.game.events import Stamp
from controller.game.play import felt
from controller.game.refusal import Refused
from controller.game.round.boxes import Box
from controller.game.round.phases import Phase
from controller.game.state import State
from controller.game.terms import Choice, Street, Wager
from controller.game.wording import Noted, Phrase, Refusal


def awaits_reader(state: State) -> bool:
    return state.is_down("reader") and not state.reader_out_of_service and not state.round.deal.waiting


def why_not_lock(state: State) -> Phrase | None:
    if state.deck.condemned:
        return Refusal.DECK_CONDEMNED()
    if awaits_reader(state):
        return Refusal.NO_READER()
    if faults := felt.betting_faults(state):
        alike = {tuple(seat for seat in faults if faults[seat] == fault): fault for fault in faults.values()}
        return Refusal.BAD_BETS(sentences=[Refusal.BAD_BET(seats=seats, fault=alike[seats]) for seats in alike])
    return None if felt.bets(state) else Refusal.NO_BETS()


def lock(state: State, stamp: Stamp) -> None:
    if reason := why_not_lock(state):
        raise Refused(reason)
    round_ = state.round
    for seat, wagers in felt.bets(state).items():
        box = Box(seat, tuple(name for name in round_.rules.side_names if name in wagers))
        round_.boxes[seat] = box.deciding(Choice.PLAY, Street.BEFORE_DEAL) if Wager.PLAY in wagers else box
        if Wager.JACKPOT in wagers:
            round_.jackpot_seats.add(seat)
    round_.players = [seats for tied in state.players if (seats := tuple(s for s in tied if s in round_.boxes))]
    round_.deal.plan = round_.planned
    if state.run and not round_.locked_at:
        round_.id = f"{state.run}-{round_.number}"
    round_.phase = Phase.DEALING
    round_.dealer = state.dealer
    round_.locked_at = stamp.at
    round_.awards.note_meters(stamp.meters)
    round_.deal.by_eye = state.reader_out_of_service
    round_.chips.known_to_differ = {
        spot for spot in felt.disturbed(state) & felt.offered(state) if spot.wager == Wager.JACKPOT
    }
    round_.chips.at_first_card = state.last_void = state.last_amendment = None


def unlock(state: State) -> Phrase:
    """Reopens betting. The jackpot wagers that have latched stay."""
    round_ = state.round
    deal = state.round.deal
    decisions = state.round.decisions
    round_.phase = Phase.BETTING
    round_.boxes = {}
    deal.plan = []
    deal.cards = {}
    deal.last_count = None
    decisions.keyed = {}
    decisions.other_play_streets = {}
    decisions.stepped_back_from = None
    return Noted.BETTING_REOPENED()


def tie_boxes(state: State, event: events.TieBoxes, _: Stamp) -> None:
    seats = tuple(sorted(set(event.seats)))
    most = state.round.rules.boxes_per_player
    if len(seats) > most:
        raise Refused(Refusal.TOO_MANY_BOXES(most=most))
    if seats[-1] > state.setup.seats:
        raise Refused(Refusal.NO_SUCH_SEAT(seat=seats[-1]))
    others = [tuple(seat for seat in tied if seat not in seats) for tied in state.players]
    state.players = sorted(tied for tied in (*others, seats) if len(tied) > 1)
