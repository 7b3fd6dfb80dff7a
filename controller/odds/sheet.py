"""The figures as a sheet to hand to a regulator, and as JSON."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from controller.game.hands import CHANCES, Category
from controller.game.money import write_odds, write_pay
from controller.game.rules import TRIPS, Rules
from controller.game.terms import Wager, spoken
from controller.house.currency import Currency
from controller.jackpot.pools import Pools, example_notice
from controller.odds.figures import MainGame, edges_of, percent, sways_the_game, worries
from controller.odds.progressive import JackpotOdds

WIDTH = 80
_DECISIONS = {2: "2x on the flop", 1: "1x on the river", 0: "Fold"}


@dataclass(frozen=True)
class OddsSheet:
    rules: Rules
    rules_fingerprint: str
    release: str
    currency: Currency
    pools: Pools
    game: MainGame
    jackpot: JackpotOdds | None
    example_pools: list[str]

    @property
    def warnings(self) -> list[str]:
        edges = edges_of(self.rules, self.game)
        return [*worries(edges, self.jackpot), *map(example_notice, self.example_pools if self.jackpot else ())]

    def as_json(self) -> dict[str, Any]:
        game = self.game
        jackpot = self.jackpot
        names = ("house_edge", "unseen_box_edge", "element_of_risk", "average_wager")
        figures: dict[str, Fraction | None] = {name: getattr(game, name) for name in names}
        figures[f"{TRIPS}_edge"] = game.side_edges[TRIPS]
        return {
            "rules": self.rules.name,
            "rules_fingerprint": self.rules_fingerprint,
            **{name: game.stakes[name] for name in (Wager.ANTE, TRIPS)},
            "stakes": dict(game.stakes),
            "side_edges": {name: None if each is None else float(each) for name, each in game.side_edges.items()},
            "exact_side_edges": {name: None if each is None else str(each) for name, each in game.side_edges.items()},
            **{name: None if each is None else float(each) for name, each in figures.items()},
            "exact": {name: None if each is None else str(each) for name, each in figures.items()},
            "decisions": {f"{size}x" if size else "fold": float(chance) for size, chance in game.decisions.items()},
            "jackpot": jackpot and _jackpot_as_json(jackpot),
            "warnings": self.warnings,
        }

    def lines(self) -> Iterator[str]:
        yield f"ULTIMATE TEXAS HOLD'EM: THE ODDS OF THE {self.rules.name} RULES"
        yield f"Rules {self.rules_fingerprint}"
        for warning in self.warnings:
            yield from ("", *_wrapped(f"WARNING: {warning}"))
        for title, section in (("RULES", self._rules), ("MAIN GAME", self._main_game), ("PAYTABLES", self._paytables)):
            yield from ("", title, *section())
        if self.jackpot:
            yield from ("", "JACKPOT", *self._jackpot(self.jackpot))
        yield from ("", "METHOD")
        yield from _wrapped(
            f"Worked out by uth-table {self.release}, by counting every deal of one 52-card deck, under the settlement "
            "rules that pay at the table. Nothing is sampled. The player makes every best decision, and sees only "
            "their own cards and the board. No laboratory has certified these figures."
        )

    def _rules(self) -> Iterator[str]:
        rules = self.rules
        money = self.currency.format
        no_pair = "only the Ante is in action" if rules.no_pair == "ante_only" else "the Ante pushes"
        yield _row("If the dealer has no pair", no_pair)
        yield _row("A fold is allowed", "on any street" if rules.fold == "any_street" else "on the river only")
        yield _row("Play before the flop", " or ".join(f"{size}x" for size in rules.preflop))
        yield _row("Boxes for one player", str(rules.boxes_per_player))
        yield _row("Cap on a box's winnings", money(rules.cap) if rules.cap else "none")
        yield _row("A fractional win is rounded", f"{rules.rounding.direction}, to {money(rules.rounding.unit)}")
        for name, stake in self.game.stakes.items():
            yield _row(f"{spoken(name)}, for these figures", money(stake))

    def _main_game(self) -> Iterator[str]:
        game = self.game
        yield _row("House edge", f"{percent(game.house_edge, 5)} of the Ante")
        yield _row("  exactly", str(game.house_edge))
        yield _row("Average total wager", f"{float(game.average_wager):.4f} Antes")
        yield _row("Element of risk", f"{percent(game.element_of_risk, 5)} of the total wager")
        yield from (
            _row(_DECISIONS.get(size, f"{size}x pre-flop"), f"{percent(chance, 3):>7} of hands")
            for size, chance in game.decisions.items()
        )
        for size, edge in game.unseen_box_edges.items():
            best = ", its best play" if edge == game.unseen_box_edge else ""
            yield _row(f"House edge, unseen box at {size}x", f"{percent(edge, 5)} of the Ante{best}")

    def _paytables(self) -> Iterator[str]:
        rules = self.rules
        yield f"  {'Hand':<18}{'Chance':>12}{'One in':>12}{'Blind':>12}"
        for hand in reversed(Category):
            chance = f"{percent(CHANCES[hand]):>12}{float(1 / CHANCES[hand]):>12,.1f}"
            blind = write_odds(rules.blind[hand]) if hand in rules.blind else "pushes"
            yield f"  {spoken(hand):<18}{chance}{blind:>12}"
        for name, wager in rules.side_wagers.items():
            condition = ", if the box wins" if wager.only_if_won else ""
            yield from ("", *_wrapped(f"{wager.name}, on {wager.cards_in_words}{condition}"))
            yield from (
                _row(row if wager.cards == "hole" else spoken(row), write_pay(odds)) for row, odds in wager.pays.items()
            )
            yield _row("After a fold", "stays live" if wager.survives_a_fold else "loses")
            edge = self.game.side_edges[name]
            lack = "cannot be worked out" if wager.pays else "not offered"
            yield _row(f"House edge on {wager.name}", lack if edge is None else f"{percent(edge)} of its stake")
            if sways_the_game(rules, name):
                yield from _wrapped("That is what adding it costs the box, with its effect on the cap and on folding.")
            elif edge is not None and (rules.cap or not wager.survives_a_fold):
                yield from _wrapped("That is with no cap, for a box that never folds.")

    def _jackpot(self, jackpot: JackpotOdds) -> Iterator[str]:
        money = self.currency.format
        rules = self.rules.jackpot
        yield f"  {'Award':<25}{'One in':>12}{'Pays':>17}{'Return':>10}{'Envy':>14}"
        for each in jackpot.rows:
            pays = rules.printed_odds(each.row.pays) if each.row.pays else money(each.pays)
            envy = each.row.envy
            one_in = f"{float(1 / each.chance):,.1f}" if each.chance else "never"
            row = f"{one_in:>12}{pays:>17}{percent(each.returned, 2):>10}{money(envy) if envy else '':>14}"
            yield f"  {spoken(each.row.award):<25}{row}".rstrip()
        yield _row("Stake", money(rules.stake))
        yield _row("Return of the fixed awards", percent(jackpot.fixed_return, 2))
        yield _row("Return at these meters", percent(jackpot.return_at_meters, 2))
        if jackpot.envy_return:
            yield _row("Envy, from each other box", f"{percent(jackpot.envy_return, 2)} more, left out of the rest")
        for name, pool in self.pools.items():
            cap = f", cap {money(pool.cap)}" if pool.cap else ""
            even = jackpot.pools[name].break_even
            yield _row(
                f"{spoken(name)} pool", f"seed {money(pool.seed)}, takes {pool.model_dump()['contribution']}{cap}"
            )
            yield _row("  breaks even at", "no meter" if even is None else money(even))
        least = "at least " if jackpot.margin_is_a_floor else ""
        yield _row("House margin, after seeds", f"{least}{percent(jackpot.margin, 2)} of stakes, in the long run")
        folded = "" if rules.live_after_fold else " A hand that wins an award is taken never to be folded."
        yield from _wrapped(f"A break-even meter is for that pool alone, with any others as shown.{folded}")


def _jackpot_as_json(jackpot: JackpotOdds) -> dict[str, Any]:
    pools = {name: {"meter": each.meter, "break_even_meter": each.break_even} for name, each in jackpot.pools.items()}
    awards = {}
    for name in dict.fromkeys(each.row.award for each in jackpot.rows):
        own = [each for each in jackpot.rows if each.row.award == name]
        awards[name] = {
            "frequency": float(sum(each.chance for each in own)),
            "return": float(sum(each.returned for each in own)),
        } | pools.get(own[0].row.pool or "", {})
    shares = {
        "fixed_return": jackpot.fixed_return,
        "return": jackpot.return_at_meters,
        "envy_return": jackpot.envy_return,
        "house_margin": jackpot.margin,
    }
    figures = {name: float(share) for name, share in shares.items()}
    return {"awards": awards, "pools": pools, **figures, "house_margin_is_a_floor": jackpot.margin_is_a_floor}


def _row(label: str, text: str) -> str:
    return f"  {label:<32}{text}"


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent="  ", subsequent_indent="  ")
