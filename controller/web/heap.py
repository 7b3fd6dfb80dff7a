"""Tells glibc to give memory back, where it would keep it for each thread."""

import ctypes

_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8
_LARGE_BYTES = 4 * 2**20


def keep_the_heap_small() -> None:
    mallopt = ctypes.CDLL(None).mallopt
    # A PIN check takes 19 MB for a moment.
    mallopt(_M_TRIM_THRESHOLD, _LARGE_BYTES)
    mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
    # Python's threads take turns, so they gain nothing from a heap each.
    mallopt(_M_ARENA_MAX, 1)
