"""The table controller."""
