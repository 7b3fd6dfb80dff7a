"""Runs inside the guest, as root, on the standard library alone."""
