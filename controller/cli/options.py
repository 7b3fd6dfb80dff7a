"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Config = Annotated[Path, typer.Option("--config", metavar="FILE", help="The settings file.")]
Data = Annotated[Path, typer.Option("--data", metavar="DIR", help="The table's data folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
RulesName = Annotated[str, typer.Option("--rules", metavar="NAME_OR_FILE", help="A shipped rule set, or a rule file.")]
