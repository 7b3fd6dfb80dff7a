"""The one next thing to do, in the dealer's words."""

from controller.game import events
from controller.game.moves import MOVES, Who
from controller.game.play import amendments, betting, felt, streets
from controller.game.play.holds import Hold
from controller.game.results.outcome import doubtful_places, seat_results, unconfirmed_places, unread_places
from controller.game.results.signatures import signers_of, unkeyed_large_wins, unverified, unverified_wins
from controller.game.round import Round
from controller.game.round.phases import Phase
from controller.game.rules.progressive import ENVY
from controller.game.state import State
from controller.game.terms import Choice, Spot, Wager, name_seats, spoken
from controller.game.view.shape import Action, Prompt
from controller.game.wording import Moved
from controller.game.wording.phrase import in_the_houses_language
from controller.language import N_, ngettext
from controller.language import gettext as _
from controller.validation import Model


def action(kind: type[Model]) -> Action:
    move = MOVES[kind]
    command = events.Amend if kind is events.Recall else kind
    return Action(
        type=command.__pydantic_fields__["type"].default,
        label=_(move.label),
        menu=move.menu,
        needs_supervisor=move.who is Who.SUPERVISOR,
    )


def prompt(state: State, hold: Hold | None, legal: list[type[Model]]) -> Prompt:
    if hold:
        text, detail = _words_of(state, hold)
        ways = [kind for kind in legal if hold in MOVES[kind].ends and _is_worth_offering(state, kind)]
        if hold in (Hold.MISDEAL, Hold.BAD_DECK):
            ways.reverse()
        return Prompt(text=text, detail=detail, hold=hold, ways_out=tuple(map(action, ways)))
    if state.round.phase is Phase.SERVICE:
        detail = _("The table is out of play. Nothing here is a wager.")
        return Prompt(text=_("SERVICE MODE"), detail=detail, ways_out=(action(events.LeaveService),))
    if state.dealer is None:
        return Prompt(text=_("Sign in to deal"), detail=_("Key your staff id and PIN."))
    match state.round.phase:
        case Phase.CLOSED:
            return Prompt(text=_("The table is closed"), ways_out=(action(events.OpenTable),))
        case Phase.BETTING:
            return _betting(state)
        case Phase.SHOWDOWN:
            return _amendment(state) if state.set_aside else _showdown(state)
        case _:
            return _dealing(state) if state.round.owed else _street(state)


def damage_prompt(damage: str) -> Prompt:
    detail = _("Stop dealing. {cause}").format(cause=in_the_houses_language(damage))
    return Prompt(text=_("The table's records are damaged"), detail=detail, hold=Hold.JOURNAL)


def _is_worth_offering(state: State, kind: type[Model]) -> bool:
    return kind is not events.RetireReader or state.is_down("reader")


def _jackpot_wagers(state: State) -> str:
    count = sum(Wager.JACKPOT in wagers for wagers in felt.bets(state).values())
    return ngettext("{count} jackpot wager", "{count} jackpot wagers", count)


def _collect(state: State) -> str:
    return ngettext("Collect {count} jackpot chip.", "Collect {count} jackpot chips.", len(state.round.jackpot_seats))


def _betting(state: State) -> Prompt:
    bets = felt.bets(state)
    reason = str(betting.why_not_lock(state) or "")
    if state.deck.condemned:
        return Prompt(text=_("Change the deck"), detail=reason, ways_out=(action(events.ChangeDeck),))
    if betting.awaits_reader(state):
        return Prompt(text=_("The card reader is offline"), detail=reason, ways_out=(action(events.RetireReader),))
    if not bets:
        return Prompt(text=_("Place your bets"), detail=_("Each box needs an Ante and an equal Blind."))
    if reason:
        return Prompt(text=_("Check the bets"), detail=reason)
    boxes = ngettext("{count} box", "{count} boxes", len(bets))
    detail = f"{boxes}, {_jackpot_wagers(state)}." if state.round.rules.jackpot.offered else f"{boxes}."
    return Prompt(text=_("Place your bets"), detail=detail, next=_("No more bets"))


def _dealing(state: State) -> Prompt:
    round_ = state.round
    place = round_.owed[0]
    where = {"burn": N_("Burn a card"), "dealer": N_("Deal to yourself"), "board": N_("Deal the board: {place}")}
    detail = ngettext("{count} card to go.", "{count} cards to go.", len(round_.owed))
    if round_.phase is Phase.DEALING and round_.jackpot_seats:
        detail = f"{_collect(state)} {detail}"
    text = where.get(str(place.owner), N_("Deal to {place}"))
    return Prompt(text=_(text).format(place=place), detail=detail)


_STREETS = {
    Phase.PREFLOP: (N_("Pre-flop: play {sizes}, or check"), N_("Flop")),
    Phase.FLOP: (N_("Turn the flop: play 2×, or check"), N_("Turn and river")),
    Phase.RIVER: (N_("Turn and river: play 1×, or fold"), N_("Showdown")),
}


def _street(state: State) -> Prompt:
    round_ = state.round
    if reason := streets.why_not_close(state):
        return Prompt(text=_("Check the chips"), detail=str(reason))
    waiting = streets.still_to_act(state)
    if unseen := [seat for seat in waiting if Spot(seat, Wager.PLAY) in felt.unwatched(state)]:
        detail = _("No sensor at {seats}: key any Play or fold before NEXT.").format(seats=name_seats(unseen))
    elif waiting:
        sentence = _("Still to act: {seats}.") if round_.phase is Phase.RIVER else _("Checking: {seats}.")
        detail = sentence.format(seats=name_seats(waiting))
    else:
        detail = _("Every box has decided.")
    if round_.deal.by_eye and round_.phase is Phase.PREFLOP:
        detail = " ".join([_("Deal without the reader."), _collect(state), detail])
    text, then = map(_, _STREETS[round_.phase])
    sizes = _(" or ").join(f"{size}×" for size in round_.rules.preflop)
    return Prompt(text=text.format(sizes=sizes), detail=detail, next=then)


