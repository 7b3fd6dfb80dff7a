"""The hash that a stored row carries, so that damage shows when it is read."""

import hashlib
import json


def checksum(*values: object) -> str:
    """Part of the stored formats. Damage can turn a column into any type, so every type is taken."""
    return hashlib.sha256(json.dumps(values, default=repr).encode()).hexdigest()[:32]


def hash_secret(secret: str) -> str:
    """Of a key or a token, which is long and random, so that a quick hash is enough to store it by."""
    return hashlib.sha256(secret.encode()).hexdigest()
