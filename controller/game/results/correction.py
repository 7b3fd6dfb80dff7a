"""What a correction changes: each wager as it was, as it is, and the money to move."""

from collections.abc import Iterator
from fractions import Fraction

from controller.game.cards import UNREAD
from controller.game.denomination import Denomination
from controller.game.money import parse_odds
from controller.game.results.outcome import dealt_round, turned_at_showdown
from controller.game.round import Round
from controller.game.round.amendment import Settled
from controller.game.round.deal import Owner, Place
from controller.game.rules import Rules
from controller.game.settlement import settle
from controller.game.shapes import DealtRound, DealtSeat, Outcome, Result, SeatResult
from controller.game.terms import Wager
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
        return parse_odds(self.odds) if self.odds else known.get(self.outcome) if self.outcome else None


_NO_WAGER = Call(outcome=Outcome.PUSH, stake=0, net=0)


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

    def advice(self, currency: Denomination) -> Phrase:
        if self.move is not None:
            return _advice(self.move, currency)
        was, now = (self.was or _NO_WAGER).in_stakes, (self.now or _NO_WAGER).in_stakes
        if was is None or now is None:
            return Moved.UNKNOWN()
        return (Moved.PAY_TIMES if now > was else Moved.TAKE_TIMES)(times=str(abs(now - was)))


class SeatChange(MachineModel):
    """How a correction changes one seat. It has a `move` only if every wager has, so no part is taken for the whole."""

    seat: int
    wagers: list[WagerChange]
    move: int | None

    def advice(self, currency: Denomination) -> list[Phrase]:
        if self.move is not None:
            return [_advice(self.move, currency)]
        return [Moved.ON_WAGER(wager=each.wager, move=each.advice(currency)) for each in self.wagers]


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

    With `is_for_the_pit`, the moves are from the version before, which may not be what was really paid.
    """

    cards: list[CardChange]
    seats: list[SeatChange]
    is_for_the_pit: bool = False

    def advice(self, currency: Denomination) -> list[Phrase]:
        if self.is_for_the_pit and self.seats:
            return [Moved.BY_THE_PIT()]
        moving = [each for each in self.seats if each.move != 0]
        return [Moved.AT_SEAT(seat=each.seat, clauses=each.advice(currency)) for each in moving] or [Moved.NO_MONEY()]


def _advice(move: int, currency: Denomination) -> Phrase:
    return (Moved.PAY if move > 0 else Moved.TAKE)(**amount_of(abs(move), currency)) if move else Moved.NOTHING()


def as_settled(round_: Round) -> Settled:
    dealt, turned = dealt_round(round_), turned_at_showdown(round_)
    seats = [seat if seat.seat in turned else seat.model_copy(update={"cards": (None, None)}) for seat in dealt.seats]
    return Settled(
        dealt=dealt.model_copy(update={"seats": seats}),
        result=round_.result and without_mucked_hands(round_.result, set(turned)),
        awards=round_.awards.claims,
        handed_over={seat: round_.awards.worth(seat) for seat in round_.awards.claims},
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
    after, seats = as_settled(round_), []
    for was, now in zip(before.dealt.seats, after.dealt.seats, strict=True):
        old = _calls(was := _with_stakes_of(now, was), _result_at(round_.rules, before, was))
        new = {} if round_.void_reason else _calls(now, _shown_at(after, now.seat))
        if before.awards.get(now.seat) != after.awards.get(now.seat):
            # The ledger may know of more than this table paid.
            paid = None if round_.amendment.is_left_to_the_pit else round_.awards.paid_out.get(now.seat)
            old |= _award(paid or before.handed_over.get(now.seat, 0))
            new |= _award(after.handed_over.get(now.seat, 0))
        cards_differ = _cards_of(before, was) != _cards_of(after, now)
        if changes := list(_wager_changes((*round_.rules.wagers, _AWARD), old, new, cards_differ)):
            moves = [change.move for change in changes]
            total = None if None in moves else sum(filter(None, moves))
            seats.append(SeatChange(seat=now.seat, wagers=changes, move=total))
    cards = list(_card_changes(before.dealt, after.dealt, round_.deal.keyed))
    return Correction(
        cards=cards, seats=seats, is_for_the_pit=round_.amendment.is_left_to_the_pit and round_.version > 2
    )


def _cards_of(settled: Settled, seat: DealtSeat) -> object:
    return settled.dealt.board, settled.dealt.dealer, seat.cards, seat.folded


def _with_stakes_of(now: DealtSeat, was: DealtSeat) -> DealtSeat:
    """The earlier seat, with any amount that has been keyed since. That was on the felt all along."""
    keyed = {str(wager): now.stakes.get(wager) for wager, stake in was.stakes.items() if stake is None}
    keyed.pop(Wager.BLIND, None)
    return DealtSeat.model_validate(was.model_dump() | keyed | {"street": None})


def _shown_at(settled: Settled, seat: int) -> SeatResult | None:
    return next((each for each in settled.result.seats if each.seat == seat), None) if settled.result else None


def _result_at(rules: Rules, settled: Settled, seat: DealtSeat) -> SeatResult | None:
    """What was shown, with the amounts that it lacked."""
    if not (shown := _shown_at(settled, seat.seat)):
        return None
    again = settle(rules, settled.dealt.model_copy(update={"seats": [seat]})).seats[0].net
    net = {wager: again.get(wager) if amount is None else amount for wager, amount in shown.net.items()}
    return shown.model_copy(update={"net": net})


def _calls(seat: DealtSeat, result: SeatResult | None) -> dict[str, Call]:
    calls = {}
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
        was, now = old.get(wager, _NO_WAGER), new.get(wager, _NO_WAGER)
        if was != now or (cards_differ and not now.outcome):
            move = None if was.net is None or now.net is None else now.net - was.net
            name = "award" if (is_the_award := wager == _AWARD) else wager
            yield WagerChange(wager=name, was=old.get(wager), now=new.get(wager), move=move, is_the_award=is_the_award)


def _card_changes(before: DealtRound, after: DealtRound, keyed: set[Place]) -> Iterator[CardChange]:
    hands: list[tuple[Owner, tuple[str | None, ...], tuple[str | None, ...]]] = [
        ("board", before.board, after.board),
        ("dealer", before.dealer, after.dealer),
        *((now.seat, was.cards, now.cards) for was, now in zip(before.seats, after.seats, strict=True)),
    ]
    for owner, old, new in hands:
        for position, (was, now) in enumerate(zip(old, new, strict=True)):
            if now and was != now and Place(owner, position) in keyed:
                yield CardChange(owner=owner, position=position, was=was or UNREAD, now=now)
