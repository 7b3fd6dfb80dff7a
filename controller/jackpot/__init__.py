"""The jackpot controller: pools and their ledger."""
