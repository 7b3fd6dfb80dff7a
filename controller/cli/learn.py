"""`uth learn`"""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from controller.cli.options import Config
from controller.game.cards import NEW_DECK, NEW_DECK_ORDER, Card
from controller.house import code_file
from controller.problem import Problem
from controller.table.settings import load_table_file
from drivers.code_reader import Codes
from drivers.device import DeviceError
from drivers.reports import Online


def learn(config: Config) -> None:
    """Learn a deck's barcodes or RFID codes, and add them to the reader's code file. Stop the table first."""
    reader = load_table_file(config).reader
    if not isinstance(reader, Codes):
        raise Problem(f'{config}: reader: this needs driver = "codes" or "keyboard". Any other names its cards itself.')
    if reader.codes in code_file.SHIPPED:
        raise Problem(f"{config}: reader.codes: the shipped codes cannot be added to. Name a file of your own there.")
    path: Path = config.parent / reader.codes
    if not os.access(path.parent, os.W_OK):
        raise Problem(f"This user cannot write in {path.parent}. Run this with sudo.")
    learn_a_deck(reader, path)


def learn_a_deck(reader: Codes, path: Path) -> None:
    try:
        known = code_file.read_codes(path) if path.exists() else {}
        learnt = _pass_a_deck(_codes_from(reader), known)
        code_file.add_codes(path, {code: card for code, card in learnt.items() if code not in known})
    except (DeviceError, OSError) as error:
        raise Problem(f"{error} Nothing was saved.") from None
    print(f"{path} now knows {len(known | learnt)} codes. `uth commission` proves them.")


def _codes_from(reader: Codes) -> Iterator[str]:
    for read in reader.read_codes():
        if isinstance(read, Online):
            print(f"Pass the deck through, one card at a time: {NEW_DECK_ORDER}. Ctrl+C saves nothing.", flush=True)
        elif isinstance(read, str):
            yield read


def _pass_a_deck(codes: Iterator[str], known: Mapping[str, Card]) -> dict[str, Card]:
    learnt: dict[str, Card] = {}
    for code in codes:
        card = NEW_DECK[len(learnt)]
        if other := learnt.get(code) or (known.get(code) if known.get(code) != card else None):
            print(f"That code is {other}. Pass {card}.", flush=True)
            continue
        learnt[code] = card
        if len(learnt) == len(NEW_DECK):
            break
        print(f"{card} is {code}. Next: {NEW_DECK[len(learnt)]}", flush=True)
    return learnt
