"""The cases for every spot and lamp, the dealing order and the main game."""

from collections.abc import Iterator

from controller.game.terms import Spot, spoken
from controller.table.wiring import NEXT, Lamp
from hil.acceptance.case import Case
from hil.acceptance.deals import Deal, deck_without, making, pairs_from
from hil.acceptance.house import HouseTable
from hil.acceptance.round import Box, Round

_WIN = Deal.of("Qh 7c", "Qd 8d 3c 5s Jc", "8s 2h")
_OUTCOMES = {
    "win": ("The box beats a dealer who qualifies", _WIN),
    "loss": ("A dealer who qualifies beats the box", Deal.of("8s 2h", "Qd 8d 3c 5s Jc", "Qh 7c")),
    "kicker": ("The dealer wins on a kicker", Deal.of("Qh 9c", "Qd 8d 3c 5s 2c", "Qs Th")),
    "tie": ("The box ties with a straight", Deal.of("9h 2c", "5d 6s 7c 8d Kc", "9s 3h")),
    "no-pair-win": ("The box beats a dealer with no pair", Deal.of("Qh 7c", "Qd 8d 3c 5s Jc", "As 2h")),
    "no-pair-loss": ("A dealer with no pair beats the box", Deal.of("Kh 2c", "Qd 8d 3c 5s Jc", "As 2h")),
    "no-pair-flush": ("A flush beats a dealer with no pair", Deal.of("Ad 2d", "Qd 8d 3d 5s Jc", "Ks 4h")),
}


def cases(table: HouseTable) -> Iterator[Case]:
    yield from (_spots(table, seat) for seat in table.seats)
    if NEXT in table.wired:
        yield Case("spots-next", "The NEXT button locks the bets", ["bet 1", "press", "expect phase dealing"])
    yield from _lamps(table)
    yield _dealing_order(table, "every-seat", "A round is dealt to every seat", list(table.seats))
    if len(table.seats) > 2:
        yield _dealing_order(table, "empty-seats", "Empty seats are passed over", list(table.seats[1::2]))
    for name, (title, deal) in _OUTCOMES.items():
        yield _alone(table, name, title, deal, Box(deal.hole))
    yield from _decisions(table)
    if table.rules["cap"]:
        royal = next(making("royal_flush"))
        box = Box(royal.hole, tuple(table.rules["side"]), at_the_limit=True)
        yield _alone(table, "cap", "A royal flush at the greatest stakes, under the cap", royal, box)


def _spots(table: HouseTable, seat: int) -> Case:
    wagers = [wager for wager in table.settings.rules.wagers if Spot(seat, wager) in table.wired]
    steps = [step for wager in wagers for step in (f"place {seat} {wager}", f"expect chips {seat} {wager}", "clear")]
    title = f"Seat {seat} senses a chip on {', '.join(map(spoken, wagers))}"
    return Case(f"spots-seat-{seat}", title, [*steps, f"expect chips {seat}"])


def _lamps(table: HouseTable) -> Iterator[Case]:
    for seat in table.seats if table.rules["jackpot"]["offered"] else ():
        if Lamp(seat) in table.wired:
            bets = Round(table, {seat: Box(_WIN.hole, jackpot=True)}, _WIN.board, _WIN.dealer).bets()
            steps = ["expect lamps none", *bets, f"expect lamps {seat}"]
            yield Case(f"lamps-seat-{seat}", f"A jackpot wager lights the lamp of seat {seat}", steps)
    if Lamp(None) in table.wired:
        steps = ["expect lamps none", "key call_supervisor", "expect lamps alert"]
        yield Case("lamps-alert", "A call for a supervisor lights the alert lamp", steps)


def _dealing_order(table: HouseTable, name: str, title: str, seats: list[int]) -> Case:
    holes = pairs_from(deck_without(*_WIN.board, *_WIN.dealer))
    side = tuple(table.rules["side"])
    boxes = {seat: Box(hole, side) for seat, hole in zip(seats, holes, strict=False)}
    return Case.playing(f"order-{name}", title, Round(table, boxes, _WIN.board, _WIN.dealer))


def _decisions(table: HouseTable) -> Iterator[Case]:
    rules = table.rules
    full_house = next(making("full_house"))
    plays = {"flop": "on the flop", "river": "on the river"}
    for street, when in (plays | ({"before_deal": "unseen"} if rules["boxes_per_player"] > 1 else {})).items():
        box = Box(_WIN.hole, street=street)
        yield _alone(table, f"play-{street.replace('_', '-')}", f"The box plays {when}", _WIN, box)
    for times in table.settings.rules.preflop[:-1]:
        box = Box(_WIN.hole, times=times)
        yield _alone(table, f"play-{times}x", f"The box plays {times}× before the flop", _WIN, box)
    for street in ("preflop", "flop", "river") if rules["fold"] == "any_street" else ("river",):
        box = Box(full_house.hole, tuple(rules["side"]), rules["jackpot"]["offered"], plays=False, street=street)
        title = f"A box with every wager folds a full house {plays.get(street, 'before the flop')}"
        yield _alone(table, f"fold-{street}", title, full_house, box)


def _alone(table: HouseTable, name: str, title: str, deal: Deal, box: Box) -> Case:
    return Case.playing(f"game-{name}", title, Round(table, {1: box}, deal.board, deal.dealer))
