"""Why each wager of a settled round was paid as it was, in words for a player. It explains, and decides nothing."""

from controller.game.cards import Card
from controller.game.hands import Category, Hand
from controller.game.rules import Rules
from controller.game.rules.holding import Holding
from controller.game.rules.side_wagers import SideWager
from controller.game.settlement import holding_of, jackpot_row
from controller.game.shapes import DealtRound, DealtSeat, Outcome, SeatResult
from controller.game.terms import Wager, capital, spoken
from controller.language import N_
from controller.language import gettext as _

_JUDGED_ON = {
    "flop": N_("{hand} with the flop"),
    "turn": N_("{hand} with the turn"),
    "seven": "{hand}",
    "board": N_("{hand} on the board"),
    "extra": N_("{hand} with the extra cards"),
    "beaten": N_("{hand} as the beaten hand"),
}
_ORDINALS = (N_("first"), N_("second"), N_("third"), N_("fourth"), N_("fifth"))
_IN_A_SENTENCE = {
    Category.HIGH_CARD: N_("high card"),
    Category.PAIR: N_("a pair"),
    Category.TWO_PAIR: N_("two pair"),
    Category.THREE_OF_A_KIND: N_("three of a kind"),
    Category.STRAIGHT: N_("a straight"),
    Category.FLUSH: N_("a flush"),
    Category.FULL_HOUSE: N_("a full house"),
    Category.FOUR_OF_A_KIND: N_("four of a kind"),
    Category.STRAIGHT_FLUSH: N_("a straight flush"),
    Category.ROYAL_FLUSH: N_("a royal flush"),
}
_COMPLETE_WITH = {"flop": N_("the flop"), "turn": N_("the turn"), "seven": N_("the river")}


def reason(rules: Rules, dealt: DealtRound, seat: DealtSeat, result: SeatResult, wager: str) -> str:
    if seat.folded and not rules.survives_fold(wager):
        return _("The box folded {when}.").format(when=seat.street.spoken) if seat.street else _("The box folded.")
    holding = holding_of(dealt, seat)
    if wager not in (Wager.JACKPOT, *rules.side_names):
        return _of_the_main_game(rules, holding, wager, result.wagers[wager].outcome)
    if wager == Wager.JACKPOT:
        why = _jackpot(rules, seat, holding)
    else:
        why = _side_wager(rules.side_wagers[wager], holding, seat.folded)
    return why + " " + _("It stays live after a fold.") if seat.folded else why


def envy_reason() -> str:
    return _("Another box's hand pays envy to every live jackpot wager.")


def comparison(ours: Hand, theirs: Hand) -> str:
    """Why a box's hand beats the dealer's, loses to it or ties."""
    if ours == theirs:
        return _("The best five cards tie with the dealer's. Suits never count.")
    if ours.category is not theirs.category:
        sentence = (
            _("{hand} beats the dealer's {other}.") if ours > theirs else _("{hand} loses to the dealer's {other}.")
        )
        return capital(sentence.format(hand=_a(ours.category), other=spoken(theirs.category).lower()))
    pairs = zip(_ORDINALS, ours.best_five, theirs.best_five, strict=True)
    nth, own, other = next(each for each in pairs if each[1].rank != each[2].rank)
    if ours > theirs:
        sentence = _("Both have {hand}. On the {nth} card, {own} beats the dealer's {other}.")
    else:
        sentence = _("Both have {hand}. On the {nth} card, {own} loses to the dealer's {other}.")
    return sentence.format(hand=_a(ours.category), nth=_(nth), own=_rank_of(own), other=_rank_of(other))


def _rank_of(card: Card) -> str:
    """A card's rank as its face prints it."""
    return card[0].replace("T", "10")


def _of_the_main_game(rules: Rules, holding: Holding, wager: str, outcome: Outcome) -> str:
    ours = holding.hand
    theirs = holding.dealer or holding.hand
    if wager == Wager.BLIND and outcome is Outcome.WIN:
        return comparison(ours, theirs) + " " + _("The Blind pays for {hand}.").format(hand=_a(ours.category))
    if ours == theirs or outcome is not Outcome.PUSH:
        return comparison(ours, theirs)
    if wager == Wager.BLIND and ours > theirs:
        return _("The box wins, but the Blind pays nothing for {hand}.").format(hand=_a(ours.category))
    if rules.no_pair == "ante_only":
        return _("The dealer has no pair, so only the Ante is in action.")
    return _("The dealer has no pair, so the Ante pushes.")


def _a(category: Category) -> str:
    return _(_IN_A_SENTENCE[category])


def _judged(category: Category, cards: str) -> str:
    return _(_JUDGED_ON[cards]).format(hand=_a(category))


def _side_wager(wager: SideWager, holding: Holding, has_folded: bool) -> str:
    row = wager.winning_row(holding, has_folded)
    name = wager.name
    if wager.only_if_won and not holding.beats_the_dealer:
        return _("{wager} pays only a box that beats the dealer.").format(wager=name)
    if row and not row[1]:
        return _("{wager} pushes on {row}.").format(
            wager=name, row=row[0] if wager.cards == "hole" else _a(Category(row[0]))
        )
    if wager.cards == "hole" and row:
        return _("{wager} pays for the hole cards, as {row}.").format(wager=name, row=row[0])
    if wager.cards == "hole":
        return _("The hole cards are not on the {wager} paytable.").format(wager=name)
    if not (category := holding.category_on(wager.cards)):
        return _("A tie has no beaten hand.")
    hand = _judged(category, wager.cards)
    if not row:
        return _not_on_the_paytable(hand, name)
    if wager.needs_the_showdown:
        return _("{wager} pays for {hand}.").format(wager=name, hand=hand)
    return _("{wager} pays for {hand}, whatever the dealer holds.").format(wager=name, hand=hand)


def _not_on_the_paytable(hand: str, wager: str) -> str:
    return capital(_("{hand} is not on the {wager} paytable.").format(hand=hand, wager=wager))


def _jackpot(rules: Rules, seat: DealtSeat, holding: Holding) -> str:
    if not (row := jackpot_row(rules, seat, holding.board)):
        stages = {row.cards for row in rules.jackpot.rows if not row.pool} or {rules.jackpot.rows[-1].cards}
        cards = "seven" if "seven" in stages else min(stages)
        return _not_on_the_paytable(_judged(holding.category_on(cards) or holding.hand.category, cards), _("Jackpot"))
    if row.cards == "board":
        return _("The board is {hand}, which pays every jackpot wager.").format(hand=_a(row.hand))
    if row.pool:
        sentence = _("{hand} that was complete with {street} wins {pool}.")
        return capital(sentence.format(hand=_a(row.hand), street=_(_COMPLETE_WITH[row.cards]), pool=row.pool_in_words))
    sentence = _("{wager} pays for {hand}, whatever the dealer holds.")
    return sentence.format(wager=_("Jackpot"), hand=_judged(row.hand, row.cards))