def _amendment(state: State) -> Prompt:
    text = _("Amending round {round}").format(round=state.round.number)
    if amendments.changes_nothing(state):
        detail = _("It was settled once already. Correct a card, a wager or a decision.")
        return Prompt(text=text, detail=detail, next=_("Leave it as it was"))
    if reason := amendments.why_not_close(state.round):
        return Prompt(text=text, detail=str(reason))
    return Prompt(text=text, detail=str(Moved.BY_THE_PIT()), next=_("Close amendment"))


def _showdown(state: State) -> Prompt:
    round_ = state.round
    if doubtful_places(round_):
        detail = _("Key the cards only for a jackpot claim or a doubt.")
        return Prompt(text=_("Settle by eye"), detail=detail, next=_("Close the round"))
    played = [seat for seat, box in round_.boxes.items() if box.choice is Choice.PLAY]
    detail = _("Start at your right, with seat {seat}.") if played else _("Every box folded.")
    return Prompt(text=_("Pay and take"), detail=detail.format(seat=max(round_.boxes)), next=_("Close the round"))


# fmt: off
_HOLDS = {
    Hold.EARLY_CARD: (N_("A card came during betting"),
                      N_("Did the deal begin? Bets lock as they stood then{subject}.")),
    Hold.COUNT: (N_("Cards may have passed unseen"), N_("Count the cards out, burns too. The reader saw {subject}.")),
    Hold.DUPLICATE: (N_("The same card came twice"),
                     N_("Stop dealing. A supervisor decides; a void takes the deck out.")),
    Hold.EXTRA_CARD: (N_("A card came when none was owed"),
                      N_("Did a hand go to an empty seat? A supervisor decides.")),
    Hold.EXPOSED: (N_("A card was exposed"), N_("Leave the cards as they lie. A supervisor decides.")),
    Hold.MISDEAL: ("{subject}", N_("A supervisor voids the round. Go on only if the report is wrong.")),
    Hold.BAD_DECK: ("{subject}", N_("A supervisor voids the round. Go on only if a recount finds all 52.")),
    Hold.UNDECIDED: (N_("No decision at {subject}"), N_("With no Play wager, a box folds.")),
    Hold.UNREAD: (N_("{subject} to key in"), N_("Turn the cards over. A supervisor approves.")),
    Hold.AMOUNTS: (N_("Key the amounts at {subject}"), N_("The win might reach the house's cap.")),
    Hold.AWARD: (N_("Jackpot! Do not clear the cards"), "{subject}"),
    Hold.JOURNAL: (N_("The table cannot store anything"),
                   N_("Stop dealing and call a technician. It resumes by itself.")),
    Hold.UNCLEAR_CHIPS: (N_("Play or fold at {subject}?"),
                         N_("There is a Play chip, but no Ante or Blind. Put the chips right, or key it.")),
}
# fmt: on


def _words_of(state: State, hold: Hold) -> tuple[str, str]:
    text, detail = _HOLDS[hold]
    if hold is Hold.UNREAD and unconfirmed_places(state.round):
        text = text if unread_places(state.round) else N_("Check every card")
        detail = N_("The reader had a fault. A supervisor checks every card against the felt.")
    if hold is Hold.AMOUNTS and unkeyed_large_wins(state.round):
        detail = N_("Do not clear the cards. The win might be large enough to need a supervisor.")
    if hold is Hold.AWARD and not unverified(state.round):
        text = N_("Large win! Do not clear the cards")
    if hold is Hold.AWARD and state.set_aside:
        text = N_("Amendment: move no money")
    subject = _subject(state, hold)
    return _(text).format(subject=subject), _(detail).format(subject=subject)


def _subject(state: State, hold: Hold) -> str:
    round_ = state.round
    match hold:
        case Hold.EARLY_CARD if round_.rules.jackpot.offered:
            return _(", with {wagers}").format(wagers=_jackpot_wagers(state))
        case Hold.COUNT:
            return str(round_.deal.cards_seen)
        case Hold.MISDEAL | Hold.BAD_DECK:
            return str(round_.incidents[0].detail)
        case Hold.UNDECIDED:
            return name_seats(streets.still_to_act(state))
        case Hold.UNCLEAR_CHIPS:
            return name_seats(round_.decisions.unclear_at_a_draw)
        case Hold.UNREAD:
            return ngettext("{count} card", "{count} cards", len(unread_places(round_)))
        case Hold.AMOUNTS:
            return name_seats(
                unkeyed_large_wins(round_) or [each.seat for each in seat_results(round_) if each.needs_amounts]
            )
        case Hold.AWARD:
            return _wins_to_check(round_)
        case _:
            return ""


def _wins_to_check(round_: Round) -> str:
    awards = unverified(round_)
    wins = unverified_wins(round_)
    hands = {seat: [claim.award] for seat, claim in awards.items() if claim.award != ENVY}
    hands = {seat: [*hands.get(seat, ()), *wins.get(seat, ())] for seat in hands | wins}
    hands = hands or {seat: [ENVY] for seat in awards}
    names = ", ".join(dict.fromkeys(spoken(name) for own in hands.values() for name in own))
    is_second = awards.keys() <= round_.awards.signers.keys() and all(signers_of(round_, seat) for seat in wins)
    who = _("A second supervisor checks the cards.") if is_second else _("A supervisor checks the cards.")
    return _("{wins} at {seats}. {who}").format(wins=names, seats=name_seats(hands), who=who)
