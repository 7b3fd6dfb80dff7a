"""Why each wager of a settled round was paid as it was, in words for a player. It explains, and decides nothing."""

from controller.game.hands import Hand
from controller.game.rules import Rules
from controller.game.rules.holding import Holding
from controller.game.rules.side_wagers import SideWager
from controller.game.settlement import jackpot_row
from controller.game.shapes import DealtRound, DealtSeat, Outcome, SeatResult
from controller.game.terms import Wager, capital, spoken

_JUDGED_ON = {
    "flop": " with the flop",
    "turn": " with the turn",
    "seven": "",
    "board": " on the board",
    "beaten": " as the beaten hand",
}
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def reason(rules: Rules, dealt: DealtRound, seat: DealtSeat, result: SeatResult, wager: str) -> str:
    if seat.folded and not rules.survives_fold(wager):
        return f"The box folded{f' {seat.street.spoken}' if seat.street else ''}."
    holding = Holding.of(*(list(filter(None, cards)) for cards in (seat.cards, dealt.board, dealt.dealer)))
    if wager == Wager.JACKPOT or wager in rules.side_names:
        why = (
            _jackpot(rules, seat, holding)
            if wager == Wager.JACKPOT
            else _side_wager(rules.side_wagers[wager], holding, seat.folded)
        )
        return why + " It stays live after a fold." * seat.folded
    ours, theirs = holding.hand, holding.dealer or holding.hand
    outcome = result.wagers[wager].outcome
    if ours == theirs:
        return "The best five cards tie with the dealer's. Suits never count."
    if outcome is not Outcome.PUSH:
        paid_for = f" The Blind pays for {_a(ours.category)}." * (wager == Wager.BLIND and outcome is Outcome.WIN)
        return f"{_comparison(ours, theirs)}{paid_for}"
    if wager == Wager.BLIND and ours > theirs:
        return f"The box wins, but the Blind pays nothing for {_a(ours.category)}."
    if rules.no_pair == "ante_only":
        return "The dealer has no pair, so only the Ante is in action."
    return "The dealer has no pair, so the Ante pushes."


def _a(term: str) -> str:
    name = spoken(term).lower()
    return name if name in ("high card", "two pair") or name.endswith("kind") else f"a {name}"


def _comparison(ours: Hand, theirs: Hand) -> str:
    verb = "beats" if ours > theirs else "loses to"
    if ours.category is not theirs.category:
        return f"{_a(ours.category).capitalize()} {verb} the dealer's {spoken(theirs.category).lower()}."
    pairs = zip(_ORDINALS, ours.best_five, theirs.best_five, strict=True)
    nth, own, other = next(each for each in pairs if each[1].rank != each[2].rank)
    return f"Both have {_a(ours.category)}. On the {nth} card, {own} {verb} the dealer's {other}."


def _side_wager(wager: SideWager, holding: Holding, has_folded: bool) -> str:
    row = wager.winning_row(holding, has_folded)
    if wager.only_if_won and not holding.beats_the_dealer:
        return f"{wager.name} pays only a box that beats the dealer."
    if wager.cards == "hole":
        return (
            f"{wager.name} pays for the hole cards, as {row[0]}."
            if row
            else f"The hole cards are not on the {wager.name} paytable."
        )
    if not (category := holding.category_on(wager.cards)):
        return "A tie has no beaten hand."
    hand = f"{_a(category)}{_JUDGED_ON[wager.cards]}"
    if not row:
        return f"{capital(hand)} is not on the {wager.name} paytable."
    return f"{wager.name} pays for {hand}{'' if wager.needs_the_showdown else ', whatever the dealer holds'}."


def _jackpot(rules: Rules, seat: DealtSeat, holding: Holding) -> str:
    if not (row := jackpot_row(rules, seat, holding.board)):
        stages = {row.cards for row in rules.jackpot.rows if not row.pool} or {rules.jackpot.rows[-1].cards}
        cards = "seven" if "seven" in stages else min(stages)
        hand = f"{_a(holding.category_on(cards) or '')}{_JUDGED_ON[cards]}"
        return f"{capital(hand)} is not on the Jackpot paytable."
    if row.cards == "board":
        return f"The board is {_a(row.hand)}, which pays every jackpot wager."
    if row.pool:
        street = "river" if row.cards == "seven" else row.cards
        return f"{_a(row.hand).capitalize()} that was complete with the {street} wins {row.pool_in_words}."
    return f"Jackpot pays for {_a(row.hand)}{_JUDGED_ON[row.cards]}, whatever the dealer holds."
