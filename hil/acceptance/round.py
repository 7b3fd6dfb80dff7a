"""One round as a scenario's steps. Where each card goes, and all that must then show, is the judge's word."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from controller.game.money import MICRO
from controller.game.terms import Owner, Spot
from hil import judge
from hil.acceptance.deals import deck_without
from hil.acceptance.house import HouseTable

_SAID = {"win": "pay", "lose": "take", "push": "push"}


@dataclass(frozen=True)
class Box:
    """One box, which plays or folds on `street`. Each stake is the table's least, or its greatest `at_the_limit`."""

    hole: list[str]
    side: tuple[str, ...] = ()
    jackpot: bool = False
    plays: bool = True
    street: str = "preflop"
    at_the_limit: bool = False
    times: int | None = None
    """Its Play before the flop, if that is not the largest."""

    @property
    def for_the_judge(self) -> judge.TrueBox:
        return judge.TrueBox(list(self.side), self.jackpot, self.plays, self.street)


@dataclass(frozen=True)
class Round:
    table: HouseTable
    boxes: Mapping[int, Box]
    board: list[str]
    dealer: list[str]
    chosen_extra: tuple[str, ...] = ()

    @property
    def extra(self) -> list[str]:
        """The extra cards that its wagers call for. Unless they were chosen, they come from the bottom of the deck."""
        count = judge.extra_cards(self.table.rules, (name for box in self.boxes.values() for name in box.side))
        return list(self.chosen_extra) or deck_without(*self._in_hands)[::-1][:count]

    @property
    def _in_hands(self) -> list[str]:
        return [*self.board, *self.dealer, *(card for box in self.boxes.values() for card in box.hole)]

    def whole(self) -> list[str]:
        return [*self.bets(), *self.deal(self.first_cards), *self.streets(), *self.showdown()]

    def bets(self) -> Iterator[str]:
        for seat, box in self.boxes.items():
            wagers = box.for_the_judge.extra_wagers
            unwired = [wager for wager in wagers if Spot(seat, wager) not in self.table.wired]
            yield " ".join(["bet", str(seat), *(wager for wager in wagers if wager not in unwired)])
            yield from (f"key set_spot seat={seat} wager={wager} chip=true" for wager in unwired)
            if box.street == "before_deal":
                yield f"play {seat}"
        yield "next"

    @property
    def first_cards(self) -> list[str]:
        """The cards that are dealt before anyone decides."""
        return self._cards_for("preflop")

    @property
    def spare_cards(self) -> list[str]:
        """The cards in no hand. The burns are the first of them."""
        return deck_without(*self._in_hands, *self.extra)

    @staticmethod
    def deal(cards: list[str]) -> list[str]:
        return [f"deal {' '.join(cards)}"] if cards else []

    def streets(self) -> Iterator[str]:
        for street in judge.STREETS[1:]:
            if street != "preflop":
                yield from self.deal(self._cards_for(street))
            for seat, box in self.boxes.items():
                if box.street == street:
                    yield f"{'play' if box.plays else 'fold'} {seat}"
            if street == "river":
                yield from self._meters_risen()
            yield "next"

    def showdown(self) -> Iterator[str]:
        yield f"expect board {' '.join(self.board)}"
        yield f"expect dealer {' '.join(self.dealer)}"
        for seat in self.boxes:
            yield from self._settlement(seat)
        for seat in self.boxes:
            yield from self._award(seat)
        if self._may_need_signing:
            yield "verify"
        yield from ("next", "expect record closed")
        for row in self._winners.values():
            # What a cap has held back returns after a hit, and a meter does not show how much that is.
            if "pool" in row and (pool := self.table.pools[row["pool"]]).cap is None:
                yield f"expect left {row['pool']} {row['share']} {pool.seed}"

    def _cards_for(self, street: str) -> list[str]:
        hands: dict[Owner, list[str]] = {"board": self.board, "dealer": self.dealer, "extra": self.extra}
        hands.update({seat: box.hole for seat, box in self.boxes.items()}.items())
        burns = iter(self.spare_cards)
        places = judge.places(self.table.file.deal, sorted(self.boxes), len(self.extra))
        dealt = [(next(burns) if owner == "burn" else hands[owner][at], due) for owner, at, due in places]
        return [card for card, due in dealt if due == street]

    def _meters_risen(self) -> Iterator[str]:
        if staked := sum(box.jackpot for box in self.boxes.values()) * self.table.rules["jackpot"]["stake"]:
            for name, pool in self.table.pools.items():
                rise = Decimal(staked * pool.contribution) / MICRO
                yield f"expect rise {name} {rise:f} {'' if pool.cap is None else pool.cap}".strip()
            yield "note meters"

    def _settlement(self, seat: int) -> Iterator[str]:
        box = self.boxes[seat]
        (calls, _) = self._verdicts[seat]
        stakes = self._stakes(seat)
        if box.plays:
            yield f"expect cards {seat} {' '.join(box.hole)}"
        keyed = (f"{wager}={stake}" for wager, stake in stakes.items() if wager not in ("blind", "jackpot"))
        yield f"key key_stakes seat={seat} {' '.join(keyed)}"
        yield f"expect seat {seat} {', '.join(self._call(wager, call) for wager, call in calls.items())}"
        yield f"expect net {seat} {', '.join(f'{wager} {gain}' for wager, gain in self._gains(seat).items())}"

    def _call(self, wager: str, call: judge.Call) -> str:
        outcome, odds = call
        between = " for " if wager == "jackpot" and self.table.rules["jackpot"]["odds_are"] == "for" else ":"
        return f"{wager} {_SAID[outcome]}" + (f" {odds.numerator}{between}{odds.denominator}" if odds else "")

    def _award(self, seat: int) -> Iterator[str]:
        rules = self.table.rules
        box = self.boxes[seat]
        row = self._winners.get(seat)
        amount = judge.from_the_house(rules, seat, self._winners) if judge.is_live(rules, box.for_the_judge) else 0
        if row:
            yield f"expect award {seat} {row['name']}"
        elif box.jackpot:
            yield f"expect award {seat} {'envy' if amount else 'none'}"
        if row and "pool" in row:
            yield f"expect share {seat} {row['pool']} {row['share']}"
        elif amount:
            yield f"expect handover {seat} {amount}"

    def _stakes(self, seat: int) -> dict[str, int]:
        box = self.boxes[seat]
        rules = self.table.settings.rules
        least_or_most = max if box.at_the_limit else min
        stakes = {str(wager): least_or_most(rules.ranges[wager]) for wager in ("ante", *box.side)}
        times = {"before_deal": 4, "preflop": box.times or max(rules.preflop), "flop": 2, "river": 1}[box.street]
        stakes |= {"blind": stakes["ante"]} | ({"play": times * stakes["ante"]} if box.plays else {})
        return stakes | ({"jackpot": rules.jackpot.stake} if box.jackpot else {})

    def _gains(self, seat: int) -> dict[str, int]:
        return judge.nets(self.table.rules, self._stakes(seat), self._verdicts[seat][0])

    @property
    def _may_need_signing(self) -> bool:
        large = max(1, self.table.settings.procedures.verify_awards_from)
        return bool(self._winners) or any(gain >= large for seat in self.boxes for gain in self._gains(seat).values())

    @cached_property
    def _verdicts(self) -> dict[int, tuple[dict[str, judge.Call], judge.Row | None]]:
        return {
            seat: judge.verdict(self.table.rules, box.for_the_judge, box.hole, self.board, self.dealer, self.extra)
            for seat, box in self.boxes.items()
        }

    @property
    def _winners(self) -> dict[int, judge.Row]:
        return {seat: row for seat, (_, row) in self._verdicts.items() if row}
