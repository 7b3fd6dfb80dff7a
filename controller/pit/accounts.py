"""What is still to move at each box of a closed round.

It is what the box gets as the round now stands, less all that is recorded as handed over, taken back or forgone. The
dealer settled the first version. The ledger has every entry since (`jackpot/box_accounts.py`), and the jackpot's award.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from controller.formats import archive as formats
from controller.game.results.correction import (
    AS_A_DIFFERENCE,
    SeatChange,
    WagerChange,
    as_settled,
    change_of_award,
    changes_on_the_felt,
)
from controller.game.round import Round
from controller.game.round.amendment import Settled
from controller.game.round.awards import Claim
from controller.game.terms import Wager
from controller.game.view.corrections import draw_change
from controller.game.view.shape import ChangeLine
from controller.jackpot import awards
from controller.jackpot.box_accounts import Entered, Entry, as_one_hit, entries_of, hits_of
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore
from controller.pit.filed_rounds import FiledRound, as_played

_ON_NOW = "The jackpot's award is not in this figure. It is settled on Now."
_MOVES_WITH_ITS_WAGERS = "Its pool has a share of the round's jackpot wagers, so its award will change by that too."
_NOT_HEARD = "The ledger does not have this version's jackpot award yet, so that is not in this figure."


@dataclass(frozen=True)
class Account:
    """One box's account. Amounts go to the player, or come back if they are negative."""

    seat: int
    lines: list[ChangeLine]
    """Each wager as it was settled, and as it now stands."""
    entries: list[Entered]
    moved: int
    to_move: int | None
    """None while a stake is not keyed, or if the dealer settled it by eye."""
    award: int
    """The part of `to_move` that is the jackpot's."""
    hit: int | None
    """The hit that has that part. One that is left out of this account is settled on Now."""
    stakes: dict[str, int]
    """Those that are known."""
    unkeyed: list[str]
    """The stakes that must be keyed before anything can be recorded."""
    is_open: bool
    doubt: str
    """What a supervisor should know before moving the money."""


@dataclass(frozen=True)
class _Felt:
    """One box's wagers but the jackpot's award."""

    change: SeatChange
    due: int | None
    keyed: dict[str, int]
    since: Settled
    """The version that `change` is counted from."""


@dataclass(frozen=True)
class _Award:
    """One box's jackpot money. `why_apart` says why it is settled on Now, and not with the rest."""

    held: int = 0
    worth: int = 0
    due: int = 0
    hit: Hit | None = None
    why_apart: str = ""
    caution: str = ""


def accounts_of(filed: FiledRound, ledger: LedgerStore, amended: Round | None = None) -> list[Account]:
    """The accounts that have anything to show, as they are or as an amendment would leave them."""
    rounds = [as_played(dossier) for dossier in filed.versions]
    accounts = []
    for seat in rounds[-1].boxes:
        hits = hits_of(ledger, filed.key, seat)
        award = _award(as_one_hit(hits) if hits else None, rounds[-1].awards.claims.get(seat))
        if amended and (claim := amended.awards.claims.get(seat)) != rounds[-1].awards.claims.get(seat):
            award = _award_to_be(ledger, award.hit, claim)
        elif amended and award.hit and award.hit.part and amended.jackpot_seats != rounds[-1].jackpot_seats:
            award = replace(award, caution=_MOVES_WITH_ITS_WAGERS)
        accounts.append(_account(filed, ledger, [*rounds, amended] if amended else rounds, seat, award))
    return [each for each in accounts if each.lines or each.entries or each.doubt]


def doubt_after_a_restore(ledger: LedgerStore, since: datetime) -> str:
    is_in_doubt = ledger.history.restored_at and since < ledger.history.restored_at
    return "The ledger has been restored since, so this may have moved already. Check first." if is_in_doubt else ""


def _account(filed: FiledRound, ledger: LedgerStore, rounds: list[Round], seat: int, award: _Award) -> Account:
    entries = entries_of(ledger, filed.key, seat)
    standing = [each.entry for each in entries if each.stands]
    felt = _felt(rounds, seat, standing)
    if felt.due is None and award.due:
        award = replace(award, why_apart=_ON_NOW)
    with_the_rest = 0 if award.why_apart else award.due
    changes = [*felt.change.wagers, *_change_to(award, standing)]
    is_open = felt.due != 0 or bool(with_the_rest)
    return Account(
        seat=seat,
        lines=[draw_change(each, ledger.head.currency.denomination, AS_A_DIFFERENCE) for each in changes],
        entries=entries,
        moved=sum(entry.amount for entry in standing),
        to_move=None if felt.due is None else felt.due + with_the_rest,
        award=with_the_rest,
        hit=award.hit.id if award.hit and with_the_rest else None,
        stakes=felt.keyed,
        unkeyed=_unkeyed(felt, as_settled(rounds[-1]), seat),
        is_open=is_open,
        doubt=" ".join(filter(None, _doubts(filed, ledger, award))) if is_open or award.due else award.caution,
    )


