"""The server's end of the pit channel: it files what tables send in the archive, and hands out orders."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from controller.clock import Clock, SystemClock
from controller.game.events import SetLimits
from controller.house.fingerprints import rules_fingerprint
from controller.pit.archive import (
    BOOKMARK,
    close_alerts,
    insert,
    mark_as_unsettled,
    pack,
    read_bookmark,
    read_order,
    to_micros,
)
from controller.pit.hand_index import UNKNOWN, index_cards, index_hands, sets_of
from controller.problem import Problem
from controller.protocol.dossier import Dossier
from controller.protocol.jackpot import TurnedAway
from controller.protocol.pit import (
    UNREADABLE,
    Amendment,
    Bookmark,
    Filing,
    Order,
    PitReply,
    PitUpdate,
    RoundHashes,
    Status,
)
from controller.server.jackpot_endpoint import JackpotEndpoint
from controller.storage.checksum import checksum
from controller.storage.database import Sql
from controller.storage.sql import Database

_HASHES_A_PAGE = 2000


@dataclass(frozen=True)
class PitEndpoint:
    """A site's archive, as its tables reach it."""

    database: Database
    clock: Clock = field(default_factory=SystemClock)

    def close(self) -> None:
        self.database.close()

    def send(self, update: PitUpdate, holds_place: bool = True) -> PitReply:
        """Files an update, and answers with the orders.

        A machine that has been replaced may file its rounds, and nothing more.
        """
        now = self.clock.now()
        with self.database.writing() as sql:
            if update.status and holds_place:
                _keep_status(sql, update, update.status, now)
            if update.filings and _can_follow(sql, update):
                for filing in update.filings:
                    _file(sql, update, filing)
            if update.disowned and holds_place:
                text = "The journal no longer matches what this table lodged. Run `uth verify`."
                subject = f"disowned/{update.origin}/{update.disowned.seq}"
                _raise(sql, update, subject, update.disowned.round, now, text=text)
            for order, refusal in update.outcomes.items():
                _close_order(sql, update, order, refusal, now)
            for each in update.log:
                insert(sql, "table_logs", hash=each.hash, table_id=update.table, at=to_micros(each.at), text=each.text)
            orders = _orders(sql, update) if holds_place else []
            sealed = _sealed_ahead(sql, update) or _last(sql, update, sealed=True)
            return PitReply(last=_last(sql, update), last_sealed=sealed, orders=orders)

    def send_linked(self, controller: JackpotEndpoint, update: PitUpdate, key: str) -> PitReply:
        """Takes an update from a linked table. Raises TurnedAway if it is from any other."""
        member = controller.place_of(update, key)
        if update.epoch not in (*member.applied, UNREADABLE):
            raise TurnedAway("This machine has not reached the ledger yet.")
        return _with_rules(
            self.send(update, holds_place=update.epoch in (member.epoch, UNREADABLE)), controller, update
        )

    def hashes_after(self, after: int, table: str | None, epoch: str | None = None) -> RoundHashes:
        """One page of the seals of that table, or with no table of all."""
        query = (
            f"SELECT id, {BOOKMARK} FROM filings WHERE id > ? AND seal IS NOT NULL "
            "AND table_id = coalesce(?, table_id) ORDER BY id LIMIT ?"
        )
        with self.database.reading() as sql:
            rows = sql.execute(query, [after, table, _HASHES_A_PAGE]).fetchall()
        return RoundHashes(
            seals=[read_bookmark(*row[1:]) for row in rows], next=rows[-1][0] if rows else None, epoch=epoch
        )


@dataclass(frozen=True)
class OwnPit:
    """A lone table's link to its own archive, and to the rules that its own ledger has approved."""

    archive: PitEndpoint
    controller: JackpotEndpoint

    def close(self) -> None:
        self.archive.close()
        self.controller.database.close()

    def send(self, update: PitUpdate) -> PitReply:
        reply = self.archive.send(update)
        # A ledger that is damaged, or has yet to be opened, must not keep rounds from being filed.
        with suppress(Problem):
            return _with_rules(reply, self.controller, update)
        return reply


def _with_rules(reply: PitReply, controller: JackpotEndpoint, update: PitUpdate) -> PitReply:
    return reply.model_copy(update={"rules": controller.rules_for(update.wants)}) if update.wants else reply


