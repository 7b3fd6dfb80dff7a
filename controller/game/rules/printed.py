"""Rules as a felt and a placard print them, and how one printing differs from another."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from controller.game.hands import Category
from controller.game.money import write_odds
from controller.game.rules import Rules
from controller.game.rules.side_wagers import SideWager
from controller.game.terms import Wager, spoken
from controller.language import N_
from controller.language import gettext as _

SpellMoney = Callable[[int], str]

_NO_PAIR = {
    "ante_only": N_(
        "When the dealer has no pair, only the Ante is in action; the Blind is still paid on its paytable."
    ),
    "ante_pushes": N_("When the dealer has no pair, the Ante pushes."),
}
_ROUNDING = {
    "down": N_("Fractional wins are rounded down to {unit}."),
    "up": N_("Fractional wins are rounded up to {unit}."),
    "nearest": N_("Fractional wins are rounded to the nearest {unit}."),
}
_NOT_PRINTED = "–"


@dataclass(frozen=True)
class RuleChange:
    what: str
    was: str
    now: str

    @property
    def in_english(self) -> str:
        return f"{self.what}: {self.was} becomes {self.now}"


def changes_between(old: Rules, new: Rules, money: SpellMoney) -> list[RuleChange]:
    was = dict(figures(old, money))
    now = dict(figures(new, money))
    changes = [RuleChange(what, was.get(what, _NOT_PRINTED), now.get(what, _NOT_PRINTED)) for what in now | was]
    changes.append(RuleChange(_("Order of the jackpot's rows"), _order_of_rows(old, new), _order_of_rows(new, old)))
    before = list(small_print(old, money))
    after = list(small_print(new, money))
    dropped = " ".join(sentence for sentence in before if sentence not in after)
    added = " ".join(sentence for sentence in after if sentence not in before)
    changes.append(RuleChange(_("Rules of play"), dropped or _NOT_PRINTED, added or _NOT_PRINTED))
    return [change for change in changes if change.was != change.now]


def _order_of_rows(rules: Rules, other: Rules) -> str:
    """The rows that both have, in this one's order. It matters, since the first that fits is paid."""
    own, others = ([row.hand_in_words for row in each.jackpot.rows if each.jackpot.offered] for each in (rules, other))
    return "; ".join(row for row in dict.fromkeys(own) if row in others)


def printed_pay(pay: Fraction) -> str:
    return write_odds(pay) if pay else _("Push")


def judged_on(wager: SideWager) -> str:
    condition = _(", if the box wins") if wager.only_if_won else ""
    return _("on {cards}").format(cards=wager.cards_in_words) + condition


def figures(rules: Rules, money: SpellMoney) -> Iterator[tuple[str, str]]:
    """Each limit and each row of a paytable, with what it is for."""
    limits = {name: " – ".join(map(money, ends)) for name, ends in rules.ranges.items()}
    yield _("Ante and Blind, each"), limits[Wager.ANTE]
    for hand in reversed(Category):
        if hand in rules.blind:
            yield f"{_('Blind')}: {spoken(hand)}", write_odds(rules.blind[hand])
    for name, wager in rules.side_wagers.items():
        yield wager.name, f"{limits[name]}, {judged_on(wager)}"
        for row, odds in wager.pays.items():
            yield f"{wager.name}: {row if wager.cards == 'hole' else spoken(row)}", printed_pay(odds)
    if (jackpot := rules.jackpot).offered:
        yield _("Jackpot"), money(jackpot.stake)
        # Of two rows for one hand, only the first is ever paid.
        for award in reversed({row.hand_in_words: row for row in reversed(jackpot.rows)}.values()):
            envy = f", {_('Envy')} {money(award.envy)}" if award.envy else ""
            yield f"{_('Jackpot')}: {award.hand_in_words}", jackpot.prize_of(award) + envy


def small_print(rules: Rules, money: SpellMoney) -> Iterator[str]:
    sizes = f"×{_(' or ')}".join(map(str, rules.preflop))
    jackpot = rules.jackpot
    yield _("Play {sizes}× before the flop, 2× on the flop, or 1× on the river.").format(sizes=sizes)
    yield _(_NO_PAIR[rules.no_pair])
    if rules.fold == "river_only":
        yield _("A hand may fold on the river only.")
    if rules.has_unseen_boxes:
        sentence = _("A player may take {count} boxes and look at one; the others play 1× to 4× before the deal.")
        yield sentence.format(count=rules.boxes_per_player)
    for wager in rules.side_wagers.values():
        sentence = _("{wager} stays live after a fold.") if wager.survives_a_fold else _("{wager} loses on a fold.")
        yield sentence.format(wager=wager.name)
    if jackpot.offered:
        yield (
            _("The jackpot wager stays live after a fold.")
            if jackpot.live_after_fold
            else _("The jackpot wager loses on a fold.")
        )
    yield _("Only the highest award is paid.")
    if jackpot.offered and any(row.envy for row in jackpot.rows):
        yield _("Envy goes to every other box with a live jackpot wager.")
    yield _(_ROUNDING[rules.rounding.direction]).format(unit=money(rules.rounding.unit))
    if rules.cap:
        yield _("A box wins {cap} at most in a round, the jackpot aside.").format(cap=money(rules.cap))
