"""What a correction changes: each wager as it was, as it is, and the money to move."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple, Self

from controller.game.cards import UNREAD
from controller.game.denomination import Denomination
from controller.game.money import parse_odds
from controller.game.results.outcome import dealt_round, turned_at_showdown
from controller.game.round import Round
from controller.game.round.amendment import Settled
from controller.game.round.deal import Place
from controller.game.rules import Rules
from controller.game.rules.legality import play_fault
from controller.game.settlement import settle
from controller.game.shapes import DealtRound, DealtSeat, Outcome, Result, SeatResult
from controller.game.terms import Owner, Wager
from controller.game.wording import Moved, Phrase
from controller.game.wording.phrase import amount_of
from controller.validation import MachineModel

# Not a name that a side wager can have.
_AWARD = "the award"


class Call(MachineModel):
    """How one wager was settled. With no `outcome` the table does not know it, and with no `net` not its amount."""

    outcome: Outcome | None = None
    odds: str | None = None
    stake: int | None = None
    net: int | None = None

    @property
    def in_stakes(self) -> Fraction | None:
        known = {Outcome.LOSE: Fraction(-1), Outcome.PUSH: Fraction(0)}
        if self.odds:
            return parse_odds(self.odds)
        return known.get(self.outcome) if self.outcome else None


_NO_WAGER = Call(outcome=Outcome.PUSH, stake=0, net=0)


class Words(NamedTuple):
    """The words for a change that is up or down for the player, in money or in multiples of a wager."""

    up: Moved
    down: Moved
    times_up: Moved
    times_down: Moved

    def of(self, move: int, currency: Denomination) -> Phrase:
        return (self.up if move > 0 else self.down)(**amount_of(abs(move), currency)) if move else Moved.NOTHING()


AS_AN_ORDER = Words(Moved.PAY, Moved.TAKE, Moved.PAY_TIMES, Moved.TAKE_TIMES)
AS_A_DIFFERENCE = Words(Moved.MORE, Moved.LESS, Moved.MORE_TIMES, Moved.LESS_TIMES)


class WagerChange(MachineModel):
    """How a correction changes one wager.

    `was` or `now` is None where there is no such wager. `move` goes to the player, and is negative if they owe it.

    The jackpot has two: `jackpot` is the chip that was collected, and `award` all that is handed over for it.
    """

    wager: str
    was: Call | None
    now: Call | None
    move: int | None
    is_the_award: bool = False
    """Whether this is the jackpot's `award`, and not a side wager of that name."""

    def advice(self, currency: Denomination, words: Words) -> Phrase:
        if self.move is not None:
            return words.of(self.move, currency)
        was = self.was or _NO_WAGER
        now = self.now or _NO_WAGER
        is_one_stake = not (self.was and self.now) or was.stake == now.stake
        if was.in_stakes is None or now.in_stakes is None or not is_one_stake:
            return Moved.UNKNOWN()
        times = now.in_stakes - was.in_stakes
        return (words.times_up if times > 0 else words.times_down)(times=str(abs(times)))


class SeatChange(MachineModel):
    """How a correction changes one seat. It has a `move` only if every wager has, so no part is taken for the whole."""

    seat: int
    wagers: list[WagerChange]
    move: int | None

    @classmethod
    def of(cls, seat: int, wagers: list[WagerChange]) -> Self:
        moves = [change.move for change in wagers]
        return cls(seat=seat, wagers=wagers, move=None if None in moves else sum(filter(None, moves)))

    def advice(self, currency: Denomination, words: Words) -> list[Phrase]:
        if self.move is not None:
            return [words.of(self.move, currency)]
        return [Moved.ON_WAGER(wager=each.wager, move=each.advice(currency, words)) for each in self.wagers]


class CardChange(MachineModel):
    owner: Owner
    position: int
    was: str
    now: str

    @property
    def place(self) -> Phrase:
        return Place(self.owner, self.position).name


class Correction(MachineModel):
    """Every change between two versions of a round.

    With `is_for_the_pit`, nobody at the table moves this money. The pit moves what the box's account then shows.
    """

    cards: list[CardChange]
    seats: list[SeatChange]
    is_for_the_pit: bool = False

    @property
    def words(self) -> Words:
        return AS_A_DIFFERENCE if self.is_for_the_pit else AS_AN_ORDER

    def advice(self, currency: Denomination) -> list[Phrase]:
        moving = [each for each in self.seats if each.move != 0]
        seats = [Moved.AT_SEAT(seat=each.seat, clauses=each.advice(currency, self.words)) for each in moving]
        if self.is_for_the_pit:
            return [*seats, Moved.BY_THE_PIT()]
        return seats or [Moved.NO_MONEY()]


def as_settled(round_: Round) -> Settled:
    dealt = dealt_round(round_)
    turned = turned_at_showdown(round_)
    seats = [seat if seat.seat in turned else seat.model_copy(update={"cards": (None, None)}) for seat in dealt.seats]
    return Settled(
        dealt=dealt.model_copy(update={"seats": seats, "extra": dealt.extra if "extra" in turned else None}),
        result=round_.result and without_mucked_hands(round_.result, turned),
        awards=round_.awards.claims,
        handed_over={seat: round_.awards.worth(seat) for seat in round_.awards.claims},
        is_void=bool(round_.void_reason),
    )


def without_mucked_hands(result: Result, turned: set[Owner]) -> Result:
    nameless = dict.fromkeys(("hand", "name", "best_five"))
    seats = [seat if seat.seat in turned else seat.model_copy(update=nameless) for seat in result.seats]
    return result.model_copy(update={"seats": seats})


def amendment_of(round_: Round) -> Correction | None:
    """What the amendment that made this version changed, if one did."""
    return correction_of(round_.amendment.before, round_) if round_.amendment.before else None


