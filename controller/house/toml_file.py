"""Reading a TOML file that a person wrote."""

import re
import tomllib
from pathlib import Path
from typing import Any

from controller.problem import Problem

MAX_FILE_BYTES = 256 * 1024
MAX_DEPTH = 16

# Each kind also matches where it is never closed, which keeps the search linear.
_STRING_OR_COMMENT = re.compile(
    r"""
    "{3} (?: [^"\\] | \\. | "(?!"") )*+ "{0,5}
    | '{3} (?: [^'] | '(?!'') )*+ '{0,5}
    | " (?: [^"\\\n] | \\. )*+ "?
    | ' [^'\n]*+ '?
    | \# [^\n]*+
    """,
    re.VERBOSE | re.DOTALL,
)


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
    too_deep = Problem(f"{source}: keys are nested more than {MAX_DEPTH} deep. Check that it is the right file.")
    # tomllib's time grows with the square of a key's parts, so they are counted first.
    if _most_dots_in_a_key(text) >= MAX_DEPTH:
        raise too_deep
    try:
        content = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise Problem(
            f'{source}: not valid TOML: {error}. Each line is key = value, with text and odds in straight "quotes".'
        ) from None
    if _is_deeper_than(MAX_DEPTH, content):
        raise too_deep
    return content


def _most_dots_in_a_key(text: str) -> int:
    return max(piece.count(".") for piece in re.split("[=,\n]", _STRING_OR_COMMENT.sub("", text)))


def _is_deeper_than(depth: int, value: object) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return any(depth == 0 or _is_deeper_than(depth - 1, each) for each in inner)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path), path)
