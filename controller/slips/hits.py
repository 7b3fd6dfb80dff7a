"""The slip for a hit, made from the ledger."""

from collections.abc import Callable, Iterator
from datetime import tzinfo

from controller.game.terms import spoken
from controller.game.wording.phrase import in_the_houses_language
from controller.jackpot import awards
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.records import Head
from controller.language import N_, gettext, speaking
from controller.problem import Problem
from controller.slips.paper import COPY, PAID, laid_out, marks_of, round_and_seat, simulated

TITLE = N_("JACKPOT PAYOUT")


def slip(ledger: LedgerStore, number: int, zone: tzinfo, printed_by: str | None = None) -> str:
    """A hit's slip. With nobody to print it, it is a preview and is not recorded.

    An original is for whatever is neither paid nor on an earlier original, so no money is ever on two.
    """
    if not (hit := ledger.hit(number)).has_slip:
        remedy = "" if hit.rejected else " A supervisor must first check the cards."
        raise Problem(f"Hit {hit.id} is {hit.status}, so it has no slip.{remedy}")
    on_slips = awards.on_slips(ledger, hit)
    bar = _bar_to_paying(hit)
    payable = 0 if bar else max(0, hit.owed - on_slips)
    if payable and printed_by:
        awards.put_on_a_slip(ledger, hit, hit.amount)
        ledger.save_hit(hit)
    marks = marks_of(ledger, f"slip/{hit.uid}", payable, printed_by, f"hit {hit.id}")
    if not (bar or payable):
        marks = [COPY]  # Its original may have been printed at the table.
    with speaking(ledger.head.language):
        return "\n".join(_lines(hit, ledger.head, zone, [*filter(None, [bar]), *marks], payable))


def _bar_to_paying(hit: Hit) -> str | None:
    """The mark that says why no slip of a hit may be paid now, if there is a reason."""
    if not hit.owed:
        return PAID
    if hit.needs_confirming:
        return N_("IN DOUBT: CONFIRM BEFORE PAYING")
    lacks_a_signature = not hit.is_verified and (hit.awaits_its_table or hit.takes_two(hit.amount))
    return N_("NOT VERIFIED: DO NOT PAY") if lacks_a_signature else None


def _lines(hit: Hit, head: Head, zone: tzinfo, marks: list[str], payable: int) -> Iterator[str]:
    hole, _, board = hit.cards.partition(" | ")
    rows = [
        (N_("Hit id"), hit.uid),
        (N_("Time"), f"{hit.at.astimezone(zone):%Y-%m-%d %H:%M:%S %Z}"),
        (N_("Table"), hit.table),
        (N_("Round"), round_and_seat(hit.round, hit.seat)),
        (N_("Cards"), hole),
        (N_("Board"), board),
        (N_("Award"), spoken(hit.award)),
        *_rows_of_money(hit, head.currency.format, payable),
        (N_("Dealer"), str(hit.dealer)),
        *((N_("Verified"), str(signer)) for signer in hit.signers),
        *((N_("Note"), remark) for remark in dict.fromkeys(map(in_the_houses_language, hit.remarks))),
    ]
    headings = [f"{gettext(TITLE)} {hit.id}", *simulated(head.terms.mode)]
    yield from laid_out(headings + marks, rows, is_taxable=head.is_taxable(hit.gain + hit.envy, hit.stake))


def _rows_of_money(hit: Hit, money: Callable[[int], str], payable: int) -> Iterator[tuple[str, str]]:
    yield N_("Stake"), money(hit.stake)
    yield N_("Amount"), money(hit.amount)
    if hit.returned_stake:
        yield "", gettext("with the stake")
    if 0 < hit.envy < hit.amount:
        yield "", gettext("with {amount} of envy").format(amount=money(hit.envy))
    if hit.paid > 0 and hit.paid != hit.amount:
        yield N_("Paid"), money(hit.paid)
    if hit.paid and hit.owed:
        yield N_("Still owed"), money(hit.owed)
    if hit.to_recover:
        yield N_("To recover"), money(hit.to_recover)
    if 0 < payable < hit.owed:
        yield N_("Pay only"), gettext("{amount}; the rest is on an earlier slip").format(amount=money(payable))
