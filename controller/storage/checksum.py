"""The hash that a stored row carries, so that damage shows when it is read."""

import hashlib
import json


def checksum(*values: object) -> str:
    """The hash of some values, which is part of the stored formats.

    Damage can give a column any type, so any is taken.
    """
    return hashlib.sha256(json.dumps(values, default=repr).encode()).hexdigest()[:32]


def hash_secret(secret: str) -> str:
    """The hash of a key or a token. Those are long and random, so a quick hash is enough to store one by."""
    return hashlib.sha256(secret.encode()).hexdigest()
