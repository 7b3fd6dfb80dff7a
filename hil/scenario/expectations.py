"""The steps that say what the display, the lamps and the meters must show. Each waits until it is so."""

import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from math import ceil, floor
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from controller.game.cards import write_cards
from controller.game.hands import Category
from controller.game.money import MAX_AWARD, MICRO, Rate
from controller.game.play.holds import Hold
from controller.game.round.phases import Phase
from controller.game.shapes import SeatResult
from controller.game.terms import Choice, Name, Street, Wager
from controller.game.view import Felt
from controller.game.view.shape import SeatView
from controller.table.requests import Screen
from hil.crew import Crew, Mismatch, OneOf
from hil.scenario.actions import AnyWager, Cards, Seat, Text
from hil.scenario.words import Rest, Word, step

_CALL = re.compile(r"\w+ (take|push|pay(?: \d+(?::| for )\d+)?|-?\d+)")


def _calls(words: list[str]) -> dict[str, str]:
    parts = [" ".join(part.split()) for part in " ".join(words).lower().split(",")]
    if wrong := [part for part in parts if not _CALL.fullmatch(part)]:
        raise ValueError(f"{wrong[0]!r:.40} is not a call such as: ante push, blind pay 3:2, play take.")
    if len(calls := dict(part.split(" ", 1) for part in parts)) < len(parts):
        raise ValueError("a wager is named twice.")
    return calls


def _hold(word: str) -> str:
    if word.upper() not in (*Hold, "NONE"):
        raise ValueError(f"{word!r:.20} is not a hold. Give H1 to H{len(Hold)}, or none.")
    return word.upper()


Calls = Annotated[dict[str, str], BeforeValidator(_calls), Rest]
# With a sign, it counts from where the meter stood when the scenario began, or at `note meters`.
Amount = Annotated[str, Field(pattern=r"^[+-]?[0-9]{1,15}$")]
Units = Annotated[int, Field(ge=0, le=MAX_AWARD)]
Pool = Annotated[Name, Word]


def words_on(screen: Screen) -> str:
    view = screen.view
    of_seats = [text for seat in view.felt.seats for text in (seat.fault, *seat.remarks)]
    texts = (view.prompt.text, view.prompt.detail, *(notice.text for notice in view.notices), *of_seats)
    return " | ".join(filter(None, (*texts, screen.refusal.text if screen.refusal else None)))


def _listed(words: Iterable[str]) -> str:
    return " ".join(words) or "none"


def _pairs(calls: Mapping[str, str]) -> str:
    return ", ".join(f"{wager} {calls[wager]}" for wager in sorted(calls)) or "no result"


def calls_of(result: SeatResult | None) -> str:
    said = {"win": "pay", "lose": "take", "push": "push"}
    wagers = result.wagers if result else {}
    return _pairs({wager: f"{said[each.outcome]} {each.odds or ''}".strip() for wager, each in wagers.items()})


def _amount(crew: Crew, written: str, pool: str) -> int:
    """An amount as written or, if it has a sign, that far from the pool's opening meter.

    Where there is one meter, that is the pool of every award.
    """
    meters = crew.opening_meters
    opening = sum(meters.values()) if len(meters) == 1 else meters.get(pool, 0)
    return opening + int(written) if written[0] in "+-" else int(written)


@step("expect phase")
def phase(crew: Crew, phase: Annotated[Phase, Word]) -> None:
    crew.expect(phase, lambda: crew.view.phase)


@step("expect hold")
def hold(crew: Crew, code: Annotated[str, BeforeValidator(_hold)]) -> None:
    crew.expect(
        code, lambda: crew.view.prompt.hold or "NONE", lambda: f"{crew.view.prompt.hold}: {crew.view.prompt.text}"
    )


@step("expect says")
def says(crew: Crew, text: Text) -> None:
    def shown() -> str:
        return words_on(crew.rig.screen)

    crew.expect(text, lambda: text if text.casefold() in shown().casefold() else None, shown)


@step("expect never")
def never(crew: Crew, text: Text) -> None:
    for screen in crew.rig.shown.copy():
        if text.casefold() in (shown := words_on(screen)).casefold():
            raise Mismatch(f"never {text!r}", shown)


@step("expect hidden")
def hidden(crew: Crew) -> None:
    for screen in crew.rig.shown.copy():
        if faces := re.findall(r"\b[2-9TJQKA][shdc]\b", screen.model_dump_json()):
            raise Mismatch("no card's face on any screen so far", " ".join(faces))


@step("expect out")
def out(crew: Crew, cards: int) -> None:
    crew.expect(cards, lambda: crew.view.cards_out)


def _faces(crew: Crew, cards: Cards, hand: Callable[[Felt], list[str]]) -> None:
    crew.expect(write_cards(cards), lambda: " ".join(hand(crew.view.felt)))


@step("expect board")
def board(crew: Crew, cards: Cards) -> None:
    _faces(crew, cards, lambda felt: felt.board.cards)


