"""What all slips share: their layout, the mark on a copy, and the printer."""

import subprocess
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress

from controller.game.round.setup import Mode
from controller.game.terms import name_seats
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.records import PRINTING, Printing
from controller.language import N_, gettext

WIDTH = 42
PREVIEW, COPY, PAID = N_("PREVIEW: NOT FOR PAYMENT"), N_("COPY"), N_("PAID")
_PRINTER_SECONDS = 5


def marks_of(ledger: LedgerStore, about: str, payable: int, printed_by: str | None, name: str) -> list[str]:
    """Records a printing, and returns the slip's marks. One that is for no payment is a copy of any earlier one.

    With nobody to print it, it is a preview and is not recorded.
    """
    is_copy = not payable and bool(ledger.entries(PRINTING, about, Printing))
    if printed_by:
        what = f"{'A copy of the' if is_copy else 'The'} slip of {name} was printed, by {printed_by}."
        ledger.post_order(PRINTING, what, about, Printing(payable=payable))
    return [COPY] if is_copy else [] if printed_by else [PREVIEW]


def simulated(mode: Mode) -> list[str]:
    """The mark on a test table's slip."""
    return [N_("SIMULATED: NOT PAYABLE")] if mode == "test" else []


def round_and_seat(number: int, seat: int) -> str:
    return f"{number}, {name_seats([seat])}"


def laid_out(headings: list[str], rows: Iterable[tuple[str, str]], is_taxable: bool) -> Iterator[str]:
    """A slip's lines: its headings, its rows, and room to sign. It translates each heading and label."""
    yield from (gettext(heading).center(WIDTH).rstrip() for heading in headings)
    yield "-" * WIDTH
    for label, text in rows:
        yield from textwrap.wrap(text, WIDTH, initial_indent=f"{gettext(label):<11}", subsequent_indent=" " * 11)
    yield "-" * WIDTH
    if is_taxable:
        yield gettext("** REPORT FOR TAX **").center(WIDTH).rstrip()
    for party in (gettext("Player"), gettext("Paid by")):
        yield f"\n{party:<11}{'_' * (WIDTH - 11)}"


def send_to_printer(printer: str, slips: list[str]) -> bool:
    """Hands slips to CUPS, and returns whether it took them. Blocks."""
    with suppress(OSError, subprocess.SubprocessError):
        paper = "\n\f".join(slips).encode()
        subprocess.run(["lp", "-d", printer], input=paper, capture_output=True, timeout=_PRINTER_SECONDS, check=True)
        return True
    return False
