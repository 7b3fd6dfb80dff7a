"""Whether one set of rules may pay a player less than another.

It errs towards yes. Any difference counts that is not plainly a higher pay, but for the name and the limits.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import TypeVar

from controller.game.rules import JackpotRules, Rules
from controller.game.rules.progressive import Row
from controller.game.rules.side_wagers import SideWager

RowT = TypeVar("RowT")

_OF_PLAY = {"no_pair", "fold", "preflop", "boxes_per_player", "rounding"}
_OF_JUDGING = {"cards", "extra_cards", "only_if_won", "live_after_fold"}


def pays_less(old: Rules, new: Rules) -> bool:
    return _game_pays_less(old, new) or _jackpot_pays_less(old.jackpot, new.jackpot)


def game_pays_more(old: Rules, new: Rules) -> bool:
    """Whether the new rules may pay more on any wager but the jackpot."""
    return _game_pays_less(new, old)


def _game_pays_less(old: Rules, new: Rules) -> bool:
    return (
        old.model_dump(include=_OF_PLAY) != new.model_dump(include=_OF_PLAY)
        or (new.cap is not None and (old.cap is None or new.cap < old.cap))
        or _table_pays_less(old.blind, new.blind)
        or any(_wager_pays_less(wager, new.side_wagers.get(name)) for name, wager in old.side_wagers.items())
    )


def _table_pays_less(old: Mapping[RowT, Fraction], new: Mapping[RowT, Fraction]) -> bool:
    return any(row not in new or new[row] < odds for row, odds in old.items())


def _wager_pays_less(old: SideWager, new: SideWager | None) -> bool:
    if not new or old.model_dump(include=_OF_JUDGING) != new.model_dump(include=_OF_JUDGING):
        return True
    return _table_pays_less(old.pays, new.pays)


def _jackpot_pays_less(old: JackpotRules, new: JackpotRules) -> bool:
    if not (old.offered and new.offered):
        return False
    if (old.stake, old.live_after_fold, len(old.rows)) != (new.stake, new.live_after_fold, len(new.rows)):
        return True
    return any(_row_pays_less(old, was, new, now) for was, now in zip(old.rows, new.rows, strict=True))


def _row_pays_less(old: JackpotRules, was: Row, new: JackpotRules, now: Row) -> bool:
    if (was.hand, was.cards, was.uses_hole_card, was.pool) != (now.hand, now.cards, now.uses_hole_card, now.pool):
        return True
    has_shorter_odds = bool(was.pays and now.pays and new.net_odds(now.pays) < old.net_odds(was.pays))
    return has_shorter_odds or (now.share or 0) < (was.share or 0) or now.envy < was.envy
