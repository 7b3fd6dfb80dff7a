"""The amounts that a dealer keys, and how long they last."""

from collections.abc import Collection, Iterator

from controller.game import events
from controller.game.events import Stamp
from controller.game.play import felt
from controller.game.refusal import Refused, require_supervisor
from controller.game.results.signatures import large_wins
from controller.game.round import Round
from controller.game.round.boxes import Amounts
from controller.game.settlement import outside_limits
from controller.game.state import State
from controller.game.terms import Choice, Wager
from controller.game.wording import Noted, Phrase, Refusal
from controller.game.wording.phrase import amount_of


def _is_a_play(round_: Round, seat: int, amounts: Amounts) -> bool:
    """Whether those amounts have a Play that this seat may have made."""
    if Wager.ANTE not in amounts:
        return False
    return amounts.get(Wager.PLAY) in [amounts[Wager.ANTE] * size for size in round_.play_multiples(seat)]


def key_stakes(state: State, event: events.KeyStakes, stamp: Stamp) -> Phrase | None:
    round_ = state.round
    amounts = event.amounts
    seat = event.seat
    for wager in amounts:
        if wager not in felt.wagers_now(state, seat):
            raise Refused(Refusal.NO_SUCH_WAGER(seat=seat, wager=wager))
    if stray := amounts.keys() - {Wager.ANTE, Wager.PLAY, *round_.rules.side_names}:
        raise Refused(Refusal.NO_AMOUNT_TO_KEY(wager=min(stray)))
    if event.play and not event.ante:
        raise Refused(Refusal.KEY_THE_ANTE())
    if event.play and not _is_a_play(round_, seat, amounts):
        raise Refused(Refusal.WRONG_PLAY(streets=_streets(round_, seat), multiples=round_.play_multiples(seat)))
    stakes = round_.stakes
    stakes.amounts[seat] = amounts
    stakes.dropped.pop(seat, None)
    locked = stakes.locked.get(seat, {})
    if not (changed := [wager for wager in locked if locked[wager] != amounts.get(wager)]):
        return None
    require_supervisor(stamp)
    stakes.locked[seat] = _only(locked.keys(), amounts)
    rekeyed = [Noted.REKEYED(wager=each, **amount_of(locked[each], round_.setup.denomination)) for each in changed]
    return Noted.STAKES(seat=seat, clauses=rekeyed)


def _streets(round_: Round, seat: int) -> list[Phrase]:
    return [Noted.STREET(street=street) for street in round_.play_streets(seat)]


def _outside_limits(round_: Round, seat: int) -> list[Phrase]:
    amounts = round_.stakes.of(seat)
    return [Noted.OUTSIDE_LIMITS(wager=wager) for wager in outside_limits(round_.rules, amounts)]


def closing_notes(round_: Round) -> Iterator[Phrase]:
    """The notes about amounts that go on the record at the close, when it is known which of them stood."""
    for seat, box in round_.boxes.items():
        if outside := _outside_limits(round_, seat):
            yield Noted.STAKES(seat=seat, clauses=outside)
        if box.choice is Choice.PLAY and not round_.street_of(seat):
            yield Noted.PLAY_UNSEEN(seat=seat, streets=_streets(round_, seat))


def lock_stakes(round_: Round) -> None:
    """Locks the keyed amounts, but for a Play that is still provisional.

    A slip of the finger is the dealer's to mend until the round moves on, and a supervisor's after that.
    """
    round_.stakes.locked = {
        seat: _only(amounts.keys() - {Wager.PLAY}, amounts) if round_.boxes[seat].undecided else amounts
        for seat, amounts in round_.stakes.amounts.items()
        if seat in round_.boxes
    }


def lock_large_wins(round_: Round) -> None:
    """Locks the amounts of each box that they give a large win, so that a dealer alone cannot key that win away."""
    for seat in large_wins(round_):
        round_.stakes.locked[seat] = round_.stakes.of(seat)


def forget_stale_stakes(state: State) -> None:
    """Drops each amount whose wager has gone, since the chips that come back may be others."""
    stakes = state.round.stakes
    for seat, amounts in list(stakes.amounts.items()):
        live = amounts.keys() & felt.wagers_now(state, seat)
        if Wager.ANTE not in live or not _is_a_play(state.round, seat, amounts):
            live.discard(Wager.PLAY)
        if gone := amounts.keys() - live:
            stakes.dropped[seat] = {**stakes.dropped.get(seat, {}), **_only(gone, amounts)}
            stakes.amounts[seat] = _only(live, amounts)
        if seat in stakes.locked:
            stakes.locked[seat] = _only(live, stakes.locked[seat])


def _only(wagers: Collection[str], amounts: Amounts) -> Amounts:
    return {wager: amount for wager, amount in amounts.items() if wager in wagers}
