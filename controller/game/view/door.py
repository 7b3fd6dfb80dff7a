"""Turns the cards face down, then builds the view from what is left."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from controller.game.cards import UNREAD
from controller.game.events import ConfirmFelt, Entry
from controller.game.moves import MOVES
from controller.game.play.holds import Hold, hold_on
from controller.game.play.streets import closed_streets
from controller.game.refusal import Refused
from controller.game.results.correction import as_first_called, as_settled, correction_of, without_mucked_hands
from controller.game.results.outcome import board_showing, seat_results, turned_at_showdown, unconfirmed_places
from controller.game.round import Round
from controller.game.round.deal import GAP, Place
from controller.game.round.phases import Phase
from controller.game.rules.printed import changes_between
from controller.game.state import State
from controller.game.step import step
from controller.game.terms import ANY_SUPERVISOR
from controller.game.view.corrections import draw_correction
from controller.game.view.layout import draw_felt
from controller.game.view.notices import notices
from controller.game.view.prompts import action, damage_prompt, prompt
from controller.game.view.shape import CorrectionView, Felt, Lamps, NewRules, View
from controller.game.wording.phrase import money_in_words


@dataclass(frozen=True)
class Outside:
    """What the view needs from beyond the game."""

    tick: float = 0
    meters: Mapping[str, int] = field(default_factory=dict)
    journal_failed: bool = False
    journal_damage: str | None = None


def public_view(secret: State, outside: Outside) -> View:
    # The hold is the only thing read from the cards: it tells the bare fact of a duplicate.
    hold = Hold.JOURNAL if outside.journal_failed else hold_on(secret.round)
    round_, showing = _face_down(secret.round)
    state = replace(secret, round=round_)

    legal = [] if hold is Hold.JOURNAL else [kind for kind, move in MOVES.items() if move.is_legal(state, hold)]
    return View(
        table=state.setup.table,
        simulated=state.setup.mode == "test",
        rules=round_.rules.name,
        limits=round_.rules.all_limits,
        has_jackpot=round_.rules.jackpot.offered,
        boxes_per_player=round_.rules.boxes_per_player,
        phase=round_.phase,
        step=state.step,
        last_closed=state.live_round.number - 1,
        dealer=state.dealer,
        felt=draw_felt(state, showing),
        is_by_eye=round_.deal.by_eye,
        has_cards_to_confirm=round_.phase is Phase.SHOWDOWN and bool(unconfirmed_places(round_)),
        cards_out=round_.deal.cards_seen,
        cards_owed=len(round_.owed),
        closed_streets=closed_streets(round_),
        prompt=damage_prompt(outside.journal_damage) if outside.journal_damage else prompt(state, hold, legal),
        notices=notices(state, outside.tick, legal),
        actions=[action(kind) for kind in legal if MOVES[kind].label and MOVES[kind].menu],
        meters=dict(outside.meters) if round_.rules.jackpot.offered else {},
        lamps=_lamps(state, hold),
        service_cards=[card or UNREAD for card in state.service.cards],
        may_fold=round_.rules.may_fold(round_.street),
        fold_streets=tuple(filter(round_.rules.may_fold, closed_streets(round_))),
        new_rules=_new_rules(state) if ConfirmFelt in legal else None,
    )


def _new_rules(state: State) -> NewRules | None:
    if not (approved := state.offered_rules):
        return None
    was = state.setup.rules if approved.rules.ranges == state.setup.rules.ranges else state.setup_in_force.rules
    changes = changes_between(was, approved.rules, partial(money_in_words, currency=state.setup.denomination))
    return NewRules(approved.rules.name, approved.by, approved.at, changes)


def _lamps(state: State, hold: Hold | None) -> Lamps:
    if state.round.phase is Phase.SERVICE:
        return Lamps(state.service.jackpot_lamps, state.service.alert_lamp)
    return Lamps(sorted(state.round.jackpot_seats), bool(hold or state.alerts or state.live_round.deal.waiting))


def recalled_view(closed: Round, prices: Mapping[tuple[int, str], int]) -> Felt:
    """A closed round as a dealer may see it: what was on the display at its showdown."""
    round_, showing = _face_down(closed)
    claims = closed.awards.claims.items()
    priced = {seat: prices[seat, claim.award] for seat, claim in claims if (seat, claim.award) in prices}
    round_.awards = replace(closed.awards, prices=priced)
    return draw_felt(State(closed.setup, round_), showing)


def preview(secret: State, entry: Entry) -> CorrectionView | None:
    """What a move at showdown would change if it were approved. It is tried on face-down cards, so it tells of none."""
    if secret.round.phase is not Phase.SHOWDOWN:
        return None
    round_, _ = _face_down(secret.round)
    approved = entry.model_copy(update={"stamp": entry.stamp.model_copy(update={"approved_by": ANY_SUPERVISOR})})
    try:
        outcome = step(replace(secret, round=round_), approved)
    except Refused:
        return None
    if (after := outcome.closed or outcome.state.round).number != round_.number:
        return None
    # A pool has no price until it is claimed, so the meter at the lock stands in for it.
    after.awards.guaranteed |= after.awards.claims.keys() - after.awards.prices.keys()
    correction = correction_of(round_.amendment.before or as_settled(round_), after)
    is_first_call = not round_.is_amended and hold_on(round_) is Hold.UNREAD
    called = {each.seat for each in seat_results(round_)}
    if is_first_call:
        seats = [each if each.seat in called else as_first_called(each) for each in correction.seats]
        correction = correction.model_copy(update={"seats": [each for each in seats if each.wagers]})
    if not (correction.cards or correction.seats):
        return None
    drawn = draw_correction(correction, round_.setup.denomination, round_.version)
    has_been_called = not is_first_call or any(each.seat in called for each in correction.seats)
    return drawn if has_been_called else replace(drawn, caution="")


def _face_down(round_: Round) -> tuple[Round, set[Place]]:
    """A copy of the round with no card but those that are showing, and the places of those."""
    showing = _showing(round_)
    deal = round_.deal
    masked = replace(
        deal,
        cards={place: card if place in showing else None for place, card in deal.cards.items()},
        waiting=[GAP if read == GAP else None for read in deal.waiting],
        discarded=[None] * len(deal.discarded),
        stub=[None] * len(deal.stub),
        last_count=deal.last_count and deal.last_count.model_copy(update={"waiting": ()}),
    )
    result = round_.result and without_mucked_hands(round_.result, {place.owner for place in showing})
    return replace(round_, deal=masked, result=result), showing


def _showing(round_: Round) -> set[Place]:
    if round_.phase is Phase.SHOWDOWN:
        turned = turned_at_showdown(round_)
        return {place for place in round_.deal.plan if place.owner in turned}
    return {Place("board", position) for position in range(board_showing(round_))}
