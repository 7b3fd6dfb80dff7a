from datetime import UTC, date, datetime

from controller.jackpot.box_accounts import Entry
from controller.pit import now, recall, reports, search, settling
from controller.pit.actions import ConsoleActions
from controller.pit.pit import Host, Pit
from controller.pit.preview import preview
from controller.pit.schema import ARCHIVE
from controller.protocol.pit import Amendment
from controller.storage.site import Site
from hil.staff import SUPERVISOR, demo_pin

MAJOR = {"board": "Qs Js 2h Ts 3d", "dealer": "9c 9d", "seats": {2: "As Ks"}}
UTC_DAYS = {"time_zone": "UTC", "day_starts_at": 0}
FIRST_DAY = date(2030, 1, 1)


def sheet(report, name):
    found = next(each for each in report.sheets if each.name == name)
    return [dict(zip(found.columns, row, strict=True)) for row in found.rows]


def press(page, name):
    scope = page.locator("dialog") if page.locator("dialog").is_visible() else page
    scope.get_by_role("button", name=name).first.click()


def sign_in(page, address, person=SUPERVISOR):
    page.goto(f"{address}/pit")
    page.get_by_label("Staff id").fill(person.id)
    page.get_by_label("PIN").fill(demo_pin(person))
    page.get_by_role("button", name="Sign in").click()
    return page


def console_headers(http, person=SUPERVISOR):
    answer = http.post("/pit/api/session", json={"id": person.id, "pin": demo_pin(person)})
    return {"Authorization": f"Bearer {answer.raise_for_status().json()['token']}"}


class Console:
    """The pit of tables on a virtual clock, without its web server. Each look first lets them file."""

    def __init__(self, *tables, site=None):
        self.tables = tables
        self.pit = Pit(site or Site(tables[0].rig.data), tables[0].rig.settings.file.pit, is_lone=not site)

    def hear(self):
        for table in self.tables:
            table.rig.tell_the_pit()
        return self.pit

    def now(self, at=None):
        return now.look(self.hear(), at or datetime.now(UTC), Host())

    def find(self, **query):
        return search.search(self.hear(), search.Query(**query)).rounds

    def recall(self, number):
        return recall.recall(self.pit, self.find(number=number)[0].id)

    def timeline(self, number):
        return [moment["text"] for moment in self.recall(number).moments]

    def actions(self, supervisor=SUPERVISOR):
        return ConsoleActions(self.pit.site.database(ARCHIVE), supervisor)

    def report(self, day=FIRST_DAY, until=None):
        return reports.report(self.hear(), day, None, until)

    def items(self, kind):
        return [item for item in self.now().items if item.kind == kind]

    def accounts(self, number=1):
        """By seat, what is still to move at each box whose account is open."""
        return {each.seat: each.to_move for each in self.recall(number).differences if each.is_open}

    def record(self, seat, amount, by=SUPERVISOR, **more):
        found = self.recall(1)
        entry = Entry(seat=seat, version=found.versions[-1].record.version, amount=amount, **more)
        return settling.record_move(self.pit, found.id, entry, by, "At the table")

    def key_stakes(self, seat, **stakes):
        found = self.recall(1)
        entry = Entry(seat=seat, version=found.versions[-1].record.version, stakes=stakes)
        settling.key_stakes(self.pit, found.id, entry, SUPERVISOR, "From the video")

    def reverse(self, seat, by=SUPERVISOR):
        """Reverses that box's last entry."""
        found = self.recall(1)
        (account,) = (each for each in found.differences if each.seat == seat)
        last = [each for each in account.entries if each.stands][-1]
        return settling.reverse(self.pit, found.id, seat, last.number, by, "Keyed by mistake")

    def amendment(self, number, *corrections, table=None):
        """The round's id, and the amendment of it as it now stands."""
        found = recall.recall(self.pit, self.find(number=number, table=table)[0].id)
        closed_at = found.versions[-1].record.closed_at
        return found.id, Amendment(round=number, closed_at=closed_at, reason="Video", corrections=list(corrections))

    def amend(self, number, *corrections, table=None):
        """As the console's route does it. The table has yet to hear."""
        asked = self.amendment(number, *corrections, table=table)
        return self.actions().amend(*asked, preview(self.pit, *asked, SUPERVISOR).needs_a_second)
