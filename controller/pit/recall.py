"""One closed round, as a supervisor sees it: every version, every moment, and the reason for each pay."""

from dataclasses import dataclass
from typing import Any

from controller.game.cards import UNREAD, Card
from controller.game.results.record import Record, net_of
from controller.game.rules.progressive import ENVY
from controller.game.shapes import DealtSeat, Outcome, SeatResult
from controller.game.terms import Street, Wager
from controller.jackpot.box_accounts import hits_of
from controller.jackpot.ledger_store import reading_ledger
from controller.pit.accounts import Account, accounts_of
from controller.pit.archive import from_micros, read_order, to_micros
from controller.pit.filed_rounds import FiledRound, filed_round
from controller.pit.items import Acknowledgement, acknowledgement_of
from controller.pit.payouts import win_slips
from controller.pit.pit import Pit
from controller.pit.reasons import envy_reason, reason
from controller.pit.schema import ARCHIVE
from controller.protocol.dossier import Dossier
from controller.protocol.pit import Order
from controller.slips.paper import PREVIEW
from controller.storage.database import Sql


@dataclass(frozen=True)
class WagerLine:
    wager: str
    stake: int | None
    outcome: Outcome | None = None
    odds: str | None = None
    net: int | None = None
    reason: str = ""


@dataclass(frozen=True)
class BoxSheet:
    seat: int
    cards: list[str]
    folded: bool
    street: Street | None
    result: SeatResult | None
    wagers: list[WagerLine]
    net: int | None


@dataclass(frozen=True)
class Version:
    record: Record
    closed_at: str
    boxes: list[BoxSheet]
    slips: dict[int, str]


@dataclass(frozen=True)
class AlertLine:
    at: str
    text: str
    acknowledged: Acknowledgement | None


@dataclass(frozen=True)
class AmendmentLine:
    """An amendment that is waiting for its table, or was withdrawn or refused."""

    at: str
    order: Order
    refusal: str | None
    needs_a_second: bool
    is_withdrawn: bool


@dataclass(frozen=True)
class Recalled:
    """All that the Round page shows. `versions` and `moments` are oldest first."""

    id: int
    seats: int
    offers_jackpot: bool
    side_wagers: tuple[str, ...]
    extra_cards: int
    has_unseen_boxes: bool
    locked_at: str
    versions: list[Version]
    moments: list[dict[str, Any]]
    moments_left_out: int
    alerts: list[AlertLine]
    later_notes: list[str]
    """What happened to it after its close, and made no version."""
    amendments: list[AmendmentLine]
    differences: list[Account]
    hits_with_slips: dict[int, int]
    """The standing hit of each seat that has a jackpot slip."""


def recall(pit: Pit, round_id: int) -> Recalled:
    with pit.site.reading(ARCHIVE) as sql:
        dossiers = (filed := filed_round(sql, round_id)).versions
        first = dossiers[0]
        accounts, slips, hits = _from_the_ledger(pit, filed)
        return Recalled(
            id=round_id,
            seats=first.seats,
            offers_jackpot=first.rules.jackpot.offered,
            side_wagers=first.rules.side_names,
            extra_cards=first.rules.extra_cards_for(first.rules.side),
            has_unseen_boxes=first.rules.has_unseen_boxes,
            locked_at=pit.local(first.record.locked_at or first.record.closed_at),
            versions=[_version(pit, dossier, slips if dossier is dossiers[-1] else {}) for dossier in dossiers],
            moments=[dict(each) | {"at": pit.local(each.at)} for dossier in dossiers for each in dossier.moments],
            moments_left_out=sum(dossier.moments_left_out for dossier in dossiers),
            alerts=_alerts(pit, sql, round_id, first),
            later_notes=_later_notes(pit, sql, round_id),
            amendments=_amendments(pit, sql, round_id),
            differences=accounts,
            hits_with_slips=hits,
        )


