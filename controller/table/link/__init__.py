"""The table's end of the link: one channel for the jackpot, and one for the pit."""
