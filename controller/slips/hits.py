"""The slip for a hit, made from the ledger."""

from collections.abc import Iterator
from datetime import tzinfo

from controller.game.terms import spoken
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.records import Head
from controller.problem import Problem
from controller.slips.paper import laid_out, marks_of


def slip(ledger: LedgerStore, number: int, zone: tzinfo, printed_by: str | None = None) -> str:
    """A hit's slip. With nobody to print it, it is a preview and is not recorded."""
    if not (hit := ledger.hit(number)).has_slip:
        raise Problem(f"Hit {hit.id} is {hit.status}, so it has no slip.")
    standing = (
        ["PAID"] if not hit.owed else [] if hit.is_verified or hit.is_left_to_the_pit else ["NOT VERIFIED: DO NOT PAY"]
    )
    marks = marks_of(ledger, f"slip/{hit.uid}", 0 if standing else hit.owed, printed_by, f"hit {hit.id}")
    return "\n".join(_lines(hit, ledger.head, zone, standing + marks))


def _lines(hit: Hit, head: Head, zone: tzinfo, marks: list[str]) -> Iterator[str]:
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
        *([("Paid", money(hit.paid))] if hit.paid and hit.owed else []),
        *([("Still owed", money(hit.owed))] if hit.paid and hit.owed else []),
        ("Dealer", str(hit.dealer)),
        *(("Verified", str(signer)) for signer in hit.signers),
        *(("Note", remark) for remark in hit.remarks),
    ]
    headings = [f"JACKPOT PAYOUT {hit.id}", *["SIMULATED: NOT PAYABLE"] * (head.terms.mode == "test")]
    headings += ["IN DOUBT: CONFIRM BEFORE PAYING"] * (hit.needs_confirming and not hit.awaits_its_table)
    yield from laid_out(headings + marks, rows, is_taxable=head.tax.applies(hit.gain + hit.envy, hit.stake))
