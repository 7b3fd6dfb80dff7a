"""Payout slips, as plain text that fits a receipt printer: for a hit, for a large win, and at a table."""
