import signal
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect

from hil.staff import DEALER
from tests.support import UTH

CLIPPED = """() => [document.documentElement, ...document.querySelectorAll(
    "header, footer, .seat, .spot, .verdict, .change, .wins .win > *, .house, .notices, " +
    "#prompt, #prompt p, #ways button, #sheet > *")]
    .filter((box) => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 2)
    .map((box) => box.innerText)"""


class Display:
    def __init__(self, page):
        self.page = page

    def says(self, text):
        expect(self.page.locator("#prompt")).to_contain_text(text)
        assert self.page.evaluate(CLIPPED) == []

    def asks(self, text):
        expect(self.page.locator(".sheet-head")).to_contain_text(text)
        assert self.page.evaluate(CLIPPED) == []

    def ready(self):
        place = "#sheet" if self.page.locator("#sheet").is_visible() else "footer"
        expect(self.page.locator(place)).not_to_have_attribute("aria-busy", "true")

    def keys(self, keys):
        """On the numeric keypad, with E for its Enter."""
        self.ready()
        names = {"E": "Enter", ".": "Decimal", "*": "Multiply", "+": "Add", "/": "Divide", "-": "Subtract"}
        for key in keys:
            self.page.keyboard.press(f"Numpad{names.get(key, key)}")

    def answer(self, keys):
        """In a hold."""
        self.keys(f"..{keys}")

    def touch(self, label):
        self.ready()
        self.page.get_by_role("button", name=label).tap()

    def approve(self, what):
        self.asks(f"Supervisor: {what}")
        self.keys("21E2121E")
        expect(self.page.locator("#sheet")).to_be_hidden()

    def choose(self, title, keys):
        self.asks(title)
        self.keys(keys)

    def seat(self, number):
        return self.page.get_by_label(f"Seat {number}", exact=True)


def busiest_showdown(table):
    table.start(1, 2, 3, 4, 5, 6, 7, also=["trips", "jackpot"], board="Qs Js Ts Qd 7h", dealer="3c 2d",
                seats={1: "As Ks", 2: "Qh Qc", 3: "7c 7d", 4: "Jh 8c", 5: "9s 8s", 6: "Kd 9d", 7: "7s 4c"})  # fmt: skip
    table.go_to("showdown")


def open_display(table, page):
    table.open()
    token = table.rig.authorization(DEALER)["Authorization"].removeprefix("Bearer ")
    page.add_init_script(f"localStorage.setItem('uth-token', localStorage.getItem('uth-token') ?? '{token}')")
    page.goto(table.rig.address)
    expect(page.locator("#prompt")).to_contain_text(table.view.prompt.text)
    return Display(page)


SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("button, td, p, h2")].filter((each) => each.offsetWidth)
    .map((each) => parseFloat(getComputedStyle(each).fontSize)))"""


@contextmanager
def demo(*flags, stop=signal.SIGINT):
    with subprocess.Popen([UTH, "demo", "--seed", "1", *flags], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.send_signal(stop)
    assert process.returncode == (0 if stop == signal.SIGINT else -stop)
