"""Reading a TOML file that a person wrote."""

import tomllib
from pathlib import Path
from typing import Any

from controller.problem import Problem

MAX_FILE_BYTES = 256 * 1024


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}. Check the path and its permissions.") from None
    except UnicodeDecodeError:
        raise Problem(f"{path}: not UTF-8 text. Save it again with the encoding UTF-8.") from None
    if len(content) > MAX_FILE_BYTES:
        raise Problem(f"{path}: larger than {MAX_FILE_BYTES // 1024} KiB. Check that it is the right file.")
    return content.replace("\N{NO-BREAK SPACE}", " ")


def parse_toml(text: str, source: object) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Problem(
            f'{source}: not valid TOML: {error}. Each line is key = value, with text and odds in straight "quotes".'
        ) from None


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path), path)
