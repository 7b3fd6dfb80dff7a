"""The messages that a table and its server exchange."""
