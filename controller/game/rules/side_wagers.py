"""A side wager: its limits, the cards that it is judged on, and its paytable."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from controller.game.cards import FEWEST_EXTRA_CARDS, MOST_EXTRA_CARDS
from controller.game.hands import Category
from controller.game.money import Pay, Stake, without_struck_rows
from controller.game.rules.holding import SPOKEN_CARDS, Holding, OwnCards
from controller.game.rules.hole_ranges import parse_row
from controller.language import gettext
from controller.validation import AnyCase, Label, Model, Remark, Whole, only_where_given


class SideWager(Model):
    """A wager that is paid from a table of hands.

    With `needs_large_stakes`, a win that might be large is not paid until its stake has been keyed.
    """

    name: Label
    cards: Annotated[OwnCards | Literal["hole", "beaten", "extra"], AnyCase]
    min: Stake
    max: Stake
    pays: Annotated[dict[Remark, Pay], BeforeValidator(without_struck_rows), Field(min_length=1, max_length=40)]
    live_after_fold: StrictBool = True
    only_if_won: StrictBool = False
    needs_large_stakes: StrictBool = True
    extra_cards: Annotated[Whole, Field(ge=FEWEST_EXTRA_CARDS, le=MOST_EXTRA_CARDS)] | None = only_where_given()

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if self.min > self.max:
            raise ValueError("min is above max. Change one of them.")
        if (self.cards == "extra") != bool(self.extra_cards):
            raise ValueError('cards = "extra" goes with extra_cards, which is 3 to 5. Give both, or neither.')
        for row in self.pays:
            if self.cards == "hole":
                parse_row(row)
            elif row not in list(Category):
                raise ValueError(f"pays: {row!r:.40} is not a hand. Name one of {', '.join(Category)}.")
        return self

    @property
    def survives_a_fold(self) -> bool:
        return self.live_after_fold and not self.only_if_won

    @property
    def cards_in_words(self) -> str:
        return gettext(SPOKEN_CARDS[self.cards]).format(count=self.extra_cards)

    @property
    def needs_the_showdown(self) -> bool:
        return self.cards == "beaten" or self.only_if_won

    def winning_row(self, holding: Holding, has_folded: bool) -> tuple[str, Fraction] | None:
        """The best-paying row that fits, and its odds, which are zero for a push."""
        if (has_folded and not self.survives_a_fold) or (self.only_if_won and not holding.beats_the_dealer):
            return None
        return max(((row, self.pays[row]) for row in self._fitting(holding)), key=lambda row: row[1], default=None)

    def _fitting(self, holding: Holding) -> Iterator[str]:
        if self.cards != "hole":
            yield from self.pays.keys() & {holding.category_on(self.cards)}
            return
        for row in self.pays:
            own, dealers = parse_row(row)
            if frozenset(holding.hole) in own and (dealers is None or frozenset(holding.dealer_hole) in dealers):
                yield row