def is_uncorrected(round_: Round) -> bool:
    """Whether this is an amendment that has so far changed nothing."""
    before = round_.amendment.before
    return bool(before and before.dealt == as_settled(round_).dealt and not correction_of(before, round_).seats)


def correction_of(before: Settled, round_: Round) -> Correction:
    after = as_settled(round_)
    seats = []
    for seat in round_.boxes:
        changes = changes_on_the_felt(round_.rules, before, after, seat, {})
        if before.awards.get(seat) != after.awards.get(seat):
            changes += change_of_award(before.handed_over.get(seat, 0), after.handed_over.get(seat, 0))
        if changes:
            seats.append(SeatChange.of(seat, changes))
    cards = list(_card_changes(before.dealt, after.dealt, round_.deal.keyed))
    return Correction(cards=cards, seats=seats, is_for_the_pit=round_.is_amended)


def changes_on_the_felt(
    rules: Rules, before: Settled, after: Settled, seat: int, keyed: Mapping[str, int]
) -> list[WagerChange]:
    """How one box's wagers differ between two versions, its jackpot award aside.

    An amount that only the later version has, or that is `keyed` since, was on the felt all along.
    """
    now = _with_stakes(rules, _seat_of(after, seat), keyed)
    since = {wager: stake for wager, stake in now.stakes.items() if stake}
    was = _with_stakes(rules, _seat_of(before, seat), {**keyed, **since})
    cards_differ = _cards_of(before, was) != _cards_of(after, now)
    return list(_wager_changes(rules.wagers, _calls(rules, before, was), _calls(rules, after, now), cards_differ))


def as_first_called(seat: SeatChange) -> SeatChange:
    """The change at a seat that has had no result, and so no money: each wager moves all that it now gains."""
    calls = [(each, each.now) for each in seat.wagers if each.now and each.now.outcome]
    return SeatChange.of(seat.seat, [each.model_copy(update={"was": None, "move": now.net}) for each, now in calls])


def change_of_award(was: int | None, now: int | None) -> list[WagerChange]:
    """The change between two amounts that a box gets for the jackpot, if there is one. None is not known."""
    return list(_wager_changes((_AWARD,), _award(was), _award(now), cards_differ=False))


def _seat_of(settled: Settled, seat: int) -> DealtSeat:
    return next(each for each in settled.dealt.seats if each.seat == seat)


def _cards_of(settled: Settled, seat: DealtSeat) -> object:
    return settled.dealt.board, settled.dealt.dealer, settled.dealt.extra, seat.cards, seat.folded


def _with_stakes(rules: Rules, seat: DealtSeat, keyed: Mapping[str, int]) -> DealtSeat:
    """A seat, with those amounts for the stakes that it lacks. A Play that does not go with its Ante stays unknown."""
    filled = {str(wager): keyed.get(wager) for wager, stake in seat.stakes.items() if stake is None}
    filled.pop(Wager.BLIND, None)
    ante = filled.get(Wager.ANTE, seat.ante)
    play = filled.get(Wager.PLAY)
    if play and (not ante or play_fault(rules, ante, play, None)):
        del filled[Wager.PLAY]
    return DealtSeat.model_validate(seat.model_dump() | filled | {"street": None})


def _shown_at(settled: Settled, seat: int) -> SeatResult | None:
    return next((each for each in settled.result.seats if each.seat == seat), None) if settled.result else None


def _result_at(rules: Rules, settled: Settled, seat: DealtSeat) -> SeatResult | None:
    """What was shown, with the amounts that it lacked."""
    if not (shown := _shown_at(settled, seat.seat)):
        return None
    again = settle(rules, settled.dealt.model_copy(update={"seats": [seat]})).seats[0].net
    net = {wager: again.get(wager) if amount is None else amount for wager, amount in shown.net.items()}
    return shown.model_copy(update={"net": net})


def _calls(rules: Rules, settled: Settled, seat: DealtSeat) -> dict[str, Call]:
    if settled.is_void:
        return {}
    calls = {}
    result = _result_at(rules, settled, seat)
    for wager, stake in seat.stakes.items():
        if wager == Wager.JACKPOT:
            calls[wager] = Call(outcome=Outcome.LOSE, stake=stake, net=stake and -stake)
        elif result:
            verdict = result.wagers[wager]
            net = 0 if verdict.outcome is Outcome.PUSH else result.net[wager]
            calls[wager] = Call(outcome=verdict.outcome, odds=verdict.odds, stake=stake, net=net)
        else:
            calls[wager] = Call(stake=stake)
    return calls


def _award(handed_over: int | None) -> dict[str, Call]:
    return {} if handed_over == 0 else {_AWARD: Call(outcome=Outcome.WIN, net=handed_over)}


def _wager_changes(
    wagers: tuple[str, ...], old: dict[str, Call], new: dict[str, Call], cards_differ: bool
) -> Iterator[WagerChange]:
    """The wagers whose calls differ, and those that the table cannot call if the cards have changed."""
    for wager in wagers:
        was = old.get(wager, _NO_WAGER)
        now = new.get(wager, _NO_WAGER)
        if was != now or (cards_differ and not now.outcome):
            move = None if was.net is None or now.net is None else now.net - was.net
            name = "award" if (is_the_award := wager == _AWARD) else wager
            yield WagerChange(wager=name, was=old.get(wager), now=new.get(wager), move=move, is_the_award=is_the_award)


def _card_changes(before: DealtRound, after: DealtRound, keyed: set[Place]) -> Iterator[CardChange]:
    for owner, new in after.hands.items():
        for position, (now, was) in enumerate(zip_longest(new, before.hands[owner])):
            if now and was != now and Place(owner, position) in keyed:
                yield CardChange(owner=owner, position=position, was=was or UNREAD, now=now)