@step("expect dealer")
def dealer(crew: Crew, cards: Cards) -> None:
    _faces(crew, cards, lambda felt: felt.dealer.cards)


@step("expect extra")
def extra(crew: Crew, cards: Cards) -> None:
    _faces(crew, cards, lambda felt: felt.extra.cards if felt.extra else [])


@step("expect cards")
def cards_at(crew: Crew, seat: Seat, cards: Cards) -> None:
    _faces(crew, cards, lambda felt: hand.cards if (hand := felt.seats[seat - 1].hand) else [])


@step("expect hand")
def category_at(crew: Crew, seat: Seat, category: Annotated[Category, Word]) -> None:
    crew.expect(category, lambda: result.hand if (result := crew.seat(seat).result) else None)


@step("expect chips")
def chips(crew: Crew, seat: Seat, *wagers: AnyWager) -> None:
    crew.expect(
        _listed(sorted(wagers)), lambda: _listed(sorted(w for w, at in crew.seat(seat).spots.items() if at.chip))
    )


@step("expect wagers")
def wagered(crew: Crew, seat: Seat, *wagers: AnyWager) -> None:
    def seen() -> str:
        return _listed(sorted(wager for wager, spot in crew.seat(seat).spots.items() if spot.wagered))

    crew.expect(_listed(sorted(wagers)), seen)


@step("expect decision")
def decision(
    crew: Crew, seat: Seat, choice: Annotated[Choice, Word], street: Annotated[Street | None, Word] = None
) -> None:
    crew.expect(f"{choice} {street or ''}", lambda: f"{(at := crew.seat(seat)).choice} {(street and at.street) or ''}")


@step("expect seat")
def calls(crew: Crew, seat: Seat, calls: Calls) -> None:
    crew.expect(_pairs(calls), lambda: calls_of(crew.seat(seat).result))


@step("expect net")
def net(crew: Crew, seat: Seat, gains: Calls) -> None:
    def seen() -> str:
        nets = {each: result.net[each] for each in result.wagers} if (result := crew.seat(seat).result) else {}
        return _pairs({wager: str(nets.get(wager)) for wager in gains})

    crew.expect(_pairs(gains), seen)


@step("expect award")
def award(crew: Crew, seat: Seat, award: Annotated[Name, Word], amount: Amount | None = None) -> None:
    worth = _amount(crew, amount, award) if amount else ""
    crew.expect(f"{award} {worth}", lambda: f"{(at := crew.seat(seat)).award or 'none'} {_gain(at) if amount else ''}")


def _gain(seat: SeatView) -> int | None:
    fixed = seat.result.net[Wager.JACKPOT] if seat.result and seat.result.award else None
    return fixed or seat.award_amount


@step("expect handover")
def handover(crew: Crew, seat: Seat, amount: Amount) -> None:
    crew.expect(int(amount), lambda: crew.seat(seat).award_amount)


@step("expect meter")
def meter(crew: Crew, pool: Pool, amount: Amount) -> None:
    crew.expect(_amount(crew, amount, pool), lambda: crew.view.meters.get(pool))


def _noted(crew: Crew, pool: str) -> int:
    if pool not in crew.opening_meters:
        raise Mismatch(f"a meter called {pool}", _listed(crew.opening_meters))
    return crew.opening_meters[pool]


@step("expect rise")
def rise(crew: Crew, pool: Pool, by: Annotated[Decimal, Field(ge=0, le=MAX_AWARD)], cap: Units = MAX_AWARD) -> None:
    """Expects a meter to have risen. It holds a fraction that it does not show, so a rise of 2.5 shows as 2 or as 3."""
    least, most = (min(_noted(crew, pool) + rounded(by), cap) for rounded in (floor, ceil))
    crew.expect(OneOf({least, most}), lambda: crew.view.meters.get(pool))


@step("expect share")
def share(crew: Crew, seat: Seat, pool: Pool, share: Rate) -> None:
    crew.expect(_noted(crew, pool) * share // MICRO, lambda: crew.seat(seat).award_amount)


@step("expect left")
def left(crew: Crew, pool: Pool, share: Rate, seed: Units) -> None:
    standing = _noted(crew, pool)
    crew.expect(max(seed, standing - standing * share // MICRO), lambda: crew.view.meters.get(pool))


@step("expect lamps")
def lamps(crew: Crew, *lit: Annotated[Literal["alert", "none"] | Seat, Word]) -> None:
    wanted = sorted(str(each) for each in lit if each != "none")
    crew.expect(_listed(wanted), lambda: _listed(sorted(str(lamp.seat or "alert") for lamp in crew.rig.lit())))


@step("expect record")
def record(crew: Crew, what: Annotated[Literal["closed", "void", "amended"], Word]) -> None:
    def seen() -> str:
        if crew.view.last_closed < crew.first_round:
            return "no round has closed"
        felt = crew.rig.closed_round(crew.view.last_closed)
        if felt.void:
            return "void"
        return "amended" if felt.version > 1 else "closed"

    crew.expect(what, seen)
