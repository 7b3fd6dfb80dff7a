"""`uth feed`"""

from typing import Annotated

import typer

from controller.cli.ledgers import AnyConfig, AnyData, Where
from controller.problem import Problem
from controller.staff import feed_keys
from controller.staff.roster import Roster
from controller.validation import checked_label

app = typer.Typer(no_args_is_help=True, help="Let the casino's other systems read the feed of events.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The system that reads, such as surveillance.")]


def _roster(where: Where) -> Roster:
    if not (roster := where.roster).database.exists():
        raise Problem(f"{roster.database} holds no staff list. Check the path, or add a supervisor first.")
    return roster


@app.command()
def key(name: Name, data: AnyData = None, config: AnyConfig = None) -> None:
    """Print a new key for a system. Its old one stops working."""
    print(feed_keys.issue(_roster(Where(data, config)), checked_label("name", name)))


@app.command()
def revoke(name: Name, data: AnyData = None, config: AnyConfig = None) -> None:
    """Stop a system's key working."""
    feed_keys.revoke(_roster(Where(data, config)), checked_label("name", name))
    print("Revoked.")
