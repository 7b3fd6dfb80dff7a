"""What commands print for a person: rounds, and a progress bar."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from controller.game.cards import write_cards
from controller.game.rules.jackpot import STANDARD_POOLS
from controller.game.rules.progressive import ENVY
from controller.game.shapes import DealtRound, DealtSeat, Outcome, Result, SeatResult
from controller.game.terms import Wager, spoken
from controller.house.currency import Currency


def round_lines(
    dealt: DealtRound,
    result: Result | None,
    currency: Currency,
    awards: Mapping[int, int | None] | None = None,
) -> Iterator[str]:
    """A round and its result, in lines. `awards` gives, by seat, the gain on a jackpot wager that won."""
    yield f"Board    {write_cards(dealt.board)}"
    if dealt.extra:
        yield f"Extra    {write_cards(dealt.extra)}"
    verdict = f"  {result.dealer.name}: {'qualifies' if result.dealer.qualifies else 'no pair'}" if result else ""
    yield f"Dealer   {write_cards(dealt.dealer)}{verdict}"
    results = {each.seat: each for each in result.seats} if result else {}
    for seat in dealt.seats:
        settled = results.get(seat.seat)
        said = [settled.name if settled else None, _decision(seat)]
        yield f"Seat {seat.seat}   {write_cards(seat.cards)}  {'; '.join(filter(None, said))}".rstrip()
        yield from _wager_lines(seat, settled, currency, (awards or {}).get(seat.seat))


def _decision(seat: DealtSeat) -> str | None:
    return f"{'folded' if seat.folded else 'played'} {seat.street.spoken}" if seat.street else None


def _wager_lines(seat: DealtSeat, result: SeatResult | None, currency: Currency, award: int | None) -> Iterator[str]:
    def signed(amount: int | None) -> str:
        return "" if amount is None else ("+" if amount > 0 else "") + currency.format(amount)

    nets: dict[str, int | None] = (result.net | ({Wager.JACKPOT: award} if award else {})) if result else {}
    width = min(12, max(8, *map(len, seat.stakes)))
    for wager, stake in seat.stakes.items():
        staked = currency.format(stake) if stake else "not keyed"
        call, remark = (_call(result, wager), _remark(result, wager)) if result else ("", "")
        placed = f"{spoken(wager):<{width}}{staked:>{19 - width}}"
        yield f"  {placed}   {call:<20}{signed(nets.get(wager)):>13}  {remark}".rstrip()
    if result and result.envy:
        nets[ENVY] = result.envy
        yield f"  {'Envy':<22}{'PAY':<20}{signed(result.envy):>13}"
    if result and result.handed_over is not None:
        yield f"  Hand over {currency.format(result.handed_over)} for the jackpot, since its stake was collected."
    if result and result.withheld_by_cap:
        yield f"  The cap withholds {currency.format(result.withheld_by_cap)}."
    if result and result.needs_amounts:
        yield "  The win might reach the cap, so every winning stake is needed."
    if nets and None not in nets.values():
        yield f"  {'Net':<42}{signed(sum(filter(None, nets.values()))):>13}"


def _call(result: SeatResult, wager: str) -> str:
    each = result.wagers[wager]
    if each.outcome is Outcome.WIN:
        pool = f"the {spoken(result.award or '')} pool" if result.award in STANDARD_POOLS else "from the pool"
        return f"PAY {each.odds or pool}"
    return "TAKE" if each.outcome is Outcome.LOSE else "PUSH"


def _remark(result: SeatResult, wager: str) -> str:
    return "outside the limits" if wager in result.outside_limits else ""


@contextmanager
def progress(what: str, total: float, shown: bool = True) -> Iterator[Callable[[float], None]]:
    """A progress bar on standard error, when that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    is_off = not (shown and console.is_terminal)
    with Progress(console=console, transient=True, disable=is_off, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(what, total=total)
        yield lambda done: bar.advance(task, done)
