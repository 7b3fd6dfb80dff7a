"""The slip for a large win on a side wager. The ledger knows nothing of it, so it is made from the round's record."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo

from controller.game.cards import write_cards
from controller.game.results.record import LargeWin, Record
from controller.game.terms import spoken
from controller.house.currency import Currency
from controller.slips.paper import laid_out


def win_slips(
    record: Record, currency: Currency, zone: tzinfo | None, extra: Sequence[str] = ("COPY",)
) -> dict[int, str]:
    """A closed round's slips, by seat. It closed only once it had been paid, so none is an order to pay."""
    title, marks = f"SIDE WAGER PAYOUT {record.number}", ["SIMULATED: NOT PAYABLE"] * (record.mode == "test")
    marks += ["AMENDED: PAY ONLY THE DIFFERENCE" if record.version > 1 else "PAID", *extra]
    return {
        win.seat: "\n".join(laid_out([title, *marks], _rows(record, win, currency, zone))) for win in record.large_wins
    }


def _rows(record: Record, win: LargeWin, currency: Currency, zone: tzinfo | None) -> Iterator[tuple[str, str]]:
    (seat,) = (each for each in record.round.seats if each.seat == win.seat)
    calls = next((each.wagers for each in record.result.seats if each.seat == win.seat), {}) if record.result else {}
    yield "Round id", record.id or ""
    yield "Time", f"{record.closed_at.astimezone(zone):%Y-%m-%d %H:%M:%S %Z}"
    yield "Table", record.table
    yield "Round", f"{record.number}, seat {win.seat}"
    yield "Cards", write_cards(seat.cards)
    yield "Board", write_cards(record.round.board)
    yield "Against", write_cards(record.round.dealer)
    for wager, gain in win.gains.items():
        odds = f" at {calls[wager].odds}" if wager in calls else ""
        yield "Wager", f"{spoken(wager)}, {currency.format(seat.stakes[wager] or 0)}{odds}"
        yield "Wins", currency.format(gain)
    yield "Dealer", str(record.dealt_by)
    yield from (("Verified", str(signer)) for signer in win.signers)
