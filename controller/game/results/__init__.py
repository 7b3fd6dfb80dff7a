"""What follows from a round: its result, its record, what a correction changes, and what the ledger must hear."""
