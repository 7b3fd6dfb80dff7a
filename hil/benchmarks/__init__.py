"""Measuring a table against the machine that it runs on."""
