"""The slip for a hit, made from the ledger."""

from collections.abc import Iterator
from datetime import tzinfo

from controller.game.terms import spoken
from controller.jackpot import awards
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.records import Head
from controller.problem import Problem
from controller.slips.paper import laid_out, marks_of, simulated


def slip(ledger: LedgerStore, number: int, zone: tzinfo, printed_by: str | None = None) -> str:
    """A hit's slip. With nobody to print it, it is a preview and is not recorded.

    An original is for whatever is neither paid nor on an earlier original, so no money is ever on two.
    """
    if not (hit := ledger.hit(number)).has_slip:
        raise Problem(f"Hit {hit.id} is {hit.status}, so it has no slip.")
    on_slips, bar = awards.on_slips(ledger, hit), _bar_to_paying(hit)
    payable = 0 if bar else max(0, hit.amount - on_slips)
    if payable and printed_by:
        hit.on_slips = hit.amount
        ledger.save_hit(hit)
    marks = marks_of(ledger, f"slip/{hit.uid}", payable, printed_by, f"hit {hit.id}")
    if not (bar or payable):
        marks = ["COPY"]  # Its original may have been printed at the table.
    return "\n".join(_lines(hit, ledger.head, zone, [*filter(None, [bar]), *marks], payable))


def _bar_to_paying(hit: Hit) -> str | None:
    """The mark that says why no slip of a hit may be paid now, if there is a reason."""
    if not hit.owed:
        return "PAID"
    if hit.needs_confirming:
        return "IN DOUBT: CONFIRM BEFORE PAYING"
    lacks_a_signature = not hit.is_verified and (hit.awaits_its_table or hit.takes_two(hit.amount))
    return "NOT VERIFIED: DO NOT PAY" if lacks_a_signature else None


def _lines(hit: Hit, head: Head, zone: tzinfo, marks: list[str], payable: int) -> Iterator[str]:
    money = head.currency.format
    hole, _, board = hit.cards.partition(" | ")
    rows = [
        ("Hit id", hit.uid),
        ("Time", f"{hit.at.astimezone(zone):%Y-%m-%d %H:%M:%S %Z}"),
        ("Table", hit.table),
        ("Round", f"{hit.round}, seat {hit.seat}"),
        ("Cards", hole),
        ("Board", board),
        ("Award", spoken(hit.award)),
        ("Stake", money(hit.stake)),
        ("Amount", money(hit.amount)),
        *([("", "with the stake")] if hit.returned_stake else []),
        *([("", f"with {money(hit.envy)} of envy")] if 0 < hit.envy < hit.amount else []),
        *([("Paid", money(hit.paid))] if 0 < hit.paid != hit.amount else []),
        *([("Still owed", money(hit.owed))] if hit.paid and hit.owed else []),
        *([("To recover", money(hit.to_recover))] if hit.to_recover else []),
        *([("Pay only", f"{money(payable)}; the rest is on an earlier slip")] if 0 < payable < hit.owed else []),
        ("Dealer", str(hit.dealer)),
        *(("Verified", str(signer)) for signer in hit.signers),
        *(("Note", remark) for remark in hit.remarks),
    ]
    headings = [f"JACKPOT PAYOUT {hit.id}", *simulated(head.terms.mode)]
    yield from laid_out(headings + marks, rows, is_taxable=head.tax.applies(hit.gain + hit.envy, hit.stake))
