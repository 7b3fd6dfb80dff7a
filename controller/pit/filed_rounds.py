"""Closed rounds as the archive has them, for whatever must work without their table."""

from collections.abc import Iterator
from dataclasses import dataclass

from controller.formats.ledger import round_key
from controller.game.cards import parse_cards
from controller.game.results.jackpot_changes import standing_of
from controller.game.results.outcome import awards_so_far
from controller.game.results.written import as_a_round
from controller.game.round import Round
from controller.game.round.deal import DealOrder
from controller.game.round.setup import Procedures, Setup
from controller.pit.archive import unpack
from controller.problem import Problem
from controller.protocol.dossier import Dossier
from controller.storage.database import Sql

_PAGE = 200


@dataclass(frozen=True)
class FiledRound:
    """One round in the archive. `key` is the ledger's name for it. `versions` are oldest first."""

    id: int
    key: str
    versions: list[Dossier]


def filed_round(sql: Sql, round_id: int) -> FiledRound:
    bodies = sql.execute("SELECT body FROM dossiers WHERE round_id = ? ORDER BY id", [round_id]).fetchall()
    if not bodies:
        raise Problem("There is no such round.")
    origin, number, uid = sql.execute("SELECT origin, number, uid FROM rounds WHERE id = ?", [round_id]).fetchone()
    return FiledRound(round_id, round_key(origin, number, uid), [unpack(body) for (body,) in bodies])


def numbered(sql: Sql, table: str | None, number: int) -> FiledRound:
    """The round with that number, or the latest of them if a restore has repeated it."""
    query = "SELECT table_id, max(id) FROM rounds WHERE number = ? AND table_id = coalesce(?, table_id) GROUP BY 1"
    found = sql.execute(query, [number, table]).fetchall()
    if len(found) > 1:
        raise Problem(f"{len(found)} tables have a round {number}. Name one with --table.")
    if not found:
        raise Problem(f"No round {number} has been filed{f' by table {table}' if table else ''}.")
    return filed_round(sql, found[0][1])


def closes_after(sql: Sql, filing: int, table: str | None, since: int = 0) -> Iterator[tuple[int, bool, Dossier]]:
    """Each close since a filing, with its own filing and whether it is the version in force.

    `since` is a time as the archive stores it.
    """
    query = (
        "SELECT id, id = (SELECT max(id) FROM dossiers AS other WHERE other.round_id = dossiers.round_id), body "
        "FROM dossiers JOIN filings USING (id) WHERE id > ? AND at >= ? AND table_id = coalesce(?, table_id) "
        f"ORDER BY id LIMIT {_PAGE}"
    )
    while rows := sql.execute(query, [filing, since, table]).fetchall():
        yield from ((number, bool(is_in_force), unpack(body)) for number, is_in_force, body in rows)
        filing = rows[-1][0]


def as_played(dossier: Dossier) -> Round:
    """A round as the game held it at its close, but for who signed for its awards."""
    record = dossier.record
    setup = Setup(
        table=record.table,
        mode=record.mode,
        seats=dossier.seats,
        currency=record.currency,
        decimals=record.decimals,
        rules=dossier.rules,
        deal=dossier.deal or DealOrder(),
        procedures=dossier.procedures or Procedures(),
        reader_resends=False,
    )
    round_ = as_a_round(setup, record.round, record.number, parse_cards(record.burns))
    round_.version = record.version
    round_.id = record.id
    round_.dealer = record.dealt_by
    round_.locked_at = record.locked_at
    round_.players = record.players
    round_.result = record.result
    round_.is_over = True
    round_.deal.by_eye = record.status == "by_eye"
    round_.void_reason = "Void" if record.status == "void" else None
    round_.awards.claims = {} if round_.void_reason else awards_so_far(round_)
    round_.awards.signed_amounts = {each.seat: each.handed_over for each in record.awards if each.handed_over}
    round_.awards.signed_wins = {win.seat: (sum(win.gains.values()), win.signers) for win in record.large_wins}
    round_.posted = standing_of(round_)
    return round_
