"""Matching the filed rounds' jackpot wagers and awards against the ledger, both ways."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from controller.formats import archive as formats
from controller.formats.ledger import round_key
from controller.game.money import MICRO
from controller.game.results.record import AwardRecord
from controller.game.terms import MAX_SEATS, spoken
from controller.jackpot import recovery
from controller.jackpot.accounts import STAKES
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore, subjects_of
from controller.jackpot.records import LinkedTable
from controller.pit.archive import unpack
from controller.protocol.dossier import Dossier
from controller.protocol.jackpot import Message
from controller.protocol.pit import Status
from controller.storage.database import Sql

_PAGE = 1000
_HAS_MONEY = "(jackpots > 0 OR version > 1)"
_OF_A_ROUND = f"about IN ({', '.join('?' * MAX_SEATS)})"


@dataclass
class Audit:
    """What an audit found.

    `lost` is what differs only in history that a supervisor has since reconciled or written off. `in_transit` counts
    the rounds that a table has yet to finish, send or file.
    """

    rounds: int = 0
    in_transit: int = 0
    differences: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)

    def lines(self, most: int | None = None) -> Iterator[str]:
        """The findings in words. With `most`, each list stops there."""

        def listed(found: list[str]) -> Iterator[str]:
            yield from (f"  {each}" for each in found[:most])
            if most and len(found) > most:
                yield f"  And {len(found) - most:,} more, which `uth jackpot audit` lists."

        if self.lost:
            yield from ("", "In history that was lost, and has since been reconciled or written off:")
            yield from listed(self.lost)
        if self.differences:
            yield from ("", "DIFFERENCES:", *listed(self.differences))
            return
        waiting = f" {self.in_transit:,} of them are still in play or on their way." if self.in_transit else ""
        yield from ("", f"Rounds with jackpot money, matched against the ledger both ways: {self.rounds:,}.{waiting}")


class _Filed(NamedTuple):
    """The version in force of a round, and the journal entries of its first and last versions."""

    table: str
    epoch: str
    first_seq: int
    seq: int
    dossier: Dossier


def audit(ledger: LedgerStore, archive: Sql) -> Audit:
    """Matches every round both ways.

    Begin reading the archive before the ledger, so that no filing is newer than the ledger that it is held to.
    """
    matcher = _Matcher(ledger, archive)
    if suspension := ledger.history.suspension:
        matcher.found.differences.append(recovery.describe(suspension))
        return matcher.found
    for member in matcher.members:
        if not member.reconciled:
            matcher.found.differences.append(f"Table {member.id} was restored or copied, and must be reconciled.")
    for key in _filed_keys(archive):
        matcher.match(key)
    for key, _ in groupby(_booked_keys(ledger.sql)):
        if not _is_filed(archive, key):
            matcher.match(key)
    return matcher.found


def _is_filed(archive: Sql, key: str) -> bool:
    condition, parameters = formats.rounds_under(key)
    return bool(archive.execute(f"SELECT 1 FROM rounds WHERE {_HAS_MONEY} AND {condition}", parameters).fetchone())


def _filed_keys(archive: Sql) -> Iterator[str]:
    """The ledger's key of each filed round that has jackpot money, each key once."""
    query = (
        f"SELECT id, origin, number, uid FROM rounds WHERE id > ? AND {_HAS_MONEY} "
        f"AND {formats.IS_FIRST_OF_ITS_KEY} ORDER BY id LIMIT ?"
    )
    after = 0
    while rows := archive.execute(query, [after, _PAGE]).fetchall():
        yield from (round_key(origin, number, uid) for _, origin, number, uid in rows)
        after = rows[-1][0]


def _booked_keys(ledger: Sql) -> Iterator[str]:
    """The key of each round that the ledger has booked, in order, and once for each seat."""
    query = "SELECT DISTINCT about FROM postings WHERE about > ? AND epoch IS NOT NULL ORDER BY about LIMIT ?"
    after = ""
    while rows := ledger.execute(query, [after, _PAGE]).fetchall():
        yield from (key for key, _, seat in (about.rpartition("/") for (about,) in rows) if seat != "0")
        after = rows[-1][0]


