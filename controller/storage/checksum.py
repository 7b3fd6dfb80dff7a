"""The hash that a stored row carries, so that damage shows when it is read."""

import hashlib
import json


def checksum(*values: object) -> str:
    """Part of the stored formats. Damage can turn a column into any type, so every type is taken."""
    return hashlib.sha256(json.dumps(values, default=repr).encode()).hexdigest()[:32]