def _from_the_ledger(pit: Pit, filed: FiledRound) -> tuple[list[Account], dict[int, str], dict[int, int]]:
    """The boxes' accounts, previews of the slips for large wins, and the hits that have slips.

    Most rounds have none of these, and need no ledger.
    """
    record = filed.versions[-1].record
    if not (record.version > 1 or record.awards or record.large_wins):
        return [], {}, {}
    with reading_ledger(pit.site) as ledger:
        accounts = accounts_of(filed, ledger)
        hits = [hit for award in record.awards for hit in hits_of(ledger, filed.key, award.seat)]
        with_slips = {hit.seat: hit.id for hit in hits if hit.has_slip}
        return accounts, win_slips(pit, record, ledger, accounts).by_seat([PREVIEW]), with_slips


def _version(pit: Pit, dossier: Dossier, slips: dict[int, str]) -> Version:
    record = dossier.record
    return Version(record, pit.local(record.closed_at), [_box(dossier, seat) for seat in record.round.seats], slips)


def _faces(cards: tuple[Card | None, ...]) -> list[str]:
    return [card or UNREAD for card in cards]


def _box(dossier: Dossier, seat: DealtSeat) -> BoxSheet:
    record = dossier.record
    result = next((each for each in record.result.seats if each.seat == seat.seat), None) if record.result else None
    own = [each for each in record.awards if each.seat == seat.seat]
    awarded: dict[str, int | None] = {Wager.JACKPOT: net_of(own[0], record)} if own and own[0].award != ENVY else {}
    lines = []
    for wager, stake in seat.stakes.items():
        if record.result and result:
            call = result.wagers[wager]
            why = reason(dossier.rules, record.round, seat, result, wager)
            lines.append(WagerLine(wager, stake, call.outcome, call.odds, (result.net | awarded)[wager], why))
        elif record.status == "void":
            lines.append(WagerLine(wager, stake, Outcome.PUSH, net=0, reason="The round is void, so it is returned."))
        else:
            lines.append(WagerLine(wager, stake, net=awarded.get(wager), reason="The dealer settled it by eye."))
    lines += [WagerLine(ENVY, None, Outcome.WIN, ENVY, each.envy, envy_reason()) for each in own if each.envy]
    nets = [line.net for line in lines]
    net = None if None in nets else sum(filter(None, nets))
    return BoxSheet(seat.seat, _faces(seat.cards), seat.folded, seat.street, result, lines, net)


def _alerts(pit: Pit, sql: Sql, round_id: int, dossier: Dossier) -> list[AlertLine]:
    query = (
        "SELECT subject, alerts.at, text FROM alerts JOIN rounds ON (rounds.origin, number) = (alerts.origin, round) "
        "WHERE id = ? AND kind = 'alert' AND alerts.at BETWEEN ? AND rounds.at ORDER BY alerts.at LIMIT 20"
    )
    rows = sql.execute(query, [round_id, to_micros(dossier.moments[0].at)]).fetchall()
    return [AlertLine(pit.local(from_micros(at)), text, acknowledgement_of(pit, sql, name)) for name, at, text in rows]


def _later_notes(pit: Pit, sql: Sql, round_id: int) -> list[str]:
    query = (
        "SELECT alerts.at, text, person FROM alerts JOIN rounds ON (rounds.origin, number) = (alerts.origin, round) "
        "WHERE id = ? AND kind = 'note' AND alerts.at >= rounds.at ORDER BY alerts.at"
    )
    rows = sql.execute(query, [round_id]).fetchall()
    return [
        f"{from_micros(at).astimezone(pit.calendar.zone):%Y-%m-%d %H:%M:%S} {text}, by {by}." for at, text, by in rows
    ]


def _amendments(pit: Pit, sql: Sql, round_id: int) -> list[AmendmentLine]:
    query = (
        "SELECT at, body, hash, refusal, needs_a_second, is_withdrawn FROM orders "
        "WHERE round_id = ? AND (is_open = 1 OR refusal != '') ORDER BY at"
    )
    return [
        AmendmentLine(pit.local(from_micros(at)), read_order(body, digest), refusal, *map(bool, marks))
        for at, body, digest, refusal, *marks in sql.execute(query, [round_id])
    ]
