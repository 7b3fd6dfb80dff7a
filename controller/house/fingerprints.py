"""What a table runs, and under which rules, each as one hash."""

import hashlib
import json
from functools import cache
from importlib.metadata import version
from pathlib import Path

from controller.game.rules import Rules
from controller.game.terms import Street

_ROOT = Path(__file__).parents[2]
_CODE = (".py", ".js", ".css", ".html")


@cache
def release_version() -> str:
    return version("uth-table")


@cache
def software_fingerprint() -> str:
    """A hash of the installed code. It is the same from a checkout as from its wheel."""
    digest = hashlib.sha256()
    files = (path for package in ("controller", "drivers") for path in (_ROOT / package).rglob("*.*"))
    for path in sorted(path for path in files if path.suffix in _CODE):
        digest.update(f"{path.relative_to(_ROOT)}\n".encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def rules_fingerprint(rules: Rules) -> str:
    """A hash of what the rules say, and not of how their file is laid out.

    Houses approve rules by it, so it never changes. An optional key counts only where the rules use it.
    """
    content = rules.model_dump(mode="json")
    if rules.preflop == Street.PREFLOP.multiples:
        del content["preflop"]
    if not rules.side:
        del content["side"]
    if rows := content["jackpot"].pop("rows"):
        content["jackpot"]["rows"] = [{key: value for key, value in row.items() if value is not None} for row in rows]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
