"""The technician's tools. Each works on a table file, beside or instead of the daemon."""
