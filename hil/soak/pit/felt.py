"""What really lay on the felt in each round of the pit's soak, and what has really changed hands for it."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

from controller.game.results.record import Record
from hil import judge


@dataclass
class CashMovement:
    """Money that went to a player, or came back. `tags` name the records that were made of it."""

    amount: int
    tags: set[str] = field(default_factory=set)

    def is_in(self, records: Container[str]) -> bool:
        return any(tag in records for tag in self.tags)


@dataclass(eq=False)
class FeltBox:
    hole: list[str]
    stakes: dict[str, int]
    """What it has on each wager, or would have if a correction gave it that wager."""
    has_chip: bool = False
    """Whether it has a jackpot wager, as the dealer last saw the round."""
    awards: list[CashMovement] = field(default_factory=list)
    differences: list[CashMovement] = field(default_factory=list)
    """What the pit has moved on its other wagers."""
    quotes: dict[int, str] = field(default_factory=dict)
    """Each amount that it was rightly offered from a pool, and for which award."""
    is_forgone: bool = False

    @property
    def handed(self) -> int:
        """All that the box holds of the jackpot's money."""
        return sum(payment.amount for payment in self.awards)


@dataclass(eq=False)
class FeltRound:
    """One round as it really was.

    `rules` is as `judge.described`. A round is `in_doubt` once its table has been copied or has lost history.
    """

    number: int
    rules: dict[str, Any]
    cards: list[str]
    boxes: dict[int, FeltBox]
    id: str = ""
    has_locked_a_chip: bool = False
    is_void: bool = False
    is_in_doubt: bool = False

    @property
    def board(self) -> list[str]:
        return self.cards[-5:]

    @property
    def winners(self) -> dict[int, judge.Row]:
        return self._winners({seat: box.hole for seat, box in self.boxes.items() if box.has_chip}, self.board)

    def award_at(self, seat: int) -> str | None:
        """What a box's cards and its neighbours' give it."""
        if self.is_void or not self.boxes[seat].has_chip:
            return None
        if seat in (winners := self.winners):
            return str(winners[seat]["name"])
        return "envy" if judge.from_the_house(self.rules, seat, winners) else None

    def winners_in(self, record: Record) -> dict[int, judge.Row]:
        """The winners of one version of the round, by its cards and its chips."""
        seats = [] if record.status == "void" else record.round.seats
        holes = {seat.seat: list(map(str, seat.cards)) for seat in seats if seat.jackpot}
        return self._winners(holes, list(map(str, record.round.board)))

    def net_in(self, record: Record, seat: int) -> int:
        """A box's gain in one version of the round, with its jackpot stake and without its award."""
        if record.status == "void":
            return 0
        (dealt,) = (each for each in record.round.seats if each.seat == seat)
        box = judge.TrueBox([name for name in self.rules["side"] if name in dealt.stakes], False, not dealt.folded, "")
        hole, board, dealer = (
            [card or "??" for card in cards] for cards in (dealt.cards, record.round.board, record.round.dealer)
        )
        calls, _ = judge.verdict(self.rules, box, list(map(str, hole)), list(map(str, board)), list(map(str, dealer)))
        own = self.boxes[seat].stakes
        stakes = {wager: own["ante" if wager == "blind" else wager] for wager in calls}
        return sum(judge.nets(self.rules, stakes, calls).values()) - (dealt.jackpot or 0)

    def _winners(self, holes: dict[int, list[str]], board: list[str]) -> dict[int, judge.Row]:
        return {seat: row for seat, hole in holes.items() if (row := judge.row_of(self.rules, hole, board))}
