"""The table from a reader's codes to cards."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from controller.game.cards import DECK, Card, parse_card, write_cards
from controller.house.toml_file import read_toml
from controller.problem import Problem
from controller.storage.disk import write_whole

SHIPPED = {path.stem: path for path in (Path(__file__).parents[1] / "config/codes").glob("*.toml")}


def find(name_or_file: str, folder: Path) -> Path:
    return SHIPPED.get(name_or_file) or folder / name_or_file


def read_codes(path: Path) -> dict[str, Card]:
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on too long a name
        raise Problem(f"{path}: there is no such code file. Make it with `uth learn`, or correct reader.codes.")
    codes: dict[str, Card] = {}
    for code, face in read_toml(path).items():
        try:
            card = parse_card(str(face))
        except ValueError as error:
            raise Problem(f"{path}: {code:.64}: {error}") from None
        if codes.setdefault(code.strip().upper(), card) != card:
            raise Problem(f"{path}: {code:.64}: this code is given for two cards. Remove one.")
    if missing := [card for card in DECK if card not in codes.values()]:
        raise Problem(f"{path}: no code for {write_cards(missing[:8])}. Add every card, or run `uth learn`.")
    return codes


def add_codes(path: Path, codes: Mapping[str, Card]) -> None:
    """Adds codes to a file. It keeps what the file holds, comments included, and never leaves it half written."""
    earlier = path.read_text(encoding="utf-8-sig") + "\n" if path.exists() else ""
    write_whole(path, earlier + "".join(f'{json.dumps(code)} = "{card}"\n' for code, card in codes.items()))
