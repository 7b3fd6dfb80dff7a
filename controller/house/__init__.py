"""The files that a house writes, and money as it is printed there."""
