"""Running one of the technician's own tools."""

import os
import subprocess
from collections.abc import Collection, Mapping
from pathlib import Path

from controller.problem import Problem


def run_program(
    *command: str | Path, package: str, harmless_codes: Collection[int] = (), secrets: Mapping[str, str] | None = None
) -> None:
    """Runs it, and raises a Problem if it fails.

    `secrets` go in its environment, since anyone can read its arguments.
    """
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, env={**os.environ, **(secrets or {})}, capture_output=True
        )
    except FileNotFoundError:
        raise Problem(f"{command[0]} is not installed: sudo apt-get install {package}") from None
    if done.returncode and done.returncode not in harmless_codes:
        raise Problem(f"{command[0]} failed: {' '.join(done.stderr.decode(errors='replace').split()):.400}")
