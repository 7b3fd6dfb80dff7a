"""What a bad line does to a Bee-Tek shoe's records."""

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from drivers.sim.readers import beetek_record

_A_CARD = re.compile(rb"<CARD: *([2-9TJQKA][SHDC]) *>")


class Sent(NamedTuple):
    """What the line made of a record. It `is_altered` if it has become another valid card."""

    pieces: list[bytes]
    is_altered: bool = False


def _changed(card: str, record: bytes) -> Sent:
    read = _A_CARD.search(record.upper())
    return Sent([record], bool(read and read[1].decode() != card.upper()))


def _corrupt(card: str, random: Random) -> Sent:
    record = bytearray(beetek_record(card))
    # Half of them hit the card's own two letters, where they can do most harm.
    at = record.index(b":") + random.randint(1, 2) if random.random() < 0.5 else random.randrange(len(record))
    record[at] ^= 1 << random.randrange(8)
    return _changed(card, bytes(record))


def _drop_bytes(card: str, random: Random) -> Sent:
    record = beetek_record(card)
    start = random.randrange(len(record))
    left = record[:start] + record[start + random.randint(1, 12) :]
    return _changed(card, left)


def _double_a_byte(card: str, random: Random) -> Sent:
    record = beetek_record(card)
    at = random.randrange(len(record))
    return _changed(card, record[: at + 1] + record[at:])


def _split(card: str, random: Random) -> Sent:
    record = beetek_record(card)
    at = random.randrange(1, len(record))
    return Sent([record[:at], record[at:]])


NOISES: dict[str, Callable[[str, Random], Sent]] = {
    "misread": lambda *_: Sent([beetek_record(None)]),
    "misread sent twice": lambda *_: Sent([beetek_record(None) * 2]),
    "record lost": lambda *_: Sent([]),
    "record sent twice": lambda card, _: Sent([beetek_record(card) * 2]),
    "bit flipped": _corrupt,
    "bytes dropped": _drop_bytes,
    "byte doubled": _double_a_byte,
    "record split": _split,
}
