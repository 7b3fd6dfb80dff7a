"""Turning the cards over, putting them right, and closing the round."""

from controller.game import events
from controller.game.cards import UNREAD, Card, repeated
from controller.game.events import Stamp
from controller.game.play import awards
from controller.game.play.deck import stub_is_whole
from controller.game.play.holds import Hold, hold_on
from controller.game.play.streets import box_at
from controller.game.refusal import Refused
from controller.game.results.outcome import result_so_far, turned_at_showdown, unconfirmed_places
from controller.game.round import Round
from controller.game.round.deal import Place
from controller.game.round.phases import Phase
from controller.game.state import State
from controller.game.terms import Owner
from controller.game.wording import Alerted, Noted, Phrase, Refusal, Remarked

_ABOUT_PAYING = (Alerted.AWARD_ROSE, Alerted.SIGNED_AWARD_ROSE, Alerted.PAID_BEFORE)


def resettle(state: State) -> None:
    awards.reassess(state)
    state.round.result = result_so_far(state.round)


def key_cards(state: State, event: events.KeyCards, _: Stamp) -> Phrase:
    round_ = state.round
    keyed = _keyed_cards(round_, event)
    cards = dict(round_.deal.cards)
    turned = turned_at_showdown(round_)
    # A hidden card counts as changed whatever it was, so that the answer says nothing about it.
    changed = {place for place, card in keyed.items() if place.owner not in turned or cards[place] != card}
    confirmed = keyed.keys() & unconfirmed_places(round_)
    if not (changed or confirmed):
        raise Refused(Refusal.NO_CARD_CHANGED())
    shown = {place: card for place, card in cards.items() if card and place.owner in turned}
    # The felt outranks the reader: a hidden card that clashes with a keyed one was misread.
    cards |= {place: None for place, card in cards.items() if place.owner not in turned and card in keyed.values()}
    cards |= keyed
    if twice := repeated(cards.values()):
        raise Refused(Refusal.CARD_TWICE(card=twice))
    round_.deal.cards = cards
    round_.deal.keyed |= changed
    round_.deal.confirmed |= keyed.keys() if round_.deal.had_a_fault else set()
    _lapse_signatures(round_, {place.owner for place in changed})
    places = [place for place in keyed if place in changed]
    clauses = [Noted.CARD_CHANGED(place=each.name, was=shown.get(each, UNREAD), card=keyed[each]) for each in places]
    if not clauses:
        return Noted.CARDS_CONFIRMED(count=len(confirmed))
    return Noted.CARDS_KEYED(clauses=clauses)


def _lapse_signatures(round_: Round, owners: set[Owner]) -> None:
    """Drops every signature that was given for any of those owners' cards."""
    won = round_.awards
    for seat in round_.boxes:
        envied = won.claims[seat].envy if seat in won.claims else {}
        if owners & {*round_.hands_judged_with(seat), *envied}:
            won.signers.pop(seat, None)
            won.signed_wins.pop(seat, None)


def _keyed_cards(round_: Round, event: events.KeyCards) -> dict[Place, Card]:
    for seat in event.seats:
        box_at(round_, seat)
    if "extra" in event.hands and len(event.hands["extra"]) != (count := len(round_.deal.places_of("extra"))):
        raise Refused(Refusal.NOT_SO_MANY_EXTRA(count=count))
    return {Place(owner, at): card for owner, hand in event.hands.items() for at, card in enumerate(hand) if card}


def close_round(state: State, _: Stamp) -> None:
    if stub_is_whole(state.round):
        state.round.deal.stub = []
        state.deck.rounds_since_count = 0
    state.round.is_over = True


def void(state: State, event: events.Void, _: Stamp) -> Phrase:
    round_ = state.round
    bad_deck = any(incident.kind == "bad_deck" for incident in round_.incidents)
    if not state.set_aside and (bad_deck or hold_on(round_) is Hold.DUPLICATE):
        state.deck.condemned = True
    round_.void_reason = event.reason
    round_.is_over = True
    if not round_.is_amended:
        state.last_void = _what_goes_back(round_)
    round_.result = None
    round_.awards.claims = {}
    return Noted.VOID(reason=event.reason)


def _what_goes_back(round_: Round) -> Phrase:
    reminder = Remarked.VOID_WITH_JACKPOT if round_.jackpot_seats else Remarked.VOID
    wagers = reminder(round=round_.number, seats=sorted(round_.jackpot_seats))
    won = round_.awards
    signed = sorted({*won.signed_amounts, *won.signed_wins, *won.already_had})
    return Remarked.VOID_AFTER_SIGNING(void=wagers, seats=signed) if signed else wagers


def start_next_round(state: State) -> None:
    state.alerts = [alert for alert in state.alerts if not any(map(alert.text.says, _ABOUT_PAYING))]
    if state.set_aside:
        state.round = state.set_aside
        state.set_aside = None
        return
    closed = state.round
    state.round = Round(state.round.number + 1, state.setup_in_force, Phase.BETTING)
    if closed.deal.stub and not closed.void_reason:
        # Nobody said that these were the stub, so the next deal may have begun with them.
        state.round.deal.waiting = [*closed.deal.stub]
        state.round.chips.at_first_card = closed.chips.at_first_card
    state.sensors.chips -= state.sensors.lost
    state.alerts = [alert for alert in state.alerts if alert.kind != "chip"]
