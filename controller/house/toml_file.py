"""Reading a TOML file that a person wrote."""

import tomllib
from pathlib import Path
from typing import Any

from controller.problem import Problem

MAX_FILE_BYTES = 256 * 1024


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise Problem(f"{path}: larger than {MAX_FILE_BYTES // 1024} KiB. Check that it is the right file.")
        return tomllib.loads(content.replace("\N{NO-BREAK SPACE}", " "))
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}. Check the path and its permissions.") from None
    except UnicodeDecodeError:
        raise Problem(f"{path}: not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise Problem(
            f'{path}: not valid TOML: {error}. Each line is key = value, with text and odds in straight "quotes".'
        ) from None
