"""A reader that presents as a keyboard. Its line carries the kernel's key events."""

from drivers.keyboard_reader import EV_KEY, EVENT, KEYS

_CODES = {key: code for code, key in KEYS.items()}


def as_key_events(typed: bytes) -> bytes:
    """Text as the kernel's key events. Each key goes down and comes up. A byte that no key has is left out."""
    keys = [_CODES[key] for key in typed.decode("latin-1").upper() if key in _CODES]
    return b"".join(EVENT.pack(0, 0, EV_KEY, code, value) for code in keys for value in (1, 0))
