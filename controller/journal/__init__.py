"""The append-only record of everything that happened at a table."""
