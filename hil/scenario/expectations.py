"""The steps that say what the display, the lamps and the meters must show. Each waits until it is so."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from controller.game.cards import write_cards
from controller.game.hands import Category
from controller.game.holds import Hold
from controller.game.shapes import SeatResult
from controller.game.state import Phase
from controller.game.terms import POOLS, Award, Choice, Street, Wager
from controller.game.view import Felt
from controller.game.view.shape import SeatView
from controller.table.requests import Screen
from hil.bench import DEALER
from hil.scenario.actions import AnyWager, Cards, Seat, Text
from hil.scenario.crew import Mismatch, ScenarioCrew, words_on
from hil.scenario.words import Rest, Word, step

_CALL = re.compile(rf"({'|'.join(Wager)}) (take|push|pay(?: \d+(?::| for )\d+)?|-?\d+)")


def _calls(words: list[str]) -> dict[str, str]:
    parts = [" ".join(part.split()) for part in " ".join(words).lower().split(",")]
    if wrong := [part for part in parts if not _CALL.fullmatch(part)]:
        raise ValueError(f"{wrong[0]!r:.40} is not a call such as: ante push, blind pay 3:2, trips take.")
    if len(calls := dict(part.split(" ", 1) for part in parts)) < len(parts):
        raise ValueError("a wager is named twice.")
    return calls


def _hold(word: str) -> str:
    if word.upper() not in (*Hold, "NONE"):
        raise ValueError(f"{word!r:.20} is not a hold. Give H1 to H{len(Hold)}, or none.")
    return word.upper()


Calls = Annotated[dict[str, str], BeforeValidator(_calls), Rest]
# With a sign, it counts from where the meter stood when the scenario began.
Amount = Annotated[str, Field(pattern=r"^[+-]?[0-9]{1,15}$")]


def _listed(words: Iterable[str]) -> str:
    return " ".join(words) or "none"


def _pairs(calls: Mapping[str, str]) -> str:
    return ", ".join(f"{wager} {calls[wager]}" for wager in Wager if wager in calls) or "no result"


def calls_of(result: SeatResult | None) -> str:
    said, wagers = {"win": "pay", "lose": "take", "push": "push"}, result.wagers if result else {}
    return _pairs({wager: f"{said[each.outcome]} {each.odds or ''}".strip() for wager, each in wagers.items()})


def _amount(crew: ScenarioCrew, written: str, pool: Award) -> int:
    return int(written) + (crew.opening_meters.get(pool, 0) if written[0] in "+-" else 0)


@step("expect phase")
def phase(crew: ScenarioCrew, phase: Annotated[Phase, Word]) -> None:
    crew.expect(phase, lambda: crew.view.phase)


@step("expect hold")
def hold(crew: ScenarioCrew, code: Annotated[str, BeforeValidator(_hold)]) -> None:
    crew.expect(
        code, lambda: crew.view.prompt.hold or "NONE", lambda: f"{crew.view.prompt.hold}: {crew.view.prompt.text}"
    )


@step("expect says")
def says(crew: ScenarioCrew, text: Text) -> None:
    def shown() -> str:
        return words_on(crew.bench.screen)

    crew.expect(text, lambda: text if text.casefold() in shown().casefold() else None, shown)


@step("expect never")
def never(crew: ScenarioCrew, text: Text) -> None:
    for frame in list(crew.bench.frames):
        if text.casefold() in (shown := words_on(Screen.model_validate_json(frame))).casefold():
            raise Mismatch(f"never {text!r}", shown)


@step("expect hidden")
def hidden(crew: ScenarioCrew) -> None:
    for frame in list(crew.bench.frames):
        if faces := re.findall(r"\b[2-9TJQKA][shdc]\b", frame):
            raise Mismatch("no card's face on any screen so far", " ".join(faces))


@step("expect out")
def out(crew: ScenarioCrew, cards: int) -> None:
    crew.expect(cards, lambda: crew.view.cards_out)


def _faces(crew: ScenarioCrew, cards: Cards, hand: Callable[[Felt], list[str]]) -> None:
    crew.expect(write_cards(cards), lambda: " ".join(hand(crew.view.felt)))


@step("expect board")
def board(crew: ScenarioCrew, cards: Cards) -> None:
    _faces(crew, cards, lambda felt: felt.board.cards)


@step("expect dealer")
def dealer(crew: ScenarioCrew, cards: Cards) -> None:
    _faces(crew, cards, lambda felt: felt.dealer.cards)


@step("expect cards")
def cards_at(crew: ScenarioCrew, seat: Seat, cards: Cards) -> None:
    _faces(crew, cards, lambda felt: hand.cards if (hand := felt.seats[seat - 1].hand) else [])


@step("expect hand")
def category_at(crew: ScenarioCrew, seat: Seat, category: Annotated[Category, Word]) -> None:
    crew.expect(category, lambda: result.hand if (result := crew.seat(seat).result) else None)


@step("expect chips")
def chips(crew: ScenarioCrew, seat: Seat, *wagers: AnyWager) -> None:
    crew.expect(
        _listed(sorted(wagers)), lambda: _listed(sorted(w for w, at in crew.seat(seat).spots.items() if at.chip))
    )


@step("expect wagers")
def wagered(crew: ScenarioCrew, seat: Seat, *wagers: AnyWager) -> None:
    def seen() -> str:
        return _listed(sorted(wager for wager, spot in crew.seat(seat).spots.items() if spot.wagered))

    crew.expect(_listed(sorted(wagers)), seen)


@step("expect decision")
def decision(
    crew: ScenarioCrew, seat: Seat, choice: Annotated[Choice, Word], street: Annotated[Street | None, Word] = None
) -> None:
    crew.expect(f"{choice} {street or ''}", lambda: f"{(at := crew.seat(seat)).choice} {(street and at.street) or ''}")


@step("expect seat")
def calls(crew: ScenarioCrew, seat: Seat, calls: Calls) -> None:
    crew.expect(_pairs(calls), lambda: calls_of(crew.seat(seat).result))


@step("expect net")
def net(crew: ScenarioCrew, seat: Seat, gains: Calls) -> None:
    def seen() -> str:
        nets = {each: result.net[each] for each in result.wagers} if (result := crew.seat(seat).result) else {}
        return _pairs({wager: str(nets.get(Wager(wager))) for wager in gains})

    crew.expect(_pairs(gains), seen)


@step("expect award")
def award(
    crew: ScenarioCrew, seat: Seat, award: Annotated[Award | Literal["none"], Word], amount: Amount | None = None
) -> None:
    worth = _amount(crew, amount, award) if amount and isinstance(award, Award) else ""
    crew.expect(f"{award} {worth}", lambda: f"{(at := crew.seat(seat)).award or 'none'} {_gain(at) if amount else ''}")


def _gain(seat: SeatView) -> int | None:
    return seat.result.net[Wager.JACKPOT] if seat.result and seat.award not in POOLS else seat.award_amount


@step("expect handover")
def handover(crew: ScenarioCrew, seat: Seat, amount: Amount) -> None:
    crew.expect(int(amount), lambda: crew.seat(seat).award_amount)


@step("expect meter")
def meter(crew: ScenarioCrew, pool: Annotated[Award, Word], amount: Amount) -> None:
    crew.expect(_amount(crew, amount, pool), lambda: crew.view.meters.get(pool))


@step("expect lamps")
def lamps(crew: ScenarioCrew, *lit: Annotated[Literal["alert", "none"] | Seat, Word]) -> None:
    wanted = sorted(str(each) for each in lit if each != "none")
    crew.expect(_listed(wanted), lambda: _listed(sorted(str(lamp.seat or "alert") for lamp in crew.rig.lit())))


@step("expect record")
def record(crew: ScenarioCrew, what: Annotated[Literal["closed", "void", "amended"], Word]) -> None:
    def seen() -> str:
        route = f"/api/rounds/{crew.view.last_closed}"
        felt = crew.bench.http.get(route, headers=crew.bench.authorization(crew.view.dealer or DEALER)).json()
        if crew.view.last_closed < crew.first_round:
            return "no round has closed"
        return "void" if felt["void"] else "amended" if felt["version"] > 1 else "closed"

    crew.expect(what, seen)