def _keep_status(sql: Sql, update: PitUpdate, status: Status, now: datetime) -> None:
    sql.execute("DELETE FROM tables WHERE id = ? OR origin = ?", [update.table, update.origin])
    times = {"heard_at": to_micros(now), "skew": to_micros(update.at) - to_micros(now)}
    insert(sql, "tables", id=update.table, origin=update.origin, status=status.model_dump_json(), **times)


def _can_follow(sql: Sql, update: PitUpdate) -> bool:
    query = "SELECT 1 FROM filings WHERE origin = ? AND seq = ? AND at = ?"
    follows = update.follows
    return not follows or bool(sql.execute(query, [update.origin, follows.seq, to_micros(follows.at)]).fetchone())


def _last(sql: Sql, update: PitUpdate, sealed: bool = False) -> Bookmark | None:
    query = (
        f"SELECT {BOOKMARK} FROM filings WHERE origin = ? AND seq <= ? {'AND seal IS NOT NULL' if sealed else ''} "
        "ORDER BY seq DESC, at = ? DESC, id DESC LIMIT 1"
    )
    # Two copies of a journal can each file an entry under one number. Each must be answered with its own.
    own = update.filings[-1].bookmark if update.filings else update.follows
    up_to = 2**53 if update.up_to is None else update.up_to
    row = sql.execute(query, [update.origin, up_to, to_micros(own.at) if own else 0]).fetchone()
    return read_bookmark(*row) if row else None


def _sealed_ahead(sql: Sql, update: PitUpdate) -> Bookmark | None:
    """The last seal of this epoch that lies beyond its journal's end.

    A journal that went back must hear of it, even if a later epoch's filings lie on top.
    """
    query = (
        f"SELECT {BOOKMARK} FROM filings WHERE origin = ? AND seq > ? AND epoch = ? AND seal IS NOT NULL "
        "ORDER BY seq DESC LIMIT 1"
    )
    row = None if update.up_to is None else sql.execute(query, [update.origin, update.up_to, update.epoch]).fetchone()
    return read_bookmark(*row) if row else None


def _orders(sql: Sql, update: PitUpdate) -> list[Order]:
    query = "SELECT body, hash FROM orders WHERE table_id = ? AND origin = ? AND is_open = 1 AND needs_a_second = 0"
    return [read_order(*row) for row in sql.execute(f"{query} ORDER BY at", [update.table, update.origin])]


def _close_order(sql: Sql, update: PitUpdate, order_id: str, refusal: str | None, now: datetime) -> None:
    """Records an order's outcome. Whoever ordered an amendment may have walked away, so its failure goes on Now."""
    query = "SELECT body, hash, is_withdrawn FROM orders WHERE id = ? AND table_id = ? AND is_open + is_withdrawn > 0"
    if not (row := sql.execute(query, [order_id, update.table]).fetchone()) or (row[2] and refusal):
        return
    sql.execute("UPDATE orders SET is_open = 0, is_withdrawn = 0, refusal = ? WHERE id = ?", [refusal, order_id])
    if isinstance((order := read_order(*row[:2])).what, Amendment) and (refusal or row[2]):
        fate = f"was refused: {refusal}" if refusal else "was made before its withdrawal reached the table."
        text = f"The amendment of round {order.what.round} that {order.supervisor} ordered {fate}"
        _raise(sql, update, f"order/{order_id}", order.what.round, now, text=text)
    elif isinstance(order.what, SetLimits) and refusal:
        text = f"The limits that {order.supervisor} posted were refused: {refusal}"
        _raise(sql, update, f"order/{order_id}", 0, now, text=text)


def _raise(sql: Sql, update: PitUpdate, subject: str, number: int, at: datetime, **what: object) -> None:
    where = {"table_id": update.table, "origin": update.origin, "round": number}
    insert(sql, "alerts", subject=subject, at=to_micros(at), **where, **{"is_open": 1} | what)


