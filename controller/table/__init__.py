"""The running table: one loop that owns the state."""
