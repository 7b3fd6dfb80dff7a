"""Slips through real CUPS, on a raw queue and on one that has a driver."""

import re
import socket
import subprocess

import pytest

from controller.pit import payouts
from controller.slips.paper import WIDTH, send_to_printer
from hil.staff import SUPERVISOR
from tests.books.support import MEGA, show
from tests.pit.support import Console
from tests.support import eventually, needs

pytestmark = pytest.mark.slow

FRENCH = {"display": {"language": "fr"}, "currency": {"code": "EUR", "locale": "fr_FR"}}
A_ROLL_OF_72_MM = """*PPD-Adobe: "4.3"
*FormatVersion: "4.3"
*FileVersion: "1"
*LanguageVersion: English
*LanguageEncoding: ISOLatin1
*PCFileName: "ROLL.PPD"
*Manufacturer: "Test"
*Product: "(Roll)"
*ModelName: "Roll"
*ShortNickName: "Roll"
*NickName: "Roll"
*PSVersion: "(3010.000) 0"
*cupsFilter: "application/pdf 0 -"
*OpenUI *PageSize: PickOne
*DefaultPageSize: Roll
*PageSize Roll: "<</PageSize[204 842]>>setpagedevice"
*CloseUI: *PageSize
*OpenUI *PageRegion: PickOne
*DefaultPageRegion: Roll
*PageRegion Roll: "<</PageSize[204 842]>>setpagedevice"
*CloseUI: *PageRegion
*DefaultImageableArea: Roll
*ImageableArea Roll: "0 0 204 842"
*DefaultPaperDimension: Roll
*PaperDimension Roll: "204 842"
"""


@pytest.fixture
def printer(short_path, monkeypatch):
    """Starts a CUPS of its own. It gives what prints slips through a new queue, and returns what the printer got."""
    needs("test", "-x", "/usr/sbin/cupsd", package="cups cups-filters")
    short_path.chmod(0o755)
    folders = {name: short_path / name for name in ("ServerRoot", "RequestRoot", "CacheDir", "StateDir", "TempDir")}
    for folder in folders.values():
        folder.mkdir()
        folder.chmod(0o777)
    logs = dict.fromkeys(("ErrorLog", "AccessLog", "PageLog"), short_path / "log")
    (short_path / "files.conf").write_text("".join(f"{name} {path}\n" for name, path in (folders | logs).items()))
    anyone = "<Policy default>\n<Limit All>\nOrder deny,allow\n</Limit>\n</Policy>\n"
    (short_path / "cupsd.conf").write_text(f"Listen {short_path}/cups\nBrowsing No\n{anyone}")
    monkeypatch.setenv("CUPS_SERVER", f"{short_path}/cups")
    command = ["/usr/sbin/cupsd", "-f", "-c", short_path / "cupsd.conf", "-s", short_path / "files.conf"]
    with subprocess.Popen(command) as cups, socket.create_server(("127.0.0.1", 0)) as port:
        port.settimeout(60)

        def printed(slips, *driver):
            address = f"socket://127.0.0.1:{port.getsockname()[1]}/?snmp=false"
            queue = ["/usr/sbin/lpadmin", "-p", "roll", "-E", "-v", address, *driver]
            eventually(lambda: not subprocess.run(queue, capture_output=True).returncode)
            assert send_to_printer("roll", slips)
            with (connection := port.accept()[0]), connection.makefile("rb") as paper:
                return paper.read()

        yield printed
        cups.terminate()


@pytest.fixture
def slip(open_table):
    show(table := open_table(**FRENCH), MEGA)
    table.verify()
    console = Console(table)
    return payouts.print_slip(console.pit, console.items("hit")[0].hit.id, SUPERVISOR)


def test_a_raw_queue_gets_whole_lines_that_any_code_page_prints(printer, slip):
    paper = printer([slip]).decode("cp437")
    assert ("50\N{NARROW NO-BREAK SPACE}000,50\N{NO-BREAK SPACE}€" in slip, "50 000,50 EUR" in paper) == (True, True)
    assert (paper[-1], max(map(len, paper.splitlines()))) == ("\n", WIDTH)


def test_a_queue_with_a_driver_fits_each_line_on_the_roll(printer, slip, tmp_path):
    needs("pdftotext", "-v", package="poppler-utils")
    (tmp_path / "roll.ppd").write_text(A_ROLL_OF_72_MM)
    pdf = printer([slip], "-P", tmp_path / "roll.ppd")
    paper = subprocess.run(["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True).stdout.decode()
    # The font hides which characters they are, but two rules and two lines to sign on end in the last column.
    assert len(re.findall(r"(\S)\1{30}\n", paper)) == 4
