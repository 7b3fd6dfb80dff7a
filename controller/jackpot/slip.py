"""A payout slip, as plain text that fits a receipt printer."""

import textwrap
from collections.abc import Iterator
from datetime import tzinfo

from controller.game.terms import spoken
from controller.jackpot.hits import Hit
from controller.jackpot.records import Head
from controller.problem import Problem

WIDTH = 42


def slip(hit: Hit, head: Head, zone: tzinfo | None = None) -> Iterator[str]:
    if not hit.has_slip:
        raise Problem(f"Hit {hit.id} is {hit.status}, so it has no slip.")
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
        *([("Paid", money(hit.paid))] if hit.paid and hit.owed else []),
        *([("Still owed", money(hit.owed))] if hit.paid and hit.owed else []),
        ("Dealer", str(hit.dealer)),
        *(("Verified", str(signer)) for signer in hit.signers),
        *(("Note", remark) for remark in hit.remarks),
    ]
    yield f"JACKPOT PAYOUT {hit.id}".center(WIDTH).rstrip()
    if head.terms.mode == "test":
        yield "SIMULATED: NOT PAYABLE".center(WIDTH).rstrip()
    if hit.needs_confirming and not hit.awaits_its_table:
        yield "IN DOUBT: CONFIRM BEFORE PAYING".center(WIDTH).rstrip()
    yield "-" * WIDTH
    for label, text in rows:
        yield from textwrap.wrap(text, WIDTH, initial_indent=f"{label:<11}", subsequent_indent=" " * 11)
    yield "-" * WIDTH
    if head.tax.applies(hit.gain, hit.stake):
        yield "** REPORT FOR TAX **".center(WIDTH).rstrip()
    for party in ("Player", "Paid by"):
        yield f"\n{party:<11}{'_' * (WIDTH - 11)}"
