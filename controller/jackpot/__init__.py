"""The jackpot's pools and their ledger."""
