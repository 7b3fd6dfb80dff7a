"""Why each wager of a settled round was paid as it was, in words for a player. It explains, and decides nothing."""

from controller.game.cards import Card
from controller.game.hands import Hand, evaluate
from controller.game.rules import Rules
from controller.game.shapes import DealerResult, DealtSeat, Outcome, SeatResult
from controller.game.terms import Award, Wager, spoken

_COMPLETE = {Award.MEGA: "the flop", Award.MAJOR: "the turn", Award.MINOR: "the river"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def reason(rules: Rules, seat: DealtSeat, result: SeatResult, dealer: DealerResult, wager: Wager) -> str:
    if seat.folded and not rules.survives_fold(wager):
        return f"The box folded{f' {seat.street.spoken}' if seat.street else ''}."
    if wager in (Wager.TRIPS, Wager.JACKPOT):
        return _side_wager(result, wager) + " It stays live after a fold." * seat.folded
    ours, theirs = _hand(result.best_five or ()), _hand(dealer.best_five)
    outcome = result.wagers[wager].outcome
    if ours == theirs:
        return "The best five cards tie with the dealer's. Suits never count."
    if outcome is not Outcome.PUSH:
        paid_for = f" The Blind pays for {_a(ours.category)}." * (wager is Wager.BLIND and outcome is Outcome.WIN)
        return f"{_comparison(ours, theirs)}{paid_for}"
    if wager is Wager.BLIND and ours > theirs:
        return f"The box wins, but the Blind pays nothing for {_a(ours.category)}."
    if rules.no_pair == "ante_only":
        return "The dealer has no pair, so only the Ante is in action."
    return "The dealer has no pair, so the Ante pushes."


def _hand(five: tuple[Card | None, ...]) -> Hand:
    return evaluate(filter(None, five))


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


def _side_wager(result: SeatResult, wager: Wager) -> str:
    hand = _a(result.hand or "hand")
    if result.wagers[wager].outcome is Outcome.LOSE:
        return f"{hand.capitalize()} is not on the {wager.title()} paytable."
    if wager is Wager.JACKPOT and result.award in _COMPLETE:
        return f"A royal flush that was complete with {_COMPLETE[result.award]} wins the {spoken(result.award)} pool."
    if wager is Wager.JACKPOT and result.award is Award.COMMUNITY_ROYAL:
        return "The board is a royal flush, which pays every jackpot wager."
    return f"{wager.title()} pays for {hand}, whatever the dealer holds."
