"""The game worked out a second time, from its description. It shares no logic with the controller."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import ceil, floor
from typing import Any

from controller.game.round.deal import DealOrder
from controller.game.rules import Rules
from controller.game.terms import Owner

STREETS = ("before_deal", "preflop", "flop", "river")

_NAMES = "high_card pair two_pair three_of_a_kind straight flush full_house four_of_a_kind straight_flush royal_flush"
_BY_COUNTS = {
    (1, 1, 1, 1, 1): "high_card",
    (2, 1, 1, 1): "pair",
    (2, 2, 1): "two_pair",
    (3, 1, 1): "three_of_a_kind",
    (3, 2): "full_house",
    (4, 1): "four_of_a_kind",
}
_RANKS = {letter: rank for rank, letter in enumerate("23456789TJQKA", start=2)}

Score = tuple[int, ...]
Row = dict[str, Any]
Call = tuple[str, Fraction | None]
_PAY = ("win", Fraction(1))
_TAKE = ("lose", None)
_PUSH = ("push", None)


@dataclass
class TrueBox:
    """A box as it really is. It plays or folds on `street`."""

    side: list[str]
    jackpot: bool
    plays: bool
    street: str

    @property
    def extra_wagers(self) -> list[str]:
        """Its side wagers, and its jackpot wager if it has one."""
        return [*self.side, "jackpot"] if self.jackpot else self.side


def described(rules: Rules) -> dict[str, Any]:
    """The rules as a file would say them in full, with every side wager under `side` and the progressive as `rows`."""
    content = rules.model_dump(mode="json")
    content["side"] = {str(name): wager.model_dump(mode="json") for name, wager in rules.side_wagers.items()}
    content["jackpot"]["rows"] = [
        row.model_dump(mode="json", exclude_none=True) | {"name": row.award} for row in rules.jackpot.rows
    ]
    return content


def extra_cards(rules: dict[str, Any], side: Iterable[str]) -> int:
    """How many extra cards are dealt if those side wagers are on the felt."""
    return max([0, *(rules["side"][name].get("extra_cards", 0) for name in side)])


def places(order: DealOrder, seats: list[int], extra: int = 0) -> list[tuple[Owner, int, str]]:
    """Who gets each card, in which position, and by which street it is out."""
    owners: list[Owner] = [*seats, "dealer"]
    hands = [(owner, position, "preflop") for position in (0, 1) for owner in owners]
    if order.hands == "packets":
        hands.sort(key=lambda place: owners.index(place[0]))
    hands = [("burn", -1, "preflop"), *hands] if "hands" in order.burn_before else hands
    board: list[tuple[Owner, int, str]] = []
    for drawn, place in enumerate(order.spread):
        own_street = "flop" if drawn < 3 else "river"
        street = own_street if order.board == "by_street" else "preflop"
        if {0: "flop", 3: "turn"}.get(drawn) in order.burn_before:
            board.append(("burn", drawn, street))
        board.append(("board", place - 1, street))
    board += [("extra", position, board[-1][2]) for position in range(extra)]
    return board + hands if order.board == "first" else hands + board


@cache
def _score_five(ranks: tuple[int, ...], is_flush: bool) -> Score:
    counts, ordered = zip(*sorted(((n, rank) for rank, n in Counter(ranks).items()), reverse=True), strict=True)
    ordered = (5, 4, 3, 2, 1) if ordered == (14, 5, 4, 3, 2) else ordered
    is_straight = len(ordered) == 5 and ordered[0] - ordered[4] == 4
    if is_straight and is_flush:
        name = "royal_flush" if ordered[0] == 14 else "straight_flush"
    elif is_straight:
        name = "straight"
    elif is_flush:
        name = "flush"
    else:
        name = _BY_COUNTS[counts]
    return _NAMES.split().index(name), *ordered


def score(cards: list[str]) -> Score:
    """The score of the best five of those cards."""
    ordered = sorted((_RANKS[card[0]], card[1]) for card in cards)
    fives = (zip(*five, strict=True) for five in combinations(ordered, 5))
    return max(_score_five(ranks, len(set(suits)) == 1) for ranks, suits in fives)


def verdict(
    rules: dict[str, Any],
    box: TrueBox,
    hole: list[str],
    board: list[str],
    dealer_hole: list[str],
    extra: Sequence[str] = (),
) -> tuple[dict[str, Call], Row | None]:
    """Each wager's call, and any row of the progressive. `rules` is as `described`."""
    calls = dict[str, Call](ante=_TAKE, blind=_TAKE) | dict.fromkeys(box.extra_wagers, _TAKE)
    if "??" in hole:  # Only a hand that went to the muck may stay unread.
        return calls, None
    own = score(hole + board)
    dealer = score(dealer_hole + board)
    if box.plays:
        even = _even_money(own, dealer)
        blind = _by_table(rules["blind"], _name(own), _PUSH) if own > dealer else even
        calls |= {"ante": even, "play": even, "blind": blind}
        if dealer[0] == 0 and rules["no_pair"] == "ante_pushes":
            calls["ante"] = _PUSH
        elif dealer[0] == 0:
            calls |= {"play": _PUSH} | ({} if own > dealer else {"blind": _PUSH})
    for name in box.side:
        wager = rules["side"][name]
        if (box.plays and own > dealer) if wager["only_if_won"] else (box.plays or wager["live_after_fold"]):
            calls[name] = _side_call(wager, side_row(wager, hole, board, dealer_hole, extra))
    if row := row_of(rules, hole, board) if is_live(rules, box) else None:
        calls["jackpot"] = ("win", _odds(row["pays"]) if "pays" in row else None)
    return calls, row


