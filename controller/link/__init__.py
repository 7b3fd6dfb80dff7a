"""What a table and its jackpot controller say to each other."""
