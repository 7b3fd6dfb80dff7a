"""Linked tables and their server on virtual time, through restores, clones and damaged files."""
