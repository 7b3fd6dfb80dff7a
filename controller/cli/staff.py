"""`uth staff`"""

from typing import Annotated

import typer

from controller.cli.ledgers import AnyConfig, AnyData, Where, ask_pin
from controller.game.terms import Person, Role
from controller.staff import change_log
from controller.staff.schema import STAFF

app = typer.Typer(no_args_is_help=True, help="Manage the staff list. Works while the table runs.")

StaffId = Annotated[str, typer.Argument(metavar="ID", help="The staff id: 1 to 12 digits.")]


def _one(role: Role) -> str:
    return f"{'an' if role is Role.AUDITOR else 'a'} {role}"


@app.command()
def add(
    staff_id: StaffId,
    name: Annotated[str, typer.Option(help="As the display and the record will show it.")],
    role: Annotated[Role, typer.Option(case_sensitive=False)],
    data: AnyData = None,
    config: AnyConfig = None,
) -> None:
    """Add a person. Asks for the PIN, or reads it from standard input."""
    person = Person(id=staff_id, name=name, role=role)
    is_new = not (roster := Where(data, config).roster).database.exists()
    roster.add(person, ask_pin(twice=True))
    began = f" That began a new staff list, in {roster.database}." if is_new else ""
    print(f"Added {person} as {_one(role)}.{began}")


@app.command("list")
def list_(data: AnyData = None, config: AnyConfig = None) -> None:
    """List everyone."""
    members = (roster := Where(data, config).roster).members()
    for member in members:
        status = "locked out" if member.locked_out else ""
        if not member.active:
            status = "disabled"
        print(f"{member.person.id:<13}{member.person.role:<12}{member.person.name:<41}{status}".rstrip())
    if not members:
        print(f"{roster.database} has no staff yet. Check the path, or use `uth staff add`.")


@app.command()
def pin(staff_id: StaffId, data: AnyData = None, config: AnyConfig = None) -> None:
    """Change a PIN, and sign that person out."""
    Where(data, config).roster.set_pin(staff_id, ask_pin(twice=True))
    print(f"The PIN of {staff_id} is changed.")


@app.command()
def role(
    staff_id: StaffId,
    role: Annotated[Role, typer.Argument(case_sensitive=False)],
    data: AnyData = None,
    config: AnyConfig = None,
) -> None:
    """Change a role, and sign that person out."""
    Where(data, config).roster.set_role(staff_id, role)
    print(f"{staff_id} is now {_one(role)}.")


@app.command()
def disable(staff_id: StaffId, data: AnyData = None, config: AnyConfig = None) -> None:
    """Stop someone signing in or approving. Their rounds keep their name."""
    Where(data, config).roster.set_active(staff_id, False)
    print(f"{staff_id} is disabled.")


@app.command()
def enable(staff_id: StaffId, data: AnyData = None, config: AnyConfig = None) -> None:
    """Undo `disable`."""
    Where(data, config).roster.set_active(staff_id, True)
    print(f"{staff_id} is enabled.")


@app.command()
def unlock(staff_id: StaffId, data: AnyData = None, config: AnyConfig = None) -> None:
    """End a lockout early."""
    Where(data, config).roster.unlock(staff_id)
    print(f"{staff_id} is unlocked.")


@app.command()
def log(data: AnyData = None, config: AnyConfig = None) -> None:
    """List every change of staff, lockout, key and restore."""
    with Where(data, config).site.reading(STAFF) as sql:
        for change in change_log.changes(sql):
            print(f"{change.at}  {change.text}{f' Login: {change.login}.' if change.login else ''}")
