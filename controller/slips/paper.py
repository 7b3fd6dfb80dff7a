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
PREVIEW = N_("PREVIEW: NOT FOR PAYMENT")
COPY = N_("COPY")
PAID = N_("PAID")
_LABEL_WIDTH = 11
# At this pitch, CUPS fits a line on a 72 mm roll.
_CHARACTERS_AN_INCH = 15
_PRINTER_SECONDS = 5


def marks_of(ledger: LedgerStore, about: str, payable: int, printed_by: str | None, name: str) -> list[str]:
    """Records a printing, and returns the slip's marks. One that is for no payment is a copy of any earlier one.

    With nobody to print it, it is a preview and is not recorded.
    """
    is_copy = not payable and bool(ledger.entries(PRINTING, about, Printing))
    if printed_by:
        what = f"{'A copy of the' if is_copy else 'The'} slip of {name} was printed, by {printed_by}."
        ledger.post_order(PRINTING, what, about, Printing(payable=payable))
    if is_copy:
        return [COPY]
    return [] if printed_by else [PREVIEW]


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
        first = gettext(label).ljust(_LABEL_WIDTH)
        others = " " * _LABEL_WIDTH
        yield from textwrap.wrap(text, WIDTH, initial_indent=first, subsequent_indent=others)
    yield "-" * WIDTH
    if is_taxable:
        yield gettext("** REPORT FOR TAX **").center(WIDTH).rstrip()
    for party in (gettext("Player"), gettext("Paid by")):
        yield "\n" + party.ljust(_LABEL_WIDTH).ljust(WIDTH, "_")


def send_to_printer(printer: str, slips: list[str]) -> bool:
    """Hands slips to CUPS, and returns whether it took them. Blocks."""
    command = ["lp", "-d", printer, "-o", f"cpi={_CHARACTERS_AN_INCH}"]
    with suppress(OSError, subprocess.SubprocessError):
        paper = "\f".join(map(_for_any_printer, slips)).encode()
        subprocess.run(command, input=paper, capture_output=True, timeout=_PRINTER_SECONDS, check=True)
        return True
    return False


def _for_any_printer(slip: str) -> str:
    """A slip in ASCII, since a raw queue takes its printer's own code page, and with an end to every line."""
    from anyascii import anyascii

    lines = [anyascii(line) for line in slip.splitlines()]
    fitted = (textwrap.fill(line, WIDTH, subsequent_indent=" " * _LABEL_WIDTH) for line in lines)
    return "".join(f"{line}\n" for line in fitted)
