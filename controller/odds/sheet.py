"""The figures as a sheet to hand to a regulator, and as JSON."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from controller.game.hands import CHANCES, Category
from controller.game.money import write_odds
from controller.game.rules import Rules
from controller.game.terms import POOLS, spoken
from controller.house.currency import Currency
from controller.jackpot.pools import Pools
from controller.odds.figures import MainGame, percent, trips_sways_the_game, worries
from controller.odds.side_wagers import JackpotOdds

WIDTH = 80
_DECISIONS = {4: "4x pre-flop", 3: "3x pre-flop", 2: "2x on the flop", 1: "1x on the river", 0: "Fold"}


@dataclass(frozen=True)
class OddsSheet:
    rules: Rules
    rules_fingerprint: str
    release: str
    currency: Currency
    pools: Pools
    game: MainGame
    jackpot: JackpotOdds | None

    @property
    def warnings(self) -> list[str]:
        game = self.game
        edges = {"The main game": game.house_edge, "Trips": game.trips_edge, "An unseen box": game.unseen_box_edge}
        return list(worries(edges, self.jackpot))

    def as_json(self) -> dict[str, Any]:
        game, jackpot = self.game, self.jackpot
        names = ("house_edge", "trips_edge", "unseen_box_edge", "element_of_risk", "average_wager")
        figures: dict[str, Fraction | None] = {name: getattr(game, name) for name in names}
        return {
            "rules": self.rules.name,
            "rules_fingerprint": self.rules_fingerprint,
            "ante": game.ante,
            "trips": game.trips,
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
        rules, money = self.rules, self.currency.format
        no_pair = "only the Ante is in action" if rules.no_pair == "ante_only" else "the Ante pushes"
        yield _row("If the dealer has no pair", no_pair)
        yield _row("A fold is allowed", "on any street" if rules.fold == "any_street" else "on the river only")
        yield _row("After a fold, Trips", "stays live" if rules.trips_live_after_fold else "loses")
        yield _row("Boxes for one player", str(rules.boxes_per_player))
        yield _row("Cap on a box's winnings", money(rules.cap) if rules.cap else "none")
        yield _row("A fractional win is rounded", f"{rules.rounding.direction}, to {money(rules.rounding.unit)}")
        yield _row("Stakes for these figures", f"Ante {money(self.game.ante)}, Trips {money(self.game.trips)}")

    def _main_game(self) -> Iterator[str]:
        game = self.game
        yield _row("House edge", f"{percent(game.house_edge, 5)} of the Ante")
        yield _row("  exactly", str(game.house_edge))
        yield _row("Average total wager", f"{float(game.average_wager):.4f} Antes")
        yield _row("Element of risk", f"{percent(game.element_of_risk, 5)} of the total wager")
        yield from (
            _row(_DECISIONS[size], f"{percent(chance, 3):>7} of hands") for size, chance in game.decisions.items()
        )
        for size, edge in game.unseen_box_edges.items():
            best = ", its best play" * (edge == game.unseen_box_edge)
            yield _row(f"House edge, unseen box at {size}x", f"{percent(edge, 5)} of the Ante{best}")

    def _paytables(self) -> Iterator[str]:
        rules, edge = self.rules, self.game.trips_edge
        yield f"  {'Hand':<18}{'Chance':>12}{'One in':>12}{'Blind':>12}{'Trips':>12}"
        for hand in reversed(Category):
            blind, trips = (write_odds(table[hand]) if hand in table else "" for table in (rules.blind, rules.trips))
            chance = f"{percent(CHANCES[hand]):>12}{float(1 / CHANCES[hand]):>12,.1f}"
            yield f"  {spoken(hand):<18}{chance}{blind or 'pushes':>12}{trips or 'loses':>12}"
        yield _row("House edge on Trips", "not offered" if edge is None else f"{percent(edge)} of the Trips stake")
        if trips_sways_the_game(rules):
            yield from _wrapped("That is what adding Trips costs the box, with its effect on the cap and on folding.")

    def _jackpot(self, jackpot: JackpotOdds) -> Iterator[str]:
        money, rules = self.currency.format, self.rules.jackpot
        yield f"  {'Award':<17}{'One in':>10}{'Pays':>17}{'Return':>10}{'Break-even meter':>20}"
        for each in jackpot.awards:
            pays = money(each.pays) if each.award in POOLS else rules.printed_odds(each.award)
            break_even = "" if each.break_even is None else money(each.break_even)
            row = f"{float(1 / each.chance):>10,.1f}{pays:>17}{percent(each.returned, 2):>10}{break_even:>20}"
            yield f"  {spoken(each.award):<17}{row}".rstrip()
        yield _row("Stake", money(rules.stake))
        yield _row("Return of the fixed awards", percent(jackpot.fixed_return, 2))
        yield _row("Return at these meters", percent(jackpot.return_at_meters, 2))
        for award, pool in self.pools.by_award.items():
            cap = f", cap {money(pool.cap)}" if pool.cap else ""
            yield _row(
                f"{spoken(award)} pool", f"seed {money(pool.seed)}, takes {pool.model_dump()['contribution']}{cap}"
            )
        yield _row("House margin, after seeds", f"{percent(jackpot.margin, 2)} of stakes, in the long run")
        folded = "" if rules.live_after_fold else " A hand that wins an award is taken never to be folded."
        yield from _wrapped(f"A break-even meter is for that pool alone, with the other two as shown.{folded}")


def _jackpot_as_json(jackpot: JackpotOdds) -> dict[str, Any]:
    awards = {
        each.award: {"frequency": float(each.chance), "return": float(each.returned)}
        | ({"meter": each.pays, "break_even_meter": each.break_even} if each.award in POOLS else {})
        for each in jackpot.awards
    }
    shares = {"fixed_return": jackpot.fixed_return, "return": jackpot.return_at_meters, "house_margin": jackpot.margin}
    return {"awards": awards, **{name: float(share) for name, share in shares.items()}}


def _row(label: str, text: str) -> str:
    return f"  {label:<32}{text}"


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent="  ", subsequent_indent="  ")