class _Matcher:
    def __init__(self, ledger: LedgerStore, archive: Sql) -> None:
        self._ledger = ledger
        self._archive = archive
        self.found = Audit()
        self.members = ledger.members()

    def match(self, key: str) -> None:
        filed = self._filed(key)
        subjects = list(subjects_of(key).values())
        self.found.rounds += 1
        if not (mismatches := [*self._stakes(filed, subjects), *self._awards(filed, subjects)]):
            return
        bodies = self._ledger.sql.execute(f"SELECT body FROM postings WHERE {_OF_A_ROUND} ORDER BY id", subjects)
        messages = [Message.model_validate_json(body) for (body,) in bodies.fetchall()]
        epochs = {each.epoch for each in messages} | {each.epoch for each in filed}
        member = next((each for each in self.members if epochs & each.applied.keys()), None)
        table = filed[0].table if filed else member.id if member else "?"
        number = filed[0].dossier.record.number if filed else messages[0].change.round
        lines = [f"Table {table}, round {number}, {mismatch}." for mismatch in mismatches]
        if filed and self._was_dealt_on_another_ledger(filed[0], member):
            return
        if not member or member.resend or epochs != {member.epoch}:
            self.found.lost += lines
        elif self._is_in_transit(member, filed, messages):
            self.found.in_transit += 1
        else:
            self.found.differences += lines

    def _filed(self, key: str) -> list[_Filed]:
        condition, parameters = formats.rounds_under(key)
        query = f"""
            SELECT last.table_id, last.epoch, first.seq, last.seq, body
            FROM (SELECT id FROM rounds WHERE {condition}) AS chosen
            JOIN dossiers ON dossiers.id = (SELECT max(id) FROM dossiers WHERE round_id = chosen.id)
            JOIN filings AS last ON last.id = dossiers.id JOIN filings AS first ON first.id = chosen.id
        """
        return [
            _Filed._make([*row, unpack(body)]) for *row, body in self._archive.execute(query, parameters).fetchall()
        ]

    def _stakes(self, filed: list[_Filed], subjects: list[str]) -> Iterator[str]:
        query = f"""
            SELECT about, sum(CASE WHEN source = ? THEN micros WHEN target = ? THEN -micros ELSE 0 END)
            FROM postings JOIN transfers ON posting = id WHERE {_OF_A_ROUND} GROUP BY about
        """
        booked = dict(self._ledger.sql.execute(query, [STAKES, STAKES, *subjects]).fetchall())
        taken = Counter[int]()
        for dossier in (each.dossier for each in filed):
            if dossier.record.status != "void" or dossier.is_abandoned:
                taken.update({seat.seat: seat.jackpot or 0 for seat in dossier.record.round.seats})
        for seat, about in enumerate(subjects, start=1):
            if (micros := int(booked.get(about, 0))) != taken[seat] * MICRO:
                at_the_table = f"a stake of {self._money(taken[seat])} was filed" if filed else "nothing was filed"
                yield f"seat {seat}: {at_the_table}, and the ledger has a stake of {self._money(micros // MICRO)}"

    def _awards(self, filed: list[_Filed], subjects: list[str]) -> Iterator[str]:
        hits = [hit for hit in self._ledger.hits_about(subjects) if not hit.rejected]
        for record, award in ((each.dossier.record, award) for each in filed for award in each.dossier.record.awards):
            if hit := next((hit for hit in hits if _is_booked_as(award, hit, record.version > 1)), None):
                hits.remove(hit)
            elif award.handed_over or award.amount != 0:
                paid = self._money(award.handed_over or award.amount or 0)
                yield f"seat {award.seat}: {spoken(award.award)} was paid {paid}, and the ledger has no such payment"
        for hit in hits:
            worth = self._money(hit.amount)
            yield f"seat {hit.seat}: no filed award matches hit {hit.id}, {spoken(hit.award)} of {worth}"

    def _is_in_transit(self, member: LinkedTable, filed: list[_Filed], messages: list[Message]) -> bool:
        query = "SELECT seq FROM filings JOIN dossiers USING (id) WHERE epoch = ? ORDER BY id DESC LIMIT 1"
        (last_filed,) = self._archive.execute(query, [member.epoch]).fetchone() or (0,)
        if messages and messages[-1].id > last_filed:
            return True
        row = self._archive.execute(
            "SELECT status FROM tables WHERE id = ?", [filed[0].table if filed else ""]
        ).fetchone()
        has_unsent = Status.model_validate_json(row[0]).has_unsent if row else None
        could_be_unsent = any(each.seq > member.applied[each.epoch] for each in filed)
        # A table that cannot say is given time for its newest round only.
        return could_be_unsent and (filed[-1].seq == last_filed if has_unsent is None else has_unsent)

    def _was_dealt_on_another_ledger(self, filed: _Filed, member: LinkedTable | None) -> bool:
        """Whether a round is from before its table joined the link, since such a table files its earlier rounds too."""
        sql = self._ledger.sql
        if not (member and sql.execute("SELECT 1 FROM postings WHERE epoch IS NULL AND kind = 'import'").fetchone()):
            return False
        query = "SELECT min(message_id) FROM postings WHERE epoch = ?"
        firsts = [sql.execute(query, [epoch]).fetchone()[0] for epoch in member.applied]
        return all(filed.first_seq < first for first in firsts if first)

    def _money(self, amount: int) -> str:
        return self._ledger.head.currency.format(amount)


def _is_booked_as(award: AwardRecord, hit: Hit, is_amended: bool) -> bool:
    """Whether a hit is that award, paid at least as far as the record says. A pool may since have risen.

    The record of an amended round does not say what was paid, since the pit settles that.
    """
    if (award.seat, award.award) != (hit.seat, hit.award):
        return False
    if hit.part:
        return is_amended or hit.paid >= (award.handed_over or 1)
    return hit.gain >= (award.amount or 0) and (is_amended or hit.paid >= (award.handed_over or award.amount or 0))
