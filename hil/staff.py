"""The staff of every test table."""

from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from controller.game.terms import Person, Role
from controller.staff.roster import Roster
from controller.staff.schema import STAFF

DEALER = Person(id="11", name="Demo dealer", role=Role.DEALER)
RELIEF = Person(id="12", name="Demo relief", role=Role.DEALER)
SUPERVISOR = Person(id="21", name="Demo supervisor", role=Role.SUPERVISOR)
SECOND_SUPERVISOR = Person(id="22", name="Demo pit boss", role=Role.SUPERVISOR)
TECHNICIAN = Person(id="31", name="Demo technician", role=Role.TECHNICIAN)
AUDITOR = Person(id="41", name="Demo auditor", role=Role.AUDITOR)
DEMO_STAFF = (DEALER, RELIEF, SUPERVISOR, SECOND_SUPERVISOR, TECHNICIAN, AUDITOR)


def demo_pin(person: Person) -> str:
    return person.id * 2


def hire_demo_staff(roster: Roster) -> None:
    known = {member.person.id for member in roster.members()}
    for person in DEMO_STAFF:
        if person.id not in known:
            roster.add(person, demo_pin(person))


@cache
def demo_staff() -> bytes:
    """The content of their staff list's file. It is made once, since hashing PINs is slow."""
    with TemporaryDirectory() as folder:
        with closing((roster := Roster.at(Path(folder))).database):
            hire_demo_staff(roster)
        return (Path(folder) / STAFF.filename).read_bytes()
