"""`uth staff`"""

import sys
from typing import Annotated

import typer

from controller.cli.options import Data
from controller.game.terms import Person, Role
from controller.staff.roster import Roster

app = typer.Typer(no_args_is_help=True, help="Manage dealers, supervisors and technicians. Works while the table runs.")

StaffId = Annotated[str, typer.Argument(metavar="ID", help="The staff id: 1 to 12 digits.")]


def _ask_pin() -> str:
    """Never an option, which would show in the process list and the shell's history."""
    if sys.stdin.isatty():
        return str(typer.prompt("PIN, or swipe the badge", hide_input=True, confirmation_prompt=True))
    return sys.stdin.buffer.readline(200).decode(errors="replace").strip()


@app.command()
def add(
    staff_id: StaffId,
    data: Data,
    name: Annotated[str, typer.Option(help="As the display and the record will show it.")],
    role: Annotated[Role, typer.Option(case_sensitive=False)],
) -> None:
    """Add a person. Asks for the PIN, or reads it from standard input."""
    person = Person(id=staff_id, name=name, role=role)
    Roster(data).add(person, _ask_pin())
    print(f"Added {person} as a {role}.")


@app.command("list")
def list_(data: Data) -> None:
    """List everyone."""
    members = Roster(data).members()
    for member in members:
        status = "disabled" if not member.active else "locked out" if member.locked_out else ""
        print(f"{member.person.id:<13}{member.person.role:<12}{member.person.name:<41}{status}".rstrip())
    if not members:
        print(f"{data} has no staff yet. Use `uth staff add`.")


@app.command()
def pin(staff_id: StaffId, data: Data) -> None:
    """Change a PIN, and sign that person out."""
    Roster(data).set_pin(staff_id, _ask_pin())
    print(f"The PIN of {staff_id} is changed.")


@app.command()
def role(staff_id: StaffId, role: Annotated[Role, typer.Argument(case_sensitive=False)], data: Data) -> None:
    """Change a role, and sign that person out."""
    Roster(data).set_role(staff_id, role)
    print(f"{staff_id} is now a {role}.")


@app.command()
def disable(staff_id: StaffId, data: Data) -> None:
    """Stop someone signing in or approving. Their rounds keep their name."""
    Roster(data).set_active(staff_id, False)
    print(f"{staff_id} is disabled.")


@app.command()
def enable(staff_id: StaffId, data: Data) -> None:
    """Undo `disable`."""
    Roster(data).set_active(staff_id, True)
    print(f"{staff_id} is enabled.")


@app.command()
def unlock(staff_id: StaffId, data: Data) -> None:
    """End a lockout early."""
    Roster(data).unlock(staff_id)
    print(f"{staff_id} is unlocked.")
