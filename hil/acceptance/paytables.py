"""The cases for every row of every paytable, and every award of the progressive. The seats take turns."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, cycle
from typing import Any

from controller.game.terms import spoken
from hil import judge
from hil.acceptance.case import Case
from hil.acceptance.deals import HANDS, Deal, holding, making, making_with_extra, pairs_from
from hil.acceptance.house import HouseTable
from hil.acceptance.round import Box, Round


def cases(table: HouseTable) -> Iterator[Case]:
    seats = cycle(table.seats)
    yield from _blind(table, seats)
    for name, wager in table.rules["side"].items():
        yield from _side_wager(table, seats, name, wager)
    if table.rules["jackpot"]["offered"]:
        yield from _awards(table, seats)


def _blind(table: HouseTable, seats: Iterator[int]) -> Iterator[Case]:
    pays = table.rules["blind"]
    for hand in [*pays, *[hand for hand in HANDS if hand not in pays][:1]]:
        wins = (deal for deal in making(hand) if _beats_the_dealer(deal))
        title = f"Blind: {spoken(hand)} {f'pays {pays[hand]}' if hand in pays else 'pushes'}"
        yield Case.playing(f"blind-{_slug(hand)}", title, _first(table, next(seats), wins), "paytable")


def _side_wager(table: HouseTable, seats: Iterator[int], name: str, wager: dict[str, Any]) -> Iterator[Case]:
    def reaching(row: str | None, deals: Iterable[Deal]) -> Round | None:
        fitting = (deal for deal in deals if judge.side_row(wager, *deal) == row)
        live = (deal for deal in fitting if not wager["only_if_won"] or _beats_the_dealer(deal))
        return _first(table, next(seats), live, name)

    def made(hand: str) -> Iterator[Deal]:
        return making_with_extra(hand, wager["extra_cards"]) if wager["cards"] == "extra" else making(hand)

    for row, odds in wager["pays"].items():
        deals, words = (holding(row), row) if wager["cards"] == "hole" else (made(row), spoken(row))
        title = f"{wager['name']}: {words} {'pushes' if odds == 'push' else f'pays {odds}'}"
        yield Case.playing(f"{name}-{_slug(row)}", title, reaching(row, deals), "paytable")
    if losing := reaching(None, chain.from_iterable(map(made, HANDS))):
        yield Case.playing(f"{name}-loses", f"{wager['name']}: a hand with no row loses", losing, "paytable")


def _awards(table: HouseTable, seats: Iterator[int]) -> Iterator[Case]:
    jackpot = table.settings.rules.jackpot
    names = [row["name"] for row in table.rules["jackpot"]["rows"]]
    for number, (row, printed) in enumerate(zip(table.rules["jackpot"]["rows"], jackpot.rows, strict=True), start=1):
        name = _slug(row["name"]) + (f"-row-{number}" if names.count(row["name"]) > 1 else "")
        envy = f", with envy of {table.file.currency.format(row['envy'])}" if row["envy"] else ""
        title = f"Jackpot: {printed.hand_in_words} pays {jackpot.prize_of(printed)}{envy}"
        yield Case.playing(f"award-{name}", title, _winning(table, next(seats), row, making(row["hand"])))
    if losing := _winning(table, next(seats), None, chain.from_iterable(map(making, HANDS))):
        yield Case.playing("award-none", "Jackpot: a hand with no row loses", losing)


def _winning(table: HouseTable, seat: int, row: judge.Row | None, deals: Iterable[Deal]) -> Round | None:
    """A round from the first of those deals that wins that row, or that wins nothing if there is no row.

    A row with envy gets a neighbour, whose own cards win nothing.
    """
    neighbour = seat % len(table.seats) + 1
    for deal in (deal for deal in deals if judge.row_of(table.rules, deal.hole, deal.board) == row):
        boxes = {seat: Box(deal.hole, jackpot=True)}
        if row and row["envy"] and neighbour != seat:
            losing = [hole for hole in pairs_from(deal.rest) if not judge.row_of(table.rules, hole, deal.board)]
            boxes |= {neighbour: Box(losing[0], jackpot=True)} if losing else {}
        return Round(table, boxes, deal.board, deal.dealer)
    return None


def _first(table: HouseTable, seat: int, deals: Iterator[Deal], *side: str) -> Round | None:
    deal = next(deals, None)
    return Round(table, {seat: Box(deal.hole, side)}, deal.board, deal.dealer, deal.extra) if deal else None


def _beats_the_dealer(deal: Deal) -> bool:
    return judge.score(deal.hole + deal.board) > judge.score(deal.dealer + deal.board)


def _slug(row: str) -> str:
    return re.sub(r"[\W_]+", "-", row.replace("+", " up"))