def _file_alert(sql: Sql, update: PitUpdate, subject: str, filing: Filing) -> None:
    mark = filing.bookmark
    phrase = filing.phrase and filing.phrase.model_dump_json()
    person = str(filing.person or "")
    what = {"text": filing.alert, "phrase": phrase, "kind": filing.kind, "person": person}
    _raise(sql, update, subject, mark.round, mark.at, is_open=int(filing.kind == "alert"), **what)
    if filing.kind == "cleared" and phrase:
        cleared = {"text": filing.alert, "person": person, "remark": "Cleared at the table"}
        close_alerts(sql, phrase, to_micros(mark.at), table_id=update.table, at=to_micros(mark.at), **cleared)


def _file(sql: Sql, update: PitUpdate, filing: Filing) -> None:
    last, before = sql.execute("SELECT id, so_far FROM filings ORDER BY id DESC LIMIT 1").fetchone() or (0, None)
    mark = filing.bookmark
    row = mark.model_dump() | {
        "id": last + 1,
        "table_id": update.table,
        "origin": update.origin,
        "at": to_micros(mark.at),
    }
    row["hash"] = checksum(mark.epoch, mark.seq, row["at"], mark.round, mark.seal)
    row["so_far"] = checksum(before, update.origin, mark.seq, row["at"])
    if not insert(sql, "filings", **row):
        return
    if filing.alert:
        _file_alert(sql, update, f"alert/{last + 1}", filing)
    if filing.dossier:
        file_round(sql, last + 1, update.table, update.origin, filing.dossier)


def file_round(sql: Sql, filing: int, table: str, origin: str, dossier: Dossier) -> None:
    """Files one version of a round.

    A restored table deals numbers that it has dealt before, so a round is known by its id and its lock too.
    """
    record = dossier.record
    known_by = {"origin": origin, "number": record.number, "locked_at": to_micros(record.locked_at or record.closed_at)}
    known_by["uid"] = record.id or ""
    query = "SELECT id, version FROM rounds WHERE origin = ? AND number = ? AND locked_at = ? AND uid || '' = ?"
    round_id, version = sql.execute(query, list(known_by.values())).fetchone() or (filing, 0)
    if record.version == 1 and version:
        return  # The void of a round that was open in a backup. The archive knows how it really ended.
    in_force = _in_force(dossier)
    if version:
        changes = ", ".join(f"{name} = ?" for name in in_force)
        sql.execute(f"UPDATE rounds SET {changes} WHERE id = ?", [*in_force.values(), round_id])
        sql.execute("DELETE FROM side_wagers WHERE round_id = ?", [round_id])
        mark_as_unsettled(sql, round_id)
    else:
        dealer = {"dealer_id": record.dealt_by.id if record.dealt_by else "", "dealer": str(record.dealt_by or "")}
        when = {"at": to_micros(record.closed_at), "seconds": dossier.seconds}
        known_by["rules"] = rules_fingerprint(dossier.rules)
        insert(sql, "rounds", id=filing, table_id=table, seats=dossier.seats, **known_by, **dealer, **when, **in_force)
    insert(sql, "dossiers", id=filing, round_id=round_id, body=pack(dossier))
    for name in dossier.rules.side:
        boxes = sum(name in seat.stakes for seat in record.round.seats)
        insert(sql, "side_wagers", round_id=round_id, name=name, boxes=boxes)
    for moment in dossier.moments:
        if moment.exception:
            what = {"kind": moment.exception, "text": moment.text, "approved_by": str(moment.approved_by or "")}
            insert(sql, "exceptions", round_id=round_id, at=to_micros(moment.at), **what)


def _in_force(dossier: Dossier) -> dict[str, object]:
    record = dossier.record
    dealt = dossier.record.round
    hands = index_hands(dealt)
    cards = index_cards(dealt)
    hand_set, card_set = sets_of(hands, cards)
    return {
        "version": record.version,
        "status": record.status,
        "boxes": len(dealt.seats),
        "trips": sum(seat.trips != 0 for seat in dealt.seats),
        "jackpots": sum(seat.jackpot != 0 for seat in dealt.seats),
        "hands": hands,
        "cards": cards,
        "hand_set": hand_set,
        "card_set": card_set,
        # Cards are keyed more often for a big hand than for a small one, so such rounds would skew the frequencies.
        "is_sample": int(record.status == "settled" and UNKNOWN not in hands and not dossier.has_keyed_cards),
    }
