"""The game itself. Pure: no I/O, clock, randomness or thread."""