def _even_money(own: Score, dealer: Score) -> Call:
    if own == dealer:
        return _PUSH
    return _PAY if own > dealer else _TAKE


def is_live(rules: dict[str, Any], box: TrueBox) -> bool:
    return box.jackpot and (box.plays or rules["jackpot"]["live_after_fold"])


def _side_call(wager: dict[str, Any], row: str | None) -> Call:
    if not row:
        return _TAKE
    return _PUSH if wager["pays"][row] == "push" else ("win", _odds(wager["pays"][row]))


def side_row(
    wager: dict[str, Any], hole: list[str], board: list[str], dealer_hole: list[str], extra: Sequence[str] = ()
) -> str | None:
    """The row that a live side wager is paid by."""
    pays: dict[str, str] = wager["pays"]
    if wager["cards"] == "hole":
        fitting = [row for row in pays if fits(row, hole, dealer_hole)]
        return max(fitting, key=lambda row: 0 if pays[row] == "push" else _odds(pays[row]), default=None)
    if wager["cards"] == "extra":
        return hand if (hand := _name(score([*hole, *extra]))) in pays else None
    if wager["cards"] == "beaten":
        loser, winner = sorted([score(hole + board), score(dealer_hole + board)])
        return _name(loser) if loser != winner and _name(loser) in pays else None
    return hand if (hand := _name(_score_on(wager["cards"], hole, board))) in pays else None


def fits(row: str, hole: list[str], dealer_hole: list[str]) -> bool:
    return all(is_in(words, cards) for words, cards in zip(ranges_of(row), (hole, dealer_hole), strict=False))


@cache
def ranges_of(row: str) -> list[list[str]]:
    """The box's range, and any for the dealer, however a house has typed them."""
    plain = re.sub(r"\s*[-–]\s*", "-", row.upper().replace("10", "T").replace(",", " "))
    return [part.split() for part in re.split(r"\bVS\b\.?", plain)]


def is_in(words: list[str], hole: list[str]) -> bool:
    return any(_is_in_word(word, hole) for word in words)


def _is_in_word(word: str, hole: list[str]) -> bool:
    if word[1] in "SHDC":
        return {word[:2], word[2:]} == {card.upper() for card in hole}
    if word[2:3] == ("O" if hole[0][1] == hole[1][1] else "S"):
        return False
    high, low = sorted((_RANKS[card[0]] for card in hole), reverse=True)
    ranks = [(_RANKS[end[0]], _RANKS[end[1]]) for end in word.split("-")]
    ends = [(max(two), min(two)) for two in ranks]
    if word.endswith("+"):
        ends.append((14, 14) if word[0] == word[1] else (ends[0][0], ends[0][0] - 1))
    (first, second) = min(ends)
    (top, last) = max(ends)
    return second <= low <= last and (high == first if first == top else high - low == first - second)


def row_of(rules: dict[str, Any], hole: list[str], board: list[str]) -> Row | None:
    """What a live jackpot wager wins."""
    for row in rules["jackpot"]["rows"]:
        made = _score_on(row["cards"], hole, board)
        if _name(made) == row["hand"] and not (
            row["uses_hole_card"] and row["cards"] == "seven" and made == score(board)
        ):
            return dict(row)
    return None