def _change_to(award: _Award, entries: list[Entry]) -> list[WagerChange]:
    """The award's line. Like the other wagers' it counts from before the entries, so it stays as they are made."""
    if not (award.due or any(entry.award or entry.award_forgone for entry in entries)):
        return []
    return change_of_award(award.held - sum(entry.award for entry in entries), award.worth)


def _award(hit: Hit | None, claim: Claim | None) -> _Award:
    booked = hit.award if hit and not hit.rejected else None
    why_apart = "" if booked == (claim and claim.award) else _NOT_HEARD
    if not hit:
        return _Award(why_apart=why_apart)
    if hit.owed and (hit.awaits_its_table or hit.needs_confirming):
        why_apart = why_apart or _ON_NOW
    return _Award(hit.paid, hit.amount if booked else 0, hit.owed - hit.to_recover, hit, why_apart)


def _award_to_be(ledger: LedgerStore, hit: Hit | None, claim: Claim | None) -> _Award:
    """What the ledger will make of a changed claim. The console can give only a fixed award, whose worth is known."""
    held = hit.paid + awards.on_slips(ledger, hit) if hit else 0
    worth = (claim and claim.handed_over) or 0
    return _Award(held, worth, worth - held - up_to(worth - held, -hit.forgone if hit else 0))


def _doubts(filed: FiledRound, ledger: LedgerStore, award: _Award) -> Iterator[str]:
    if amended := [dossier.record for dossier in filed.versions[1:]]:
        yield formats.doubt_about(amended) or doubt_after_a_restore(ledger, amended[0].closed_at)
    yield from (award.why_apart, award.caution)
    if award.hit and award.due > 0 and (on_a_slip := awards.on_slips(ledger, award.hit)):
        yield f"A slip is out for {ledger.head.currency.format(on_a_slip)} of it. Do not pay that twice."


def _felt(rounds: list[Round], seat: int, entries: list[Entry]) -> _Felt:
    """Works out what is due, version by version.

    What was forgone lessens a debt, and lapses as the debt does. An entry that closes a difference which nobody can
    work out starts the count afresh.
    """
    versions = {each.version: as_settled(each) for each in rounds}
    keyed = {wager: stake for entry in entries for wager, stake in entry.stakes.items()}
    keyed |= {wager: stake for wager, stake in _stakes_of(as_settled(rounds[-1]), seat).items() if stake}
    since = as_settled(rounds[0])
    moved = 0
    forgone = 0

    def change_to(version: Settled) -> SeatChange:
        return SeatChange.of(seat, changes_on_the_felt(rounds[-1].rules, since, version, seat, keyed))

    for number in sorted({*versions, *(entry.version or 0 for entry in entries)}):
        own = [entry for entry in entries if (entry.version or 0) == number]
        moved += sum(entry.amount - entry.award for entry in own)
        if not (version := versions.get(number)):
            continue
        difference = change_to(version).move
        is_closed = any(entry.is_all for entry in own)
        if difference is not None:
            forgone = difference - moved if is_closed else up_to(difference - moved, forgone)
        elif is_closed:
            since = version
            moved = 0
            forgone = 0
    change = change_to(as_settled(rounds[-1]))
    due = None if change.move is None else change.move - moved - up_to(change.move - moved, forgone)
    return _Felt(change, due, keyed, since)


def up_to(limit: int, amount: int) -> int:
    """The nearest to an amount that lies between zero and the limit, which may be negative."""
    return max(min(0, limit), min(max(0, limit), amount))


def _stakes_of(version: Settled, seat: int) -> dict[str, int | None]:
    return next(each for each in version.dealt.seats if each.seat == seat).stakes


def _unkeyed(felt: _Felt, now: Settled, seat: int) -> list[str]:
    unknown = [change for change in felt.change.wagers if change.move is None]
    calls = [call for change in unknown for call in (change.was, change.now) if call]
    if not unknown or any(call.outcome is None for call in calls):
        return []
    stakes = _stakes_of(felt.since, seat) | _stakes_of(now, seat)
    # A Play that was keyed here is no use if the round has since been given an Ante that it does not go with.
    lacking = {each.wager for each in unknown if any(call and not call.stake for call in (each.was, each.now))}
    never_keyed = (Wager.BLIND, Wager.JACKPOT)
    return [wager for wager in stakes if wager not in never_keyed and (wager in lacking or wager not in felt.keyed)]
