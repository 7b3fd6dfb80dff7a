"""Running one of the technician's own tools."""

import os
import subprocess
from pathlib import Path

from controller.problem import Problem


def run_program(*command: str | Path, package: str, **secrets: str) -> None:
    """`secrets` go in its environment, since anyone can read its arguments."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, env=os.environ | secrets, capture_output=True)
    except FileNotFoundError:
        raise Problem(f"{command[0]} is not installed: sudo apt-get install {package}") from None
    if done.returncode:
        raise Problem(f"{command[0]} failed: {' '.join(done.stderr.decode(errors='replace').split()):.400}")