def from_the_house(rules: dict[str, Any], seat: int, winners: dict[int, Row]) -> int:
    """A live wager's fixed award and envy. The chip was collected before the deal, so a fixed award brings it back."""
    stake = int(rules["jackpot"]["stake"])
    envy = sum(row["envy"] for other, row in winners.items() if other != seat)
    if odds := winners.get(seat, {}).get("pays"):
        return int(envy + stake + nets(rules, {"jackpot": stake}, {"jackpot": ("win", _odds(odds))})["jackpot"])
    return int(envy)


def from_a_pool(pool: str, meter: int, winners: dict[int, Row]) -> dict[int, int]:
    """What each seat gets from a pool.

    Shares are taken in turn from the dealer's right, and whole winners split what is left.
    """
    shares = {seat: Fraction(row["share"][:-1]) / 100 for seat, row in winners.items() if row.get("pool") == pool}
    return divided(meter, shares)


def divided(meter: int, shares: dict[int, Fraction]) -> dict[int, int]:
    taken: dict[int, int] = {}
    for seat in sorted((seat for seat in shares if shares[seat] < 1), reverse=True):
        taken[seat] = floor((meter - sum(taken.values())) * shares[seat])
    whole = shares.keys() - taken.keys()
    return taken | {seat: (meter - sum(taken.values())) // len(whole) for seat in whole}


def nets(rules: dict[str, Any], stakes: dict[str, int], calls: dict[str, Call]) -> dict[str, int]:
    """The gain on each stake, after rounding and the cap. A pool has none."""
    unit = rules["rounding"]["unit"]
    room = rules["cap"]
    gains = dict[str, int]()
    rounded = {"down": floor, "up": ceil, "nearest": lambda units: floor(units + Fraction(1, 2))}
    for wager in [wager for wager in ("ante", "play", *rules["side"], "blind", "jackpot") if wager in stakes]:
        (outcome, odds) = calls[wager]
        stake = stakes[wager]
        if odds:
            if wager == "jackpot" and rules["jackpot"]["odds_are"] == "for":
                odds -= 1
            whole = (
                stake * odds
                if odds.denominator == 1
                else rounded[rules["rounding"]["direction"]](stake * odds / unit) * unit
            )
            gains[wager] = int(whole) if room is None or wager == "jackpot" else min(int(whole), room)
            room = room and room - gains[wager]
        elif outcome != "win":
            gains[wager] = -stake if outcome == "lose" else 0
    return gains


def miscall(rules: dict[str, Any], dealt: dict[str, Any], result: dict[str, Any]) -> str | None:
    """What is wrong with a result, given a round and that result as `uth history --json` writes them."""
    board, dealer, extra = (dealt.get(hand, "").split() for hand in ("board", "dealer", "extra"))
    boxes = {
        seat["seat"]: TrueBox(
            [name for name in rules["side"] if seat.get(name, 0) != 0], seat["jackpot"] != 0, seat["play"] != 0, ""
        )
        for seat in dealt["seats"]
    }
    right = {
        seat["seat"]: verdict(rules, boxes[seat["seat"]], seat["cards"].split(), board, dealer, extra)
        for seat in dealt["seats"]
    }
    for seat, shown in zip(dealt["seats"], result["seats"], strict=True):
        calls, row = right[number := seat["seat"]]
        others = [each for other, (_, each) in right.items() if each and other != number]
        envy = sum(each["envy"] for each in others) if is_live(rules, boxes[number]) else 0
        stakes = {wager: stake for wager in calls if (stake := seat["ante" if wager == "blind" else wager])}
        gains = {} if shown["needs_amounts"] else nets(rules, stakes, calls)
        given = calls_in(shown), shown["award"], shown["envy"], {wager: shown["net"][wager] for wager in gains}
        if given != (calls, row and row["name"], envy, gains):
            return f"seat {number} is given {shown}, not {calls}, {row}, envy of {envy} and {gains}"
    return None


def calls_in(shown: dict[str, Any]) -> dict[str, Call]:
    """The calls in one seat of a result."""
    return {wager: (each["outcome"], each["odds"] and _odds(each["odds"])) for wager, each in shown["wagers"].items()}


def _by_table(paytable: dict[str, str], row: str, otherwise: Call) -> Call:
    return ("win", _odds(paytable[row])) if row in paytable else otherwise


def _odds(written: str) -> Fraction:
    return Fraction(written.replace(":", "/").replace(" for ", "/"))


def _name(made: Score) -> str:
    return _NAMES.split()[made[0]]


def _score_on(cards: str, hole: list[str], board: list[str]) -> Score:
    return score(board if cards == "board" else hole + board[: {"flop": 3, "turn": 4, "seven": 5}[cards]])
